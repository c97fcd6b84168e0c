"""Files of a released commit, read from git history."""

import io
import subprocess
import tarfile

import pytest

from tests import tiny

RELEASE = "2989fc1"


def checkout(folder, path):
    """Writes the release's `path` under `folder`, and returns where it is."""
    found = subprocess.run(["git", "archive", RELEASE, path], cwd=tiny.ROOT, capture_output=True)
    if found.returncode:
        pytest.fail(f"this test needs the full git history: {found.stderr.decode()}")
    with tarfile.open(fileobj=io.BytesIO(found.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder / path
