"""The one step of the pipeline that has two back ends."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Protocol

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.document import Document
from korcoref_allennlp.features.labels import Feature, Ids
from korcoref_allennlp.features.preparation import Preparation


class Network(Protocol):
    runtime: str
    preparation: Preparation
    features: dict[str, tuple[Feature, Ids]]
    # Whether it gives clusters, can link mentions that the input brings, and does so by default.
    links_mentions: bool
    links_given_mentions: bool
    given_mentions: bool
    # What scores its edits, if it was calibrated, and the least score that it makes by default.
    edit_weights: Mapping[str, float] | None
    min_edit_score: float

    def predict(
        self, passages: Iterable[Passage], given: bool, sentence_scores: bool
    ) -> list[Document]:
        """Each passage's document, with its predicted mentions."""
