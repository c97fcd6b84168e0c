"""Finds the personal names of a story from how its words behave, however Kiwi cut them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from korcoref_allennlp.document import Span
from korcoref_allennlp.rules.lexicon import NOT_ENTITIES, PEOPLE, PRONOUNS
from korcoref_allennlp.rules.text import PlainText

# A stem, the 이 that softens a given name, and a particle.
_WORD = re.compile(
    r"(?<!\w)([가-힣]{2,5}?)(이(?=[가는를도의와에한네랑만]))?"
    r"([은는이가을를의와과도만아야에로네]|으로|에서|(?:에게|한테|더러|보다|처럼|하고|[와과])\w?)?(?!\w)"
)
_NOT_IN_NAMES = frozenset({"NP", "EP", "EF", "EC", "ETM", "ETN", "MAJ", "JKB", "JX"})
_MIN_POINTS = 5


def _evidence(plain: PlainText, word: re.Match[str]) -> int:
    """Points for one use of a word as a name, or against it."""
    covered = plain.index.covering(word.span(1))
    if not covered:
        return 0
    before, first = plain.morpheme(covered[0] - 1), plain.morphemes[covered[0]]
    tags = {plain.morphemes[i].tag for i in covered}
    particle, kind = word[3] or "", plain.entity_type(word.start())
    if tags & _NOT_IN_NAMES or not tags & {"NNG", "NNP", "XR"}:
        return -1
    if particle in ("에", "에서", "로", "으로"):
        return -4
    is_topic = particle in ("은", "는")
    return (
        4 * particle.startswith(("에게", "한테", "더러"))
        + 5 * bool(word[2])
        + 2 * ("NNP" in tags)
        + 3 * (kind == "PS")
        - 2 * (kind == "LC")
        + 2 * is_topic
        + 2 * (particle == "의")
        + (is_topic and before.tag in ("SF", "SSC", "MAJ", ""))
        + (first.end < word.end(1) and len(word[1]) == 2)
        - (before.tag in ("JKG", "MM", "NNG"))
        - (particle in ("을", "를"))
    )


def personal_names(plain: PlainText) -> Iterator[Span]:
    words = list(_WORD.finditer(plain.text))
    points: Counter[str] = Counter()
    uses = Counter(word[1] for word in words)
    for word in words:
        points[word[1]] += _evidence(plain, word)
    for word in words:
        stem = word[1]
        if stem in NOT_ENTITIES or stem in PRONOUNS or stem in PEOPLE or stem.endswith("들"):
            continue
        if points[stem] >= max(_MIN_POINTS, uses[stem] / 2):
            yield word.start(), max(word.end(1), word.end(2))
