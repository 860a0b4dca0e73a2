"""A test's hold on one cluster of the mock in emr_clusters.py."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self
from uuid import uuid4

from harness.aws import Controls
from harness.manifests import Object

IDLE_MESSAGE = "Terminated according to the attached auto-termination policy after 900 idle seconds"


def new_id(prefix: str) -> str:
    return f"{prefix}-{uuid4().hex[:13].upper()}"


@dataclass
class EmrCluster:
    aws: Controls
    id: str

    def launch(self, tags: Mapping[str, str] | None = None, configurations: Iterable[Object] = ()) -> Self:
        """It is WAITING at once."""
        described = {
            "Status": {"State": "WAITING", "StateChangeReason": {"Message": "Cluster ready to run steps."}},
            "Tags": [{"Key": key, "Value": value} for key, value in (tags or {}).items()],
            "Configurations": [*configurations],
        }
        self._order(launch=described)
        return self

    def set_state(self, state: str, code: str = "", message: str = "", errors: Iterable[str] = ()) -> None:
        """`errors` are the messages of its ErrorDetails."""
        reason = {name: value for name, value in (("Code", code), ("Message", message)) if value}
        details = [{"ErrorMessage": each} for each in errors]
        self._order(status={"State": state, "StateChangeReason": reason, "ErrorDetails": details})

    def idle_out(self) -> None:
        """EMR's model has no code for this, so that of a user's request is assumed."""
        self.set_state("TERMINATED", "USER_REQUEST", IDLE_MESSAGE)

    def terminate(self) -> None:
        """Calls TerminateJobFlows, as a person would. It is TERMINATING until `finish_terminating`."""
        self.aws.client("emr").terminate_job_flows(JobFlowIds=[self.id])

    def finish_terminating(self) -> None:
        self._order(status={"State": "TERMINATED"})

    def add_steps(self, ids: Sequence[str], args: Sequence[str] = (), state: str = "PENDING") -> None:
        config = {"Jar": "command-runner.jar", "Args": [*args]}
        self._order(steps=[{"Id": each, "Config": config, "Status": {"State": state}} for each in ids])

    def begin(self, step: str) -> None:
        self.set_step(step, State="RUNNING")

    def complete(self, step: str) -> None:
        self.set_step(step, State="COMPLETED")

    def fail(self, step: str, reason: str, message: str, log_file: str) -> None:
        self.set_step(step, State="FAILED", FailureDetails={"Reason": reason, "Message": message, "LogFile": log_file})

    def cancel(self, step: str, message: str) -> None:
        self.set_step(step, State="CANCELLED", StateChangeReason={"Message": message})

    def set_step(self, step: str, **status: object) -> None:
        """Replaces its `Status`."""
        self._order(steps=[{"Id": step, "Status": status}])

    def _order(self, **order: object) -> None:
        self.aws.order("cluster", id=self.id, **order)
