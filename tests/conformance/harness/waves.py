"""Drives `crank render` from a new claim to a finished job, playing the provider in between."""

from dataclasses import dataclass

from harness.aws import ACCOUNT
from harness.crank import Crank, Rendered
from harness.manifests import EXTERNAL_NAME, Object, dig, merged

JOB_ID = "000000030abcdefghij"
# Far more than a job needs. It only stops a function that never settles.
MOST_WAVES = 20


@dataclass
class Wave:
    """One reconcile: what the function was shown, and what came of it."""

    composite: Object
    observed: dict[str, Object]
    rendered: Rendered

    @property
    def job_state(self) -> str | None:
        state: str | None = dig(self.observed.get("job-run"), "status", "atProvider", "state")
        return state


def composite_of(claim: Object) -> Object:
    """The composite that Crossplane makes for a claim."""
    name, namespace = claim["metadata"]["name"], claim["metadata"]["namespace"]
    labels = {"crossplane.io/claim-name": name, "crossplane.io/claim-namespace": namespace}
    reference = {"apiVersion": claim["apiVersion"], "kind": claim["kind"], "name": name, "namespace": namespace}
    return {
        "apiVersion": claim["apiVersion"],
        "kind": f"X{claim['kind']}",
        "metadata": {"name": f"{name}-x7k2p", "labels": {**labels, "crossplane.io/composite": f"{name}-x7k2p"}},
        "spec": {**claim["spec"], "claimRef": reference},
    }


def run_to_the_end(crank: Crank, claim: Object, data: Object | None = None) -> list[Wave]:
    return run_composite(crank, composite_of(claim), {}, data)


def run_composite(
    crank: Crank, composite: Object, observed: dict[str, Object], data: Object | None = None
) -> list[Wave]:
    """Every new resource is seen unready once before it is ready. The last wave changes nothing."""
    waves: list[Wave] = []
    while len(waves) < MOST_WAVES:
        rendered = crank.render(composite, observed.values(), data)
        waves.append(Wave(composite, observed, rendered))
        composite = {**composite, "status": rendered.status}
        observed = {key: _advance(desired, observed.get(key)) for key, desired in rendered.resources.items()}
        if (composite, observed) == (waves[-1].composite, waves[-1].observed):
            return waves
    raise AssertionError(f"not settled after {MOST_WAVES} waves")


def _advance(desired: Object, before: Object | None) -> Object:
    """What provider-aws would have made of a resource by the next reconcile."""
    name = desired["metadata"].get("name") or f"{desired['metadata']['generateName']}b4n8q"
    named = merged(desired, {"metadata": {"name": name}})
    if before is None:
        return named

    given = desired["spec"]["forProvider"]
    external_name = dig(desired, "metadata", "annotations", EXTERNAL_NAME) or name
    iam, path = f"arn:aws:iam::{ACCOUNT}", given.get("path", "/")
    match desired["kind"]:
        case "Bucket":
            found = {"arn": f"arn:aws:s3:::{external_name}"}
        case "Role":
            found = {"arn": f"{iam}:role{path}{external_name}", "roleID": "AROAEXAMPLE"}
        case "Policy":
            external_name = f"{iam}:policy{path}{given['name']}"
            found = {"arn": external_name}
        case "RolePolicyAttachment":
            found = {"attachedPolicyArn": given["policyArn"]}
        case "JobRun":
            external_name = JOB_ID
            following = {None: "SUBMITTED", "SUBMITTED": "RUNNING"}
            state = following.get(dig(before, "status", "atProvider", "state"), "COMPLETED")
            found = {"id": JOB_ID, "state": state}
        case kind:
            raise AssertionError(f"a job has no {kind}")

    ready = ("False", "Creating") if found.get("state") == "SUBMITTED" else ("True", "Available")
    conditions = [
        {"type": kind, "status": status, "reason": reason, "lastTransitionTime": "2024-01-01T00:00:00Z"}
        for kind, status, reason in [("Ready", *ready), ("Synced", "True", "ReconcileSuccess")]
    ]
    status = {"atProvider": found, "conditions": conditions}
    return merged(named, {"metadata": {"annotations": {EXTERNAL_NAME: external_name}}, "status": status})
