"""Writes an edit so that the text around it stays whole: beside its reference, or inside markup."""

from __future__ import annotations

import html
import re

from korcoref_allennlp.analysis.wrapping import HIDDEN
from korcoref_allennlp.document import Replacement
from korcoref_allennlp.rewriting.lexicon import FUSED
from korcoref_allennlp.rewriting.phrases import Phrase

# The hidden marks that come in pairs. Losing one would change the rest of the text.
_PAIRED = re.compile(r"<[^<>]+>|[*_~`]+|!?\[|\]\([^()]*\)")
_SYLLABLES = re.compile("[가-힣\u1100-\u11ff]+")


def _safe(name: str, original: str) -> str:
    """A name that the text spells with character references is written with them."""
    escaped = html.escape(name, quote=False)
    return escaped if escaped != name and name not in original else name


def annotated(phrase: Phrase, name: str, original: str) -> Replacement:
    """그(김도윤)는. The particle stays with the reference, and 그걸로 is not cut in two."""
    rest = phrase.text in FUSED and _SYLLABLES.match(original, phrase.end)
    end = rest.end() if rest else phrase.end
    text = f"{original[phrase.start : end]}({_safe(name, original)})"
    return Replacement(phrase.start, end, text, phrase.cluster)


def in_markup(
    edit: Replacement, phrase: Phrase | None, name: str, original: str, visible: str
) -> Replacement:
    """The edit with the marks that it would remove: **이 회사**는 becomes **푸른은행**은."""
    before = after = ""
    for mark in _PAIRED.finditer(original, edit.start, edit.end):
        if phrase and visible[mark.start()] == HIDDEN:
            opens = mark.end() < phrase.end and original[mark.start() - 1].isspace()
            before, after = (before + mark[0], after) if opens else (before, after + mark[0])
    opening, _, particle = edit.text.partition(name)
    return edit._replace(text=opening + before + _safe(name, original) + after + particle)
