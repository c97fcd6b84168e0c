"""Which files a path stands for, and which format their names give."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from korcoref_allennlp.document import InputError
from korcoref_allennlp.formats.registry import Reader

logger = logging.getLogger(__name__)


def find_files(
    path: str | Path, format: str | None, readers: Mapping[str, Reader]
) -> tuple[str, list[tuple[Path | None, str]]]:
    """The format, and each file with its name inside `path`. None is standard input."""
    if str(path) == "-":
        return format or "jsonl", [(None, "stdin")]
    root = Path(path)
    if not os.path.exists(path):
        raise InputError("there is no such file or folder", str(path))
    if not root.is_dir():
        return format or _format_of([root], root, readers), [(root, root.name)]

    files = sorted(_walk(root))
    for name in [format] if format else readers:
        if companions := _companions(files, readers[name]):
            format, files = name, [file for file in files if file not in companions]
            break
    format = format or _format_of(files, root, readers)
    endings = readers[format].endings + readers[format].shared_endings
    names = {file: file.relative_to(root).as_posix() for file in files}
    skipped = [names.pop(file) for file in files if not _ends(file, endings)]
    if not names:
        raise InputError(f"the folder has no {format} files ({', '.join(endings)})", str(root))
    if skipped:
        listed = ", ".join(skipped[:10]) + (", ..." if len(skipped) > 10 else "")
        logger.warning("%s: files skipped as not %s: %d (%s)", root, format, len(skipped), listed)
    return format, list(names.items())


def _walk(folder: Path, parents: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Every file that is not hidden. Links are followed, but not in a circle."""
    if folder.resolve() in parents:
        return
    try:
        entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    except OSError as error:
        raise InputError(f"cannot list the folder: {error.strerror}", str(folder)) from None
    for entry in entries:
        yield from _walk(entry, (*parents, folder.resolve())) if entry.is_dir() else [entry]


def _ends(file: Path, endings: tuple[str, ...]) -> bool:
    """An ending that starts with a slash is a whole name."""
    return f"/{file.name}".lower().removesuffix(".gz").endswith(endings)


def _companions(files: list[Path], reader: Reader) -> set[Path]:
    if reader.companion is None:
        return set()
    own = (file for file in files if _ends(file, reader.endings + reader.shared_endings))
    return {file.with_name(reader.companion) for file in own}.intersection(files)


def _format_of(files: list[Path], root: Path, readers: Mapping[str, Reader]) -> str:
    possible: set[str] = set()
    for file in files:
        named = [name for name, reader in readers.items() if _ends(file, reader.endings)]
        shared = [name for name, reader in readers.items() if _ends(file, reader.shared_endings)]
        possible.update(named or shared)
    possible = {name for name in possible if not readers[name].yields} or possible
    if len(possible) != 1:
        raise InputError(
            "the format does not follow from the file names: give --from, or `format` in a "
            f"config, as one of {', '.join(sorted(possible or readers))}",
            str(root),
        )
    return possible.pop()
