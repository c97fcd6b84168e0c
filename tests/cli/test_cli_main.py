import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from korcoref_allennlp import model_path
from tests import tiny
from tests.cli.helpers import GOOD, POEM, assert_fails, save

COMMAND = [sys.executable, "-c", "import sys, korcoref_allennlp.cli as c; sys.exit(c.main())"]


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
