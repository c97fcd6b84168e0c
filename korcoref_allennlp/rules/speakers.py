"""The speaker sieve: 나 is whoever speaks, and 너 whoever is spoken to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from korcoref_allennlp.rules.discourse import Chain, Discourse
from korcoref_allennlp.rules.expressions import Expression
from korcoref_allennlp.rules.turns import Turn

_QUOTATIVE = re.compile(r"\s?(?:이?라[고며]|[고며] |하[고며면니였는더자]|한다|했|이렇게|이런)")
_CALL = re.compile(r'[아야]?[,!.?"”]|[아야] ')
_MAX_PAUSE = 400  # Characters of narration that a conversation survives.


def narrator(discourse: Discourse) -> None:
    """Outside quotations, 나 is one person throughout, and so are 우리 and 당신."""
    discourse.merge_equal(
        (m.pronoun, m)
        for m in discourse.mentions
        if m not in discourse.turn_of and m.pronoun in ("speaker", "we", "listener", "listeners")
    )


class _Voice:
    """One party to a conversation, who may be unnamed so far."""

    def __init__(self, mention: Expression | None = None) -> None:
        self.mention = mention
        self._is_named = mention is not None

    def claim(self, discourse: Discourse, mention: Expression) -> None:
        """A noun joins only an unnamed voice, since a wrong guess would merge two people."""
        if mention.pronoun or not self._is_named:
            discourse.merge(mention, self.mention)
            self.mention = self.mention or mention
            self._is_named |= not mention.pronoun


def speakers(discourse: Discourse) -> None:
    """In a turn, 나 joins its speaker, and 너 and forms of address join the other party."""
    for turns in _conversations(discourse.turns):
        voices = _voices(discourse, turns)
        for i, (turn, speaker) in enumerate(zip(turns, voices, strict=True)):
            near = (voices[j] for j in (i - 1, i + 1, i - 2, i + 2) if 0 <= j < len(voices))
            listener = next((voice for voice in near if voice is not speaker), None)
            listener = listener or _bystander(discourse, turn, speaker.mention)
            for mention in turn.mentions:
                if mention.pronoun == "speaker":
                    speaker.claim(discourse, mention)
                elif mention.pronoun == "listener" or _is_vocative(discourse, mention):
                    listener.claim(discourse, mention)
        spoken = (mention for turn in turns for mention in turn.mentions)
        discourse.merge_equal((m.pronoun, m) for m in spoken if m.pronoun in ("we", "listeners"))


def _conversations(turns: list[Turn]) -> Iterator[list[Turn]]:
    first = 0
    for i, (turn, following) in enumerate(pairwise(turns), 1):
        if following.start - turn.end > _MAX_PAUSE:
            yield turns[first:i]
            first = i
    yield turns[first:]


def _voices(discourse: Discourse, turns: list[Turn]) -> list[_Voice]:
    """The speaker of each turn. Where the narration names none, two parties alternate."""
    by_entity: dict[Chain, _Voice] = {}

    def known(voice: _Voice) -> _Voice:
        entity = voice.mention and discourse.entity(voice.mention)
        return by_entity.setdefault(entity, voice) if entity else voice

    named = [_named_speaker(discourse, turn) for turn in turns]
    for i in reversed(range(len(turns) - 2)):
        is_exchange = all(b.start - a.end < 3 for a, b in pairwise(turns[i : i + 3]))
        if is_exchange and named[i] is None:
            named[i] = named[i + 2]
    voices: list[_Voice] = []
    recent: list[_Voice] = []
    for turn, mention in zip(turns, named, strict=True):
        if mention:
            voice = known(_Voice(mention))
        elif len(recent) == 2:
            voice = recent[0]
        else:
            voice = known(_bystander(discourse, turn, recent[0].mention if recent else None))
        recent = [*(other for other in recent if other is not voice), voice][-2:]
        voices.append(voice)
    return voices


def _bystander(discourse: Discourse, turn: Turn, party: Expression | None) -> _Voice:
    """The person whom the narration mentioned last, other than `party`."""
    taken = party and discourse.entity(party)
    last = (turn.before or turn.mentions)[-1:]
    earlier = (
        (m for m in last + discourse.before(last[0]) if m not in discourse.turn_of) if last else ()
    )
    people = (m for m in earlier if m.category == "person" and not m.is_plural)
    return _Voice(next((m for m in people if discourse.entity(m) is not taken), None))


def _subject(mentions: list[Expression]) -> Expression | None:
    subjects = [m for m in mentions if m.is_subject and m.category in ("person", "organisation")]
    return next((m for m in subjects if m.role == "topic"), subjects[-1] if subjects else None)


def _named_speaker(discourse: Discourse, turn: Turn) -> Expression | None:
    """A chat line's label, or the subject of the sentence that leads into or out of a quotation."""
    text, sentence = discourse.text, discourse.plain.sentence
    for label in turn.mentions[:1]:
        if label.start == turn.start and text.startswith((":", " :"), label.end):
            return label
    before = _subject([m for m in turn.before if m.sentence == sentence(turn.start - 2)])
    after = _subject([m for m in turn.after if m.sentence == sentence(turn.end + 1)])
    lead = text[max(turn.start - 3, 0) : turn.start].rstrip()
    if before and not lead.endswith((".", "?", "!")):
        return before
    is_reported = _QUOTATIVE.match(text, turn.end)
    return after or before or (_subject(turn.before[-3:]) if is_reported else None)


def _is_vocative(discourse: Discourse, mention: Expression) -> bool:
    is_called = _CALL.match(discourse.text, mention.end)
    return mention.category == "person" and not mention.is_plural and bool(is_called)
