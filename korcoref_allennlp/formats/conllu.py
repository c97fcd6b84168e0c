"""Reading CorefUD CoNLL-U, whose mentions are the `Entity` attributes of the MISC column."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from korcoref_allennlp.document import (
    Analysis,
    Detail,
    Document,
    InputError,
    Labelled,
    Morpheme,
    Omitted,
    Span,
)
from korcoref_allennlp.formats.conllu_omitted import omitted_at
from korcoref_allennlp.formats.conllu_table import COMMENT, STAND_INS, comments, parse_table
from korcoref_allennlp.formats.edges import true_span
from korcoref_allennlp.formats.layers import place_morphemes
from korcoref_allennlp.formats.registry import reads
from korcoref_allennlp.formats.source import Line, Losses, Result, Source, distinct
from korcoref_allennlp.formats.table import Bracket, Table, attributes, paired

_BRACKET = re.compile(r"(\(?)([^()]+)(\)?)")
_PART = re.compile(r"(.+)\[(\d+)/(\d+)\]")
_LINKS = {
    "SplitAnte": "split antecedents",
    "Split": "split antecedents",
    "Bridge": "bridging links",
}


@reads("conllu", ".conllu")
def read(source: Source) -> Iterator[Result]:
    declared = None
    for position, lines in enumerate(_documents(source.lines()), 1):
        header = comments(line for _, line in lines)
        declared = header.get("global.Entity", declared)
        # A declaration holds for the rest of the file, but our writer gives each document its own.
        fields = header.get("global.Entity") if header.get("spacing") == "exact" else declared
        yield source.attempt(lines[0][0], _document, source, lines, position, fields)


def _documents(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Each document's lines. The comments just above `# newdoc` belong to the new one."""
    block: list[Line] = []
    settled = 0
    for number, line in lines:
        line = line.strip(" \t")
        comment = COMMENT.fullmatch(line)
        newdoc = bool(comment and comment[1].startswith("newdoc"))
        if newdoc and settled:
            yield block[:settled]
            block = block[settled:]
        if line or (block and block[-1][1]):
            block.append((number, line))
        if newdoc or (line and not line.startswith("#")) or (settled and not line):
            settled = len(block)
    if settled:
        yield block


def _document(source: Source, lines: list[Line], position: int, fields: str | None) -> Document:
    rows = [source.check(line) for line in lines]
    origins = [f"{source}:{number}" for number, _ in lines]
    header = comments(rows)
    table = parse_table(rows, origins)
    document = Document(
        table.text,
        id=header.get("newdoc id") or position,
        dtype=header.get("dtype") or None,
        analysis=_analysis(table, source.losses) if source.file_tags else Analysis(),
        source=table,
    )
    brackets = list(_brackets(table, origins, fields or "eid-etype-head-other", source.losses))
    if fields is None and not brackets:
        return document
    groups, details, omitted = _mentions(table, brackets, source.losses)
    document = document.with_clusters(groups, details)
    return document.with_omitted(omitted if omitted or "omitted" in header else None)


def _brackets(table: Table, origins: list[str], fields: str, losses: Losses) -> Iterator[Bracket]:
    rows = ((i, line.split("\t")) for i, line in enumerate(table.lines) if line[:1].isdigit())
    for node, (index, row) in enumerate((i, row) for i, row in rows if "-" not in row[0]):
        misc, origin = attributes(row[9]), origins[index]
        losses["empty nodes left out"] += "." in row[0] and "Entity" not in misc
        for name in misc:
            if name in _LINKS:
                losses[f"{_LINKS[name]} left out"] += misc[name].count("<")
            elif name != "Entity" and name.strip().lower() == "entity":
                raise InputError(f"the attribute {name!r} must be spelled 'Entity'", origin)
        value = misc.get("Entity", "")
        pieces = _BRACKET.findall(value)
        if "".join(map("".join, pieces)) != value or not all(a or b for a, _, b in pieces):
            raise InputError(f"unbalanced brackets in Entity={value}", origin)
        for opens, content, closes in pieces:
            given = dict(zip(fields.split("-"), content.split("-"), strict=False))
            entity = given.get("eid", given.get("GRP")) if opens else content
            head = given.get("head") if opens else None
            if not entity or (head and not re.fullmatch("[1-9][0-9]{0,8}", head)):
                raise InputError(f"({content} does not fit global.Entity = {fields}", origin)
            offset = int(head) - 1 if head else None
            yield Bracket(entity, bool(opens), bool(closes), node, origin, offset)


def _mentions(
    table: Table, brackets: list[Bracket], losses: Losses
) -> tuple[list[list[Span]], dict[Span, Detail], list[Omitted]]:
    words = {word.node: word for word in table.words}
    groups: dict[str, list[Span]] = defaultdict(list)
    details: dict[Span, Detail] = {}
    empty: list[tuple[int, str]] = []
    for bracket, last in paired(brackets):
        entity, head = bracket.entity, bracket.head
        if part := _PART.fullmatch(entity):
            if part[2] != part[3]:
                continue
            losses["discontinuous mentions cut to their last part"] += 1
            entity, head = part[1], None
        nodes = range(bracket.node, last + 1)
        if head is not None and head >= len(nodes):
            raise InputError(f"the head of a mention of {entity} is outside it", bracket.origin)
        covered = [words[node] for node in nodes if node in words]
        if not covered:
            empty.append((bracket.node, entity))
            continue
        whole = covered[0].start, covered[-1].end
        span = true_span(table.lines[covered[0].line], len(covered), whole)
        groups[entity].append(span)
        if head is not None and (word := words.get(nodes[head])):
            details.setdefault(span, Detail((max(word.start, span[0]), min(word.end, span[1]))))
    kept = dict(zip(groups, distinct(groups.values(), losses), strict=True))
    lines = [i for i, line in enumerate(table.lines) if re.match(r"[0-9.]+\t", line)]
    omitted = [o for node, e in empty for o in omitted_at(table, lines[node], kept.get(e, ()))]
    losses["mentions of empty nodes dropped"] += len(empty) - len(omitted)
    return list(kept.values()), details, omitted


def _analysis(table: Table, losses: Losses) -> Analysis:
    """Korean treebanks join a word's morphemes with + in the LEMMA and XPOS columns."""
    morphemes: list[Morpheme] = []
    dependencies: dict[Span, Labelled] = {}
    for start, end, _, line, _, parent in table.words:
        _, form, lemma, _, xpos, _, _, relation, *_ = table.lines[line].split("\t")
        if relation != "_" and (parent is not None or relation not in STAND_INS) and start < end:
            dependencies.setdefault((start, end), Labelled(start, end, relation))
        if xpos != "_":
            forms, tags = lemma.split("+"), xpos.split("+")
            if len(forms) != len(tags) or lemma == "_":
                losses["words given their first tag only, as their lemma differs"] += len(tags) > 1
                forms, tags = [form], tags[:1]
            tagged = list(zip(forms, tags, strict=True))
            morphemes += place_morphemes(table.text[start:end], start, tagged)
    morphemes.sort(key=lambda morpheme: morpheme.start)
    return Analysis(
        table.sentence_spans, tuple(morphemes) or None, tuple(dependencies.values()) or None
    )
