"""Turns the three pointers' probabilities into predicted documents."""

from contextvars import ContextVar
from dataclasses import dataclass, replace

import numpy as np
import torch
from allennlp.common import FromParams

from korcoref_allennlp.data.pointers import Layout
from korcoref_allennlp.decoding.clusters import link
from korcoref_allennlp.document import Detail, Document, SentenceScores
from korcoref_allennlp.models.mentions import choose, start_options

# The sentence pointer's scores are large and seldom wanted, so a caller asks for them.
KEEP_SENTENCE_SCORES = ContextVar("keep_sentence_scores", default=False)


@dataclass
class Clustering(FromParams):
    link_threshold: float = 0.5
    mention_threshold: float = 0.5
    beam_size: int = 3

    def __call__(
        self,
        layouts: list[Layout],
        antecedent: torch.Tensor,
        start: torch.Tensor,
        sentence: torch.Tensor | None,
    ) -> list[Document]:
        documents = []
        for row, layout in enumerate(layouts):
            nouns = len(layout.heads)
            links = antecedent[row, :nouns, 1 : nouns + 1].detach().exp().cpu().numpy()
            document = self._document(layout, links, start[row, :nouns, 1:].detach().cpu().numpy())
            if sentence is not None and KEEP_SENTENCE_SCORES.get():
                scores = _sentence_scores(layout, sentence[row, :nouns].exp().tolist())
                document = replace(document, sentence_scores=scores)
            documents.append(document)
        return documents

    def _document(self, layout: Layout, links: np.ndarray, starts: np.ndarray) -> Document:
        mentions = np.exp(starts).sum(1).clip(max=1)
        entities = link(links, mentions, self.link_threshold, self.mention_threshold)
        scores = {candidate: score for entity in entities for candidate, score in entity.items()}
        steps = [(c, start_options(layout, c, starts[c], self.beam_size)) for c in sorted(scores)]
        if layout.given is None:
            chosen = choose(layout, steps, self.beam_size)
        else:  # given mentions may cross
            chosen = [(candidate, options[0]) for candidate, options in steps if options]
        # Two candidates in one syllable can give the same span.
        owners = {option.span: (c, option.head) for c, option in chosen if option.span}
        spans = {candidate: span for span, (candidate, _) in owners.items()}
        return layout.passage.document.with_clusters(
            ([spans[c] for c in entity if c in spans] for entity in entities),
            {span: Detail(head, scores[c]) for span, (c, head) in owners.items()},
        )


def _sentence_scores(layout: Layout, rows: list[list[float]]) -> tuple[SentenceScores, ...]:
    sentences = layout.passage.document.analysis.sentences or ()
    return tuple(
        SentenceScores(mention[1], none, tuple(zip(sentences, scores, strict=False)))
        for candidate, (none, *scores) in enumerate(rows)
        if (mention := layout.mention(candidate, 0))
    )
