"""Every table runs on the fixtures, shrunk to a tiny encoder and one epoch."""

import json
import re
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

from experiments.__main__ import main
from experiments.card import tables
from experiments.everyday import unlike, wholly_right
from experiments.report import markdown
from experiments.runs import Runs
from experiments.tables import TABLES
from experiments.tuning import climb
from korcoref_allennlp import Document
from korcoref_allennlp.document import Detail
from korcoref_allennlp.rewriting import Options, rewrite
from korcoref_allennlp.scoring import Scorer
from tests import tiny


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("experiments")


@pytest.fixture
def run(folder, encoder, monkeypatch):
    monkeypatch.setenv("KORCOREF_DATA", "unused")
    monkeypatch.delenv("KORBERT", raising=False)
    settings = f"""corpus:: {{train: {json.dumps(str(tiny.DEV))}, dev: self.train, test: self.dev}},
        encoder:: {{name: {json.dumps(encoder)}, dim: {tiny.DIM}}}, epochs:: 1,
        encoder_options+:: {{layers: 1}}, trainer+: {{callbacks:: []}}"""
    options = ["--folder", str(folder), "--settings", settings, "--samples", "20"]
    return lambda *arguments: main([*arguments, *options])


@pytest.mark.parametrize("name", TABLES)
def test_a_table_runs(run, name):
    """Its second row, or every row where they differ in kind."""
    rows = [row for row in TABLES[name].rows if not row.needs]
    if name not in ("2023-2", "2017-12", "2017-14"):
        rows = rows[:2][-1:]
    if name == "2023-2" and not find_spec("allennlp_models"):
        pytest.skip("needs allennlp-models")
    report = run(name, "--seeds", "1", "--rows", *(row.name for row in rows))
    assert all(f"\n| {row.name} | " in report for row in rows)


@pytest.mark.parametrize("name", TABLES)
def test_rows_differ_from_each_other(name, monkeypatch, tmp_path):
    monkeypatch.setenv("KORCOREF_DATA", "data")
    monkeypatch.setenv("KORCOREF_MODERN", "modern")
    monkeypatch.setenv("KORBERT", "korbert")
    monkeypatch.setattr(Runs, "archive", lambda _, row, seed: row.name)
    table = TABLES[name]
    runs = Runs(tmp_path, table.corpus)
    configs = {json.dumps([runs.config(row, 1), str(row.mentions)]) for row in table.rows}
    assert len(configs) == len(table.rows)


def test_a_second_run_trains_nothing_and_seeds_are_listed(run, monkeypatch):
    first = run("2017-7", "--seeds", "2")
    monkeypatch.setattr("allennlp.commands.train.train_model", pytest.fail)
    assert run("2017-7", "--seeds", "2") == first
    assert "seeds [13, 14]" in first
    assert re.search(r"\| concat \| [\d.]+ \([\d.]+, [\d.]+\); \S+ \[\S+, \S+\]", first)


def test_an_interrupted_row_goes_on_from_its_checkpoint(tmp_path, monkeypatch, capsys):
    import korcoref_allennlp.plugin  # noqa: F401

    # isort: split
    from allennlp.training import GradientDescentTrainer

    validate, epochs = GradientDescentTrainer._validation_loss, []

    def interrupted_once(trainer, epoch):
        epochs.append(epoch)
        if epochs == [0, 1]:
            raise KeyboardInterrupt
        return validate(trainer, epoch)

    monkeypatch.setattr(GradientDescentTrainer, "_validation_loss", interrupted_once)
    monkeypatch.setenv("KORCOREF_DATA", "unused")
    corpus = f"corpus:: {{train: {json.dumps(str(tiny.DEV))}, dev: self.train}}"
    runs, row = Runs(tmp_path, "wiki", f"{corpus}, epochs:: 3"), TABLES["2017-7"].rows[0]
    with pytest.raises(KeyboardInterrupt):
        runs.archive(row, 1)
    archive = runs.archive(row, 1)
    assert epochs == [0, 1, 1, 2] and archive.exists()
    assert not list(archive.parent.glob("*.th")) and not capsys.readouterr().out


def test_a_time_limit_repeats_the_data_while_the_rates_fall(monkeypatch):
    import korcoref_allennlp.plugin  # noqa: F401
    from experiments import time_limit

    monkeypatch.setattr(time_limit, "process_time", iter([0, 0.6, 15, 30, 45, 60]).__next__)
    groups = [{"lr": 1.0}, {"lr": 0.1}]
    trainer = SimpleNamespace(data_loader="ab", optimizer=SimpleNamespace(param_groups=groups))
    time_limit.TimeLimit("", minutes=1).on_start(trainer)
    steps = [(batch, *(round(g["lr"], 3) for g in groups)) for batch in trainer.data_loader]
    assert steps == [("a", 0.5, 0.05), ("b", 0.75, 0.075), ("a", 0.5, 0.05), ("b", 0.25, 0.025)]


@pytest.mark.parametrize("peak", [0.02, 0.3, 0.5, 0.7])
def test_a_threshold_climbs_to_its_peak_and_scores_each_once(peak):
    scored = []
    assert climb(lambda value: scored.append(value) or -abs(value - peak), 0.33) == peak
    assert len(set(scored)) == len(scored)


def test_a_tuned_row_predicts_with_the_threshold_that_dev_chose(run, monkeypatch):
    tuned = []
    monkeypatch.setattr("experiments.runs.best_threshold", lambda n, _: tuned.append(n) or 0.123)
    report = run("2023-8", "--rows", "without sentence module")
    assert tuned[0].model.clustering.link_threshold == 0.123 and " | 0.123 | " in report


def test_only_a_difference_whose_interval_includes_zero_is_noise():
    gold = Document("민준이 왔다. 그는 웃었다.").with_clusters([[(0, 2), (8, 9)]])
    right, wrong = (Scorer().count(gold, side) for side in (gold, gold.with_clusters([])))
    rows = {"all": [right] * 10, "most": [wrong] + [right] * 9, "none": [wrong] * 10}
    lines = markdown({k: np.array([v]) for k, v in rows.items()}, ["conll"], 200).splitlines()
    assert lines[3].startswith("| most | 94.7; -5.3 [") and lines[3].endswith("+0.0], noise |")
    assert lines[4] == "| none | 0.0; -100.0 [-100.0, -100.0] |"


def test_the_cards_curve_counts_the_edits_that_were_withheld():
    gold = Document("민준이 왔다. 그는 웃었다.", "news-1").with_clusters([[(0, 2), (8, 9)]])
    scored = gold.with_clusters(gold.groups, {(8, 9): Detail(score=0.65)})
    lines = list(tables([(gold, rewrite(scored, options=Options(min_edit_score=0.7)))]))
    assert "| news | 1 | 100.0 | 0.0 | 0.0 | 0.0 | 0.0 | 0.0 |" in lines
    assert {"| 0.6 | 100.0 | 100.0 | 0.0 | 0.0 |", "| 0.5 to 0.7 | 1 | 100.0 |"} <= set(lines)


def test_a_passage_is_wholly_right_only_without_a_stray_mention():
    text = Document("민준이 왔다. 그는 개를 봤다.")
    gold = text.with_clusters([[(0, 2), (8, 9)]])
    assert wholly_right(gold, text.with_clusters([[(0, 3), (8, 9)], [(11, 12)]]))
    assert not wholly_right(gold, text.with_clusters([[(0, 2), (8, 9), (11, 12)]]))
    assert not wholly_right(gold, text.with_clusters([]))


def test_a_passage_that_resembles_a_training_one_is_left_out():
    close, far = Document("세종은 한글을 만들었다. 그는 왕이다."), Document("수진은 우산을 샀다.")
    assert unlike([close, far], [Document("세종은 한글을 만들었다.")]) == [far]
