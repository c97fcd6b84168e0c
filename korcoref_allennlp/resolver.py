"""Resolves texts from Python. Only an archive without a graph, or a GPU, needs torch."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from korcoref_allennlp.document import Document, InputError

if TYPE_CHECKING:
    from korcoref_allennlp.pipeline import Pipeline

# An error stands in a bad document's place, so that it is reported after the results before it.
Batch = list[Document | InputError]

# A stream is read ahead by at most this much.
BATCH_DOCUMENTS, BATCH_CHARACTERS = 64, 20_000


def model_path() -> Path:
    """The bundled AllenNLP archive."""
    return Path(__file__).with_name("bundled") / "model.tar.gz"


class Resolver:
    """`Resolver.load()("민준이 왔다. 그는 웃었다.")` gives a Document.

    Threads and forked processes may share one. A pickled one loads its archive again.
    """

    def __init__(self, pipeline: Pipeline, reload: Callable[[], Resolver]) -> None:
        self._pipeline, self._reload = pipeline, reload

    @classmethod
    def load(
        cls,
        archive: str | Path | None = None,
        device: str | int = "cpu",
        *,
        runtime: str | None = None,
        precision: str | None = None,
        threads: int | None = None,
        min_score: float = 0.0,
        given_mentions: bool | None = None,
        sentence_scores: bool = False,
        rewrite: str | Iterable[str] = "pronoun,phrase,title,time",
        min_edit_score: float | None = None,
        style: str = "replace",
        aliases: str | Path | Mapping[str, Iterable[str]] | None = None,
        keep_quotations: bool = False,
    ) -> Resolver:
        """Loads the bundled model, or any archive of a model of ours. See docs/python.md."""
        from korcoref_allennlp.pipeline import Pipeline
        from korcoref_allennlp.runtime.choosing import open_network

        running: dict[str, Any] = {"runtime": runtime, "precision": precision, "threads": threads}
        options: dict[str, Any] = {
            "min_score": min_score,
            "given_mentions": given_mentions,
            "sentence_scores": sentence_scores,
            "rewrite": rewrite,
            "min_edit_score": min_edit_score,
            "style": style,
            "aliases": aliases,
            "keep_quotations": keep_quotations,
        }
        network = open_network(Path(archive or model_path()), device, **running)
        reload = partial(
            cls.load, archive and Path(archive).resolve(), device, **running, **options
        )
        return cls(Pipeline(network, **options), reload)

    def __reduce__(self) -> tuple[Callable[[], Resolver], tuple[()]]:
        return self._reload, ()

    @property
    def runtime(self) -> str:
        """What runs the network: "onnx" or "torch"."""
        return self._pipeline.network.runtime

    def __call__(self, text: str | Document, dtype: str | None = None) -> Document:
        """`dtype` is for a text or a document that has none."""
        return next(self.stream([text], dtype))

    def stream(
        self,
        texts: Iterable[str | Document],
        dtype: str | None = None,
        *,
        progress: bool = False,
        on_error: Callable[[InputError], None] | None = None,
    ) -> Iterator[Document]:
        """Resolves in batches, in order, in bounded memory.

        A bad document raises InputError after the results before it, or goes to `on_error`.
        """
        if isinstance(texts, str):
            raise TypeError("stream takes many texts; call the resolver itself for one")

        def results() -> Iterator[Document]:
            for batch in batched(_document(text, n) for n, text in enumerate(texts, 1)):
                for result in self.resolve_batch(batch, dtype):
                    if isinstance(result, Document):
                        yield result
                    elif on_error is None or isinstance(result, _ReadingError):
                        raise result
                    else:
                        on_error(result)

        if not progress:
            return results()
        from tqdm import tqdm

        return iter(tqdm(results(), unit=" documents"))

    def resolve_batch(self, batch: Batch, dtype: str | None = None) -> Batch:
        """Each document's prediction, or why the model refused it."""
        return self._pipeline.run(
            replace(item, dtype=item.dtype or dtype) if isinstance(item, Document) else item
            for item in batch
        )


class _ReadingError(InputError):
    """The input itself failed, so nothing can follow."""


def batched(documents: Iterable[Document | InputError]) -> Iterator[Batch]:
    """An error that ends the reading is the last batch's last item.

    On torch, batching moves scores in their last digits. Since the input alone decides these
    batches, a plain run, a resumed run and a run on Ray all give the model the same ones.
    """
    batch: Batch = []
    characters = 0
    try:
        for document in documents:
            batch.append(document)
            characters += len(document.text) if isinstance(document, Document) else 0
            if len(batch) >= BATCH_DOCUMENTS or characters >= BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    except InputError as error:
        batch.append(_ReadingError(error.cause, error.origin))
    if batch:
        yield batch


def _document(text: str | Document, position: int) -> Document | InputError:
    if not isinstance(text, str | Document):
        raise TypeError(f"expected a str or a Document, not {type(text).__name__}")
    try:
        document = Document(text) if isinstance(text, str) else text
    except InputError as error:
        return error
    return replace(document, id=position) if document.id is None else document
