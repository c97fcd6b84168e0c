"""Writes a table's scores as Markdown, with a paired bootstrap against its first row."""

from __future__ import annotations

import platform
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from korcoref_allennlp.scoring import paired_bootstrap, scores_from


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    device = named[1] if named else platform.processor()
    return f"{device}, torch {torch.__version__}, threads: {torch.get_num_threads()}"


def _cell(counts: np.ndarray, first: np.ndarray, metric: str, samples: int) -> str:
    """`counts` has the shape (seeds, documents, counts). Seeds are pooled."""
    cell = f"{100 * scores_from(counts.sum((0, 1)))[metric]:.1f}"
    if len(counts) > 1:
        cell += f" ({', '.join(f'{100 * scores_from(c.sum(0))[metric]:.1f}' for c in counts)})"
    if counts is not first:
        difference, low, high = paired_bootstrap(counts.sum(0), first.sum(0), metric, 0, samples)
        cell += f"; {100 * difference:+.1f} [{100 * low:+.1f}, {100 * high:+.1f}]"
        cell += ", noise" if low <= 0 <= high else ""
    return cell


def markdown(
    rows: Mapping[str, np.ndarray],
    metrics: Sequence[str],
    samples: int,
    extras: Mapping[str, Mapping[str, str]] | None = None,
) -> str:
    """`extras` has further columns for each row."""
    first, extras = next(iter(rows.values())), extras or {}
    header = ["", *metrics, *next(iter(extras.values()), ())]
    lines = [header, ["---"] * len(header)]
    for name, counts in rows.items():
        cells = (_cell(counts, first, metric, samples) for metric in metrics)
        lines.append([name, *cells, *extras.get(name, {}).values()])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
