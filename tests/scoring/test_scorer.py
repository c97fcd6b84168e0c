import json
import os
import re
from itertools import permutations
from pathlib import Path

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.formats import read
from korcoref_allennlp.scoring import (
    Scorer,
    align,
    pair_documents,
    paired_bootstrap,
    scores_from,
    table,
)


def letters(*clusters, **fields):
    """Clusters such as "abc", over a text in which each letter is a word."""
    text = " ".join("abcdefghi")
    spans = [[(text.index(c), text.index(c) + 1) for c in cluster] for cluster in clusters]
    return Document(text, **fields).with_clusters(spans)


def scored(gold, predicted, **options):
    scorer = Scorer(**options)
    scorer.add(gold, predicted)
    return scorer


def test_worked_example_of_pradhan_2014():
    scores = scored(letters("abc", "defg"), letters("ab", "cd", "fghi")).scores()
    expected = {"muc": (0.4, 0.4), "b3": (0.5, 35 / 84), "ceafe": (1.3 / 3, 0.65)}
    for name, (precision, recall) in expected.items():
        assert scores[f"{name}_precision"] == pytest.approx(precision)
        assert scores[f"{name}_recall"] == pytest.approx(recall)
    assert scores["conll"] == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)


def test_particles_matter_only_to_the_exact_match():
    document = Document("민준이 왔다. 그는 웃었다.")
    gold = document.with_clusters([[(0, 3), (8, 10)]])
    predicted = document.with_clusters([[(0, 2), (8, 9)]])
    scores = scored(gold, predicted).scores()
    assert (scores["conll"], scores["mention_eojeol"], scores["mention_exact"]) == (1, 1, 0)
    assert scored(gold, predicted, match="exact").scores()["conll"] == 0


def test_mentions_with_one_head_pair_by_overlap():
    gold, predicted = [(0, 7), (4, 7)], [(0, 6), (4, 6), (6, 7), (0, 3)]
    assert align("김영희 교수가", gold, predicted) == {(0, 6): (0, 7), (4, 6): (4, 7)}
    assert align("철수와영희", [(0, 2)], [(3, 5)]) == {}


def test_a_long_text_without_spaces():
    gold = [(start, start + 3) for start in range(0, 8000, 4)]
    predicted = [(start + start // 4 % 2, end) for start, end in gold]
    assert align("가" * 8000, gold, predicted) == dict(zip(predicted, gold, strict=True))


def test_singletons_count_only_on_request():
    gold, predicted = letters("ab", "c"), letters("ab", "d")
    assert scored(gold, predicted).scores()["conll"] == 1
    assert scored(gold, predicted, singletons=True).scores()["ceafe"] == 0.5
    assert scored(gold, predicted).scores()["mention_exact"] == pytest.approx(2 / 3)


def test_nothing_scores_zero():
    assert set(scored(letters(), letters()).scores().values()) == {0}


def test_unknown_match():
    with pytest.raises(InputError, match="'partial' is not one of head, exact, corefud"):
        Scorer("partial")


TEXT = " 가나다 라마 바사아"
SPANS = [(start, end) for end in range(len(TEXT) + 1) for start in range(end)]


@st.composite
def documents(draw, spans):
    entity_of = draw(st.dictionaries(st.sampled_from(spans), st.integers(0, 3), max_size=6))
    clusters = [[s for s in entity_of if entity_of[s] == i] for i in set(entity_of.values())]
    return Document(TEXT).with_clusters(clusters)


def best_total(rows, columns, weight):
    if len(rows) > len(columns):
        return best_total(columns, rows, weight)
    return max(sum(map(weight, rows, chosen)) for chosen in permutations(columns, len(rows)))


def oracle_recalls(keys, responses):
    """The three definitions, literally."""

    def response_of(mention):
        return next((r for r in responses if mention in r), frozenset())

    def parts(key):
        return len({response_of(mention) or mention for mention in key})

    def dice(key, response):
        return 2 * len(key & response) / (len(key) + len(response))

    each = [len(key & response_of(mention)) / len(key) for key in keys for mention in key]
    return {
        "muc": sum(len(k) - parts(k) for k in keys) / (sum(len(k) - 1 for k in keys) or 1),
        "b3": sum(each) / (len(each) or 1),
        "ceafe": best_total(keys, responses, dice) / (len(keys) or 1),
    }


@settings(derandomize=True, deadline=None)
@given(documents(SPANS[::8]), documents(SPANS[::8]), st.booleans())
def test_cluster_metrics_equal_the_oracle(gold, predicted, singletons):
    scores = scored(gold, predicted, match="exact", singletons=singletons).scores()
    keys, responses = (
        [frozenset(c) for c in d.groups if singletons or len(c) > 1] for d in (gold, predicted)
    )
    for side, pair in (("recall", (keys, responses)), ("precision", (responses, keys))):
        for name, value in oracle_recalls(*pair).items():
            assert scores[f"{name}_{side}"] == pytest.approx(value)


@settings(derandomize=True, deadline=None)
@given(documents(SPANS), documents(SPANS))
def test_alignment_and_nesting_equal_the_oracle(gold, predicted):
    keys, responses = ({m[:2] for m in d.mentions} for d in (gold, predicted))

    def weight(one, other):
        heads = {len(re.findall(r"\S+", TEXT[:end])) for _, end in (one, other)}
        a, b = set(range(*one)), set(range(*other))
        return len(a & b) / len(a | b) if len(heads) == 1 else 0

    def inner(spans):
        return {s for s in spans if any(set(range(*s)) < set(range(*o)) for o in spans)}

    partners = align(TEXT, keys, responses)
    assert len(set(partners.values())) == len(partners)
    total = sum(weight(*pair) for pair in partners.items())
    assert total == pytest.approx(best_total(keys, responses, weight))

    scores = scored(gold, predicted).scores()
    outer, found = keys - inner(keys), responses - inner(responses)
    assert scores["mention_outer"] == pytest.approx(
        2 * len(outer & found) / (len(outer) + len(found) or 1)
    )
    assert scores["mention_inner_recall"] == len(inner(keys) & responses) / (len(inner(keys)) or 1)


def test_counts_add_up_across_scorers():
    pairs = [(letters("abc"), letters("ab", "cd")), (letters("ab", "cd"), letters("abcd"))]
    together = Scorer()
    for pair in pairs:
        together.add(*pair)
    assert scores_from(sum(scored(*pair).counts for pair in pairs)) == together.scores()
    assert together.scores()["muc_recall"] == 3 / 4


def test_table():
    lines = table(scored(letters("abc", "defg"), letters("ab", "cd", "fghi"))).splitlines()
    assert lines[0] == "Match: head (mentions that end in the same eojeol); singletons dropped"
    assert lines[2].split() == ["MUC", "B³", "CEAF-e", "CoNLL"]
    assert " ".join(lines[4].split()) == (
        "40.00 40.00 40.00 50.00 41.67 45.45 43.33 65.00 52.00 45.82"
    )
    assert lines[7].split() == ["exact", "span", "75.00", "85.71", "80.00"]
    assert table(Scorer("exact", singletons=True)).startswith("Match: exact span; singletons kept")


def test_pairing_is_by_id_in_gold_order():
    gold, predictions = [letters(id=1), letters(id="b")], [letters(id="b"), letters(id="1")]
    pairs = pair_documents(iter(gold), iter(predictions))
    assert [(key.id, response.id) for key, response in pairs] == [(1, "1"), ("b", "b")]


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([], "g:1: the gold document '1' has no prediction"),
        ([letters(id=1), letters(id=2, origin="p:2")], "p:2: .* '2' is not among the gold"),
        ([letters(id=1, origin="p:1"), letters(id="1", origin="p:2")], "p:2: .*repeated.*p:1"),
        ([Document(letters().text, id=1, origin="p:1")], "p:1: .* no clusters or mentions"),
        ([Document("a b x", 1, annotated=True, origin="p:1")], "p:1: .* at character 4 it has 'x'"),
    ],
)
def test_pairing_refusals(predictions, message):
    with pytest.raises(InputError, match=message):
        pair_documents([letters(id=1, origin="g:1")], predictions)


def test_bootstrap():
    right, wrong = (Scorer().count(letters("ab"), letters(c)) for c in ("ab", "cd"))
    a, b = [right] * 100, [right, wrong] * 50
    result = paired_bootstrap(a, b, "conll", seed=1, samples=2000)
    # B's score is a binomial share, whose standard error is 0.05.
    assert result == pytest.approx((0.5, 0.402, 0.598), abs=0.015)
    assert result == paired_bootstrap(numpy.array(a), numpy.array(b), "conll", 1, 2000)
    assert paired_bootstrap(b, b, samples=50) == (0, 0, 0)
    with pytest.raises(ValueError, match="one row of counts for each document"):
        paired_bootstrap(a, b[:5])


def by_token(document):
    """The reference scorer ignores words, and its keys and responses spell some differently."""

    def token(offset):
        return len(document.text[: offset + 1].split())

    clusters = [[(token(s), token(e - 1) + 1) for s, e in group] for group in document.groups]
    return Document("x" * 100).with_clusters(clusters)


@pytest.mark.skipif("KORCOREF_DATA" not in os.environ, reason="needs KORCOREF_DATA")
def test_cases_of_the_reference_scorer():
    folder = Path(os.environ["KORCOREF_DATA"], "scorer-cases")
    for case in map(json.loads, (folder / "expected.jsonl").read_text("utf-8").splitlines()):
        gold, predicted = (
            by_token(*read(folder / case[side], "conll2012")) for side in ("key", "response")
        )
        scores = scored(gold, predicted, match="exact", singletons=True).scores()
        for theirs, ours in (("muc", "muc"), ("bcub", "b3"), ("ceafe", "ceafe")):
            for side, value in case.get(theirs, {}).items():
                key = ours if side == "f1" else f"{ours}_{side}"
                assert scores[key] == pytest.approx(value, abs=1e-4), (case["response"], key)
