"""Each released version makes claims of every sort, and the binary under test takes them over."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import provider_kubernetes, upjet
from harness.manifests import condition, is_true, packaged, read, settings
from harness.paths import DATA
from harness.population import POPULATION, made_by_upstream, play_until_submitted, step
from harness.releases import RELEASES
from harness.scenario import RELEASE, Scenario
from harness.snapshot import Snapshot
from harness.waiting import wait_for


def at_once(action, names):
    """Scenarios mostly wait, so each claim gets a thread."""
    with ThreadPoolExecutor(len(names)) as pool:
        return dict(zip(names, pool.map(action, names), strict=True))


def install_upstream(stack):
    xrds, compositions = (
        [each for file in sorted((DATA / folder).iterdir()) if file.suffix == ".yaml" for each in read(file)]
        for folder in ("upstream-xrds", "upstream-compositions")
    )
    stack.install_configuration(xrds, compositions)


def install_release(stack, release):
    """Returns its function."""
    function = stack.serve_function("function-emr", [release.binary, "--engine=native", "--metrics-address="])
    provider_kubernetes.grant(stack.kube(), "default", {}, release.binary)
    stack.kube().apply(settings("function-emr", {}))
    stack.install_configuration(release.packaged("xrd"), release.packaged("composition"))
    return function


def follow_the_upgrade_steps(stack, released_function):
    """Those of CHANGELOG.md. The stack's provider-aws is 0.58.0 already, and no claim here needs a step of its own."""
    released_function.kill()
    stack.install_configuration(packaged("xrd"), packaged("composition"))
    stack.serve_function("function-emr")


def take_over(stack, claim):
    """Returns once the function that now serves has answered for each of the claim's composites."""

    def has_answered(composite):
        # The first may have been under way already. A reconcile that reaches no function is not Synced.
        claim.reconcile(composite)
        claim.reconcile(composite)
        now = kube.get(composite)
        latest = stack.latest_revision(now["spec"]["compositionRef"]["name"])
        return is_true(now, "Synced") and now["spec"]["compositionRevisionRef"]["name"] == latest["metadata"]["name"]

    kube = stack.kube()
    composites = [each for each in claim.family().values() if "compositionRef" in each["spec"]]
    wait_for(f"the function to answer for {claim.name}", lambda: all(map(has_answered, composites)))


def settle(claim):
    """Also waits until the providers have acted on each spec as it now is, at any depth."""

    def is_current(resource):
        # Composites report no generation.
        return condition(resource, "Synced").get("observedGeneration") in (None, resource["metadata"]["generation"])

    def is_settled():
        claim.settle()
        return all(map(is_current, claim.family().values()))

    wait_for(f"the providers to act for {claim.name}", is_settled)


def go_on(name, scenario, claim):
    """Does what the claim's owner would do next. Returns the IDs of the jobs that this starts."""
    job = claim.status.get("job", {}).get("id")
    match name:
        case "waiting":
            claim.edit(jobParams={"virtualClusterId": scenario.aws.create_virtual_cluster()})
            return [claim.wait_until_running(run=1)]
        case "refused":
            claim.edit(jobParams={"release": RELEASE})
            return [claim.wait_until_running(run=1)]
        case "suspended":
            claim.edit(jobParams={"suspend": False})
            return [claim.wait_until_running(run=1)]
        case "submitted":
            scenario.aws.begin(job)
            assert claim.wait_until_running(run=1) == job
        case "running":
            claim.edit(jobParams={"suspend": True})
            assert wait_for("CancelJobRun", lambda: scenario.aws.calls("CancelJobRun"))[0].path.endswith(job)
            claim.wait_for_phase("Cancelled", run=1)
        case "succeeded" | "failed" | "cancelled" | "old-layout":
            claim.edit(jobParams={"run": 2})
            if name == "old-layout":
                scenario.aws.complete(job)
            second = claim.wait_until_running(run=2)
            assert [run["id"] for run in claim.status["runs"]] == [job, second]
            return [second]
        case "virtual-cluster":
            tenant = scenario.job_claim(jobParams={"virtualClusterId": None})
            tenant["metadata"]["name"] = "tenant"
            started = scenario.submit_claim(tenant).wait_until_running()
            assert claim.status["virtualClusterId"] in scenario.aws.calls("StartJobRun")[0].path
            return [started]
        case "cluster":
            claim.edit(steps=[*claim.applied["spec"]["steps"], step("report")])
            play_until_submitted(claim, "load", "clean", "report")
    return []


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_an_upgrade_harms_nothing_and_the_claims_go_on(bare_scenario, release):
    stack = bare_scenario.stack
    scenarios = {name: Scenario(stack, name) for name in ("old-layout", *POPULATION)}
    for scenario in scenarios.values():
        # So that a failure's report has them all.
        scenario.claims = bare_scenario.claims

    def snapshot(name):
        settle(claims[name])
        return Snapshot.of(claims[name], scenarios[name].aws)

    upjet.install_crds(stack)
    install_upstream(stack)
    claims = {"old-layout": made_by_upstream(scenarios["old-layout"])}
    released_function = install_release(stack, release)
    take_over(stack, claims["old-layout"])
    claims |= at_once(lambda name: POPULATION[name][0](scenarios[name]), POPULATION)

    before = at_once(snapshot, claims)
    phases = {"old-layout": "Running"} | {name: phase for name, (_, phase) in POPULATION.items()}
    assert {name: each.claim["status"].get("phase") for name, each in before.items()} == phases
    assert {"XIRSA", "XIAMPolicy"} < {each["kind"] for each in before["old-layout"].family.values()}
    with_a_ledger = {name for name, each in before.items() if any(each.ledgers().values())}
    assert with_a_ledger == claims.keys() - {"waiting", "refused", "suspended", "virtual-cluster"}
    jobs = {name: scenario.aws.started_jobs() for name, scenario in scenarios.items()}

    follow_the_upgrade_steps(stack, released_function)
    at_once(lambda name: take_over(stack, claims[name]), claims)

    after = at_once(snapshot, claims)
    assert {name: harm for name in claims if (harm := after[name].harm_since(before[name]))} == {}
    assert [name for name, each in after.items() if not is_true(each.claim, "Valid")] == []
    findings = [(name, each["check"]) for name, claim in claims.items() for each in claim.findings()]
    assert [each for each in findings if each[1] in ("job-edited", "cluster-edited", "step-edited")] == []

    started = at_once(lambda name: go_on(name, scenarios[name], claims[name]), claims)

    later = at_once(snapshot, claims)
    assert {name: each.aws.started_jobs() for name, each in scenarios.items()} == {
        name: jobs[name] + started[name] for name in claims
    }
    # The same comparison sees what the owners did, so it can fail.
    seen = {name: later[name].harm_since(after[name]) for name in claims}
    assert {"/job-run was deleted", "AWS accepted CancelJobRun"} < set(seen["running"])
    assert {"/job-run-2 was created", "AWS accepted StartJobRun"} < set(seen["succeeded"])
    assert any(each.startswith("/role runs is") for each in seen["succeeded"])
    assert any(each.startswith("/job-run has another spec") for each in seen["refused"])
    assert [each for each in seen["cluster"] if each.startswith("Upjet")] == ["Upjet was to create step-1-report"]
