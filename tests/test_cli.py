import fcntl
import gc
import io
import json
import logging
import os
import signal
import subprocess
import sys
import tarfile
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

from korcoref_allennlp import Document, Resolver, compat, formats, model_path
from korcoref_allennlp.cli import main
from korcoref_allennlp.integrations import batches
from tests import tiny

TEXT = "민준이 왔다. 그는 웃었다."
GOOD = json.dumps({"text": TEXT, "clusters": [[[0, 2], [8, 9]]]}, ensure_ascii=False) + "\n"
BROKEN = '{"text": \n'
POEM = '{"text": "봄이 왔다.", "dtype": "poem"}\n'
TRAIN = tiny.TRAIN.read_text("utf-8").splitlines(keepends=True)
COMMAND = [sys.executable, "-c", "import sys, korcoref_allennlp.cli as c; sys.exit(c.main())"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder. Gives its status, its output and its lines of messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as error:
            status = error.code
        out, err = capsys.readouterr()
        return status, out, err.splitlines()

    return run


@pytest.fixture
def resolve(run, archive, resolver, monkeypatch):
    """`resolve` with the loaded model, in batches of two."""
    monkeypatch.setattr(Resolver, "load", lambda *_, **__: resolver)
    monkeypatch.setattr(batches, "MAX_DOCUMENTS", 2)
    return lambda *arguments: run("resolve", "--model", archive, *arguments)


def save(name, *lines, encoding="utf-8"):
    Path(name).write_bytes("".join(lines).encode(encoding))
    return name


def parsed(out):
    return [json.loads(line) for line in out.splitlines()]


def assert_fails(result, *parts, status=1):
    assert (result[0], len(result[2])) == (status, 1), result
    assert all(part in result[2][0] for part in parts), result


def interrupted(resolve, monkeypatch, after, *arguments):
    """A run that gets Ctrl-C once it has done `after` batches."""
    stream, calls = Resolver.stream, iter(range(after, -1, -1))

    def stopping(*args, **kwargs):
        if not next(calls):
            raise KeyboardInterrupt
        return stream(*args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(Resolver, "stream", stopping)
        status, _, err = resolve(*arguments)
    assert (status, err[-1]) == (130, "korcoref: interrupted")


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

        def stream(self, documents, *_, **__):
            batch = list(documents)
            if batch[0].id % 100 == 1:
                held.append(sum(type(o) is Document and o.text == TEXT for o in gc.get_objects()))
            return map(replace, batch)

        monkeypatch.setattr(Resolver, "stream", stream)
        assert resolve(save("in.jsonl", GOOD * 202), "-o", "out.jsonl")[0] == 0
        assert len(held) == 3 and held[2] <= held[1] <= held[0] + 10


class TestResume:
    @pytest.mark.parametrize("to", formats.WRITERS)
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
        stream, seen = Resolver.stream, []

        def spy(*args, **kwargs):
            return (seen.append(document.id) or document for document in stream(*args, **kwargs))

        monkeypatch.setattr(Resolver, "stream", spy)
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


class TestOutput:
    @pytest.fixture(autouse=True)
    def source(self, run):
        save("in.jsonl", GOOD)

    @pytest.mark.parametrize(
        ("name", "start"), [("o.CONLLU", "# newdoc"), ("o.html", "<!doctype"), ("o.txt", "민준")]
    )
    def test_format_follows_the_name(self, run, name, start):
        assert run("convert", "in.jsonl", "-o", name) == (0, "", [])
        assert Path(name).read_text("utf-8").startswith(start)

    def test_may_be_the_input(self, run):
        os.chmod("in.jsonl", 0o600)
        assert run("convert", "in.jsonl", "-o", "in.jsonl")[0] == 0
        assert parsed(Path("in.jsonl").read_text("utf-8"))[0]["entities"][0]["name"] == "민준"
        assert os.stat("in.jsonl").st_mode & 0o777 == 0o600 and os.listdir() == ["in.jsonl"]

    def test_links_and_devices_stay(self, run):
        os.symlink(save("real.txt", "old"), "link.txt")
        assert run("convert", "in.jsonl", "-o", "link.txt")[0] == 0
        assert Path("link.txt").is_symlink() and "민준은" in Path("real.txt").read_text("utf-8")
        os.mkfifo("pipe.txt")
        with open(os.open("pipe.txt", os.O_RDONLY | os.O_NONBLOCK), encoding="utf-8") as pipe:
            assert run("convert", "in.jsonl", "-o", "pipe.txt")[0] == 0
            assert Path("pipe.txt").is_fifo() and "민준은" in pipe.read()
        assert run("convert", "in.jsonl", "-o", os.devnull, "--to", "text") == (0, "", [])
        assert Path(os.devnull).is_char_device()

    def test_failure_leaves_no_trace(self, run):
        save("in.jsonl", GOOD, BROKEN)
        assert_fails(run("convert", "in.jsonl", "-o", save("out.txt", "old")), "in.jsonl:2")
        assert Path("out.txt").read_text() == "old"
        assert sorted(os.listdir()) == ["in.jsonl", "out.txt"]

    def test_skipping_everything_fails(self, run):
        before = Path(save("in.jsonl", GOOD, encoding="cp949")).read_bytes()
        status, _, err = run("convert", "in.jsonl", "-o", "in.jsonl", "--skip-errors")
        assert status == 1 and err[-1] == "korcoref: every document was skipped"
        assert Path("in.jsonl").read_bytes() == before

    @pytest.mark.parametrize("name", [".", "new/", "in.jsonl/out", "/dev/full"])
    def test_unwritable(self, run, name):
        assert_fails(
            run("convert", "in.jsonl", "-o", name, "--to", "text"), f"{name}: cannot write"
        )

    def test_partial_file_in_use(self, run):
        save("out.txt.partial", GOOD)
        assert_fails(
            run("convert", "out.txt.partial", "--from", "jsonl", "-o", "out.txt"), "rename"
        )
        with open("out.txt.partial") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            assert_fails(run("convert", "in.jsonl", "-o", "out.txt"), "another run")
        assert Path("out.txt.partial").read_text("utf-8") == GOOD


def test_convert_fills_annotated_documents_only(run):
    _, out, _ = run("convert", save("in.jsonl", GOOD, '{"text": "봄"}'), "--to", "jsonl")
    annotated, plain = parsed(out)
    assert annotated["resolved"] == "민준이 왔다. 민준은 웃었다."
    assert annotated["entities"] == [{"name": "민준", "count": 2}]
    assert plain == {"id": 2, "text": "봄"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "COMMAND"),
        ("convert in.jsonl", "give --to"),
        ("resolve in.jsonl --min-score nan", "from 0 to 1"),
        ("resolve in.jsonl --sentence-scores -o out.conllu", "jsonl or html"),
    ],
)
def test_usage_errors(run, arguments, cause):
    assert_fails(run(*arguments.split()), cause, status=2)


class TestScore:
    @pytest.fixture(autouse=True)
    def files(self, run):
        save("gold.jsonl", GOOD)
        save("wide.jsonl", GOOD.replace("[0, 2]", "[0, 3]"))

    def test_matches(self, run):
        status, out, _ = run("score", "gold.jsonl", "wide.jsonl")
        assert status == 0 and out.startswith("Match: head") and "100.00" in out
        _, out, _ = run("score", "gold.jsonl", "wide.jsonl", "--json", "--match", "exact")
        scores = json.loads(out)
        assert [scores[key] for key in ("match", "documents", "muc", "b3")] == ["exact", 1, 0, 0.25]

    def test_singletons_and_page(self, run):
        save("one.jsonl", '{"text": "봄 \\ud800", "clusters": [[[0, 1]]]}')
        common = "score", "one.jsonl", "one.jsonl", "--json"
        assert json.loads(run(*common)[1])["b3"] == 0
        assert json.loads(run(*common, "--singletons", "--html", "page.html")[1])["b3"] == 1
        assert "singletons kept" in Path("page.html").read_text("utf-8")

    def test_each_side_has_its_format(self, run):
        save("gold", "\t[민준|1]이 왔다. [그|1]는 웃었다.", encoding="cp949")
        options = "--gold-from", "brackets", "--gold-encoding", "cp949", "--json"
        assert json.loads(run("score", "gold", "wide.jsonl", *options)[1])["conll"] == 1

    def test_refusals(self, run):
        assert_fails(run("score", "gold.jsonl", tiny.DEV), "gold.jsonl:1", "no prediction")
        assert_fails(run("score", "-", "-"), "only one")
        assert_fails(run("score", "gold.jsonl", "gold.jsonl", "--match", "any"), "head or exact")


def test_model_path_and_version(run):
    assert run("model-path") == (0, f"{model_path()}\n", [])
    assert run("--version")[1].startswith("korcoref 0.")


def test_configs(run):
    def contents(folder):
        return {path.name: path.read_bytes() for path in Path(folder).glob("*sonnet")}

    assert run("configs")[0] == run("configs")[0] == 0
    assert contents("training_configs") == contents(tiny.CONFIGS)
    os.mkdir("mine")
    save("mine/cpu.jsonnet", "{}")
    assert_fails(run("configs", "mine"), "cpu.jsonnet")
    assert contents("mine") == {"cpu.jsonnet": b"{}"}


@pytest.mark.slow
class TestProcess:
    def test_light_commands_in_an_ascii_locale(self, run):
        script = """if True:
            import contextlib, sys
            from korcoref_allennlp.cli import main
            assert main(["convert", "-", "--to", "text"]) == 0
            assert main(["score", "in.jsonl", "in.jsonl", "--html", "page.html"]) == 0
            assert main(["resolve", "none.jsonl"]) == 1
            with contextlib.suppress(SystemExit):
                main(["resolve", "--help"])
            assert not {"torch", "allennlp", "ray"} & set(sys.modules)
        """
        save("in.jsonl", GOOD)
        ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
        out = subprocess.check_output(
            [sys.executable, "-c", script], input=GOOD.encode(), env=os.environ | ascii_only
        ).decode()
        assert out.startswith("민준이 왔다. 민준은 웃었다.\n") and "B³" in out and "--resume" in out

    @pytest.mark.parametrize(
        ("status", "message"), [(1, "<stdout>: cannot write: Broken pipe"), (130, "interrupted")]
    )
    def test_closed_pipe_and_ctrl_c(self, status, message):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(
            [*COMMAND, "convert", "-", "--to", "text"],
            bufsize=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **pipes,
        ) as process:
            process.stdin.write(POEM.encode())
            assert process.stdout.readline().decode() == "봄이 왔다.\n"
            if status == 130:
                process.send_signal(signal.SIGINT)
            else:
                process.stdout.close()
                process.stdin.write(POEM.encode())
            assert process.wait(60) == status
            assert process.stderr.read().decode() == f"korcoref: {message}\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ("convert", "in", "-o", "in/a.jsonl"),
        ("resolve", "in", "-o", "in/../in/a.jsonl"),
        ("score", "in/a.jsonl", "b.jsonl", "--html", "in/a.jsonl"),
        ("score", "b.jsonl", "in", "--html", "in/a.jsonl"),
    ],
)
def test_an_output_among_the_files_being_read_is_refused(run, arguments):
    Path("in").mkdir()
    save("in/a.jsonl", GOOD)
    save("b.jsonl", GOOD)
    status, _, (message,) = run(*arguments)
    assert status == 1 and "the output is one of the files being read" in message
    assert Path("in/a.jsonl").read_text("utf-8") == GOOD
