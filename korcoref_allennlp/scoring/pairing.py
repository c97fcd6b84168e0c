"""Finds each gold document's prediction."""

from __future__ import annotations

from collections.abc import Iterable
from os.path import commonprefix

from korcoref_allennlp.document import Document


def pair_documents(
    gold: Iterable[Document], predictions: Iterable[Document]
) -> list[tuple[Document, Document]]:
    """(gold, predicted) pairs in gold order. Ids compare as strings, so 1 pairs with "1"."""
    keys, responses = _by_id(gold, "gold"), _by_id(predictions, "predicted")
    for name, key in keys.items():
        if name not in responses:
            raise key.error(f"the gold document {name!r} has no prediction")
        check_same_text(key, responses[name])
    for name, response in responses.items():
        if name not in keys:
            raise response.error(f"the predicted document {name!r} is not among the gold ones")
    return [(key, responses[name]) for name, key in keys.items()]


def check_same_text(gold: Document, predicted: Document) -> None:
    if gold.text != predicted.text:
        offset = len(commonprefix([gold.text, predicted.text]))  # noqa: RUF071
        ours, theirs = (document.text[offset : offset + 20] for document in (predicted, gold))
        raise predicted.error(
            f"the predicted document {str(predicted.id)!r} has another text than the gold one: "
            f"at character {offset} it has {ours!r} for {theirs!r}"
        )


def _by_id(documents: Iterable[Document], side: str) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for document in documents:
        name = str(document.id)
        if name in found:
            first = found[name].origin
            where = f" (first at {first})" if first else ""
            raise document.error(f"the id {name!r} is repeated among the {side} documents{where}")
        if not document.annotated:
            raise document.error(f"the {side} document {name!r} has no clusters or mentions field")
        found[name] = document
    return found
