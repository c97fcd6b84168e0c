"""Omitted arguments as CorefUD's empty nodes, which hang from their predicate by DEPS."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from korcoref_allennlp.document import Document, Omitted, Span
from korcoref_allennlp.formats.source import Losses
from korcoref_allennlp.formats.table import Table

_RELATIONS = {"subject": "nsubj", "object": "obj"}
_OWN = "Omitted=Yes"
_DEPENDENCY = re.compile(r"(?:^|\|)([1-9][0-9]{0,8}):(nsubj|obj)\b")
_LETTERS = re.compile(r"\w*")
_LONGEST_WORD = 60


def is_own_row(line: str) -> bool:
    return line.startswith("0.") and line.endswith(_OWN)


def empty_rows(
    document: Document, table: Table, eids: Mapping[int, str], losses: Losses
) -> dict[int, list[str]]:
    """The rows to put before a sentence's first line, where they are inside no mention."""
    entity_of = {span: i for i, group in enumerate(document.groups) for span in group}
    ends = [word.end for word in table.words]
    rows: dict[int, list[str]] = defaultdict(list)
    firsts = {word.sentence: i for i, word in reversed(list(enumerate(table.words)))}
    for item in document.omitted or ():
        word, eid = bisect_left(ends, item.end), eids.get(entity_of[item.antecedent])
        if word == len(ends) or eid is None or item.role not in _RELATIONS:
            losses["omitted arguments left out"] += 1
            continue
        first = firsts[table.words[word].sentence]
        line = table.words[first].line
        line -= bool(re.match("1-", table.lines[line - 1]))  # a multiword token's own row
        taken = 0
        while table.lines[line - 1 - taken].startswith("0."):
            taken += 1
        number = sum(not is_own_row(row) for row in table.lines[line - taken : line])
        rows[line].append(
            f"0.{number + len(rows[line]) + 1}\t_\t_\tPRON\t_\t_\t_\t_\t"
            f"{word - first + 1}:{_RELATIONS[item.role]}\tEntity=({eid}--1)|{_OWN}"
        )
    return rows


def omitted_at(table: Table, line: int, mentions: Sequence[Span]) -> Iterator[Omitted]:
    """The argument that the empty node on a line stands for, if its entity has `mentions`."""
    identifier, *_, dependencies, _ = table.lines[line].split("\t")
    found = _DEPENDENCY.search(dependencies)
    # The words before the node in its sentence are as many as its ID says.
    first = bisect_left(table.words, line, key=lambda word: word.line) - int(
        identifier.partition(".")[0]
    )
    head = first + int(found[1]) - 1 if found else -1
    if not (found and mentions and 0 <= first <= head < len(table.words)):
        return
    start, end = table.words[head][:2]
    before = _LETTERS.match(table.text[max(start - _LONGEST_WORD, 0) : start][::-1])
    earlier = [span for span in mentions if span[1] <= table.words[first].start]
    role = next(role for role, relation in _RELATIONS.items() if relation == found[2])
    word = re.search(r"\w+", table.text[start:end])
    if word and before:
        start, end = start + word.start() - before.end() * (word.start() == 0), start + word.end()
    yield Omitted(start, end, max(earlier) if earlier else min(mentions), role)
