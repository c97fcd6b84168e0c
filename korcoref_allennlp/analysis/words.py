"""An analyzer for languages that need no morphology."""

from __future__ import annotations

import re

from korcoref_allennlp.analysis.interfaces import Analyzer
from korcoref_allennlp.document import Analysis, Morpheme


class WordAnalyzer(Analyzer):
    """Each word is a candidate noun, each symbol stands alone, and each line is a sentence."""

    def analyse(self, text: str) -> Analysis:
        return Analysis(
            tuple(line.span() for line in re.finditer(r"\S[^\r\n]*", text)),
            tuple(
                Morpheme(*token.span(), token[0], "NNG" if token[1] else "SW")
                for token in re.finditer(r"(\w+)|\S", text)
            ),
        )
