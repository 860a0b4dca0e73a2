"""Each released version makes claims of every sort, and the binary under test takes them over."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import provider_kubernetes, upjet_crds
from harness.manifests import condition, dig, is_true, merged, packaged, parse, provider_of, settings
from harness.population import DEMANDING, POPULATION, made_by_upstream, play_until_submitted, step
from harness.releases import RELEASES
from harness.scenario import ISSUER, RELEASE, Scenario
from harness.snapshot import Snapshot
from harness.waiting import wait_for

# The claims that upstream's Compositions made, and their phases. The release keeps an ended one's JobRun.
ENDED = "old-layout-ended"
MIGRATED = {"old-layout": "Running", ENDED: "Succeeded"}


def at_once(action, names):
    """Scenarios mostly wait, so each claim gets a thread."""
    with ThreadPoolExecutor(len(names)) as pool:
        return dict(zip(names, pool.map(action, names), strict=True))


def install_release(stack, release, data):
    """Returns its function."""
    function = stack.serve_function("function-emr", [release.binary, "--engine=native", "--metrics-address="])
    provider_kubernetes.grant(stack.kube(), "default", {}, release.binary)
    stack.kube().apply(settings("function-emr", data))
    stack.install_configuration(release.packaged("xrd"), release.packaged("composition"))
    return function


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


class Platform:
    """A control plane that a release has served, with a claim in each of the named states."""

    def __init__(self, bare_scenario, inputs, release, old_settings, names):
        self.stack = stack = bare_scenario.stack
        self.scenarios = {name: Scenario(stack, name) for name in names}
        for scenario in self.scenarios.values():
            # So that a failure's report has them all.
            scenario.claims = bare_scenario.claims
            scenario.aws.note_migrated_claims()

        upjet_crds.install(stack, inputs.upjet_crds)
        stack.install_configuration(inputs.old_xrds, inputs.old_compositions)
        migrated = [name for name in names if name in MIGRATED]
        self.claims = at_once(lambda name: made_by_upstream(self.scenarios[name]), migrated)
        self._released_function = install_release(stack, release, old_settings)
        at_once(lambda name: take_over(stack, self.claims[name]), migrated)
        self.scenarios[ENDED].aws.complete(self.claims[ENDED].wait_until_running())
        self.claims[ENDED].wait_for_phase("Succeeded")
        new = [name for name in names if name in POPULATION]
        self.claims |= at_once(lambda name: POPULATION[name][0](self.scenarios[name]), new)

    def upgrade(self):
        """Leaves the settings alone. The stack's provider-aws is 0.58.0 already."""
        self._released_function.kill()
        for scenario in self.scenarios.values():
            scenario.aws.note_upgrade()
        self.stack.install_configuration(packaged("xrd"), packaged("composition"))
        self.stack.serve_function("function-emr")
        at_once(lambda name: take_over(self.stack, self.claims[name]), self.claims)

    def apply_settings(self, data):
        self.stack.kube().apply(settings("function-emr", data))

    def snapshots(self, *names):
        def snapshot(name):
            settle(self.claims[name])
            return Snapshot.of(self.claims[name], self.scenarios[name].aws)

        return at_once(snapshot, names or self.claims)

    def upgrade_and_hold(self):
        """Returns the snapshots from before the upgrade, and from after it."""
        before = self.snapshots()
        phases = MIGRATED | {name: phase for name, (_, phase) in POPULATION.items()}
        assert {name: each.standing[0] for name, each in before.items()} == {name: phases[name] for name in before}
        for name in MIGRATED:
            assert {"XIRSA", "XIAMPolicy", "JobRun"} < {each["kind"] for each in before[name].family.values()}
        with_a_ledger = {name for name, each in before.items() if any(each.ledgers().values())}
        assert with_a_ledger == before.keys() - {"waiting", "refused", "suspended", "virtual-cluster"}
        assert [name for name, each in before.items() if not is_true(each.claim, "Valid")] == []
        assert {name for name, each in before.items() if not each.policies} <= {"virtual-cluster", "cluster"}

        self.upgrade()

        wait_for("the ended JobRun to go", lambda: not self.stack.kube().get(before[ENDED].family["/job-run"]))
        held = self.snapshots()
        assert [name for name, each in held.items() if condition(each.claim, "Valid")["status"] != "False"] == []
        changes = {name: found for name in held if (found := held[name].changes_since(before[name]))}
        assert changes == {ENDED: ["/job-run was deleted"]}
        return before, held

    def follow_the_steps(self, data, before, held):
        """Steps 5 and 6 of CHANGELOG.md. Returns the snapshots from after them."""
        self.apply_settings(data)
        # Crossplane does not watch the settings, and a nested composite reads them too.
        at_once(lambda name: take_over(self.stack, self.claims[name]), MIGRATED)
        for claim in self.claims.values():
            if dig(claim.applied, "spec", "jobParams", "sparkEntryPointArgs"):
                claim.edit(jobParams={"passOutputUri": True})

        after = self.snapshots()
        assert {name: harm for name in after if (harm := after[name].harm_since(held[name]))} == {}
        assert [name for name, each in after.items() if not is_true(each.claim, "Valid")] == []
        assert {name: each.standing for name, each in after.items()} == {
            name: each.standing for name, each in before.items()
        }
        assert [each["name"] for each in after["cluster"].claim["status"]["steps"]] == ["load", "clean"]
        # Nothing new is made for a held claim, not even a watch.
        assert [each["cluster"].claim["status"]["cluster"]["state"] for each in (held, after)] == ["Unknown", "WAITING"]
        findings = [(name, each["check"]) for name, claim in self.claims.items() for each in claim.findings()]
        assert [each for each in findings if each[1] in ("job-edited", "cluster-edited", "step-edited")] == []
        return after


def entries_to_paste(claim):
    """Those that its findings show."""
    messages = " ".join(each["message"] for each in claim.findings("not-allowed"))
    return [parse(entry)[0] for entry in re.findall(r"add `(\{.*?\})` to `guardrails.allow`", messages)]


def allowing(*entries):
    return {"guardrails": {"allow": list(entries)}}


def providers(snapshots):
    """That of each JobRun, by its claim's name and its path."""
    return {
        f"{name}{path}": provider_of(each)
        for name, snapshot in snapshots.items()
        for path, each in snapshot.family.items()
        if each["kind"] == "JobRun"
    }


@pytest.mark.full
@pytest.mark.parametrize("release", RELEASES, ids=str)
@pytest.mark.crossplane(1)
def test_without_an_allow_list_claims_are_held_unharmed_and_then_go_on(bare_scenario, inputs, release):
    platform = Platform(bare_scenario, inputs, release, {}, [*MIGRATED, *POPULATION])
    claims, scenarios = platform.claims, platform.scenarios
    before, held = platform.upgrade_and_hold()
    entries = {name: entries_to_paste(claim) for name, claim in claims.items()}
    assert [name for name, found in entries.items() if not found] == []

    # One team's entries cut off no other team, whose grants were never on record as allowed.
    platform.apply_settings(allowing(*entries["suspended"]))
    for name, each in platform.snapshots("running", "old-layout", "cluster").items():
        assert (name, is_true(each.claim, "Valid"), each.changes_since(held[name])) == (name, False, [])

    # The findings said all that the settings need.
    pasted = [entry for found in entries.values() for entry in found]
    after = platform.follow_the_steps(allowing(*pasted), before, held)

    # Some owners go on to a virtual cluster or a file that their claims did not name.
    further = {"namespaces": ["waiting", "virtual-cluster", "cluster"], "mode": "ReadOnly", "s3": ["s3://sales-*"]}
    platform.apply_settings(allowing(*pasted, {**further, "virtualClusterIds": ["*"], "eksOIDCs": [ISSUER]}))
    started = at_once(lambda name: go_on(name, scenarios[name], claims[name]), claims)

    later = platform.snapshots()
    assert {name: list(each.jobs) for name, each in later.items()} == {
        name: [*before[name].jobs, *started[name]] for name in claims
    }
    # The settings choose no provider. A JobRun stays with provider-aws, even to be mended, and a new one does not.
    kept = ["refused/job-run", "submitted/job-run"]
    assert providers(after) == dict.fromkeys([*kept, "running/job-run", "old-layout/job-run"], "Contrib")
    new = ["waiting/job-run", "suspended/job-run"]
    new += [f"{name}/job-run-2" for name in ("succeeded", "failed", "cancelled", "old-layout")]
    assert providers(later) == dict.fromkeys(kept, "Contrib") | dict.fromkeys(new, "EMR")
    # `passOutputUri: true` kept the arguments as they were.
    drivers = [call.parameters["jobDriver"] for call in scenarios["succeeded"].aws.calls("StartJobRun")]
    arguments = [claims["succeeded"].status["outputUri"], *DEMANDING["jobParams"]["sparkEntryPointArgs"]]
    assert [each["sparkSubmitJobDriver"]["entryPointArguments"] for each in drivers] == [arguments] * 2
    # The same comparison sees what the owners did, so it can fail.
    seen = {name: later[name].harm_since(after[name]) for name in claims}
    assert {"/job-run was deleted", "AWS accepted CancelJobRun"} < set(seen["running"])
    assert any(each.startswith("EMR has") for each in seen["running"])
    assert {"/job-run-2 was created", "AWS accepted StartJobRun"} < set(seen["succeeded"])
    assert any(each.startswith("/role runs is") for each in seen["succeeded"])
    assert any(each.startswith("/job-run has another spec") for each in seen["refused"])
    assert [each for each in seen["cluster"] if each.startswith("Upjet")] == ["Upjet was to create step-1-report"]


@pytest.mark.full
@pytest.mark.parametrize("release", RELEASES, ids=str)
@pytest.mark.crossplane(1)
def test_without_a_mode_claims_are_held_unharmed_and_the_mended_list_revokes(bare_scenario, inputs, release):
    places = {"namespaces": ["*"], "s3": ["s3://sales-*"], "glueDatabases": ["orders"]}
    rest = {"namespaces": ["*"], "providerConfigNames": ["*"], "eksOIDCs": [ISSUER], "virtualClusterIds": ["*"]}
    platform = Platform(bare_scenario, inputs, release, allowing(places, rest), [*MIGRATED, "running", "cluster"])
    before, held = platform.upgrade_and_hold()
    for each in held.values():
        message = condition(each.claim, "Valid")["message"]
        assert "guardrails.allow[0].mode" in message and "add `mode: ReadWrite`" in message

    places = merged(places, {"mode": "ReadWrite"})
    network = {"namespaces": ["cluster"], "subnetIds": platform.claims["cluster"].applied["spec"]["subnetIds"]}
    mended = allowing(places, rest, network)
    after = platform.follow_the_steps(mended, before, held)["old-layout"]

    # The grants are now on record as allowed. The entry point's is a nested policy that upstream made.
    claim, aws = platform.claims["old-layout"], platform.scenarios["old-layout"].aws
    nested = after.family["/read-policy-entrypoint"]["status"]["policyArn"]
    assert "arn:aws:s3:::sales-code/*" in str(after.policies[nested])
    others = {arn: document for arn, document in after.policies.items() if arn != nested}
    assert len(others) == 2

    def under(data, policies):
        platform.apply_settings(data)
        wait_for("IAM to follow", lambda: claim.reconcile() and aws.policies_of(claim.status["roleArn"]) == policies)
        settled = platform.snapshots("old-layout")["old-layout"]
        assert (settled.policies, list(settled.jobs.values())) == (policies, ["RUNNING"])
        return settled

    now = under(allowing({**places, "namespaces": [ENDED, "running", "cluster"]}, rest, network), others)
    assert not is_true(now.claim, "Valid")
    # The comparison of a held claim sees a revocation, so it can fail.
    assert {f"{nested} was detached", "AWS accepted DetachRolePolicy"} <= set(now.changes_since(after))

    now = under(mended, after.policies)
    assert is_true(now.claim, "Valid")
    assert [call.action for call in now.writes[len(after.writes) :]] == [
        "DetachRolePolicy",
        "AttachRolePolicy",
    ]
    assert any(event.reason == "Revoked" and "sales-code" in event.message for event in claim.events())
    wait_for("the claim to be Ready again", lambda: claim.reconcile() and is_true(claim.get(), "Ready"))
