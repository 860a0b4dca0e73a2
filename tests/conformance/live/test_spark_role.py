"""A SparkRole, and the jobs that run as it: a SparkJob, and a task of the real Airflow."""

import json
import os
import subprocess

import pytest

from harness import emr
from harness.aws import ACCOUNT
from harness.iam import LISTED_ISSUER, Role, service_account, verdicts
from harness.manifests import manifest, merged, read_one
from harness.paths import AIRFLOW, EXAMPLES
from harness.scenario import ISSUER, Scenario
from harness.team import GROUP, Team, wait_for_run
from harness.waiting import TIMEOUT_SECONDS, wait_for

pytestmark = pytest.mark.full

ALLOWED, DENIED = "Allowed", "ImplicitlyDenied"


def spark_role(*readable):
    return manifest(GROUP, "SparkRole", "etl", spec={"access": {"read": list(readable)}})


def test_a_job_waits_for_the_role_of_its_own_namespace_and_runs_as_it(scenario):
    team, other = Team(scenario), Scenario(scenario.stack, f"{scenario.name}-hr")
    # Its labels say that it is this namespace's.
    labels = {"crossplane.io/claim-namespace": scenario.name, "crossplane.io/claim-name": "etl"}
    namesake = Team(other).submit(merged(spark_role("s3://sales-code/"), {"metadata": {"labels": labels}}))
    assert namesake.wait_until_ready()["roleName"] == f"test_{other.name}_etl"

    job = team.job(roleRef={"name": "etl"})
    wait_for("the job to wait for its role", lambda: "`etl`" in job.condition("Provisioned").get("message", ""))
    job.settle()
    assert (job.condition("Provisioned")["status"], job.children(), scenario.aws.calls()) == ("False", {}, [])
    other.close()

    role = team.submit(spark_role("s3://sales-code/"))
    arn = role.wait_until_ready()["roleArn"]
    run = wait_for_run(job, "Number/1", "Running")

    assert arn == f"arn:aws:iam::{ACCOUNT}:role/test_{scenario.name}_etl"
    (attached,), (start,) = scenario.aws.calls("AttachRolePolicy"), scenario.aws.calls("StartJobRun")
    assert attached.time < start.time
    assert start.parameters["executionRoleArn"] == job.status["roleArn"] == arn
    monitoring = start.parameters["configurationOverrides"]["monitoringConfiguration"]
    assert monitoring == role.status["monitoringConfiguration"]
    assert (scenario.aws.started_jobs(), list(job.children()), job.findings()) == ([run["id"]], ["run-1"], [])


def test_a_role_that_is_deleted_and_made_again_keeps_its_name_and_none_of_its_grants(scenario):
    team = Team(scenario)
    old = team.submit(spark_role("s3://sales-old/"))
    arn = old.wait_until_ready()["roleArn"]
    assert ("s3:GetObject", "arn:aws:s3:::sales-old/*") in scenario.aws.rights_of(arn)

    old.delete()
    wait_for("the claim to go", lambda: not old.get())
    assert [call for call in scenario.aws.calls("DeleteRole") if not call.is_refused]

    new = team.submit(spark_role("s3://sales-new/"))
    assert new.wait_until_ready()["roleArn"] == arn
    new.settle()
    rights = scenario.aws.rights_of(arn)
    assert ("s3:GetObject", "arn:aws:s3:::sales-new/*") in rights
    assert [resource for _, resource in rights if "sales-old" in resource] == []
    assert (len(scenario.aws.calls("CreateRole")), new.findings()) == (2, [])


@pytest.mark.crossplane(1)
def test_airflows_operator_submits_a_job_with_only_the_roles_status(scenario, tmp_path):
    team, aws = Team(scenario), scenario.aws
    cluster = team.onboard()
    claim = team.submit(read_one(EXAMPLES / "airflow/claim.yaml"))
    status = claim.wait_until_ready()

    # The job ends before the operator hears of its start, so that the operator does not sleep between polls.
    reply = emr.held_after()
    aws.inject(reply)
    with run_dag(scenario, status, tmp_path) as airflow:
        wait_for("Airflow to submit", lambda: aws.jobs() or airflow.poll() is not None)
        for each in aws.jobs():
            aws.complete(each.id)
        aws.release(reply)
        assert airflow.wait(TIMEOUT_SECONDS) == 0, (tmp_path / "airflow.log").read_text()

    (job,) = aws.jobs()
    request = job.request
    assert (request["executionRoleArn"], request["virtualClusterId"]) == (status["roleArn"], cluster)
    assert request["configurationOverrides"] == {"monitoringConfiguration": status["monitoringConfiguration"]}
    assert [call.path.rpartition("/")[2] for call in aws.calls("DescribeJobRun")] == [job.id]

    trust = aws.client("iam").get_role(RoleName=status["roleName"])["Role"]["AssumeRolePolicyDocument"]
    assert ISSUER in json.dumps(trust)
    trust = json.loads(json.dumps(trust).replace(ISSUER, LISTED_ISSUER))
    role = Role(status["roleArn"], None, trust, list(aws.policies_of(status["roleArn"]).values()))

    def token(part="driver", namespace=scenario.name, of=role.name):
        subject = f"system:serviceaccount:{namespace}:{service_account(part, ACCOUNT, of)}"
        context = {f"{LISTED_ISSUER}:sub": subject, f"{LISTED_ISSUER}:aud": "sts.amazonaws.com"}
        return role.is_assumed_by(f"arn:aws:iam::{ACCOUNT}:oidc-provider/{LISTED_ISSUER}", context)

    def s3(action, uri):
        return role.calls(action, uri.replace("s3://", "arn:aws:s3:::"), {})

    folder = request["configurationOverrides"]["monitoringConfiguration"]["s3MonitoringConfiguration"]["logUri"]
    log = f"{cluster}/jobs/{job.id}/containers/spark-{job.id}/spark-{job.id}-driver/stdout.gz"
    table = {
        **{f"EMR's {part}": (ALLOWED, token(part)) for part in ("client", "driver", "executor")},
        "another namespace": (DENIED, token(namespace="hr")),
        "another role in the namespace": (DENIED, token(of=f"{role.name}-2")),
        "its entry point": (ALLOWED, s3("s3:GetObject", request["jobDriver"]["sparkSubmitJobDriver"]["entryPoint"])),
        "its log": (ALLOWED, s3("s3:PutObject", f"{folder.removesuffix('/')}/{log}")),
        "another namespace's log": (DENIED, s3("s3:PutObject", f"s3://acme-logs/hr/{log}")),
    }
    found = verdicts([simulation for _, simulation in table.values()])
    assert dict(zip(table, found, strict=True)) == {case: verdict for case, (verdict, _) in table.items()}


def run_dag(scenario, status, home):
    """Starts one run of the example's DAG, in a new Airflow that knows only the status and the way to AWS."""
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "PYTHONDONTWRITEBYTECODE": "1",
        "AIRFLOW__CORE__DAGS_FOLDER": str(EXAMPLES / "airflow"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW_VAR_SALES_ETL_ROLE": json.dumps(status),
        "AIRFLOW_CONN_AWS_DEFAULT": json.dumps({"conn_type": "aws", "extra": {"region_name": scenario.aws.region}}),
        "AWS_ENDPOINT_URL": scenario.aws.url,
        "AWS_ACCESS_KEY_ID": scenario.name,
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    script = '"$0" db migrate && exec "$0" dags test sales_etl 2026-01-15'
    with (home / "airflow.log").open("w") as log:
        return subprocess.Popen(["sh", "-c", script, AIRFLOW], env=environment, stdout=log, stderr=log)
