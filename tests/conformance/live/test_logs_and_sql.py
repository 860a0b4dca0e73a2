"""What only provider-emr can submit: log settings, other classifications and SQL."""

import pytest

from harness.aws import ACCOUNT
from harness.iam import Role, verdicts
from harness.manifests import JOBS_ON_EMR, merged
from harness.scenario import REGION
from harness.waiting import wait_for

GROUPS = f"arn:aws:logs:{REGION}:{ACCOUNT}:log-group:"


def submit(scenario, written):
    """In the scenario's own namespace, account and virtual cluster, under an entry that allows more than it needs."""
    cluster = scenario.aws.create_virtual_cluster()
    entry = {"namespaces": [scenario.name], "mode": "ReadWrite", "s3": ["s3://sales-*"], "logGroups": ["/sales/*"]}
    defaults = {"eksOIDC": written["spec"]["eksOIDC"], "awsAccountID": ACCOUNT, "providerConfigName": scenario.name}
    guardrails = {"allow": [entry | {"virtualClusterIds": [cluster]}]}
    scenario.use_settings(JOBS_ON_EMR | {"defaults": defaults, "guardrails": guardrails})
    spec = {"compositionRef": {"name": scenario.name}, "awsAccountID": None, "jobParams": {"virtualClusterId": cluster}}
    return scenario.submit_claim(merged(written, {"metadata": {"namespace": scenario.name}, "spec": spec}))


def judged(scenario, claim, requests):
    """iam-simulate's verdict on each action and resource, under the policies that IAM has attached to the role."""
    arn = claim.status["roleArn"]
    role = Role.in_aws(scenario.aws, arn)
    simulations = [role.calls(action, it.replace("s3://", "arn:aws:s3:::"), {}) for action, it in requests]
    return dict(zip(requests, verdicts(simulations), strict=True))


@pytest.mark.crossplane(2, 1)
def test_log_settings_reach_aws_with_their_grants_and_a_failure_names_the_logs(scenario, inputs):
    overrides = inputs.job("logs")["spec"]["jobParams"]["configurationOverrides"]
    folder = overrides["monitoringConfiguration"]["s3MonitoringConfiguration"]["logUri"].removesuffix("/")
    streams = overrides["monitoringConfiguration"]["cloudWatchMonitoringConfiguration"]
    group, prefix = streams["logGroupName"], streams.get("logStreamNamePrefix")

    claim = submit(scenario, inputs.job("logs"))
    job = claim.wait_until_running()

    (start,) = scenario.aws.calls("StartJobRun")
    assert start.parameters["configurationOverrides"] == overrides
    assert (scenario.aws.refused_writes(), claim.findings()) == ([], [])

    # The layout is that of the EMR on EKS Development Guide.
    of_job = f"{claim.applied['spec']['jobParams']['virtualClusterId']}/jobs/{job}/"
    driver = f"{of_job}containers/spark-{job}/spark-{job}-driver/"
    logs = {
        "s3": f"{folder}/{of_job}",
        "driverStdout": f"{folder}/{driver}stdout.gz",
        "driverStderr": f"{folder}/{driver}stderr.gz",
        "cloudWatchGroup": group,
        "cloudWatchStream": f"{prefix}/{driver}stdout" if prefix else f"{driver}stdout",
    }
    assert claim.status["job"]["logs"] == logs

    stream, bucket = f":log-stream:{logs['cloudWatchStream']}", folder.split("/")[2]
    writes = ["logs:CreateLogStream", "logs:PutLogEvents"]
    allowed = [
        ("s3:PutObject", logs["driverStdout"]),
        ("s3:GetObject", logs["driverStderr"]),
        *((action, GROUPS + group + stream) for action in writes),
        ("logs:CreateLogGroup", GROUPS + group),
        ("logs:DescribeLogStreams", GROUPS + group),
        ("logs:DescribeLogGroups", "*"),
    ]
    others = [f"{group}-private", f"{group}/private", "/sales/other", "/hr/batch"]
    denied = [
        *(("s3:PutObject", f"{each}/{driver}stdout.gz") for each in (f"{folder}-private", f"s3://{bucket}")),
        ("s3:GetObject", f"s3://{bucket}/other/stdout.gz"),
        ("s3:DeleteObject", logs["driverStdout"]),
        *((action, GROUPS + other + stream) for action in writes for other in others),
        *(("logs:CreateLogGroup", GROUPS + other) for other in others),
        ("logs:PutLogEvents", GROUPS.replace(REGION, "us-east-1") + group + stream),
        ("logs:GetLogEvents", GROUPS + group + stream),
        ("logs:DeleteLogGroup", GROUPS + group),
    ]
    if prefix:
        denied.append(("logs:PutLogEvents", f"{GROUPS}{group}:log-stream:{prefix}-other/{driver}stdout"))
    expected = dict.fromkeys(allowed, "Allowed") | dict.fromkeys(denied, "ImplicitlyDenied")
    assert judged(scenario, claim, list(expected)) == expected

    scenario.aws.fail(job, "USER_ERROR", "No such table.")

    assert claim.wait_for_phase("Failed")["logs"] == logs
    assert [run["logs"] for run in claim.status["runs"]] == [logs]
    event = wait_for(
        "the claim's event",
        lambda: next((it for it in claim.events() if (it.kind, it.reason) == ("EMRContainer", "Failed")), None),
    )
    assert event.type == "Warning"
    for message in (event.message, claim.wait_for_condition("Succeeded", "False")["message"]):
        named = ["No such table", logs["driverStderr"], logs["cloudWatchStream"], f"`{group}`"]
        assert [each for each in named if each not in message] == []


@pytest.mark.full
@pytest.mark.crossplane(1)
def test_a_sql_file_goes_to_the_sql_driver(scenario, inputs):
    written = inputs.job("sql")["spec"]["jobParams"]

    claim = submit(scenario, inputs.job("sql"))
    claim.wait_until_running()

    (start,) = scenario.aws.calls("StartJobRun")
    driver = {"entryPoint": written["sparkEntryPoint"], "sparkSqlParameters": written.get("sparkSubmitParameters")}
    assert start.parameters["jobDriver"] == {"sparkSqlJobDriver": merged({}, driver)}
    assert (scenario.aws.refused_writes(), claim.findings()) == ([], [])
    read = ("s3:GetObject", written["sparkEntryPoint"])
    assert judged(scenario, claim, [read]) == {read: "Allowed"}
