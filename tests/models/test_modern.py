"""Version 2 of the features: omitted subjects, masked losses, hidden markup and calibration."""

import json
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from korcoref_allennlp import Document, InputError, Resolver, formats
from korcoref_allennlp.analysis.markup import readable
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.augmentation.editing import add_noise, make_references
from korcoref_allennlp.formats import jsonl
from korcoref_allennlp.scoring import Scorer
from tests import tiny
from tests.data.test_reader import reader
from tests.rewriting.test_rewrite import marked

GOLD = list(formats.read(tiny.FIXTURES / "omitted.jsonl"))


def test_omitted_subjects_are_learned_and_scored(modern):
    resolver, scorer = Resolver.load(modern), Scorer()
    for gold in GOLD:
        scorer.add(gold, resolver(gold))
    assert scorer.scores()["omitted"] == 1
    assert resolver(GOLD[1].text).omitted[0][:3] == GOLD[1].omitted[0][:3]
    metrics = json.loads(modern.with_name("metrics.json").read_text())
    assert metrics["best_validation_subject_edits"] == metrics["best_validation_edits"] == 1


def test_a_first_version_model_says_nothing_of_them(resolver):
    assert "omitted" not in jsonl.to_json(resolver(GOLD[0]))


def test_a_prediction_reads_back_with_its_subjects(modern):
    for predicted in Resolver.load(modern).stream(GOLD):
        assert jsonl.from_json(jsonl.to_json(predicted)).omitted == predicted.omitted


def test_a_users_own_field_of_that_name_is_kept():
    fields = {"text": "비", "clusters": [], "omitted": ["a photo"]}
    assert jsonl.to_json(jsonl.from_json(fields))["omitted"] == ["a photo"]
    with pytest.raises(InputError, match="outside the text"):
        jsonl.from_json({**fields, "omitted": [{"start": 3, "end": 4, "antecedent": [0, 1]}]})


@pytest.mark.parametrize(
    ("extra", "omitted", "silent"),
    [
        ({}, (), []),
        ({}, None, [("다", 0), ("다", 1)]),
        ({"singletons": False}, (), [("부산", 1)]),
        ({"partial": "references"}, (), [("부산", 0), ("부산", 1), ("책", 0), ("책", 1)]),
    ],
)
def test_a_corpus_teaches_only_what_it_knows(extra, omitted, silent):
    document = marked("{민준}이 부산에 왔다. {그}는 그곳에서 책을 샀다.").with_omitted(omitted)
    source = reader(feature_version=2, reference_weight=3)
    (passage,) = source.preparation.passages(
        source.preparation.analysed(replace(document, extra=extra))
    )
    instance = source.passage_to_instance(passage, reach=Counter())
    forms = [passage.morphemes[c.head].form for c in instance["layout"].metadata.candidates]
    weights = instance["gold_weights"].tensor
    assert [(forms[row], loss) for row, loss in (weights == 0).nonzero().tolist()] == silent
    assert weights[forms.index("그곳")].tolist() == [3, 3]


def test_partial_labels_teach_only_their_links():
    document = replace(
        marked("{민준}이 부산에 왔다. {그}는 그곳에서 잤다."), extra={"partial": True}
    )
    source = reader(feature_version=2)
    (passage,) = source.preparation.passages(source.preparation.analysed(document))
    weights = source.passage_to_instance(passage, reach=Counter())["gold_weights"].tensor
    assert weights.tolist() == [[0, 1], [0, 0], [1, 1], [0, 0], [0, 0]]


@pytest.mark.parametrize(
    ("text", "visible"),
    [
        ('<p class="a">새길<b>은행</b></p>문을 열었다.', "\n새길은행\n문을 열었다."),
        ("## 소식\n- **민준**은 [학교](https://example.com)에 갔다.", "소식\n민준은 학교에 갔다."),
        ("<!DOCTYPE html><style>p {}</style><!-- 주석 --><script>a < b</script>비", "비"),
        ("R&amp;D&nbsp;부서", "R&D 부서"),
        ("최모(41·여)씨와 ▲ 표시", "최모씨와 ▲ 표시"),
        ("수아가 그\r\n우산을 폈다.", "수아가 그 우산을 폈다."),
        ("수아는 학교\n에서 왔다.", "수아는 학교에서 왔다."),
        *(
            (kept, kept)
            for kept in (
                "영화 <Home> 이야기",
                "김**은 이**에게 2*3*4",
                "생애\n그는 왔다.",
                "○○씨가 왔다.",
            )
        ),
    ],
)
def test_markup_is_hidden_at_the_same_offsets(text, visible):
    assert len(readable(text)) == len(text)
    assert normalise(readable(text)) == visible


def test_markup_changes_no_entity(exported):
    resolver, text = Resolver.load(exported), GOLD[0].text
    found = resolver("<p>" + text.replace("한 대표", "**한 대표**"))
    assert [m.text for m in found.mentions] == [m.text for m in resolver(text).mentions]


def test_a_title_is_read_and_offsets_stay_in_the_text(exported):
    title, text = "한서우 대표가 3일 왔다.", "한 대표는 이날 웃었다. 곧 떠났다."
    titled = Document(text, extra={"title": title})
    found = Resolver.load(exported, rewrite="all")(titled)
    assert found.resolved == "한서우 대표는 3일 웃었다. 한서우 대표는 곧 떠났다."
    assert [(m.text, m.cluster) for m in found.mentions] == [("한 대표", None), ("이날", None)]
    assert all(edit.cluster is not None for edit in Resolver.load(exported)(titled).replacements)


def test_later_names_become_references():
    document = marked(
        "{배도하 교수}는 왔다. {배도하 교수}는 학교에 갔다. 비가 왔다. 모두 {배도하 교수}를 찾았다."
    ).with_omitted([])
    results = [make_references(document, Random(seed)) for seed in range(30)]
    shortest = min(results, key=lambda result: len(result.text))
    assert shortest.text == "배도하 교수는 왔다. 학교에 갔다. 비가 왔다. 모두 배 교수를 찾았다."
    assert [mention.text for mention in shortest.mentions] == ["배도하 교수", "배 교수"]
    assert [item[:3] for item in shortest.omitted] == [(16, 18, (0, 6))]


def test_noise_keeps_each_mention():
    noisy = [add_noise(GOLD[2], Random(seed)) for seed in range(30)]
    assert len({document.text for document in noisy}) > 5
    for document in noisy:
        assert [m.text.replace("\n", "") for m in document.mentions] == ["푸른은행", "이 은행"]


def test_calibration_finds_a_threshold_for_a_precision():
    from korcoref_allennlp.rewriting.confidence import log_odds, probability
    from korcoref_allennlp.training.calibration import fit, threshold

    chance = Random(0)
    truths = [chance.random() for _ in range(4000)]
    samples = [({"link": 3 * log_odds(p)}, chance.random() < p) for p in truths]
    weights = fit(samples)
    assert probability({"link": 3 * log_odds(0.9)}, weights) == pytest.approx(0.9, abs=0.02)
    assert threshold(samples, weights, 0.9) == pytest.approx(0.8, abs=0.04)
