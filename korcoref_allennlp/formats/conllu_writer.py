"""Writing CorefUD CoNLL-U."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator

from korcoref_allennlp.document import Document
from korcoref_allennlp.formats.conllu_omitted import empty_rows, is_own_row
from korcoref_allennlp.formats.conllu_table import COMMENT, comments, parse_table
from korcoref_allennlp.formats.edges import EDGES, edge_cells
from korcoref_allennlp.formats.placing import Placed, bracket_cells, kept_table, place, tokenise
from korcoref_allennlp.formats.registry import writes
from korcoref_allennlp.formats.source import Losses
from korcoref_allennlp.formats.table import Table, spaced_tokens

# The input's attributes that name its own entities.
_COREFERENCE = ("Entity=", "SplitAnte=", "Split=", "Bridge=", EDGES)


@writes("conllu", ".conllu")
def render(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for position, document in enumerate(documents, 1):
        name = _one_line(position if document.id is None else document.id)
        # Entity ids must differ between a file's documents, even when it is written in two runs.
        key = hashlib.sha256(f"{name}\n{document.text}".encode(errors="surrogatepass"))
        prefix = f"d{key.hexdigest()[:12]}"
        table = kept_table(document)
        if table is None or table.format != "conllu" or not table.words:
            rows = list(_rows(document, prefix))
            table = parse_table(rows, [name] * len(rows))
        lines = [f"# newdoc id = {name}"]
        if document.annotated:
            lines.append("# global.Entity = eid-etype-head-other")
        if document.dtype:
            lines.append(f"# dtype = {_one_line(document.dtype)}")
        if document.omitted is not None:
            lines.append("# omitted = labelled")
        body = "\n".join(_annotated(document, table, prefix, losses))
        yield "\n".join([*lines, body.strip("\n")]) + "\n\n"


def _one_line(value: str | int) -> str:
    return " ".join(str(value).split())


def _rows(document: Document, prefix: str) -> Iterator[str]:
    yield "# spacing = exact"
    for number, tokens in enumerate(spaced_tokens(document.text, tokenise(document)), 1):
        text = "".join(form + " " * ("SpaceAfter=No" not in misc) for form, misc in tokens)
        yield f"# sent_id = {prefix}-{number}"
        yield f"# text = {text.rstrip()}"
        for index, (form, misc) in enumerate(tokens, 1):
            # A sentence needs one root. Korean is head-final, so each word hangs from the next.
            tree = ["0", "root"] if index == len(tokens) else [str(index + 1), "dep"]
            yield "\t".join([str(index), form, *"____", *tree, "_", misc or "_"])
        yield ""


def _annotated(document: Document, table: Table, prefix: str, losses: Losses) -> Iterator[str]:
    """The table's lines with the document's mentions in place of its own."""

    def eid(mention: Placed) -> str:
        return f"{prefix}.e{mention.entity + 1}"

    def opening(mention: Placed) -> str:
        head = table.words[mention.head].node - table.words[mention.first].node + 1
        return f"{eid(mention)}--{head}"

    placed = place(document, table, losses)
    cells = bracket_cells(placed, opening, eid)
    empty = empty_rows(document, table, {m.entity: eid(m) for m in placed}, losses)
    entities = {table.words[word].line: "".join(cell) for word, cell in cells.items()}
    edges = edge_cells(table, placed) if comments(table.lines).get("spacing") == "exact" else {}
    for index, line in enumerate(table.lines):
        yield from empty.get(index, ())
        if is_own_row(line):
            continue
        if re.match("[0-9]", line):
            columns, _, misc = line.rpartition("\t")
            items = [f"Entity={entities[index]}"] if index in entities else []
            items += [edges[index]] if index in edges else []
            items += [x for x in misc.split("|") if x != "_" and not x.startswith(_COREFERENCE)]
            yield f"{columns}\t{'|'.join(items) or '_'}"
        elif not (comment := COMMENT.fullmatch(line)) or comment[1] == "spacing":
            yield line
