"""examples/guardrails/admission-policy.yaml, on a real API server."""

import pytest

from harness.kube import Refused
from harness.manifests import Object, job_run_composition, manifest, merged, packaged, read
from harness.paths import EXAMPLES
from harness.waiting import wait_for

ROGUE = {"compositionRef": {"name": "no-guardrails"}}

# A claim's way out, and the field that the refusal must name.
ESCAPES = [
    (ROGUE, "compositionRef"),
    ({"compositionRef": None, "compositionSelector": {"matchLabels": {"team": "mine"}}}, "compositionSelector"),
    (
        {"compositionRef": None, "compositionSelector": {"matchLabels": {"awsblueprints.io/type": None}}},
        "compositionSelector",
    ),
    ({"compositionRevisionRef": {"name": "older"}}, "compositionRevisionRef"),
    ({"compositionRevisionSelector": {"matchLabels": {"channel": "old"}}}, "compositionRevisionSelector"),
    ({"compositionUpdatePolicy": "Manual"}, "compositionUpdatePolicy"),
    (
        {"resourceRef": {"apiVersion": "awsblueprints.io/v1alpha1", "kind": "XEMRContainer", "name": "other"}},
        "resourceRef",
    ),
]


@pytest.fixture
def engineer(scenario):
    """A data engineer's client, with the policy in force for this scenario's namespace alone."""
    policy, binding = read(EXAMPLES / "guardrails/admission-policy.yaml")
    here = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": scenario.name}}}
    scenario.kube.apply(manifest("v1", "Namespace", scenario.name))
    scenario.kube.apply(policy)
    scenario.kube.apply(merged(binding, {"metadata": {"name": scenario.name}, "spec": {"matchResources": here}}))

    client = scenario.stack.kube("data-engineer")
    rogue = scenario.job_claim(**ROGUE)

    def in_force():
        try:
            client.create(rogue, dry_run=True)
        except Refused as refusal:
            return "must choose one of" in str(refusal)

    wait_for("the policy to be in force", in_force)
    return client


def test_a_new_claim_cannot_choose_its_way_out(scenario, engineer):
    claim = scenario.job_claim()
    for escape, field in ESCAPES:
        with pytest.raises(Refused, match=f"denied request: .*spec.{field}"):
            engineer.create(merged(claim, {"spec": escape}), dry_run=True)


def test_every_kind_of_claim_can_choose_the_packaged_compositions_alone(scenario, engineer):
    offered = [xrd["spec"] for xrd in packaged("xrd") if "claimNames" in xrd["spec"]]
    assert offered
    for xrd in offered:
        (version,) = xrd["versions"]
        spec = least(version["schema"]["openAPIV3Schema"]["properties"]["spec"])
        claim = manifest(f"{xrd['group']}/{version['name']}", xrd["claimNames"]["kind"], "any", spec=spec)
        claim = merged(claim, {"metadata": {"namespace": scenario.name}})

        # The policy lets a claim choose nothing, which is safe only where there is a default.
        assert "defaultCompositionRef" in xrd
        choices: list[Object] = [{}]
        for composition in packaged("composition"):
            if composition["spec"]["compositeTypeRef"]["kind"] == xrd["names"]["kind"]:
                choices.append({"compositionRef": {"name": composition["metadata"]["name"]}})
                if labels := composition["metadata"].get("labels"):
                    choices.append({"compositionSelector": {"matchLabels": labels}})

        for choice in choices:
            engineer.create(merged(claim, {"spec": choice}), dry_run=True)
        with pytest.raises(Refused, match="must choose one of"):
            engineer.create(merged(claim, {"spec": ROGUE}), dry_run=True)


def test_every_example_claim_is_admitted(scenario, engineer):
    claims = [claim for path in EXAMPLES.glob("*/claim.yaml") for claim in read(path)]
    assert claims
    for claim in claims:
        engineer.create(merged(claim, {"metadata": {"namespace": scenario.name}}), dry_run=True)


def test_a_pinned_claim_works_as_usual_and_cannot_be_moved(scenario, engineer):
    claim = scenario.submit()
    claim.wait_until_running()

    # Crossplane made its own writes, which the engineer could not have made.
    spec = wait_for("a revision", lambda: (now := claim.get()["spec"]).get("compositionRevisionRef") and now)
    assert spec["compositionRef"]["name"] == job_run_composition()["metadata"]["name"]
    assert "resourceRef" in spec

    for escape, field in ESCAPES:
        with pytest.raises(Refused, match=f"denied request: .*spec.{field}"):
            engineer.patch(claim.applied, {"spec": escape})

    # The platform team may pin it, and ordinary edits still pass.
    scenario.kube.patch(claim.applied, {"spec": {"compositionUpdatePolicy": "Manual"}})
    claim.edit(jobParams={"suspend": True})
    claim.wait_for_phase("Cancelled")
    engineer.delete(claim.applied)
    wait_for("the claim to go", lambda: not claim.get())


def least(schema):
    """The smallest value that fits a schema."""
    if schema["type"] == "object":
        return {name: least(schema["properties"][name]) for name in schema.get("required", [])}
    return schema.get("enum", [{"string": "x", "array": [], "integer": 1, "boolean": False}[schema["type"]]])[0]
