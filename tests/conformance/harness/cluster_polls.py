"""Counting and holding provider-emr's polls of a cluster. Each poll begins with one DescribeCluster.

    cluster = claim.in_emr
    within_two_polls(scenario.aws, cluster.id, cluster.idle_out, lambda: wait_for_state(claim, "TERMINATED"))

That makes the change, lets two polls through, and holds the third until the claim has reported. So a slow machine
cannot raise the count.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness.aws import Aws, Call
from harness.emr import Fault
from harness.waiting import wait_for

ALWAYS = 1_000_000


def calls_about(aws: Aws, cluster: str, action: str | None = None) -> list[Call]:
    return [call for call in aws.calls(action) if call.parameters.get("ClusterId") == cluster]


def polls(aws: Aws, cluster: str) -> int:
    return len(calls_about(aws, cluster, "DescribeCluster"))


def wait_for_polls(aws: Aws, cluster: str, more: int = 3) -> None:
    enough = polls(aws, cluster) + more
    wait_for(f"{more} polls of {cluster}", lambda: polls(aws, cluster) >= enough)


@contextmanager
def unwatched(aws: Aws, cluster: str) -> Iterator[None]:
    """The provider's next poll waits until the block has ended."""
    aws.inject(hold := _hold(cluster))
    aws.wait_until_struck(hold)
    try:
        yield
    finally:
        aws.release(hold)


def within_two_polls(aws: Aws, cluster: str, change: Callable[[], object], wait: Callable[[], object]) -> None:
    """Makes the change, and lets two polls through while `wait` runs.

    A third is held back, so a slow machine cannot raise the count, and a report that needs it never comes.
    """
    third = _hold(cluster)
    with unwatched(aws, cluster):
        before = polls(aws, cluster)
        change()
        aws.inject(Fault("second poll", "DescribeCluster", cluster), third)
    try:
        wait()
        assert polls(aws, cluster) - before in (1, 2)
    finally:
        aws.release(third)


def _hold(cluster: str) -> Fault:
    return Fault("held poll", "DescribeCluster", cluster, ALWAYS, held="before")
