"""The jsonlines of e2e-coref: sentences of tokens, and clusters of inclusive token ranges."""

from __future__ import annotations

import re
from collections.abc import Iterator

from korcoref_allennlp.document import Analysis, Document, InputError, Morpheme, Span
from korcoref_allennlp.formats import json_values as values
from korcoref_allennlp.formats.json_values import Object
from korcoref_allennlp.formats.registry import reads
from korcoref_allennlp.formats.source import Result, Source, distinct
from korcoref_allennlp.formats.table import TextBuilder

_TAGGED = re.compile(r"(.+)/([A-Za-z][A-Za-z_-]{0,9})", re.DOTALL)
_SEJONG = re.compile(
    "NN[GPB]|N[PR]|V[VAX]|VC[PN]|MM|MA[GJ]|IC|JK[SCGOBVQ]|J[XC]|E[PFC]|ET[NM]|XPN|XS[NVA]|XR"
    "|S[FPSEOWLHN]"
)
# An ending such as ㄴ joins the syllable before it only when spelled as a final consonant.
_FINALS = str.maketrans("ㄴㄹㅁㅂㅆ", "\u11ab\u11af\u11b7\u11b8\u11bb")


@reads("e2e", ".jsonlines", shared=(".jsonl",))
def read(source: Source) -> Iterator[Result]:
    return values.read_objects(source, lambda obj, position: _document(source, obj, position))


def _document(source: Source, obj: Object, position: int) -> Document:
    if "subtoken_map" in obj:
        raise InputError("`sentences` holds subwords: give the file from before they were split")
    sentences = [
        [values.expect(token, str, "a token") for token in values.expect(s, list, "a sentence")]
        for s in values.field(obj, "sentences", list)
    ]
    tagged = _tagged([token for sentence in sentences for token in sentence])
    builder = TextBuilder()
    tokens: list[Span] = []
    bounds: list[Span] = []
    for sentence in filter(None, sentences):
        if tagged:
            text, spans = _spell(tagged[len(tokens) : len(tokens) + len(sentence)])
            offset, end = builder.add(text)
            tokens += [(offset + start, offset + stop) for start, stop in spans]
        else:
            tokens += map(builder.add, sentence)
            offset, end = tokens[-len(sentence)][0], tokens[-1][1]
        bounds.append((offset, end))
        builder.end_sentence()
    morphemes = tuple(Morpheme(*span, *pair) for span, pair in zip(tokens, tagged, strict=False))
    analysis = Analysis(tuple(bounds), morphemes or None) if source.file_tags else Analysis()
    document = Document(
        builder.text, values.identifier(obj, "doc_key", position), analysis=analysis
    )

    source.losses["documents whose `predicted_clusters` were not read"] += (
        "predicted_clusters" in obj
    )
    clusters = values.optional(obj, "clusters", list)
    if clusters is None:
        return document
    groups = []
    for cluster in clusters:
        spans = [_span(item, tokens) for item in values.expect(cluster, list, "a cluster")]
        groups.append([(start, end) for start, end in spans if start < end])
        source.losses["mentions of no characters dropped"] += len(spans) - len(groups[-1])
    return document.with_clusters(distinct(groups, source.losses))


def _tagged(tokens: list[str]) -> list[tuple[str, str]]:
    """The (form, tag) of each token, or nothing if they are plain words such as km/h."""
    matches = [_TAGGED.fullmatch(token) for token in tokens]
    pairs = [(match[1], match[2]) for match in matches if match]
    if 2 * len(pairs) <= len(tokens):
        return []
    if len(pairs) < len(tokens):
        raise InputError(f"the token {tokens[matches.index(None)]!r} lacks the /TAG of the others")
    return pairs


def _span(item: object, tokens: list[Span]) -> Span:
    first, last = values.span(item, "a mention")
    if not 0 <= first <= last < len(tokens):
        raise InputError(f"the mention [{first}, {last}] is outside the {len(tokens)} tokens")
    return tokens[first][0], tokens[last][1]


def _spell(tagged: list[tuple[str, str]]) -> tuple[str, list[Span]]:
    """A sentence with the spaces and contractions that its morphemes imply, and their spans."""
    from korcoref_allennlp.analysis.kiwi import join_morphemes  # no other format loads Kiwi

    known = [
        (
            form.translate(_FINALS) if tag[0] in "EJ" else form,
            tag if _SEJONG.fullmatch(tag) else "NNG",
        )
        for form, tag in ((form, tag.upper()) for form, tag in tagged)
    ]
    try:
        return join_morphemes(known)
    except ValueError as error:
        raise InputError(f"the morphemes cannot be joined into text: {error}") from None
