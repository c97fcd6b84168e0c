"""Turns a passage's pointer probabilities into its predicted document."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Optional

import numpy as np

from korcoref_allennlp.decoding.clusters import link
from korcoref_allennlp.decoding.starts import choose, start_options
from korcoref_allennlp.document import Detail, Document, Omitted, SentenceScores, Span
from korcoref_allennlp.features.pointers import Layout
from korcoref_allennlp.features.traits import REFERENCES


class Scores(NamedTuple):
    """Log-probabilities with a row for each candidate. Column 0 is "none", and padding is cut."""

    antecedents: np.ndarray
    starts: np.ndarray
    # Only where a caller wants them in the document.
    sentences: np.ndarray | None = None


@dataclass
class Decoder:
    link_threshold: float = 0.5
    mention_threshold: float = 0.5
    beam_size: int = 3
    subject_threshold: float = 0.5
    # For "link" and "subject": the slope and the intercept that correct a score's log-odds.
    calibration: Optional[dict[str, list[float]]] = None  # noqa: UP045  # AllenNLP reads it

    def __call__(self, layout: Layout, scores: Scores) -> Document:
        count = len(layout.candidates)
        links, starts = np.exp(scores.antecedents[:count, 1 : count + 1]), scores.starts[:count, 1:]
        predicates = np.array([c.predicate is not None for c in layout.candidates], dtype=bool)
        thresholds = np.where(predicates, self.subject_threshold, self.link_threshold)
        entities = link(
            links, np.exp(starts).sum(1).clip(max=1), thresholds, self.mention_threshold
        )
        found = {candidate: score for entity in entities for candidate, score in entity.items()}
        if layout.version > 1:
            found |= self._chain_scores(layout, links, entities)
        steps = [(c, start_options(layout, c, starts[c], self.beam_size)) for c in sorted(found)]
        if layout.links_given:  # given mentions may cross
            chosen = [(candidate, options[0]) for candidate, options in steps if options]
        else:
            chosen = choose(layout, steps, self.beam_size)
        # Two candidates in one syllable can give the same span.
        owners = {option.span: (c, option.head) for c, option in chosen if option.span}
        spans = {candidate: span for span, (candidate, _) in owners.items()}
        document = layout.passage.document.with_clusters(
            ([spans[c] for c in entity if c in spans] for entity in entities),
            {span: Detail(head, found[c]) for span, (c, head) in owners.items()},
        )
        omitted = _omitted(layout, entities, spans, found) if layout.version > 1 else None
        rows = [] if scores.sentences is None else np.exp(scores.sentences[:count]).tolist()
        document = self.calibrated(document.with_omitted(omitted))
        return replace(document, sentence_scores=_by_sentence(layout, rows))

    def calibrated(self, document: Document) -> Document:
        """With the scores of links and of omitted subjects corrected."""
        if not self.calibration:
            return document
        details = dict(document.details)
        for span in (span for cluster in document.clusters for span in cluster):
            details[span] = details[span]._replace(
                score=self._corrected("link", details[span].score)
            )
        omitted = document.omitted and [
            item._replace(score=self._corrected("subject", item.score)) for item in document.omitted
        ]
        return replace(document, details=details).with_omitted(omitted)

    def _chain_scores(
        self, layout: Layout, links: np.ndarray, entities: Sequence[Mapping[int, float]]
    ) -> dict[int, float]:
        """A reference's score is the chance that its links lead back to a name of its entity."""
        scores = {}
        for members in (sorted(entity) for entity in entities if len(entity) > 1):
            reaches = np.ones(len(members))
            for i, candidate in enumerate(members):
                if i and layout.traits[candidate].form in REFERENCES:
                    reaches[i] = links[candidate, members[:i]] @ reaches[:i]
                    scores[candidate] = min(1.0, float(reaches[i]))
        return scores

    def _corrected(self, kind: str, score: float | None) -> float:
        slope, intercept = (self.calibration or {}).get(kind, (1, 0))
        score = min(max(score or 0, 1e-3), 1 - 1e-3)
        return 1 / (1 + math.exp(-slope * math.log(score / (1 - score)) - intercept))


def _omitted(
    layout: Layout,
    entities: Sequence[Mapping[int, float]],
    spans: Mapping[int, Span],
    scores: Mapping[int, float],
) -> list[Omitted]:
    """Each linked predicate, with its entity's last mention in an earlier sentence."""
    omitted, candidates = [], layout.candidates
    for members in map(sorted, entities):
        mentions: list[int] = []
        for member in members:
            _, sentence, _, word = candidates[member]
            if member in spans:
                mentions.append(member)
            elif word:
                earlier = (m for m in reversed(mentions) if candidates[m].sentence < sentence)
                if (antecedent := next(earlier, None)) is not None:
                    omitted.append(Omitted(*word, spans[antecedent], score=scores[member]))
    return omitted


def _by_sentence(layout: Layout, rows: list[list[float]]) -> tuple[SentenceScores, ...]:
    sentences = layout.passage.document.analysis.sentences or ()
    return tuple(
        SentenceScores(mention[1], none, tuple(zip(sentences, scores, strict=False)))
        for candidate, (none, *scores) in enumerate(rows)
        if (mention := layout.mention(candidate, 0))
    )
