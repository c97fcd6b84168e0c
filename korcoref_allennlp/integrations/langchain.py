"""A LangChain document transformer. It needs the `langchain` extra, and no torch."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.resolver import Resolver
from korcoref_allennlp.rewriting.chunks import Rewritten


class _Transformer:
    """Spells out each document's references, and keeps its id and metadata.

    With `split`, such as a text splitter's `split_text`, each document is resolved whole and then
    cut where its original text would be. Other options are those of `Resolver.load`.
    """

    def __init__(self, split: Callable[[str], list[str]] | None = None, **options: Any) -> None:
        self._split, self._resolver = split, Resolver.load(**options)

    def transform_documents(self, documents: Sequence[Any], **_: Any) -> list[Any]:
        ours = (
            Document(d.page_content, extra={"title": d.metadata.get("title")}) for d in documents
        )
        results = []
        for source, prediction in zip(documents, self._resolver.stream(ours), strict=True):
            rewritten = Rewritten(prediction)
            for number, span in enumerate(self._ranges(prediction.text)):
                start, end, text, entities = rewritten.chunk(*span)
                added = {
                    "start": start,
                    "end": end,
                    "entities": [entity.name for entity in entities],
                }
                metadata = {**source.metadata, **{f"korcoref_{k}": v for k, v in added.items()}}
                identifier = f"{source.id}-{number}" if source.id and self._split else source.id
                results.append(type(source)(page_content=text, metadata=metadata, id=identifier))
        return results

    def _ranges(self, text: str) -> Iterator[tuple[int, int]]:
        start, end = -1, 0
        for piece in self._split(text) if self._split else [text]:
            # Pieces may overlap. Each ends after the one before, or else where that one does.
            places = (text.find(piece, max(start + 1, end - len(piece) + n)) for n in (1, 0))
            start = next((place for place in places if place >= 0), -1)
            if start < 0:
                raise InputError("split must give pieces of the text, unchanged and in order")
            end = start + len(piece)
            yield start, end


@cache
def __getattr__(name: str) -> type:
    """AllenNLP imports every module of ours, so LangChain is imported only on use."""
    if name != "CoreferenceTransformer":
        raise AttributeError(name)
    try:
        from langchain_core.documents import BaseDocumentTransformer
    except ModuleNotFoundError:
        raise ModuleNotFoundError(
            "LangChain is not installed. Run: pip install langchain-core"
        ) from None
    return type(name, (_Transformer, BaseDocumentTransformer), {"__module__": __name__})
