"""Files that travel inside an archive, so that it loads without its sources or a network.

A config lists `FOLDER` under `include_in_archive`.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from korcoref_allennlp.runtime.archive import (
    RELEASE,
    SAFE_WEIGHTS,
    TORCH_WEIGHTS,
    Archive,
    release_record,
)

FOLDER = "korcoref"


def asset_path(serialization_dir: str, name: str, source: str, fetch: Callable[[], bytes]) -> Path:
    """The stored copy of what `source` names. In a new training run, `fetch` makes it."""
    digest = hashlib.sha256(source.encode()).hexdigest()[:8]
    path = Path(serialization_dir, FOLDER, f"{digest}-{name}")
    if not path.exists():
        _store(path, fetch())
    return path


def _store(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Distributed workers write at the same time.
    partial = path.with_name(f".{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(path)


def record_release(serialization_dir: str | None, features: int) -> None:
    """Lets an older release say which one a training run's archive needs."""
    if serialization_dir is not None and not Path(serialization_dir, RELEASE).exists():
        _store(Path(serialization_dir, RELEASE), release_record(features))


def asset(
    serialization_dir: str | None, name: str, source: str, fetch: Callable[[], bytes]
) -> bytes:
    """The stored copy's bytes. Outside a training run or an archive, nothing is stored."""
    if serialization_dir is None:
        return fetch()
    return asset_path(serialization_dir, name, source, fetch).read_bytes()


def from_archive(archive: str, name: str) -> bytes:
    """The copy that another archive stores."""
    source = Archive.read(Path(archive))
    stored = (path for path in source.files if path.startswith(FOLDER) and path.endswith(name))
    return source.file(next(stored, name))


def is_archive(serialization_dir: str | None) -> bool:
    """Whether this is an unpacked archive, whose weights are about to replace any initial ones."""
    names = SAFE_WEIGHTS, TORCH_WEIGHTS
    return serialization_dir is not None and any(Path(serialization_dir, n).exists() for n in names)
