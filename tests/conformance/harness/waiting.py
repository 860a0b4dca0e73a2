"""Waiting on a condition, never for a length of time."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Only a failing test waits this long, so it can be generous: it covers all the waves
# of a cluster's launch, while five control planes share two cores.
TIMEOUT_SECONDS = 400


def wait_for(what: str, probe: Callable[[], T | None]) -> T:
    """Returns the first truthy value that `probe` gives."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    pause = 0.05
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {TIMEOUT_SECONDS} s for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.75)
    return value
