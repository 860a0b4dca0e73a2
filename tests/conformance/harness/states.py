"""What Argo CD and Prometheus must say of each recorded state."""

from dataclasses import dataclass

from harness import argocd
from harness.moments import Moment

FAILED, HELD = "EMRRunFailed", "EMRClaimHeld"


@dataclass(frozen=True)
class Expected:
    """`saying` is part of the health's message. `alert` fires once the state has lasted 20 minutes."""

    health: str
    saying: str = ""
    alert: str | None = None


STATES = {
    # Of any kind.
    "new": Expected("Progressing"),
    "ready": Expected("Healthy"),
    "provisioning": Expected("Progressing", "role"),
    "held": Expected("Degraded", "aws:team", HELD),
    "held-from-the-start": Expected("Degraded", "aws:team", HELD),
    "paused": Expected("Suspended", "crossplane.io/paused"),
    "deleting": Expected("Progressing", "being deleted"),
    "unreconciled": Expected("Degraded", "cannot", "EMRClaimNotReconciled"),
    "edit-unseen": Expected("Progressing", "not been seen"),
    "mending-unseen": Expected("Progressing", "not been seen", HELD),
    # Of a job or a JobRun.
    "refused": Expected("Degraded", "Not today", "EMRRunRefused"),
    "submitted": Expected("Progressing", "submitted"),
    "running": Expected("Progressing", "running"),
    "succeeded": Expected("Healthy", "completed"),
    "failed": Expected("Degraded", "No such table", FAILED),
    "lost": Expected("Degraded", "end was", FAILED),
    "timed-out": Expected("Degraded", "passed its timeout", FAILED),
    "cancelling": Expected("Progressing", "cancel"),
    "stopped": Expected("Suspended", "cancelled"),
    "cancelled": Expected("Degraded", "cancelled"),
    # Of a job.
    "suspended": Expected("Suspended", "`suspend`"),
    "rerun-unseen": Expected("Progressing", "yet"),
    "running-after-a-failure": Expected("Progressing", "running"),
    "idle": Expected("Healthy", "No run is asked for"),
    "scheduled": Expected("Healthy", "The first run starts at"),
    "scheduled-without-a-role": Expected("Progressing", "SparkRole"),
    "schedule-paused": Expected("Suspended", "schedule.paused"),
    "tick-running": Expected("Healthy", "running"),
    "tick-waiting": Expected("Progressing", "starts when", "EMRScheduleOverdue"),
    "streaming": Expected("Healthy", "running"),
    # Of a JobRun.
    "pending": Expected("Progressing", "pending"),
    "queued": Expected("Progressing", "goes first"),
    # Of a cluster.
    "launched": Expected("Healthy"),
    "edit-pending": Expected("Progressing", "has not applied"),
    "edit-frozen": Expected("Healthy", "cannot be applied in place"),
    "replacing": Expected("Progressing", "Launch 1 stays"),
    "terminating": Expected("Progressing", "being ended"),
    "spent": Expected("Suspended", "Set `spec.launch` to 3"),
    "launch-lost": Expected("Degraded", "lost its Stack", "EMRClusterFailed"),
    "step-unknown": Expected("Degraded", "may have run"),
    "step-failed": Expected("Healthy"),
    "ending": Expected("Progressing", "EMR is ending"),
    "terminated": Expected("Degraded", "Terminated by user request", "EMRClusterFailed"),
    # Of a ClusterWatch.
    "watched-starting": Expected("Progressing", "STARTING"),
    "watched-waiting": Expected("Healthy", "WAITING"),
    "watched-terminating": Expected("Progressing", "TERMINATING"),
    "watched-terminated": Expected("Degraded", "Terminated by user request"),
    "watched-unknown": Expected("Degraded", "knows no cluster"),
    # Of a ProviderConfig.
    "without-its-secret": Expected("Degraded", "Secret"),
}


def wrong_health(moment: Moment) -> list[tuple[str, str, str, str]]:
    """The state, kind, health and message of each object whose health is not the expected one."""
    expected = STATES[moment.state]
    found = [(moment.state, obj["kind"], *argocd.health(obj)) for obj in moment.objects]
    return [each for each in found if each[2] != expected.health or expected.saying.lower() not in each[3].lower()]
