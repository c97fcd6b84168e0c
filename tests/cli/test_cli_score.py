import json
from pathlib import Path

import pytest

from tests import tiny
from tests.cli.helpers import GOOD, assert_fails, save


class TestScore:
    @pytest.fixture(autouse=True)
    def files(self, run):
        save("gold.jsonl", GOOD)
        save("wide.jsonl", GOOD.replace("[0, 2]", "[0, 3]"))

    def test_matches(self, run):
        status, out, _ = run("score", "gold.jsonl", "wide.jsonl")
        assert status == 0 and out.startswith("Match: head") and "100.00" in out
        _, out, _ = run("score", "gold.jsonl", "wide.jsonl", "--json", "--match", "exact")
        scores = json.loads(out)
        assert [scores[key] for key in ("match", "documents", "muc", "b3")] == ["exact", 1, 0, 0.25]

    def test_singletons_and_page(self, run):
        save("one.jsonl", '{"text": "봄 \\ud800", "clusters": [[[0, 1]]]}')
        common = "score", "one.jsonl", "one.jsonl", "--json"
        assert json.loads(run(*common)[1])["b3"] == 0
        assert json.loads(run(*common, "--singletons", "--html", "page.html")[1])["b3"] == 1
        assert "singletons kept" in Path("page.html").read_text("utf-8")

    def test_each_side_has_its_format(self, run):
        save("gold", "\t[민준|1]이 왔다. [그|1]는 웃었다.", encoding="cp949")
        options = "--gold-from", "brackets", "--gold-encoding", "cp949", "--json"
        assert json.loads(run("score", "gold", "wide.jsonl", *options)[1])["conll"] == 1

    def test_refusals(self, run):
        assert_fails(run("score", "gold.jsonl", tiny.DEV), "gold.jsonl:1", "no prediction")
        assert_fails(run("score", "-", "-"), "only one")
        assert_fails(
            run("score", "gold.jsonl", "gold.jsonl", "--match", "any"), "head, exact, corefud"
        )
