"""Joins a Ray cluster, or starts one that stays on this machine."""

from __future__ import annotations

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from unittest.mock import patch
from urllib.parse import urlsplit

from korcoref_allennlp.document import InputError

LOCAL = "local"


@contextmanager
def connect(address: str) -> Iterator[None]:
    """`address` is HOST:PORT, "auto" for the cluster that this machine is in, or `LOCAL`."""
    if find_spec("ray") is None:
        raise ModuleNotFoundError('Ray is not installed. Run: pip install "ray[data]"', name="ray")
    if address not in (LOCAL, "auto"):
        _check_reachable(address)
    with this_machine_only() if address == LOCAL else nullcontext():
        import ray

        try:
            ray.init(
                address,
                include_dashboard=False,
                log_to_driver=False,
                logging_level=logging.CRITICAL,
            )
            yield
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            raise InputError(f"Ray failed: {type(cause).__name__}: {cause}") from None
        finally:
            ray.shutdown()


@contextmanager
def this_machine_only() -> Iterator[None]:
    """Ray nodes that start in here listen on the loopback address, and call no other host."""
    variables = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        patch.dict(os.environ, variables),
        # The second variable chooses loopback on Linux too, but Ray reads it only on import.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # With the dashboard and usage statistics off, this server still asks the cloud providers'
        # metadata addresses where it is running. Ray has no switch for it, and we need none of it.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def _check_reachable(address: str) -> None:
    """Ray itself would try a wrong address for minutes."""
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if host is None or port is None:
        raise InputError(f'the Ray address {address!r} is not HOST:PORT or "auto"')
    try:
        socket.create_connection((host, port), timeout=10).close()
    except OSError as error:
        raise InputError(f"no Ray cluster answers: {error.strerror or error}", address) from None
