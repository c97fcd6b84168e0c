"""The steps in order: analysis, passages, the network, joining, and rewriting."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.decoding.joining import Joiner
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.features.labels import check_features
from korcoref_allennlp.rewriting import rewrite
from korcoref_allennlp.runtime.network import Network


class _Job(NamedTuple):
    document: Document
    analysed: Document
    passages: list[Passage]


@dataclass
class Pipeline:
    """With `given_mentions`, it links the input's mentions and adds none.

    Otherwise the network never sees them. Mentions that score below `min_score` are left out.
    """

    network: Network
    given_mentions: bool | None = None
    min_score: float = 0.0
    sentence_scores: bool = False

    def __post_init__(self) -> None:
        given = self.given_mentions
        self._given = self.network.given_mentions if given is None else given
        if self._given and not self.network.links_given_mentions:
            raise InputError("this model cannot link given mentions")
        if not 0 <= self.min_score <= 1:
            raise InputError(f"min_score is {self.min_score}, and must be from 0 to 1")

    def run(self, documents: Iterable[Document | InputError]) -> list[Document | InputError]:
        """Each document's prediction, or why it was refused. An error passes through."""
        jobs: list[_Job | InputError] = []

        def passages() -> Iterator[Passage]:
            """Lazy, so that the network's threads start while later documents are analysed."""
            for document in documents:
                try:
                    job = self._prepare(document) if isinstance(document, Document) else document
                except InputError as error:
                    job = error
                jobs.append(job)
                yield from job.passages if isinstance(job, _Job) else ()

        predictions = iter(self.network.predict(passages(), self._given, self.sentence_scores))
        return [
            self._finish(job, [next(predictions) for _ in job.passages])
            if isinstance(job, _Job)
            else job
            for job in jobs
        ]

    def _prepare(self, document: Document) -> _Job:
        if self._given and not document.annotated:
            raise document.error('linking given mentions needs "clusters" or "mentions"')
        document = document.with_omitted(None)
        preparation = self.network.preparation
        analysed = preparation.analysed(document if self._given else document.with_clusters([]))
        check_features(analysed, self.network.features.values())
        return _Job(document, analysed, list(preparation.passages(analysed)))

    def _finish(self, job: _Job, predictions: Sequence[Document]) -> Document:
        joiner = Joiner(job.document, self.network.links_mentions)
        for passage, predicted in zip(job.passages, predictions, strict=True):
            joiner.add(passage, predicted)
        document = joiner.document()
        if self._given:
            document = _with_given(document, job.document)
        if self.min_score:
            document = _confident(document, self.min_score)
        rewritten = rewrite(replace(document, text=job.analysed.text), job.analysed.analysis)
        return replace(rewritten, text=document.text)


def _with_given(predicted: Document, given: Document) -> Document:
    """A given mention that the model could not read, such as a space, stays as a singleton."""
    found = {span for group in predicted.groups for span in group}
    rest = [[span] for group in given.groups for span in group if span not in found]
    return predicted.with_clusters([*predicted.groups, *rest], predicted.details)


def _confident(document: Document, min_score: float) -> Document:
    kept = {(m.start, m.end) for m in document.mentions if m.score is None or m.score >= min_score}
    groups = ([span for span in group if span in kept] for group in document.groups)
    omitted = document.omitted and [o for o in document.omitted if (o.score or 0) >= min_score]
    return document.with_omitted(omitted).with_clusters(groups, document.details)
