"""Nothing but a higher `jobParams.run` starts a job again."""

import pytest

from harness.aws import Rules
from harness.backup import back_up, lose, restore
from harness.manifests import UNRESTRICTED, condition, with_jobs_on
from harness.waiting import wait_for
from live.marks import on_both_providers
from live.races import delete_in_the_middle_of_a_reconcile, use_own_function


@pytest.mark.parametrize(
    "what", ["job", *(pytest.param(it, marks=pytest.mark.full) for it in ("tags", "virtual-cluster"))]
)
def test_editing(scenario, what):
    claim = scenario.submit()
    job = claim.wait_until_running()
    uids, submitted = claim.uids(), claim.children()["job-run"]["spec"]

    match what:
        case "job":
            arguments = {"sparkEntryPointArgs": ["--new"], "passOutputUri": False}
            claim.edit(jobParams={"sparkEntryPoint": "s3://sales-code/v2.py", **arguments})
            assert "run" in claim.wait_for_finding("job-edited")["message"]
        case "tags":
            claim.edit(resourceConfig={"tags": [{"key": "Team", "value": "sales"}]})
            wait_for("the role to be tagged", lambda: scenario.aws.calls("TagRole"))
        case "virtual-cluster":
            claim.edit(jobParams={"virtualClusterId": scenario.aws.create_virtual_cluster()})
            claim.wait_for_finding("job-edited")
    claim.settle()

    assert claim.uids() == uids
    assert claim.children()["job-run"]["spec"] == submitted
    assert claim.wait_until_running() == job
    assert scenario.aws.started_jobs() == [job]


def test_killing_the_function(scenario):
    function = use_own_function(scenario, UNRESTRICTED)
    claim = scenario.submit()
    job = claim.wait_until_running()
    uids = claim.uids()

    function.kill()
    scenario.aws.complete(job)
    wait_for("the provider to see the end", lambda: job_state(claim) == "COMPLETED")
    assert claim.status["phase"] == "Running"
    assert claim.uids() == uids

    function.start()
    assert claim.wait_for_phase("Succeeded")["id"] == job
    claim.settle()
    assert scenario.aws.started_jobs() == [job]


@pytest.mark.full
def test_aws_forgetting_the_ended_job_of_provider_aws(scenario):
    scenario.use_settings(with_jobs_on("Contrib"))
    claim = scenario.submit()
    job = claim.wait_until_running()
    scenario.aws.complete(job)
    claim.wait_until_dropped("job-run")

    scenario.aws.forget(job)
    claim.settle()

    assert "job-run" not in claim.children()
    assert claim.wait_for_phase("Succeeded")["id"] == job
    assert scenario.aws.started_jobs() == [job]


def test_a_kept_job_run_of_provider_aws_does_start_again_once_forgotten(scenario):
    """The documented price of `finishedRuns: Keep`, and proof that this suite can see a second start."""
    scenario.use_settings(with_jobs_on("Contrib") | {"finishedRuns": "Keep"})
    claim = scenario.submit()
    job = claim.wait_until_running()
    scenario.aws.complete(job)
    claim.wait_for_phase("Succeeded")
    claim.settle()
    assert job_state(claim) == "COMPLETED"

    scenario.aws.forget(job)

    wait_for("provider-aws to submit it again", lambda: len(scenario.aws.started_jobs()) == 2)


@on_both_providers()
def test_deleting_the_job_run_by_hand(scenario, provider):
    scenario.use_settings(with_jobs_on(provider))
    claim = scenario.submit()
    job = claim.wait_until_running()
    job_run = claim.children()["job-run"]

    # The JobRun lingers until the function has seen it deleted. The next test covers the other order.
    scenario.aws.enforce(Rules(denied_actions=["CancelJobRun"]))
    scenario.kube.delete(job_run)
    claim.wait_for_phase("Cancelling")
    scenario.aws.enforce(Rules())
    wait_for("the JobRun to go", lambda: not scenario.kube.get(job_run))
    claim.wait_for_phase("Cancelled")
    claim.settle()

    assert "job-run" not in claim.children()
    assert claim.status["phase"] == "Cancelled"
    assert scenario.aws.started_jobs() == [job]


@pytest.mark.xfail(
    strict=True,
    raises=AssertionError,
    reason="a known limit: a function cannot make Crossplane's apply depend on the object existing",
)
@pytest.mark.full
@pytest.mark.crossplane(1)
def test_deleting_a_job_run_of_provider_aws_in_the_middle_of_a_reconcile(scenario):
    """test_second_starts.py does the same to a JobRun of provider-emr, and that passes."""
    function = use_own_function(scenario, with_jobs_on("Contrib"))
    claim = scenario.submit()
    job = claim.wait_until_running()
    claim.settle()

    delete_in_the_middle_of_a_reconcile(scenario, claim, function, "job-run")
    claim.settle()

    assert scenario.aws.started_jobs() == [job]


@pytest.mark.parametrize("phase", ["Running", pytest.param("Succeeded", marks=pytest.mark.full)])
@on_both_providers(first=2)
def test_restoring_a_backup(scenario, provider, phase):
    scenario.use_settings(with_jobs_on(provider))
    claim = scenario.submit()
    job = claim.wait_until_running()
    if phase == "Succeeded":
        scenario.aws.complete(job)
        claim.wait_until_put_away()
    claim.settle()
    backup = back_up(claim)
    lose(scenario.kube, backup)

    # The composite comes back first, with a new uid and no status.
    scenario.kube.create(backup.composite)
    scenario.kube.create(backup.claim)
    wait_for("restore-incomplete", lambda: "restore-incomplete" in claim.condition("Valid").get("message", ""))
    assert condition(claim.composite(), "Synced")["status"] == "False"
    assert claim.composite()["spec"]["resourceRefs"] == backup.composite["spec"]["resourceRefs"]
    assert claim.children() == {}

    # Then its children, kind by kind in Velero's order, with reconciles in between.
    # Once the role is back, the function may make the attachment again before the restore does.
    for child in sorted(backup.children.values(), key=lambda child: child["kind"]):
        restore(scenario.kube, child)
        claim.reconcile()

    assert claim.wait_for_phase(phase)["id"] == job
    # The provider calls a restored resource Synced at once, and Ready only at its next poll.
    wait_for("the claim to be provisioned", lambda: claim.condition("Provisioned").get("status") == "True")
    claim.settle()
    assert names(claim.children()) == names(backup.children)
    assert len(scenario.aws.calls("CreateRole")) == len(scenario.aws.calls("CreateBucket")) == 1
    assert scenario.aws.started_jobs() == [job]


@pytest.mark.full
def test_lowering_run(scenario):
    claim = scenario.submit(jobParams={"run": 3})
    job = claim.wait_until_running(run=3)

    claim.edit(jobParams={"run": 2})
    claim.wait_for_finding("run-lowered")
    claim.settle()
    assert claim.wait_until_running(run=3) == job

    scenario.aws.complete(job)
    claim.wait_until_put_away("job-run-3")
    claim.settle()
    claim.edit(jobParams={"run": 3})
    claim.settle()

    assert claim.findings("run-lowered") == []
    assert scenario.aws.started_jobs() == [job]


def job_state(claim):
    return claim.children()["job-run"]["status"]["atProvider"]["state"]


def names(children):
    return {key: child["metadata"]["name"] for key, child in children.items()}
