"""Nested mention detection with a pointer network (Park et al. 2017, Figure 2)."""

import math
from collections.abc import Iterator
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from torch.nn import functional

from korcoref_allennlp.decoding.spans import Option
from korcoref_allennlp.decoding.starts import choose, start_options
from korcoref_allennlp.document import Detail, Document
from korcoref_allennlp.features.pointers import Layout
from korcoref_allennlp.models.losses import mean_loss
from korcoref_allennlp.models.pointing import PointerModel, at_least_one
from korcoref_allennlp.models.storage import load_initial_weights
from korcoref_allennlp.modules.pointer import last_only, point, pointer_loss
from korcoref_allennlp.modules.positions import select
from korcoref_allennlp.modules.scorers import PointerScorer


@Model.register("korcoref_detector")
class PointerDetector(PointerModel):
    """Each possible last morpheme of a mention points at the mention's start, or at <EOS>.

    The defaults are the paper's model. With `several_starts`, each start is a yes or a no of its
    own, so one head can end several mentions. A `mention_threshold` below 0.5 favours recall.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        encoder: Seq2SeqEncoder,
        decoder: Seq2SeqEncoder,
        scorer: Lazy[PointerScorer],
        dropout: float = 0.0,
        point_everywhere: bool = True,
        several_starts: bool = False,
        beam_size: int = 5,
        mention_threshold: float = 0.5,
        initial_weights: Optional[str] = None,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if several_starts and point_everywhere:
            raise ConfigurationError("several_starts has no softmax: set point_everywhere to false")
        if not 0 < mention_threshold < 1:
            raise ConfigurationError("mention_threshold must be between 0 and 1")
        self.embedder, self.encoder, self.decoder = embedder, encoder, decoder
        self.scorer = scorer.construct(
            source_dim=decoder.get_output_dim(), target_dim=encoder.get_output_dim()
        )
        self._dropout = torch.nn.Dropout(dropout)
        self._point_everywhere, self._several_starts = point_everywhere, several_starts
        self._beam_size = beam_size
        self._none_bias = math.log(mention_threshold / (1 - mention_threshold))
        if initializer is not None:
            initializer(self)
        load_initial_weights(self, initial_weights)

    def forward(
        self,
        tokens: TextFieldTensors,
        starts: torch.Tensor,
        layout: list[Layout],
        gold_starts: torch.Tensor | None = None,
        weight: torch.Tensor | None = None,
        **unused: Any,
    ) -> dict[str, Any]:
        starts = at_least_one(starts)
        heads = starts[..., 0]
        mask, head_mask = get_text_field_mask(tokens), heads >= 0

        # Shape: (batch, tokens, dim), then (batch, heads, dim)
        encoded = self._dropout(self.encoder(self._dropout(self.embedder(tokens)), mask))
        own = select(encoded, heads)
        # A recurrent layer refuses an empty row.
        steps = functional.pad(head_mask[:, 1:], (1, 0), value=True)
        decoded = self._dropout(self.decoder(own, steps))

        # Shape: (batch, heads, 1 + starts). The last token is <EOS>.
        everywhere = mask if self._point_everywhere else None
        pointer = point(self.scorer, decoded, encoded, own, starts, mask.sum(1) - 1, everywhere)
        if self._several_starts:
            scores = pointer.scores[..., 1:] - pointer.scores[..., :1]  # log-odds
        else:
            scores = pointer.log_probs()

        output = {"start_scores": scores, "layout": layout, "weight": weight}
        if gold_starts is not None:
            gold = at_least_one(gold_starts, 0)
            if self._several_starts:
                losses = functional.softplus(torch.where(gold, -scores, scores)).sum(-1)
            else:
                losses = pointer_loss(scores, last_only(gold))
            output["loss"] = mean_loss(losses, head_mask, weight)
        return output

    def decode(self, layout: Layout, row: dict[str, np.ndarray], sentence_scores: bool) -> Document:
        chosen = choose(layout, self._steps(layout, row["start_scores"]), self._beam_size)
        details = {o.span: Detail(o.head, math.exp(o.log_prob)) for _, o in chosen if o.span}
        return layout.passage.document.with_clusters(([span] for span in details), details)

    def _steps(self, layout: Layout, scores: np.ndarray) -> Iterator[tuple[int, list[Option]]]:
        """The choices to make. A span that is less likely than none could never be chosen."""
        for head, row in enumerate(scores[: len(layout.candidates)]):
            if self._several_starts:
                for distance in np.flatnonzero(row > self._none_bias).tolist():
                    yes, no = (-np.logaddexp(0, sign * row[distance]).item() for sign in (-1, 1))
                    if mention := layout.mention(head, distance):
                        yield head, [Option(yes, *mention), Option(no + self._none_bias)]
            elif row[1:].max() > (none := float(row[0]) + self._none_bias):
                yield head, [*start_options(layout, head, row[1:], self._beam_size), Option(none)]
