"""The results table of Park et al. 2023 (Table 2), then the mention detection scores."""

from __future__ import annotations

from korcoref_allennlp.scoring.scorer import Scorer

_MATCHES = {"head": "head (mentions that end in the same eojeol)", "exact": "exact span"}
_CLUSTER_TITLES = {"muc": "MUC", "b3": "B³", "ceafe": "CEAF-e"}
_MENTION_TITLES = {
    "mention_exact": "exact span",
    "mention_eojeol": "first and last eojeol",
    "mention_outer": "outermost",
    "mention_inner": "inside another",
}
_HEADINGS = f"{'Prec.':>7}{'Rec.':>7}{'F1':>7}"


def table(scorer: Scorer) -> str:
    """Percentages as plain text, without a final line break."""
    scores = scorer.scores()

    def cells(name: str) -> str:
        keys = (f"{name}_precision", f"{name}_recall", name)
        return "".join(f"{100 * scores[k]:7.2f}" if k in scores else f"{'-':>7}" for k in keys)

    singletons = "kept" if scorer.singletons else "dropped"
    return "\n".join(
        [
            f"Match: {_MATCHES[scorer.match]}; singletons {singletons}",
            "",
            "".join(f"  {title:^19}  " for title in _CLUSTER_TITLES.values()) + f"{'CoNLL':>9}",
            f"{_HEADINGS}  " * len(_CLUSTER_TITLES) + f"{'Avg. F1':>9}",
            "".join(f"{cells(name)}  " for name in _CLUSTER_TITLES)
            + f"{100 * scores['conll']:9.2f}",
            "",
            f"{'All mentions':<23}{_HEADINGS}",
            *(f"  {title:<21}{cells(name)}" for name, title in _MENTION_TITLES.items()),
        ]
    )
