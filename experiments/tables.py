"""Each table of the two papers, as shipped configs with the settings that a row changes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Row:
    name: str
    config: str
    # Lines of jsonnet fields, added to the config in turn. `korcoref` is the config library.
    settings: str = ""
    # Config variables that name the archive of another row.
    archives: Mapping[str, Row] = field(default_factory=dict)
    # The detector whose mentions this row is given.
    mentions: Row | None = None
    # A folder of the user's that the row cannot run without.
    needs: str | None = None

    def but(self, name: str, settings: str) -> Row:
        return replace(self, name=name, settings=f"{self.settings}\n{settings}")


@dataclass(frozen=True)
class Table:
    """Every row is compared with the first, on each of `metrics`."""

    title: str
    rows: list[Row]
    split: str = "test"
    corpus: str = "wiki"
    metrics: tuple[str, ...] = ("conll",)
    seeds: int = 1


def _vary(base: Row, setting: str, values: Iterable[object]) -> list[Row]:
    return [base.but(str(value), f"{setting}:: {value!r}") for value in values]


def _without(base: Row, feature: str) -> Row:
    return base.but(
        f"without {feature}", f"features:: [f for f in super.features if f != '{feature}']"
    )


def _detection(title: str, rows: list[Row], split: str = "dev") -> Table:
    return Table(title, rows, split, metrics=("mention_eojeol",))


OURS = Row("ours", "cpu")
PAPER = Row("as published", "paper_cpu")
SPAN_RANKER = Row("bert-coref", "baseline_bert_coref")
_SMALL_ENCODER = "encoder_options+:: {layers: 3, config_overrides+: {hidden_dropout_prob: 0}}"
# The sieves read the other features, and would mask their loss.
_SMALL = f"""{_SMALL_ENCODER}, hidden_dim:: 96, biaffine_dim:: 100, epochs:: 4
    features:: [f for f in super.features if f != 'sieves']"""
_PLAIN = "two_sentences:: false"
# A model that trains in minutes and still learns.
SMALL = OURS.but("ours", f"{_SMALL}, {_PLAIN}")
SIEVES = Row("sieves", "baseline_sieves")
RULES = Row("rules", "baseline_rule_mentions")
POINTER = Row("pointer, as published", "detector_published")
DETECTOR = Row("pointer, ours", "detector_cpu")

# Stopping this early costs about two points on dev.
_BRIEF = POINTER.but("", "epochs:: 15")
_SIZES = (50, 100, 200, 400, 800, 1600)
_RATIOS = ([9, 1, 1], [6, 1, 3], [6, 3, 1], [6, 2, 2], [7, 1, 2], [7, 2, 1], [8, 1, 1], [10, 1, 1])
_DROPOUTS = (0.1, 0, 0.3, 0.5, 0.7)
_ACTIVATIONS = [[a, b] for a in ("tanh", "sigmoid") for b in ("tanh", "sigmoid", "relu")]
_WITH_SIEVES = SMALL.but("with the sieves feature", "features+:: ['sieves']")
# Every seed's student has the same teacher.
_TEACHERS = {"KORCOREF_TEACHERS": OURS.but("teacher", f"{_PLAIN}, seed:: 13")}
_FINETUNED = Row("", "detector_finetune", archives={"KORCOREF_ARCHIVE": POINTER})
_ENCODERS = [
    SMALL.but("MiniLM", "max_pieces:: 20000"),
    SMALL.but("multilingual BERT", "encoder:: korcoref.encoders.mbert"),
    SMALL.but("XLM-R", "encoder:: korcoref.encoders.xlmr"),
    SMALL.but("KoELECTRA", "encoder:: korcoref.encoders.koelectra, max_pieces:: null"),
    replace(SMALL, needs="KORBERT").but(
        "KorBERT", "encoder:: korcoref.encoders.korbert(std.extVar('KORBERT')), max_pieces:: null"
    ),
]
_ADDITIONS = {
    "pair features": "additions+: {pair_features: false}",
    "bilinear term": "additions+: {bilinear_dim: null}",
    "mention scores": "additions+: {mention_scores: false}",
    "reranker": "additions+: {reranker: null}",
    "all antecedents": "all_antecedents: false",
    "residual": "residual: false",
    "pointing at options only": "point_everywhere: true",
}
_WORDS = "dataset_reader+: {analyzer: {type: 'korcoref_words'}}"

TABLES = {
    "default": Table(
        "The CPU config and its rivals",
        [OURS, OURS.but("without sentence pairs", _PLAIN), SIEVES, SPAN_RANKER],
    ),
    "2023": Table("The published model", [PAPER], corpus="modern"),
    "2023-2": Table(
        "Coreference systems",
        [
            SMALL,
            _WITH_SIEVES,
            SIEVES,
            Row("e2e-coref", "baseline_e2e"),
            Row("c2f-coref", "baseline_c2f"),
            SPAN_RANKER.but("bert-coref", f"{_SMALL_ENCODER}, hidden_dim:: 96, epochs:: 4"),
            Row("fast-coref w/ KD", "distilled", SMALL.settings, archives=_TEACHERS),
            Row("simple-coref", "baseline_simple_coref", _SMALL),
            Row("simple-coref w/ aug", "baseline_simple_coref_augmented", _SMALL),
        ],
        seeds=3,
    ),
    "2023-3": Table("Size of a feature's vector", _vary(SMALL, "feature_dim", _SIZES), "dev"),
    "2023-4": Table("Size of the SRU", _vary(SMALL, "hidden_dim", _SIZES), "dev"),
    "2023-5": Table("Size of the biaffine", _vary(SMALL, "biaffine_dim", _SIZES), "dev"),
    "2023-6": Table("Encoders", _ENCODERS),
    "2023-7": Table(
        "Loss ratios",
        [
            *(SMALL.but(":".join(map(str, r)), f"model+: {{loss_weights: {r}}}") for r in _RATIOS),
            SMALL,
        ],
    ),
    "2023-8": Table(
        "Components",
        [
            SMALL,
            SMALL.but("with join-score", "model+: {join_score: true}"),
            SMALL.but("without sentence module", "sentence_module:: false"),
        ],
        seeds=3,
    ),
    "2023-9": Table(
        "Features",
        [SMALL, *(_without(SMALL, f) for f in ("ner", "dep", "morp", "head_distance", "word"))],
    ),
    "additions": Table(
        "Our additions",
        [
            SMALL,
            _WITH_SIEVES,
            *(
                SMALL.but(f"without {name}", f"model+: {{{off}}}")
                for name, off in _ADDITIONS.items()
            ),
            SMALL.but(
                "without all", "\n".join(f"model+: {{{off}}}" for off in _ADDITIONS.values())
            ),
        ],
    ),
    "2017-4": _detection("Criteria", _vary(_BRIEF, "criterion", ("Md3", "Md0", "Md1", "Md2"))),
    "2017-5": _detection("Optimizers", _vary(_BRIEF, "optimizer", ("momentum", "rmsprop"))),
    "2017-6": _detection("Activations", _vary(_BRIEF, "activations", _ACTIVATIONS)),
    "2017-7": _detection("Scorers", _vary(_BRIEF, "scorer", ("concat2", "concat"))),
    "2017-8": _detection("Dropout", _vary(_BRIEF, "dropout", _DROPOUTS)),
    "2017-9": _detection(
        "Hidden sizes", _vary(_BRIEF, "hidden_dims", ([2 * n, n] for n in _SIZES[:-1]))
    ),
    "2017-10": _detection("Size of a word's vector", _vary(_BRIEF, "embedding_dim", _SIZES[:3])),
    "2017-11": _detection("Fine-tuning", [POINTER, *_vary(_FINETUNED, "dropout", _DROPOUTS)]),
    "2017-12": Table(
        "Mention detectors",
        [POINTER, DETECTOR, RULES, Row("BiLSTM-CRF", "baseline_crf")],
        corpus="nested",
        metrics=("mention_exact", "mention_outer", "mention_inner_recall", "mention_eojeol"),
    ),
    # SemEval 2010 is not free, so the English corpus is the user's own.
    "2017-13": Table(
        "English",
        [POINTER.but("pointer, on words", f"criterion:: 'Md0', {_WORDS}")],
        corpus="english",
        metrics=("mention_exact", "mention_outer"),
    ),
    "2017-14": Table(
        "The sieves over each detector's mentions",
        [replace(SIEVES, name=d.name, mentions=d) for d in (RULES, POINTER, DETECTOR)],
    ),
}
