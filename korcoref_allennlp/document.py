"""The one immutable type that every part speaks. Offsets count code points, end exclusive."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

Span = tuple[int, int]

MAX_CHARACTERS = 2_000_000


class InputError(ValueError):
    """A fault in what the user gave. `origin` names the file and the line where they are known."""

    def __init__(self, cause: str, origin: str | None = None) -> None:
        super().__init__(cause, origin)
        self.cause = cause
        self.origin = origin

    def __str__(self) -> str:
        return f"{self.origin}: {self.cause}" if self.origin else self.cause


class Morpheme(NamedTuple):
    """Contracted morphemes (하 and 았 in 했) share characters, and differ from the text."""

    start: int
    end: int
    form: str
    tag: str


class Labelled(NamedTuple):
    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Analysis:
    """Each layer is in text order. None means not analysed, and () that nothing was found."""

    sentences: tuple[Span, ...] | None = None
    morphemes: tuple[Morpheme, ...] | None = None
    dependencies: tuple[Labelled, ...] | None = None
    named_entities: tuple[Labelled, ...] | None = None


class Detail(NamedTuple):
    """What a model or a corpus says about a mention beyond its span."""

    head: Span | None = None
    score: float | None = None


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    head: Span
    cluster: int | None
    score: float | None


_Tuple = TypeVar("_Tuple", bound="_Extended")


class _Extended:
    """A named tuple with attributes beyond its items, since programs unpack the items."""

    def but(self: _Tuple, **attributes: Any) -> _Tuple:
        """A copy with these further attributes."""
        copy = type(self)(*self)  # type: ignore[misc]
        vars(copy).update(vars(self), **attributes)
        return copy


class _Entity(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]  # the output field's name hides tuple.count


class Entity(_Entity, _Extended):
    type: str = "other"


class _Replacement(NamedTuple):
    start: int
    end: int
    text: str
    cluster: int | None


class Replacement(_Replacement, _Extended):
    """`name` is what was written, without its particle. `score` is None without a model."""

    name: str = ""
    kind: str = "pronoun"
    score: float | None = None
    # What the score was made from.
    evidence: Mapping[str, float] | None = None


class Omitted(NamedTuple):
    """An argument that a sentence leaves out. `start` and `end` are the predicate's word."""

    start: int
    end: int
    antecedent: Span
    role: str = "subject"
    score: float | None = None


class SentenceScores(NamedTuple):
    """The sentence pointer's probabilities for the candidate noun at `head`."""

    head: Span
    none: float
    sentences: tuple[tuple[Span, float], ...]


@dataclass(frozen=True)
class Document:
    """A text and what is known about it. Set its mentions through `with_clusters`."""

    text: str
    id: str | int | None = None
    dtype: str | None = None
    annotated: bool = False
    clusters: tuple[tuple[Span, ...], ...] = ()
    singletons: tuple[Span, ...] = ()
    details: Mapping[Span, Detail] = field(default_factory=dict)
    analysis: Analysis = Analysis()
    # Filled by `rewriting.rewrite`.
    entities: tuple[Entity, ...] = ()
    replacements: tuple[Replacement, ...] = ()
    # Filled by a pointer model on request.
    sentence_scores: tuple[SentenceScores, ...] = ()
    # The input's other JSON fields, which a prediction keeps.
    extra: Mapping[str, Any] = field(default_factory=dict)
    # A format's own record of the input, such as CoNLL columns, for its writer.
    source: Any = field(default=None, compare=False, repr=False)
    # Where it was read, as "file:line", for messages.
    origin: str | None = field(default=None, compare=False)
    # None means not labelled, and () that no sentence omits anything. Set by `with_omitted`.
    omitted: tuple[Omitted, ...] | None = None
    # The edits that scored too low to be made.
    withheld: tuple[Replacement, ...] = ()

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHARACTERS:
            raise self.error(
                f"the text has {len(self.text):,} characters, and the limit is {MAX_CHARACTERS:,}"
            )

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.origin)

    def with_clusters(
        self, clusters: Iterable[Iterable[Span]], details: Mapping[Span, Detail] | None = None
    ) -> Document:
        """A copy with these mentions and no others, sorted. A cluster of one is a singleton."""
        groups = sorted(tuple(sorted((start, end) for start, end in group)) for group in clusters)
        seen: set[Span] = set()
        for start, end in (span for group in groups for span in group):
            if not 0 <= start < end <= len(self.text):
                raise self.error(
                    f"the span [{start}, {end}] is empty or outside the text, "
                    f"which has {len(self.text)} characters"
                )
            if (start, end) in seen:
                raise self.error(f"the span [{start}, {end}] is listed twice")
            seen.add((start, end))
        return replace(
            self,
            annotated=True,
            clusters=tuple(group for group in groups if len(group) > 1),
            singletons=tuple(group[0] for group in groups if len(group) == 1),
            details={span: detail for span, detail in (details or {}).items() if span in seen},
            entities=(),
            replacements=(),
            withheld=(),
            omitted=self.omitted and tuple(o for o in self.omitted if o.antecedent in seen),
        )

    def with_omitted(self, omitted: Iterable[Omitted] | None) -> Document:
        """A copy with these omitted arguments. Each one's antecedent must be a mention."""
        if omitted is None:
            return replace(self, omitted=None)
        found, mentions = sorted(omitted), {span for group in self.groups for span in group}
        for start, end, antecedent, *_ in found:
            if not 0 <= start < end <= len(self.text):
                raise self.error(f"the predicate [{start}, {end}] is empty or outside the text")
            if antecedent not in mentions:
                raise self.error(f"the antecedent {list(antecedent)} is not one of the mentions")
        return replace(self, omitted=tuple(found))

    @property
    def groups(self) -> tuple[tuple[Span, ...], ...]:
        """The clusters, then each singleton as a cluster of one."""
        return self.clusters + tuple((span,) for span in self.singletons)

    @property
    def mentions(self) -> tuple[Mention, ...]:
        """Every mention in text order. One whose head is unknown is its own head."""
        mentions = []
        for index, group in enumerate(self.groups):
            cluster = index if len(group) > 1 else None
            for start, end in group:
                head, score = self.details.get((start, end), Detail())
                text = self.text[start:end]
                mentions.append(Mention(start, end, text, head or (start, end), cluster, score))
        return tuple(sorted(mentions, key=lambda mention: (mention.start, mention.end)))

    @property
    def resolved(self) -> str:
        """The text with `replacements` applied."""
        parts, position = [], 0
        for replacement in self.replacements:
            parts += [self.text[position : replacement.start], replacement.text]
            position = replacement.end
        return "".join(parts) + self.text[position:]

    def _repr_html_(self) -> str:
        """How a notebook shows the document."""
        return import_module("korcoref_allennlp.view").fragment(self)
