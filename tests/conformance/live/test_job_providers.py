"""Which provider a run goes to: `providers.jobs`, and a control plane that lacks provider-emr."""

import pytest

from harness import provider_emr
from harness.manifests import UNRESTRICTED, is_true, merged, provider_of, with_jobs_on
from harness.paths import WORK
from harness.scenario import Scenario
from harness.stack import Stack
from harness.waiting import wait_for

NO_CHOICE = merged(UNRESTRICTED, {"providers": None})
# The two providers are given these in different ways.
DEFAULTS = [{"classification": "spark-defaults", "properties": {"spark.driver.memory": "2G"}}]


def providers(claim):
    return {key: provider_of(each) for key, each in claim.children().items() if each["kind"] == "JobRun"}


def test_switching_either_way_leaves_a_running_job_alone_and_moves_the_next_run(scenario):
    aws = scenario.aws

    def switch_to(provider):
        claim.settle()
        before = claim.uids(), claim.status["job"], aws.writes()
        scenario.replace_settings(with_jobs_on(provider))
        claim.settle()
        assert (claim.uids(), claim.status["job"], aws.writes()) == before
        assert is_true(claim.get(), "Valid") and is_true(claim.get(), "Ready")
        assert claim.findings() == []

    def run_next(run, overrides):
        aws.complete(claim.status["job"]["id"])
        claim.edit(jobParams={"run": run, "configurationOverrides": overrides})
        job = claim.wait_until_running(run)
        wait_for("the earlier JobRun to be retired", lambda: len(providers(claim)) == 1)
        return job

    scenario.use_settings(with_jobs_on("Contrib"))
    claim = scenario.submit(jobParams={"configurationOverrides": {"applicationConfiguration": DEFAULTS}})
    first = claim.wait_until_running()
    switch_to("EMR")
    assert providers(claim) == {"job-run": "Contrib"}

    logs = {"cloudWatchMonitoringConfiguration": {"logGroupName": "/sales/batch"}}
    second = run_next(2, {"monitoringConfiguration": logs})
    switch_to("Contrib")
    assert providers(claim) == {"job-run-2": "EMR"}

    # That run keeps its logs and their grants, and the next cannot have them.
    claim.edit(jobParams={"run": 3})
    claim.wait_for_finding("unsupported-field", saying="provider-emr")
    third = run_next(3, {"monitoringConfiguration": None})
    assert providers(claim) == {"job-run-3": "Contrib"}
    assert (aws.started_jobs(), aws.calls("CancelJobRun")) == ([first, second, third], [])


@pytest.fixture
def bare_scenario(major):
    """A scenario on a stack of its own, which here has the function and lacks provider-emr."""
    stack = Stack(WORK / f"without-provider-emr-{major}", major)
    try:
        stack.start(with_provider_emr=False)
        stack.install_from_source()
        yield Scenario(stack, "no-provider")
    finally:
        stack.stop()


@pytest.mark.full
def test_with_no_setting_and_no_provider_a_new_run_is_held_until_either_way_out_is_taken(bare_scenario):
    scenario, aws = bare_scenario, bare_scenario.aws

    def wait_until_held():
        def message():
            valid = claim.condition("Valid")
            return valid.get("status") == "False" and valid["message"]

        said = wait_for("the claim to be held", message)
        assert all(words in said for words in ("[missing-provider]", "install.yaml", "`providers.jobs: Contrib`"))

    scenario.use_settings(NO_CHOICE)
    claim = scenario.submit()
    wait_until_held()
    assert (claim.children(), aws.calls()) == ({}, [])

    scenario.replace_settings(with_jobs_on("Contrib"))
    claim.nudge()
    first = claim.wait_until_running()

    # A run that exists needs no other provider, and its end arrives while the next is held.
    scenario.replace_settings(NO_CHOICE)
    claim.settle()
    assert (claim.findings(), providers(claim)) == ([], {"job-run": "Contrib"})
    claim.edit(jobParams={"run": 2})
    wait_until_held()
    aws.complete(first)
    claim.wait_until_dropped("job-run")
    claim.settle()
    assert [(run["id"], run["state"]) for run in claim.status["runs"]] == [(first, "COMPLETED")]
    assert is_true(claim.get(), "Synced") and is_true(claim.composite(), "Synced")
    assert (providers(claim), aws.started_jobs()) == ({}, [first])

    # Nothing asks for a reconcile.
    provider_emr.install(scenario.kube)
    scenario.create_provider_config(scenario.name)
    scenario.stack.run_provider_emr(*provider_emr.EAGER)
    second = claim.wait_until_running(run=2)
    assert (providers(claim), aws.started_jobs()) == ({"job-run-2": "EMR"}, [first, second])
