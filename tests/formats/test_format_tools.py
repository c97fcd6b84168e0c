"""Labelling tools and CoNLL files carry clusters and omitted subjects there and back."""

import io
import json

import pytest

from korcoref_allennlp import Document, InputError, formats
from korcoref_allennlp.document import Omitted
from tests.rewriting.test_rewrite import marked

LINKED = marked("🎈 {수아}가 {²우산}을 샀다.\n{그녀}는 😀 웃었다. {³비}가 왔다. 곧 떠났다.")
STORY = LINKED.with_omitted([Omitted(len(LINKED.text) - 4, len(LINKED.text) - 1, (14, 16))])


def written(documents, format):
    stream = io.StringIO()
    formats.write(documents, stream, format)
    return stream.getvalue()


def read(tmp_path, content, format):
    (tmp_path / "file").write_text(
        content if isinstance(content, str) else json.dumps(content), "utf-8"
    )
    return list(formats.read(tmp_path / "file", format))


def task(document=STORY, **annotation):
    """As Label Studio exports it once the prediction is accepted."""
    (imported,) = json.loads(written([document], "label-studio"))
    result = imported["predictions"][0]["result"]
    return {"id": 7, "data": imported["data"], "annotations": [{"result": result, **annotation}]}


@pytest.mark.parametrize("document", [STORY, LINKED, LINKED.with_omitted([])])
@pytest.mark.parametrize("format", ["label-studio", "doccano", "conllu"])
def test_round_trips(tmp_path, document, format):
    content = [task(document)] if format == "label-studio" else written([document], format)
    (found,) = read(tmp_path, content, format)
    assert (found.text, found.groups, found.omitted) == (
        document.text,
        document.groups,
        document.omitted,
    )
    if format == "conllu":
        assert read(tmp_path, written([found], format), format)[0].omitted == document.omitted


def test_each_tool_gets_its_own_offsets():
    value = task()["annotations"][0]["result"][0]["value"]
    entity = json.loads(written([STORY], "doccano"))["entities"][0]
    assert (value["start"], value["text"], entity["start_offset"]) == (2, "수아", 3)


def test_utf16_offsets_from_label_studio_are_told_by_their_text(tmp_path):
    exported = task()
    regions = [item["value"] for item in exported["annotations"][0]["result"] if "value" in item]
    for value in regions:
        value |= {
            key: len(STORY.text[: value[key]].encode("utf-16-le")) // 2 for key in ("start", "end")
        }
    assert read(tmp_path, [exported], "label-studio")[0].groups == STORY.groups
    regions[0]["text"] = "민준"
    with pytest.raises(InputError, match="task 1: the region '민준' is not at"):
        read(tmp_path, [exported], "label-studio")


def test_cancelled_and_repeated_annotations(tmp_path, caplog):
    repeated = task(updated_at="2025-02-01T00:00:00Z")
    repeated["annotations"] += [
        {"result": [], "updated_at": "2025-01-01T00:00:00Z"},
        {"result": [], "updated_at": "2025-03-01T00:00:00Z", "was_cancelled": True},
    ]
    (found,) = read(tmp_path, [task(was_cancelled=True), repeated], "label-studio")
    assert found.groups == STORY.groups
    assert "tasks left out" in caplog.text and "several annotations" in caplog.text


@pytest.mark.parametrize(("format", "column"), [("conll2012", 3), ("conllu", 1)])
def test_tokens_depend_on_the_text_alone(format, column):
    def tokens(document):
        lines = written([document], format).splitlines()
        return [
            line and line.split("\t")[column] for line in lines if not line.startswith(("#", "0."))
        ]

    other = Document(STORY.text).with_clusters([[(3, 7), (10, 15)]])
    assert tokens(STORY) == tokens(other) == tokens(Document(STORY.text))


def test_udapi_finds_one_root_and_the_empty_node():
    udapi = pytest.importorskip("udapi")
    document = udapi.Document()
    document.from_conllu_string(written([STORY], "conllu"))
    assert {len(tree.children) for tree in document.trees} == {1}
    (zero,) = (
        m for entity in document.coref_entities for m in entity.mentions if m.head.is_empty()
    )
    assert len(zero.entity.mentions) == 3
    assert [(d["deprel"], d["parent"].form) for d in zero.head.deps] == [("nsubj", "다")]


def test_a_newdoc_needs_no_id(tmp_path):
    section = "# newdoc\n1\t비\t_\t_\t_\t_\t0\troot\t_\t_\n\n"
    assert [document.id for document in read(tmp_path, 2 * section, "conllu")] == [1, 2]


@pytest.mark.parametrize("release", [2020, 2025])
def test_nikl_zero_anaphora(tmp_path, release):
    first = {
        "id": "a",
        "form": "제 동생이 왔다.",
        "ne": [{"form": "동생", "label": "CV", "begin": 2, "end": 4}],
    }
    second = {
        "id": "b",
        "form": "곧 떠났다.",
        "ne": [],
        "word": [{"id": 2, "form": "떠났다.", "begin": 2, "end": 6}],
    }
    document, known = {"sentence": [first, second]}, {"form": "동생", "sentence_id": "a"}
    outside = {"form": "누군가", "sentence_id": "-1", "type": "object"}
    if release == 2020:
        predicate = {"form": "떠났다.", "sentence_id": "b", "begin": 2, "end": 6}
        antecedents = [{**known, "begin": 2, "end": 4, "type": "subject"}, outside]
        document["ZA"] = [{"predicate": predicate, "antecedent": antecedents}]
    else:
        ellipsis = [{"restored": {"form": "동생이", "type": "subject"}, "antecedent": [known]}]
        second["ZA"] = [{"predicate": {"form": "떠났다.", "word_id": 2}, "ellipsis": ellipsis}]
    (found,) = read(tmp_path, {"document": [document]}, "nikl")
    assert found.omitted == (Omitted(12, 16, (2, 4)),)
    assert found.analysis.named_entities == ((2, 4, "CV"),)
