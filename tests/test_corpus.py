"""The labels under corpus/, and the builder that joins them to their public texts."""

import hashlib
import json
from collections import defaultdict

import pytest

from corpus import __main__ as builder
from korcoref_allennlp import formats

TEXT = "개요\n다온은 섬이다. 그곳은 작다."


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Labels for the opening of one article, and a folder of sources."""
    digest = hashlib.sha256(TEXT.encode()).hexdigest()[:16]
    record = {
        "id": "wiki-7",
        "length": len(TEXT),
        "sha256": digest,
        "clusters": [[[3, 5], [12, 14]]],
    }
    (tmp_path / "labels/train").mkdir(parents=True)
    (tmp_path / "labels/train/a.jsonl").write_text(json.dumps(record))
    monkeypatch.setattr(builder, "LABELS", tmp_path / "labels")

    def run(body):
        article = f'<doc id="7" title="다온">\n다온\n\n{body}\n뒷부분.\n</doc>\n'
        (tmp_path / "wiki_00").write_text(article, "utf-8")
        return builder.main([str(tmp_path / "out"), "--sources", str(tmp_path)])

    return run


def test_labels_return_to_their_text(build, tmp_path):
    assert build("개요.\n\n다온은  섬이다. 그곳은 작다.") == 0
    [document] = formats.read(tmp_path / "out/train.jsonl")
    assert [mention.text for mention in document.mentions] == ["다온", "그곳"]
    assert (document.text, document.dtype) == (TEXT, "wiki")


def test_a_changed_text_is_named(build, tmp_path, capsys):
    assert build("개요.\n다온은 산이다. 그곳은 작다.") == 1
    assert "wiki-7" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_no_training_split_has_a_document_that_measures():
    ids = defaultdict(set)
    for split, record in builder.labels():
        ids[split].add(record["id"])
    trained = set().union(*(ids[name] for name in ("train", "long", "partial", "written-train")))
    for name in ("dev", "test", "held-out", "written-dev"):
        assert ids[name] and not ids[name] & trained
