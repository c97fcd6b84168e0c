"""Hides markup, decoration and hard wraps, in a text of the same length and so the same offsets.

Version 2 of the features reads this text, so what is hidden here never changes.
"""

from __future__ import annotations

import html
import re

from korcoref_allennlp.analysis.wrapping import HIDDEN, unwrapped

_BLOCKS = "p|br|div|li|ul|ol|h[1-6]|tr|td|th|table|tbody|thead|blockquote|section|article|hr"
_BLOCKS += (
    "|html|body|main|header|footer|nav|aside|figure|figcaption|title|head|meta|link|pre|d[ltd]"
)
_INLINE = "a|b|i|u|s|em|strong|span|font|sup|sub|small|mark|code|img|abbr|cite|del|ins"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+)){0,30}\s*/?"""
_EMOJI = "\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_MARKUP = re.compile(
    # What a browser does not show. Each stops at the next of its kind, to keep the search linear.
    r"(?is:<(script|style)\b(?:(?!<\1\b).)*?</\1>|<!--(?:(?!<!--).)*?-->|<!doctype[^<>]*>)"
    # A footnote's mark.
    r"|(?<![\dA-Za-z])(?:(?i:<sup>)[\d\[\](),*]{1,8}(?i:</sup>)|[¹²³⁰⁴-⁹]{1,3})"
    rf"|(?P<block></?(?i:{_BLOCKS}){_ATTRIBUTES}>)"
    rf"|</?(?i:{_INLINE}){_ATTRIBUTES}>"
    r"|(?P<reference>&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[\da-fA-F]{1,5});)"
    # Headings, quoted blocks and bullets. Rings may mask a name, as in ○○씨.
    r"|(?<![^\n])[ \t]{0,8}(?:(?:#{1,6}|[>*+\-·ㆍ○●]) |[▲△▶▷►■□◆◇•※◦▪‣](?![△□◇]))"
    rf"|(?P<emoji>[{_EMOJI}])"
    # The age in 박모(32)씨.
    r"|(?<=\w)\((?:[남여][·,] ?)?\d{1,3}세?(?:[·,] ?\w{1,6})?\)(?= ?[씨군양])"
)
# Each has its visible text as the group `text`. Asterisks after a letter mask a name: 정**.
_AROUND = (
    re.compile(r"!?\[(?P<text>[^\[\]\n]{1,200})\]\((?:https?:|[/#.])[^()\s]{0,500}\)"),
    re.compile(r"(?<![\w*])(\*{1,3})(?![\s*씨])(?P<text>[^*\n]{1,300})(?<!\s)\1(?!\*)"),
    re.compile(r"(?<![\w~`])(__|~~|`)(?![\s_~`])(?P<text>[^_~`\n]{1,300})(?<!\s)\1"),
)


def _blank(found: re.Match[str]) -> str:
    shown = "\n" if found["block"] else " " if found["emoji"] else ""
    if found["reference"]:
        shown = html.unescape(found[0])
    return shown.ljust(len(found[0]), HIDDEN)


def _inner(found: re.Match[str]) -> str:
    before = HIDDEN * (found.start("text") - found.start())
    return (before + found["text"]).ljust(len(found[0]), HIDDEN)


def readable(text: str) -> str:
    """`text` with each hidden character replaced by one that `normalise` drops."""
    text = _MARKUP.sub(_blank, text)
    for pattern in _AROUND:
        text = pattern.sub(_inner, text)
    return unwrapped(text)
