"""Chooses the back end for an archive."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from korcoref_allennlp.compat import require_allennlp
from korcoref_allennlp.document import InputError
from korcoref_allennlp.runtime.archive import Archive
from korcoref_allennlp.runtime.network import Network
from korcoref_allennlp.runtime.settings import SETTINGS

RUNTIMES, PRECISIONS = ("onnx", "torch"), ("auto", "fp32", "int8")


def open_network(
    path: Path, device: str | int, runtime: str | None, precision: str | None, threads: int | None
) -> Network:
    for name, value, known in (
        ("runtime", runtime, RUNTIMES),
        ("precision", precision, PRECISIONS),
    ):
        if value not in (None, *known):
            raise InputError(f"the {name} {value!r} is not one of {', '.join(known)}")
    if threads is not None and threads < 1:
        raise InputError(f"threads is {threads}, and must be 1 or more")
    archive, on_cpu = Archive.read(path), str(device).lower() in ("cpu", "-1")
    has_graph = SETTINGS in archive.files
    if runtime == "onnx" or (runtime is None and precision == "int8"):
        if not has_graph:
            raise archive.error(
                "it has no ONNX graph. Add one with: korcoref export ARCHIVE -o OUT"
            )
        if not on_cpu:
            raise InputError(f"the ONNX runtime and int8 run on the CPU, not on {device!r}")
    if runtime != "torch" and has_graph and on_cpu:
        from korcoref_allennlp.runtime.onnx_network import OnnxNetwork

        return OnnxNetwork(archive, precision, threads)
    if precision == "int8":
        raise InputError("int8 needs the ONNX runtime, not torch")
    remedy = "" if has_graph else " (or add a graph where it is installed, with korcoref export)"
    require_allennlp("Running this archive on torch", remedy)
    import_module("korcoref_allennlp.plugin")
    loading = import_module("korcoref_allennlp.predictors.loading")
    return loading.load_network(archive, device, precision, threads)
