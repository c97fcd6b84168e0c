"""The unit of work of `korcoref resolve`.

Batching moves scores in their last digits. Since the input alone decides these batches, a plain
run, a resumed run and a run on Ray all give the model the same ones.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.resolver import POOL_CHARACTERS, POOL_DOCUMENTS, Resolver

# An error stands in a bad document's place, so that it is reported after the results before it.
Batch = list[Document | InputError]

# The resolver takes such a batch as one pool.
MAX_DOCUMENTS, FULL_CHARACTERS = POOL_DOCUMENTS, POOL_CHARACTERS


def batched(documents: Iterable[Document]) -> Iterator[Batch]:
    """An error that ends the reading is the last batch's last item."""
    batch: Batch = []
    characters = 0
    try:
        for document in documents:
            batch.append(document)
            characters += len(document.text)
            if len(batch) >= MAX_DOCUMENTS or characters >= FULL_CHARACTERS:
                yield batch
                batch, characters = [], 0
    except InputError as error:
        batch.append(error)
    if batch:
        yield batch


def resolve_batch(resolver: Resolver, batch: Batch, dtype: str | None) -> Batch:
    """Each document's prediction, or why the model refused it."""
    errors: list[InputError | None] = []

    def documents() -> Iterator[Document]:
        for item in batch:
            errors.append(item if isinstance(item, InputError) else None)
            if isinstance(item, Document):
                yield item

    def refuse_latest(error: InputError) -> None:
        errors[-1] = error

    predictions = iter(list(resolver.stream(documents(), dtype, on_error=refuse_latest)))
    return [error or next(predictions) for error in errors]
