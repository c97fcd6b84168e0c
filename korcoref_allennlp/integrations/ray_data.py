"""Prediction on Ray Data.

The driver reads and writes, so workers need none of its files. It hands over a window of batches at
a time, and holds each until its result is in: Ray can then repeat whatever a lost worker had.
"""

from __future__ import annotations

import logging
import pickle
from collections.abc import Generator, Iterable, Mapping
from itertools import islice
from logging.handlers import QueueHandler
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from korcoref_allennlp.document import InputError
from korcoref_allennlp.resolver import Batch, Resolver

logger = logging.getLogger(__name__)

BATCHES_PER_WORKER = 16
# Ray starts no more workers on a node than fit into its memory at this size.
_WORKER_BYTES = 1_500_000_000
# A batch that kills this many workers ends the run.
_RETRIES = 10

# A worker's model, by its archive's id in the object store. It outlives each window's dataset.
_loaded: dict[str, Resolver] = {}


class _Model(NamedTuple):
    archive: Any  # a reference to its bytes
    name: str
    options: Mapping[str, Any]


def resolve_on_ray(
    batches: Iterable[Batch],
    archive: Path,
    dtype: str | None,
    options: Mapping[str, Any],
    can_grow: bool,
) -> Generator[Batch, None, None]:
    """`resolve_batch` of each, in order, on the connected cluster. `options` are for loading.

    A cluster that has no room for a worker is waited for only if it `can_grow`.
    """
    import ray.data

    if archive.is_dir():
        raise InputError("Ray needs the model.tar.gz file, not a folder", str(archive))
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    gpu = _wants_gpu(options.get("device", "cpu"))
    model = _Model(ray.put(archive.read_bytes()), str(archive), options)
    if not _room(gpu):
        lack = f"no Ray node has {'a GPU' if gpu else 'a CPU'} and {_WORKER_BYTES / 1e9} GB"
        if not can_grow:
            raise InputError(lack)
        logger.warning("Waiting, since %s.", lack)
    rows = ({"batch": pickle.dumps(batch)} for batch in batches)
    warned: set[str] = set()
    while window := list(islice(rows, BATCHES_PER_WORKER * max(1, _room(gpu)))):
        dataset = ray.data.from_items(window, override_num_blocks=len(window)).map(
            _resolve_row,  # type: ignore[arg-type]  # Ray's annotation leaves out fn_args
            fn_args=(model, dtype),
            num_cpus=1,
            num_gpus=int(gpu),
            memory=_WORKER_BYTES,
            max_calls=0,  # by default, a GPU worker ends after each task
            max_retries=_RETRIES,
        )
        dataset.context.execution_options.preserve_order = True
        dataset.context.enable_progress_bars = False
        dataset.context.execution_no_progress_timeout_s = -1  # a whole novel may take long
        for row in dataset.iter_rows():
            results, messages = pickle.loads(row["reply"])
            for level, message in messages:
                if level < logging.WARNING or message not in warned:
                    logger.log(level, "%s", message)
                    warned.add(message)
            if isinstance(results, InputError):
                raise results
            yield results


def _wants_gpu(device: str) -> bool:
    if device.lower() not in ("cpu", "cuda"):
        raise InputError(f'Ray gives each worker its device: say "cpu" or "cuda", not {device!r}')
    return device.lower() == "cuda"


def _room(gpu: bool) -> int:
    """How many workers the cluster can hold at present."""
    import ray

    needs = {"CPU": 1, "memory": _WORKER_BYTES} | ({"GPU": 1} if gpu else {})
    nodes = (node["Resources"] for node in ray.nodes() if node["Alive"])
    return sum(int(min(has.get(name, 0) // need for name, need in needs.items())) for has in nodes)


def _resolve_row(row: dict[str, Any], model: _Model, dtype: str | None) -> dict[str, bytes]:
    """Runs on a worker. Replies with the results or a failure to load, and with what we logged."""
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    ours, handler = logging.getLogger("korcoref_allennlp"), QueueHandler(records)
    ours.setLevel(logging.INFO)
    ours.addHandler(handler)
    results: Batch | InputError
    try:
        results = _resolver(model).resolve_batch(pickle.loads(row["batch"]), dtype)
    except InputError as error:
        results = InputError(error.cause, error.origin and model.name)
    finally:
        ours.removeHandler(handler)
    logged = (records.get() for _ in range(records.qsize()))
    return {"reply": pickle.dumps((results, [(r.levelno, r.getMessage()) for r in logged]))}


def _resolver(model: _Model) -> Resolver:
    import ray

    key = model.archive.hex()
    if key not in _loaded:
        _loaded.clear()
        with TemporaryDirectory() as folder:
            path = Path(folder, "model.tar.gz")
            path.write_bytes(ray.get(model.archive))
            _loaded[key] = Resolver.load(path, **model.options)
        logger.info("A worker loaded the model.")
    return _loaded[key]
