"""What a test and the stand-in for EMR on EKS both know of: jobs, and the faults that strike calls."""

from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import uuid4

ENDED = ("COMPLETED", "FAILED", "CANCELLED")


@dataclass
class Job:
    """Times are seconds since the epoch."""

    id: str
    arn: str
    caller: str
    # The body of StartJobRun, and `virtualClusterId` from its path.
    request: dict[str, Any]
    state: str
    created_at: float
    finished_at: float | None = None
    state_details: str | None = None
    failure_reason: str | None = None
    attempts: int = 1
    is_forgotten: bool = False

    @property
    def name(self) -> str:
        return str(self.request.get("name", ""))

    @property
    def arguments(self) -> list[str]:
        return list(self.request["jobDriver"]["sparkSubmitJobDriver"].get("entryPointArguments", []))


@dataclass
class Fault:
    """What goes wrong with the next `times` calls of `action`. The functions below make the usual ones."""

    # The log of calls has this in `Call.fault`.
    kind: str
    action: str = "StartJobRun"
    # Only calls that name this job, by its name or its ID, or this cluster.
    job: str | None = None
    times: int = 1
    takes_effect: bool = True
    # The call waits, before or after its effect, until the test releases it.
    held: Literal["before", "after"] | None = None
    # The connection is closed with no answer.
    loses_reply: bool = False
    # The HTTP status, code and message that replace the answer.
    error: tuple[int, str, str] | None = None
    id: str = field(default_factory=lambda: uuid4().hex)


def lost_reply(job: str | None = None) -> Fault:
    return Fault("lost reply", job=job, loses_reply=True)


def lost_request(job: str | None = None) -> Fault:
    return Fault("lost request", job=job, takes_effect=False, loses_reply=True)


def server_error(job: str | None = None, *, takes_effect: bool) -> Fault:
    kind = f"500 {'after' if takes_effect else 'before'} the start"
    return Fault(kind, job=job, takes_effect=takes_effect, error=(500, "InternalServerException", "Internal error"))


def throttling(job: str | None = None, action: str = "StartJobRun", times: int = 1) -> Fault:
    error = (400, "ThrottlingException", "Rate exceeded")
    return Fault("throttling", action, job, times, takes_effect=False, error=error)


def refusal(message: str, job: str | None = None, action: str = "StartJobRun", times: int = 1) -> Fault:
    return Fault("refusal", action, job, times, takes_effect=False, error=(400, "ValidationException", message))


def held_before(job: str | None = None, *, takes_effect: bool) -> Fault:
    """The start is on its way. Once released, it arrives late or never."""
    return Fault(
        "held before the start", job=job, held="before", takes_effect=takes_effect, loses_reply=not takes_effect
    )


def held_after(job: str | None = None) -> Fault:
    """The job has started, and the reply is on its way."""
    return Fault("held after the start", job=job, held="after")
