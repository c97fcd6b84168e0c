"""Time and peak memory of resolving one long document, in a fresh process for each size.

The text is the novels of gold/novel-dev.jsonl, repeated. The times exclude loading.
"""

from __future__ import annotations

import argparse
import json
from typing import Any

import measuring


def resolve(options: argparse.Namespace, characters: int) -> dict[str, Any]:
    novels = measuring.raw_documents(options.data, "novel-dev")
    once, dtype = "".join(f"{novel.text}\n" for novel in novels), novels[0].dtype
    text = (once * (characters // len(once) + 1))[:characters]
    resolver = measuring.warm_resolver(options, dtype)
    loaded = measuring.peak_megabytes()
    seconds = measuring.seconds(resolver, text, dtype)
    return {
        "characters": characters,
        "seconds": round(seconds, 3),
        "characters_per_second": round(characters / seconds),
        "loaded_mb": loaded,
        "peak_mb": measuring.peak_megabytes(),
        "threads": options.threads,
    }


def main() -> None:
    parser = measuring.parser(__doc__)
    parser.add_argument("--characters", type=int, nargs="+", default=[50_000, 500_000])
    options = parser.parse_args()
    runs = []
    for characters in sorted(options.characters):
        run = measuring.in_fresh_process(resolve, options, characters)
        runs.append(run)
        print(
            f"{characters:,} characters: {run['seconds']:.1f} s, "
            f"peak {run['peak_mb']:,} MB ({run['loaded_mb']:,} MB once loaded)",
            flush=True,
        )
    ratios = {
        f"{name}_ratio": round(runs[-1][key] / runs[0][key], 2)
        for name, key in (("size", "characters"), ("time", "seconds"), ("memory", "peak_mb"))
    }
    print(json.dumps({"runs": runs, **ratios}))


if __name__ == "__main__":
    main()
