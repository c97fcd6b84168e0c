"""The model of 0.1.0 gives the clusters and scores that it gave then. Never edit the record."""

import json

import pytest

from korcoref_allennlp import Document, Resolver
from korcoref_allennlp.cli import main
from korcoref_allennlp.rules import linking
from korcoref_allennlp.scoring import Scorer
from tests import history, tiny
from tests.test_frozen import as_json, assert_holds

RECORD = tiny.FIXTURES / "released" / "0.1" / "predictions.jsonl"
STORED = list(map(json.loads, RECORD.read_text("utf-8").splitlines()))
SHORT = [fields for fields in STORED if not fields["id"].startswith("long")]


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    """The archive as it was released, and with a graph."""
    folder = tmp_path_factory.mktemp("released")
    archive = history.checkout(folder, "korcoref_allennlp/bundled/model.tar.gz")
    assert main(["export", str(archive), "-o", str(folder / "exported.tar.gz")]) == 0
    return {"torch": archive, "onnx": folder / "exported.tar.gz"}


@pytest.fixture(scope="module")
def released(archives):
    return Resolver.load(archives["onnx"], precision="fp32")


def assert_predicts(resolver, stored):
    documents = (Document(fields["text"], fields["id"], fields.get("dtype")) for fields in stored)
    pinned = [{key: fields[key] for key in ("clusters", "mentions")} for fields in stored]
    assert_holds(pinned, as_json(resolver.stream(documents)))


@pytest.mark.parametrize("runtime", ["torch", "onnx"])
def test_the_archive_predicts_the_same(archives, runtime):
    resolver = Resolver.load(archives[runtime], precision="fp32")
    assert resolver.runtime == runtime
    assert_predicts(resolver, STORED)


def test_it_still_makes_every_edit_that_it_made(released):
    """Names may have become cleaner since, and titles are new."""
    for fields in SHORT:
        edits = released(fields["text"], fields.get("dtype")).replacements
        assert {edit["start"] for edit in fields["replacements"]} <= {edit.start for edit in edits}


def test_int8_keeps_most_links(archives, released):
    quick, scorer = Resolver.load(archives["onnx"], precision="int8"), Scorer()
    for fields in SHORT:
        scorer.add(released(fields["text"]), quick(fields["text"]))
    assert scorer.scores()["conll"] > 0.9


@pytest.mark.parametrize("name", ["cpu", "bundled", "finetune", "detector_cpu", "paper_mbert"])
def test_its_configs_train(name, encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(tiny, "CONFIGS", history.checkout(tmp_path, "training_configs"))
    variables = {}
    if name in ("bundled", "finetune"):
        first = tiny.train(tiny.config("cpu", encoder), tmp_path / "first")
        variables["KORCOREF_ARCHIVE"] = str(first)
    archive = tiny.train(tiny.config(name, encoder, **variables), tmp_path / "run")
    assert Resolver.load(archive)("민준이 왔다.", "wiki").annotated


@pytest.mark.parametrize("sieve", linking.SIEVES, ids=lambda sieve: sieve.__name__)
def test_the_record_depends_on_each_sieve(released, sieve, monkeypatch):
    monkeypatch.setattr(linking, "SIEVES", [s for s in linking.SIEVES if s is not sieve])
    with pytest.raises((AssertionError, ValueError)):  # another value, or another length
        assert_predicts(released, SHORT)
