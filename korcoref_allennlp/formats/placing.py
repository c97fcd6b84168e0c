"""Putting a document's character spans on the tokens of a CoNLL table."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from korcoref_allennlp.analysis.units import Units
from korcoref_allennlp.document import Detail, Document, Span
from korcoref_allennlp.formats.source import Losses
from korcoref_allennlp.formats.table import Table, Word


class Placed(NamedTuple):
    """A mention as indices into a table's words, `last` included."""

    first: int
    last: int
    head: int
    entity: int
    # Its own offsets, without white space at the edges.
    span: Span


def kept_table(document: Document) -> Table | None:
    table = document.source
    return table if isinstance(table, Table) and table.text == document.text else None


def tokenise(document: Document) -> list[list[Span]]:
    """The input's own tokens, or else `text_tokens`."""
    table = kept_table(document)
    return table.sentences if table else text_tokens(document.text)


def text_tokens(text: str) -> list[list[Span]]:
    """Each sentence's words, cut between morphemes. Two files for one text then line up."""
    from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
    from korcoref_allennlp.analysis.markup import readable

    analysis = KiwiAnalyzer().analyse(readable(text))
    edges = sorted({edge for morpheme in analysis.morphemes or () for edge in morpheme[:2]})
    starts = [start for start, _ in (analysis.sentences or ())[1:]]
    sentences: dict[int, list[Span]] = defaultdict(list)
    for word in re.finditer(r"\S+", text):
        inner = edges[bisect_right(edges, word.start()) : bisect_left(edges, word.end())]
        for start, end in pairwise([word.start(), *inner, word.end()]):
            sentences[bisect_right(starts, start)].append((start, end))
    return list(sentences.values())


def place(document: Document, table: Table, losses: Losses) -> list[Placed]:
    """The mentions that brackets can express, each widened to whole words of one sentence."""
    words, units = table.words, Units(table.words)
    sentences = [word.sentence for word in words]
    taken: dict[tuple[int, int], Placed] = {}
    # Where two mentions collide, one in a cluster wins over a singleton.
    for entity, group in enumerate(document.groups):
        for start, end in group:
            first, last = units.edges((start, end))
            if first > last:
                losses["mentions of nothing but white space dropped"] += 1
                continue
            trimmed = max(start, words[first].start), min(end, words[last].end)
            losses["mentions trimmed of white space"] += trimmed != (start, end)
            if sentences[first] != sentences[last]:
                losses["mentions cut to their last sentence"] += 1
                first = bisect_left(sentences, sentences[last])
            if (first, last) in taken:
                losses["mentions dropped for covering the same tokens as another"] += 1
                continue
            if words[last].parent is None:
                given = document.details.get((start, end), Detail()).head or (start, end)
                head = min(last, max(first, units.edges(given)[1]))
            else:
                head = _tree_head(words, first, last)
            taken[first, last] = Placed(first, last, head, entity, trimmed)
    return _without_crossing(list(taken.values()), losses)


def with_tree_heads(document: Document, other: Document) -> Document:
    """With the heads that it would get in `other`'s CoNLL-U, unless it came from CoNLL-U itself."""
    own, table = kept_table(document), kept_table(other)
    if table is None or (own and own.format == "conllu"):
        return document
    words, details = table.words, dict(document.details)
    units = Units(words)
    for span in chain(*document.groups):
        first, last = units.edges(span)
        if first <= last and words[last].parent is not None:
            head = words[_tree_head(words, first, last)]
            details[span] = details.get(span, Detail())._replace(head=head[:2])
    return replace(document, details=details)


def _tree_head(words: Sequence[Word], first: int, last: int) -> int:
    """The first word that hangs from outside the mention and is below no other of its words."""
    tops = [i for i in range(first, last + 1) if words[i].parent not in range(first, last + 1)]
    if len(tops) == 1:
        return tops[0]
    highest = [top for top in tops if _ancestors(words, top).isdisjoint(tops)]
    return highest[0] if highest else last


def _ancestors(words: Sequence[Word], index: int) -> set[int]:
    found: set[int] = set()
    while (parent := words[index].parent) is not None and parent >= 0 and parent not in found:
        found.add(index := parent)
    return found


def _without_crossing(mentions: list[Placed], losses: Losses) -> list[Placed]:
    """Brackets of one entity pair up by nesting, so two of its mentions must not cross."""
    kept = []
    open_until: dict[int, list[int]] = defaultdict(list)
    for mention in sorted(mentions, key=lambda mention: (mention.first, -mention.last)):
        stack = open_until[mention.entity]
        while stack and stack[-1] < mention.first:
            stack.pop()
        if stack and stack[-1] < mention.last:
            losses["mentions dropped for crossing another of their entity"] += 1
        else:
            stack.append(mention.last)
            kept.append(mention)
    return kept


def bracket_cells(
    mentions: list[Placed], opening: Callable[[Placed], str], closing: Callable[[Placed], str]
) -> dict[int, list[str]]:
    """The brackets on each word, nested in CorefUD's order. `mentions` come from `place`."""
    opens, singles, closes = (defaultdict[int, list[str]](list) for _ in range(3))
    for mention in mentions:
        if mention.first == mention.last:
            singles[mention.first].append(f"({opening(mention)})")
        else:
            opens[mention.first].append(f"({opening(mention)}")
            closes[mention.last].append(f"{closing(mention)})")
    return {
        i: closes[i][::-1] + opens[i] + singles[i] if opens[i] else singles[i] + closes[i][::-1]
        for i in {*opens, *singles, *closes}
    }
