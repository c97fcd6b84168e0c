"""The baselines, trained on the fixtures from their shipped configs."""

import json
import math
import sys
from collections import Counter
from itertools import product

import pytest
import torch

import korcoref_allennlp.plugin  # noqa: F401
from korcoref_allennlp import Document, InputError, Resolver, formats
from korcoref_allennlp.data.baseline_readers import TAGS, SpanReader, TagReader
from korcoref_allennlp.data.subwords import PlainSubwords
from korcoref_allennlp.features.gold import ALIGNED
from korcoref_allennlp.models.baselines.span_ranker import register_coref
from korcoref_allennlp.pipeline import Pipeline
from korcoref_allennlp.predictors.document import DocumentPredictor
from korcoref_allennlp.scoring import Scorer
from tests import tiny

GOLD = list(formats.read(tiny.TRAIN))
RANKERS = ["e2e", "c2f", "bert_coref"]
RULES = ["rule_mentions", "sieves"]
ALL = [*RULES, "crf", *RANKERS]
MEMORISE = "epochs:: 14, lr:: 2e-2, dropout:: 0, feedforward_dim:: 32, validation_data_path:: null"
NESTED = Document("민준의 어머니가 웃었다. 그녀는 떠났다.").with_clusters(
    [[(0, 3)], [(0, 8), (14, 17)]]
)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, encoder):
    """A baseline's resolver, by name."""
    resolvers = {}

    def resolver(name):
        if name in RANKERS:
            pytest.importorskip("allennlp_models")
        if name not in resolvers:
            settings = "trainer: {type: 'no_op'}" if name in RULES else MEMORISE
            config = tiny.config(f"baseline_{name}", encoder, settings)
            resolvers[name] = Resolver.load(tiny.train(config, tmp_path_factory.mktemp(name)))
        return resolvers[name]

    return resolver


def instance_of(reader, document):
    (passage,) = reader.preparation.passages(reader.preparation.analysed(document))
    reach = Counter()
    return reader.passage_to_instance(passage, reach=reach), reach


def span_texts(instance, labelled=False):
    tokens, text = instance["text"].tokens, instance["metadata"]["passage"].document.text
    spans, labels = instance["spans"].tensor.tolist(), instance["span_labels"].tensor.tolist()
    found = {
        text[tokens[first].idx : tokens[last].idx_end]: label
        for (first, last), label in zip(spans, labels, strict=True)
    }
    return {text: label for text, label in found.items() if label >= 0 or not labelled}


def test_tags_mark_the_outermost_mentions_without_particles():
    instance, reach = instance_of(TagReader(), NESTED)
    tags = (TAGS[tag] for tag in instance["tags"].tensor)
    marked = [(t.text, tag) for t, tag in zip(instance["tokens"], tags, strict=True) if tag != "O"]
    assert marked == [("민준", "B"), ("의", "I"), ("어머니", "L"), ("그녀", "U")]
    assert reach == {ALIGNED: 2, "overlap an outer mention": 1}


def test_noun_phrase_candidates_are_the_same_in_morphemes_and_subwords(encoder):
    for subwords in (None, PlainSubwords(encoder, surface=True)):
        instance, reach = instance_of(SpanReader(12, True, subwords), NESTED)
        assert span_texts(instance) == {"민준": 1, "민준의 어머니": 0, "어머니": -1, "그녀": 0}
        assert reach == {ALIGNED: 3}


def test_all_spans_stay_within_their_sentence_and_width():
    instance, reach = instance_of(SpanReader(2), NESTED)
    morphemes = len(instance["text"])
    assert len(instance["spans"].tensor) == morphemes + morphemes - 2
    assert span_texts(instance, labelled=True) == {"민준": 1, "그녀": 0}
    assert reach == {ALIGNED: 2, "are not a candidate span": 1}


@pytest.mark.parametrize(
    ("name", "metric", "least"),
    [
        ("rule_mentions", "mention_exact_recall", 0.6),
        ("sieves", "conll", 0.4),
        ("crf", "mention_outer", 0.9),
        *((name, "conll", 0.6) for name in RANKERS),
    ],
)
def test_a_baseline_finds_the_fixtures_answers(trained, name, metric, least):
    scorer = Scorer()
    for gold, predicted in zip(GOLD, trained(name).stream(GOLD), strict=True):
        scorer.add(gold, predicted)
        assert name in ("sieves", *RANKERS) or not predicted.clusters
        for mention in predicted.mentions:
            assert mention.score is None if name in RULES else 0 < mention.score <= 1
            assert mention.start <= mention.head[0] < mention.head[1] <= mention.end
            assert not mention.text.endswith(("는", "을", "를"))
    assert scorer.scores()[metric] >= least


@pytest.mark.parametrize("name", ALL)
def test_neither_the_batch_nor_gold_annotations_change_a_result(trained, name):
    awkward = [Document(text, dtype="wiki") for text in ("", " ", "!", "민준", "아, 왔다.")]
    documents = [*GOLD[:4], *awkward]
    for document, batched in zip(documents, trained(name).stream(documents), strict=True):
        alone = trained(name)(document.text, document.dtype)
        assert alone.groups == batched.groups
        scores = [mention.score for mention in batched.mentions]
        assert [mention.score for mention in alone.mentions] == pytest.approx(scores, abs=1e-4)


@pytest.mark.parametrize("name", ALL)
def test_evaluation_reports_the_shared_metric(trained, name):
    from allennlp.data.data_loaders import SimpleDataLoader
    from allennlp.training.util import evaluate

    network, scorer = trained(name)._pipeline.network, Scorer()
    instances = list(network.reader.read(str(tiny.TRAIN)))
    loader = SimpleDataLoader(instances, 4, vocab=network.model.vocab)
    for gold in GOLD:
        scorer.add(gold, trained(name)(gold))
    metrics = evaluate(network.model, loader)
    assert metrics["mention_exact"] == pytest.approx(scorer.scores()["mention_exact"])
    predictor = DocumentPredictor(network.model, network.reader)
    assert predictor.predict_instance(instances[0])["text"] == GOLD[0].text


@pytest.mark.parametrize("name", ["crf", *RANKERS])
def test_a_passage_without_candidates_trains(trained, name):
    from allennlp.data import Batch

    network = trained(name)._pipeline.network
    reader, model = network.reader, network.model
    texts = [Document(text, dtype="wiki").with_clusters([]) for text in ("!", "민준")]
    instances = [instance_of(reader, document)[0] for document in texts]
    for instance in instances:
        reader.apply_token_indexers(instance)
        instance.index_fields(model.vocab)
    model(**Batch(instances).as_tensor_dict())["loss"].backward()
    assert all(p.grad.isfinite().all() for p in model.parameters() if p.grad is not None)


def test_crf_scores_are_marginal_probabilities(trained):
    model = trained("crf")._pipeline.network.model
    logits = torch.randn(4, len(TAGS), generator=torch.Generator().manual_seed(0))
    emitted, moves = logits.tolist(), model.crf.transitions.tolist()
    weights = {
        "".join(TAGS[tag] for tag in path): math.exp(
            sum(emitted[i][tag] for i, tag in enumerate(path))
            + sum(moves[path[i]][path[i + 1]] for i in range(3))
        )
        for path in product(range(len(TAGS)), repeat=4)
    }
    expected = [
        sum(weight for path, weight in weights.items() if path.startswith(tags, first))
        / sum(weights.values())
        for first, tags in ((0, "U"), (1, "BIL"))
    ]
    assert model._probabilities(logits, [(0, 1), (1, 4)]) == pytest.approx(expected)


def test_only_the_sieves_link_given_mentions(trained):
    def linking(name):
        return Resolver(Pipeline(trained(name)._pipeline.network, given_mentions=True), None)

    text = "장영실은 자격루를 만들었다. 장영실은 한양에 살았다."
    given = Document(text).with_clusters([[(0, 3), (5, 8)], [(16, 19)]])
    assert linking("sieves")(given).groups == (((0, 3), (16, 19)), ((5, 8),))
    with pytest.raises(InputError, match="cannot link given mentions"):
        linking("rule_mentions")


def test_span_ranking_as_published_gives_no_singletons(encoder, tmp_path):
    pytest.importorskip("allennlp_models")
    settings = "noun_phrases:: false, mention_loss:: 0, similarity:: null"
    resolver = Resolver.load(tiny.train(tiny.config("baseline_c2f", encoder, settings), tmp_path))
    assert not any(document.singletons for document in resolver.stream(GOLD))


def test_span_ranking_names_its_missing_package(monkeypatch):
    from allennlp.common.checks import ConfigurationError

    monkeypatch.setitem(sys.modules, "allennlp_models.coref", None)
    with pytest.raises(ConfigurationError, match="pip install --no-deps allennlp-models"):
        register_coref()


def test_simple_coref_differs_only_in_its_sentence_level_and_augmentation():
    for name, pairs in (("simple_coref", False), ("simple_coref_augmented", True)):
        simple = tiny.evaluate_jsonnet(f"import 'baseline_{name}.jsonnet'")
        setting = f"two_sentences:: {str(pairs).lower()}"
        full = tiny.evaluate_jsonnet(f"(import 'cpu.jsonnet') {{{setting}}}")
        full["model"]["encoder"] = full["model"]["encoder"]["word_encoder"]
        assert simple == full
        assert simple["dataset_reader"]["corpus"].get("two_sentences", False) == pairs


def test_the_stock_coref_model_trains_on_our_modules(tmp_path):
    pytest.importorskip("allennlp_models")
    register_coref()
    config = tiny.evaluate_jsonnet("import '../examples/coref_with_our_modules.jsonnet'")
    config.update(train_data_path=str(tiny.TRAIN), validation_data_path=str(tiny.DEV))
    config["trainer"]["num_epochs"] = 2
    tiny.train(config, tmp_path)
    first, last = (json.loads((tmp_path / f"metrics_epoch_{i}.json").read_text()) for i in (0, 1))
    assert last["training_loss"] < first["training_loss"]
    assert last["validation_mention_recall"] > 0


def test_the_speed_benchmark_runs(archive, encoder, tmp_path, monkeypatch):
    pytest.importorskip("allennlp_models")
    monkeypatch.syspath_prepend(tiny.ROOT / "benchmarks")
    import speed

    (tmp_path / "gold").mkdir()
    (tmp_path / "gold/modern-dev.jsonl").write_bytes(tiny.DEV.read_bytes())
    paths = ["--data", str(tmp_path), "--model", str(archive), "--peer-encoder", encoder]
    sizes = ["--documents", "1", "--repeats", "1", "--peer-batch-sizes", "2"]
    monkeypatch.setattr("sys.argv", ["speed.py", *paths, *sizes, "--precision", "auto"])
    report = speed.compare(speed.parse())
    speeds = report["characters_per_second"]
    assert report["speedup"] == round(speeds["ours"] / speeds["peer"], 1)
