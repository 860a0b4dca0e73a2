"""From a new claim to its job, and to its deletion."""

import re

import pytest

from harness.aws import Rules
from harness.manifests import dig, merged, with_jobs_on
from harness.waiting import wait_for
from live.marks import on_both_providers


@pytest.mark.parametrize(
    ("name", "expected_findings"),
    [
        ("bare", {"entry-point-region", "fallback-release", "placeholder"}),
        ("tagged", {"fallback-release", "placeholder"}),
    ],
)
@pytest.mark.crossplane(2, 1)
def test_a_claim_with_warnings_runs_once_with_nothing_refused(scenario, inputs, name, expected_findings):
    written = inputs.job(name)
    scenario.aws.region = written["spec"]["resourceConfig"]["region"]
    cluster = scenario.aws.create_virtual_cluster()
    claim = scenario.submit_claim(merged(written, {"spec": {"jobParams": {"virtualClusterId": cluster}}}))

    job = claim.wait_until_running()
    claim.settle()

    assert scenario.aws.refused_writes() == []
    assert scenario.aws.started_jobs() == [job]
    writes = [call.action for call in scenario.aws.writes()]
    attachments = [key for key in claim.children() if key.startswith("attachment-")]
    assert writes[: writes.index("StartJobRun")].count("AttachRolePolicy") == len(attachments) > 0

    (created,) = scenario.aws.calls("CreateRole")
    assert created.parameters.get("PermissionsBoundary") == written["spec"].get("permissionsBoundaryArn")
    tags = {tag["key"]: tag["value"] for tag in written["spec"]["resourceConfig"].get("tags", [])}
    for action in ("CreateRole", "CreatePolicy", "StartJobRun"):
        assert tags.items() <= scenario.aws.calls(action)[0].tags.items()

    findings = claim.findings()
    assert {finding["check"] for finding in findings} == expected_findings
    warnings = [event.message for event in claim.events() if event.type == "Warning"]
    assert warnings
    assert [text for text in warnings if not any(each["message"] in text for each in findings)] == []

    wait_for("the warning to show as an event", lambda: re.search(r"Warning +Finding ", claim.describe()))
    row = claim.columns()
    assert (row["READY"], row["PHASE"], row["RUN"]) == ("True", "Running", "1")
    assert job in row.values()


@pytest.mark.full
def test_kubectl_wait_sees_the_job_succeed(scenario):
    claim = scenario.submit()
    job = claim.wait_until_running()
    assert claim.condition("Succeeded").get("status") != "True"

    scenario.aws.complete(job)

    target = [f"--namespace={claim.namespace}", f"emrcontainer/{claim.name}"]
    scenario.kube.kubectl("wait", "--for=condition=Succeeded", "--timeout=180s", *target)
    claim.wait_until_put_away()
    claim.settle()
    row = claim.columns()
    assert (row["READY"], row["PHASE"]) == ("True", "Succeeded")


def test_the_job_waits_for_an_attachment_that_aws_refuses(scenario):
    scenario.aws.enforce(Rules(denied_actions=["AttachRolePolicy"]))
    claim = scenario.submit()

    finding = claim.wait_for_finding("provider-error", saying="not authorized to perform iam:AttachRolePolicy")
    claim.settle()
    assert finding["field"] == "resources[attachment-policy]"
    assert "attachment-policy" in claim.condition("Provisioned")["message"]
    assert claim.condition("Ready")["status"] == "False"
    assert scenario.aws.calls("StartJobRun") == []

    scenario.aws.enforce(Rules())
    job = claim.wait_until_running()
    assert claim.findings("provider-error") == []
    assert scenario.aws.started_jobs() == [job]


@on_both_providers(first=2)
def test_job_parameters_reach_aws(scenario, provider):
    scenario.use_settings(with_jobs_on(provider))
    defaults = {"classification": "spark-defaults", "properties": {"spark.driver.memory": "2G"}}
    claim = scenario.submit(
        outputUri="s3://sales-results/daily",
        jobParams={
            "sparkEntryPointArgs": ["--day", "2024-02-29"],
            "passOutputUri": True,
            "sparkConf": {"spark.executor.instances": 3},
            "maxAttempts": 2,
            "configurationOverrides": {"applicationConfiguration": [defaults]},
        },
    )
    claim.wait_until_running()

    (start,) = scenario.aws.calls("StartJobRun")
    driver = start.parameters["jobDriver"]["sparkSubmitJobDriver"]
    assert driver["entryPointArguments"] == ["s3://sales-results/daily", "--day", "2024-02-29"]
    assert "--conf spark.executor.instances=3" in driver["sparkSubmitParameters"]
    # provider-aws sends no overrides, so there the defaults go as options.
    assert ("--conf spark.driver.memory=2G" in driver["sparkSubmitParameters"]) == (provider == "Contrib")
    sent = dig(start.parameters, "configurationOverrides", "applicationConfiguration")
    assert sent == ([defaults] if provider == "EMR" else None)
    assert start.parameters["retryPolicyConfiguration"] == {"maxAttempts": 2}
    assert start.parameters["executionRoleArn"] == claim.status["roleArn"]
    assert scenario.aws.calls("CreateBucket") == []


@pytest.mark.full
def test_a_job_with_arguments_starts_once_it_says_whether_the_output_comes_first(scenario):
    arguments = ["s3://sales-orders/2026/", "s3://sales-marts/daily/"]
    access = {"read": arguments[:1], "write": arguments[1:]}
    claim = scenario.submit(access=access, jobParams={"sparkEntryPointArgs": arguments})
    message = wait_for("Valid", lambda: claim.condition("Valid").get("message"))
    assert "passOutputUri" in message and "[output-argument]" in message
    assert (claim.children(), scenario.aws.calls()) == ({}, [])

    claim.edit(jobParams={"passOutputUri": False})
    claim.wait_until_running()
    (start,) = scenario.aws.calls("StartJobRun")
    assert start.parameters["jobDriver"]["sparkSubmitJobDriver"]["entryPointArguments"] == arguments


@pytest.mark.crossplane(2, 1)
def test_a_settled_claim_causes_no_writes_and_no_events(scenario):
    # The entry point earns a warning, which must not be repeated.
    sample = "s3://us-west-2.elasticmapreduce/emr-containers/samples/wordcount/scripts/wordcount.py"
    claim = scenario.submit(jobParams={"sparkEntryPoint": sample})
    claim.wait_until_running()
    claim.wait_for_finding("entry-point-region")

    def wait_for_polls(count):
        target = len(scenario.aws.calls("GetRole")) + count
        wait_for("the provider's polls", lambda: len(scenario.aws.calls("GetRole")) >= target)

    def snapshot():
        versions = [version(each) for each in (claim.get(), *claim.children().values())]
        return versions, claim.events(), scenario.aws.writes()

    wait_for_polls(1)
    claim.settle()
    before = snapshot()
    assert {"EMRContainer", "XEMRContainer", "JobRun"} <= {event.kind for event in claim.events()}

    for _ in range(3):
        nudged = claim.reconcile()
        wait_for_polls(1)
        assert version(claim.composite()) == version(nudged)
    assert snapshot() == before


@on_both_providers(first=2)
def test_deleting_a_claim_cancels_its_job_and_leaves_only_its_bucket(scenario, provider):
    scenario.use_settings(with_jobs_on(provider))
    claim = scenario.submit()
    job = claim.wait_until_running()
    status, objects = claim.status, [claim.composite(), *claim.children().values()]
    role, policy = status["roleArn"], claim.children()["policy"]["status"]["atProvider"]["arn"]

    def in_iam():
        iam = scenario.aws.client("iam")
        listed = iam.list_roles()["Roles"] + iam.list_policies(Scope="Local")["Policies"]
        return {each["Arn"] for each in listed} & {role, policy}

    assert in_iam() == {role, policy}

    claim.delete()

    wait_for("every object to go", lambda: not any(map(scenario.kube.get, objects)))
    assert in_iam() == set()
    assert [call.path.rpartition("/")[2] for call in scenario.aws.calls("CancelJobRun")] == [job]
    assert status["bucketName"] in [each["Name"] for each in scenario.aws.client("s3").list_buckets()["Buckets"]]


def version(obj):
    return obj["kind"], dig(obj, "metadata", "resourceVersion")
