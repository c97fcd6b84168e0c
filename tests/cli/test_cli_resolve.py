import gc
import io
import logging
import sys
import tarfile
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

from korcoref_allennlp import Document, Resolver, compat, formats
from tests import tiny
from tests.cli.helpers import BROKEN, GOOD, POEM, TEXT, TRAIN, assert_fails, parsed, save


class TestResolve:
    def test_gives_the_resolvers_documents_quietly(self, run, archive, resolver):
        expected = io.StringIO()
        formats.write(resolver.stream(formats.read(tiny.TRAIN)), expected, "jsonl")
        assert run("resolve", tiny.TRAIN, "--model", archive) == (0, expected.getvalue(), [])
        assert any(document["clusters"] for document in parsed(expected.getvalue()))

    def test_options_reach_the_model(self, run, archive):
        common = "resolve", save("in.jsonl", GOOD), "--model", archive, "--dtype", "wiki"
        [given] = parsed(run(*common, "--given-mentions", "--sentence-scores")[1])
        assert [mention["text"] for mention in given["mentions"]] == ["민준", "그"]
        assert given["dtype"] == "wiki" and given["sentence_scores"]
        [strict] = parsed(run(*common, "--min-score", "1", "--precision", "fp32")[1])
        assert all(mention["score"] == 1 for mention in strict["mentions"])
        assert_fails(run(*common, "--device", "tpu"), "'tpu'")

    def test_reads_standard_input(self, resolve, monkeypatch):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("cp949"))))
        _, out, _ = resolve("-", "--from", "text", "--encoding", "cp949", "--dtype", "wiki")
        assert parsed(out)[0]["text"] == TEXT

    @pytest.mark.parametrize(("bad", "cause"), [(BROKEN, "broken JSON"), (POEM, "unknown dtype")])
    def test_bad_document(self, resolve, bad, cause):
        save("in.jsonl", *TRAIN[:3], bad, TRAIN[3])
        result = resolve("in.jsonl")
        assert_fails(result, "in.jsonl:4", cause)
        assert [document["id"] for document in parsed(result[1])] == ["1", "2", "3"]
        assert_fails(resolve("in.jsonl", "-o", save("out.jsonl", "old")), cause)
        assert Path("out.jsonl").read_text() == "old"
        status, out, [line] = resolve("in.jsonl", "--skip-errors")
        assert status == 0 and line.startswith("korcoref: skipped in.jsonl:4") and cause in line
        assert [document["id"] for document in parsed(out)] == ["1", "2", "3", "4"]

    def test_early_faults_need_no_model(self, run, monkeypatch):
        monkeypatch.delattr(Resolver, "load")
        common = "resolve", "--model", save("model.tar.gz")
        assert_fails(run(*common, "none.jsonl"), "none.jsonl: there is no such file")
        assert_fails(run(*common, save("bad.jsonl", BROKEN)), "bad.jsonl:1: broken JSON")
        assert_fails(run(*common, tiny.DEV, "-o", "no/out.jsonl"), "no/out.jsonl: cannot write")
        assert_fails(run(*common, tiny.DEV, "--resume"), "--resume needs -o")
        assert_fails(run("resolve", tiny.DEV, "--model", "none.tar.gz"), "none.tar.gz: No such")

    def test_bad_archives(self, run, archive):
        Path("cut.tar.gz").write_bytes(archive.read_bytes()[:20_000])
        with tarfile.open("other.tar.gz", "w:gz") as other:
            other.add(tiny.DEV, "dev.jsonl")
        for name in ("cut.tar.gz", "other.tar.gz", save("text.tar.gz", "text")):
            assert_fails(run("resolve", tiny.DEV, "--model", name), f"{name}: ", "archive")

    def test_missing_allennlp(self, run, archive, monkeypatch):
        monkeypatch.setattr(compat, "find_spec", lambda name: None)
        monkeypatch.delitem(sys.modules, "korcoref_allennlp.plugin")
        assert_fails(run("resolve", tiny.DEV, "--model", archive), "pip install --no-deps allennlp")

    def test_only_our_warnings_show(self, resolve, resolver, monkeypatch):
        def noisy(*_, **__):
            print("printed")
            warnings.warn("theirs", stacklevel=1)
            logging.getLogger("allennlp").warning("theirs")
            logging.getLogger("korcoref_allennlp.data").info("detail")
            logging.getLogger("korcoref_allennlp.data").warning("ours")
            return resolver

        monkeypatch.setattr(Resolver, "load", noisy)
        _, out, err = resolve(tiny.DEV)
        assert len(parsed(out)) == 3 and err == ["printed", "korcoref: warning: ours"]

    def test_progress_on_a_terminal(self, resolve, monkeypatch):
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        assert "3 documents" in resolve(tiny.DEV)[2][-1]

    def test_holds_few_documents(self, resolve, monkeypatch):
        held = []

        def resolve_batch(self, batch, dtype):
            if batch[0].id % 100 == 1:
                held.append(sum(type(o) is Document and o.text == TEXT for o in gc.get_objects()))
            return list(map(replace, batch))

        monkeypatch.setattr(Resolver, "resolve_batch", resolve_batch)
        assert resolve(save("in.jsonl", GOOD * 202), "-o", "out.jsonl")[0] == 0
        assert len(held) == 3 and held[2] <= held[1] <= held[0] + 10
