import runpy
import sys

import pytest

from korcoref_allennlp import Resolver, formats
from korcoref_allennlp.scoring import Scorer
from tests import tiny

EXAMPLES = tiny.ROOT / "examples"


@pytest.fixture
def train(encoder, tmp_path, monkeypatch):
    """Trains an example as it is, from another folder."""
    from allennlp.common import Params

    monkeypatch.chdir(tmp_path)
    variables = {"ENCODER": encoder, "ENCODER_DIM": str(tiny.DIM)}

    def train(name):
        params = Params.from_file(EXAMPLES / f"{name}.jsonnet", ext_vars=variables)
        return tiny.train(params.as_dict(quiet=True), tmp_path / name)

    return train


def predictor(path):
    from allennlp.models.archival import load_archive
    from allennlp.predictors import Predictor

    loaded = load_archive(str(path))
    return Predictor(loaded.model, loaded.dataset_reader), loaded.dataset_reader


def test_simple_tagger(train):
    tagger, reader = predictor(train("simple_tagger"))
    for instance in reader.read(EXAMPLES / "data/names.tsv"):
        assert tagger.predict_instance(instance)["tags"] == instance["tags"].labels


def test_basic_classifier(train):
    classifier, reader = predictor(train("basic_classifier"))
    for instance in reader.read(EXAMPLES / "data/topics.jsonl"):
        assert classifier.predict_instance(instance)["label"] == instance["label"].label


@pytest.mark.parametrize(
    ("name", "metric"), [("lstm_coreference", "conll"), ("lstm_detector", "mention_exact")]
)
def test_allennlp_parts_in_our_models(train, name, metric):
    resolver, scorer = Resolver.load(train(name)), Scorer()
    gold = list(formats.read(tiny.TRAIN))
    for pair in zip(gold, resolver.stream(gold), strict=True):
        scorer.add(*pair)
    assert scorer.scores()[metric] > 0.6
    # No candidate noun, alone and in a batch; and more subwords than one window holds.
    texts = ["아!", gold[0].text * 8]
    assert [document.text for document in resolver.stream(texts)] == texts
    assert resolver("!").mentions == ()


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("resolve_texts", "장영실 ['장영실', '그']"),
        ("spacy_pipeline", "coref_clusters_1 장영실 ['장영실은', '그는']"),
    ],
)
def test_scripts(archive, capsys, monkeypatch, name, line):
    import korcoref_allennlp.integrations.spacy_component  # noqa: F401

    monkeypatch.setattr(sys, "argv", [name, str(archive)])
    runpy.run_path(str(EXAMPLES / f"{name}.py"))
    assert line in capsys.readouterr().out.splitlines()
