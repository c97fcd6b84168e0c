"""Times raw text to clusters on a CPU, for our model and for span ranking on multilingual BERT.

It needs allennlp-models. The last line printed is JSON, with `speedup`.
"""

from __future__ import annotations

import argparse
import json
from functools import partial
from importlib import import_module
from statistics import median
from typing import Any

import measuring
from measuring import SHORT_TEXT, seconds

from korcoref_allennlp import Document, Resolver


def parse() -> argparse.Namespace:
    parser = measuring.parser(__doc__)
    parser.add_argument("--documents", type=int, default=3, help="in the slow peer's sample")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer-encoder", default="google-bert/bert-base-multilingual-cased")
    parser.add_argument("--peer-batch-sizes", type=int, nargs="+", default=[1, 2, 4])
    return parser.parse_args()


def speed(resolve: Any, documents: list[Document]) -> float:
    """In characters a second."""
    return sum(len(document.text) for document in documents) / seconds(resolve, documents)


def compare(options: argparse.Namespace) -> dict[str, Any]:
    import_module("korcoref_allennlp.plugin")
    from speed_peer import Peer

    from korcoref_allennlp.modules.transformer import WindowedTransformer, _cpu_has_bf16

    documents = measuring.raw_documents(options.data, "modern-dev")
    by_length = sorted(documents, key=lambda document: len(document.text))
    sample = by_length[max(0, len(documents) - options.documents) // 2 :][: options.documents]
    resolver = measuring.warm_resolver(options, None)
    on_torch: Any = Resolver.load(
        options.model, runtime="torch", threads=options.threads
    )._pipeline.network
    (encoder,) = (m for m in on_torch.model.modules() if isinstance(m, WindowedTransformer))
    bf16 = options.precision != "fp32" and _cpu_has_bf16()
    # The heads are untrained: weights do not change the time.
    peers = {
        "peer": Peer.published(options.peer_encoder),
        "peer_on_our_encoder": Peer.on_our_encoder(
            encoder, on_torch.reader.pointing.splitter, sample
        ),
    }
    for peer in peers.values():
        peer.resolve([Document(SHORT_TEXT)], 1, bf16)
    best = min(
        options.peer_batch_sizes, key=lambda n: seconds(peers["peer"].resolve, sample, n, bf16)
    )
    runs = {"ours": (lambda texts: list(resolver.stream(texts)), documents)} | {
        name: (partial(peer.resolve, batch_size=best, bf16=bf16), sample)
        for name, peer in peers.items()
    }
    # They take turns, so that all meet the same load.
    repeats = [{name: speed(*run) for name, run in runs.items()} for _ in range(options.repeats)]
    speeds = {name: round(median(repeat[name] for repeat in repeats)) for name in runs}
    return {
        "speedup": round(speeds["ours"] / speeds["peer"], 1),
        "characters_per_second": speeds,
        "runtime": resolver.runtime,
        "peer_precision": "bf16" if bf16 else "fp32",
        "short_document_ms": round(
            1000 * median(seconds(resolver, SHORT_TEXT) for _ in range(21)), 1
        ),
    }


if __name__ == "__main__":
    print(json.dumps(compare(parse())))
