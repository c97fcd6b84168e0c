"""Resolves texts from Python. Importing this module does not import torch."""

from __future__ import annotations

import tarfile
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from korcoref_allennlp.document import Document, InputError

if TYPE_CHECKING:
    from korcoref_allennlp.predictors.document import DocumentPredictor, Job

# A stream is read ahead by at most this much, and sorted by length within it.
POOL_DOCUMENTS, POOL_CHARACTERS = 64, 20_000
# AllenNLP's registries and caches are not safe to fill from two threads.
_LOADING = threading.Lock()


def model_path() -> Path:
    """The bundled AllenNLP archive."""
    return Path(__file__).with_name("bundled") / "model.tar.gz"


class Resolver:
    """`Resolver.load()("민준이 왔다. 그는 웃었다.")` gives a Document. Threads may share one."""

    def __init__(self, predictor: DocumentPredictor) -> None:
        self._predictor = predictor

    @classmethod
    def load(
        cls,
        archive: str | Path | None = None,
        device: str | int = "cpu",
        *,
        precision: str | None = None,
        min_score: float = 0.0,
        given_mentions: bool | None = None,
        sentence_scores: bool = False,
    ) -> Resolver:
        """Loads the bundled model, or any archive of a model of ours.

        `device` is "cpu", "cuda", "cuda:1" or a GPU's number. `precision` is "fp32", or "auto" for
        bf16 on a CPU that has it; by default the archive decides. `given_mentions` links the
        mentions that a document brings, and `sentence_scores` keeps the sentence pointer's.
        """
        path = Path(archive or model_path())
        if not (
            path.joinpath("config.json").exists() or (path.is_file() and tarfile.is_tarfile(path))
        ):
            cause = "this is not an AllenNLP archive" if path.exists() else "there is no such file"
            raise InputError(cause, str(path))
        with _LOADING:
            import_module("korcoref_allennlp.plugin")
            from korcoref_allennlp.predictors.loading import load_predictor

            return cls(
                load_predictor(
                    path,
                    device,
                    precision,
                    min_score=min_score,
                    given_mentions=given_mentions,
                    sentence_scores=sentence_scores,
                )
            )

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
        results = (
            document
            for pool in self._pools(texts, dtype, on_error)
            for document in self._predictor.run(pool)
        )
        return iter(tqdm(results, unit=" documents")) if progress else results

    def _pools(
        self,
        texts: Iterable[str | Document],
        dtype: str | None,
        on_error: Callable[[InputError], None] | None,
    ) -> Iterator[list[Job]]:
        pool: list[Job] = []
        try:
            for position, text in enumerate(texts, 1):
                try:
                    pool.append(self._predictor.prepare(_document(text, position, dtype)))
                except InputError as error:
                    if on_error is None:
                        raise
                    on_error(error)
                size = sum(len(job.document.text) for job in pool)
                if len(pool) >= POOL_DOCUMENTS or size >= POOL_CHARACTERS:
                    yield pool
                    pool = []
        except InputError:
            yield pool
            raise
        yield pool


def _document(text: str | Document, position: int, dtype: str | None) -> Document:
    if not isinstance(text, str | Document):
        raise TypeError(f"expected a str or a Document, not {type(text).__name__}")
    document = Document(text) if isinstance(text, str) else text
    identifier = position if document.id is None else document.id
    return replace(document, id=identifier, dtype=document.dtype or dtype)
