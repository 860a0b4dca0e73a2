"""Each way in which provider-aws runs a job twice, tried with provider-emr.

EMR remembers no client token here, so any second StartJobRun would be a second job. A second job starts only
for a new claim, and after a backup that knows nothing of the run. Those two show that the other tests can fail.
"""

import pytest

from harness import emr
from harness.aws import Rules
from harness.backup import back_up, lose, pause, restore, resume
from harness.claim import has_ended
from harness.manifests import UNRESTRICTED, dig, is_true, merged
from harness.waiting import wait_for
from live.races import delete_in_the_middle_of_a_reconcile, start_unseen, use_own_function

KEEPING = UNRESTRICTED | {"finishedRuns": "Keep"}


@pytest.fixture(autouse=True)
def tokens_expire(scenario):
    scenario.aws.enforce(Rules(tokens_expire=True))


def assert_only(scenario, claim, job, phase):
    """The claim comes to rest in that phase, and its job is the only one that was ever asked for."""
    claim.wait_for_phase(phase)
    claim.settle()
    assert (claim.status["phase"], claim.status["job"].get("id")) == (phase, job)
    assert (scenario.aws.started_jobs(), len(scenario.aws.calls("StartJobRun"))) == ([job], 1)


def run_to_its_end(scenario):
    claim = scenario.submit()
    job = claim.wait_until_running()
    scenario.aws.complete(job)
    claim.wait_until_put_away()
    claim.settle()
    return claim, job


def restore_all(scenario, backup):
    for each in (*backup.children.values(), backup.composite, backup.claim):
        restore(scenario.kube, each)


def references_but(composite, kind):
    return {"spec": {"resourceRefs": [each for each in composite["spec"]["resourceRefs"] if each["kind"] != kind]}}


@pytest.mark.full
@pytest.mark.crossplane(1)
def test_a_claim_that_is_made_again_does_run_again_unless_it_is_suspended(scenario):
    claim, first = run_to_its_end(scenario)
    claim.delete()
    wait_for("the claim to go", lambda: not claim.get())

    again = scenario.submit_claim(merged(claim.applied, {"spec": {"jobParams": {"suspend": True}}}))
    wait_for("all but the job", lambda: is_true(again.get(), "Provisioned"))
    again.settle()
    assert scenario.aws.started_jobs() == [first]

    again.edit(jobParams={"suspend": False})
    second = again.wait_until_running(run=1)
    assert scenario.aws.started_jobs() == [first, second]


@pytest.mark.full
@pytest.mark.crossplane(2)
def test_aws_forgets_the_job_of_a_kept_job_run(scenario):
    scenario.use_settings(KEEPING)
    claim, job = run_to_its_end(scenario)
    job_run = claim.children()["job-run"]

    scenario.aws.forget(job)
    # An ended run is not polled. These two show that the provider has looked at it again.
    pause(scenario.kube, job_run)
    resume(scenario.kube, job_run)
    wait_for("the provider to look again", lambda: is_true(scenario.kube.get(job_run), "Synced"))

    assert_only(scenario, claim, job, "Succeeded")
    assert claim.uids()["job-run"] == job_run["metadata"]["uid"]


@pytest.mark.full
@pytest.mark.crossplane(1)
def test_the_reply_is_lost_and_suspend_still_cancels_the_job(scenario):
    scenario.aws.inject(emr.lost_reply())
    claim = scenario.submit()
    job = claim.wait_until_running()

    assert [call.fault for call in scenario.aws.calls("StartJobRun")] == ["lost reply"]
    assert claim.findings() == []

    claim.edit(jobParams={"suspend": True})
    assert_only(scenario, claim, job, "Cancelled")
    assert scenario.aws.job_states() == {job: "CANCELLED"}


@pytest.mark.full
@pytest.mark.crossplane(2)
def test_the_job_run_is_deleted_before_the_function_has_seen_it_submitted(scenario):
    claim, job = start_unseen(scenario)
    job_run = claim.children()["job-run"]

    scenario.kube.delete(job_run)
    wait_for("the JobRun to go", lambda: not scenario.kube.get(job_run))
    resume(scenario.kube, claim.composite())

    assert_only(scenario, claim, job, "Cancelled")
    assert claim.uids()["job-run"] != job_run["metadata"]["uid"]


def test_the_job_run_is_deleted_in_the_middle_of_a_reconcile(scenario):
    function = use_own_function(scenario, UNRESTRICTED)
    claim = scenario.submit()
    job = claim.wait_until_running()
    claim.settle()

    delete_in_the_middle_of_a_reconcile(scenario, claim, function, "job-run")

    assert_only(scenario, claim, job, "Cancelled")


@pytest.mark.full
@pytest.mark.parametrize(("major", "settings"), [(1, "missing"), (2, "keeping")])
def test_a_retired_job_run_is_applied_anew_from_a_stale_reading(scenario, settings):
    """Under either settings the function desires an older run's JobRun, which is gone by the time it is applied."""
    function = use_own_function(scenario, KEEPING)
    claim, first = run_to_its_end(scenario)
    claim.edit(jobParams={"run": 2})
    second = claim.wait_until_running(run=2)
    # Run 1 would otherwise wait for it.
    scenario.aws.complete(second)
    claim.wait_until_put_away("job-run-2")
    if settings == "missing":
        scenario.delete_settings()
        wait_for("the claim to be held", lambda: claim.reconcile() and not is_true(claim.get(), "Valid"))
    claim.settle()
    scenario.aws.forget(first)

    delete_in_the_middle_of_a_reconcile(scenario, claim, function, "job-run")

    wait_for("the provider to finish with it", lambda: has_ended(claim.children()["job-run"]))
    claim.settle()
    assert scenario.aws.started_jobs() == [first, second]
    assert [(run["id"], run["state"]) for run in claim.status["runs"]] == [(first, "COMPLETED"), (second, "COMPLETED")]


@pytest.mark.full
@pytest.mark.crossplane(1)
def test_a_backup_older_than_the_run_starts_it_again_only_once_aws_has_forgotten_it(scenario):
    claim = scenario.submit(jobParams={"suspend": True})
    wait_for("all but the job", lambda: is_true(claim.get(), "Provisioned"))
    claim.settle()
    old = back_up(claim)
    claim.edit(jobParams={"suspend": False})
    job = claim.wait_until_running()
    scenario.aws.complete(job)
    claim.wait_until_put_away()

    def go_back():
        claim.settle()
        lose(scenario.kube, back_up(claim))
        restore_all(scenario, old)
        claim.wait_for_phase("Suspended")
        claim.edit(jobParams={"suspend": False})

    go_back()
    assert_only(scenario, claim, job, "Succeeded")

    scenario.aws.forget(job)
    go_back()
    second = claim.wait_until_running(run=1)
    assert scenario.aws.started_jobs() == [job, second]


@pytest.mark.full
@pytest.mark.parametrize(("major", "backed_up", "restored"), [(1, "Running", "Failed"), (2, "Succeeded", "Succeeded")])
def test_the_backup_holds_the_job_run_of_a_job_that_aws_has_forgotten(scenario, backed_up, restored):
    claim = scenario.submit()
    job = claim.wait_until_running()
    if backed_up == "Succeeded":
        scenario.aws.complete(job)
        claim.wait_until_put_away()
    claim.settle()
    backup = back_up(claim)
    lose(scenario.kube, backup)
    scenario.aws.forget(job)

    # The provider has it to itself at first, as it has for as long as a restore is incomplete.
    job_run = scenario.kube.create(backup.children["job-run"])
    wait_for("the provider to finish with it", lambda: has_ended(scenario.kube.get(job_run)))
    restore_all(scenario, backup)

    assert_only(scenario, claim, job, restored)
    assert claim.condition("Succeeded")["reason"] == {"Running": "Lost", "Succeeded": "Completed"}[backed_up]


@pytest.mark.full
@pytest.mark.crossplane(2)
def test_the_role_and_the_composites_status_are_both_lost(scenario):
    claim, job = run_to_its_end(scenario)
    backup = back_up(claim)
    lose(scenario.kube, backup)
    scenario.aws.forget(job)

    del backup.children["role"]
    backup.composite = merged(backup.composite, references_but(backup.composite, "Role"))
    restore_all(scenario, backup)

    wait_for("a new role, and all else", lambda: "role" in claim.children() and is_true(claim.get(), "Provisioned"))
    assert_only(scenario, claim, job, "Succeeded")


@pytest.mark.full
@pytest.mark.crossplane(1)
def test_crossplane_drops_a_new_job_run_just_as_its_virtual_cluster_is_edited(scenario):
    """The test drops the reference itself, as Crossplane does when its cache hides the JobRun."""
    claim, job = start_unseen(scenario)
    job_run, composite = claim.children()["job-run"], claim.composite()

    scenario.kube.patch(composite, references_but(composite, "JobRun"))
    claim.edit(jobParams={"virtualClusterId": scenario.aws.create_virtual_cluster()})
    resume(scenario.kube, composite)

    assert_only(scenario, claim, job, "Running")
    assert any("cannot change, since the job may have started" in event.message for event in claim.events())
    now = claim.children()["job-run"]
    assert (now["metadata"]["uid"], now["spec"]) == (job_run["metadata"]["uid"], job_run["spec"])
    assert [each["field"] for each in claim.findings("job-edited")] == ["spec.jobParams.virtualClusterId"]


@pytest.mark.full
@pytest.mark.parametrize(("major", "absent"), [(1, "function"), (2, "settings")])
def test_nothing_retires_the_job_run_from_the_end_of_its_job_until_aws_forgets_it(scenario, absent):
    function = use_own_function(scenario, UNRESTRICTED)
    claim = scenario.submit()
    job = claim.wait_until_running()

    def end_and_forget():
        scenario.aws.complete(job)
        wait_for("the provider to see the end", lambda: has_ended(claim.children()["job-run"]))
        scenario.aws.forget(job)

    if absent == "function":
        with function.frozen():
            end_and_forget()
            assert not dig(claim.children()["job-run"], "spec", "forProvider", "cancel")
    else:
        scenario.delete_settings()
        wait_for("the claim to be held", lambda: claim.reconcile() and not is_true(claim.get(), "Valid"))
        end_and_forget()
        claim.settle()
        scenario.replace_settings(UNRESTRICTED)
        wait_for("the claim to be valid", lambda: claim.reconcile() and is_true(claim.get(), "Valid"))

    claim.wait_until_put_away()
    assert_only(scenario, claim, job, "Succeeded")
