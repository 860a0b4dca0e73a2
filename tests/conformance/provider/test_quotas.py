"""Throttling and a full queue are waited out, and are not failures."""

import time

import pytest

from harness import emr
from harness.aws import Rules
from harness.emr_quotas import QUOTAS
from harness.provider_emr import NO_QUOTAS
from harness.waiting import wait_for

BURST, _ = QUOTAS["StartJobRun"]


def warnings(*runs):
    return [event["message"] for run in runs for event in run.events() if event["type"] == "Warning"]


def test_throttling_of_each_call(lab):
    lab.aws.enforce(Rules(tokens_expire=True))
    lab.start_provider()
    reads = ("DescribeVirtualCluster", "ListJobRuns", "DescribeJobRun", "CancelJobRun")
    faults = [emr.throttling(), *(emr.throttling(action=action) for action in reads)]
    lab.aws.inject(*faults)

    run = lab.submit(namespaced=True)
    job = run.wait_for_state("RUNNING")
    run.edit(cancel=True)
    run.wait_for_state("CANCELLED")

    assert lab.aws.strikes().keys() >= {fault.id for fault in faults}
    assert (lab.aws.started_jobs(), warnings(run)) == ([job], [])


@pytest.mark.full
def test_a_throttled_search_is_not_taken_for_an_empty_one(lab):
    lab.aws.enforce(Rules(tokens_expire=True))
    lab.start_provider()
    run = lab.submit()
    job = run.wait_for_state("RUNNING")

    lab.aws.inject(fault := emr.throttling("nightly", "ListJobRuns", times=4))
    run.restore(with_annotations=False)

    assert [run.wait_for_state("RUNNING")] == lab.aws.started_jobs() == [job]
    assert (lab.aws.strikes()[fault.id], warnings(run)) == (4, [])


@pytest.mark.full
@pytest.mark.parametrize("quotas", [(), NO_QUOTAS], ids=["paced", "unpaced"])
def test_more_starts_than_the_bucket_holds(lab, quotas):
    """A provider that is told of quotas which the account lacks is throttled, and gets there too."""
    lab.aws.enforce(Rules(tokens_expire=True, quotas=True))
    runs = [lab.submit(f"run-{number}") for number in range(BURST + 15)]

    lab.start_provider(poll="2s", quotas=quotas)

    assert sorted(run.wait_for_state("RUNNING") for run in runs) == sorted(lab.aws.started_jobs())
    assert warnings(*runs) == []
    if quotas:
        assert any("Rate exceeded" in call.answer for call in lab.aws.calls("StartJobRun"))


@pytest.mark.full
def test_starts_keep_to_the_quota_that_a_flag_sets(lab):
    began, rate = time.monotonic(), 0.01
    lab.start_provider(quotas=(f"--quota=StartJobRun=5:{rate}",))
    # This takes the first of the five, for a job of its own.
    lab.settle(1)

    for number in range(10):
        lab.submit(f"run-{number}")
    wait_for("two jobs", lambda: len(lab.aws.jobs()) >= 2)
    lab.settle()

    assert len(lab.aws.calls("StartJobRun")) <= 4 + rate * (time.monotonic() - began)


@pytest.mark.full
def test_a_full_queue(lab):
    lab.aws.enforce(Rules(tokens_expire=True, jobs_stay_submitted=True, queue_size=1))
    lab.start_provider()
    first = lab.submit("first").wait_for_state("SUBMITTED")

    run = lab.submit("second")
    run.wait_for_reason("Ready", "Creating", "queue")
    assert run.condition("Synced")["status"] == "True"
    lab.aws.begin(first)

    second = run.wait_for_state("SUBMITTED")
    assert (lab.aws.started_jobs(), warnings(run)) == ([first, second], [])
