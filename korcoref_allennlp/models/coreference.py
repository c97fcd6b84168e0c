"""The hierarchical pointer network for coreference (Park 2023, Figure 1)."""

from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from torch.nn import functional

from korcoref_allennlp.data.pointers import Layout
from korcoref_allennlp.models.additions import Additions
from korcoref_allennlp.models.base import DocumentModel
from korcoref_allennlp.models.clustering import Clustering
from korcoref_allennlp.models.mentions import at_least_one, mean_loss
from korcoref_allennlp.models.storage import load_initial_weights
from korcoref_allennlp.modules.hierarchical import HierarchicalEncoder
from korcoref_allennlp.modules.pointer import IMPOSSIBLE, last_only, point, pointer_loss
from korcoref_allennlp.modules.positions import select, sentence_of_token
from korcoref_allennlp.modules.scorers import PointerScorer


@Model.register("korcoref_coreference")
class PointerCoreference(DocumentModel):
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
        self.additions = additions.construct(input_dim=word_dim) if additions else None
        self.clustering = clustering or Clustering()
        self._dropout = torch.nn.Dropout(dropout)
        self._loss_weights, self._distillation = loss_weights, distillation
        self._join_score, self._point_everywhere = join_score, point_everywhere
        self._all_antecedents, self._residual = all_antecedents, residual
        if initializer is not None:
            initializer(self)
        load_initial_weights(self, initial_weights)

    def forward(
        self,
        tokens: TextFieldTensors,
        starts: torch.Tensor,
        sentences: torch.Tensor,
        sentence_ends: torch.Tensor,
        layout: list[Layout],
        given_starts: torch.Tensor | None = None,
        weight: torch.Tensor | None = None,
        source: Any = None,
        **labels: torch.Tensor,
    ) -> dict[str, Any]:
        """The arguments are the fields of `data.pointers.PointerFields`."""
        starts, sentences = at_least_one(starts), at_least_one(sentences)
        # Shape: (batch, nouns). A noun's own token is its nearest possible start.
        heads = starts[..., 0]
        mask, noun_mask = get_text_field_mask(tokens), heads >= 0
        everywhere = mask if self._point_everywhere else None
        # [CLS] is the first sentence, and stands for "none" at both levels.
        ends = functional.pad(sentence_ends, (1, 0))

        # Equations 1 and 2. Shape: (batch, tokens, dim) and (batch, 1 + sentences, dim)
        embedded = self._dropout(self.embedder(tokens))
        if self.sentence_scorer is None:
            words = self.encoder(embedded, mask)
        else:
            words, sentence_states = self.encoder.encode_levels(embedded, mask, ends)
        words = self._dropout(words)

        # Equations 3 to 7. Shape: (batch, nouns, dim)
        nouns = select(words, heads)
        # A recurrent layer refuses a batch without nouns.
        steps = functional.pad(noun_mask[:, 1:], (1, 0), value=True)
        decoded = self.self_matching(self._dropout(self.decoder(nouns, steps)), steps)
        decoded = decoded + nouns if self._residual else decoded

        # Equations 8 to 16. Shape: (batch, nouns, 1 + options)
        start = point(
            self.start_scorer, decoded, words, nouns, starts, None, everywhere
        ).log_probs()
        if given_starts is not None:
            given = functional.one_hot(at_least_one(given_starts) + 1, start.size(-1))
            start = (1.0 - given) * IMPOSSIBLE
        sentence = joined = None
        if self.sentence_scorer is not None:
            numbers = torch.arange(1, ends.size(1), device=ends.device).expand_as(sentence_ends)
            options = numbers.masked_fill(sentence_ends < 0, -1).unsqueeze(1)
            options = options.expand(-1, heads.size(1), -1)
            own = select(sentence_states, sentences + 1)
            by_sentence = point(self.sentence_scorer, decoded, sentence_states, own, options)
            sentence = by_sentence.log_probs()
            if self._join_score:
                of_token = sentence_of_token(ends, words.size(1)).unsqueeze(1)
                joined = by_sentence.scores.gather(2, of_token.expand(-1, heads.size(1), -1))
        earlier = (heads.unsqueeze(1) < heads.unsqueeze(2)) & noun_mask.unsqueeze(1)
        if given_starts is not None:
            is_given = at_least_one(given_starts) >= 0
            earlier = earlier & is_given.unsqueeze(1) & is_given.unsqueeze(2)
        options = heads.unsqueeze(1).expand_as(earlier).masked_fill(~earlier, -1)
        pointer = point(
            self.antecedent_scorer, decoded, words, nouns, options, None, everywhere, joined
        )
        if self.additions is not None:
            pointer = self.additions(pointer, words, nouns, starts, start, layout)
        antecedent = pointer.log_probs()

        output = {"start_log_probs": start, "antecedent_log_probs": antecedent}
        if labels:
            losses = self._losses(antecedent, start, sentence, earlier, sentences, labels)
            output["loss"] = mean_loss(losses, noun_mask, weight)
        if not self.training:
            predictions = self.clustering(layout, antecedent, start, sentence)
            output |= self.report(predictions, [row.passage.document for row in layout], weight)
        return output

    def _losses(
        self,
        antecedent: torch.Tensor,
        start: torch.Tensor,
        sentence: torch.Tensor | None,
        earlier: torch.Tensor,
        sentences: torch.Tensor,
        labels: dict[str, torch.Tensor],
    ) -> torch.Tensor:
        """Equations 17 to 20, for each noun."""
        entities = at_least_one(labels["gold_entities"])
        correct = (entities.unsqueeze(1) == entities.unsqueeze(2)) & earlier
        correct &= (entities >= 0).unsqueeze(2)
        correct = correct if self._all_antecedents else last_only(correct)
        # One pointer has one start, so a head with several takes the longest mention's.
        gold_start = last_only(at_least_one(labels["gold_starts"], 0))
        losses = [pointer_loss(antecedent, correct), pointer_loss(start, gold_start)]
        if "teacher_starts" in labels:
            for i, (name, own) in enumerate([("antecedents", antecedent), ("starts", start)]):
                teacher = at_least_one(labels[f"teacher_{name}"], 0)
                soft = -(teacher * own[..., : teacher.size(-1)]).sum(-1)
                losses[i] = torch.lerp(losses[i], soft, self._distillation)
        if sentence is not None:
            membership = functional.one_hot(sentences + 1, sentence.size(-1))[..., 1:]
            losses.append(pointer_loss(sentence, correct.float() @ membership.float() > 0))
        weighted = zip(self._loss_weights, losses, strict=False)
        return torch.stack([factor * loss for factor, loss in weighted]).sum(0)
