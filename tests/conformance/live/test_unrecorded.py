"""provider-aws makes a resource and cannot record that, as happens on an overloaded API server."""

from collections import Counter

import pytest

from harness.events import UNRECORDED
from harness.kube import Refused
from harness.manifests import manifest
from harness.paths import REPOSITORY
from harness.waiting import wait_for

ADMISSION = "admissionregistration.k8s.io/v1"
REMEDY = "crossplane.io/external-create-pending- retry=1"
SUCCEEDED = "crossplane.io/external-create-succeeded"
REFUSAL = "the record is lost"


def lose_records(scenario):
    """The API server refuses every write that records the creation of one of this scenario's resources."""
    kube, labels = scenario.kube, {"crossplane.io/claim-namespace": scenario.name}
    rule = {
        "apiGroups": ["iam.aws.crossplane.io", "s3.aws.crossplane.io"],
        "apiVersions": ["*"],
        "operations": ["CREATE", "UPDATE"],
        "resources": ["*"],
    }
    check = {"expression": f"!object.metadata.?annotations[?'{SUCCEEDED}'].hasValue()", "message": REFUSAL}
    policy = {"matchConstraints": {"resourceRules": [rule], "objectSelector": {"matchLabels": labels}}}
    kube.apply(manifest(ADMISSION, "ValidatingAdmissionPolicy", scenario.name, spec=policy | {"validations": [check]}))
    binding = {"policyName": scenario.name, "validationActions": ["Deny"]}
    kube.apply(manifest(ADMISSION, "ValidatingAdmissionPolicyBinding", scenario.name, spec=binding))

    metadata = {"labels": labels, "annotations": {SUCCEEDED: "any"}}
    spec = {"forProvider": {"assumeRolePolicyDocument": "{}"}}
    probe = manifest("iam.aws.crossplane.io/v1beta1", "Role", scenario.name, metadata=metadata, spec=spec)

    def is_refused():
        try:
            kube.create(probe, dry_run=True)
        except Refused as refusal:
            assert REFUSAL in str(refusal)
            return True
        return False

    wait_for("the policy to take effect", is_refused)


def mend(scenario, claim, key):
    """Follows the manual, once the claim names the resource."""

    def is_named():
        findings = claim.findings("provider-error")
        return any(it["field"] == f"resources[{key}]" and UNRECORDED in it["message"] for it in findings)

    wait_for(f"the claim to name {key}", is_named)
    wait_for("Provisioned to say why", lambda: UNRECORDED in claim.condition("Provisioned").get("message", ""))
    assert scenario.aws.calls("StartJobRun") == []
    resource = claim.children()[key]
    group = resource["apiVersion"].partition("/")[0]
    scenario.kube.kubectl("annotate", f"{resource['kind']}.{group}", resource["metadata"]["name"], *REMEDY.split())


@pytest.mark.full
def test_the_manuals_remedy_lets_the_job_start_with_nothing_made_twice(scenario):
    assert f"`kubectl annotate KIND NAME {REMEDY}`" in (REPOSITORY / "docs/tasks/monitor.md").read_text()
    lose_records(scenario)
    claim = scenario.submit()

    keys = ["s3-bucket", "policy", "role", "attachment-policy"]
    for key in keys:
        mend(scenario, claim, key)
    job = claim.wait_until_running()

    assert set(claim.children()) == {*keys, "job-run"}
    assert scenario.aws.started_jobs() == [job]
    writes = Counter(call.action for call in scenario.aws.writes())
    assert [writes[it] for it in ("CreateBucket", "CreatePolicy", "CreateRole", "AttachRolePolicy")] == [1] * 4
    alarmed = {event.kind for event in claim.events() if event.message.startswith(UNRECORDED)}
    assert alarmed == {"Bucket", "Policy", "Role", "RolePolicyAttachment"}
