import os
from pathlib import Path

import pytest

from korcoref_allennlp import Resolver, formats
from tests import tiny
from tests.cli.helpers import BROKEN, POEM, TRAIN, assert_fails, save


def interrupted(resolve, monkeypatch, after, *arguments):
    """A run that gets Ctrl-C once it has done `after` batches."""
    resolve_batch, calls = Resolver.resolve_batch, iter(range(after, -1, -1))

    def stopping(*args, **kwargs):
        if not next(calls):
            raise KeyboardInterrupt
        return resolve_batch(*args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(Resolver, "resolve_batch", stopping)
        status, _, err = resolve(*arguments)
    assert (status, err[-1]) == (130, "korcoref: interrupted")


class TestResume:
    @pytest.mark.parametrize("to", [name for name, row in formats.WRITERS.items() if row.resumes])
    def test_from_any_byte(self, resolve, monkeypatch, to):
        save("in.jsonl", TRAIN[0], POEM, BROKEN, *TRAIN[1:5])
        common = "in.jsonl", "-o", "out", "--to", to, "--skip-errors"
        _, _, skipped = resolve(*common)
        whole = Path("out").read_bytes()
        interrupted(resolve, monkeypatch, 2, *common)
        partial, journal = Path("out.partial").read_bytes(), Path("out.resume").read_bytes()
        assert whole.startswith(partial)
        cuts = [(partial[:n], journal) for n in (0, len(partial) // 2, -1)]
        cuts += [(partial, journal[:n]) for n in (5, -1, -20)]
        cuts += [(whole[: len(partial) + 7], journal), (partial[:-9] + b"\0" * 9, journal)]
        for kept, noted in cuts:
            Path("out").unlink()
            Path("out.partial").write_bytes(kept)
            Path("out.resume").write_bytes(noted)
            status, _, err = resolve(*common, "--resume")
            assert status == 0 and Path("out").read_bytes() == whole
            assert sorted(line for line in err if "skipped" in line) == sorted(skipped)
            assert sorted(os.listdir()) == ["in.jsonl", "out"]

    def test_does_each_batch_once(self, resolve, monkeypatch):
        common = tiny.TRAIN, "-o", "out.html", "--resume"
        interrupted(resolve, monkeypatch, 2, *common)
        interrupted(resolve, monkeypatch, 2, *common)
        resolve_batch, seen = Resolver.resolve_batch, []

        def spy(resolver, batch, dtype):
            seen.extend(document.id for document in batch)
            return resolve_batch(resolver, batch, dtype)

        monkeypatch.setattr(Resolver, "resolve_batch", spy)
        assert resolve(*common) == (0, "", []) and seen == ["9"]
        assert Path("out.html").read_text("utf-8") == resolve(tiny.TRAIN, "--to", "html")[1]

    def test_after_mending_the_input(self, resolve):
        assert resolve(save("in.jsonl", *TRAIN[:3], BROKEN), "-o", "out.jsonl")[0] == 1
        assert resolve(save("in.jsonl", *TRAIN), "-o", "out.jsonl", "--resume") == (0, "", [])
        assert Path("out.jsonl").read_text("utf-8") == resolve(tiny.TRAIN)[1]

    def test_refuses_changes(self, resolve, monkeypatch):
        common = "-o", "out.jsonl", "--resume"
        interrupted(resolve, monkeypatch, 2, tiny.TRAIN, *common)
        before = Path("out.jsonl.partial").read_bytes()
        for option in (["--dtype", "wiki"], ["--to", "text"], ["--min-score", "0.5"]):
            assert_fails(resolve(tiny.TRAIN, *common, *option), f"{option[0]} is not what it was")
        assert_fails(resolve(tiny.TRAIN, *common, "--model", save("other")), "--model is not")
        for lines in (TRAIN[1:], TRAIN[:2], [TRAIN[0].replace("과학자", "발명가"), *TRAIN[1:]]):
            assert_fails(resolve(save("in.jsonl", *lines), *common), "the input has changed")
        assert Path("out.jsonl.partial").read_bytes() == before
        assert resolve(tiny.DEV, "-o", "out.jsonl")[0] == 0
        assert Path("out.jsonl").read_text("utf-8") == resolve(tiny.DEV)[1]

    def test_skipped_documents_still_need_the_option(self, resolve, monkeypatch):
        common = save("in.jsonl", POEM, *TRAIN), "-o", "out.jsonl"
        interrupted(resolve, monkeypatch, 1, *common, "--skip-errors")
        assert_fails(resolve(*common, "--resume"), "in.jsonl:1: unknown dtype")
