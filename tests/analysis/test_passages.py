import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from korcoref_allennlp.analysis.interfaces import complete
from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.analysis.normalise import Normalised, normalise
from korcoref_allennlp.analysis.passages import Cutter
from korcoref_allennlp.analysis.words import WordAnalyzer
from korcoref_allennlp.decoding.joining import Joiner, MergingJoiner
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.features.first_version import quotation_numbers
from korcoref_allennlp.features.preparation import Preparation

PIECES = ["그는", "민준", "이", "했다.", " ", "\r\n", "\u3000", "\u200b", "한", "😀", "\ud83d", '"']
TEXTS = st.lists(st.sampled_from([*PIECES, unicodedata.normalize("NFD", "한글")]), max_size=30).map(
    "".join
)


@given(TEXTS)
def test_each_plain_character_maps_back_to_its_source(text):
    plain = Normalised(text)
    for i, character in enumerate(plain.text):
        assert normalise(text[slice(*plain.original_span(i, i + 1))]) == character


@given(TEXTS)
def test_decomposed_text_has_the_same_morphemes(text):
    def morphemes(text):
        found = KiwiAnalyzer().analyse(text).morphemes
        return [(normalise(text[m.start : m.end]), m.form, m.tag) for m in found]

    assert morphemes(unicodedata.normalize("NFD", text)) == morphemes(text)


def test_an_overlong_document_is_refused():
    with pytest.raises(InputError, match="the limit is 2,000,000"):
        Document("가" * 2_000_001)


@given(st.lists(st.integers(1, 12), max_size=12), st.integers(0, 8))
def test_windows_are_bounded_and_cover_each_morpheme_once(lengths, overlap):
    document = Document("\n".join("a " * length for length in lengths))
    analysis = complete(document, WordAnalyzer())
    owned = []
    for passage in Cutter(document, analysis, 4).windows(16, overlap):
        own = [passage.offset + m.start for m in passage.morphemes if m.end > passage.context]
        assert len(passage.morphemes) <= min(16, len(own) + overlap)
        owned += own
    assert owned == [morpheme.start for morpheme in analysis.morphemes]


@given(st.lists(st.integers(1, 200), max_size=20), st.integers(0, 8))
def test_long_morphemes_count_as_several(lengths, overlap):
    document = Document(" ".join("가" * length for length in lengths))
    owned = []
    for passage in Cutter(document, complete(document, WordAnalyzer()), 4).windows(16, overlap):
        sizes = [len(morpheme.form) for morpheme in passage.morphemes]
        assert len(sizes) == 1 or sum(sizes) <= 16 * 8
        owned += [len(m.form) for m in passage.morphemes if m.end > passage.context]
    assert owned == lengths


@pytest.mark.parametrize("marks", ['""', "“”"])
def test_quotations_are_numbered(marks):
    text = "a {0}b c.{1} d\n{0}e{1}f".format(*marks)
    morphemes = WordAnalyzer().analyse(text).morphemes
    numbers = dict(
        zip((m.form for m in morphemes), quotation_numbers(text, morphemes), strict=True)
    )
    assert [numbers[letter] for letter in "abcdef"] == [0, 1, 1, 0, 2, 0]


def test_a_mention_at_a_passages_very_end_is_kept():
    document = Document("그는 민준").with_clusters([[(0, 1), (3, 5)]])
    [passage] = Cutter(document, complete(document, KiwiAnalyzer()), 99).windows(99, 0)
    assert passage.document.clusters == document.clusters


def _joined(sentences, kind=Joiner):
    """Each sentence is a passage, given with the phrases of its one entity."""
    document = Document("\n".join(text for text, _ in sentences))
    joiner = kind(document)
    passages = Cutter(document, complete(document, KiwiAnalyzer()), 99).sentence_groups(1)
    for passage, (text, phrases) in zip(passages, sentences, strict=True):
        spans = [(text.rindex(phrase), text.rindex(phrase) + len(phrase)) for phrase in phrases]
        joiner.add(passage, passage.document.with_clusters([spans]))
    return [[document.text[a:b] for a, b in group] for group in joiner.document().groups]


def test_two_people_who_share_a_title_stay_apart_across_passages():
    assert _joined(
        [
            ("김 교수가 왔는데 교수는 지쳤다.", ["김 교수", "교수"]),
            ("박 교수가 왔는데 교수는 웃었다.", ["박 교수", "교수"]),
            ("김 교수가 떠났다.", ["김 교수"]),
        ]
    ) == [["김 교수", "교수", "김 교수"], ["박 교수", "교수"]]


def test_the_narrator_is_carried_and_other_pronouns_are_not():
    sentences = [("나는 갔다.", ["나"]), ("그는 왔다.", ["그"])] * 2
    assert _joined(sentences) == [["나", "나"], ["그"], ["그"]]


def test_a_name_that_kiwi_takes_apart_is_carried():
    sentences = [("점순이는 웃었다.", ["점순이"]), ("점순이가 왔다.", ["점순"])]
    assert _joined(sentences) == [["점순이", "점순"]]


@pytest.mark.parametrize(("version", "sentences"), [(1, ((0, 19),)), (2, ((0, 7), (8, 19)))])
def test_a_sentence_may_open_with_a_quotation(version, sentences):
    preparation = Preparation(version, KiwiAnalyzer(), None, None, 100, 0, False)
    assert (
        preparation.analysed(Document('수아가 왔다. "춥다"고도 말했다.')).analysis.sentences
        == sentences
    )


def test_a_shared_noun_alone_joins_only_in_the_first_version():
    sentences = [("공장이 섰다.", ["공장"]), ("공장이 닫혔다.", ["공장"])]
    assert _joined(sentences) == [["공장", "공장"]]
    assert _joined(sentences, MergingJoiner) == [["공장"], ["공장"]]


def test_a_name_and_a_nickname_merge_once_passages_link_them():
    document = Document("민준은 민준이다.\n철수는 철수다.\n민준은 철수고, 민준은 철수다.")
    names = [[(0, 2), (4, 6)], [(0, 2), (4, 6)], [(0, 2), (4, 6), (9, 11), (13, 15)]]
    passages = list(Cutter(document, complete(document, KiwiAnalyzer()), 99).sentence_groups(1))
    counts = []
    for joiner in (Joiner(document), MergingJoiner(document)):
        for passage, spans in zip(passages, names, strict=True):
            joiner.add(passage, passage.document.with_clusters([spans]))
        counts.append(len(joiner.document().clusters))
    assert counts == [2, 1]
