"""Lets a model read a document's `title` field before its text, and then takes the title away."""

from __future__ import annotations

from dataclasses import replace

from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.document import (
    MAX_CHARACTERS,
    Analysis,
    Detail,
    Document,
    Entity,
    SentenceScores,
    Span,
)

_LONGEST = 300
# A text that has its title this near the start needs no other.
_OPENING = 200


def with_title(document: Document) -> Document:
    """The text under its title, or the document itself if it has no use for one."""
    title = document.extra.get("title")
    title = " ".join(normalise(title).split()) if isinstance(title, str) else ""
    usable = 0 < len(title) <= min(_LONGEST, MAX_CHARACTERS - len(document.text) - 2)
    said = title in normalise(document.text[: 3 * (_OPENING + len(title))])[: _OPENING + len(title)]
    if not usable or said or document.analysis != Analysis():
        return document
    return replace(document.with_clusters([]), text=f"{title}\n\n{document.text}")


def without_title(predicted: Document, document: Document, lone_edits: bool) -> Document:
    """The prediction in `document`'s offsets.

    An edit whose entity has no other mention in the text has no cluster, and needs `lone_edits`.
    """
    length = len(predicted.text) - len(document.text)
    if not length:
        return predicted

    def moved(span: Span) -> Span:
        return span[0] - length, span[1] - length

    groups = [[moved(span) for span in group if span[0] >= length] for group in predicted.groups]
    details = {
        moved(s): Detail(head and moved(head), p) for s, (head, p) in predicted.details.items()
    }
    result = document.with_clusters(groups, details)
    numbers = {cluster[0]: number for number, cluster in enumerate(result.clusters)}
    renumbered = {old: numbers[g[0]] for old, g in enumerate(groups) if len(g) > 1}
    entities = {
        new: Entity(predicted.entities[old].name, len(groups[old])).but(
            **vars(predicted.entities[old])
        )
        for old, new in renumbered.items()
    }
    edits = {
        name: tuple(
            edit._replace(
                start=edit.start - length,
                end=edit.end - length,
                cluster=renumbered.get(edit.cluster),
            ).but(**vars(edit))
            for edit in getattr(predicted, name)
            if edit.start >= length and (lone_edits or edit.cluster in renumbered)
        )
        for name in ("replacements", "withheld")
    }
    omitted = [
        item._replace(
            start=item.start - length, end=item.end - length, antecedent=moved(item.antecedent)
        )
        for item in predicted.omitted or ()
        if item.antecedent[0] >= length
    ]
    scores = tuple(
        SentenceScores(
            moved(head),
            none + sum(p for span, p in sentences if span[0] < length),
            tuple((moved(span), p) for span, p in sentences if span[0] >= length),
        )
        for head, none, sentences in predicted.sentence_scores
        if head[0] >= length
    )
    return replace(
        result.with_omitted(omitted),
        entities=tuple(entity for _, entity in sorted(entities.items())),
        replacements=edits["replacements"],
        withheld=edits["withheld"],
        sentence_scores=scores,
    )
