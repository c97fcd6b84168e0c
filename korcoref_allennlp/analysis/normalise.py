"""The plain spelling of a text, with a way back to the offsets of the text as given."""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections.abc import Sequence

from korcoref_allennlp.document import Span

_INVISIBLE = (
    "\x00-\x08\x0e-\x1b\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
)
_COMBINING = "\u0300-\u036f\u1160-\u11ff\u3099\u309a"
_LINE_BREAK = re.compile("[\n\r\x0b\x0c\x85\u2028\u2029]")
_UNUSUAL = re.compile(
    rf"(?P<space>\s[\s{_INVISIBLE}]+|[^\S \n])"
    rf"|(?P<invisible>[{_INVISIBLE}]+)"
    r"|(?P<surrogate>[\ud800-\udfff])"
    rf"|[^\s{_INVISIBLE}][{_COMBINING}]{{1,30}}|[\uf900-\ufaff]"
)


def _plain(match: re.Match[str]) -> str:
    if match["space"]:
        return "\n" if _LINE_BREAK.search(match[0]) else " "
    if match["invisible"]:
        return ""
    return "\ufffd" if match["surrogate"] else unicodedata.normalize("NFC", match[0])


def normalise(text: str) -> str:
    """Compose Hangul, drop invisible characters, and make each gap one space or one line break."""
    return _UNUSUAL.sub(_plain, text)


class Normalised:
    """`text` is `normalise(original)`, and `original_span` maps its spans back."""

    def __init__(self, original: str) -> None:
        self.text = normalise(original)
        self._starts, self._ends = array("l"), array("l")
        position = 0
        for match in _UNUSUAL.finditer(original):
            self._keep(position, match.start())
            length = len(_plain(match))
            self._starts.extend([match.start()] * length)
            self._ends.extend([match.end()] * length)
            position = match.end()
        self._keep(position, len(original))

    @property
    def origins(self) -> Sequence[int]:
        """Where each character starts in the original."""
        return self._starts

    def _keep(self, start: int, end: int) -> None:
        self._starts.extend(range(start, end))
        self._ends.extend(range(start + 1, end + 1))

    def original_span(self, start: int, end: int) -> Span:
        if start == end:
            position = self._ends[end - 1] if end else 0
            return position, position
        return self._starts[start], self._ends[end - 1]
