"""The real corpora, where KORCOREF_DATA names their folder."""

import os
import re
from pathlib import Path

import pytest

from korcoref_allennlp.formats import read

DATA = Path(os.environ.get("KORCOREF_DATA", ""))
SPLITS = Path(__file__).parents[2] / "docs" / "splits.md"

pytestmark = pytest.mark.skipif(not os.environ.get("KORCOREF_DATA"), reason="needs KORCOREF_DATA")


def contents(documents):
    return {str(document.id): (document.text, document.groups) for document in documents}


@pytest.mark.parametrize(
    "gold, path, format, split",
    [
        (gold, path, format, split)
        for split in ("train", "dev", "test")
        for gold, path, format in [
            ("wiki", f"ecmt/{split}.conllu", None),
            ("fiction", f"koconovel/{split}", None),
            ("novel", f"koconovel/{split}", "koconovel-whole"),
            ("nested", f"konne/{split}.jsonl", "doccano"),
        ]
        if (gold, split) != ("novel", "train")
    ],
)
def test_corpus_equals_its_gold_file(gold, path, format, split):
    expected = contents(read(DATA / "gold" / f"{gold}-{split}.jsonl"))
    assert contents(read(DATA / path, format)) == expected


@pytest.mark.parametrize(
    "path, format, documents",
    [
        ("non-commercial/golem-dev.conll", None, 3),
        ("non-commercial/golem-dev.conllu", None, 3),
        ("non-commercial/kaist-dev.jsonlines", None, 135),
        ("scorer-cases", "conll2012", 50),
    ],
)
def test_file_reads_whole_and_survives_conversion(parse, render, path, format, documents):
    found = list(read(DATA / path, format, file_tags=True))
    assert len(found) == documents
    for target in ("jsonl", "conllu", "conll2012"):
        assert contents(parse(render(found[:20], target), target)) == contents(found[:20])


def test_ecmt_keeps_its_entities_and_heads(parse, render, udapi_entities):
    path = DATA / "ecmt" / "dev.conllu"
    found = list(read(path))
    output = render(found, "conllu")
    assert udapi_entities(output) == udapi_entities(path.read_text("utf-8"))
    assert [d.details for d in parse(output, "conllu")] == [d.details for d in found]


@pytest.mark.parametrize("heading, gold", [("ECMT", "wiki"), ("KoCoNovel", "fiction")])
def test_documented_splits(heading, gold):
    section = SPLITS.read_text("utf-8").split(f"## {heading}")[1].split("##")[0]
    listed = dict(re.findall(r"\*\*(\w+)\*\* \(\d+\):([\d\s]+)", section))
    for split in ("train", "dev", "test"):
        documents = read(DATA / "gold" / f"{gold}-{split}.jsonl")
        assert set(listed[split].split()) == {d.id.partition("_")[0] for d in documents}
