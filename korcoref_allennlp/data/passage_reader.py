"""What every reader of ours shares: formats, analysis, passages, augmentation and sharding."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance, TokenIndexer, Vocabulary
from allennlp.data.fields import TensorField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from korcoref_allennlp.analysis.passages import Passage, Whole
from korcoref_allennlp.data.analyzers import Analyzer, Kiwi, Tagger
from korcoref_allennlp.data.assets import record_release
from korcoref_allennlp.data.corpus import corpora
from korcoref_allennlp.data.indexers import FeatureIndexer
from korcoref_allennlp.data.metadata import ObjectField
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.features import LATEST_VERSION
from korcoref_allennlp.features.gold import ALIGNED
from korcoref_allennlp.features.labels import Feature, Ids
from korcoref_allennlp.features.preparation import Preparation

logger = logging.getLogger(__name__)


class PassageReader(DatasetReader):
    """Yields an instance for each passage. A subclass writes `passage_to_instance`.

    Most options are those of `Preparation`. `corpus` holds defaults for every `Corpus`.
    With `whole_documents`, the metric joins each document's passages, and scores its edits too.
    """

    # A predictor's own copy gives whole documents, which need no labels.
    for_prediction = False

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        analyzer: Optional[Analyzer] = None,
        dependency_tagger: Optional[Tagger] = None,
        entity_tagger: Optional[Tagger] = None,
        max_passage: int = 1200,
        overlap: int = 200,
        by_sentence: bool = False,
        given_mentions: bool = False,
        corpus: Optional[dict[str, Any]] = None,
        max_instances: Optional[int] = None,
        serialization_dir: Optional[str] = None,
        feature_version: int = 1,
        whole_documents: bool = False,
    ) -> None:
        super().__init__(
            max_instances=max_instances,
            manual_distributed_sharding=True,
            manual_multiprocess_sharding=True,
            serialization_dir=serialization_dir,
        )
        if not 0 <= 2 * overlap <= max_passage:
            raise ConfigurationError("overlap must be between 0 and half of max_passage")
        if not 1 <= feature_version <= LATEST_VERSION:
            raise ConfigurationError(f"feature_version must be from 1 to {LATEST_VERSION}")
        record_release(serialization_dir, feature_version)
        self.token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self.preparation = Preparation(
            feature_version,
            analyzer or Kiwi(serialization_dir),
            dependency_tagger,
            entity_tagger,
            max_passage,
            overlap,
            by_sentence,
        )
        self.given_mentions, self._whole_documents = given_mentions, whole_documents
        self._corpus_defaults = corpus or {}

    def passage_to_instance(
        self, passage: Passage, given: bool = False, reach: Counter[str] | None = None
    ) -> Instance:
        """With `given`, the passage's mentions are input.

        With `reach`, they are gold: count each there as `ALIGNED`, or under why it is not.
        """
        raise NotImplementedError

    def features(self, vocab: Vocabulary) -> dict[str, tuple[Feature, Ids]]:
        """Each token feature of ours, with the ids of its labels."""
        return {
            name: (indexer, indexer.known(vocab))
            for name, indexer in self.token_indexers.items()
            if isinstance(indexer, FeatureIndexer)
        }

    def text_to_instance(self, text: str, dtype: str | None = None) -> Instance:
        """The instance of a text that fits one passage. The predictor takes any text."""
        document = Document(text, dtype=dtype)
        passages = list(self.preparation.passages(self.preparation.analysed(document)))
        if len(passages) != 1:
            raise InputError(f"the text makes {len(passages)} passages; use the predictor for it")
        instance = self.passage_to_instance(passages[0])
        instance.add_field("source", ObjectField(document))
        self.apply_token_indexers(instance)
        return instance

    def apply_token_indexers(self, instance: Instance) -> None:
        for field in instance.fields.values():
            if isinstance(field, TextField):
                field.token_indexers = self.token_indexers

    def _read(self, file_path: Any) -> Iterator[Instance]:
        if self.for_prediction:
            for corpus in corpora(file_path, self._corpus_defaults):
                yield from (Instance({"source": ObjectField(d)}) for d in corpus.documents())
            return
        reach: Counter[str] = Counter()
        for passage, source, weight in self._own_passages(file_path):
            instance = self.passage_to_instance(
                passage, self.given_mentions, reach if weight else Counter()
            )
            instance.add_field("weight", TensorField(torch.tensor(weight)))
            # A document's first instance carries it, for `predict --use-dataset-reader`.
            instance.add_field("source", ObjectField(source))
            yield instance
        total, aligned = reach.total(), reach.pop(ALIGNED, 0)
        faults = "".join(f"; {count} {reason}" for reason, count in reach.most_common())
        logger.info("%d of %d gold mentions are aligned and within reach%s", aligned, total, faults)

    def _own_passages(self, file_path: Any) -> Iterator[tuple[Passage, Document | None, float]]:
        """Loader workers share out documents, and distributed processes share out passages.

        Distributed training stops at the shortest shard, so a short one ends with a passage
        of weight 0.
        """
        process, worker = self.get_distributed_info(), self.get_worker_info()
        rank, ranks = (process.global_rank, process.world_size) if process else (0, 1)
        count, last = 0, None
        documents = (
            (corpus, document)
            for corpus in corpora(file_path, self._corpus_defaults)
            for document in corpus.documents()
        )
        for number, (corpus, document) in enumerate(documents):
            if worker and number % worker.num_workers != worker.id:
                continue
            if not document.annotated:
                raise document.error('training and evaluation need "clusters" or "mentions"')
            analysed = self.preparation.analysed(document)
            passages = self.preparation.passages(analysed, corpus.two_sentences)
            if self._whole_documents and not (process or corpus.two_sentences):
                listed = list(passages)
                whole = Whole(
                    replace(analysed, source=None), number, len(listed), self.preparation.version
                )
                passages = (replace(passage, whole=whole) for passage in listed)
            for position, last in enumerate(passages):
                if count % ranks == rank:
                    source = None if position else replace(document, source=None)
                    yield last, source, 1.0
                count += 1
        if last is not None and 0 < count % ranks <= rank:
            yield last, None, 0.0
