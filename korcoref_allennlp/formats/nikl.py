"""The coreference JSON of the National Institute of Korean Language (모두의 말뭉치)."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from korcoref_allennlp.document import Document, InputError, Labelled, Morpheme, Omitted, Span
from korcoref_allennlp.formats import json_values as values
from korcoref_allennlp.formats.json_values import Object
from korcoref_allennlp.formats.layers import Sentence, joined_analysis, place_morphemes
from korcoref_allennlp.formats.registry import reads
from korcoref_allennlp.formats.source import Losses, Result, Source, distinct
from korcoref_allennlp.formats.table import TextBuilder


@reads("nikl", shared=(".json",))
def read(source: Source) -> Iterator[Result]:
    corpus = values.parse(source, (1, source.text()))
    for position, item in enumerate(values.field(corpus, "document", list), 1):
        # The JSON parser gives no line numbers, so a document is named by its place in the list.
        yield source.attempt(f"document {position}", _document, item, position, source.losses)


def _document(item: object, position: int, losses: Losses) -> Document:
    obj = values.expect(item, dict, "a document")
    builder = TextBuilder()
    sentences: dict[str, Sentence] = {}
    for entry in values.field(obj, "sentence", list):
        sentence = values.expect(entry, dict, "a sentence")
        name = str(values.identifier(sentence, "id", None))
        form = values.field(sentence, "form", str)
        if name in sentences:
            raise InputError(f"the sentence id {name} is repeated or missing")
        try:
            sentences[name] = _sentence(sentence, form, builder.add(form)[0], losses)
        except InputError as error:
            raise InputError(f"in the sentence {name}, {error.cause}") from None
        builder.end_sentence()
    text = builder.text
    analysis = joined_analysis(list(sentences.values()), text, losses)
    document = Document(text, values.identifier(obj, "id", position), analysis=analysis)
    omitted = _omitted(obj, sentences, losses)
    if values.optional(obj, "CR", list) is None:
        if omitted is None:
            return document
        # Its other mentions are unmarked, which must not teach that there are none.
        document = replace(document, extra={"partial": True})
    entities = [_mentions(entity, sentences, losses) for entity in values.objects(obj, "CR")]
    groups = distinct(entities, losses)
    by_end = {span[1]: span for group in groups for span in sorted(group)}
    omitted = omitted and [
        item._replace(antecedent=by_end.setdefault(item.antecedent[1], item.antecedent))
        for item in omitted
    ]
    alone = set(by_end.values()).difference(*groups)
    return document.with_clusters([*groups, *([span] for span in alone)]).with_omitted(omitted)


def _omitted(obj: Object, sentences: dict[str, Sentence], losses: Losses) -> list[Omitted] | None:
    """`ZA` is on the document in the 2020 release, and on each sentence in that of 2025."""
    holders = [holder for holder in [obj, *obj["sentence"]] if holder.get("ZA") is not None]
    omitted = []
    for holder, entry in ((h, e) for h in holders for e in values.objects(h, "ZA")):
        predicate = {"sentence_id": holder.get("id"), **values.field(entry, "predicate", dict)}
        if "word_id" in predicate:
            words = (
                w for w in values.objects(holder, "word") if w.get("id") == predicate["word_id"]
            )
            predicate = {**next(words, {}), **predicate}
        arguments = [(item, item) for item in values.objects(entry, "antecedent")]
        for item in values.objects(entry, "ellipsis"):
            given = item.get("antecedent")
            last = given[-1] if isinstance(given, list) and given else given or {}
            arguments.append(
                (values.field(item, "restored", dict), values.expect(last, dict, "`antecedent`"))
            )
        word = _zero_span(predicate, sentences)
        for kind, antecedent in arguments:
            span = _zero_span(antecedent, sentences)
            if word and span:
                omitted.append(Omitted(*word, span, str(kind.get("type") or "subject").lower()))
            else:
                losses["omitted arguments dropped for not being in the text"] += 1
    return omitted if holders else None


def _zero_span(item: Object, sentences: dict[str, Sentence]) -> Span | None:
    """Offsets come first here, since a form may be restored: 저 for 제."""
    sentence = sentences.get(str(item.get("sentence_id")))
    if sentence is None:
        return None
    start, end = values.optional(item, "begin", int), values.optional(item, "end", int)
    if start is None or end is None or not 0 <= start < end <= len(sentence.text):
        form = values.optional(item, "form", str) or ""
        start = sentence.text.rfind(form) if form else -1
        end = start + len(form)
    return None if start < 0 else (sentence.offset + start, sentence.offset + end)


def _mentions(entity: Object, sentences: dict[str, Sentence], losses: Losses) -> Iterator[Span]:
    for item in values.optional(entity, "mention", list) or [None]:
        mention = {} if item is None else values.expect(item, dict, "a mention")
        sentence = sentences.get(str(mention.get("sentence_id")))
        span = sentence and _locate(mention, sentence.text, sentence.offset, "mentions", losses)
        if span:
            yield span
        elif sentence is None:
            losses["mentions dropped for being null or in no sentence"] += 1


def _locate(item: Object, sentence: str, offset: int, kind: str, losses: Losses) -> Span | None:
    """The item's span. Where its form and offsets disagree, the form's nearest occurrence."""
    form = values.optional(item, "form", str)
    start, end = values.optional(item, "begin", int), values.optional(item, "end", int)
    if start is None or end is None or start < 0:
        losses[f"{kind} dropped for having no offsets"] += 1
        return None
    if start < end <= len(sentence) and form in (None, sentence[start:end]):
        return offset + start, offset + end
    found = [match.start() for match in re.finditer(re.escape(form), sentence)] if form else []
    if not form or not found:
        losses[f"{kind} dropped for not being in their sentence"] += 1
        return None
    losses[f"{kind} moved to where their form is"] += 1
    nearest = offset + min(found, key=lambda at: abs(at - start))
    return nearest, nearest + len(form)


def _sentence(obj: Object, form: str, offset: int, losses: Losses) -> Sentence:
    words: dict[int, Span | None] = {
        values.field(word, "id", int): _locate(word, form, offset, "words", losses)
        for word in values.objects(obj, "word")
    } or {
        number: (offset + word.start(), offset + word.end())
        for number, word in enumerate(re.finditer(r"\S+", form), 1)
    }

    def word_of(item: Object) -> Span | None:
        if (number := values.field(item, "word_id", int)) not in words:
            raise InputError(f"there is no word {number}")
        return words[number]

    tagged: dict[Span, list[tuple[str, str]]] = defaultdict(list)
    for item in sorted(values.objects(obj, "morpheme"), key=_position):
        if span := word_of(item):
            tagged[span].append((values.field(item, "form", str), values.field(item, "label", str)))
    morphemes: list[Morpheme] = []
    for (start, end), pairs in sorted(tagged.items()):
        morphemes += place_morphemes(form[start - offset : end - offset], start, pairs)
    dependencies = [
        Labelled(*span, values.field(item, "label", str))
        for item in values.objects(obj, "DP")
        if (span := word_of(item))
    ]
    layer = "ne" if "ne" in obj else "NE"
    entities = [
        Labelled(*span, values.field(item, "label", str))
        for item in values.objects(obj, layer)
        if (span := _locate(item, form, offset, "named entities", losses))
    ]
    if None in words.values():
        morphemes, dependencies = [], []
    has_entities = obj.get(layer) is not None
    return Sentence(form, offset, morphemes, dependencies, entities if has_entities else None)


def _position(morpheme: Object) -> int:
    return values.optional(morpheme, "position", int) or 0
