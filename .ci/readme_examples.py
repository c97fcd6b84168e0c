"""Runs the `pycon` and `console` blocks of Markdown files, in the current folder.

A command must succeed, and print the lines that follow it, if any do.
"""

import doctest
import re
import subprocess
import sys
from pathlib import Path


def check(path: Path) -> None:
    blocks = re.findall(r"^```(pycon|console)\n(.*?)^```", path.read_text("utf-8"), re.S | re.M)
    if not blocks:
        sys.exit(f"{path} has no examples")
    for kind, block in blocks:
        if kind == "pycon":
            example = doctest.DocTestParser().get_doctest(block, {}, path.name, str(path), 0)
            if doctest.DocTestRunner().run(example).failed:
                sys.exit(1)
            continue
        for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
            run = subprocess.run(["bash", "-c", command], capture_output=True, encoding="utf-8")
            if run.returncode or (expected and run.stdout.strip() != expected.strip()):
                sys.exit(f"{path}: {command}\n{run.stdout}{run.stderr}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        check(Path(name))
