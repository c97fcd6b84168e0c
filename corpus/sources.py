"""Reads the public files that the labelled texts come from. README.md says where they are."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

# Each table's genre, and the column of its text.
_TABLES = {
    "wikinews.csv": ("news", "내용"),
    "fairytale01.csv": ("story", "body"),
    "book_review01.csv": ("essay", "내용"),
}
_ARTICLE = re.compile(r'^<doc id="(\d+)".*\n.*\n((?s:.*?))^</doc>', re.MULTILINE)
_SPEAKERS = {"user_message": "사용자", "system_message": "비서"}


def _lines(text: str) -> Iterator[str]:
    return filter(None, (" ".join(line.split()) for line in text.split("\n")))


def _wikipedia(path: Path) -> Iterator[tuple[str, Iterable[str]]]:
    for number, body in _ARTICLE.findall(path.read_text("utf-8-sig")):
        # The extractor puts a full stop after each heading.
        lines = (line if "다." in line else line.removesuffix(".") for line in _lines(body))
        yield f"wiki-{number}", lines


def _table(path: Path) -> Iterator[tuple[str, Iterable[str]]]:
    genre, column = _TABLES[path.name]
    csv.field_size_limit(10_000_000)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for number, row in enumerate(csv.DictReader(file)):
            yield f"{genre}-{number}", _lines(row[column])


def _dialogues(path: Path) -> Iterator[tuple[str, Iterable[str]]]:
    for dialogue in json.loads(path.read_bytes()):
        messages = (
            (who, turn[key]) for turn in dialogue["turns"] for key, who in _SPEAKERS.items()
        )
        text = "\n".join(f"{who}: {message}" for who, message in messages if message.strip())
        yield f"dialogue-{path.name.partition('_')[0]}-{dialogue['idx']}", _lines(text)


def public_texts(folder: Path) -> Iterator[tuple[str, str]]:
    """Each id and text in the source files anywhere under `folder`."""
    readers = {"wiki_*": _wikipedia, "dev_dialog.json": _dialogues, "test_dialog.json": _dialogues}
    for pattern, read in (readers | dict.fromkeys(_TABLES, _table)).items():
        for path in sorted(filter(Path.is_file, folder.rglob(pattern))):
            yield from ((identifier, "\n".join(lines)) for identifier, lines in read(path))
