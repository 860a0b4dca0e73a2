"""A claim in each state that an upgrade may find. Each has its own namespace and log of AWS calls."""

from collections.abc import Callable
from typing import Any

from harness.aws import Rules
from harness.claim import Claim
from harness.clusters import least
from harness.inputs import own
from harness.manifests import Object, condition, dig, is_true, merged
from harness.scenario import REGION, Scenario
from harness.upjet import UpjetClaim
from harness.waiting import wait_for

# Grants of each sort, a submit line as a YAML block leaves it, and arguments without `passOutputUri`.
DEMANDING: dict[str, Any] = {
    "access": {"read": ["s3://sales-orders/2026/"], "write": ["s3://sales-marts/daily/"], "glue": {"read": ["orders"]}},
    "jobParams": {
        "sparkSubmitParameters": "--conf spark.executor.instances=2\n--py-files s3://sales-code/lib.zip\n",
        "sparkEntryPointArgs": ["--day", "2024-02-29"],
    },
}


def step(name: str) -> Object:
    return {"name": name, "args": ["spark-submit", f"s3://sales-jobs/{name}.py"]}


def play_until_submitted(claim: Claim, *names: str) -> None:
    assert isinstance(claim, UpjetClaim)
    expected = dict.fromkeys(names, "Submitted")
    claim.play_until(
        f"{names} to be submitted",
        lambda: {each["name"]: each["state"] for each in claim.status.get("steps", [])} == expected,
    )


def made_by_upstream(scenario: Scenario) -> Claim:
    """Upstream's Compositions run no claim that lacks these fields."""
    claim = scenario.submit(
        resourceConfig={"tags": [{"key": "team", "value": "sales"}]},
        permissionsBoundaryArn="arn:aws:iam::123456789012:policy/boundary",
        jobParams={"sparkSubmitParameters": "--conf spark.executor.instances=2"},
    )

    def is_running() -> bool:
        family = claim.family()
        state = dig(family, "/job-run", "status", "atProvider", "state")
        return state == "RUNNING" and all(is_true(each, "Ready") for each in family.values())

    def hurried() -> bool:
        # Each level of nesting would otherwise wait out a back-off, as would an attachment that came too early.
        for each in claim.family().values():
            was_early = each["kind"] == "RolePolicyAttachment" and condition(each, "Synced").get("status") == "False"
            if was_early or ("resourceRefs" in each["spec"] and not is_true(each, "Ready")):
                claim.nudge(each)
        return is_running()

    wait_for("upstream's job to run", hurried)
    return claim


def waiting(scenario: Scenario) -> Claim:
    """Its namespace has no virtual cluster."""
    claim = scenario.submit(jobParams={"virtualClusterId": None})
    wait_for("all but the job", lambda: is_true(claim.children().get("attachment-policy"), "Ready"))
    return claim


def refused(scenario: Scenario) -> Claim:
    claim = scenario.submit(jobParams={"release": "emr-7.5.9-latest"})
    claim.wait_for_finding("provider-error", saying="doesn't exist")
    return claim


def submitted(scenario: Scenario) -> Claim:
    scenario.aws.enforce(Rules(jobs_stay_submitted=True))
    claim = scenario.submit(**DEMANDING)
    claim.wait_for_phase("Submitted")
    return claim


def running(scenario: Scenario) -> Claim:
    claim = scenario.submit(**DEMANDING)
    claim.wait_until_running()
    return claim


def succeeded(scenario: Scenario) -> Claim:
    claim = running(scenario)
    scenario.aws.complete(claim.status["job"]["id"])
    claim.wait_until_dropped("job-run")
    return claim


def failed(scenario: Scenario) -> Claim:
    claim = running(scenario)
    scenario.aws.fail(claim.status["job"]["id"], "USER_ERROR", "No such table.")
    claim.wait_until_dropped("job-run")
    return claim


def cancelled(scenario: Scenario) -> Claim:
    """`suspend` is lifted again, so that only the ledger keeps the run from starting."""
    claim = running(scenario)
    job_run = claim.children()["job-run"]
    claim.edit(jobParams={"suspend": True})
    wait_for("the JobRun to go", lambda: not scenario.kube.get(job_run))
    claim.edit(jobParams={"suspend": False})
    return claim


def suspended(scenario: Scenario) -> Claim:
    claim = scenario.submit(jobParams={"suspend": True})
    wait_for("Provisioned", lambda: is_true(claim.get(), "Provisioned"))
    return claim


def virtual_cluster(scenario: Scenario) -> Claim:
    claim = scenario.submit_claim(_moved(own().virtual_cluster, scenario))
    wait_for("the virtual cluster", lambda: is_true(claim.get(), "Ready"))
    return claim


def cluster(scenario: Scenario) -> Claim:
    """It names no security groups, and says nothing of protection."""
    written = least(steps=[step("load"), step("clean")], securityGroups=None)
    applied = scenario.submit_claim(_moved(written, scenario)).applied
    claim = UpjetClaim(scenario.stack, scenario.aws, applied)
    play_until_submitted(claim, "load", "clean")
    return claim


def _moved(claim: Object, scenario: Scenario) -> Object:
    config = {"providerConfigName": scenario.name, "region": REGION}
    place = {"name": scenario.name, "namespace": scenario.name}
    return merged(claim, {"metadata": place, "spec": {"resourceConfig": config}})


# By name: how each claim is made, and the phase that it then stays in.
POPULATION: dict[str, tuple[Callable[[Scenario], Claim], str | None]] = {
    "waiting": (waiting, "Provisioning"),
    "refused": (refused, "Provisioning"),
    "submitted": (submitted, "Submitted"),
    "running": (running, "Running"),
    "succeeded": (succeeded, "Succeeded"),
    "failed": (failed, "Failed"),
    "cancelled": (cancelled, "Cancelled"),
    "suspended": (suspended, "Suspended"),
    "virtual-cluster": (virtual_cluster, None),
    "cluster": (cluster, "Launched"),
}
