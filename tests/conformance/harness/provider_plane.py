"""An API server with provider-emr's CRDs, and the stand-in for AWS. It has no Crossplane, and runs no provider."""

import json
from dataclasses import dataclass
from pathlib import Path

from harness import provider_emr
from harness.kubernetes import USERS
from harness.logs import Log
from harness.stack import Stack

AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [
        {"level": "Metadata", "users": [USERS["provider-emr"][0]], "verbs": ["create", "update", "patch", "delete"]}
    ],
}


@dataclass
class Write:
    """One that the provider asked the API server for."""

    resource: str
    name: str
    status: int


class ProviderPlane:
    def __init__(self, folder: Path) -> None:
        self.stack = Stack(folder)
        self._audit = Log(folder / "audit.jsonl", lambda lines: map(_write, lines.splitlines()))

    def start(self) -> None:
        self.stack.start_kubernetes_and_aws(AUDIT_POLICY)
        self.kube = self.stack.kube()
        provider_emr.install(self.kube)

    def writes(self) -> list[Write]:
        """All so far, refused ones too, oldest first."""
        return self._audit.entries()


def _write(line: str) -> Write:
    event = json.loads(line)
    return Write(event["objectRef"]["resource"], event["objectRef"].get("name", ""), event["responseStatus"]["code"])
