"""What each entity of a passage is called, by which a later passage knows it again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from korcoref_allennlp.analysis.morphology import MorphemeIndex
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.document import Morpheme, Span
from korcoref_allennlp.features.first_version import quotation_numbers

NARRATOR = "<narrator>"


class Profile(NamedTuple):
    """What an entity is called, and the proper nouns in those names."""

    names: Counter[str]
    proper: set[str]


def _is_anaphor(words: Sequence[Morpheme]) -> bool:
    """Kiwi may end an unknown name in a pronoun or a numeral, so only a whole word counts."""
    apart = len(words) == 1 or words[-2].end < words[-1].start
    return words[0].tag in ("NP", "MM", "IC") or (apart and words[-1].tag in ("NP", "NR"))


def profiles_of(passage: Passage, groups: Sequence[Sequence[Span]]) -> list[Profile]:
    text, morphemes = passage.document.text, passage.morphemes
    index, quoted = MorphemeIndex(morphemes), quotation_numbers(text, morphemes)
    profiles = [Profile(Counter(), set()) for _ in groups]
    for profile, group in zip(profiles, groups, strict=True):
        for span in group:
            head = index.head(span)
            if head is None:
                continue
            words = morphemes[index.covering(span)[0] : head + 1]
            if words[0].tag == "NP" and words[0].form == "나" and len(words) == 1:
                profile.names[NARRATOR] += not quoted[head]
            elif not _is_anaphor(words):
                name = "".join(normalise(text[span[0] : words[-1].end]).split())
                # 점순이 is 점순.
                profile.names[name[:2] + name[2:].removesuffix("이")] += 1
                profile.proper.update(normalise(w.form) for w in words if w.tag == "NNP")
    return [Profile(+names, proper) for names, proper in profiles]


def distinct(first: set[str], second: set[str]) -> bool:
    """김 교수 may be 김영희 교수, and cannot be 박 교수."""
    return bool(first and second) and not any(a in b or b in a for a in first for b in second)
