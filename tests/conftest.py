"""Tiny random encoders and archives, built once for the whole run."""

import json
import os

import pytest
from hypothesis import settings

from tests import tiny

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["TOKENIZERS_PARALLELISM"] = "false"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def no_nltk_download(tmp_path_factory):
    """allennlp-models downloads NLTK data on import unless it finds these folders."""
    folder = tmp_path_factory.mktemp("nltk")
    for name in ("tokenizers/punkt/PY3", "corpora/wordnet"):
        (folder / name).mkdir(parents=True)
    os.environ["NLTK_DATA"] = str(folder)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """The folder of a tiny BERT."""
    return tiny.build_encoder(tmp_path_factory.mktemp("bert"), "bert")


@pytest.fixture(scope="session")
def archive(tmp_path_factory, encoder):
    """The default model, trained until it has learned the fixtures."""
    warmup = "trainer+: {learning_rate_scheduler+: {warmup_steps: 5}}"
    config = tiny.config("default", encoder, f"epochs:: 30, lr:: 1e-2, dropout:: 0, {warmup}")
    return tiny.train(config, tmp_path_factory.mktemp("default"))


@pytest.fixture(scope="session")
def modern(tmp_path_factory, encoder):
    """An archive with version 2 of the features, which has learned some omitted subjects."""
    corpus = json.dumps(str(tiny.FIXTURES / "omitted.jsonl"))
    settings = f"""corpus:: {{train: [{corpus}, {json.dumps(str(tiny.TRAIN))}], dev: {corpus}}},
        epochs:: 25, lr:: 1e-2, dropout:: 0, window:: 64,
        trainer+: {{learning_rate_scheduler+: {{warmup_steps: 5}}}}}} + korcoref.modern + {{"""
    return tiny.train(tiny.config("default", encoder, settings), tmp_path_factory.mktemp("modern"))


@pytest.fixture(scope="session")
def exported(tmp_path_factory, modern):
    from korcoref_allennlp.cli import main

    path = tmp_path_factory.mktemp("exported") / "model.tar.gz"
    assert main(["export", str(modern), "-o", str(path)]) == 0
    return path


@pytest.fixture(scope="session")
def resolver(archive):
    from korcoref_allennlp import Resolver

    return Resolver.load(archive)
