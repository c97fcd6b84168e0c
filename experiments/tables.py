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
    # Chooses each row's link threshold on dev, and also reports its edits and its speed.
    tuned: bool = False


def _vary(base: Row, setting: str, values: Iterable[object]) -> list[Row]:
    return [base.but(str(value), f"{setting}:: {value!r}") for value in values]


def _without(base: Row, feature: str) -> Row:
    return base.but(
        f"without {feature}", f"features:: [f for f in super.features if f != '{feature}']"
    )


def _detection(title: str, rows: list[Row], split: str = "dev") -> Table:
    return Table(title, rows, split, metrics=("mention_eojeol",))


def _layers(count: int) -> str:
    """Lower layers stay as they were pretrained only in a deep encoder."""
    options = f"layers: {count}, frozen_layers: {2 * (count > 4)}"
    return f"encoder_options+:: {{{options}, config_overrides+: {{hidden_dropout_prob: 0}}}}"


def _on_modern(title: str, rows: list[Row], split: str = "test") -> Table:
    return Table(title, rows, split, "modern", tuned=True)


OURS = Row("ours", "cpu")
PAPER = Row("as published", "paper_cpu")
SPAN_RANKER = Row("bert-coref", "baseline_bert_coref")
_EQUAL_TIME = """epochs:: 1
    trainer+: {callbacks: [{type: 'korcoref_time_limit', minutes: 15}]}
    trainer+: {learning_rate_scheduler:: null}"""
_LIKE_PAPER = f"{_layers(3)}\n{_EQUAL_TIME}"
TIMED = Row("ours", "modern_cpu", _LIKE_PAPER)
SIEVES = Row("sieves", "baseline_sieves")
RULES = Row("rules", "baseline_rule_mentions")
# The bundled entity tagger learned from KONNE's own spans, so on that corpus it helps the rules.
_UNTAGGED = RULES.but("rules, without the entity tagger", "reader_options:: {entity_tagger:: null}")
POINTER = Row("pointer, as published", "detector_published")
DETECTOR = Row("pointer, ours", "detector_cpu")

# Stopping this early costs about two points on dev.
_BRIEF = POINTER.but("", "epochs:: 15")
_SIZES = (50, 100, 200, 400, 800, 1600)
_RATIOS = ([9, 1, 1], [6, 1, 3], [6, 3, 1], [6, 2, 2], [7, 1, 2], [7, 2, 1], [8, 1, 1], [10, 1, 1])
_DROPOUTS = (0.1, 0, 0.3, 0.5, 0.7)
_ACTIVATIONS = [[a, b] for a in ("tanh", "sigmoid") for b in ("tanh", "sigmoid", "relu")]
_FINETUNED = Row("", "detector_finetune", archives={"KORCOREF_ARCHIVE": POINTER})
_ENCODERS = [
    TIMED.but("MiniLM", ""),
    TIMED.but("multilingual BERT", "encoder:: korcoref.encoders.mbert"),
    TIMED.but("XLM-R", "encoder:: korcoref.encoders.xlmr"),
    TIMED.but("MiniLM, 8 layers", _layers(8)),
    TIMED.but("KoELECTRA", "encoder:: korcoref.encoders.koelectra, max_pieces:: null"),
    replace(TIMED, needs="KORBERT").but(
        "KorBERT", "encoder:: korcoref.encoders.korbert(std.extVar('KORBERT')), max_pieces:: null"
    ),
]
# Each row reads its documents once, after the bundled model's first stage.
_SECOND = Row("", "bundled_second", archives={"KORCOREF_ARCHIVE": Row("", "bundled_first")})
_CURVE = [
    _SECOND.but(str(count), f"augmentation+:: {{share: {count / 2832:.3f}}}")
    for count in (600, 1200, 2400)
]
_ECMT = "corpus+:: {train+: [korcoref.corpus('wiki').train {share: 1, hide_dtype: 0, copies: 3}]}"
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
        [OURS, OURS.but("without sentence pairs", "two_sentences:: false"), SIEVES, SPAN_RANKER],
    ),
    "2023": _on_modern("The published model", [PAPER]),
    "2023-2": _on_modern(
        "Coreference systems at equal training time",
        [
            TIMED,
            SPAN_RANKER.but("bert-coref", _LIKE_PAPER),
            PAPER.but("as published", _EQUAL_TIME),
            TIMED.but("simple-coref", "sentence_module:: false"),
            TIMED.but(
                "simple-coref w/ aug",
                "sentence_module:: false, augmentation+:: {two_sentences: true}",
            ),
            replace(TIMED, archives={"KORCOREF_TEACHERS": Row("", "modern_cpu")}).but(
                "fast-coref w/ KD", "dataset_reader+: {teachers: [std.extVar('KORCOREF_TEACHERS')]}"
            ),
            Row("e2e-coref", "baseline_e2e", _EQUAL_TIME),
            Row("c2f-coref", "baseline_c2f", _EQUAL_TIME),
            SIEVES,
        ],
    ),
    "2023-3": _on_modern("Size of a feature's vector", _vary(PAPER, "feature_dim", _SIZES), "dev"),
    "2023-4": _on_modern("Size of the SRU", _vary(PAPER, "hidden_dim", _SIZES), "dev"),
    "2023-5": _on_modern("Size of the biaffine", _vary(PAPER, "biaffine_dim", _SIZES), "dev"),
    "2023-6": _on_modern("Encoders at equal training time", _ENCODERS, "dev"),
    "2023-7": _on_modern(
        "Loss ratios",
        [PAPER.but(":".join(map(str, r)), f"model+: {{loss_weights: {r}}}") for r in _RATIOS],
    ),
    "2023-8": _on_modern(
        "Components",
        [
            PAPER,
            PAPER.but("with join-score", "model+: {join_score: true}"),
            PAPER.but("without sentence module", "sentence_module:: false"),
        ],
    ),
    "2023-9": _on_modern(
        "Features",
        [PAPER, *(_without(PAPER, f) for f in ("word", "ner", "dep", "morp", "head_distance"))],
    ),
    "additions": _on_modern(
        "Our additions",
        [
            TIMED,
            _without(TIMED, "sieves"),
            *(
                TIMED.but(f"without {name}", f"model+: {{{off}}}")
                for name, off in _ADDITIONS.items()
            ),
        ],
        "dev",
    ),
    "curve": _on_modern("Labelled documents", _CURVE, "dev"),
    "ecmt": _on_modern(
        "Training on ECMT too", [_CURVE[0], _CURVE[0].but("with ECMT", _ECMT)], "dev"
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
        [POINTER, DETECTOR, RULES, _UNTAGGED, Row("BiLSTM-CRF", "baseline_crf")],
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
