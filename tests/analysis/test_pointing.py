"""The worked example and Table 2 of Park et al. 2017, and our decoding of pointers."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from korcoref_allennlp.analysis.criteria import Criterion
from korcoref_allennlp.decoding.clusters import link
from korcoref_allennlp.decoding.spans import Option, best_options
from korcoref_allennlp.document import Analysis, Document, Morpheme
from korcoref_allennlp.features.pairs import string_relations


def analysed(tagged):
    text, morphemes = "", []
    for word in tagged.split():
        for form, tag in (item.split("/") for item in word.split("+")):
            morphemes.append(Morpheme(len(text), len(text) + len(form), form, tag))
            text += form
        text += " "
    return Document(text, analysis=Analysis(morphemes=tuple(morphemes)))


def span(document, phrase):
    return document.text.index(phrase), document.text.index(phrase) + len(phrase)


def test_the_worked_example():
    document = analysed(
        "세종대왕/NNP+은/JX 조선/NNP+의/JKG 4/SN+대/NNB "
        "군주/NNG+이/VCP+며/EC 언어학자/NNG+이/VCP+다/EC"
    )
    mentions = [
        "세종대왕은",
        "조선의",
        "4대",
        "조선의 4대 군주이며",
        "조선의 4대 군주이며 언어학자이다",
    ]
    pointers = dict(Criterion("Md2", document).pointer(span(document, m)) for m in mentions)
    assert [pointers.get(i, 12) for i in range(12)] == [12, 0, 12, 2, 12, 4, 12, 12, 2, 12, 12, 2]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Md0", [(0, 0), (10, 3), (14, 14)]),
        ("Md1", [(2, 2), (11, 3), (17, 17)]),
        ("Md2", [(2, 0), (11, 3), (17, 14)]),
        ("Md3", [(0, 0), (10, 3), (14, 14)]),
    ],
)
def test_table_2(name, expected):
    document = analysed(
        "이곳/NP+에/JKB+는/JX 사람/NNG 얼굴/NNG 형상/NNG+의/JKG 거대/NNG+하/XSA+ㄴ/ETM "
        "석상/NNG+이/JKS 있/VV+는데/EC 무엇/NP+이/VCP+ㄹ까/EF+?/SF"
    )
    criterion = Criterion(name, document)
    statue = "사람 얼굴 형상의 거대하ㄴ 석상"
    gold = ["이곳에는", statue + "이", "무엇이ㄹ까?"]
    assert [criterion.pointer(span(document, phrase)) for phrase in gold] == expected
    assert {source for source, _ in expected} <= set(criterion.candidates())
    decoded = [document.text[slice(*criterion.mention(*pointer)[0])] for pointer in expected]
    assert decoded == ["이곳", statue, "무엇"]


@pytest.mark.parametrize(
    ("first", "second", "overlap"),
    [
        ("", "", 0),
        ("사과", "바다", 1),
        ("박교수", "김교수", 3),
        ("금감원", "금융감독원", 4),
        ("금융감독원", "금감원", 5),
        ("교수", "김교수", 6),
        ("1938년", "1983년", 4),
        ("민준", "민준", 8),
    ],
)
def test_string_relations(first, second, overlap):
    assert string_relations([first, second])[0, 1] // 4 == overlap


def _cross(one, other):
    return one[0] < other[0] < one[1] < other[1] or other[0] < one[0] < other[1] < one[1]


@given(st.lists(st.lists(st.floats(-9, 0), min_size=3, max_size=3), min_size=1, max_size=5))
def test_a_wide_beam_finds_the_best_spans_that_do_not_cross(rows):
    steps = [
        [Option(none), Option(short, (end - 2, end)), Option(long, (end - 3, end))]
        for end, (none, short, long) in enumerate(rows, 3)
    ]
    best = max(
        sum(option.log_prob for option in choice)
        for choice in product(*steps)
        if not any(_cross(*pair) for pair in combinations([o.span for o in choice if o.span], 2))
    )
    assert sum(option.log_prob for option in best_options(steps, 243)) == pytest.approx(best)


def test_the_beam_beats_greedy_decoding():
    steps = [[Option(-0.6, (0, 2)), Option(-0.8)], [Option(-0.1, (1, 3)), Option(-3.0)]]
    assert [option.span for option in best_options(steps, 1)] == [(0, 2), None]
    assert [option.span for option in best_options(steps, 2)] == [None, (1, 3)]


def test_a_candidate_joins_the_entity_with_the_most_probability():
    antecedents = np.zeros((5, 5))
    antecedents[1, 0] = 0.9
    antecedents[3, :3] = 0.3, 0.3, 0.4
    entities = link(antecedents, np.array([0.2, 1, 0.7, 1, 0.1]), 0.5, 0.5)
    assert entities == [{0: 0.9, 1: 0.9, 3: 0.6}, {2: 0.7}]


def test_a_mention_never_starts_inside_the_ending_of_the_word_before():
    document = analysed("늙/VA+은/ETM 구렁이/NNG")
    criterion = Criterion("Md3", document)
    assert criterion.mention(2, 1) is None
    assert criterion.mention(2, 0)[0] == span(document, "늙은 구렁이")
