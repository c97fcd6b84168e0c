"""The hierarchical pointer network for coreference (Park 2023, Figure 1)."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Optional

import numpy as np
import torch
from allennlp.common import FromParams, Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from torch import Tensor
from torch.nn import functional

from korcoref_allennlp.decoding.pointers import Decoder, Scores
from korcoref_allennlp.document import Document
from korcoref_allennlp.features.pointers import CLOSED, OPEN, PAIR_SIZES, Layout
from korcoref_allennlp.features.traits import TRAIT_SIZES
from korcoref_allennlp.models.additions import Additions
from korcoref_allennlp.models.losses import CoreferenceLoss, mean_loss
from korcoref_allennlp.models.pointing import PointerModel, at_least_one, in_full_precision
from korcoref_allennlp.models.storage import load_initial_weights
from korcoref_allennlp.modules.hierarchical import HierarchicalEncoder
from korcoref_allennlp.modules.pair_scorer import FeatureWeights
from korcoref_allennlp.modules.pointer import IMPOSSIBLE, Pointer, point
from korcoref_allennlp.modules.positions import select, sentence_of_token
from korcoref_allennlp.modules.scorers import PointerScorer


@dataclass
class Clustering(Decoder, FromParams):
    """The decoder's settings, from a config."""


class Pointers(NamedTuple):
    """The paper's three pointers, and what our additions read."""

    antecedent: Pointer
    start_log_probs: Tensor
    sentence_log_probs: Tensor | None
    # Shape: (batch, nouns). How far back each noun's likeliest start is, were it a mention.
    distances: Tensor
    # Shape: (batch, nouns, dim). The states at each noun, and at that start.
    nouns: Tensor
    firsts: Tensor


@Model.register("korcoref_coreference")
class PointerCoreference(PointerModel):
    """Each noun points at its antecedent, its mention's start and its antecedent's sentence.

    The defaults are the paper's model. An `encoder` that is not hierarchical removes the sentence
    module. docs/components.md describes each switch.
    """

    links_mentions = links_given_mentions = True

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        encoder: Seq2SeqEncoder,
        decoder: Seq2SeqEncoder,
        self_matching: Seq2SeqEncoder,
        scorer: Lazy[PointerScorer],
        loss_weights: tuple[float, float, float] = (9.0, 1.0, 1.0),
        dropout: float = 0.0,
        join_score: bool = False,
        point_everywhere: bool = True,
        all_antecedents: bool = False,
        residual: bool = False,
        additions: Optional[Lazy[Additions]] = None,
        clustering: Optional[Clustering] = None,
        distillation: float = 0.5,
        initial_weights: Optional[str] = None,
        initializer: Optional[InitializerApplicator] = None,
        feature_version: int = 1,
        edit_weights: Optional[dict[str, float]] = None,
        min_edit_score: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        word_dim, noun_dim = encoder.get_output_dim(), self_matching.get_output_dim()
        check_dimensions_match(
            embedder.get_output_dim(), encoder.get_input_dim(), "embedder output", "encoder input"
        )
        if residual:
            check_dimensions_match(word_dim, noun_dim, "encoder output", "self_matching output")
        self.embedder, self.encoder = embedder, encoder
        self.decoder, self.self_matching = decoder, self_matching
        self.antecedent_scorer = scorer.construct(source_dim=noun_dim, target_dim=word_dim)
        self.start_scorer = scorer.construct(source_dim=noun_dim, target_dim=word_dim)
        self.sentence_scorer = None
        if isinstance(encoder, HierarchicalEncoder):
            sentence_dim = encoder.get_sentence_dim()
            self.sentence_scorer = scorer.construct(source_dim=noun_dim, target_dim=sentence_dim)
        elif join_score:
            raise ConfigurationError("join_score needs the korcoref_hierarchical encoder")
        self.additions = additions and additions.construct(
            input_dim=word_dim, feature_version=feature_version
        )
        self.traits = FeatureWeights(TRAIT_SIZES, word_dim, 2.0) if feature_version > 1 else None
        self.clustering = clustering or Clustering()
        self.edit_weights, self.min_edit_score = edit_weights, min_edit_score
        self._version = feature_version
        self._dropout = torch.nn.Dropout(dropout)
        self._loss = CoreferenceLoss(loss_weights, all_antecedents, distillation)
        self._join_score, self._point_everywhere = join_score, point_everywhere
        self._residual = residual
        if initializer is not None:
            initializer(self)
        load_initial_weights(self, initial_weights)

    def forward(
        self,
        tokens: TextFieldTensors,
        starts: Tensor,
        sentences: Tensor,
        sentence_ends: Tensor,
        given_starts: Tensor,
        layout: list[Layout],
        traits: Tensor | None = None,
        weight: Tensor | None = None,
        source: Any = None,
        **labels: Tensor,
    ) -> dict[str, Any]:
        """The arguments are the arrays of `features.pointers` and `features.gold`."""
        starts, sentences, given_starts = map(at_least_one, (starts, sentences, given_starts))
        traits = None if traits is None else at_least_one(traits)
        embedded, mask = self.embedder(tokens), get_text_field_mask(tokens)
        found = self.point(embedded, mask, starts, sentences, sentence_ends, given_starts, traits)
        pairs = self.pairs(layout, found.distances)
        output = {
            "antecedent_log_probs": self.refine(found, pairs),
            "start_log_probs": found.start_log_probs,
        }
        if found.sentence_log_probs is not None:
            output["sentence_log_probs"] = found.sentence_log_probs
        if labels:
            gold = {k: at_least_one(v, -(v.dtype == torch.long)) for k, v in labels.items()}
            losses = self._loss(output, _earlier(starts, given_starts), sentences, gold)
            output["loss"] = mean_loss(losses, starts[..., 0] >= 0, weight)
        return {**output, "layout": layout, "weight": weight}

    @in_full_precision
    def point(
        self,
        embedded: Tensor,
        mask: Tensor,
        starts: Tensor,
        sentences: Tensor,
        sentence_ends: Tensor,
        given_starts: Tensor,
        traits: Tensor | None = None,
    ) -> Pointers:
        """Figure 1, from the embedded tokens up."""
        # Shape: (batch, nouns). A noun's own token is its nearest possible start.
        heads = starts[..., 0]
        everywhere = mask if self._point_everywhere else None
        # [CLS] is the first sentence, and stands for "none" at both levels.
        ends = functional.pad(sentence_ends, (1, 0))

        # Equations 1 and 2. Shape: (batch, tokens, dim) and (batch, 1 + sentences, dim)
        embedded = self._dropout(embedded.float())
        if self.sentence_scorer is None:
            words = self.encoder(embedded, mask)
        else:
            words, sentence_states = self.encoder.encode_levels(embedded, mask, ends)
        words = self._dropout(words)

        # Equations 3 to 7. Shape: (batch, nouns, dim)
        nouns = select(words, heads)
        if self.traits is not None and traits is not None:
            nouns = nouns + self.traits(traits.clamp(min=0))
        # A recurrent layer refuses a batch without nouns.
        steps = functional.pad(heads[:, 1:], (1, 0)) >= 0
        decoded = self.self_matching(self._dropout(self.decoder(nouns, steps)), steps)
        decoded = decoded + nouns if self._residual else decoded

        # Equations 8 to 16. Shape: (batch, nouns, 1 + options)
        by_start = point(self.start_scorer, decoded, words, nouns, starts, None, everywhere)
        start = _with_given(by_start.log_probs(), given_starts)
        sentence = joined = None
        if self.sentence_scorer is not None:
            numbers = torch.ones_like(sentence_ends).cumsum(1)
            options = numbers.masked_fill(sentence_ends < 0, -1).unsqueeze(1)
            options = options.expand(-1, heads.size(1), -1)
            own = select(sentence_states, sentences + 1)
            by_sentence = point(self.sentence_scorer, decoded, sentence_states, own, options)
            sentence = by_sentence.log_probs()
            if self._join_score:
                of_token = sentence_of_token(ends, words.size(1)).unsqueeze(1)
                joined = by_sentence.scores.gather(2, of_token.expand(-1, heads.size(1), -1))
        earlier = _earlier(starts, given_starts)
        options = heads.unsqueeze(1).expand_as(earlier).masked_fill(~earlier, -1)
        antecedent = point(
            self.antecedent_scorer, decoded, words, nouns, options, None, everywhere, joined
        )

        distances = start[..., 1:].argmax(-1)
        firsts = select(words, starts.gather(2, distances.unsqueeze(-1))[..., 0])
        return Pointers(antecedent, start, sentence, distances, nouns, firsts)

    @in_full_precision
    def refine(self, found: Pointers, pairs: Tensor | None) -> Tensor:
        """The antecedents' log-probabilities, with our additions."""
        pointer = found.antecedent
        if self.additions is not None:
            start = found.start_log_probs
            pointer = self.additions(pointer, found.nouns, found.firsts, start, pairs)
        return pointer.log_probs()

    def pairs(self, layouts: list[Layout], distances: Tensor) -> Tensor | None:
        """Shape: (batch, nouns, nouns, features). They compare the spans that `point` chose."""
        if layouts[0].version != self._version:
            raise ConfigurationError("the reader and the model must have one feature_version")
        if self.additions is None or not self.additions.reads_pairs:
            return None
        batch, nouns = distances.shape
        pairs = np.zeros((batch, nouns, nouns, len(PAIR_SIZES[self._version])), np.uint8)
        for row, layout, back in zip(pairs, layouts, distances.tolist(), strict=True):
            if count := len(layout.candidates):
                row[:count, :count] = layout.pairs(back)
        return torch.from_numpy(pairs).to(distances.device)

    def decode(self, layout: Layout, row: dict[str, np.ndarray], sentence_scores: bool) -> Document:
        sentences = row.get("sentence_log_probs") if sentence_scores else None
        scores = Scores(row["antecedent_log_probs"], row["start_log_probs"], sentences)
        return self.clustering(layout, scores)


def _earlier(starts: Tensor, given_starts: Tensor) -> Tensor:
    """Shape: (batch, nouns, nouns). Whether a noun may point at another."""
    heads, possible = starts[..., 0], given_starts != CLOSED
    before = heads.unsqueeze(1) < heads.unsqueeze(2)
    return before & possible.unsqueeze(1) & possible.unsqueeze(2)


def _with_given(start: Tensor, given_starts: Tensor) -> Tensor:
    """A given mention's start is certain, as is "none" for any other noun beside given ones."""
    given = given_starts.unsqueeze(-1)
    columns = torch.arange(start.size(-1), device=start.device)
    return torch.where(given == OPEN, start, (columns != given + 1).to(start.dtype) * IMPOSSIBLE)
