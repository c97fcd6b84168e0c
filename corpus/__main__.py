"""Restores the modern corpus from its labels and the public texts: `python -m corpus FOLDER`."""

from __future__ import annotations

import argparse
import gzip
import hashlib
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corpus.sources import public_texts

LABELS = Path(__file__).with_name("modern")
_DTYPES = {"wiki": "wiki", "news": "news", "article": "news", "dialogue": "chat"}

Record = dict[str, Any]


def _records(path: Path) -> Iterator[Record]:
    opener: Any = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as lines:
        yield from map(json.loads, filter(str.strip, lines))


def labels() -> Iterator[tuple[str, Record]]:
    """Each document's split, and its labels. A tenth of our own texts is dev, by the id's end."""
    for path in sorted(LABELS.glob("*/*.jsonl")):
        for record in _records(path):
            split = "partial" if record.get("partial") else path.parent.name
            if split == "written":
                batch, number = map(int, record["id"].split("-")[1:])
                split = "written-dev" if number == batch % 10 else "written-train"
            yield split, record


def _prepared_texts(data: Path) -> Iterator[tuple[str, str]]:
    paths = [*data.glob("raw/*.jsonl.gz"), *data.glob("gold/modern-*.jsonl")]
    return ((record["id"], record["text"]) for path in paths for record in _records(path))


def restore(texts: Iterator[tuple[str, str]]) -> tuple[dict[str, list[Record]], list[str]]:
    """The documents of each split, and the ids of those whose text is missing or has changed."""
    listed, wanted = list(labels()), defaultdict(list)
    for _, record in listed:
        wanted[record["id"]].append(record)
    for identifier, text in texts:
        for record in wanted.get(identifier, ()):
            opening = text[: record["length"]]
            if hashlib.sha256(opening.encode()).hexdigest().startswith(record["sha256"]):
                record["text"] = opening
    splits, missing = defaultdict(list), []
    for split, record in listed:
        if "text" not in record:
            missing.append(record["id"])
            continue
        dtype = _DTYPES.get(record["id"].partition("-")[0])
        kept = {key: value for key, value in record.items() if key not in ("length", "sha256")}
        # In a partial document every reference is marked, so an unmarked one is none.
        partial = {"partial": "references"} if record.get("partial") else {}
        splits[split].append({"dtype": dtype, "singletons": False, **kept, **partial})
    return splits, missing


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m corpus", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write a file for each split")
    parser.add_argument("--sources", type=Path, help="the public files (KORCOREF_DATA's texts)")
    parser.add_argument("--skip-missing", action="store_true", help="write what can be restored")
    arguments = parser.parse_args(argv)
    data = os.environ.get("KORCOREF_DATA")
    if not (arguments.sources or data):
        parser.error("give --sources, or set KORCOREF_DATA")
    texts = (
        public_texts(arguments.sources) if arguments.sources else _prepared_texts(Path(data or ""))
    )
    splits, missing = restore(texts)
    if missing:
        print(f"{len(missing)} texts are missing or changed, such as {missing[0]}", file=sys.stderr)
        if not arguments.skip_missing:
            return 1
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for split, records in splits.items():
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (arguments.folder / f"{split}.jsonl").write_bytes("".join(lines).encode())
        characters = sum(len(record["text"]) for record in records)
        print(f"{split}: {len(records):,} documents, {characters:,} characters")
    return 0


if __name__ == "__main__":
    sys.exit(main())
