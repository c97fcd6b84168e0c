"""Puts an omitted subject back into its sentence."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence

from korcoref_allennlp.analysis.normalise import Normalised
from korcoref_allennlp.document import Omitted, Replacement, Span
from korcoref_allennlp.rewriting.sounds import Sound
from korcoref_allennlp.rewriting.substitution import Name

_CONNECTIVES = (
    "그러나|하지만|그리고|그래서|그러면서|그런데|그러자|그러므로|그럼에도|따라서|또한|또|이어서|이어"
    "|아울러|한편|다만|특히|반면|게다가|결국|즉|그 ?후|이후"
)
# A speaker's label, a time stamp, an item's number and a connective come before the subject.
_OPENING = re.compile(
    rf"(?:(?:\[[^\[\]]{{1,20}}\]|[^\s:\"“]{{1,10}} ?:|\(?(?:\d{{1,2}}|[가나다라마바사아])[.)]"
    rf"|[①-⑳ㅇ]|[^\w\s\"“‘'(《〈「『<\[]) )*"
    rf"(?:(?:{_CONNECTIVES}),? (?!다른|하나|한 |얼마))?"
)
_QUOTATIVE = re.compile(r"(?:이?라|다)[고며] ")
_READ = 150  # characters of a sentence's opening


def _has_topic(sentence: str, name: str) -> bool:
    """Whether the name, or its last word, stands outside quotations with 은 or 는."""
    topics = re.findall(r"(\w{2,})[은는] ", re.sub(r'["“][^"”]*["”]?', " ", sentence))
    return name.split()[-1] in topics


def insertion(
    item: Omitted, name: Name, cluster: int | None, text: str, sentences: Sequence[Span]
) -> Replacement | None:
    """None where the particle would be a guess, or the sentence has its subject after all."""
    particles = {"는" if sound is Sound.VOWEL else "은" for sound in name.sounds}
    number = bisect_right(sentences, item.start, key=lambda span: span[0]) - 1
    if len(particles) > 1 or number < 0:
        return None
    start = sentences[number][0]
    opening = Normalised(text[start : min(start + _READ, item.start)])
    # The analyzer may end a sentence at a quotation's end, before its 라고.
    goes_on = re.fullmatch(r"[\"”'’]\w", text[max(start - 1, 0) : start + 1])
    if goes_on or _QUOTATIVE.match(opening.text) or _has_topic(opening.text, name.text):
        return None
    found = _OPENING.match(opening.text)
    at = start + (opening.original_span(0, found.end())[1] if found else 0)
    return Replacement(at, at, f"{name.written}{particles.pop()} ", cluster)
