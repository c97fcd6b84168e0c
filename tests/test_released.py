"""The model of 0.1.0 gives the clusters and scores that it gave then. Never edit the record."""

import json

import pytest

from korcoref_allennlp import Document, Resolver
from korcoref_allennlp.rules import linking
from tests import history, tiny
from tests.test_frozen import as_json, assert_holds

RECORD = tiny.FIXTURES / "released" / "0.1" / "predictions.jsonl"
STORED = list(map(json.loads, RECORD.read_text("utf-8").splitlines()))
SHORT = [fields for fields in STORED if not fields["id"].startswith("long")]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    archive = history.checkout(folder, "korcoref_allennlp/bundled/model.tar.gz")
    return Resolver.load(archive, precision="fp32")


def assert_predicts(resolver, stored):
    documents = (Document(fields["text"], fields["id"], fields.get("dtype")) for fields in stored)
    assert_holds(stored, as_json(resolver.stream(documents)))


def test_the_archive_predicts_the_same(released):
    assert_predicts(released, STORED)


@pytest.mark.parametrize("sieve", linking.SIEVES, ids=lambda sieve: sieve.__name__)
def test_the_record_depends_on_each_sieve(released, sieve, monkeypatch):
    monkeypatch.setattr(linking, "SIEVES", [s for s in linking.SIEVES if s is not sieve])
    with pytest.raises((AssertionError, ValueError)):  # another value, or another length
        assert_predicts(released, SHORT)
