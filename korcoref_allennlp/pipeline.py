"""The steps in order: analysis, passages, the network, joining, and rewriting."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.decoding.joining import join
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.features.headline import with_title, without_title
from korcoref_allennlp.features.labels import check_features
from korcoref_allennlp.rewriting import Aliases, Options, rewrite
from korcoref_allennlp.rewriting.options import DEFAULT_KINDS, kinds_named
from korcoref_allennlp.runtime.network import Network


class _Job(NamedTuple):
    document: Document
    # What the network reads: perhaps with its title, and then with markup hidden as well.
    read: Document
    analysed: Document
    passages: list[Passage]


@dataclass
class Pipeline:
    """With `given_mentions`, it links the input's mentions and adds none.

    Otherwise the network never sees them. Mentions that score below `min_score` are left out.
    docs/python.md describes the options of rewriting.
    """

    network: Network
    given_mentions: bool | None = None
    min_score: float = 0.0
    sentence_scores: bool = False
    rewrite: str | Iterable[str] = DEFAULT_KINDS
    min_edit_score: float | None = None
    style: str = "replace"
    aliases: str | Path | Mapping[str, Iterable[str]] | Aliases | None = None
    keep_quotations: bool = False

    def __post_init__(self) -> None:
        threshold, aliases = self.min_edit_score, self.aliases
        if not isinstance(aliases, Aliases):
            aliases = Aliases.read(aliases) if isinstance(aliases, str | Path) else Aliases(aliases)
        self._rewriting = Options(
            kinds_named(self.rewrite),
            self.network.min_edit_score if threshold is None else threshold,
            self.style,
            aliases,
            self.keep_quotations,
            self.network.edit_weights,
        )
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
        read = document if self._given else document.with_clusters([])
        if preparation.version > 1 and not self._given:
            read = with_title(read)
        analysed = preparation.analysed(read)
        check_features(analysed, self.network.features.values())
        return _Job(document, read, analysed, list(preparation.passages(analysed)))

    def _finish(self, job: _Job, predictions: Sequence[Document]) -> Document:
        parts = zip(job.passages, predictions, strict=True)
        document = join(
            job.read, parts, self.network.links_mentions, self.network.preparation.version
        )
        if self._given:
            document = _with_given(document, job.document)
        if self.min_score:
            document = _confident(document, self.min_score)
        rewritten = rewrite(document, job.analysed.analysis, self._rewriting)
        return without_title(rewritten, job.document, "subject" in self._rewriting.kinds)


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
