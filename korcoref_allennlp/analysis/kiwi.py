"""Kiwi, which stands in for the papers' ETRI analyzer."""

from __future__ import annotations

import logging
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

import kiwipiepy

from korcoref_allennlp.analysis.interfaces import Analyzer
from korcoref_allennlp.analysis.locking import LOCK
from korcoref_allennlp.analysis.normalise import Normalised
from korcoref_allennlp.analysis.tagsets import part_of_speech
from korcoref_allennlp.document import Analysis, Morpheme, Span

logger = logging.getLogger(__name__)

KIWI_VERSION: str = kiwipiepy.__version__

# Kiwi slows down on long input. A long line is cut at a sentence end, or else at a space.
_PIECE = re.compile(r"[^\n]{1,2000}(?=\n|\Z)|[^\n]{1,2000}[.?!] |[^\n]{1,2000} |[^\n]{1,500}")


@cache
def _kiwi() -> kiwipiepy.Kiwi:
    with warnings.catch_warnings():
        # No worker threads, so that a data loader can fork. Kiwi warns that 0 once meant all cores.
        warnings.simplefilter("ignore", DeprecationWarning)
        return kiwipiepy.Kiwi(num_workers=0, load_multi_dict=False)


def join_morphemes(tagged: Sequence[tuple[str, str]]) -> tuple[str, list[Span]]:
    """The text that (form, tag) pairs spell, and the span of each."""
    with LOCK:
        return _kiwi().join(tagged, lm_search=False, return_positions=True)


def last_tag(text: str) -> str:
    with LOCK:
        return "".join(token.tag for token in _kiwi().tokenize(text)[-1:])


def needs_space(before: str, after: str) -> bool:
    """Whether two pieces of one sentence read better with a space between them."""
    with LOCK:
        spaced, joined = (_kiwi().analyze(f"{before}{gap}{after}")[0][1] for gap in (" ", ""))
    return spaced > joined


def check_version(trained: str) -> None:
    if trained != KIWI_VERSION:
        message = "This model was trained with Kiwi %s. Its results may differ with Kiwi %s."
        logger.warning(message, trained, KIWI_VERSION)


class KiwiAnalyzer(Analyzer):
    """Analyses the plain spelling of the text. A line break always ends a sentence."""

    def analyse(self, text: str) -> Analysis:
        sentences: list[Span] = []
        morphemes: list[Morpheme] = []
        for sentence in self._sentences(Normalised(text)):
            sentences.append((sentence[0].start, max(morpheme.end for morpheme in sentence)))
            morphemes += sentence
        return Analysis(tuple(sentences), tuple(morphemes))

    def own_tag(self, tag: str) -> str:
        return part_of_speech(tag)

    def _sentences(self, plain: Normalised) -> Iterator[list[Morpheme]]:
        for piece in _PIECE.finditer(plain.text):
            with LOCK:
                tokens = _kiwi().tokenize(piece[0])
            offset = piece.start()
            for _, sentence in groupby(tokens, key=lambda token: token.sent_position):
                yield [
                    Morpheme(
                        *plain.original_span(offset + token.start, offset + token.end),
                        token.form,
                        token.tag.partition("-")[0],  # VV-R and VV-I mark conjugation only
                    )
                    for token in sentence
                ]
