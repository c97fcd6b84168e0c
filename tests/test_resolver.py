import json
import logging
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from korcoref_allennlp import Document, InputError, Resolver, compat, formats
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.scoring import Scorer
from tests import tiny

GOLD = list(formats.read(tiny.TRAIN))
AWKWARD = list(formats.read(tiny.FIXTURES / "cases" / "awkward.jsonl"))


def entities(document):
    return [[normalise(document.text[a:b]) for a, b in group] for group in document.groups]


def assert_same(found, expected):
    assert found.groups == expected.groups
    scores = [mention.score for mention in expected.mentions]
    assert [mention.score for mention in found.mentions] == pytest.approx(scores, abs=1e-4)


def assert_well_formed(document, text):
    assert document.text == text
    for mention in document.mentions:
        assert mention.text == text[mention.start : mention.end] == mention.text.strip()
        assert mention.start <= mention.head[0] < mention.head[1] <= mention.end
        assert 0 <= mention.score <= 1


def test_the_model_learns_its_training_documents(resolver):
    scorer = Scorer()
    for gold in GOLD:
        scorer.add(gold, resolver(gold.text, gold.dtype))
    assert scorer.scores()["conll"] > 0.8


def test_results_do_not_depend_on_the_batch_or_the_thread(resolver):
    documents = GOLD + AWKWARD
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(resolver, documents))
    for found, expected in zip(resolver.stream(documents), alone, strict=True):
        assert_same(found, expected)
        assert_well_formed(found, expected.text)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(GOLD[0].text.split()) | st.text(max_size=3)).map(" ".join))
def test_offsets_are_true_for_any_text(resolver, text):
    assert_well_formed(resolver(text), text)


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u3000\u00a0"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\u200b "),
    ],
)
def test_other_spellings_give_the_same_entities(resolver, respell):
    for gold in GOLD:
        text = gold.text.replace(". ", ".\n")
        assert entities(resolver(respell(text))) == entities(resolver(text))


def test_a_long_document_keeps_an_entity_from_first_page_to_last(resolver):
    gold = GOLD[0]
    filler = "\n비가 왔다 갔다 하더니 그쳤다." * 200
    document = resolver(f"{gold.text}{filler}\n{gold.text}", gold.dtype)
    assert_well_formed(document, document.text)
    assert any(c[0][0] < len(gold.text) < len(filler) < c[-1][0] for c in document.clusters)


def test_gold_annotations_never_influence_a_prediction(resolver):
    gold = GOLD[0]
    assert_same(resolver(gold.with_clusters([[(0, 1), (2, 3)]])), resolver(gold.text, gold.dtype))


def test_given_mentions_are_linked_and_none_is_added(archive):
    resolver, scorer = Resolver.load(archive, given_mentions=True), Scorer()
    for gold in GOLD:
        space = gold.text.index(" ")
        spans = {span for group in gold.groups for span in group} | {(space, space + 1), (0, 1)}
        linked = resolver(gold.with_clusters([span] for span in spans))
        assert {(mention.start, mention.end) for mention in linked.mentions} == spans
        scorer.add(gold, linked)
    assert scorer.scores()["conll"] > 0.7
    with pytest.raises(InputError, match="given mentions needs"):
        resolver("그는 왔다.")


@pytest.mark.parametrize("min_score", [-0.1, 3, float("nan")])
def test_min_score_is_a_probability(archive, min_score):
    with pytest.raises(InputError, match="from 0 to 1"):
        Resolver.load(archive, min_score=min_score)


def test_min_score_and_sentence_scores(archive, resolver):
    text = next(formats.read(tiny.DEV)).text
    everything = resolver(text)
    cut = sorted(mention.score for mention in everything.mentions)[-1]
    document = Resolver.load(archive, min_score=cut, sentence_scores=True)(text)
    assert 0 < len(document.mentions) < len(everything.mentions)
    assert document.sentence_scores and not everything.sentence_scores
    for row in document.sentence_scores:
        assert row.none + sum(score for _, score in row.sentences) == pytest.approx(1, abs=1e-4)


def test_an_unknown_dtype_is_refused_after_the_results_before_it(resolver):
    documents = [Document("비", dtype="WIKI"), Document("눈", dtype="poem", origin="a.jsonl:2")]
    results = resolver.stream(documents)
    assert next(results).id == 1
    with pytest.raises(InputError, match=r"a\.jsonl:2: unknown dtype 'poem'.* fiction, wiki"):
        next(results)


def test_it_prints_nothing_and_leaves_logging_alone(archive, capfd):
    before = logging.root.level, list(logging.root.handlers)
    Resolver.load(archive)("그는 왔다.")
    assert capfd.readouterr() == ("", "")
    assert (logging.root.level, logging.root.handlers) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"archive": "absent.tar.gz"}, "no such file"),
        ({"archive": tiny.TRAIN}, "not an AllenNLP archive"),
        ({"device": "tpu"}, "is not"),
        ({"device": "cuda:99"}, "not available"),
        ({"precision": "fp4"}, "not one of"),
    ],
)
def test_bad_options_are_named(archive, options, message):
    with pytest.raises(InputError, match=message):
        Resolver.load(**{"archive": archive, **options})


def test_a_missed_install_step_is_named(monkeypatch):
    assert find_spec("allennlp")
    monkeypatch.setattr(compat, "find_spec", lambda name: None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install --no-deps allennlp==2\.10\.1"):
        compat.repair_allennlp()


@pytest.mark.parametrize("flags", [[], ["--batch-size", "2"], ["--use-dataset-reader"]])
def test_allennlp_predict_writes_documents(archive, resolver, tmp_path, flags):
    from allennlp.commands import parse_args

    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    lines = [{"document": text, "clusters": [], "note": None} for text in (GOLD[0].text, "비")]
    source.write_text("\ufeff" + "".join(json.dumps(line) + "\r\n" for line in lines), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        command = ["predict", str(archive), str(source), "--silent", "--output-file", str(output)]
        patch.setattr("sys.argv", ["allennlp", *command, *flags])
        arguments = parse_args()[1]
    arguments.func(arguments)
    first, second = map(json.loads, output.read_text("utf-8").splitlines())
    assert (first["id"], second["id"], first["note"]) == (1, 2, None)
    expected = resolver(GOLD[0].text)
    assert first["clusters"] == [list(map(list, cluster)) for cluster in expected.clusters]
    assert first["resolved"] == expected.resolved


def test_training_gives_the_root_logger_back(encoder, tmp_path):
    before = logging.root.level, list(logging.root.handlers)
    tiny.train(tiny.config("detector_published", encoder), tmp_path)
    assert (logging.root.level, logging.root.handlers) == before
