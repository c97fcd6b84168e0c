"""Times one training step of the fused biSRU and of the `sru` package's, on a CPU."""

from __future__ import annotations

import argparse
import json
import statistics
import timeit
import warnings

import torch

from korcoref_allennlp.modules.bisru import BiSru


def step_seconds(backend: str, batch: int, tokens: int, hidden: int, repeats: int) -> float:
    encoder = BiSru(2 * hidden, hidden, num_layers=2, backend=backend)
    inputs = torch.randn(batch, tokens, 2 * hidden, requires_grad=True)
    times = timeit.repeat(lambda: encoder(inputs).sum().backward(), number=1, repeat=repeats + 1)
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=512)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", module="sru")
    # Our CPU config, then the paper's width alone and at the paper's batch size.
    for batch, hidden in ((1, 192), (1, 400), (10, 400)):
        fused, package = (
            step_seconds(backend, batch, arguments.tokens, hidden, arguments.repeats)
            for backend in ("auto", "sru")
        )
        row = {"fused_seconds": fused, "sru_seconds": package, "speedup": package / fused}
        rounded = {name: round(value, 3) for name, value in row.items()}
        print(json.dumps({"batch": batch, "hidden": hidden, **rounded}))


if __name__ == "__main__":
    main()
