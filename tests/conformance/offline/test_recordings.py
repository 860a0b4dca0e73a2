"""Claims in the old layout, recorded under a real Crossplane and switched to this function."""

import json

import grpc
import pytest
from crossplane.function import resource
from crossplane.function.proto.v1 import run_function_pb2 as fn
from crossplane.function.proto.v1 import run_function_pb2_grpc as fn_grpc

from harness.crank import output_of, schemas, validate
from harness.manifests import (
    EXTERNAL_NAME,
    RESOURCE_KEY,
    UNRESTRICTED,
    annotation,
    dig,
    job_run_composition,
    merged,
    provider_of,
    read,
    settings,
    write,
)
from harness.paths import FUNCTION_EMR
from harness.waiting import TIMEOUT_SECONDS
from harness.waves import run_composite

PHASES = {"running": "Running", "completed": "Succeeded"}
# The settings of a platform that wants to be able to roll back.
KEEPING = UNRESTRICTED | {"finishedRuns": "Keep"}
# What decides who may do what, and under which name.
KEPT = {
    "Role": ["assumeRolePolicyDocument", "permissionsBoundary"],
    "Policy": ["name", "document"],
    "RolePolicyAttachment": ["roleName", "policyArn"],
    "Bucket": ["locationConstraint"],
    "XIRSA": ["awsAccountID", "eksOIDC", "serviceAccountName", "permissionsBoundaryArn", "compositionSelector"],
    "XIAMPolicy": ["resourceArn", "roleName", "compositionSelector"],
}


def families(inputs, name):
    """Each composite of a recording, with its resources by key. The claim's own comes first."""
    objects = read(inputs.recording(name))
    composites = sorted((each for each in objects if each["kind"].startswith("X")), key=lambda each: each["kind"])
    return [
        (composite, {annotation(each, RESOURCE_KEY): each for each in objects if owner(each) == uid(composite)})
        for composite in composites
    ]


def uid(obj):
    return obj["metadata"]["uid"]


def owner(obj):
    return next((each["uid"] for each in obj["metadata"].get("ownerReferences", [])), None)


def preview(inputs, name, *flags):
    export = inputs.recording(name)
    output = output_of(FUNCTION_EMR, "plan", f"--observed={export}", "--output=json", *flags)
    (plan,) = json.loads(output)["plans"]
    return plan, [(change["action"], change["key"]) for wave in plan["waves"] for change in wave["changes"]]


def assert_kept(observed, desired):
    assert desired.keys() == observed.keys()
    for key, old in observed.items():
        new = desired[key]
        assert (new["apiVersion"], new["kind"]) == (old["apiVersion"], old["kind"])
        assert new["metadata"]["name"] == old["metadata"]["name"]
        was, now = (each["spec"].get("forProvider", each["spec"]) for each in (old, new))
        if old["kind"] == "JobRun":
            assert now == was
            assert annotation(new, EXTERNAL_NAME) == ""
        else:
            assert [now.get(field) for field in KEPT[old["kind"]]] == [was.get(field) for field in KEPT[old["kind"]]]
            assert annotation(new, EXTERNAL_NAME) in ("", annotation(old, EXTERNAL_NAME))
        for field in ("providerConfigRef", "deletionPolicy"):
            assert new["spec"].get(field) == old["spec"].get(field), (key, field)


@pytest.mark.parametrize("family", ["Contrib", "Upjet"])
@pytest.mark.parametrize("name", PHASES)
def test_every_level_keeps_all_that_it_has_and_adds_nothing(inputs, crank, name, family):
    levels = families(inputs, name)
    assert [len(observed) for _, observed in levels] == [6, 2, 2, 2, 1]

    for composite, observed in levels:
        rendered = crank.render(composite, observed.values(), merged(KEEPING, {"providers": {"aws": family}}))

        assert_kept(observed, rendered.resources)
        for field in composite["status"].keys() - {"conditions", "connectionDetails", "readPolicyArn"}:
            assert rendered.status[field] == composite["status"][field]
        assert rendered.status.get("phase") == (PHASES[name] if composite["kind"] == "XEMRContainer" else None)


def test_what_is_kept_fits_its_schema(inputs, crank):
    renders = [crank.render(composite, observed.values()) for composite, observed in families(inputs, "running")]
    objects = [obj for rendered in renders for obj in rendered.resources.values()]

    assert "13 success cases, 0 failure cases" in validate(schemas(), objects)


@pytest.mark.parametrize("name", PHASES)
def test_to_the_end_only_the_bucket_and_the_roles_tags_change(inputs, name, tmp_path):
    plan, changes = preview(
        inputs, name, f"--settings={write(tmp_path / 'keep.yaml', [settings('function-emr', KEEPING)])}"
    )

    assert changes == [("change", "irsa-role-only/iam-role"), ("change", "s3-bucket")]
    assert [field["field"] for field in plan["waves"][0]["changes"][0]["fields"]] == ["spec.forProvider.tags"]
    assert len(plan["unchanged"]) == 11
    assert (plan["stuck"], plan["blocked"], plan["status"]["phase"]) == (False, False, "Succeeded")


@pytest.mark.parametrize("name", PHASES)
def test_by_default_the_ended_job_run_is_retired_too(inputs, name):
    plan, changes = preview(inputs, name)

    assert changes == [("change", "irsa-role-only/iam-role"), ("change", "s3-bucket"), ("retire", "job-run")]
    assert plan["status"]["phase"] == "Succeeded"


def test_the_stuck_claim_keeps_its_bucket_waits_for_a_number_and_runs_once(inputs, crank):
    ((composite, observed),) = families(inputs, "stuck")
    bucket = composite["status"]["bucketName"]

    waves = run_composite(crank, composite, observed)

    waiting = waves[-1]
    assert not any("job-run" in wave.rendered.resources for wave in waves)
    assert waiting.rendered.status["phase"] == "Suspended"
    assert "stuck-claim" in [each["check"] for each in waiting.rendered.status["findings"]]

    waves += run_composite(crank, merged(waiting.composite, {"spec": {"jobParams": {"run": 1}}}), waiting.observed)

    assert {wave.rendered.resources["s3-bucket"]["metadata"]["name"] for wave in waves} == {bucket}
    created = [new for wave in waves for key, new in wave.rendered.resources.items() if key not in wave.observed]
    assert [each["kind"] for each in created] == ["Policy", "Role", "RolePolicyAttachment", "JobRun"]
    assert provider_of(created[-1]) == "EMR"
    driver = dig(created[-1], "spec", "forProvider", "jobDriver", "sparkSubmitJobDriver")
    assert driver["entryPointArguments"] == [f"s3://{bucket}/job_output"]
    assert waves[-1].rendered.status["phase"] == "Succeeded"


def test_the_preview_singles_out_the_stuck_claim(inputs):
    plan, changes = preview(inputs, "stuck")

    assert (plan["stuck"], plan["blocked"]) == (True, False)
    assert [change for change in changes if change[1] == "s3-bucket"] == [("change", "s3-bucket")]
    assert "submit" not in [action for action, _ in changes]
    assert plan["status"]["phase"] == "Suspended"


@pytest.mark.parametrize("data", [KEEPING, {"finishedRuns": "Keep"}], ids=["unrestricted", "held"])
def test_crossplanes_own_request_is_answered_likewise(inputs, runner, data):
    request = fn.RunFunctionRequest.FromString(inputs.old_request.read_bytes())
    request.extra_resources.clear()
    request.input.Clear()
    request.input.update(job_run_composition()["spec"]["pipeline"][0]["input"])

    with grpc.insecure_channel(runner) as channel:
        call = fn_grpc.FunctionRunnerServiceStub(channel).RunFunction
        first = call(request, timeout=TIMEOUT_SECONDS)
        (key,) = first.requirements.extra_resources
        request.extra_resources[key].items.add().resource.update(settings("function-emr", data))
        second = call(request, timeout=TIMEOUT_SECONDS)

    def objects(state):
        return {key: resource.struct_to_dict(each.resource) for key, each in state.resources.items()}

    assert len(request.observed.resources) == 6
    for response in (first, second):
        assert_kept(objects(request.observed), objects(response.desired))
        assert fn.SEVERITY_FATAL not in [result.severity for result in response.results]
