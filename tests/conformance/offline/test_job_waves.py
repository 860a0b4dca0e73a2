"""Two job claims through `crank render` and `crank beta validate`, wave by wave."""

import json
import re
from functools import cache

import pytest

from harness.crank import Failed, job_run_crd, schemas, validate
from harness.manifests import (
    JOBS_ON_EMR,
    UNRESTRICTED,
    composite_of,
    condition,
    is_true,
    merged,
    provider_of,
    with_jobs_on,
)
from harness.waves import run_to_the_end

# One worker has them all, since they share the waves.
pytestmark = pytest.mark.xdist_group("job-waves")

CLAIMS = ["bare", "tagged"]
PREPARED = {"s3-bucket", "policy", "role", "attachment-policy"}


def settings_for(claim):
    """What the manual's first settings ask a platform to put in: its issuer, provider config and virtual cluster."""
    spec = claim["spec"]
    entry = {
        "namespaces": [claim["metadata"]["namespace"]],
        "virtualClusterIds": [spec["jobParams"]["virtualClusterId"]],
    }
    defaults = {"eksOIDC": spec["eksOIDC"], "providerConfigName": spec["resourceConfig"]["providerConfigName"]}
    return JOBS_ON_EMR | {"defaults": defaults, "guardrails": {"allow": [entry]}}


@cache
def waves_of(crank, inputs, name):
    return run_to_the_end(crank, inputs.job(name), settings_for(inputs.job(name)))


@pytest.mark.parametrize("name", CLAIMS)
def test_under_the_shipped_settings_it_is_refused_with_the_entries_to_add(crank, inputs, name):
    with pytest.raises(Failed, match="fatal result: Found 3 blocking problems") as refused:
        run_to_the_end(crank, inputs.job(name), JOBS_ON_EMR)

    assert re.findall(r"\{namespaces: [^ ]* (\w+):", str(refused.value)) == [
        "eksOIDCs",
        "virtualClusterIds",
        "providerConfigNames",
    ]


@pytest.mark.parametrize("name", CLAIMS)
def test_each_wave_follows_the_one_it_needs(crank, inputs, name):
    waves = waves_of(crank, inputs, name)

    created = [new for wave in waves if (new := wave.rendered.resources.keys() - wave.observed.keys())]
    assert created == [{"s3-bucket", "policy"}, {"role"}, {"attachment-policy"}, {"job-run"}]

    needs = {"role": {"policy"}, "attachment-policy": {"role", "policy"}, "job-run": PREPARED}
    for wave in waves:
        ready = {key for key, observed in wave.observed.items() if is_true(observed, "Ready")}
        for key in wave.rendered.resources:
            assert needs.get(key, set()) <= ready, key

    end = waves[-1].rendered
    (job,) = {wave.observed["job-run"]["status"]["atProvider"]["id"] for wave in waves if wave.job_state}
    assert end.resources.keys() == PREPARED | {"job-run"}
    assert provider_of(end.resources["job-run"]) == "EMR" and end.resources["job-run"]["spec"]["forProvider"]["cancel"]
    assert (end.status["phase"], end.status["job"]["id"]) == ("Succeeded", job)


def test_a_job_run_of_provider_aws_fits_its_schema_and_is_retired(crank, inputs):
    waves = run_to_the_end(crank, inputs.job("bare"), with_jobs_on("Contrib"))

    job_runs = [job_run for wave in waves if (job_run := wave.rendered.resources.get("job-run"))]
    assert set(map(provider_of, job_runs)) == {"Contrib"}
    assert f"{len(job_runs)} success cases, 0 failure cases" in validate(schemas(), job_runs)
    assert (set(waves[-1].rendered.resources), waves[-1].rendered.status["phase"]) == (PREPARED, "Succeeded")


def test_with_no_choice_of_provider_a_new_claim_needs_the_crd_of_provider_emr(crank, inputs):
    composite, data = composite_of(inputs.job("bare")), merged(UNRESTRICTED, {"providers": None})

    with pytest.raises(Failed, match=r"(?s)install\.yaml.*providers\.jobs: Contrib"):
        crank.render(composite, data=data)
    assert crank.render(composite, data=data, others=[job_run_crd()]).resources == crank.render(composite).resources


@pytest.mark.parametrize("name", CLAIMS)
def test_every_manifest_and_status_fits_its_schema(crank, inputs, name):
    rendered = [wave.rendered for wave in waves_of(crank, inputs, name)]
    objects = [obj for each in rendered for obj in (each.composite, *each.resources.values())]

    assert f"{len(objects)} success cases, 0 failure cases" in validate(schemas(), objects)


@pytest.mark.parametrize(
    ("key", "damage", "complaint"),
    [
        ("role", {"spec": {"forProvider": {"region": "eu-west-1"}}}, "unknown field"),
        ("policy", {"spec": {"forProvider": {"document": None}}}, "Required value"),
        ("composite", {"status": {"job": {"run": "one"}}}, "status.job.run"),
        ("role", {"kind": "Rule"}, "could not find CRD/XRD"),
    ],
)
def test_the_validation_can_fail(crank, inputs, key, damage, complaint):
    running = next(wave.rendered for wave in waves_of(crank, inputs, "bare") if wave.job_state == "RUNNING")
    valid = {**running.resources, "composite": running.composite}[key]

    with pytest.raises(Failed, match=complaint):
        validate(schemas(), [merged(valid, damage)])


@pytest.mark.parametrize("boundary", [None, "", " "])
def test_a_blank_boundary_is_left_out(crank, inputs, boundary):
    claim = merged(inputs.job("bare"), {"spec": {"permissionsBoundaryArn": boundary}})

    emitted = [wave.rendered.resources for wave in run_to_the_end(crank, claim)]

    assert any("job-run" in resources for resources in emitted)
    assert "permissionsBoundary" not in json.dumps(emitted)


def test_a_claims_own_boundary_is_on_its_role_from_the_start(crank, inputs):
    roles = [role for wave in waves_of(crank, inputs, "tagged") if (role := wave.rendered.resources.get("role"))]

    boundaries = {role["spec"]["forProvider"]["permissionsBoundary"] for role in roles}
    assert boundaries == {inputs.job("tagged")["spec"]["permissionsBoundaryArn"]}


def test_a_status_field_appears_when_its_source_is_ready(crank, inputs):
    sources = {
        "bucketName": "s3-bucket",
        "bucketArn": "s3-bucket",
        "outputUri": "s3-bucket",
        "roleName": "role",
        "roleArn": "role",
        "accountId": "policy",
        "readPolicyArn": "policy",
        "writePolicyArn": "policy",
    }
    for wave in waves_of(crank, inputs, "bare"):
        expected = {field for field, key in sources.items() if is_true(wave.observed.get(key), "Ready")}
        assert wave.rendered.status.keys() & sources.keys() == expected


def test_it_is_ready_from_when_the_job_runs(crank, inputs):
    waves = waves_of(crank, inputs, "bare")
    first_running = [wave.job_state for wave in waves].index("RUNNING")

    readiness = [condition(wave.rendered.composite, "Ready")["status"] for wave in waves]
    assert readiness == ["False"] * first_running + ["True"] * (len(waves) - first_running)


def test_the_entry_point_in_another_region_is_warned_of_once(crank, inputs):
    waves = waves_of(crank, inputs, "bare")

    (warning,) = [
        result for wave in waves for result in wave.rendered.results if "elasticmapreduce" in result["message"]
    ]
    assert warning["severity"] == "SEVERITY_WARNING"
    assert "spec.jobParams.sparkEntryPoint" in warning["message"]
    region = inputs.job("bare")["spec"]["resourceConfig"]["region"]
    assert f"s3://{region}.elasticmapreduce" in warning["message"]


@pytest.mark.parametrize("name", CLAIMS)
def test_a_settled_claim_has_no_results(crank, inputs, name):
    waves = waves_of(crank, inputs, name)

    assert waves[0].rendered.results
    assert waves[-1].rendered.results == []


@pytest.mark.parametrize(
    ("key", "status"),
    [("role", None), ("policy", {"conditions": [{"type": "Ready", "status": "False", "reason": "Unavailable"}]})],
)
def test_a_dependency_that_falters_under_a_running_job_changes_nothing(crank, inputs, key, status):
    running = next(wave for wave in waves_of(crank, inputs, "bare") if wave.job_state == "RUNNING")
    composite = {**running.composite, "status": running.rendered.status}
    observed = {**running.observed, key: merged(running.observed[key], {"status": status})}
    data = settings_for(inputs.job("bare"))

    healthy = crank.render(composite, running.observed.values(), data)
    faltering = crank.render(composite, observed.values(), data)

    assert faltering.resources == healthy.resources
    assert merged(faltering.status, {"conditions": None}) == merged(healthy.status, {"conditions": None})
