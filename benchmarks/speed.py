"""Times raw text to clusters on a CPU, for our model and for span ranking on multilingual BERT.

It needs allennlp-models. The last line printed is JSON, with `speedup`.
"""

from __future__ import annotations

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from statistics import median
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import measuring
from measuring import SHORT_TEXT, seconds

from korcoref_allennlp import Document, Resolver

if TYPE_CHECKING:
    from korcoref_allennlp.modules.transformer import WindowedTransformer
    from korcoref_allennlp.predictors.document import DocumentPredictor


def parse(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = measuring.parser(__doc__)
    parser.add_argument("--documents", type=int, default=2, help="from each of the two corpora")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer-encoder", default="google-bert/bert-base-multilingual-cased")
    parser.add_argument("--peer-batch-sizes", type=int, nargs="+", default=[1, 2, 4])
    return parser.parse_args(arguments)


def sample(options: argparse.Namespace) -> list[Document]:
    """Each corpus's documents of middle length."""
    documents = []
    for name in ("wiki-dev", "fiction-dev"):
        corpus = sorted(measuring.raw_documents(options.data, name), key=lambda d: len(d.text))
        documents += corpus[max(0, len(corpus) - options.documents) // 2 :][: options.documents]
    return documents


def cold_start(options: argparse.Namespace, started: float) -> dict[str, Any]:
    documents = sample(options)
    resolver = measuring.warm_resolver(options, documents[0].dtype)
    first = time.time() - started
    list(resolver.stream(documents))
    return {"first_result_seconds": round(first, 2), "peak_mb": measuring.peak_megabytes()}


def race(
    ours: Callable[[], object], peer: Callable[[], object], repeats: int, characters: int
) -> dict[str, Any]:
    """The two take turns, so that both meet the same load. Speeds are in characters a second."""
    times = [(seconds(ours), seconds(peer)) for _ in range(repeats)]
    own, other = (median(side) for side in zip(*times, strict=True))
    return {
        "ours": round(characters / own),
        "peer": round(characters / other),
        "speedup": round(other / own, 1),
        "speedup_of_each_repeat": [round(b / a, 1) for a, b in times],
    }


def where_time_goes(
    predictor: DocumentPredictor, encoder: WindowedTransformer, documents: list[Document]
) -> dict[str, float]:
    """Seconds in each stage of one pass, then of Kiwi and of the encoder on their own."""
    import torch
    from korcoref_allennlp.models.clustering import Clustering

    spent: dict[str, float] = defaultdict(float)
    calls = defaultdict(list)

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            calls[name].append(partial(function, *args, **kwargs))
            start = time.perf_counter()
            result = function(*args, **kwargs)
            spent[name] += time.perf_counter() - start
            return result

        return call

    reader = predictor._dataset_reader
    with ExitStack() as stack:
        for name, owner, method in (
            ("kiwi", reader.analyzer, "analyse"),
            ("analysis", reader, "analyse"),
            ("encoder", encoder, "_encode"),
            ("model", predictor._model, "forward"),
            ("clustering", Clustering, "__call__"),
            ("finish", predictor, "_finish"),
        ):
            stack.enter_context(patch.object(owner, method, timed(name, getattr(owner, method))))
        total = seconds(list, Resolver(predictor).stream(documents))
    stages = {
        "kiwi": spent["kiwi"],
        "taggers": spent["analysis"] - spent["kiwi"],
        "subwords_and_tensors": total - spent["analysis"] - spent["model"] - spent["finish"],
        "encoder": spent["encoder"],
        "rest_of_model": spent["model"] - spent["encoder"] - spent["clustering"],
        "decoding_and_rewriting": spent["clustering"] + spent["finish"],
        "total": total,
    }
    with torch.no_grad(), torch.autocast("cpu", dtype=torch.bfloat16, enabled=uses_bf16(encoder)):
        return stages | {f"{n}_alone": sum(map(seconds, calls[n])) for n in ("kiwi", "encoder")}


def uses_bf16(encoder: WindowedTransformer) -> bool:
    from korcoref_allennlp.modules.transformer import _cpu_has_bf16

    return encoder.precision == "auto" and _cpu_has_bf16()


def compare(options: argparse.Namespace) -> dict[str, Any]:
    import_module("korcoref_allennlp.plugin")
    from speed_peer import Peer

    from korcoref_allennlp.modules.transformer import WindowedTransformer
    from korcoref_allennlp.predictors.loading import load_predictor

    documents, report = sample(options), {}

    def note(name: str, value: Any) -> None:
        report[name] = value
        print(f"{name}: {value}", flush=True)

    predictor = load_predictor(options.model, "cpu", options.precision)
    (encoder,) = (m for m in predictor._model.modules() if isinstance(m, WindowedTransformer))
    resolver, bf16 = Resolver(predictor), uses_bf16(encoder)
    characters = sum(len(document.text) for document in documents)
    note("documents", [document.id for document in documents])
    note("characters", characters)
    note("threads", measuring.use_threads(options.threads))
    note("precision", "bf16" if bf16 else "fp32")

    def ours() -> None:
        list(resolver.stream(documents))

    ours()
    short = Document(SHORT_TEXT, dtype=documents[0].dtype)
    note("short_document_ms", round(1000 * median(seconds(resolver, short) for _ in range(21)), 1))
    passes = [where_time_goes(predictor, encoder, documents) for _ in range(options.repeats)]
    note("stage_seconds", {name: round(median(p[name] for p in passes), 4) for name in passes[0]})

    note("peer", f"coref on {options.peer_encoder}, its head untrained: weights do not change time")
    peer = Peer.published(options.peer_encoder)
    peer.resolve([short], 1, bf16)
    tried = {n: seconds(peer.resolve, documents, n, bf16) for n in options.peer_batch_sizes}
    best = min(tried, key=tried.__getitem__)
    note("peer_seconds_by_batch_size", {n: round(spent, 2) for n, spent in tried.items()})

    def against(rival: Peer, bf16: bool) -> dict[str, Any]:
        rival.resolve([short], 1, bf16)
        resolver(short)
        other = partial(rival.resolve, documents, best, bf16)
        return race(ours, other, options.repeats, characters)

    note("characters_per_second", headline := against(peer, bf16))
    twin = Peer.on_our_encoder(encoder, predictor._dataset_reader._subwords, documents)
    note("same_encoder", against(twin, bf16))
    encoder.precision = "fp32"
    note("fp32", against(peer, False) if bf16 else headline)
    return {"speedup": headline["speedup"], **report}


def main() -> None:
    options = parse()
    cold = measuring.in_fresh_process(cold_start, options, time.time())
    print(f"fresh_process: {cold}", flush=True)
    print(json.dumps({**compare(options), **cold}, ensure_ascii=False))


if __name__ == "__main__":
    main()
