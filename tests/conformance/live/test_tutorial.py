"""The tutorial, and the pages that go on from where it ends, run as they are printed."""

import json

import pytest

from harness import pages
from harness.aws import ACCOUNT
from harness.claim import Claim
from harness.iam import Role, verdicts
from harness.manifests import manifest, merged, packaged, parse, read, read_one, write
from harness.packages import FUNCTION, NAMESPACED, PACKAGES
from harness.paths import EXAMPLES
from harness.scenario import ISSUER
from harness.shell import finish
from harness.tutorial import BOUNDARY, BUCKET, Tutorial
from harness.waiting import wait_for


@pytest.fixture
def tutorial(bare_scenario, tmp_path):
    return Tutorial(bare_scenario, tmp_path)


def roles(tutorial):
    return {each["RoleName"]: each for each in tutorial.emr.client("iam").list_roles()["Roles"]}


def test_the_tutorial_leads_to_a_finished_job_and_its_log_and_can_be_undone(tutorial):
    job = tutorial.follow()
    kube, aws, shell = tutorial.scenario.kube, tutorial.scenario.aws, tutorial.shell

    assert tutorial.last_output.splitlines()[-1] == "rows: 100"
    assert "Grants" in tutorial.plan and "warning" not in tutorial.plan
    assert (job.findings(), aws.refused_writes(), len(tutorial.emr.started_jobs())) == ([], [], 1)

    (created,) = aws.calls("CreateRole")
    assert (created.parameters["Path"], created.parameters["PermissionsBoundary"]) == ("/spark/", BOUNDARY)
    role = Role.in_aws(aws, job.status["roleArn"])
    writes = [role.calls("s3:PutObject", f"arn:aws:s3:::{BUCKET}/{key}", {}) for key in ("report/a", "jobs/a")]
    assert verdicts(writes) == ["Allowed", "ImplicitlyDenied"]

    # Each provider's role trusts the service account that is given that role.
    for name in ("provider-aws", "provider-emr"):
        config = kube.get(manifest("pkg.crossplane.io/v1beta1", "DeploymentRuntimeConfig", name))
        account = config["spec"]["serviceAccountTemplate"]["metadata"]
        own_role = roles(tutorial)[name]
        (trust,) = own_role["AssumeRolePolicyDocument"]["Statement"]
        assert account["annotations"]["eks.amazonaws.com/role-arn"] == own_role["Arn"]
        assert trust["Principal"] == {"Federated": f"arn:aws:iam::{ACCOUNT}:oidc-provider/{ISSUER}"}
        subject = f"system:serviceaccount:crossplane-system:{account['name']}"
        assert trust["Condition"] == {"StringEquals": {f"{ISSUER}:sub": subject}}

    before = job.uids()
    shell.run(*pages.blocks("docs/tasks/install.md", "## Upgrade"), "kubectl apply -f report.yaml")
    job.settle()
    assert (job.uids(), len(tutorial.emr.started_jobs())) == (before, 1)

    shell.run(*pages.blocks("docs/tutorial.md", "## Next"))
    wait_for("the job's role to go", lambda: set(roles(tutorial)) == {"provider-aws", "provider-emr"})
    wait_for("the virtual cluster to go", lambda: aws.calls("DeleteVirtualCluster"))
    assert len(aws.client("s3").list_buckets()["Buckets"]) == 2
    shell.run(*pages.blocks("docs/tasks/install.md", "## Uninstall"))
    assert not any(map(kube.get, read(shell.folder / "dist/install.yaml")))


@pytest.mark.full
@pytest.mark.crossplane(1)
def test_the_trial_starts_its_jobs_with_no_finding_and_finds_a_lost_one(tutorial):
    job = tutorial.follow()
    allow, start, lose_the_id, clean_up = pages.blocks("docs/aws-trial.md", "## Jobs")

    tutorial.shell.run(allow, start)
    claims = [Claim(tutorial.scenario.stack, tutorial.emr, each) for each in read(EXAMPLES / "aws-trial/jobs.yaml")]
    for claim in claims:
        claim.wait_until_running()
        assert claim.findings() == []
        assert f"\n| `{claim.name}` |" in pages.sections("docs/aws-trial.md")["## Jobs"]

    printed = tutorial.shell.run(lose_the_id).splitlines()
    assert printed[0] == printed[-1] == job.status["job"]["id"]
    assert len(tutorial.emr.started_jobs()) == 1 + len(claims)

    tutorial.shell.run(clean_up)
    assert not any(claim.get() for claim in claims)


@pytest.mark.full
@pytest.mark.crossplane(1)
def test_a_job_is_rerun_explained_previewed_and_stopped(tutorial):
    job, shell, emr = tutorial.follow(), tutorial.shell, tutorial.emr

    shell.run(*pages.blocks("docs/tasks/runs.md", "## Run it again"))
    second = job.wait_until_running()
    tutorial.deliver_log(second, "stderr", "AccessDenied\n")
    emr.fail(second, "USER_ERROR", "The driver failed.")
    job.wait_for_condition("Succeeded", "False")
    describe, read_the_log = pages.blocks("docs/tasks/failed-job.md")
    assert "The driver failed." in shell.run(describe)
    assert shell.run(read_the_log) == "AccessDenied\n"

    planned = shell.run(*pages.blocks("docs/tasks/preview.md", "## What will it do to my cluster?"))
    assert "sales/report" in planned and "> submit" not in planned
    assert "sales/report" in shell.run(*pages.blocks("CHANGELOG.md"))
    (who_can,) = pages.blocks("docs/tasks/preview.md", "## Who can reach this data?")
    assert "SparkJob sales/report" in shell.run(who_can.replace("sales-marts", BUCKET))

    with shell.running(*pages.blocks("docs/tasks/runs.md", "## Wait in CI")) as waiter:
        third = job.wait_until_running()
        assert waiter.poll() is None
        shell.run(*pages.blocks("docs/tasks/runs.md", "## Stop it"))
        finish(waiter, status=1)
    assert emr.job_states()[third] == "CANCELLED"


def amend_settings(tutorial, entry, **defaults):
    file = tutorial.shell.folder / "settings.yaml"
    config = merged(read_one(file), {"data": {"defaults": defaults}})
    config["data"]["guardrails"]["allow"].append(entry)
    tutorial.scenario.kube.apply(read_one(write(file, [config])))


@pytest.mark.full
@pytest.mark.crossplane(2)
def test_the_platform_grows_by_a_team_a_shared_role_and_the_namespaced_kinds(tutorial):
    tutorial.follow()
    kube, shell = tutorial.scenario.kube, tutorial.shell

    def may(group, verb, resource):
        asked = ("auth", "can-i", verb, resource, "--as=someone", f"--as-group={group}", f"--namespace={group}")
        return kube.kubectl(*asked).strip() == "yes"

    (entry,) = pages.blocks("docs/tasks/onboard.md", "## 1. Allow its data", "yaml")
    amend_settings(tutorial, *parse(entry))
    shell.run(*pages.blocks("docs/tasks/onboard.md"))
    assert len(tutorial.scenario.aws.calls("CreateVirtualCluster")) == 2
    assert may("hr", "create", "sparkjobs.emr.crossplane.io")

    amend_settings(tutorial, pages.settings()["data"]["guardrails"]["allow"][0], rolePrefix="prod")
    (role,) = pages.blocks("docs/tasks/airflow.md", "# Keep Airflow", "yaml")
    kube.apply(*parse(role))
    shell.run(*pages.blocks("docs/tasks/airflow.md"))
    status = json.loads((shell.folder / "sales_etl_role.json").read_text())
    assert status["roleArn"] == roles(tutorial)["prod_sales_etl"]["Arn"]
    # That entry has a tag, which reaches what the team already had.
    emr = tutorial.emr.client("emr-containers")
    tags = wait_for(
        "a tag", lambda: emr.describe_virtual_cluster(id=status["virtualClusterId"])["virtualCluster"].get("tags")
    )
    assert tags["CostCenter"] == "4711"

    assert "spark-job.emr.crossplane.io" in shell.run(
        *pages.blocks("docs/reference/admission.md", "# Admission policies")
    )
    shell.run(*pages.blocks("docs/reference/admission.md", "## Admit a Composition of your own"))
    assert may("sales", "use", "compositions.apiextensions.crossplane.io/acme-job-run")

    (two_replicas,) = pages.blocks("docs/tasks/monitor.md")
    shell.run(two_replicas.replace("platform-function-emr", FUNCTION))
    (function,) = kube.all(PACKAGES, "Function")
    assert function["spec"]["runtimeConfigRef"]["name"] == "function-emr"

    shell.run(*pages.blocks("docs/tasks/namespaced.md"))
    tutorial.scenario.stack.wait_until_offered(packaged("xrd", NAMESPACED))
    assert may("sales", "create", "sparkjobs.emr.m.crossplane.io")
