"""Names that the user knows to be one entity, and the form to write for it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from korcoref_allennlp.analysis.morphology import MorphemeIndex, is_trailing
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.document import Document, InputError, Span

_LONGEST = 24  # morphemes of a name
_SEPARATOR = re.compile(r"[\t|]")


def _key(name: str) -> str:
    return "".join(normalise(name).split()).casefold()


class Aliases:
    """Letter case and spaces do not matter."""

    def __init__(self, names: Mapping[str, Iterable[str]] | None = None) -> None:
        self._forms: dict[str, str] = {}
        for form, others in (names or {}).items():
            self._add([form, *([others] if isinstance(others, str) else others)], None)

    @classmethod
    def read(cls, path: str | Path) -> Aliases:
        """A line for each entity: the form to write, then its other names, after tabs or bars."""
        aliases = cls()
        for number, line in enumerate(Path(path).read_bytes().splitlines(), 1):
            try:
                names = [name for name in _SEPARATOR.split(line.decode("utf-8-sig")) if _key(name)]
            except UnicodeDecodeError:
                raise InputError("this is not UTF-8: save it so", f"{path}:{number}") from None
            if len(names) == 1 or "\0" in "".join(names):
                cause = "expected UTF-8 with two or more names, separated by tabs or |"
                raise InputError(cause, f"{path}:{number}")
            aliases._add(names, f"{path}:{number}")
        return aliases

    def _add(self, names: list[str], origin: str | None) -> None:
        for name in names:
            form = normalise(names[0]).strip()
            if (other := self._forms.setdefault(_key(name), form)) != form:
                raise InputError(f"{name.strip()!r} is already a name of {other!r}", origin)

    def __bool__(self) -> bool:
        return bool(self._forms)

    def __repr__(self) -> str:
        return f"Aliases({self._forms})"

    def _occurrences(self, text: str, index: MorphemeIndex) -> Iterator[tuple[Span, str]]:
        """Whole words, short of their particles. Of two that overlap, the first counts."""
        morphemes, free = index.morphemes, 0
        for first, opening in enumerate(morphemes):
            if (
                opening.start < free
                or normalise(text[max(opening.start - 1, 0) : opening.start]).isalnum()
            ):
                continue
            for last in reversed(range(first, min(first + _LONGEST, len(morphemes)))):
                span = opening.start, morphemes[last].end
                form = self._forms.get(_key(text[slice(*span)]))
                after = morphemes[last + 1 : last + 2]
                if form and all(m.start > span[1] or is_trailing(m.tag) for m in after):
                    free = span[1]
                    yield span, form
                    break

    def applied(
        self, document: Document, text: str, index: MorphemeIndex
    ) -> tuple[Document, dict[Span, str]]:
        """The document with each listed entity as one cluster, and the form for each of its names.

        In a cluster that has names of two entities, a mention follows the last name before it.
        """
        forms = dict(self._occurrences(text, index)) if self._forms else {}
        if not forms:
            return document, {}
        by_end = {span[1]: span for span in forms}
        groups: dict[str | int, set[Span]] = defaultdict(set)
        for number, group in enumerate(document.groups):
            for span in group:  # 금융 당국인 금감원 is the mention, where 금감원 is the name
                name = by_end.get(span[1])
                if name in forms and name != span and span[0] < name[0]:
                    forms[span] = forms.pop(name)
            named = [span for span in group if span in forms]
            for span in group:
                nearest = named and named[max(bisect_right(named, span) - 1, 0)]
                groups[forms[nearest] if nearest else number].add(span)
        for span, form in forms.items():
            groups[form].add(span)
        return document.with_clusters(groups.values(), document.details), forms
