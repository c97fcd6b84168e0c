"""Surface features of every pair of candidates, computed without a loop over pairs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, pairwise

import numpy as np

from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.document import Morpheme

# The number of values of each feature, in the order that `surface_features` gives them.
SURFACE_SIZES = (36, 36, 36, 36, 16, 10, 8, 5, 5)
_CANDIDATE_DISTANCES = (2, 3, 4, 5, 7, 10, 14, 20, 28, 40, 56, 80, 128, 200, 320)
SENTENCE_DISTANCES = (1, 2, 3, 4, 5, 8, 12, 20, 32)


def ids(values: Iterable[str]) -> np.ndarray:
    listed = list(values)
    known = dict(zip(dict.fromkeys(listed), count()))
    return np.fromiter(map(known.__getitem__, listed), np.int64, len(listed))


def _share(strings: Sequence[str], parts: Callable[[str], Iterable[str]]) -> np.ndarray:
    """`[a, b]` is the fraction of the parts of `a` that `b` has too."""
    sets = [set(parts(string)) for string in strings]
    sizes = np.array([len(found) for found in sets])
    columns = ids(chain.from_iterable(sets))
    rows = np.repeat(np.arange(len(strings)), sizes)
    # Each string is paired with every holder of each of its parts. A dense product is slower.
    holders, totals = rows[np.argsort(columns, kind="stable")], np.bincount(columns)
    repeats, firsts = totals[columns], (totals.cumsum() - totals)[columns]
    within = np.arange(repeats.sum()) - np.repeat(repeats.cumsum() - repeats, repeats)
    cells = np.repeat(rows, repeats) * len(strings) + holders[np.repeat(firsts, repeats) + within]
    counts = np.bincount(cells, minlength=len(strings) ** 2).reshape(len(strings), -1)
    return np.divide(counts, np.maximum(sizes, 1)[:, None], dtype=np.float32)


def distances(positions: np.ndarray, edges: Sequence[int]) -> np.ndarray:
    """For each pair, how many of `edges` their difference reaches."""
    buckets = np.searchsorted(edges, np.arange(edges[-1] + 1), side="right").astype(np.uint8)
    return buckets.take(positions[:, None] - positions, mode="clip")


def _bigrams(string: str) -> list[str]:
    return [*string, *map("".join, pairwise(string))]


def string_relations(strings: Sequence[str]) -> np.ndarray:
    """For each pair, 4 × their overlap + 2 × (same first letter) + (same last letter).

    The overlap is 0 if either is empty, then: none, little, much, the first's letters all in the
    second (금감원, 금융감독원), the reverse, the first's letter pairs too, the reverse, equal.
    """
    unique, rows = list(dict.fromkeys(strings)), ids(strings)
    letters, bigrams = _share(unique, set), _share(unique, _bigrams)
    empty = np.array([not string for string in unique])
    cases = [
        (empty[:, None] | empty, 0),
        (np.eye(len(unique), dtype=bool), 8),
        (bigrams == 1, 6),
        (bigrams.T == 1, 7),
        (letters == 1, 4),
        (letters.T == 1, 5),
        (np.maximum(letters, letters.T) >= 0.5, 3),
        (letters > 0, 2),
    ]
    values = np.array([value for _, value in cases], dtype=np.uint8)
    overlap = np.select([case for case, _ in cases], values, np.uint8(1))
    first, last = ids(s[:1] for s in unique), ids(s[-1:] for s in unique)
    relations = 2 * (2 * overlap + (first[:, None] == first)) + (last[:, None] == last)
    return relations.take(rows, 0).take(rows, 1)


def surface_features(
    text: str,
    morphemes: Sequence[Morpheme],
    word_firsts: Sequence[int],
    heads: Sequence[int],
    starts: Sequence[int],
    sentences: Sequence[int],
    hinted: Sequence[int],
    quotations: np.ndarray,
) -> list[np.ndarray]:
    """Each of the shape (candidates, candidates), for a candidate and a possible antecedent.

    Each candidate has its head, its likeliest start, the first morpheme of its eojeol, its
    sentence, and its entity by the sieves or -1. Each morpheme has its quotation's number.
    """

    def letters(first: int, last: int) -> str:
        if first > last:
            return ""
        return "".join(normalise(text[morphemes[first].start : morphemes[last].end]).split())

    # A noun without its suffix, and in its full form if it is contracted: 학생(들), 나 for 난.
    nouns = [
        h - (morphemes[h].tag == "XSN" and h > w) for h, w in zip(heads, word_firsts, strict=True)
    ]
    ends = list(zip(starts, word_firsts, heads, strict=True))
    views = (
        [normalise(morphemes[noun].form) for noun in nouns],
        [letters(word, head) for _, word, head in ends],
        [letters(start, head) for start, _, head in ends],
        [letters(start, word - 1) for start, word, _ in ends],
    )

    head, start, word = np.array(heads), np.array(starts), np.array(word_firsts)
    quotation = quotations[head]
    quoted = quotation > 0
    turns = quotation[:, None] - quotation
    speech = np.where(
        quoted[:, None] & quoted,
        np.where(turns < 3, 3 + turns.clip(0), 6 + turns % 2),
        2 * quoted[:, None] + quoted,
    )
    gap = start[:, None] - head
    placement = np.select([word[:, None] == word, gap <= 0, gap == 1, gap == 2], [1, 2, 3, 4], 0)
    entity = np.array(hinted)
    found = entity >= 0
    sieves = np.where(found & (entity[:, None] == entity), 4, 2 * found[:, None] + found)
    features = [
        *map(string_relations, views),
        distances(np.arange(len(heads)), _CANDIDATE_DISTANCES),
        distances(np.array(sentences), SENTENCE_DISTANCES),
        speech,
        placement,
        sieves,
    ]
    return [feature.astype(np.uint8) for feature in features]
