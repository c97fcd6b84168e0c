"""CoNLL-2012: a row for each token, with mention brackets in the last column."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from korcoref_allennlp.document import Analysis, Document, InputError, Labelled, Morpheme, Span
from korcoref_allennlp.formats.edges import edge_cells, true_span
from korcoref_allennlp.formats.placing import Placed, bracket_cells, kept_table, place, tokenise
from korcoref_allennlp.formats.registry import reads, writes
from korcoref_allennlp.formats.source import Line, Losses, Result, Source, distinct
from korcoref_allennlp.formats.table import (
    Bracket,
    Table,
    TextBuilder,
    Word,
    attributes,
    paired,
    spaced_tokens,
)

_BEGIN = re.compile(r"#\s*begin document\b(.*)", re.IGNORECASE)
_END = re.compile(r"#\s*end document\b", re.IGNORECASE)
_NAME = re.compile(r"\((.*)\);?(?:\s*part\s+0*([0-9]*))?", re.IGNORECASE)
_BRACKET = re.compile(r"(\(?)([^()|\s]+)(\)?)")
# Columns of the full layout. Our writer puts the spacing where OntoNotes has a frameset, and
# `edges` where it has a word sense.
_WORD, _TAG, _SPACING, _EDGES, _NAMED_ENTITY, _FULL = 3, 4, 7, 8, 10, 12


@reads("conll2012", ".conll", "_conll", ".conll2012", ".key", ".response")
def read(source: Source) -> Iterator[Result]:
    for position, lines in enumerate(_documents(source.lines()), 1):
        yield source.attempt(lines[0][0], _document, source, lines, position)


def _documents(lines: Iterable[Line]) -> Iterator[list[Line]]:
    block: list[Line] = []
    for number, line in lines:
        line = line.strip(" \t")
        if block and _BEGIN.match(line):
            yield block
            block = []
        if block or _BEGIN.match(line) or (line and not line.startswith("#")):
            block.append((number, line))
        if block and _END.match(line):
            yield block
            block = []
    if block:
        yield block


def _document(source: Source, lines: list[Line], position: int) -> Document:
    rows = [source.check(line) for line in lines]
    origins = [f"{source}:{number}" for number, _ in lines]
    if not (begin := _BEGIN.match(rows[0])):
        raise InputError(
            "a row comes before `#begin document`: for CoNLL-U, give the format conllu"
        )
    if not _END.match(rows[-1]):
        raise InputError("the document has no `#end document`")
    name = begin[1].strip()
    if parts := _NAME.fullmatch(name):
        name = f"{parts[1]}_{parts[2]}" if parts[2] else parts[1]
    table = _table(rows, origins)
    groups: dict[str, list[Span]] = defaultdict(list)
    brackets = list(_brackets(table, origins))
    groups.update((bracket.entity, []) for bracket in brackets)
    for bracket, last in paired(brackets):
        first = table.words[bracket.node]
        whole = first.start, table.words[last].end
        groups[bracket.entity].append(true_span(rows[first.line], last - first.node + 1, whole))
    analysis = _analysis(table, origins) if source.file_tags else Analysis()
    document = Document(table.text, name or position, analysis=analysis, source=table)
    return document.with_clusters(distinct(groups.values(), source.losses))


def _columns(line: str) -> list[str]:
    if line.count("\t") > _WORD:
        return [cell.strip(" ") for cell in line.split("\t")]
    return re.split("[ \t]+", line)


def _table(lines: Sequence[str], origins: Sequence[str]) -> Table:
    builder = TextBuilder()
    words: list[Word] = []
    width = 0
    for index, line in enumerate(lines):
        if not line:
            builder.end_sentence()
            width = 0
        elif not line.startswith("#"):
            row = _columns(line)
            width = width or max(2, len(row))
            if len(row) != width:
                cause = f"the row has {len(row)} columns, where {width} are expected"
                raise InputError(cause, origins[index])
            spacing = attributes(row[_SPACING]) if width >= _FULL else {}
            span = builder.add_exactly(row[min(_WORD, width - 2)], spacing)
            words.append(Word(*span, builder.sentence, index, len(words)))
    return Table("conll2012", builder.text, tuple(lines), tuple(words))


def _brackets(table: Table, origins: Sequence[str]) -> Iterator[Bracket]:
    for word in table.words:
        cell, origin = _columns(table.lines[word.line])[-1], origins[word.line]
        if cell not in ("-", "_"):
            pieces = _BRACKET.findall(cell)
            whole = "".join(map("".join, pieces)) == cell.replace("|", "")
            if not whole or not all((a or b) and "*" not in name for a, name, b in pieces):
                raise InputError(f"the last column, {cell!r}, is not - or brackets", origin)
            for opens, entity, closes in pieces:
                yield Bracket(entity, bool(opens), bool(closes), word.node, origin)


def _analysis(table: Table, origins: Sequence[str]) -> Analysis:
    morphemes, brackets, labels = [], [], []
    for start, end, _, line, node, _ in table.words:
        row = _columns(table.lines[line])
        if len(row) > _TAG + 1 and row[_TAG] not in ("-", "_", "XX"):
            morphemes.append(Morpheme(start, end, row[_WORD], row[_TAG]))
        cell = row[_NAMED_ENTITY] if len(row) >= _FULL else ""
        for label in re.findall(r"\(([^()*]+)", cell):
            labels.append(label)
            brackets.append(Bracket(label, True, False, node, origins[line]))
        for _ in range(cell.count(")")):
            label = labels.pop() if labels else "a named entity"
            brackets.append(Bracket(label, False, True, node, origins[line]))
    entities = sorted(
        Labelled(table.words[bracket.node].start, table.words[last].end, bracket.entity)
        for bracket, last in paired(brackets)
    )
    return Analysis(table.sentence_spans, tuple(morphemes) or None, None, tuple(entities) or None)


@writes("conll2012", ".conll", "_conll", ".conll2012", ".response")
def render(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    def number(mention: Placed) -> str:
        return str(mention.entity)

    for position, document in enumerate(documents, 1):
        losses["unannotated documents written as having no mentions"] += not document.annotated
        table = kept_table(document)
        if table is None or table.format != "conll2012":
            name = " ".join(str(position if document.id is None else document.id).split())
            rows = list(_rows(document, name))
            table = _table(rows, [name] * len(rows))
        placed, lines = place(document, table, losses), list(table.lines)
        cells, edges = bracket_cells(placed, number, number), edge_cells(table, placed)
        # Our writer gives the spacing after every sentence.
        is_ours = bool(table.words) and re.search(
            r"[\t|]Spaces?After=", lines[table.words[-1].line]
        )
        for index, word in enumerate(table.words):
            if is_ours and len(row := lines[word.line].split("\t")) == _FULL:
                row[_EDGES] = edges.get(word.line, "-")
                lines[word.line] = "\t".join(row)
            others = lines[word.line].removesuffix(_columns(lines[word.line])[-1])
            lines[word.line] = others + "|".join(cells.get(index, "-"))
        yield "\n".join(lines) + "\n"


def _rows(document: Document, name: str) -> Iterator[str]:
    yield f"#begin document ({name}); part 000"
    label = re.sub("^$|^[#\ufeff]| ", "_", name)
    for tokens in spaced_tokens(document.text, tokenise(document)):
        for index, (form, spacing) in enumerate(tokens):
            yield "\t".join([label, "0", str(index), form, "XX", "*", "-", spacing or "-", *"--*-"])
        yield ""
    yield "#end document"
