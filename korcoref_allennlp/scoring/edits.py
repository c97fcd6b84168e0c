"""Whether a prediction's edits write the right names, by the gold clusters.

A reference is a gold pronoun, demonstrative phrase, time such as 이날, or surname with a title,
whose entity has a mention that says more. An edit is right when it ends in the eojeol of a gold
mention, and its name is most like a name of that mention's entity. An inserted subject is right
when gold omits that entity in the same sentence.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache

from korcoref_allennlp.analysis.interfaces import complete
from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.analysis.speech import split_before_quotations
from korcoref_allennlp.document import Document, Replacement
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader
from korcoref_allennlp.scoring.alignment import Eojeols

_LEAST_LIKENESS = 0.5
# That of a name which is some whole words of the gold one.
_PART_LIKENESS = 0.75


def _likeness(name: str, gold: str) -> float:
    part = f" {name} " in f" {gold} " or f" {name}씨 " in f" {gold} "
    return max(SequenceMatcher(None, name, gold).ratio(), _PART_LIKENESS * part)


def _names(phrases: Sequence[Phrase]) -> set[str]:
    """윤모씨 is a name too, where the text gives no fuller one."""
    nouns = {phrase.text for phrase in phrases if phrase.kind is Kind.NOUN}
    initials = {word[0] for noun in nouns for word in noun.split() if 1 < len(word) < 5}
    return nouns | {p.text for p in phrases if p.kind is Kind.TITLE and p.text[0] not in initials}


class Judge:
    """One gold document's answers."""

    def __init__(self, gold: Document) -> None:
        analysis = split_before_quotations(gold.text, complete(gold, KiwiAnalyzer()))
        reader, self._eojeols = PhraseReader(gold.text, analysis), Eojeols(gold.text)
        self._starts = [start for start, _ in analysis.sentences or ()]
        entities = [reader.read(group, i) for i, group in enumerate(gold.groups)]
        self._names = list(map(_names, entities))
        self._by_letter: dict[str, set[int]] = defaultdict(set)
        self._by_eojeol: dict[int, list[Phrase]] = defaultdict(list)
        for phrase in (phrase for phrases in entities for phrase in phrases):
            self._by_eojeol[self._eojeols.at(phrase.end - 1)].append(phrase)
        for number, names in enumerate(self._names):
            for letter in "".join(names).replace(" ", ""):
                self._by_letter[letter].add(number)
        self.references = {
            phrase[:2]
            for phrases, names in zip(entities, self._names, strict=True)
            for phrase in phrases
            if phrase.kind not in (Kind.NOUN, Kind.PERSONAL)
            and phrase.text not in names
            and any(name not in phrase.text for name in names)
        }
        entity_of = {span: i for i, group in enumerate(gold.groups) for span in group}
        self.subjects = {
            bisect_right(self._starts, item.start): entity
            for item in gold.omitted or ()
            if item.role == "subject" and self._names[entity := entity_of[item.antecedent]]
        }
        self.knows_subjects = gold.omitted is not None
        self._named = cache(self._entities_named)

    def _entities_named(self, name: str) -> set[int]:
        near = set().union(*(self._by_letter.get(letter, ()) for letter in name))
        scores = {i: max(_likeness(name, gold) for gold in self._names[i]) for i in near}
        best = max([_LEAST_LIKENESS, *scores.values()])
        return {i for i, score in scores.items() if score >= best}

    def answer(self, edit: Replacement) -> tuple[int, ...] | None:
        """The gold mention's span, or the subject's sentence, that a right edit stands for."""
        if edit.start == edit.end:
            sentence = bisect_right(self._starts, edit.start)
            return (sentence,) if self.subjects.get(sentence) in self._named(edit.name) else None
        for phrase in self._by_eojeol.get(self._eojeols.at(edit.end - 1), ()):
            overlaps = phrase.start < edit.end and edit.start < phrase.end
            if overlaps and phrase.cluster in self._named(edit.name):
                return phrase.start, phrase.end
        return None


class EditScorer:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def add(self, gold: Document | Judge, edits: Sequence[Replacement]) -> None:
        """Insertions count only where gold says which subjects are omitted."""
        judge = gold if isinstance(gold, Judge) else Judge(gold)
        self._count("edits", judge, (e for e in edits if e.start < e.end), judge.references)
        if judge.knows_subjects:
            wanted = {(sentence,) for sentence in judge.subjects}
            self._count("subject_edits", judge, (e for e in edits if e.start == e.end), wanted)

    def _count(self, name: str, judge: Judge, edits: Iterable[Replacement], wanted: set) -> None:
        answers = [judge.answer(edit) for edit in edits]
        self.counts[f"{name} made"] += len(answers)
        self.counts[f"{name} right"] += sum(answer is not None for answer in answers)
        self.counts[f"{name} wanted"] += len(wanted)
        self.counts[f"{name} found"] += len(wanted.intersection(answers))

    def scores(self) -> dict[str, float]:
        """From 0 to 1. A bare name is F1."""
        scores, counts = {}, self.counts
        for name in ("edits", "subject_edits"):
            precision = counts[f"{name} right"] / (counts[f"{name} made"] or 1)
            recall = counts[f"{name} found"] / (counts[f"{name} wanted"] or 1)
            scores[name] = 2 * precision * recall / (precision + recall or 1)
            scores |= {f"{name}_precision": precision, f"{name}_recall": recall}
        return scores
