"""What the writers keep, and round trips."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from korcoref_allennlp.document import Detail, Document
from korcoref_allennlp.formats import read
from korcoref_allennlp.formats.placing import text_tokens

CONLL = ["conllu", "conll2012"]
AWKWARD = [
    *"가나. \n\r\t\\|_#-()=😀\0\x1c\x85\xa0\u200b\u2028\u3000\ufeff",
    *["\u1100\u1161", "\r\n", "[CLS]", "Entity=(e1)", "#end document", "Empty=Yes", r"\s"],
]
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def widened(text, span):
    """The whole tokens that a mention covers in its last sentence."""
    sentences = (
        [(s, e) for s, e in row if s < span[1] and span[0] < e] for row in text_tokens(text)
    )
    *_, covered = filter(None, sentences)
    return covered[0][0], covered[-1][1]


@st.composite
def documents(draw, pieces=AWKWARD, writable=True):
    """With `writable`, no mention has white space at an edge, and CoNLL can tell all apart."""
    text = "".join(draw(st.lists(st.sampled_from(pieces), max_size=25)))
    places = [i for i, character in enumerate(text) if not (writable and character.isspace())]
    groups, seen = [[], [], []], set()
    if places:
        place = st.sampled_from(places)
        for a, b, group in draw(st.lists(st.tuples(place, place, st.integers(0, 2)), max_size=8)):
            start, end = min(a, b), max(a, b) + 1
            key = widened(text, (start, end)) if writable else (start, end)
            others = (widened(text, span) for span in groups[group] if writable)
            crosses = any(s < key[0] < e < key[1] or key[0] < s < key[1] < e for s, e in others)
            if key not in seen and not crosses:
                seen.add(key)
                groups[group].append((start, end))
    return Document(text, draw(st.sampled_from(["a", "# b (c)"]))).with_clusters(groups)


@pytest.mark.parametrize("format", CONLL)
@seeded
@given(written=st.lists(documents(), min_size=1, max_size=3))
def test_conll_round_trip(parse, render, format, written):
    output = "".join(render([document], format) for document in written)
    assert output == render(written, format)
    again = parse(output, format)
    assert [(d.id, d.text, d.groups) for d in again] == [(d.id, d.text, d.groups) for d in written]
    assert render(again, format) == output


@seeded
@given(documents([*AWKWARD, "\udc80"], writable=False))
def test_json_round_trip(parse, render, document):
    output = render([document], "jsonl")
    [again] = parse(output, "jsonl")
    assert (again.text, again.groups) == (document.text, document.groups)
    assert len(output.splitlines()) == 1


@pytest.mark.parametrize("format", CONLL)
@seeded
@given(document=documents([*AWKWARD, "\ud800"], writable=False))
def test_any_mentions_give_a_readable_file(parse, render, format, document):
    [again] = parse(render([document], format), format)
    assert again.text == document.text.replace("\ud800", "\ufffd")


@seeded
@given(documents())
def test_udapi_finds_the_same_entities(render, phrases, udapi_entities, document):
    other = Document("그 그", "other").with_clusters([[(0, 1), (2, 3)]])
    whole = [[widened(document.text, span) for span in group] for group in document.groups]
    groups = phrases(document.with_clusters(whole)) + phrases(other)
    expected = sorted(sorted("".join(phrase.split()) for phrase in group) for group in groups)
    assert udapi_entities(render([document], "conllu") + render([other], "conllu")) == expected


def test_tokens_are_morphemes_and_heads_are_kept(parse, render):
    document = Document("학생 둘이 왔다. 끝", "a", "news")
    output = render([document.with_clusters([[(0, 4)]], {(0, 4): Detail((0, 2))})], "conllu")
    [again] = parse(output, "conllu")
    tokens = [[again.text[s:e] for s, e in spans] for spans in again.source.sentences]
    assert tokens == [["학생", "둘", "이", "왔", "다", "."], ["끝"]]
    assert (again.dtype, again.mentions[0].head) == ("news", (0, 2))


def test_unannotated_stays_unannotated(parse, render):
    written = [Document("가").with_clusters([]), Document("나")]
    for format in ("jsonl", "conllu"):
        assert [d.annotated for d in parse(render(written, format), format)] == [True, False]


@pytest.mark.parametrize("name, format", [("story.conllu", "conllu"), ("story.conll", "conll2012")])
def test_conll_input_keeps_its_table(samples, parse, render, phrases, caplog, name, format):
    def columns(table):
        return [row.split("\t")[:-1] for row in table.splitlines()]

    [document] = read(samples / name)
    output = render([document.with_clusters([[(0, 6), (16, 17)], [(4, 6)], [(4, 5)]])], format)
    assert columns(output) == columns((samples / name).read_text("utf-8"))
    assert phrases(parse(output, format)[0]) == [["민준의 동생이", "그는"], ["동생이"]]
    assert "covering the same tokens as another: 1" in caplog.text
    for other in CONLL:
        [again] = parse(render([document], other), other)
        assert again.source.sentences == document.source.sentences


def test_heads_come_from_the_tree(parse, render):
    rows = "1\t제임스\t_\t_\t_\t_\t0\troot\t_\t_\n2\t고슬링\t_\t_\t_\t_\t1\tflat\t_\t_\n"
    [document] = parse(rows, "conllu")
    assert not document.annotated
    output = render([document.with_clusters([[(0, 7)]], {(0, 7): Detail((4, 7))})], "conllu")
    assert parse(output, "conllu")[0].mentions[0].head == (0, 3)


def test_what_a_table_cannot_hold_is_counted(samples, parse, render, phrases, caplog):
    [document] = read(samples / "story.conllu")
    groups = [[(0, 7), (4, 11)], [(12, 18)], [(15, 16)]]
    [again] = parse(render([document.with_clusters(groups)], "conllu"), "conllu")
    assert phrases(again) == [["민준의 동생이"], ["그는"]]
    [warning] = caplog.messages
    for loss in ("crossing another of their entity", "cut to their last sentence", "white space"):
        assert loss in warning


def test_what_a_document_cannot_hold_is_counted(parse, render, phrases, udapi_entities, caplog):
    rows = [
        ("0.1", "_", "Entity=(e1--1)"),
        ("1-2", "난", "_"),
        ("1", "나", "Entity=(e1--1)"),
        ("2", "는", "_"),
        ("3", "형", "Entity=(e2[1/2]--2)"),
        ("4", "말고", "Entity=(e3--3"),
        ("4.1", "_", "_"),
        ("5", "누나", "Entity=(e2[2/2]--2)e3)|SplitAnte=e1<e3,e2<e3"),
    ]
    table = "".join("\t".join([n, form, *"____0__", misc]) + "\n" for n, form, misc in rows)
    [document] = parse("# global.Entity = eid-etype-head-other\n" + table, "conllu")
    assert (document.text, phrases(document)) == (
        "난 형 말고 누나",
        [["난"], ["말고 누나"], ["누나"]],
    )
    assert document.details[4, 9].head == (7, 9)
    [warning] = caplog.messages
    assert sorted(warning.split(": ", 1)[1].split("; ")) == [
        "discontinuous mentions cut to their last part: 1",
        "empty nodes left out: 1",
        "mentions of empty nodes dropped: 1",
        "split antecedents left out: 2",
    ]
    output = render([document], "conllu")
    assert udapi_entities(output) == [["나는"], ["누나"], ["말고_누나"]]
    assert parse(output, "conllu")[0].details[4, 9].head == (7, 9)


def test_conll2012_parts_and_short_rows(parse):
    table = "".join(f"#begin document (a); part 00{n}\nx (1)\ny -\n#end document\n" for n in (0, 1))
    assert [(d.id, d.text, d.groups) for d in parse(table, "conll2012")] == [
        (name, "x y", (((0, 1),),)) for name in ("a", "a_1")
    ]


def test_a_long_word_is_split_at_every_mention(parse, render):
    spans = list(pairwise(range(0, 8001, 2)))
    document = Document("보통" * 4000, "a").with_clusters([spans])
    assert parse(render([document], "conllu"), "conllu")[0].groups == document.groups
