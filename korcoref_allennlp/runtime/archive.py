"""An archive's files, read into memory with every check that a stranger's file needs."""

from __future__ import annotations

import gzip
import io
import json
import re
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from korcoref_allennlp.document import InputError
from korcoref_allennlp.features import LATEST_VERSION
from korcoref_allennlp.release import ARCHIVE_FORMAT, VERSION

MAX_BYTES, MAX_FILES = 4_000_000_000, 10_000
CONFIG, RELEASE = "config.json", "korcoref/release.json"
# An archive holds one of these. AllenNLP writes the second.
SAFE_WEIGHTS, TORCH_WEIGHTS = "weights.safetensors", "weights.th"

# What a training folder holds beside its model.
_TRAINING_STATE = re.compile(r".*\.(th|log|gz)|log/.*|metrics.*\.json")
_TOO_LARGE = f"it unpacks to more than {MAX_BYTES / 1e9:g} GB or {MAX_FILES:,} files"


def release_record(features: int) -> bytes:
    return json.dumps({"release": VERSION, "format": ARCHIVE_FORMAT, "features": features}).encode()


@dataclass
class Archive:
    """`files` has each file's content by its relative path."""

    origin: str
    files: dict[str, bytes]

    @classmethod
    def read(cls, path: Path) -> Archive:
        """From a model.tar.gz or a training folder."""
        if not path.exists():
            raise InputError("there is no such file", str(path))
        try:
            archive = cls(str(path), dict(_folder(path) if path.is_dir() else _members(path)))
        except InputError as error:
            raise InputError(error.cause, str(path)) from None
        except EOFError:
            raise InputError("the archive is cut off: copy it again", str(path)) from None
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"the archive is damaged: {error}", str(path)) from None
        archive._check()
        return archive

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.origin)

    def file(self, name: str) -> bytes:
        if name not in self.files:
            raise self.error(f"the archive lacks {name}")
        return self.files[name]

    def json(self, name: str) -> dict[str, Any]:
        try:
            content = json.loads(self.file(name))
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self.error(f"{name} is not JSON: {error}") from None
        if not isinstance(content, dict):
            raise self.error(f"{name} is not a JSON object")
        return content

    def _check(self) -> None:
        if RELEASE in self.files:
            record = self.json(RELEASE)
            known = {"format": ARCHIVE_FORMAT, "features": LATEST_VERSION}
            if any(record.get(key) not in range(1, last + 1) for key, last in known.items()):
                needed = record.get("release")
                raise self.error(f"it needs korcoref {needed} or later, and this is {VERSION}")
        if CONFIG not in self.files:
            raise self.error(f"this is not an AllenNLP archive: it has no {CONFIG}")
        self.json(CONFIG)
        if not self.files.keys() & {SAFE_WEIGHTS, TORCH_WEIGHTS}:
            raise self.error("the archive has no weights")

    def unpack(self, folder: Path) -> None:
        try:
            for name, content in self.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
        except OSError as error:
            raise self.error(f"cannot unpack it in {folder.parent}: {error.strerror}") from None

    def write(self, path: Path) -> None:
        """`path` changes only once the archive is whole."""
        partial = path.with_name(f"{path.name}.partial")
        try:
            with tarfile.open(partial, "w:gz", compresslevel=6) as target:
                for name, content in sorted(self.files.items()):
                    member = tarfile.TarInfo(name)
                    member.size = len(content)
                    target.addfile(member, io.BytesIO(content))
            partial.replace(path)
        except OSError as error:
            raise InputError(f"cannot write: {error.strerror}", str(path)) from None
        finally:
            partial.unlink(missing_ok=True)


class _Bounded(gzip.GzipFile):
    """A tar header can ask for any amount, before any file is listed."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0 or self.tell() + size > MAX_BYTES:
            raise InputError(_TOO_LARGE)
        return super().read(size)


def _members(path: Path) -> Iterator[tuple[str, bytes]]:
    with path.open("rb") as file:
        if file.read(2) != b"\x1f\x8b":
            raise InputError("this is not an AllenNLP archive")
    size = 0
    with _Bounded(path) as stream, tarfile.TarFile(fileobj=stream) as members:
        for count, member in enumerate(members):
            name, size = PurePosixPath(member.name), size + member.size
            if size > MAX_BYTES or count >= MAX_FILES:
                raise InputError(_TOO_LARGE)
            escapes = name.is_absolute() or ".." in name.parts or re.search(r"[\\:]", member.name)
            if escapes or not (member.isfile() or member.isdir()):
                raise InputError(f"{member.name!r} is not a plain file inside the archive")
            if content := members.extractfile(member):
                yield str(name), content.read()
        while stream.read(1 << 20):  # gzip checks its sum at the end
            pass


def _folder(path: Path) -> Iterator[tuple[str, bytes]]:
    if not (path / CONFIG).is_file():
        raise InputError(f"this is not an AllenNLP archive: it has no {CONFIG}")
    names = (file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
    files = {name: path / name for name in names if not _TRAINING_STATE.fullmatch(name)}
    for name in ("best.th", TORCH_WEIGHTS):
        if (path / name).exists():
            files[TORCH_WEIGHTS] = path / name
    if len(files) > MAX_FILES or sum(file.stat().st_size for file in files.values()) > MAX_BYTES:
        raise InputError(_TOO_LARGE)
    return ((name, file.read_bytes()) for name, file in files.items())
