"""What the token formats share: text made from tokens, and mentions marked by brackets."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from korcoref_allennlp.document import InputError, Span

_LETTERS = {" ": "s", "\t": "t", "\r": "r", "\n": "n", "|": "p", "\\": "\\"}
_CHARACTERS = {letter: character for character, letter in _LETTERS.items()}
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|([strnp\\]))")


class Word(NamedTuple):
    """The words of a fused CoNLL-U token share its span."""

    start: int
    end: int
    sentence: int
    line: int  # its row in `Table.lines`
    node: int  # its position among the document's words and empty nodes
    parent: int | None = None  # an index into `Table.words`, -1 for the root, None without a tree


@dataclass(frozen=True)
class Table:
    """A CoNLL document as it was read, kept in `Document.source`."""

    format: str
    text: str
    lines: tuple[str, ...]
    words: tuple[Word, ...]

    @property
    def sentences(self) -> list[list[Span]]:
        """The spans of each sentence's tokens."""
        sentences: dict[int, dict[Span, None]] = defaultdict(dict)
        for word in self.words:
            if word.start < word.end:
                sentences[word.sentence][word.start, word.end] = None
        return [list(spans) for spans in sentences.values()]

    @property
    def sentence_spans(self) -> tuple[Span, ...]:
        return tuple((spans[0][0], spans[-1][1]) for spans in self.sentences)


class TextBuilder:
    """Puts a space between tokens and a line break between sentences, unless told the spacing."""

    def __init__(self) -> None:
        self.sentence = 0
        self._parts: list[str] = []
        self._length = 0
        self._gap: str | None = None

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def add(self, form: str, glued: bool = False) -> Span:
        """Append a token. A glued one has no space after it inside its sentence."""
        self._append((self._gap or "") + form)
        self._gap = "" if glued else " "
        return self._length - len(form), self._length

    def add_exactly(self, form: str, spacing: Mapping[str, str]) -> Span:
        """Append a token with the attributes that `spaced_tokens` gave it."""
        before = _unescape(spacing.get("SpacesBefore", ""))
        start, end = self.add(before + ("" if spacing.get("Empty") == "Yes" else form))
        if "SpacesAfter" in spacing or spacing.get("SpaceAfter") == "No":
            self._append(_unescape(spacing.get("SpacesAfter", "")))
            self._gap = None
        return start + len(before), end

    def end_sentence(self) -> None:
        self.sentence += 1
        if self._gap is not None:
            self._gap = "\n"

    def _append(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)


def spaced_tokens(text: str, sentences: list[list[Span]]) -> Iterator[list[tuple[str, str]]]:
    """Each sentence's tokens, with the MISC attributes from which `text` can be rebuilt."""
    if not sentences:
        yield [("_", f"Empty=Yes|{_after(text)}")]
        return
    starts = iter([start for spans in sentences for start, _ in spans] + [len(text)])
    before = text[: next(starts)]
    for spans in sentences:
        tokens = []
        for start, end in spans:
            gap = text[end : next(starts)]
            items = [_after(gap)] if gap != " " or end == spans[-1][1] else []
            items += [f"SpacesBefore={_escape(before)}"] if before else []
            tokens.append((text[start:end], "|".join(items)))
            before = ""
        yield tokens


def attributes(cell: str) -> dict[str, str]:
    """The `Name=value` items of a cell."""
    return {name: value for name, _, value in (item.partition("=") for item in cell.split("|"))}


def _after(gap: str) -> str:
    return f"SpacesAfter={_escape(gap)}" if gap else "SpaceAfter=No"


def _escape(gap: str) -> str:
    return "".join("\\" + _LETTERS.get(character, f"u{ord(character):04X}") for character in gap)


def _unescape(value: str) -> str:
    return _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _CHARACTERS[m[2]], value)


class Bracket(NamedTuple):
    entity: str
    opens: bool
    closes: bool
    node: int
    origin: str
    head: int | None = None  # counted from 0 within the mention


def paired(brackets: Iterable[Bracket]) -> Iterator[tuple[Bracket, int]]:
    """Each mention's opening bracket, with the node where it closes."""
    opened: dict[str, list[Bracket]] = defaultdict(list)
    for bracket in brackets:
        if bracket.opens:
            opened[bracket.entity].append(bracket)
        if bracket.closes:
            if not opened[bracket.entity]:
                cause = f"unbalanced brackets: a mention of {bracket.entity} closes but never opens"
                raise InputError(cause, bracket.origin)
            yield opened[bracket.entity].pop(), bracket.node
    for bracket in (bracket for stack in opened.values() for bracket in stack):
        cause = f"unbalanced brackets: a mention of {bracket.entity} opens but never closes"
        raise InputError(cause, bracket.origin)
