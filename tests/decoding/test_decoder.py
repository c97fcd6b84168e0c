"""Decoding with probabilities that are written by hand."""

from dataclasses import replace

import numpy as np
import pytest

from korcoref_allennlp import Document
from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.decoding.joining import join
from korcoref_allennlp.decoding.pointers import Decoder, Scores
from korcoref_allennlp.document import Omitted
from korcoref_allennlp.features.pointers import Pointing
from korcoref_allennlp.features.preparation import Preparation
from korcoref_allennlp.features.subwords import Splitter

TEXT = "철수가 왔다. 그는 웃었다. 그의 집으로 갔다."


def passages(text):
    preparation = Preparation(2, KiwiAnalyzer(), None, None, 99, 0, False)
    return list(preparation.passages(preparation.analysed(Document(text))))


def decoded(links, **settings):
    """The candidates are 철수, 그, 웃었다, 그, 집 and 갔다. Each mention is one morpheme."""
    layout = Pointing(2, Splitter(), "Md3", False, 4, False).example(*passages(TEXT)).layout
    antecedents, starts = np.full((6, 7), 1e-9), np.full((6, 5), 1e-9)
    assert len(layout.candidates) == 6
    for (later, earlier), probability in links.items():
        antecedents[later, 1 + earlier] = probability
    starts[:, 1] = 0.2
    return Decoder(**settings)(layout, Scores(np.log(antecedents), np.log(starts)))


def test_a_reference_is_as_sure_as_its_whole_chain():
    document = decoded({(1, 0): 0.6, (3, 1): 0.8, (3, 0): 0.1})
    assert document.clusters == (((0, 2), (8, 9), (16, 17)),)
    assert document.details[16, 17].score == pytest.approx(0.1 + 0.8 * 0.6)


def test_an_omitted_subjects_antecedent_is_in_an_earlier_sentence():
    [item] = decoded({(1, 0): 1, (3, 1): 1, (5, 3): 0.9}).omitted
    assert (TEXT[item.start : item.end], item.antecedent) == ("갔다", (8, 9))


@pytest.mark.parametrize(("link", "subject"), [(0.3, 0.7), (0.7, 0.3)])
def test_links_and_subjects_have_their_own_thresholds(link, subject):
    document = decoded({(1, 0): 0.5, (5, 0): 0.5}, link_threshold=link, subject_threshold=subject)
    assert (bool(document.clusters), bool(document.omitted)) == (link < 0.5, subject < 0.5)


def test_a_subject_in_the_overlap_of_two_passages_is_given_once():
    text = "철수가 왔다. 웃었다. 끝났다."
    (whole,) = passages(text)
    parts = [whole, replace(whole, context=12)]
    omitted = [Omitted(8, 11, (0, 2))]
    pairs = [(p, p.document.with_clusters([[(0, 2)]]).with_omitted(omitted)) for p in parts]
    assert join(Document(text), pairs, True, 2).omitted == tuple(omitted)
