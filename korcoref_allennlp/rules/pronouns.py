"""The sieves for third-person pronouns, reflexives and demonstrative phrases."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from korcoref_allennlp.rules.discourse import Chain, Discourse
from korcoref_allennlp.rules.expressions import Expression

_ROLE_WEIGHTS = {"topic": 6.0, "subject": 2.5, "object": 1.5, "none": 1.0}
_DECAY = 0.8
_ANTECEDENTS = {
    "person": ("person",),
    "people": ("person", "organisation"),
    "place": ("place", "organisation", "thing"),
    "thing": ("thing",),
}
_PARTICIPANTS = ("speaker", "listener", "we", "listeners", "reflexive")


def _salience(discourse: Discourse, mention: Expression, candidate: Expression) -> float:
    """The weight that one earlier mention lends its entity (after Lappin and Leass)."""
    distance = max(mention.sentence - candidate.sentence, 0)
    weight = _ROLE_WEIGHTS[candidate.role] * _DECAY**distance
    if discourse.turn_of.get(candidate) not in (None, discourse.turn_of.get(mention)):
        weight *= 0.2
    if candidate.pronoun and candidate.pronoun == mention.pronoun:
        weight *= 2.5
    if candidate.is_name:
        weight *= 1.5
    if distance == 0 and candidate.is_subject and mention.particle != "JKG":
        weight *= 0.2  # A sentence's own subject would be 자기.
    if mention.key == "그" and discourse.entity(candidate).gender == "female":
        weight *= 0.5
    return weight


def _join_most_salient(
    discourse: Discourse, mention: Expression, earlier: Iterable[Expression]
) -> None:
    scores: dict[Chain, float] = defaultdict(float)
    for candidate in earlier:
        if candidate.pronoun not in _PARTICIPANTS and discourse.agree(mention, candidate):
            scores[discourse.entity(candidate)] += _salience(discourse, mention, candidate)
    if scores:
        discourse.merge(mention, max(scores, key=scores.__getitem__).mentions[0])


def pronouns(discourse: Discourse) -> None:
    """A pronoun joins the most salient entity that agrees in category, number and gender."""
    topic = discourse.article_topic
    for mention in discourse.mentions:
        if mention.pronoun not in _ANTECEDENTS:
            continue
        categories = _ANTECEDENTS[mention.pronoun]
        earlier = [m for m in discourse.before(mention) if m.category in categories]
        if topic and mention.pronoun == "person" and (topic.category == "person" or not earlier):
            discourse.merge(mention, topic)
        else:
            _join_most_salient(discourse, mention, earlier)


def reflexives(discourse: Discourse) -> None:
    """자기 is the topic of its sentence, or else the last person who was a subject."""
    for mention in discourse.mentions:
        if mention.pronoun == "reflexive":
            turns = (None, discourse.turn_of.get(mention))
            people = (m for m in discourse.before(mention) if m.category == "person")
            subjects = [m for m in people if m.is_subject and discourse.turn_of.get(m) in turns]
            topics = [m for m in subjects if m.role == "topic" and m.sentence == mention.sentence]
            discourse.merge(mention, next(iter(topics or subjects), None))


def demonstratives(discourse: Discourse) -> None:
    """이 회사 joins the most salient entity of its category in the last sentences."""
    for mention in discourse.mentions:
        is_vague = discourse.dtype == "wiki" and mention.category == "thing"
        if not mention.is_demonstrative or mention.is_measure or is_vague:
            continue
        earlier = discourse.before(mention)
        if all(discourse.entity(m) is not discourse.entity(mention) for m in earlier):
            alike = (
                m for m in earlier if m.category == mention.category and m.end <= mention.start
            )
            near = (m for m in alike if mention.sentence - m.sentence <= 2)
            # A story calls its topic 그, and introduces others with 그 and a noun.
            others = (m for m in near if m.role != "topic" or not discourse.in_story)
            _join_most_salient(discourse, mention, others)
