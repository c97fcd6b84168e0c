"""Augmentation that swaps Korean personal names consistently through a document.

A name gives way to one of the same sex, length and kind of last syllable, so offsets and particles
stay right.
"""

from __future__ import annotations

import re
from dataclasses import replace
from importlib.resources import files
from random import Random

from korcoref_allennlp.document import Analysis, Document


def _ending(name: str) -> int:
    """Particles tell apart a last syllable with no final consonant, with ㄹ, and with another."""
    final = (ord(name[-1]) - ord("가")) % 28
    return final if final in (0, 8) else 1


_SURNAMES, *_GIVEN = (
    line.partition(":")[2].split()
    for line in files(__package__).joinpath("names.txt").read_text("utf-8").splitlines()
)
_PEERS = {
    name: [peer for peer in names if _ending(peer) == _ending(name)]
    for names in _GIVEN
    for name in names
}
_NAME = re.compile(rf"(?<![가-힣])([{''.join(_SURNAMES)}]?)({'|'.join(_PEERS)})(?= |$)")


def swap_names(document: Document, chance: Random) -> Document:
    """A document that brings its own analysis is left as it is."""
    if document.analysis != Analysis():
        return document
    text = list(document.text)
    swaps: dict[str, str] = {}

    def swap(position: int, old: str, peers: list[str]) -> None:
        if old not in swaps:
            unused = [p for p in peers if p not in swaps.values() and p not in taken]
            swaps[old] = chance.choice(unused or [old])
        text[position : position + len(old)] = swaps[old]

    taken = {name for name in _PEERS if name in document.text}
    for group in document.groups:
        names = [m for span in group for m in _NAME.finditer(document.text, *span)]
        surnames = {name[1] for name in names}
        for name in names:
            swap(name.start(2), name[2], _PEERS[name[2]])
            if name[1]:
                swap(name.start(1), name[1], _SURNAMES)
        for start, end in group:  # 김 교수, after 김영희 교수
            titled = re.compile(r"(?<![가-힣])\w(?= \w+$)").search(document.text, start, end)
            if titled and titled[0] in surnames:
                swap(titled.start(), titled[0], _SURNAMES)
    return replace(document, text="".join(text))
