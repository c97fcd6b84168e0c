"""Every table runs on the fixtures, shrunk to a tiny encoder and one epoch."""

import json
from importlib.util import find_spec

import pytest

from experiments.__main__ import main
from experiments.everyday import unlike, wholly_right
from experiments.runs import Runs
from experiments.tables import TABLES
from korcoref_allennlp import Document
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
        encoder_options+:: {{layers: 1}}"""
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
    assert "seeds [13, 14]" in first and "] |\n" in first


def test_a_passage_is_wholly_right_only_without_a_stray_mention():
    text = Document("민준이 왔다. 그는 개를 봤다.")
    gold = text.with_clusters([[(0, 2), (8, 9)]])
    assert wholly_right(gold, text.with_clusters([[(0, 3), (8, 9)], [(11, 12)]]))
    assert not wholly_right(gold, text.with_clusters([[(0, 2), (8, 9), (11, 12)]]))
    assert not wholly_right(gold, text.with_clusters([]))


def test_a_passage_that_resembles_a_training_one_is_left_out():
    close, far = Document("세종은 한글을 만들었다. 그는 왕이다."), Document("수진은 우산을 샀다.")
    assert unlike([close, far], [Document("세종은 한글을 만들었다.")]) == [far]
