"""The manual's examples print what it says, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests import tiny

PAGES = [*tiny.ROOT.glob("*.md"), *tiny.ROOT.glob("docs/*.md"), *tiny.ROOT.glob("corpus/**/*.md")]


def blocks(page, kinds):
    return re.findall(rf"^```(?:{kinds})\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


@pytest.mark.slow
def test_the_readme_runs(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, tiny.ROOT / ".ci/readme_examples.py", tiny.ROOT / "README.md"]
    subprocess.run(command, cwd=tmp_path, env={**os.environ, "PATH": path}, check=True)
    assert "<ins" in (tmp_path / "news.html").read_text("utf-8")


def test_both_readmes_have_the_same_examples_and_figures():
    english, korean = (tiny.ROOT / name for name in ("README.md", "README.ko.md"))
    assert blocks(english, "console|pycon") == blocks(korean, "console|pycon")
    figures = [sorted(re.findall(r"\d+%", page.read_text("utf-8"))) for page in (english, korean)]
    assert figures[0] == figures[1] != []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(tiny.ROOT)))
def test_links(page):
    prose = re.sub("`[^`\n]+`", "", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\(([^()#:]*)(?:#([^()]+))?\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
