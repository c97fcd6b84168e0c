"""Loads an archive as a predictor, without AllenNLP's search for other plugins."""

from __future__ import annotations

import tarfile
import zlib
from pathlib import Path
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models.archival import load_archive

from korcoref_allennlp.document import InputError
from korcoref_allennlp.models.base import DocumentModel
from korcoref_allennlp.modules.transformer import PRECISIONS, WindowedTransformer
from korcoref_allennlp.predictors.document import DocumentPredictor


def _cuda_device(device: str | int) -> int:
    """AllenNLP's number for a device, where -1 is the CPU."""
    name = str(device).lower()
    if name in ("cpu", "-1"):
        return -1
    number = "0" if name == "cuda" else name.removeprefix("cuda:")
    if not number.isdecimal():
        raise InputError(f'the device {device!r} is not "cpu", "cuda" or "cuda:N"')
    if int(number) >= torch.cuda.device_count():
        raise InputError(f"the device {device!r} is not available")
    return int(number)


def load_predictor(
    path: Path, device: str | int, precision: str | None, **options: Any
) -> DocumentPredictor:
    if precision not in (None, *PRECISIONS):
        raise InputError(f"the precision {precision!r} is not one of {', '.join(PRECISIONS)}")
    try:
        archive = load_archive(str(path), _cuda_device(device))
    except (tarfile.TarError, zlib.error, EOFError, OSError, ConfigurationError) as error:
        raise InputError(f"cannot load the archive: {error}", str(path)) from error
    if not isinstance(archive.model, DocumentModel):
        raise InputError("this archive holds no korcoref model", str(path))
    for module in archive.model.modules():
        if precision and isinstance(module, WindowedTransformer):
            module.precision = precision
    return DocumentPredictor(archive.model, archive.validation_dataset_reader, **options)
