"""The results table of Park et al. 2023 (Table 2), then the mention detection scores."""

from __future__ import annotations

from collections.abc import Mapping

from korcoref_allennlp.scoring.counting import CLUSTER_METRICS, MENTION_METRICS
from korcoref_allennlp.scoring.scorer import Scorer

_MATCHES = {
    "head": "head (mentions that end in the same eojeol)",
    "exact": "exact span",
    "corefud": "CorefUD's head match",
}
_HEADINGS = f"{'Prec.':>7}{'Rec.':>7}{'F1':>7}"


def table(scorer: Scorer, edits: Mapping[str, float] | None = None) -> str:
    """Percentages as plain text, without a final line break. `edits` are an `EditScorer`'s."""
    scores = {**scorer.scores(), **(edits or {})}
    further = {"omitted": "Omitted subjects"} if scorer.has_omitted else {}
    if edits:
        inserted = {"subject_edits": "Inserted subjects"} if further else {}
        further |= {"edits": "Edits", **inserted}

    def cells(name: str) -> str:
        keys = (f"{name}_precision", f"{name}_recall", name)
        return "".join(f"{100 * scores[k]:7.2f}" if k in scores else f"{'-':>7}" for k in keys)

    singletons = "kept" if scorer.singletons else "dropped"
    return "\n".join(
        [
            f"Match: {_MATCHES[scorer.match]}; singletons {singletons}",
            "",
            "".join(f"  {title:^19}  " for title, _ in CLUSTER_METRICS.values()) + f"{'CoNLL':>9}",
            f"{_HEADINGS}  " * len(CLUSTER_METRICS) + f"{'Avg. F1':>9}",
            "".join(f"{cells(name)}  " for name in CLUSTER_METRICS)
            + f"{100 * scores['conll']:9.2f}",
            "",
            f"{'All mentions':<23}{_HEADINGS}",
            *(f"  {title:<21}{cells(name)}" for name, title in MENTION_METRICS.items()),
            *(f"{title:<23}{cells(name)}" for name, title in further.items()),
        ]
    )
