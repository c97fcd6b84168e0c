"""One response of ETRI's language analyzer.

Words are found by their `text`. `position` counts bytes across sentences, and is not needed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from korcoref_allennlp.document import Document, InputError, Labelled, Morpheme, Span
from korcoref_allennlp.formats import json_values as values
from korcoref_allennlp.formats.json_values import Object
from korcoref_allennlp.formats.layers import Sentence, joined_analysis, place_morphemes
from korcoref_allennlp.formats.registry import reads
from korcoref_allennlp.formats.source import Result, Source, distinct


@reads("etri", shared=(".json",))
def read(source: Source) -> Iterator[Result]:
    yield source.attempt(1, _document, source, values.parse(source, (1, source.text())))


def _document(source: Source, response: Object) -> Document:
    if "reason" in response and not response.get("return_object"):
        raise InputError(f"the analyzer answered with an error: {response['reason']}")
    obj = values.optional(response, "return_object", dict) or response
    parts: list[str] = []
    length = 0
    sentences: list[Sentence] = []
    words: dict[int, list[Span]] = {}
    for entry in values.field(obj, "sentence", list):
        sentence = values.expect(entry, dict, "a sentence")
        number, form = values.field(sentence, "id", int), values.field(sentence, "text", str)
        if number in words:
            raise InputError(f"the sentence id {number} is repeated")
        gap = "\n" if parts and parts[-1][-1:].strip() and form[:1].strip() else ""
        try:
            words[number] = _words(sentence, form, length + len(gap))
            sentences.append(_sentence(sentence, form, length + len(gap), words[number]))
        except InputError as error:
            raise InputError(f"in the sentence {number}, {error.cause}") from None
        parts.append(gap + form)
        length += len(parts[-1])
    text = "".join(parts)
    if not any(sentence.dependencies or sentence.named_entities for sentence in sentences):
        # A layer that was not asked for comes back as an empty list.
        sentences = [sentence._replace(named_entities=None) for sentence in sentences]
    document = Document(text, source.name, analysis=joined_analysis(sentences, text, source.losses))
    groups = []
    for entity in values.objects(obj, "entity"):
        spans = [_mention(mention, text, words) for mention in values.objects(entity, "mention")]
        source.losses["mentions dropped for not being at their words"] += spans.count(None)
        groups.append([span for span in spans if span])
    return document.with_clusters(distinct(groups, source.losses)) if groups else document


def _words(sentence: Object, form: str, offset: int) -> list[Span]:
    texts = [values.field(word, "text", str) for word in values.objects(sentence, "word")]
    spans, end = [], 0
    for word in texts or form.split():
        if (start := form.find(word, end)) < 0:
            raise InputError(f"the word {word!r} is not in the text")
        end = start + len(word)
        spans.append((offset + start, offset + end))
    return spans


def _sentence(obj: Object, form: str, offset: int, words: list[Span]) -> Sentence:
    tagged = [
        (values.field(item, "lemma", str), values.field(item, "type", str))
        for item in values.objects(obj, "morp")
    ]

    def ids(item: Object) -> slice:
        first, last = values.field(item, "begin", int), values.field(item, "end", int)
        if not 0 <= first <= last < len(tagged):
            raise InputError(f"there are no morphemes {first} to {last}")
        return slice(first, last + 1)

    morphemes: list[Morpheme] = []
    for item, (start, end) in zip(values.objects(obj, "word"), words, strict=False):
        if tagged:
            word = form[start - offset : end - offset]
            morphemes += place_morphemes(word, start, tagged[ids(item)])
    if len(morphemes) != len(tagged):
        raise InputError(f"the words hold {len(morphemes)} of the {len(tagged)} morphemes")
    entities = [
        Labelled(covered[0].start, covered[-1].end, values.field(item, "type", str))
        for item in values.objects(obj, "NE")
        for covered in [morphemes[ids(item)]]
    ]
    dependencies = []
    for item in values.objects(obj, "dependency"):
        if not 0 <= (number := values.field(item, "id", int)) < len(words):
            raise InputError(f"there is no word {number}")
        dependencies.append(Labelled(*words[number], values.field(item, "label", str)))
    return Sentence(form, offset, morphemes, dependencies, entities)


def _mention(mention: Object, text: str, words: dict[int, list[Span]]) -> Span | None:
    """The mention's `text` within its words, whether `end_eid` is its last word or the next."""
    sentence = words.get(values.field(mention, "sent_id", int), [])
    first, last = (values.field(mention, key, int) for key in ("start_eid", "end_eid"))
    pattern = r"\s+".join(map(re.escape, values.field(mention, "text", str).split()))
    if not (pattern and 0 <= first < len(sentence) and first <= last <= len(sentence)):
        return None
    covered = sentence[first : last + 1]
    match = re.compile(pattern).search(text, covered[0][0], covered[-1][1])
    return match.span() if match and match.start() < covered[0][1] else None
