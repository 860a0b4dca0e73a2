"""Every change of some claims' objects, as watches of the API server show them."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread

from requests import RequestException

from harness.manifests import Object
from harness.stack import Stack


@dataclass
class Change:
    # When the watch showed it, in seconds since the epoch.
    time: float
    kind: str
    claim: str
    before: Object
    to: Object

    def fields(self) -> set[str]:
        """The paths of those that differ, without the two that record any write."""
        return set(_differences(self.before, self.to)) - {"metadata.resourceVersion", "metadata.managedFields"}


class Changes:
    """An object belongs to the claim whose name, which fits `pattern`, is in its metadata."""

    def __init__(self, stack: Stack, kinds: list[tuple[str, str]], pattern: str) -> None:
        self.kinds = [kind for _, kind in kinds]
        self._stack = stack
        self._pattern = re.compile(pattern)
        self._changes: list[Change] = []
        self._watches = [Thread(target=self._watch, args=each, daemon=True) for each in kinds]
        for watch in self._watches:
            watch.start()

    def so_far(self) -> list[Change]:
        """It starts with each object as it was when the watches began."""
        assert all(watch.is_alive() for watch in self._watches), "a watch has ended, so changes may be missing"
        return list(self._changes)

    def _watch(self, api_version: str, kind: str) -> None:
        latest: dict[str, Object] = {}
        with suppress(RequestException):
            for changed in self._stack.kube().watch(api_version, kind):
                assert changed["kind"] == kind, changed
                if claim := self._pattern.search(json.dumps(changed["metadata"])):
                    uid = changed["metadata"]["uid"]
                    self._changes.append(Change(time.time(), kind, claim[0], latest.get(uid, {}), changed))
                    latest[uid] = changed


def _differences(old: object, new: object, *path: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() | new.keys():
            yield from _differences(old.get(key), new.get(key), *path, key)
    elif old != new:
        yield ".".join(path)
