"""Tells a line break inside a sentence, as in text from a PDF, from one that ends it."""

from __future__ import annotations

import re
from itertools import pairwise
from statistics import median

from korcoref_allennlp.analysis.kiwi import last_tag, needs_space
from korcoref_allennlp.analysis.normalise import Normalised

HIDDEN = "\u200b"

_LINE = re.compile(r"[^\n]+")
_FINISHED = re.compile(r"""[.?!…:~ㅋㅎㅠㅜ]["”’')\]]*$|["”\]]$""")
# A speaker's label, a time stamp or an item's number opens a line of its own.
_OPENING = re.compile(r"""[^\s:]{1,10} ?:|[\["“]|\d{1,2}[.):]""")
_PARTICLE = re.compile(r"(?:[는은을를가의와에]|에서|에게|으로)[ ,]")
_UNFINISHED_TAGS = ("JKS", "JKO", "JKG", "JC", "MM", "ETM")
_CONTEXT = 20  # characters on each side that Kiwi reads
_NARROWEST, _WIDEST = 20, 120


def _full_width(lines: list[str]) -> float:
    """The least length of a filled line, if most lines have one length and stop in mid-sentence."""
    lengths = [len(line) for line in lines[:-1] if not _FINISHED.search(line[-5:])]
    if len(lengths) >= max(2, len(lines) // 2) and _NARROWEST <= median(lengths) <= _WIDEST:
        width = median(lengths)
        if sum(0.8 * width <= length <= 1.2 * width for length in lengths) >= 0.75 * len(lengths):
            return 0.8 * width
    return float("inf")


def _gap(line: str, following: str, full_width: float) -> str:
    """What the break between two lines stands for: itself, a space, or nothing."""
    if _FINISHED.search(line[-5:]) or _OPENING.match(following):
        return "\n"
    before, after, particle = line[-_CONTEXT:], following[:_CONTEXT], _PARTICLE.match(following)
    if line.endswith((" 이", " 그")) and not particle:
        return " "
    if len(line) >= full_width or particle or last_tag(before) in _UNFINISHED_TAGS:
        return " " if needs_space(before, after) else ""
    # A heading may end as a topic does, so only a cut word counts.
    return "" if line.endswith(("은", "는")) and not needs_space(before, after) else "\n"


def unwrapped(text: str) -> str:
    """`text` at its own length, with each break inside a sentence made a space or hidden."""
    plain = Normalised(text)
    found = list(_LINE.finditer(plain.text))
    full_width = _full_width([line[0] for line in found])
    parts, position = [], 0
    for line, following in pairwise(found):
        start, end = plain.original_span(line.end(), following.start())
        gap = text[start:end]
        single = gap.count("\n") == 1 and not gap.partition("\n")[2].startswith(HIDDEN)
        if single and (meant := _gap(line[0], following[0], full_width)) != "\n":
            parts += [text[position:start], (" " if " " in gap else meant).ljust(len(gap), HIDDEN)]
            position = end
    return "".join(parts) + text[position:]
