"""Rule-based mention detection and the multi-sieve resolver, as Models.

They have nothing to learn: the `no_op` trainer packs them.
"""

from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model

from korcoref_allennlp import rules
from korcoref_allennlp.analysis.criteria import Criterion
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.document import Detail, Document, Span
from korcoref_allennlp.models.base import DocumentModel


@Model.register("korcoref_rule_mentions")
class RuleMentions(DocumentModel):
    """Finds mentions from heads and their modifiers. Reads `korcoref_passages`."""

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        # A Predictor finds its device from a parameter.
        self._device_marker = torch.nn.Parameter(torch.zeros(1), requires_grad=False)

    def forward(
        self,
        passage: list[Passage],
        given: list[bool],
        weight: torch.Tensor | None = None,
        source: Any = None,
    ) -> dict[str, Any]:
        documents = [row.document for row in passage]
        return self.report(list(map(self._predict, documents, given)), passage, weight)

    def _predict(self, document: Document, given: bool) -> Document:
        analysis = document.analysis
        if analysis.dependencies is None:
            raise document.error(
                "the rules need analysis.dependencies: give it or configure a tagger"
            )
        if given:
            mentions = [(mention.start, mention.end) for mention in document.mentions]
        else:
            mentions = rules.detect_mentions(document.text, analysis, document.dtype)
        criterion = Criterion("Md3", document)
        details = {s: Detail(criterion.given_head(s, criterion.pointer(s))) for s in mentions}
        return document.with_clusters(self._link(document, mentions), details)

    def _link(self, document: Document, mentions: list[Span]) -> list[list[Span]]:
        return [[span] for span in mentions]


@Model.register("korcoref_sieves")
class Sieves(RuleMentions):
    """Links the rules' mentions, or given ones."""

    links_mentions = links_given_mentions = True

    def _link(self, document: Document, mentions: list[Span]) -> list[list[Span]]:
        return rules.link_mentions(document.text, document.analysis, mentions, document.dtype)
