"""An analysed text in plain spelling, cut into the nouns that the rules read."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from korcoref_allennlp.analysis.morphology import NOUN_TAGS, MorphemeIndex, is_candidate, label_at
from korcoref_allennlp.analysis.normalise import Normalised, normalise
from korcoref_allennlp.document import Analysis, Labelled, Morpheme, Span

MAX_WORDS = 5  # The longest compound that a rule takes as one name.
_NOTHING = Morpheme(0, 0, "", "")
_NOMINAL_TAGS = NOUN_TAGS | {"XPN", "Z_SIOT"}


class Noun(NamedTuple):
    """An unspaced run of nominal morphemes. `particle` is the morpheme attached to its end."""

    start: int
    end: int
    text: str
    parts: tuple[Morpheme, ...]
    before: Morpheme
    particle: Morpheme

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def head(self) -> Morpheme:
        """The last morpheme, short of a plural or honorific suffix."""
        kept = (part for part in reversed(self.parts) if part.form not in ("들", "님", "네"))
        return next(kept, self.parts[-1])

    @property
    def is_proper(self) -> bool:
        return any(part.tag == "NNP" for part in self.parts)


class PlainText:
    """Offsets here count the plain text. `plain_span` and `original_span` convert them."""

    def __init__(self, text: str, analysis: Analysis) -> None:
        plain = Normalised(text)
        self.text = plain.text
        self.original_span = plain.original_span
        self._origins = plain.origins
        self.morphemes = [
            Morpheme(*self.plain_span((start, end)), normalise(form), tag)
            for start, end, form, tag in analysis.morphemes or ()
        ]
        self.index = MorphemeIndex(self.morphemes)
        self.entities = self._layer(analysis.named_entities)
        self._dependencies = self._layer(analysis.dependencies)
        self._sentence_starts = [self.plain_span(span)[0] for span in analysis.sentences or ()]

    def plain_span(self, span: Span) -> Span:
        return bisect_left(self._origins, span[0]), bisect_left(self._origins, span[1])

    def _layer(self, spans: tuple[Labelled, ...] | None) -> list[Labelled]:
        return [Labelled(*self.plain_span(span[:2]), span.label) for span in spans or ()]

    def morpheme(self, index: int) -> Morpheme:
        """A blank one beyond either end of the text."""
        return self.morphemes[index] if 0 <= index < len(self.morphemes) else _NOTHING

    def sentence(self, offset: int) -> int:
        return bisect_right(self._sentence_starts, offset) - 1

    def entity_type(self, offset: int) -> str:
        return label_at(self.entities, offset)

    def dependency(self, offset: int) -> str:
        return label_at(self._dependencies, offset)

    @cached_property
    def nouns(self) -> list[Noun]:
        """Stems of verbs, such as 공부 in 공부하다, are left out."""
        nouns = []
        for first, stop in self._runs():
            parts, after = tuple(self.morphemes[first:stop]), self.morpheme(stop)
            start, end = parts[0].start, parts[-1].end
            particle = after if after.start <= end and after.tag[:1] != "S" else _NOTHING
            if start < end and particle.tag not in ("XSV", "XSA", "XSM"):
                before = self.morpheme(first - 1)
                nouns.append(Noun(start, end, self.text[start:end], parts, before, particle))
        return nouns

    def _runs(self) -> Iterator[tuple[int, int]]:
        first = None
        for i, morpheme in enumerate([*self.morphemes, _NOTHING]):
            nominal = morpheme.tag in _NOMINAL_TAGS or is_candidate(morpheme.form, morpheme.tag)
            if morpheme.form in ("-", "·", "&") and first is not None:  # 9·11, K-POP
                after = self.morpheme(i + 1)
                nominal = after.tag in ("SN", "SL") and after.start == morpheme.end
            if first is not None and (not nominal or morpheme.start > self.morphemes[i - 1].end):
                yield first, i
                first = None
            if nominal and first is None:
                first = i

    @cached_property
    def compounds(self) -> list[list[Noun]]:
        """Runs of nouns with only a space between them, such as 미국 국방부 장관."""
        compounds: list[list[Noun]] = []
        end = -2
        for noun in self.nouns:
            if noun.start != end + 1 or self.text[end] != " ":
                compounds.append([])
            compounds[-1].append(noun)
            is_fused = noun.particle.tag and noun.particle.start < noun.end
            end = -2 if is_fused else noun.end
        return compounds
