"""One story, read from every format."""

import json
import re
from dataclasses import replace

import pytest

from korcoref_allennlp.document import Analysis, Document, Entity, Replacement
from korcoref_allennlp.formats import read
from korcoref_allennlp.formats.jsonl import from_json, to_json
from korcoref_allennlp.formats.layers import place_morphemes

TEXT = "민준의 동생이 서울에 갔다.\n그는 민준을 만났다."
BARE = [["민준", "민준"], ["민준의 동생", "그"], ["서울"]]
WITH_PARTICLES = [["민준의", "민준을"], ["민준의 동생이", "그는"], ["서울에"]]
STORIES = [
    ("story.jsonl", "jsonl", TEXT, BARE),
    ("story.brackets", "brackets", TEXT, BARE),
    ("story.conllu", "conllu", TEXT, WITH_PARTICLES),
    ("story.conll", "conll2012", TEXT, WITH_PARTICLES),
    ("story.jsonlines", "e2e", TEXT, WITH_PARTICLES),
    ("morphemes.jsonlines", "e2e", TEXT, BARE),
    ("nikl.json", "nikl", TEXT, BARE),
    ("etri.json", "etri", TEXT.replace("\n", " "), BARE),
    ("doccano.jsonl", "doccano", TEXT[:15], [["민준"], ["민준의 동생"], ["서울"]]),
]


def load(path):
    return json.loads(path.read_text("utf-8"))


@pytest.mark.parametrize("name, format, text, groups", STORIES)
def test_story_as_users_save_it(samples, parse, phrases, caplog, name, format, text, groups):
    clean = (samples / name).read_text("utf-8")
    windows = "\ufeff" + clean.replace("\n", "\r\n") + "\r\n \r\n"
    for content, encoding in [
        (clean, "utf-8"),
        (windows, "utf-8"),
        (windows, "utf-16-le"),
        (clean.rstrip(), "cp949"),
    ]:
        document = parse(content.encode(encoding), format, encoding=encoding)[0]
        assert (document.text, phrases(document)) == (text, groups)
    assert not caplog.text


@pytest.mark.parametrize("name", ["story.conllu", "story.conll", "morphemes.jsonlines"])
def test_file_tags_are_read_only_on_request(samples, name):
    assert next(read(samples / name)).analysis == Analysis()
    assert next(read(samples / name, file_tags=True)).analysis.sentences == ((0, 15), (16, 27))


def test_file_tags(samples):
    def analysis(name, format=None):
        return next(read(samples / name, format, file_tags=True)).analysis

    assert analysis("story.conllu").morphemes[:2] == ((0, 2, "민준", "nq"), (2, 3, "의", "jcm"))
    assert analysis("story.conllu").dependencies[1] == (4, 7, "nsubj")
    assert analysis("story.conll").named_entities == ((0, 3, "PS"), (8, 11, "LC"), (19, 22, "PS"))
    assert analysis("morphemes.jsonlines").morphemes[2] == (4, 6, "동생", "NNG")
    assert analysis("morphemes.jsonlines").named_entities is None
    labels = analysis("doccano.jsonl", "doccano").named_entities
    assert labels == ((0, 2, "PS"), (0, 6, "CV"), (8, 10, "LC"))


@pytest.mark.parametrize("format", ["nikl", "etri"])
def test_analyzer_formats_keep_their_analysis(samples, format):
    analysis = next(read(samples / f"{format}.json", format)).analysis
    assert analysis.sentences == ((0, 15), (16, 27))
    assert analysis.morphemes[6:9] == (
        (12, 13, "가", "VV"),
        (12, 13, "았", "EP"),
        (13, 14, "다", "EF"),
    )
    assert analysis.dependencies[4] == (16, 18, "NP_SBJ")
    assert analysis.named_entities[2] == (19, 21, "PS_NAME")


def test_an_unspoken_morpheme_has_no_width():
    tagged = [("철수", "NNP"), ("이", "VCP"), ("다", "EF")]
    assert [m[:2] for m in place_morphemes("철수다", 5, tagged)] == [(5, 7), (7, 7), (7, 8)]


def test_nikl_mends_or_counts_bad_mentions(samples, parse, phrases, caplog):
    corpus = load(samples / "nikl.json")
    first, second, third = (entity["mention"] for entity in corpus["document"][0]["CR"])
    first[1]["begin"] += 1
    second += [None, {"form": "그", "sentence_id": "story.1", "begin": -1, "end": -1}]
    third[0]["form"] = "부산"
    del corpus["document"][0]["sentence"][1]["DP"]
    [document] = parse(json.dumps(corpus), "nikl")
    assert phrases(document) == BARE[:2]
    assert document.analysis.dependencies is None
    [warning] = caplog.messages
    assert warning.count(": 1") == 5


def test_etri_under_the_other_conventions(samples, parse, phrases):
    response = load(samples / "etri.json")
    for entity in response["return_object"]["entity"]:
        for mention in entity["mention"]:
            mention["end_eid"] += 1.0
    second = response["return_object"]["sentence"][1]
    second["text"] = second["text"].strip()
    for morpheme in second["morp"]:
        morpheme["position"] -= 38
    [document] = parse(json.dumps(response), "etri")
    assert (document.text, phrases(document)) == (TEXT, BARE)


def test_etri_layers_that_were_not_requested(samples, parse):
    obj = load(samples / "etri.json")["return_object"] | {"entity": []}
    for sentence in obj["sentence"]:
        sentence.update(NE=[], dependency=[])
    [document] = parse(json.dumps(obj), "etri")
    assert not document.annotated
    assert document.analysis.dependencies is document.analysis.named_entities is None


def test_e2e_spells_contractions_and_leaves_plain_slashes(parse, phrases):
    tagged = ["😀/SW", "크/VA", "ㄴ/ETM", "집/NNG", "이/VCP", "었/EP", "다/EF"]
    lines = [
        {"sentences": [tagged], "clusters": [[[1, 3]]]},
        {"sentences": [["시속", "60", "km/h"], []]},
    ]
    spelled, plain = parse("\n".join(map(json.dumps, lines)), "e2e")
    assert spelled.text.endswith("큰 집이었다") and phrases(spelled) == [["큰 집"]]
    assert (plain.text, plain.annotated, plain.id) == ("시속 60 km/h", False, 2)


def test_koconovel(samples, phrases):
    chunks = list(read(samples / "koconovel"))
    assert [(chunk.id, chunk.dtype) for chunk in chunks] == [("7_0", "fiction"), ("7_1", "fiction")]
    assert phrases(chunks[1]) == [["그"], ["민준"]]
    [novel] = read(samples / "koconovel" / "7_Seoul", "koconovel-whole")
    assert (novel.id, novel.text, phrases(novel)) == ("7", TEXT + "\n", BARE[:2])


def test_doccano(samples, phrases, caplog):
    first, second = read(samples / "doccano.jsonl", "doccano")
    assert (first.id, first.extra, first.analysis) == (1, {"source": "diary"}, Analysis())
    assert phrases(second) == [["민준"]]
    assert not any(document.annotated for document in read(samples / "doccano.jsonl"))
    assert "(give the format doccano): 2" in caplog.text


def test_brackets_escapes(parse, phrases):
    [document] = parse("\t" + r"\[속보\] [A\|B|x]\\\n[그|x] a|b", "brackets")
    assert (document.text, document.dtype) == ("[속보] A|B\\\n그 a|b", None)
    assert phrases(document) == [["A|B", "그"]]


def test_text_is_kept_as_given(parse, render):
    [document] = parse("\ufeff가\r\n나", "text")
    assert (document.id, document.text, document.annotated) == ("in", "가\r\n나", False)
    rewritten = replace(document, replacements=(Replacement(3, 4, "민준", 0),))
    assert render([rewritten, Document("끝\n")], "text") == "가\r\n민준\n끝\n"


def test_default_ids_count_documents_and_origins_count_lines(parse):
    documents = parse('\n{"text": "가"}\n\n{"document": "나", "id": 0}\n{"text": ""}', "jsonl")
    assert [(d.id, d.text, re.sub(".*:", "", d.origin)) for d in documents] == [
        (1, "가", "2"),
        (0, "나", "4"),
        (3, "", "5"),
    ]


def test_only_unclustered_mentions_are_read():
    mentions = [
        {"start": 0, "end": 1, "cluster": 0},
        {"start": 1, "end": 2, "cluster": None},
        {"start": 3, "end": 5, "cluster": None, "head": [4, 5], "score": 0.5},
    ]
    document = from_json(
        {"text": "가나다라마", "clusters": [[[1, 2], [2, 3]]], "mentions": mentions}
    )
    assert document.groups == (((1, 2), (2, 3)), ((3, 5),))
    assert document.details == {(3, 5): ((4, 5), 0.5)}


def test_prediction_fields():
    given = {"id": 7, "text": "민준, 그", "page": None, "analysis": {"sentences": [[0, 5]]}}
    document = from_json(given | {"resolved": "stale"})
    assert to_json(document) == given
    document = replace(
        document.with_clusters([[(0, 2), (4, 5)]]),
        entities=(Entity("민준", 2).but(type="person"),),
        replacements=(Replacement(4, 5, "민준", 0).but(name="민준", score=0.5),),
    )
    assert to_json(document) == given | {
        "clusters": [[[0, 2], [4, 5]]],
        "entities": [{"name": "민준", "count": 2, "type": "person"}],
        "mentions": [
            {"start": 0, "end": 2, "text": "민준", "head": [0, 2], "cluster": 0, "score": None},
            {"start": 4, "end": 5, "text": "그", "head": [4, 5], "cluster": 0, "score": None},
        ],
        "resolved": "민준, 민준",
        "replacements": [
            {"start": 4, "end": 5, "text": "민준", "cluster": 0}
            | {"name": "민준", "kind": "pronoun", "score": 0.5}
        ],
    }
