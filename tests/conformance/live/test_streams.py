"""A SparkJob that is never meant to end."""

from datetime import datetime
from itertools import pairwise

import pytest

from harness.aws import Rules
from harness.clock import MINUTE, now, stamp
from harness.team import EXISTING_ROLE, Team, wait_for_run
from harness.waiting import wait_for

FIRST, RESTART, REDEPLOYED = "Number/1", "Restart/1/Number/1", "Number/2"


@pytest.mark.full
def test_a_failed_stream_comes_back_after_its_wait_and_a_redeploy_waits_for_its_end(scenario):
    aws = scenario.aws
    aws.enforce(Rules(cancels_stay_pending=True))
    claim = Team(scenario).job(roleArn=EXISTING_ROLE, restartPolicy="Always", args=["v1", "$(time)"])
    first = wait_for_run(claim, FIRST, "Running")["id"]

    aws.fail(first, "INTERNAL_ERROR", "The driver's node went away.")

    # A slow machine may see the failure only once the restart is due, and then has nothing to announce.
    def seen_to_fail():
        status = claim.status
        return status if status["runs"][0]["state"] == "FAILED" else None

    status = wait_for("the failure", seen_to_fail)
    due = datetime.fromisoformat(status["runs"][0]["finishedAt"]) + MINUTE
    assert status.get("nextRunAt") == stamp(due) or now() >= due
    # Reconciles during the wait must not cut it short.
    claim.settle()
    second = wait_for_run(claim, RESTART, "Running")["id"]
    failed, restarted = aws.jobs()
    assert restarted.created_at >= int(failed.finished_at) + 60
    assert restarted.arguments == failed.arguments

    claim.edit(run=2, args=["v2"])
    wait_for("EMR to be asked to cancel", lambda: aws.calls("CancelJobRun"))
    wait_for_run(claim, RESTART, "Cancelling")
    claim.settle()
    assert aws.job_states() == {first: "FAILED", second: "CANCEL_PENDING"}

    aws.finish_cancelling(second)
    third = wait_for_run(claim, REDEPLOYED, "Running")["id"]
    claim.settle()
    assert aws.job_states() == {first: "FAILED", second: "CANCELLED", third: "RUNNING"}
    assert all(earlier.finished_at <= later.created_at for earlier, later in pairwise(aws.jobs()))
    assert (aws.jobs()[-1].arguments, claim.status.get("nextRunAt"), claim.findings()) == (["v2"], None, [])
