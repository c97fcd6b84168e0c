"""The words, tree and text of one CoNLL-U document."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from korcoref_allennlp.document import InputError, Span
from korcoref_allennlp.formats.table import Table, TextBuilder, Word, attributes

# The comments that describe a whole document.
COMMENT = re.compile(r"#\s*(newdoc(?: id)?|global\.Entity|dtype|spacing|omitted)\s*(?:=\s*(.*))?")
# The relations of the tree that our writer gives to words that have none.
STAND_INS = ("dep", "root")
_ID = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?")

Row = tuple[int, list[str]]


def comments(lines: Iterable[str]) -> dict[str, str]:
    return {match[1]: match[2] or "" for match in map(COMMENT.fullmatch, lines) if match}


def parse_table(lines: Sequence[str], origins: Sequence[str]) -> Table:
    """Gaps are one space or line break, unless the document says `# spacing = exact`."""
    exact = comments(lines).get("spacing") == "exact"
    builder = TextBuilder()
    words: list[Word] = []
    node = 0
    for rows in _sentences(lines, origins):
        offset = len(words)
        forms = [row[1] for _, row in rows if row[0].isdigit()]
        shared: list[Span] = []  # for the words still to come of a multiword token
        for index, row in rows:
            number = len(words) - offset + 1
            match = _ID.fullmatch(row[0])
            if not match or not (match[3] or int(match[1]) == number):
                raise InputError(f"the word's ID is {row[0]!r}, not {number}", origins[index])
            if match[3]:
                node += 1
                continue
            if not shared:
                misc = attributes(row[9])
                if exact:
                    span = builder.add_exactly(row[1], misc)
                else:
                    span = builder.add(row[1], glued=misc.get("SpaceAfter") == "No")
                shared = _divide(span, row[1], forms[number - 1 : int(match[2] or number)])
            if match[2]:
                continue
            parent = _parent(row, offset, len(forms), origins[index])
            parent = None if exact and row[7] in STAND_INS else parent
            words.append(Word(*shared.pop(0), builder.sentence, index, node, parent))
            node += 1
        builder.end_sentence()
    return Table("conllu", builder.text, tuple(lines), tuple(words))


def _sentences(lines: Sequence[str], origins: Sequence[str]) -> Iterator[list[Row]]:
    for _, group in groupby(enumerate(lines), key=lambda item: bool(item[1])):
        rows = [(i, line.split("\t")) for i, line in group if line and not line.startswith("#")]
        for index, row in rows:
            if len(row) != 10 or not row[1]:
                cause = f"a CoNLL-U row has 10 filled columns between tabs, and this has {len(row)}"
                raise InputError(cause, origins[index])
        if rows:
            yield rows


def _parent(row: list[str], offset: int, length: int, origin: str) -> int | None:
    head, relation = row[6:8]
    # Udapi writes an unparsed word the second way.
    if head == "_" or (head, relation) == ("0", "_"):
        return None
    if not re.fullmatch("[0-9]{1,9}", head) or int(head) > length:
        raise InputError(f"the HEAD {head!r} is not in the sentence", origin)
    return offset + int(head) - 1 if int(head) else -1


def _divide(span: Span, token: str, forms: list[str]) -> list[Span]:
    """The spans of a token's words: their own where they spell it, and otherwise the whole."""
    if len(forms) > 1 and "".join(forms) == token:
        return list(pairwise(accumulate(map(len, forms), initial=span[0])))
    return [span] * len(forms)
