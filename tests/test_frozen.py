"""What each release stored still loads and predicts the same. Never edit `fixtures/frozen/`."""

import json
import shutil

import _jsonnet
import pytest

from korcoref_allennlp import Resolver, formats
from korcoref_allennlp.formats import jsonl
from tests import tiny

pytestmark = pytest.mark.parametrize(
    "release", sorted((tiny.FIXTURES / "frozen").iterdir()), ids=lambda folder: folder.name
)


def assert_holds(stored, found):
    """A later release may add fields, and scores may move by 1e-4."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(value, found[key])
    elif isinstance(stored, list):
        for pair in zip(stored, found, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(stored, abs=1e-4) if isinstance(stored, float) else stored)


def stored_and_read(release):
    path = release / "predictions.jsonl"
    return list(map(json.loads, path.read_text("utf-8").splitlines())), list(formats.read(path))


def as_json(documents):
    return [json.loads(jsonl.to_line(jsonl.to_json(document))) for document in documents]


def test_the_archive_predicts_the_same(release):
    stored, documents = stored_and_read(release)
    assert any(fields["clusters"] for fields in stored)
    resolver = Resolver.load(release / "model.tar.gz", precision="fp32")
    assert_holds(stored, as_json(resolver.stream(documents)))


def test_the_documents_open_whole(release):
    stored, documents = stored_and_read(release)
    for fields, document in zip(stored, as_json(documents), strict=True):
        for key in ("id", "text", "clusters", "note"):
            assert document.get(key) == fields.get(key)
        spans = [[(m["start"], m["end"]) for m in side["mentions"]] for side in (document, fields)]
        assert spans[0] == spans[1]


def test_the_config_trains(release, encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(encoder, "encoder")
    for corpus in (tiny.TRAIN, tiny.DEV):
        shutil.copy(corpus, tmp_path)
    source = (release / "config.jsonnet").read_text("utf-8")
    config = json.loads(_jsonnet.evaluate_snippet(str(tiny.CONFIGS / "frozen"), source))
    config["trainer"]["num_epochs"] = 1
    assert Resolver.load(tiny.train(config, tmp_path / "run"))("민준이 왔다.").annotated
