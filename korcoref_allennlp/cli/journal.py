"""What `--resume` goes by: a line of settings, then a line for each batch that was written.

A batch's line has digests of its input and its output. A resumed run keeps the batches whose lines
and bytes are whole, so it does not matter where either file was cut off.
"""

from __future__ import annotations

import hashlib
import json
import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from korcoref_allennlp.cli.output import Output
from korcoref_allennlp.document import InputError
from korcoref_allennlp.resolver import Batch

logger = logging.getLogger(__name__)


class Journal:
    """`documents` counts those in the output. Output that is no file gets no lines."""

    def __init__(self, output: Output, settings: Mapping[str, Any]) -> None:
        self._stream, self._path = output
        self._settings = settings
        self._waiting: deque[str] = deque()
        self._output_size = self._own_size = self.documents = 0

    @property
    def started(self) -> bool:
        return self._own_size > 0

    def skip_done(self, batches: Iterator[Batch], on_error: Callable[[InputError], None]) -> None:
        """Takes from `batches` those that an earlier run wrote, and repeats their errors."""
        if self._path is None:
            raise InputError("--resume needs -o with a plain file")
        lines = _whole_lines(self._path)
        earlier, _ = next(lines, (self._settings, 0))
        for name, value in self._settings.items():
            if earlier.get(name) != value:
                raise self._refusal(f"--{name.replace('_', '-')} is not what it was")
        for entry, end in lines:
            if self._output_digest(entry["size"]) != entry["output"]:
                break
            batch = next(batches, [])
            if batch and isinstance(batch[-1], InputError):
                raise batch[-1]
            if _input_digest(batch) != entry["input"]:
                raise self._refusal("the input has changed")
            for cause, origin in entry["errors"]:
                on_error(InputError(cause, origin))
            self.documents += len(batch) - len(entry["errors"])
            self._output_size, self._own_size = entry["size"], end
        if not self.started:
            logger.warning("There is no finished batch to resume from. Starting at the beginning.")

    def noted(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """The batches to resolve. Pass each one's results to `record`, in order."""
        for batch in batches:
            self._waiting.append(_input_digest(batch))
            yield batch

    def rewind(self) -> None:
        """Cuts off whatever follows the last whole batch."""
        if self._path is not None and self.started:
            os.truncate(self._path, self._own_size)
            self._stream.truncate(self._output_size)

    def record(self, results: Batch) -> None:
        """Call it once the results are written."""
        errors = [error.args for error in results if isinstance(error, InputError)]
        self.documents += len(results) - len(errors)
        entry = {"input": self._waiting.popleft(), "errors": errors}
        if self._path is None:
            return
        size = os.fstat(self._stream.fileno()).st_size
        lines = [] if self.started else [self._settings]
        lines.append({**entry, "size": size, "output": self._output_digest(size)})
        with self._path.open("ab") as file:
            self._own_size += file.write("".join(f"{json.dumps(x)}\n" for x in lines).encode())
        self._output_size = size

    def _output_digest(self, end: int) -> str:
        """Of the bytes from the last batch's end."""
        with open(self._stream.name, "rb") as file:
            file.seek(self._output_size)
            return _digest([file.read(end - self._output_size)])

    def _refusal(self, cause: str) -> InputError:
        remedy = "run without --resume to start again"
        return InputError(f"cannot resume, since {cause}: {remedy}", self._stream.name)


def archive_digest(archive: Path) -> str:
    """Of an archive, or of the config and weights in an unpacked one."""
    folder = (
        archive / name for name in ("config.json", "weights.safetensors", "weights.th", "best.th")
    )
    files = filter(Path.exists, folder) if archive.is_dir() else [archive]
    return _digest(block for file in files for block in _blocks(file))


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            yield block


def _whole_lines(path: Path) -> Iterator[tuple[dict[str, Any], int]]:
    """Each line before the first damaged one, with the offset of its end."""
    if path.exists():
        with path.open("rb") as file:
            for line in file:
                try:
                    entry = json.loads(line)
                except ValueError:
                    return
                if not (line.endswith(b"\n") and isinstance(entry, dict)):
                    return
                yield entry, file.tell()


def _input_digest(batch: Batch) -> str:
    """The input may move or be piped in, so where a document was read does not count."""
    documents = (item for item in batch if not isinstance(item, InputError))
    return _digest(repr((replace(d, origin=None), d.source)).encode() for d in documents)


def _digest(blocks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()[:32]
