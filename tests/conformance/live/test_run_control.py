"""Running again, suspending, and what a claim says when a run goes wrong."""

import pytest

from harness.aws import Rules
from harness.manifests import with_jobs_on
from harness.waiting import wait_for
from live.marks import on_both_providers


@pytest.mark.crossplane(2, 1)
def test_raising_run_starts_one_more_after_the_active_one(scenario):
    claim = scenario.submit()
    first = claim.wait_until_running()

    claim.edit(jobParams={"run": 2, "sparkEntryPoint": "s3://sales-fixes/report.py"})
    claim.settle()
    assert scenario.aws.started_jobs() == [first]
    assert scenario.aws.calls("CancelJobRun") == []

    scenario.aws.complete(first)
    second = claim.wait_until_running(run=2)
    claim.settle()

    assert scenario.aws.started_jobs() == [first, second]
    runs = {run["run"]: (run["id"], run["state"]) for run in claim.status["runs"]}
    assert runs == {1: (first, "COMPLETED"), 2: (second, "RUNNING")}

    # The role could read the new entry point before the job that needs it started.
    writes = scenario.aws.writes()
    granted, started = (
        next(i for i, call in enumerate(writes) if call.action == action and "sales-fixes" in str(call.parameters))
        for action in ("CreatePolicyVersion", "StartJobRun")
    )
    assert granted < started


@on_both_providers(first=2)
def test_suspend_cancels_in_aws_and_resuming_starts_nothing(scenario, provider):
    scenario.use_settings(with_jobs_on(provider))
    scenario.aws.enforce(Rules(cancels_stay_pending=provider == "EMR"))
    # Even when the claim asks for its resources to be left in AWS.
    claim = scenario.submit(resourceConfig={"deletionPolicy": "Orphan"})
    job = claim.wait_until_running()

    claim.edit(jobParams={"suspend": True})
    (cancel,) = wait_for("CancelJobRun", lambda: scenario.aws.calls("CancelJobRun"))
    if provider == "EMR":
        claim.settle()
        assert claim.status["phase"] == "Cancelling"
        scenario.aws.finish_cancelling(job)
    claim.wait_until_put_away()
    claim.wait_for_phase("Cancelled")
    claim.settle()
    assert cancel.path.endswith(job) and not cancel.is_refused
    assert claim.condition("Ready")["status"] == "False"

    claim.edit(jobParams={"suspend": False})
    claim.settle()
    assert scenario.aws.started_jobs() == [job]


@pytest.mark.full
def test_a_claim_born_suspended_prepares_all_and_starts_nothing(scenario):
    claim = scenario.submit(jobParams={"suspend": True})

    wait_for("Provisioned", lambda: claim.condition("Provisioned").get("status") == "True")
    claim.settle()
    assert claim.status["phase"] == "Suspended"
    assert claim.condition("Ready")["status"] == "False"
    assert scenario.aws.calls("AttachRolePolicy")
    assert scenario.aws.calls("StartJobRun") == []

    claim.edit(jobParams={"suspend": False})
    assert [claim.wait_until_running(run=1)] == scenario.aws.started_jobs()


@pytest.mark.full
@on_both_providers()
def test_a_run_that_aws_refuses_is_repaired_by_editing(scenario, provider):
    scenario.use_settings(with_jobs_on(provider))
    claim = scenario.submit(jobParams={"release": "emr-7.5.9-latest"})
    finding = claim.wait_for_finding("provider-error", saying="Release emr-7.5.9-latest doesn't exist")
    assert finding["field"] == "resources[job-run]"

    claim.edit(jobParams={"release": "emr-7.5.0-latest"})

    job = claim.wait_until_running(run=1)
    claim.settle()
    assert claim.findings() == []
    assert scenario.aws.started_jobs() == [job]


@on_both_providers()
def test_a_run_refused_for_its_virtual_cluster_is_repaired_by_raising_run(scenario, provider):
    scenario.use_settings(with_jobs_on(provider))
    claim = scenario.submit(jobParams={"virtualClusterId": "nosuchcluster"})
    claim.wait_for_finding("provider-error", saying="Virtual cluster nosuchcluster doesn't exist")

    claim.edit(jobParams={"virtualClusterId": scenario.aws.create_virtual_cluster()})
    claim.wait_for_finding("job-edited")
    claim.edit(jobParams={"run": 2})

    job = claim.wait_until_running(run=2)
    claim.settle()
    assert "job-run" not in claim.children()
    assert scenario.aws.started_jobs() == [job]


@pytest.mark.full
@on_both_providers()
def test_a_failed_job_shows_its_reason_on_the_claim(scenario, provider):
    """With provider-aws, the reason outlives the JobRun that reported it."""
    scenario.use_settings(with_jobs_on(provider))
    claim = scenario.submit()
    job = claim.wait_until_running()

    scenario.aws.fail(job, "USER_ERROR", "The driver ran out of memory.")

    claim.wait_until_put_away()
    claim.settle()
    assert claim.status["job"] == {
        "run": 1,
        "id": job,
        "state": "FAILED",
        "failureReason": "USER_ERROR",
        "stateDetails": "The driver ran out of memory.",
    }
    assert claim.condition("Succeeded")["status"] == "False"
    assert "The driver ran out of memory." in claim.condition("Succeeded")["message"]
    row = claim.columns()
    assert (row["READY"], row["PHASE"]) == ("False", "Failed")
    assert scenario.aws.started_jobs() == [job]


def test_a_claim_made_invalid_is_held_and_its_job_still_ends(scenario):
    claim = scenario.submit()
    job = claim.wait_until_running()
    uids = claim.uids()

    claim.edit(access={"read": ["s3://*/everything"]}, jobParams={"run": 2})
    assert claim.wait_for_finding("invalid-field")["field"] == "spec.access.read[0]"
    claim.settle()
    assert claim.condition("Valid")["status"] == "False"
    assert claim.uids() == uids
    assert scenario.aws.calls("CreatePolicyVersion") == []

    scenario.aws.complete(job)
    claim.wait_until_put_away()
    claim.settle()
    assert [(run["id"], run["state"]) for run in claim.status["runs"]] == [(job, "COMPLETED")]
    assert scenario.aws.started_jobs() == [job]

    claim.edit(access=None)
    claim.wait_until_running(run=2)
