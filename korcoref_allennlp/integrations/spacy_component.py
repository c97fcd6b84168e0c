"""`nlp.add_pipe("korcoref")`. spaCy finds the factory through this package's entry point."""

import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Optional

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from korcoref_allennlp.document import Document
from korcoref_allennlp.resolver import Resolver

_SAVED = "model.tar.gz"

Doc.set_extension("coref_resolved", default=None, force=True)


class CoreferenceComponent:
    """Fills `doc.spans[PREFIX_1]` and on, a group for each entity. The model loads lazily."""

    def __init__(self, archive: str | None, dtype: str | None, device: str, prefix: str) -> None:
        self._archive, self._dtype, self._device, self._prefix = archive, dtype, device, prefix

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver.load(self._archive, self._device)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.resolver(doc.text, self._dtype))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            predictions = self.resolver.stream((doc.text for doc in batch), self._dtype)
            yield from map(self._annotate, batch, predictions)

    def _annotate(self, doc: Doc, prediction: Document) -> Doc:
        for key in list(doc.spans):
            prefix, _, number = key.rpartition("_")
            if prefix == self._prefix and number.isdecimal():
                del doc.spans[key]
        entities = zip(prediction.clusters, prediction.entities, strict=True)
        for position, (cluster, entity) in enumerate(entities, 1):
            key = f"{self._prefix}_{position}"
            attrs = {"name": entity.name, "offsets": [list(span) for span in cluster]}
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=_widened(doc, cluster))
        doc._.coref_resolved = prediction.resolved
        return doc

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """A saved pipeline holds its own archive, unless it uses the bundled one."""
        saved = Path(path, _SAVED)
        saved.parent.mkdir(parents=True, exist_ok=True)
        if self._archive is None:
            saved.unlink(missing_ok=True)
        elif Path(self._archive).resolve() != saved.resolve():
            shutil.copyfile(self._archive, saved)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "CoreferenceComponent":
        if Path(path, _SAVED).exists():
            self._archive = str(Path(path, _SAVED).resolve())
            vars(self).pop("resolver", None)
        return self

    def __getstate__(self) -> dict[str, Any]:
        """A process that unpickles the component loads the model for itself."""
        return {name: value for name, value in vars(self).items() if name != "resolver"}


def _widened(doc: Doc, cluster: Iterable[tuple[int, int]]) -> list[Span]:
    """The mentions as whole tokens. Those that then cover the same tokens become one."""
    spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in cluster)
    return list({(span.start, span.end): span for span in spans if span}.values())


@Language.factory(
    "korcoref",
    assigns=["doc.spans", "doc._.coref_resolved"],
    default_config={
        "archive": None,
        "dtype": None,
        "device": "cpu",
        "span_cluster_prefix": "coref_clusters",
    },
)
def make_korcoref(
    nlp: Language,
    name: str,
    archive: Optional[str],  # noqa: UP045  # spaCy on the stock stack cannot read `str | None`
    dtype: Optional[str],  # noqa: UP045
    device: str,
    span_cluster_prefix: str,
) -> CoreferenceComponent:
    return CoreferenceComponent(archive, dtype, device, span_cluster_prefix)
