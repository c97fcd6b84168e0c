"""The predictor of every model of ours: documents in, documents out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple, Optional

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.decoding.joining import Joiner
from korcoref_allennlp.document import Analysis, Document, InputError
from korcoref_allennlp.formats import jsonl
from korcoref_allennlp.models.clustering import KEEP_SENTENCE_SCORES
from korcoref_allennlp.rewriting import rewrite

# A batch holds at most this many morphemes, padding included, unless one passage has more.
_BATCH_MORPHEMES = 1200


class Job(NamedTuple):
    """A document that is analysed and checked, and waits for the model."""

    document: Document
    analysis: Analysis
    passages: list[Passage]


@Predictor.register("korcoref")
class DocumentPredictor(Predictor):
    """With `given_mentions`, it links the input's mentions and adds none. Otherwise the model never
    sees them. Mentions that score below `min_score` are left out.
    """

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        given_mentions: Optional[bool] = None,
        min_score: float = 0.0,
        sentence_scores: bool = False,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        self._given = dataset_reader.given_mentions if given_mentions is None else given_mentions
        if self._given and not model.links_given_mentions:
            raise InputError("this model cannot link given mentions")
        if not 0 <= min_score <= 1:
            raise InputError(f"min_score is {min_score}, and must be from 0 to 1")
        self._min_score, self._sentence_scores = min_score, sentence_scores
        self._positions = count(1)

    def prepare(self, document: Document) -> Job:
        """Raises InputError for a document that the model cannot take."""
        if self._given and not document.annotated:
            raise document.error('linking given mentions needs "clusters" or "mentions"')
        visible = document if self._given else document.with_clusters([])
        analysis = self._dataset_reader.analyse(document)
        self._dataset_reader.check(document, analysis, self._model.vocab)
        return Job(document, analysis, list(self._dataset_reader.passages(visible, analysis)))

    def run(self, jobs: Sequence[Job]) -> list[Document]:
        passages = [passage for job in jobs for passage in job.passages]
        predicted: dict[int, Document] = {}
        before = KEEP_SENTENCE_SCORES.set(self._sentence_scores)
        try:
            for batch in _batches(passages):
                instances = [self._instance(passage) for passage in batch]
                outputs = self._model.forward_on_instances(instances)
                predicted.update(
                    (id(p), o["document"]) for p, o in zip(batch, outputs, strict=True)
                )
        finally:
            KEEP_SENTENCE_SCORES.reset(before)
        return [self._finish(job, [predicted[id(p)] for p in job.passages]) for job in jobs]

    def _instance(self, passage: Passage) -> Instance:
        instance = self._dataset_reader.passage_to_instance(passage, self._given)
        self._dataset_reader.apply_token_indexers(instance)
        return instance

    def _finish(self, job: Job, predictions: list[Document]) -> Document:
        joiner = Joiner(job.document, self._model.links_mentions)
        for passage, predicted in zip(job.passages, predictions, strict=True):
            joiner.add(passage, predicted)
        document = joiner.document()
        if self._given:
            document = _with_given(document, job.document)
        if self._min_score:
            document = _confident(document, self._min_score)
        return rewrite(document, job.analysis)

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        positions = (next(self._positions) for _ in inputs)
        return self._predict(
            jsonl.from_json(fields, position, f"document {position}")
            for fields, position in zip(inputs, positions, strict=True)
        )

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        """A document's first instance gives its whole prediction, and its others give {}."""
        sources = [instance["source"].metadata for instance in instances]
        results = iter(self._predict(source for source in sources if source))
        return [next(results) if source else {} for source in sources]

    def _predict(self, documents: Iterable[Document]) -> list[JsonDict]:
        return [jsonl.to_json(done) for done in self.run([self.prepare(d) for d in documents])]

    def load_line(self, line: str) -> JsonDict:
        return super().load_line(line.removeprefix("\ufeff"))

    def dump_line(self, outputs: JsonDict) -> str:
        return jsonl.to_line(outputs) if outputs else ""


def _batches(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    batch: list[Passage] = []
    for passage in sorted(passages, key=lambda passage: passage.size):
        if batch and (len(batch) + 1) * passage.size > _BATCH_MORPHEMES:
            yield batch
            batch = []
        batch.append(passage)
    if batch:
        yield batch


def _with_given(predicted: Document, given: Document) -> Document:
    """A given mention that the model could not read, such as a space, stays as a singleton."""
    found = {span for group in predicted.groups for span in group}
    rest = [[span] for group in given.groups for span in group if span not in found]
    return predicted.with_clusters([*predicted.groups, *rest], predicted.details)


def _confident(document: Document, min_score: float) -> Document:
    kept = {(m.start, m.end) for m in document.mentions if m.score is None or m.score >= min_score}
    groups = ([span for span in group if span in kept] for group in document.groups)
    return document.with_clusters(groups, document.details)
