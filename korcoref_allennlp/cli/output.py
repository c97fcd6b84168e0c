"""Where results go. A file is written as OUT.partial, and takes OUT's place once it is whole."""

from __future__ import annotations

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from filelock import FileLock, Timeout

from korcoref_allennlp.document import InputError

# These name a descriptor that the shell opened, even where they lead to a plain file.
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")


class Output(NamedTuple):
    """A partial file keeps an earlier run's bytes until `clear`. Only it has a `journal`."""

    stream: TextIO
    journal: Path | None = None

    def clear(self) -> None:
        if self.journal is not None:
            self.journal.unlink(missing_ok=True)
            self.stream.truncate(0)


@contextmanager
def open_output(name: str, *inputs: str) -> Iterator[Output]:
    """UTF-8 output to a file, a device, or standard output ("-"). `inputs` are being read."""
    opened = False
    try:
        with _open(name, inputs) as output, redirect_stdout(sys.stderr):
            opened = True
            yield output
    except OSError as error:
        if opened and (error.filename or not error.strerror):  # another file's fault
            raise
        origin = "<stdout>" if name == "-" else name
        raise InputError(f"cannot write: {error.strerror}", origin) from None


def print_result(text: str) -> None:
    with open_output("-") as output:
        print(text, file=output.stream)


@contextmanager
def _open(name: str, inputs: tuple[str, ...]) -> Iterator[Output]:
    special = os.path.exists(name) and not os.path.isfile(name)
    if name == "-":
        yield from _standard_output()
    elif special or name.startswith(_DESCRIPTORS) or not os.path.basename(name):
        with open(name, "a", encoding="utf-8", newline="") as stream:
            yield Output(stream)
    else:
        yield from _replacement(Path(os.path.realpath(name)), inputs)


def _standard_output() -> Iterator[Output]:
    stream = sys.stdout
    stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")  # type: ignore[union-attr]
    try:
        yield Output(stream)
    finally:
        try:
            stream.flush()
        except OSError:
            # Python would try again on exit, and print a second error.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            raise


def _replacement(target: Path, inputs: tuple[str, ...]) -> Iterator[Output]:
    partial, journal = Path(f"{target}.partial"), Path(f"{target}.resume")
    if partial.is_symlink() or any(Path(os.path.realpath(name)) == partial for name in inputs):
        raise InputError("the output is gathered under this name: rename the file", str(partial))
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    with _exclusive(partial):
        try:
            with partial.open("a+", encoding="utf-8", newline="") as stream:
                if target.exists():
                    with suppress(PermissionError):  # some file systems have no modes
                        shutil.copymode(target, partial)
                yield Output(stream, journal)
                stream.flush()
                os.fsync(stream)
            partial.replace(target)  # Windows renames only a closed file
        except BaseException:
            if not journal.exists():  # nothing to resume
                partial.unlink(missing_ok=True)
            raise
        journal.unlink(missing_ok=True)


@contextmanager
def _exclusive(partial: Path) -> Iterator[None]:
    """Keeps a second run from writing the same file."""
    partial.touch()
    lock = FileLock(f"{partial}.lock", timeout=0)
    try:
        with suppress(NotImplementedError):  # some network file systems have no locks
            lock.acquire()
    except Timeout:
        raise InputError("another run is writing this file", str(partial)) from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            os.unlink(lock.lock_file)
