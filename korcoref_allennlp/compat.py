"""Repairs that let AllenNLP 2.10.1 run on a current stack. `plugin` applies them."""

from __future__ import annotations

from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def require_allennlp(purpose: str = "This", remedy: str = "") -> None:
    """From Python 3.11 on, pip cannot meet AllenNLP's caps, so it is installed apart."""
    if find_spec("allennlp") is None:
        first = "Run" if find_spec("torch") else "Install korcoref-allennlp in full, then run"
        message = (
            f"{purpose} needs AllenNLP. {first}: pip install --no-deps allennlp==2.10.1{remedy}"
        )
        raise ModuleNotFoundError(message, name="allennlp")


def allennlp_command() -> None:
    """Stands in for the `allennlp` command, to say how to install it."""
    try:
        require_allennlp("This command")
    except ModuleNotFoundError as error:
        raise SystemExit(str(error)) from None
    import_module("allennlp.__main__").run()


def repair_allennlp() -> None:
    require_allennlp()
    from allennlp.common import cached_transformers

    get_tokenizer = cached_transformers.get_tokenizer

    # AllenNLP passes `add_special_tokens` to the tokenizer's constructor. Old releases of
    # transformers ignore it, and current ones reject it.
    @wraps(get_tokenizer)
    def without_special_tokens(model_name: str, **kwargs: Any) -> Any:
        kwargs.pop("add_special_tokens", None)
        return get_tokenizer(model_name, **kwargs)

    cached_transformers.get_tokenizer = without_special_tokens
    _repair_spawning()


def _repair_spawning() -> None:
    """A data loader hands its workers tqdm's lock, which is made for forking alone."""
    from unittest.mock import patch

    from allennlp.data.data_loaders import MultiProcessDataLoader

    def with_own_lock(start: Any) -> Any:
        def started(loader: Any, queue: Any, context: Any) -> Any:
            with patch("torch.multiprocessing.RLock", context.RLock):
                return start(loader, queue, context)

        return started

    for name in ("_start_instance_workers", "_start_batch_workers"):
        setattr(MultiProcessDataLoader, name, with_own_lock(getattr(MultiProcessDataLoader, name)))
