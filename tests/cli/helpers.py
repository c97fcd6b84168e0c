"""Inputs and checks that the commands' tests share."""

import json
from pathlib import Path

from tests import tiny

TEXT = "민준이 왔다. 그는 웃었다."
GOOD = json.dumps({"text": TEXT, "clusters": [[[0, 2], [8, 9]]]}, ensure_ascii=False) + "\n"
BROKEN = '{"text": \n'
POEM = '{"id": "poem", "text": "봄이 왔다.", "dtype": "poem"}\n'
TRAIN = tiny.TRAIN.read_text("utf-8").splitlines(keepends=True)


def save(name, *lines, encoding="utf-8"):
    Path(name).write_bytes("".join(lines).encode(encoding))
    return name


def parsed(out):
    return [json.loads(line) for line in out.splitlines()]


def assert_fails(result, *parts, status=1):
    assert (result[0], len(result[2])) == (status, 1), result
    assert all(part in result[2][0] for part in parts), result
