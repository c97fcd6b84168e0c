"""e2e-coref, c2f-coref and bert-coref: allennlp-models' `coref` model, giving documents.

It is held and not subclassed, so that this module imports without allennlp-models.
"""

import math
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder, TokenEmbedder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from allennlp.modules.token_embedders import PassThroughTokenEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask, masked_topk
from torch.nn import functional

from korcoref_allennlp.analysis.criteria import Criterion
from korcoref_allennlp.decoding.clusters import link
from korcoref_allennlp.document import Detail, Document, Span
from korcoref_allennlp.models.base import DocumentModel

# The `coref` model returns its decisions without their scores. Each thread collects its own here.
_SCORES: ContextVar[dict[str, torch.Tensor]] = ContextVar("scores")


def _recorded(name: str, function: Callable[..., torch.Tensor], *args: Any) -> torch.Tensor:
    scores = _SCORES.get()[name] = function(*args)
    return scores


def register_coref() -> None:
    """Imports only the `coref` part of allennlp-models. Another part downloads NLTK data."""
    try:
        import_module("allennlp_models.coref")
    except ModuleNotFoundError as error:
        raise ConfigurationError(
            f"span ranking needs allennlp-models ({error}). "
            "Run: pip install --no-deps allennlp-models==2.10.1"
        ) from None


class _Ranking(NamedTuple):
    loss: torch.Tensor | None
    # Shape: (spans). Each candidate's log-odds of being a mention.
    mentions: torch.Tensor
    # Shape: (kept). The candidates that survive pruning.
    kept: torch.Tensor
    # Shape: (kept, antecedents), as positions in `kept`, and (kept, 1 + antecedents)
    antecedents: torch.Tensor
    links: torch.Tensor


@Model.register("korcoref_span_ranker")
class SpanRanker(DocumentModel):
    """Reads `korcoref_spans`. `ranker` configures a `coref` model, less its embedder.

    `mention_loss` weighs a loss on the mention scorer, whose scores then give singletons too.
    `similarity` starts the coarse scorer as that multiple of a dot product, so like spans attract.
    Links are decoded as the pointer model's are.
    """

    links_mentions = True

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        ranker: Lazy[Model],
        mention_loss: float = 0.0,
        similarity: Optional[float] = None,
        link_threshold: float = 0.5,
        mention_threshold: float = 0.5,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        register_coref()
        self.embedder = embedder
        states: dict[str, TokenEmbedder] = {
            "states": PassThroughTokenEmbedder(embedder.get_output_dim())
        }
        passing = BasicTextFieldEmbedder(states)
        coref: Any = ranker.construct(vocab=vocab, text_field_embedder=passing)
        scorer = coref._mention_scorer
        scorer.forward = partial(_recorded, "mentions", scorer.forward)
        coref._compute_coreference_scores = partial(
            _recorded, "links", coref._compute_coreference_scores
        )
        self.ranker: Any = coref
        self._mention_loss = mention_loss
        self.link_threshold = link_threshold
        # Without its own loss, a mention score is no probability, and none passes 1.
        self._mention_threshold = mention_threshold if mention_loss else 1.0
        if initializer is not None:
            initializer(self)
        if similarity is not None:
            if not coref._coarse_to_fine:
                raise ConfigurationError("similarity needs a ranker with coarse_to_fine")
            torch.nn.init.eye_(coref._coarse2fine_scorer.weight).data.mul_(similarity)

    def forward(
        self,
        text: TextFieldTensors,
        spans: torch.Tensor,
        metadata: list[dict[str, Any]],
        span_labels: torch.Tensor | None = None,
        weight: torch.Tensor | None = None,
        source: Any = None,
    ) -> dict[str, Any]:
        embedded, lengths = self.embedder(text), get_text_field_mask(text).sum(1).tolist()
        rankings = []
        # One passage at a time, since `coref` prunes by the padded length of its batch.
        for row, (length, own) in enumerate(zip(lengths, metadata, strict=True)):
            count = max(2, len(own["morphemes"]))
            labels = None if span_labels is None else span_labels[row, :count]
            rankings.append(self._rank(embedded[row, :length], spans[row, :count], labels, own))
        output = {}
        if span_labels is not None:
            losses = torch.stack([r.loss for r in rankings if r.loss is not None])
            output["loss"] = (losses if weight is None else losses * weight).mean()
        if not self.training:
            predictions = list(map(self._decode, metadata, rankings))
            output |= self.report(predictions, [m["passage"] for m in metadata], weight)
        return output

    def _rank(
        self,
        states: torch.Tensor,
        spans: torch.Tensor,
        labels: torch.Tensor | None,
        metadata: dict[str, Any],
    ) -> _Ranking:
        # The number of spans kept follows the length. Padding lets a short text keep eight.
        missing = max(0, math.ceil(8 / self.ranker._spans_per_word) - len(states))
        text = {"states": {"tokens": functional.pad(states, (0, 0, 0, missing))[None]}}
        scores: dict[str, Any] = {}
        before = _SCORES.set(scores)
        try:
            gold = None if labels is None else labels[None]
            output = self.ranker(text, spans[None], gold, [metadata])
        finally:
            _SCORES.reset(before)
        mentions = scores["mentions"].flatten()
        real: Any = spans[:, 0] >= 0
        kept = masked_topk(mentions[None], real[None], output["top_spans"].size(1))[2][0]
        loss = output.get("loss")
        if labels is not None and self._mention_loss:
            errors = functional.softplus(torch.where(labels >= 0, -mentions, mentions))
            loss = loss + self._mention_loss * errors[real].sum()
        return _Ranking(loss, mentions, kept, output["antecedent_indices"][0], scores["links"][0])

    def _decode(self, metadata: dict[str, Any], ranking: _Ranking) -> Document:
        document, candidates = metadata["passage"].document, metadata["morphemes"]
        kept = ranking.kept.tolist()
        # Shape: (kept, kept)
        links = ranking.links.new_zeros(len(kept), len(kept))
        links.scatter_add_(1, ranking.antecedents, ranking.links.detach().softmax(-1)[:, 1:])
        mentions = ranking.mentions.detach()[ranking.kept].sigmoid()
        thresholds = self.link_threshold, self._mention_threshold
        entities = link(links.cpu().numpy(), mentions.cpu().numpy(), *thresholds)
        criterion = Criterion("Md3", document)
        details: dict[Span, Detail] = {}
        groups: list[list[Span]] = [[] for _ in entities]
        for group, entity in zip(groups, entities, strict=True):
            for position, score in entity.items():
                if kept[position] < len(candidates):
                    first, last = candidates[kept[position]]
                    # Without their particles, two candidates can be one span.
                    if (found := criterion.mention(last, first)) and found[0] not in details:
                        details[found[0]] = Detail(found[1], score)
                        group.append(found[0])
        return document.with_clusters(groups, details)
