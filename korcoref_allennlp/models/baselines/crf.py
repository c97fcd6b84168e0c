"""The BiLSTM-CRF tagger of outermost mentions (Park et al. 2017, Table 12)."""

import re
from typing import Any, Optional

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import ConditionalRandomField, Seq2SeqEncoder, TextFieldEmbedder
from allennlp.modules.conditional_random_field import allowed_transitions
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from torch.nn import functional

from korcoref_allennlp.analysis.criteria import Criterion
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.data.baseline_readers import TAGS, bioul
from korcoref_allennlp.document import Detail, Document, Span
from korcoref_allennlp.models.base import DocumentModel
from korcoref_allennlp.models.losses import mean_loss
from korcoref_allennlp.modules.pointer import IMPOSSIBLE


@Model.register("korcoref_crf")
class CrfDetector(DocumentModel):
    """Reads `korcoref_tags`. A mention's score is the total probability of the paths through it."""

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        encoder: Seq2SeqEncoder,
        dropout: float = 0.0,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.embedder, self.encoder = embedder, encoder
        self.emissions = torch.nn.Linear(encoder.get_output_dim(), len(TAGS))
        allowed = allowed_transitions("BIOUL", dict(enumerate(TAGS)))
        self.crf = ConditionalRandomField(len(TAGS), allowed, include_start_end_transitions=False)
        # AllenNLP's constraints act only in decoding. These weights bring them into training.
        tags = range(len(TAGS))
        weights = [[0.0 if (a, b) in allowed else -8.0 for b in tags] for a in tags]
        self.crf.transitions.data = torch.tensor(weights)
        self._dropout = torch.nn.Dropout(dropout)
        if initializer is not None:
            initializer(self)

    def forward(
        self,
        tokens: TextFieldTensors,
        passage: list[Passage],
        tags: torch.Tensor | None = None,
        weight: torch.Tensor | None = None,
        source: Any = None,
    ) -> dict[str, Any]:
        mask = get_text_field_mask(tokens)
        encoded = self.encoder(self._dropout(self.embedder(tokens)), mask)
        # Shape: (batch, morphemes, tags)
        logits = self.emissions(self._dropout(encoded))
        output = {}
        if tags is not None:
            # The CRF sums over its batch, so its two terms are taken for each row.
            losses = self.crf._input_likelihood(logits, self.crf.transitions, mask)
            losses = losses - self.crf._joint_likelihood(logits, self.crf.transitions, tags, mask)
            output["loss"] = mean_loss(losses.unsqueeze(1), mask[:, :1], weight)
        if not self.training:
            paths: Any = (path for path, _ in self.crf.viterbi_tags(logits, mask))
            predictions = list(map(self._decode, passage, logits.detach(), paths))
            output |= self.report(predictions, passage, weight)
        return output

    def _decode(self, passage: Passage, logits: torch.Tensor, path: list[int]) -> Document:
        found = [m.span() for m in re.finditer("U|BI*L", "".join(TAGS[tag] for tag in path))]
        criterion = Criterion("Md3", passage.document)
        scores = self._probabilities(logits[: len(path)], found) if found else []
        details = {
            mention[0]: Detail(mention[1], score)
            for (first, stop), score in zip(found, scores, strict=True)
            if (mention := criterion.mention(stop - 1, first))
        }
        return passage.document.with_clusters(([span] for span in details), details)

    def _probabilities(self, logits: torch.Tensor, found: list[Span]) -> list[float]:
        # Shape: (1 + mentions, morphemes, tags). All paths, then those through each mention.
        forced = logits.double().repeat(1 + len(found), 1, 1)
        for row, (first, stop) in zip(forced[1:], found, strict=True):
            own = torch.tensor(bioul(stop - first), device=row.device)
            row[first:stop] += IMPOSSIBLE * (1 - functional.one_hot(own, len(TAGS)))
        mask: Any = forced.new_ones(forced.shape[:2], dtype=torch.bool)
        totals = self.crf._input_likelihood(forced, self.crf.transitions.detach(), mask)
        return (totals[1:] - totals[0]).exp().clamp(max=1).tolist()
