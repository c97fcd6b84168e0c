"""Start, speed and memory beside release 0.1.0, in one run, each in a fresh process.

The rows are 0.1.0 on torch, its weights on ONNX Runtime, and `--model` on ONNX Runtime. It needs
the git history. The last line printed is JSON.
"""

from __future__ import annotations

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import measuring

RELEASE = "2989fc1"
_KIWI = (
    "from kiwipiepy import Kiwi; "
    "Kiwi(num_workers=0, load_multi_dict=False).tokenize('비가 온다.'); print('{}', flush=True)"
)
# Runs under either release, so it uses only what both have. It prints once it has a first result.
_WORKER = """
import json, resource, sys, time
from korcoref_allennlp import Resolver
archive, options, texts = sys.argv[1], json.loads(sys.argv[2]), json.load(sys.stdin)
resolver = Resolver.load(archive, **options)
resolver("민준이 왔다. 그는 웃었다.")
print("{}", flush=True)
start = time.perf_counter()
for _ in resolver.stream(texts):
    pass
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
print(json.dumps({"speed": round(sum(map(len, texts)) / seconds), "peak_mb": round(peak)}))
"""


def _run(arguments: list[str], folder: Path, texts: list[str], threads: int) -> dict[str, Any]:
    """`python -c` imports the package that is in `folder`."""
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
    command, start = [sys.executable, "-W", "ignore", "-c", *arguments], time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.write(json.dumps(texts).encode())
        process.stdin.close()
        process.stdout.readline()
        first = time.perf_counter() - start
        rest = process.stdout.read()
    if process.returncode:
        sys.exit("a measurement failed")
    return {"first_result_seconds": round(first, 2), **json.loads(rest or "{}")}


def _opening(documents: list[str], characters: int) -> list[str]:
    """The first documents that together have this many characters."""
    count = next(n for n in range(len(documents) + 1) if sum(map(len, documents[:n])) >= characters)
    return documents[:count]


def _row(folder: Path, archive: Path, is_release: bool, options: argparse.Namespace) -> dict:
    def run(texts: list[str], threads: int) -> dict[str, Any]:
        own = {} if is_release else {"threads": threads, "precision": options.precision}
        return _run([_WORKER, str(archive), json.dumps(own)], folder, texts, threads)

    documents = [document.text for document in measuring.raw_documents(options.data, "modern-dev")]
    one, two = (run(_opening(documents, options.characters), threads) for threads in (1, 2))
    starts = [one, two, run(["비"], 1)]
    row = {
        "first_result_seconds": median(start["first_result_seconds"] for start in starts),
        "one_thread": one["speed"],
        "two_threads": two["speed"],
        "peak_mb": one["peak_mb"],
        "peak_mb_two_threads": two["peak_mb"],
    }
    if options.long:
        once = "\n".join(documents)
        row["long_peak_mb"] = run([(once * (options.long // len(once) + 1))[: options.long]], 2)[
            "peak_mb"
        ]
    return row


def main() -> None:
    parser = measuring.parser(__doc__)
    parser.add_argument("--characters", type=int, default=50_000, help="of modern-dev")
    parser.add_argument("--long", type=int, default=500_000, help="one document's length, or 0")
    rows = ("release", "release_on_onnx", "model")
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows)
    options, root = parser.parse_args(), Path(__file__).parent.parent
    kiwi = median(_run([_KIWI], root, [], 1)["first_result_seconds"] for _ in range(3))
    report: dict[str, Any] = {"kiwi_start_seconds": kiwi}
    with TemporaryDirectory() as name:
        folder = Path(name)
        files = subprocess.check_output(["git", "archive", RELEASE, "korcoref_allennlp/"], cwd=root)
        with tarfile.open(fileobj=io.BytesIO(files)) as release:
            release.extractall(folder, filter="tar")
        old, exported = folder / "korcoref_allennlp/bundled/model.tar.gz", folder / "onnx.tar.gz"
        if "release_on_onnx" in options.rows:
            command = Path(sys.executable).with_name("korcoref")
            subprocess.run([command, "export", old, "-o", exported], check=True)
        archives = dict(zip(rows, (old, exported, options.model.resolve()), strict=True))
        for row in options.rows:
            is_release = row == "release"
            report[row] = _row(folder if is_release else root, archives[row], is_release, options)
            print(f"{row}: {report[row]}", flush=True)
    print(json.dumps(report))


if __name__ == "__main__":
    main()
