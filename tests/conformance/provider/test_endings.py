"""How a run ends: by itself, by `cancel`, `timeout` or deletion, or because AWS forgets it."""

from datetime import datetime

import pytest

from harness import emr
from harness.aws import Rules


def ready(run):
    found = run.condition("Ready")
    return found["status"], found["reason"]


def reasons(run):
    return [(event["type"], event["reason"]) for event in run.events()]


def test_status_conditions_and_events_follow_the_job(lab):
    lab.aws.enforce(Rules(jobs_stay_submitted=True))
    lab.start_provider()
    good, bad = lab.submit("good"), lab.submit("bad", namespaced=True, retryPolicyConfiguration={"maxAttempts": 3})
    ids = good.wait_for_state("SUBMITTED"), bad.wait_for_state("SUBMITTED")
    assert ready(good) == ready(bad) == ("False", "Creating")

    for run, job in zip((good, bad), ids, strict=True):
        lab.aws.begin(job)
        run.wait_for_state("RUNNING")
        assert ready(run) == ("True", "Available")
    lab.aws.complete(ids[0])
    lab.aws.update(ids[1], attempts=3)
    lab.aws.fail(ids[1], "USER_ERROR", "The driver ran out of memory.")
    good.wait_until_released()
    bad.wait_until_released()

    assert (good.at_provider["state"], ready(good), ready(bad)) == (
        "COMPLETED",
        ("True", "Available"),
        ("False", "Unavailable"),
    )
    (job,) = [job for job in lab.aws.jobs() if job.name == "bad"]
    status = bad.at_provider
    times = [datetime.fromisoformat(status.pop(field)).timestamp() for field in ("createdAt", "finishedAt")]
    assert times == [job.created_at // 1, job.finished_at // 1]
    failure = {"failureReason": "USER_ERROR", "stateDetails": "The driver ran out of memory.", "attempts": 3}
    assert status == {"id": job.id, "arn": job.arn, "state": "FAILED", **failure}
    assert reasons(good) == [("Normal", "Submitted"), ("Normal", "Running"), ("Normal", "Completed")]
    assert reasons(bad) == [("Normal", "Submitted"), ("Normal", "Running"), ("Warning", "Failed")]


def test_an_ended_run_costs_no_call_and_outlives_the_memory_of_aws(lab):
    provider = lab.start_provider()
    run = lab.submit(namespaced=True)
    job = run.wait_for_state("RUNNING")
    lab.aws.fail(job, "USER_ERROR", "The driver ended with 1.")
    run.wait_until_released()
    status, calls = run.at_provider, lab.aws.calls()

    lab.aws.forget(job)
    run.edit(cancel=True)
    run.wait_for_reason("Synced", "ReconcileSuccess")
    assert run.at_provider == status

    provider.kill()
    run.restore(with_annotations=True)
    provider.start()
    run.wait_for_state("FAILED")
    lab.settle()
    assert run.at_provider == status

    run.delete()
    assert (run.get(), lab.aws.calls()) == ({}, calls)


@pytest.mark.full
def test_an_active_run_that_aws_forgets_is_lost_and_never_restarts(lab):
    provider = lab.start_provider()
    run, restored, deleted, other = runs = [lab.submit(name) for name in ("run", "restored", "deleted", "other")]
    jobs = [each.wait_for_state("RUNNING") for each in runs]

    provider.kill()
    for job in jobs[:3]:
        lab.aws.forget(job)
    restored.restore(with_annotations=True)
    deleted.delete()
    provider.start()

    assert [run.wait_for_state("LOST"), restored.wait_for_state("LOST")] == jobs[:2]
    deleted.wait_until_gone()
    run.wait_until_released()
    assert (ready(run), reasons(run)[-1]) == (("False", "Unavailable"), ("Warning", "Lost"))
    run.restore(with_annotations=True)
    run.wait_for_state("LOST")
    lab.settle()
    assert (len(lab.aws.calls("StartJobRun")), other.at_provider["state"]) == (4, "RUNNING")


def test_cancel_timeout_and_deletion_wait_for_the_word_of_emr(lab):
    lab.aws.enforce(Rules(cancels_stay_pending=True))
    lab.start_provider()
    cancelled, overdue = lab.submit("cancelled"), lab.submit("overdue", timeout="1s")
    deleted, tenant = lab.submit("deleted"), lab.submit("tenant", namespaced=True)
    for run in cancelled, deleted, tenant:
        run.wait_for_state("RUNNING")

    cancelled.edit(cancel=True)
    deleted.delete()
    tenant.delete()
    runs = cancelled, overdue, deleted, tenant
    jobs = [run.wait_for_state("CANCEL_PENDING") for run in runs]
    lab.settle()
    assert [run.at_provider["state"] for run in runs] == ["CANCEL_PENDING"] * 4
    assert ready(deleted) == ready(tenant) == ("False", "Deleting")

    for job in jobs:
        lab.aws.finish_cancelling(job)
    deleted.wait_until_gone()
    tenant.wait_until_gone()
    cancelled.wait_until_released()
    overdue.wait_until_released()
    assert [(run.at_provider["state"], run.at_provider.get("timedOut"), reasons(run)[-1]) for run in runs[:2]] == [
        ("CANCELLED", None, ("Normal", "Cancelled")),
        ("CANCELLED", True, ("Warning", "TimedOut")),
    ]
    assert sorted(call.path.rpartition("/")[2] for call in lab.aws.calls("CancelJobRun")) == sorted(jobs)

    cancelled.edit(cancel=False)
    cancelled.wait_for_reason("Ready", "Unavailable", "CANCELLED")
    assert len(lab.aws.calls("StartJobRun")) == 4


@pytest.mark.full
def test_a_timeout_counts_from_the_time_that_emr_gives(lab):
    lab.start_provider()
    old, young = lab.start_elsewhere("old"), lab.start_elsewhere("young")
    now = datetime.now().timestamp()
    lab.aws.update(old, created_at=now - 3 * 3600)
    lab.aws.update(young, created_at=now - 3600)

    overdue = lab.draft("old", timeout="2h30m").importing(old).create()
    in_time = lab.draft("young", timeout="2h30m").importing(young).create()
    overdue.wait_for_state("CANCELLED")
    lab.settle()
    assert in_time.at_provider["state"] == "RUNNING"

    in_time.edit(timeout="59m")
    in_time.wait_for_state("CANCELLED")
    assert overdue.at_provider["timedOut"] and in_time.at_provider["timedOut"]


@pytest.mark.full
def test_a_job_that_completes_while_it_is_cancelled_has_completed(lab):
    lab.start_provider()
    lab.aws.inject(hold := emr.Fault("held cancellation", "CancelJobRun", held="before"))
    run = lab.submit(timeout="1s")
    lab.aws.wait_until_struck(hold)

    lab.aws.complete(run.at_provider["id"])
    lab.aws.release(hold)

    run.wait_for_state("COMPLETED")
    assert ("timedOut" in run.at_provider, ready(run)) == (False, ("True", "Available"))
    assert run.condition("Synced")["status"] == "True"


@pytest.mark.full
def test_a_deletion_waits_while_aws_refuses_to_cancel(lab):
    lab.aws.enforce(Rules(denied_actions=["CancelJobRun"]))
    lab.start_provider()
    run = lab.submit()
    job = run.wait_for_state("RUNNING")

    run.delete()
    run.wait_for_problem("not authorized to perform emr-containers:CancelJobRun")
    assert run.at_provider["state"] == "RUNNING"
    lab.aws.enforce(Rules())

    run.wait_until_gone()
    assert lab.aws.job_states() == {job: "CANCELLED"}


@pytest.mark.full
def test_cancel_before_the_start_never_starts(lab):
    lab.start_provider()
    run = lab.submit(cancel=True)
    assert run.wait_for_state("CANCELLED") == ""

    run.edit(cancel=False)
    run.wait_for_reason("Ready", "Unavailable", "before its job was started")
    run.restore(with_annotations=True)
    run.wait_for_state("CANCELLED")
    lab.settle()

    assert lab.aws.calls("StartJobRun") == []


@pytest.mark.full
def test_cancel_and_deletion_stop_a_job_whose_reply_is_lost(lab):
    lab.start_provider()
    holds = [emr.Fault("lost reply", job=name, held="after", loses_reply=True) for name in ("cancelled", "deleted")]
    lab.aws.inject(*holds)
    cancelled, deleted = lab.submit("cancelled"), lab.submit("deleted")
    for hold in holds:
        lab.aws.wait_until_struck(hold)

    cancelled.edit(cancel=True)
    deleted.delete()
    for hold in holds:
        lab.aws.release(hold)

    deleted.wait_until_gone()
    assert cancelled.wait_for_state("CANCELLED") in lab.aws.started_jobs()
    assert list(lab.aws.job_states().values()) == ["CANCELLED", "CANCELLED"]


@pytest.mark.full
def test_cancel_and_deletion_wait_for_a_call_that_may_still_arrive(lab):
    provider = lab.start_provider()
    arrives = {"cancelled-late": True, "deleted-late": True, "cancelled-never": False, "deleted-never": False}
    holds = [emr.held_before(name, takes_effect=takes_effect) for name, takes_effect in arrives.items()]
    lab.aws.inject(*holds)
    runs = {name: lab.submit(name) for name in arrives}
    for hold in holds:
        lab.aws.wait_until_struck(hold)

    provider.kill()
    for name, run in runs.items():
        run.edit(cancel=True) if name.startswith("cancelled") else run.delete()
    provider.start()
    lab.settle()
    assert all(run.get() and not run.at_provider for run in runs.values())
    for hold in holds:
        lab.aws.release(hold)

    runs["deleted-late"].wait_until_gone()
    runs["deleted-never"].wait_until_gone()
    assert runs["cancelled-late"].wait_for_state("CANCELLED") in lab.aws.started_jobs()
    assert runs["cancelled-never"].wait_for_state("CANCELLED") == ""
    assert {job.name: job.state for job in lab.aws.jobs()} == dict.fromkeys(list(arrives)[:2], "CANCELLED")
