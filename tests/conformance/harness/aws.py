"""One scenario's view of the AWS stand-in."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

import requests

from harness.waiting import TIMEOUT_SECONDS

# moto's own.
ACCOUNT = "123456789012"


@dataclass
class Call:
    service: str
    action: str
    path: str
    parameters: dict[str, Any]
    status: int = 0
    answer: str = field(default="", repr=False)

    @property
    def is_write(self) -> bool:
        return not self.action.startswith(("Get", "Head", "List", "Describe"))

    @property
    def is_refused(self) -> bool:
        return self.status >= 400

    @property
    def tags(self) -> dict[str, str]:
        if self.service != "iam":
            return dict(self.parameters.get("tags", {}))
        return {
            key: self.parameters[name.removesuffix("Key") + "Value"]
            for name, key in self.parameters.items()
            if name.startswith("Tags.member.") and name.endswith(".Key")
        }


@dataclass
class Rules:
    """What an organisation's service control policies might demand."""

    denied_actions: list[str] = field(default_factory=list)
    boundary: str | None = None
    required_tags: list[str] = field(default_factory=list)
    # As when EKS does not know EMR's service-linked role.
    emr_is_locked_out: bool = False
    # As when the cluster has no room for a driver. moto's jobs otherwise run at once.
    jobs_stay_submitted: bool = False

    def objection(self, call: Call) -> str | None:
        if call.action in self.denied_actions:
            return "an explicit deny in a service control policy"
        if self.boundary and call.action == "DeleteRolePermissionsBoundary":
            return "the permissions boundary must stay"
        if self.boundary and call.action in ("CreateRole", "PutRolePermissionsBoundary"):
            if call.parameters.get("PermissionsBoundary") != self.boundary:
                return f"the permissions boundary must be {self.boundary}"
        if call.action in ("CreateRole", "CreatePolicy", "StartJobRun"):
            if missing := [key for key in self.required_tags if key not in call.tags]:
                return f"the request lacks the tag {missing[0]}"
        return None


def client(service: str, url: str, region: str) -> Any:
    """A boto3 client of the server at `url`."""
    import boto3  # Slow to import, and most of pytest's workers start with tests that do not need it.

    return boto3.client(
        service, endpoint_url=url, region_name=region, aws_access_key_id="observer", aws_secret_access_key="dummy"
    )


class Aws:
    """`caller` is the access key ID of the scenario's provider config."""

    def __init__(self, url: str, logs: Path, caller: str, region: str) -> None:
        self.url = url
        self.caller = caller
        self.region = region
        self._log = logs / f"{caller}.jsonl"

    def calls(self, action: str | None = None) -> list[Call]:
        """The provider's calls so far, oldest first."""
        # What follows the last newline is still being written.
        lines = self._log.read_text().split("\n")[:-1] if self._log.exists() else []
        return [call for line in lines if action in (None, (call := Call(**json.loads(line))).action)]

    def writes(self) -> list[Call]:
        """All but one: provider-aws puts a bucket's ownership controls at every poll, whatever its spec."""
        return [
            call
            for call in self.calls()
            if call.is_write and (call.is_refused or call.action != "PutBucketOwnershipControls")
        ]

    def refused_writes(self) -> list[Call]:
        return [call for call in self.writes() if call.is_refused]

    def started_jobs(self) -> list[str]:
        """The ID that each accepted StartJobRun gave."""
        return [json.loads(call.answer)["id"] for call in self.calls("StartJobRun") if not call.is_refused]

    def enforce(self, rules: Rules) -> None:
        self._order("rules", caller=self.caller, rules=asdict(rules))

    def begin(self, job: str) -> None:
        self._order("job", id=job, fields={"state": "RUNNING"})

    def complete(self, job: str) -> None:
        self._order("job", id=job, fields={"state": "COMPLETED"})

    def fail(self, job: str, reason: str, details: str) -> None:
        self._order("job", id=job, fields={"state": "FAILED", "failure_reason": reason, "state_details": details})

    def forget(self, job: str) -> None:
        """From now on DescribeJobRun answers ResourceNotFoundException."""
        self._order("forget", id=job)

    def client(self, service: str) -> Any:
        """A boto3 client. Its calls are not among `calls`."""
        return client(service, self.url, self.region)

    def create_virtual_cluster(self) -> str:
        # moto allows one virtual cluster a namespace, ever.
        name = uuid4().hex
        provider = {"type": "EKS", "id": "eks", "info": {"eksInfo": {"namespace": name}}}
        return str(self.client("emr-containers").create_virtual_cluster(name=name, containerProvider=provider)["id"])

    def _order(self, what: str, **order: Any) -> None:
        order["region"] = self.region
        requests.post(f"{self.url}/_test/{what}", json=order, timeout=TIMEOUT_SECONDS).raise_for_status()
