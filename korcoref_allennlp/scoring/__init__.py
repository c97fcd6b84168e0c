"""MUC, B³, CEAF-e, their CoNLL mean, and mention detection scores."""

from korcoref_allennlp.scoring.alignment import MATCHES, align
from korcoref_allennlp.scoring.bootstrap import Difference, paired_bootstrap
from korcoref_allennlp.scoring.pairing import pair_documents
from korcoref_allennlp.scoring.report import table
from korcoref_allennlp.scoring.scorer import Scorer, scores_from

__all__ = [
    "MATCHES",
    "Difference",
    "Scorer",
    "align",
    "pair_documents",
    "paired_bootstrap",
    "scores_from",
    "table",
]
