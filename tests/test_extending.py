"""Each recipe of docs/architecture.md is one edit. These make it in a copy of the package."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests import tiny

pytestmark = pytest.mark.slow

FEATURE = """
@TokenIndexer.register("korcoref_digit")
class DigitIndexer(FeatureIndexer):
    namespace = "korcoref_digit"

    def label(self, token):
        return "digits" if token.text.isdigit() else "letters"
"""
SCORER = """
@PointerScorer.register("dot")
class Dot(PointerScorer):
    def __init__(self, source_dim: int, target_dim: int):
        super().__init__()
        self.query = Linear(source_dim, target_dim)

    def forward(self, sources, targets, choices, own):
        return (self.query(sources).unsqueeze(2) * select(targets, choices)).sum(-1)
"""
METRIC = """
CLUSTER_METRICS["half"] = ClusterMetric("Half", lambda gold, predicted, shared: Counts(1, 2, 1, 2))
"""


@pytest.fixture
def python(tmp_path, monkeypatch):
    """Runs Python in a folder that has its own copy of the package."""
    skipped = shutil.ignore_patterns("bundled", "training_configs")
    shutil.copytree(tiny.ROOT / "korcoref_allennlp", tmp_path / "korcoref_allennlp", ignore=skipped)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: subprocess.check_output([sys.executable, *arguments]).decode()


def add(module, code):
    with open(f"korcoref_allennlp/{module}", "a", encoding="utf-8") as file:
        file.write(code)


def korcoref(python, *arguments):
    return python("-c", "import sys, korcoref_allennlp.cli as c; sys.exit(c.main())", *arguments)


def test_the_manuals_format(python, tmp_path):
    section = (tiny.ROOT / "docs/formats.md").read_text("utf-8").partition("## Adding a format")[2]
    add("formats/lines.py", re.search(r"```python\n(.*?)```", section, re.DOTALL)[1])
    (tmp_path / "a.lines").write_text("봄이 왔다.\n\n꽃이 핀다.\n", "utf-8")
    lines = korcoref(python, "convert", "a.lines", "--to", "jsonl").splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["봄이 왔다.", "꽃이 핀다."]


def test_a_metric_is_reported_and_leaves_the_conll_mean_alone(python):
    add("scoring/counting.py", METRIC)
    scores = json.loads(korcoref(python, "score", tiny.DEV, tiny.DEV, "--json"))
    assert (scores["half"], scores["conll"]) == (0.5, 1)
    assert "Half" in korcoref(python, "score", tiny.DEV, tiny.DEV)


def test_a_feature_and_a_pointer_scorer(python, encoder, tmp_path):
    add("data/indexers.py", FEATURE)
    add("modules/scorers.py", SCORER)
    settings = "features+:: ['digit'], model+: {scorer: {type: 'dot'}}"
    (tmp_path / "config.json").write_text(json.dumps(tiny.config("default", encoder, settings)))
    plugin = "--include-package", "korcoref_allennlp"
    python("-m", "allennlp", "train", "config.json", "-s", "run", *plugin)
    assert "letters" in (tmp_path / "run/vocabulary/korcoref_digit.txt").read_text().split()
    assert b"start_scorer.query.weight" in (tmp_path / "run/best.th").read_bytes()
