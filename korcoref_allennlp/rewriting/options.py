"""Which edits are made, and how they are written."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from korcoref_allennlp.document import InputError
from korcoref_allennlp.rewriting.aliases import Aliases

KINDS = ("pronoun", "phrase", "title", "time", "subject")
# An insertion would surprise a program that was written for 0.1.0.
DEFAULT_KINDS = frozenset(KINDS) - {"subject"}
STYLES = ("replace", "annotate")


def kinds_named(names: str | Iterable[str]) -> frozenset[str]:
    """From "all", "none", a comma-separated list, or the names themselves."""
    listed = names.split(",") if isinstance(names, str) else names
    kinds = frozenset(name.strip().lower() for name in listed)
    if kinds in ({"all"}, {"none"}):
        return frozenset(KINDS if "all" in kinds else ())
    if unknown := kinds - set(KINDS):
        raise InputError(f"{min(unknown)!r} is not all, none, or among {', '.join(KINDS)}")
    return kinds


@dataclass(frozen=True)
class Options:
    kinds: frozenset[str] = DEFAULT_KINDS
    min_edit_score: float = 0.0
    style: str = "replace"
    aliases: Aliases = field(default_factory=Aliases)
    keep_quotations: bool = False
    # What a model's archive learned about its edits: see `confidence`.
    edit_weights: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.min_edit_score <= 1:
            raise InputError(f"min_edit_score is {self.min_edit_score}, and must be from 0 to 1")
        if self.style not in STYLES:
            raise InputError(f"the style {self.style!r} is not one of {', '.join(STYLES)}")
