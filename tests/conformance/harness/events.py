"""Events, read from the logs of the controllers that record them.

The API server's list would prove less: a recorder delivers late under load,
and drops what follows the first 25 events of an object.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CROSSPLANE_EVENT = re.compile(
    r'Event\(v1.ObjectReference\{Kind:"(?P<kind>\w+)", Namespace:"[^"]*", Name:"(?P<name>[^"]*)", UID:"(?P<uid>[^"]*)"'
    r".*?\): type: '(?P<type>\w+)' reason: '(?P<reason>\w+)' (?P<message>.*)"
)


@dataclass
class Event:
    kind: str
    name: str
    uid: str
    type: str
    reason: str
    message: str


def recorded(folder: Path) -> Iterator[Event]:
    """Crossplane's events, oldest first, and then the provider's."""
    for match in CROSSPLANE_EVENT.finditer((folder / "crossplane.log").read_text()):
        yield Event(**match.groupdict())
    # What follows the last newline is still being written.
    for line in (folder / "provider-aws.log").read_text().split("\n")[:-1]:
        if '"logger":"events"' in line:
            entry = json.loads(line)
            about = entry["object"]
            yield Event(about["kind"], about["name"], about["uid"], entry["type"], entry["reason"], entry["msg"])
