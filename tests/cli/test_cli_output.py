import os
from pathlib import Path

import pytest
from filelock import FileLock

from tests.cli.helpers import BROKEN, GOOD, assert_fails, parsed, save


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
        with FileLock("out.txt.partial.lock"):
            assert_fails(run("convert", "in.jsonl", "-o", "out.txt"), "another run")
        assert Path("out.txt.partial").read_text("utf-8") == GOOD


def test_convert_fills_annotated_documents_only(run):
    _, out, _ = run("convert", save("in.jsonl", GOOD, '{"text": "봄"}'), "--to", "jsonl")
    annotated, plain = parsed(out)
    assert annotated["resolved"] == "민준이 왔다. 민준은 웃었다."
    assert annotated["entities"] == [{"name": "민준", "count": 2, "type": "person"}]
    assert plain == {"id": 2, "text": "봄"}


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
