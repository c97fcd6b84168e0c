"""Files that travel inside an archive, so that it loads without its sources or a network.

A config lists `FOLDER` under `include_in_archive`.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

FOLDER = "korcoref"


def asset_path(serialization_dir: str, name: str, source: str, fetch: Callable[[], bytes]) -> Path:
    """The stored copy of what `source` names. In a new training run, `fetch` makes it."""
    digest = hashlib.sha256(source.encode()).hexdigest()[:8]
    path = Path(serialization_dir, FOLDER, f"{digest}-{name}")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        # Distributed workers write at the same time.
        partial = path.with_name(f".{os.getpid()}")
        partial.write_bytes(fetch())
        partial.replace(path)
    return path


def asset(
    serialization_dir: str | None, name: str, source: str, fetch: Callable[[], bytes]
) -> bytes:
    """The stored copy's bytes. Outside a training run or an archive, nothing is stored."""
    if serialization_dir is None:
        return fetch()
    return asset_path(serialization_dir, name, source, fetch).read_bytes()


def is_archive(serialization_dir: str | None) -> bool:
    """Whether this is an unpacked archive, whose weights are about to replace any initial ones."""
    return serialization_dir is not None and Path(serialization_dir, "weights.th").exists()
