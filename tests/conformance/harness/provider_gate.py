"""Stops provider-emr between AWS's answer and its record of it: the API server refuses the writes that hold the ID."""

from typing import Literal

from harness.kube import Kube, Refused
from harness.manifests import EXTERNAL_NAME, manifest, merged
from harness.provider_emr import GROUP, NAMESPACED_GROUP
from harness.provider_lab import Lab
from harness.provider_run import JobRun
from harness.waiting import wait_for

LABEL = "example.org/gate"
NAME = "job-id-gate"
VERSION = "admissionregistration.k8s.io/v1"


def install(lab: Lab) -> None:
    rule = {
        "apiGroups": [GROUP, NAMESPACED_GROUP],
        "apiVersions": ["*"],
        "operations": ["CREATE", "UPDATE"],
        "resources": ["jobruns", "jobruns/status"],
    }
    gate = f"object.metadata.?labels[?'{LABEL}'].orValue('')"
    passes = [
        f"{gate} != 'status' || !object.?status.?atProvider.hasValue()",
        f"{gate} == '' || !object.metadata.?annotations[?'{EXTERNAL_NAME}'].hasValue()",
    ]
    selector = {"matchExpressions": [{"key": LABEL, "operator": "Exists"}]}
    policy = {
        "matchConstraints": {"resourceRules": [rule], "objectSelector": selector},
        "validations": [{"expression": each, "reason": "Forbidden", "message": "the gate is shut"} for each in passes],
    }
    lab.kube.apply(manifest(VERSION, "ValidatingAdmissionPolicy", NAME, spec=policy))
    binding = {"policyName": NAME, "validationActions": ["Deny"]}
    lab.kube.apply(manifest(VERSION, "ValidatingAdmissionPolicyBinding", NAME, spec=binding))
    wait_for("the gate to work", lambda: _is_refused(lab.kube, shut(lab.draft("probe"), "status")))


def shut(draft: JobRun, before: Literal["status", "external-name"]) -> JobRun:
    return draft.having(metadata={"labels": {LABEL: before}})


def wait_until_stopped(lab: Lab, run: JobRun) -> None:
    def is_stopped() -> bool:
        return any((write.name, write.status) == (run.name, 403) for write in lab.writes())

    wait_for(f"the provider to write the ID of {run.name}", is_stopped)


def lift(run: JobRun) -> None:
    run.having(metadata={"labels": {LABEL: None}}).patch(metadata={"labels": {LABEL: None}})


def _is_refused(kube: Kube, draft: JobRun) -> bool:
    try:
        kube.create(merged(draft.manifest, {"metadata": {"annotations": {EXTERNAL_NAME: "any"}}}), dry_run=True)
    except Refused as refusal:
        if "the gate is shut" not in str(refusal):
            raise
        return True
    return False
