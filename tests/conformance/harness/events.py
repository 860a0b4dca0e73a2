"""Events, read from the logs of the controllers that record them.

The API server's list would prove less: a recorder delivers late under load,
and drops what follows the first 25 events of an object.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness.logs import Log

CROSSPLANE_EVENT = re.compile(
    r'Event\(v1.ObjectReference\{Kind:"(?P<kind>\w+)", Namespace:"[^"]*", Name:"(?P<name>[^"]*)", UID:"(?P<uid>[^"]*)"'
    r".*?\): type: '(?P<type>\w+)' reason: '(?P<reason>\w+)' (?P<message>.*)"
)

# What provider-aws says of a resource whose creation it began, and finds no result of.
UNRECORDED = "cannot determine creation result"


@dataclass
class Event:
    kind: str
    name: str
    # provider-emr's log does not give it.
    uid: str
    type: str
    reason: str
    message: str


def recorded(folder: Path) -> list[Event]:
    """Crossplane's events, oldest first, and then each provider's."""
    return [event for path, log in _logs(folder).items() if path.exists() for event in log.entries()]


@cache
def _logs(folder: Path) -> dict[Path, Log[Event]]:
    parsers: dict[str, Callable[[str], Iterator[Event]]] = {
        "crossplane.log": _of_crossplane,
        "provider-aws.log": _OfProviderAws(),
        "provider-emr.log": _of_provider_emr,
    }
    return {folder / name: Log(folder / name, parse) for name, parse in parsers.items()}


def _of_crossplane(lines: str) -> Iterator[Event]:
    return (Event(**match.groupdict()) for match in CROSSPLANE_EVENT.finditer(lines))


class _OfProviderAws:
    """Leaves out one false alarm.

    Just after provider-aws has recorded a creation, its cache may still have the version before, so it warns that
    the result is unknown. The API server refuses its write to that version, and its next reconcile is right.
    """

    def __init__(self) -> None:
        self._created_in_version: dict[str, int] = {}

    def __call__(self, lines: str) -> Iterator[Event]:
        for entry in (json.loads(line) for line in lines.split("\n") if '"logger":"events"' in line):
            about = entry["object"]
            uid, version = about["uid"], int(about["resourceVersion"])
            if entry["reason"] == "CreatedExternalResource":
                self._created_in_version[uid] = version
            if not (entry["msg"].startswith(UNRECORDED) and version < self._created_in_version.get(uid, 0)):
                yield Event(about["kind"], about["name"], uid, entry["type"], entry["reason"], entry["msg"])


def _of_provider_emr(lines: str) -> Iterator[Event]:
    for line in lines.split("\n"):
        if '"job_run":' in line and '"reason":' in line:
            entry = json.loads(line)
            kind = "Warning" if entry["level"].lower() == "warn" else "Normal"
            yield Event("JobRun", entry["job_run"], "", kind, entry["reason"], entry["message"])
