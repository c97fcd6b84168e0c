"""Gives systems of different speeds the same training time."""

from __future__ import annotations

from collections.abc import Iterator
from time import process_time
from typing import Any

from allennlp.training import TrainerCallback

_WARMUP = 0.02  # of the time


@TrainerCallback.register("korcoref_time_limit")
class TimeLimit(TrainerCallback):
    """An epoch repeats the data for `minutes` of CPU time, while the rates fall to zero."""

    def __init__(self, serialization_dir: str, minutes: float) -> None:
        super().__init__(serialization_dir)
        self._seconds = 60 * minutes

    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        self._loader, self._groups = trainer.data_loader, trainer.optimizer.param_groups
        self._rates = [group["lr"] for group in self._groups]
        trainer.data_loader = self

    def __iter__(self) -> Iterator[Any]:
        start = process_time()
        while True:
            for batch in self._loader:
                if (used := (process_time() - start) / self._seconds) >= 1:
                    return
                for group, rate in zip(self._groups, self._rates, strict=True):
                    group["lr"] = rate * min(used / _WARMUP, 1 - used)
                yield batch
