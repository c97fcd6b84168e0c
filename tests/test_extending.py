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
@TokenIndexer.register("korcoref_proper")
class ProperIndexer(FeatureIndexer):
    namespace = "korcoref_proper"

    def label(self, token):
        return "proper" if token.tag_ == "NNP" else "other"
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
def _whole(gold, predicted, shared):
    right = sum(n == len(gold[i]) == len(predicted[j]) for (i, j), n in shared.items())
    return Counts(right, len(gold), right, len(predicted))

CLUSTER_METRICS["whole"] = ClusterMetric("Whole entities", _whole)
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
    add("formats/tabbed.py", re.search(r"```python\n(.*?)```", section, re.DOTALL)[1])
    line = '"봄이 왔다. 그것은 짧다."\t[[[0, 1], [7, 9]]]\n'
    (tmp_path / "a.tabbed").write_text(f"{line}\nno tab\n{line}", "utf-8")
    assert korcoref(python, "convert", "a.tabbed", "--to", "tabbed", "--skip-errors") == 2 * line


def test_a_metric_is_reported_and_leaves_the_conll_mean_alone(python, tmp_path):
    (tmp_path / "a.brackets").write_text("\t[a|1] [b|1] [c|2] [d|2] [e|2]")
    (tmp_path / "b.brackets").write_text("\t[a|1] [b|1] [c|2] [d|2] e")
    command = "score", "a.brackets", "b.brackets"
    before = json.loads(korcoref(python, *command, "--json"))
    add("scoring/counting.py", METRIC)
    after = json.loads(korcoref(python, *command, "--json"))
    assert after["whole"] == 0.5 and before.items() <= after.items()
    assert "Whole entities" in korcoref(python, *command)


def test_a_feature_and_a_pointer_scorer(python, encoder, tmp_path):
    add("data/indexers.py", FEATURE)
    add("modules/scorers.py", SCORER)
    settings = "features+:: ['proper'], model+: {scorer: {type: 'dot'}}"
    (tmp_path / "config.json").write_text(json.dumps(tiny.config("default", encoder, settings)))
    plugin = "--include-package", "korcoref_allennlp"
    python("-m", "allennlp", "train", "config.json", "-s", "run", *plugin)
    labels = (tmp_path / "run/vocabulary/korcoref_proper.txt").read_text().split()
    assert {"proper", "other"} <= set(labels)
    assert b"start_scorer.query.weight" in (tmp_path / "run/best.th").read_bytes()
