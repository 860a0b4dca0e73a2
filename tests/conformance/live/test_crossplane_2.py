"""What is particular to Crossplane 2: the upgrade to it, and what it does with required resources."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from harness import packages, population
from harness.aws import Rules
from harness.manifests import UNRESTRICTED, condition, is_true, with_jobs_on
from harness.paths import FUNCTION_EMR
from harness.processes import new_port
from harness.scenario import Scenario
from harness.snapshot import Snapshot
from harness.waiting import TIMEOUT_SECONDS, wait_for


@pytest.mark.parametrize(("major", "calls_per_reconcile"), [(1, 2), (2, 1)])
def test_the_calls_of_a_settled_reconcile(scenario, calls_per_reconcile):
    """Crossplane 1 calls once to learn that the settings are required, and again with them. Crossplane 2 remembers."""
    function, metrics = f"function-{scenario.name}", f"127.0.0.1:{new_port()}"
    scenario.stack.serve_function(function, [FUNCTION_EMR, f"--metrics-address={metrics}"])
    scenario.use_settings(UNRESTRICTED, function)
    claim = scenario.submit()
    claim.wait_until_running()
    claim.settle()
    composite = claim.composite()

    def calls_so_far():
        text = requests.get(f"http://{metrics}/metrics", timeout=TIMEOUT_SECONDS).text
        return sum(map(int, re.findall(r"(?m)^grpc_server_started_total\S* (\d+)$", text)))

    calls_before, reconciles_before = calls_so_far(), claim.reconciles(composite)
    for _ in range(10):
        claim.reconcile(composite)
    calls, reconciles = calls_so_far() - calls_before, claim.reconciles(composite) - reconciles_before

    # A reconcile may be under way at either reading.
    assert abs(calls - calls_per_reconcile * reconciles) <= calls_per_reconcile, (calls, reconciles)


@pytest.mark.crossplane(2)
def test_a_change_to_the_settings_reaches_a_settled_claim_by_the_watch(scenario):
    """Nothing asks for a reconcile, and a settled claim's ttl of ten minutes is longer than any wait of a test."""
    scenario.use_settings(UNRESTRICTED)
    claim = scenario.submit()
    claim.wait_until_running()
    claim.settle()

    scenario.replace_settings({"guardrails": {"unrestricted": True, "tags": {"ManagedBy": "platform"}}})

    tagged = wait_for("the role to be tagged", lambda: scenario.aws.calls("TagRole"))
    assert tagged[0].tags["ManagedBy"] == "platform"


@pytest.mark.full
@pytest.mark.crossplane(2)
def test_a_job_runs_and_ends_while_the_circuit_breaker_drops_events(bare_scenario):
    """Other scenarios turn the breaker off. Here it opens early and stays open, and nothing asks for a reconcile."""
    scenario = bare_scenario
    scenario.stack.restart_crossplane("--circuit-breaker-burst=40", "--circuit-breaker-cooldown=1h")
    packages.install(scenario.stack)
    claim = scenario.submit()
    wait_for("the breaker to open", lambda: condition(claim.composite(), "Responsive").get("status") == "False")
    # Each wave of resources may now wait for the ttl of one minute.
    wait_for("the policy to be attached", lambda: scenario.aws.calls("AttachRolePolicy"))
    job = wait_for("the job to start", scenario.aws.started_jobs)[0]
    assert claim.wait_until_running() == job

    scenario.aws.complete(job)

    assert claim.wait_for_phase("Succeeded")["id"] == job
    assert condition(claim.composite(), "Responsive")["status"] == "False"
    assert scenario.aws.started_jobs() == [job]


@pytest.mark.full
@pytest.mark.crossplane(1)
def test_upgrading_crossplane_under_running_jobs_loses_and_restarts_nothing(bare_scenario):
    stack, kube = bare_scenario.stack, bare_scenario.kube
    function = packages.install(stack)
    phases = {"running": "Running", "submitted": "Submitted", "succeeded": "Succeeded", "virtual-cluster": None}
    phases["provider-aws"] = "Running"
    names = list(phases)
    scenarios = {name: Scenario(stack, name) for name in names}
    for scenario in scenarios.values():
        # So that a failure's report has them all.
        scenario.claims = bare_scenario.claims

    def for_each(action):
        with ThreadPoolExecutor(len(names)) as pool:
            return dict(zip(names, pool.map(action, names), strict=True))

    def make(name):
        scenario = scenarios[name]
        if name == "virtual-cluster":
            return population.virtual_cluster(scenario)
        scenario.aws.enforce(Rules(jobs_stay_submitted=name == "submitted"))
        if name == "provider-aws":
            scenario.use_settings(with_jobs_on("Contrib"))
        claim = scenario.submit(access={"read": ["s3://sales-orders/2026/"]})
        if name == "succeeded":
            scenario.aws.complete(claim.wait_until_running())
            claim.wait_until_put_away()
        claim.wait_for_phase(str(phases[name]))
        return claim

    def snapshot(name):
        claims[name].settle()
        return Snapshot.of(claims[name], scenarios[name].aws)

    def wait_for_an_answer(name):
        def has_answered():
            claims[name].reconcile()
            composite = claims[name].composite()
            # Only Crossplane 2 writes `Responsive`, and a reconcile that reaches no function is not Synced.
            return bool(condition(composite, "Responsive")) and is_true(composite, "Synced")

        wait_for(f"Crossplane 2 to compose {name}", has_answered)

    claims = for_each(make)
    before = for_each(snapshot)
    assert {name: each.standing[0] for name, each in before.items()} == phases

    def package_revisions():
        installed = [each for kind in packages.KINDS for each in kube.all(packages.PACKAGES, kind)]
        return {each["status"]["currentRevision"] for each in installed}

    # Crossplane 2 names a package's revision in another way, so it installs the packages anew.
    old_revisions = package_revisions()
    stack.upgrade_crossplane()
    wait_for("new revisions of the packages", lambda: package_revisions().isdisjoint(old_revisions))
    packages.wait_until_healthy(stack, function.port)
    for_each(wait_for_an_answer)

    after = for_each(snapshot)
    for name in names:
        assert after[name].changes_since(before[name]) == [], name
        assert after[name].family.keys() == before[name].family.keys(), name
        assert after[name].standing == before[name].standing, name

    def finish_and_run_again(name):
        claim, aws = claims[name], scenarios[name].aws
        if name != "virtual-cluster":
            (first,) = before[name].jobs
            aws.enforce(Rules())
            aws.complete(first)
            assert claim.wait_for_phase("Succeeded", run=1)["id"] == first
            claim.edit(jobParams={"run": 2})
            second = claim.wait_until_running(run=2)
            assert (aws.started_jobs(), aws.calls("CancelJobRun")) == ([first, second], [])

    for_each(finish_and_run_again)
    # The same comparison sees a new run, so it can fail.
    assert "AWS accepted StartJobRun" in snapshot("running").changes_since(after["running"])
