"""What the benchmarks of the whole resolver share. Importing it does not import torch."""

from __future__ import annotations

import argparse
import os
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from korcoref_allennlp import Document, Resolver, formats, model_path

SHORT_TEXT = (
    "민준이 도서관에서 책을 빌렸다. 그는 그 책을 동생에게 주었다. 동생은 그것을 밤새 읽었다."
)


def parser(description: str | None) -> argparse.ArgumentParser:
    data = os.environ.get("KORCOREF_DATA")
    options = argparse.ArgumentParser(description=description)
    options.add_argument(
        "--data", type=Path, default=data, required=not data, help="default: KORCOREF_DATA"
    )
    options.add_argument(
        "--model", type=Path, default=model_path(), help="default: the bundled one"
    )
    options.add_argument(
        "--precision", choices=("fp32", "auto", "int8"), help="default: the archive's"
    )
    options.add_argument("--threads", type=int, help="default: the runtime's")
    return options


def raw_documents(data: Path, name: str) -> list[Document]:
    """A gold file's documents without their annotations."""
    gold = formats.read(data / "gold" / f"{name}.jsonl")
    return [Document(document.text, document.id, document.dtype) for document in gold]


def warm_resolver(options: argparse.Namespace, dtype: str | None) -> Resolver:
    """The resolver after its first result, by when everything has loaded."""
    resolver = Resolver.load(options.model, precision=options.precision, threads=options.threads)
    resolver(SHORT_TEXT, dtype)
    return resolver


def seconds(function: Callable[..., object], *args: Any) -> float:
    start = time.perf_counter()
    function(*args)
    return time.perf_counter() - start


def peak_megabytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)


def in_fresh_process(function: Callable[..., dict[str, Any]], *args: Any) -> dict[str, Any]:
    """Call this before importing torch: a child's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()
