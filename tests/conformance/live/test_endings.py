"""Crossplane forgets a resource when it deletes the object. The claim must wait until it is really gone."""

import pytest

from harness.aws import Rules
from harness.backup import back_up, lose, pause, restore, resume
from harness.manifests import PAUSED, with_jobs_on
from harness.waiting import wait_for
from live.marks import on_both_providers


def deleting(claim):
    return [entry["key"] for entry in claim.status.get("deleting", [])]


def accepted(scenario, *actions):
    return [call.action for call in scenario.aws.writes() if call.action in actions and not call.is_refused]


def test_a_new_run_waits_until_a_removed_policy_is_detached(scenario):
    claim = scenario.submit(access={"policyArns": [scenario.aws.create_policy(scenario.name, "s3:*")]})
    first = claim.wait_until_running()
    scenario.aws.complete(first)
    claim.wait_for_phase("Succeeded")

    scenario.aws.enforce(Rules(denied_actions=["DetachRolePolicy"]))
    claim.edit(access={"policyArns": []}, jobParams={"run": 2})
    claim.wait_for_finding("provider-error", saying="DetachRolePolicy")
    claim.settle()
    (attachment,) = deleting(claim)
    assert attachment not in claim.children()
    assert scenario.aws.started_jobs() == [first]

    scenario.aws.enforce(Rules())
    wait_for("the detachment", lambda: accepted(scenario, "DetachRolePolicy"))
    claim.nudge()
    claim.wait_until_running(run=2)
    assert accepted(scenario, "DetachRolePolicy", "StartJobRun") == ["StartJobRun", "DetachRolePolicy", "StartJobRun"]
    assert deleting(claim) == []


def test_a_paused_job_run_is_cancelling_and_holds_the_next_run(scenario):
    claim = scenario.submit()
    first = claim.wait_until_running()
    job_run = claim.children()["job-run"]
    pause(scenario.kube, job_run)

    claim.edit(jobParams={"suspend": True})
    claim.wait_for_phase("Cancelling")
    claim.edit(jobParams={"suspend": False, "run": 2})
    claim.settle()
    assert claim.status["phase"] == "Cancelling"
    assert [finding["field"] for finding in claim.findings("paused-resource")] == ["resources[job-run]"]
    assert scenario.aws.started_jobs() == [first]

    resume(scenario.kube, job_run)
    claim.wait_until_running(run=2)
    assert accepted(scenario, "CancelJobRun", "StartJobRun") == ["StartJobRun", "CancelJobRun", "StartJobRun"]


@pytest.mark.full
@pytest.mark.crossplane(1)
def test_so_is_one_of_provider_aws_which_is_cancelled_by_deletion(scenario):
    scenario.use_settings(with_jobs_on("Contrib"))
    claim = scenario.submit()
    first = claim.wait_until_running()
    job_run = claim.children()["job-run"]
    scenario.kube.patch(job_run, {"metadata": {"annotations": {PAUSED: "true"}}})

    claim.edit(jobParams={"suspend": True})
    claim.wait_until_dropped("job-run")
    claim.edit(jobParams={"suspend": False, "run": 2})
    claim.settle()
    assert (claim.status["phase"], deleting(claim)) == ("Cancelling", ["job-run"])
    assert [finding["field"] for finding in claim.findings("paused-resource")] == ["resources[job-run]"]
    assert scenario.aws.started_jobs() == [first]

    scenario.kube.patch(job_run, {"metadata": {"annotations": {PAUSED: None}}})
    wait_for("the JobRun to go", lambda: not scenario.kube.get(job_run))
    claim.nudge()
    claim.wait_until_running(run=2)
    assert accepted(scenario, "CancelJobRun", "StartJobRun") == ["StartJobRun", "CancelJobRun", "StartJobRun"]


@on_both_providers()
def test_orphan_reaches_a_running_job(scenario, provider):
    scenario.use_settings(with_jobs_on(provider))
    claim = scenario.submit()
    claim.wait_until_running()
    claim.edit(resourceConfig={"deletionPolicy": "Orphan"})
    claim.settle()
    job_run = claim.children()["job-run"]

    claim.delete()
    wait_for("the JobRun to go", lambda: not scenario.kube.get(job_run))
    assert scenario.aws.calls("CancelJobRun") == []


@pytest.mark.full
def test_a_restore_that_keeps_the_status_abandons_nothing(scenario):
    claim = scenario.submit()
    job = claim.wait_until_running()
    claim.settle()
    backup, status = back_up(claim), claim.composite()["status"]
    lose(scenario.kube, backup)

    # Paused, so that Crossplane first sees it with its status.
    composite = backup.composite
    scenario.kube.create({**composite, "metadata": {**composite["metadata"], "annotations": {PAUSED: "true"}}})
    scenario.kube.patch(composite, {"status": status}, "status")
    scenario.kube.patch(composite, {"metadata": {"annotations": {PAUSED: None}}})
    scenario.kube.create(backup.claim)
    wait_for("restore-incomplete", lambda: "restore-incomplete" in claim.condition("Valid").get("message", ""))
    assert (claim.composite()["spec"]["resourceRefs"], claim.children()) == (composite["spec"]["resourceRefs"], {})

    for child in backup.children.values():
        restore(scenario.kube, child)
    claim.reconcile()
    wait_for("the claim to be provisioned", lambda: claim.condition("Provisioned").get("status") == "True")
    assert claim.wait_until_running() == job
    assert accepted(scenario, "CreateRole", "StartJobRun", "CancelJobRun") == ["CreateRole", "StartJobRun"]


def test_a_refused_new_claim_shows_it_in_its_row(scenario):
    claim = scenario.submit(access={"read": ["s3://*/everything"]})
    wait_for("the refusal", lambda: claim.condition("Valid").get("status") == "False")
    assert claim.columns().items() >= {"VALID": "False", "PHASE": ""}.items()
