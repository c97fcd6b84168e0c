"""The rewritten text, with each edit marked, and a slider for the least score that is made."""

from __future__ import annotations

import math
from collections.abc import Iterator

from korcoref_allennlp.document import Document, Replacement
from korcoref_allennlp.view.markup import Mark, blocks, escape

_BLOCK_CHARACTERS = 1500


def rewritten(document: Document) -> str:
    """Empty for a document that has no edit to show."""
    made = [(edit, True) for edit in document.replacements]
    edits = sorted([*made, *((edit, False) for edit in document.withheld)], key=lambda e: e[0][:2])
    if not edits:
        return ""
    pieces = "".join(
        f'<div class="kc-block kc-text">{block}</div>' for block in _blocks(document.text, edits)
    )
    count = f'Edits: <span class="kc-count">{len(made):,}</span> of {len(edits):,}.'
    controls = f"{_slider(document)}<p>{count} Select one to see what it replaced.</p>"
    return (
        '<details class="kc-rewritten" open><summary>Rewritten text</summary>'
        f'<div class="kc-controls">{controls}</div><div lang="ko">{pieces}</div></details>'
    )


def _slider(document: Document) -> str:
    if all(edit.score is None for edit in (*document.replacements, *document.withheld)):
        return ""
    least = max((math.floor(100 * (e.score or 0)) + 1 for e in document.withheld), default=0) / 100
    return (
        f'<label>Least score <input type="range" min="0" max="1" step="0.01" value="{least}" '
        f'autocomplete="off"> <output>{least:.2f}</output></label>'
    )


def _blocks(text: str, edits: list[tuple[Replacement, bool]]) -> Iterator[str]:
    waiting = edits[::-1]
    marks = (Mark(edit.start, edit.end, None, "") for edit, _ in edits)
    for position, end in blocks(text, marks, _BLOCK_CHARACTERS):
        parts = []
        while waiting and waiting[-1][0].start < end:
            edit, made = waiting.pop()
            parts += [escape(text[position : edit.start]), _edit(edit, made, text)]
            position = edit.end
        yield "".join(parts) + escape(text[position:end])


def _edit(edit: Replacement, made: bool, text: str) -> str:
    original = text[edit.start : edit.end]
    note = edit.kind if edit.score is None else f"{edit.kind} {edit.score:.2f}"
    score = "" if edit.score is None else f' data-score="{edit.score}"'
    tooltip = escape(f"{original or '∅'} → {edit.text.strip()} ({note})")
    return (
        f'<span class="kc-edit{"" if made else " kc-withheld"}" tabindex="0" title="{tooltip}" '
        f'data-kind="{escape(edit.kind)}" data-note="{escape(note)}"{score}>'
        f"<del>{escape(original)}</del><ins>{escape(edit.text)}</ins></span>"
    )
