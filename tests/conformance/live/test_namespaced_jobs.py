"""The namespaced kinds, as used by a team that has only the role `emr-tenant`."""

import json
from datetime import datetime
from functools import partial

import pytest

from harness import rbac
from harness.cluster_polls import within_two_polls
from harness.clusters import least
from harness.emr_on_ec2 import EmrCluster
from harness.iam import Role, verdicts
from harness.kube import Refused
from harness.manifests import dig, manifest, merged
from harness.namespaced_plane import CROSSPLANE
from harness.namespaced_tenant import GROUP
from harness.team import EKS_CLUSTER, ENTRY_POINT, wait_for_run
from harness.waiting import wait_for
from live.launches import step_ids, steps, wait_for_state, wait_for_steps

FIRST = "Number/1"


def answers(tenant, role_arn, *requests):
    """iam-simulate's verdict on each action and S3 path, under the policies that moto has attached to the role."""
    role = Role.in_aws(tenant.aws, role_arn)
    return verdicts([role.calls(action, f"arn:aws:s3:::{path}", {}) for action, path in requests])


def test_a_tenant_onboards_runs_a_job_and_reads_why_it_failed(tenant):
    kube, aws = tenant.kube, tenant.aws
    groups = {crd["spec"]["group"] for crd in kube.all("apiextensions.k8s.io/v1", "CustomResourceDefinition")}
    assert [each for each in groups if each.endswith(("aws.crossplane.io", "kubernetes.crossplane.io"))] == []
    assert not rbac.may(kube, CROSSPLANE, "create", "pods", tenant.name)

    elsewhere = tenant.written("EMRVirtualCluster", "emr", eksClusterName=EKS_CLUSTER)
    with pytest.raises(Refused, match='cannot create resource "emrvirtualclusters".* in the namespace "default"'):
        tenant.user.create(merged(elsewhere, {"metadata": {"namespace": "default"}}))
    cluster = tenant.onboard()
    (created,) = aws.calls("CreateVirtualCluster")
    assert created.parameters["containerProvider"]["info"]["eksInfo"]["namespace"] == tenant.name
    wait_for("EMR's rights", lambda: rbac.may(kube, "emr-containers", "create", "pods", tenant.name))
    assert not rbac.may(kube, "emr-containers", "create", "pods", "default")

    tables = manifest("v1", "ConfigMap", "tables", data={"version": "3.4", "blank": ""})
    job = tenant.job(resources=[{"name": "tables", "manifest": tables}])
    run = wait_for_run(job, FIRST, "Running")

    (start,) = aws.calls("StartJobRun")
    bucket, role_arn = job.external_name("s3-bucket"), start.parameters["executionRoleArn"]
    assert start.path == f"/virtualclusters/{cluster.status['virtualClusterId']}/jobruns"
    monitoring = start.parameters["configurationOverrides"]["monitoringConfiguration"]
    assert monitoring["s3MonitoringConfiguration"]["logUri"].startswith(f"s3://{bucket}/logs")
    assert kube.get(tenant.placed(tables))["data"] == tables["data"]
    assert (aws.refused_writes(), cluster.findings(), job.findings()) == ([], [], [])

    # All that the job needs was in AWS before it started.
    before = [call.action for call in aws.calls() if call.time < start.time]
    settings = {"PutBucketEncryption", "PutBucketOwnershipControls", "PutBucketPublicAccessBlock"}
    assert {"CreateRole", "CreatePolicy", "AttachRolePolicy", *settings} <= set(before)
    assert "<EncryptionType>SSE-C</EncryptionType>" in aws.calls("PutBucketEncryption")[0].parameters["body"]
    role = aws.client("iam").get_role(RoleName=job.external_name("role"))["Role"]
    assert role["Arn"] == role_arn
    assert f"system:serviceaccount:{tenant.name}:" in json.dumps(role["AssumeRolePolicyDocument"])
    log, script = run["logs"]["driverStderr"].removeprefix("s3://"), ENTRY_POINT.removeprefix("s3://")
    asked = [("s3:PutObject", log), ("s3:GetObject", script), ("s3:PutObject", script)]
    assert answers(tenant, role_arn, *asked) == ["Allowed", "Allowed", "ImplicitlyDenied"]

    aws.fail(run["id"], "USER_ERROR", "No such table.")
    wait_for_run(job, FIRST, "Failed")
    job.wait_for_condition("Succeeded", "False")

    def described():
        text = tenant.kubectl("describe", "sparkjob", "report")
        conditions = text.partition("\n  Conditions:\n")[2].partition("\n  Job:\n")[0]
        events = [line for line in text.partition("\nEvents:\n")[2].splitlines() if "USER_ERROR" in line]
        return [conditions, *events] if events else None

    for part in wait_for("the failure's event", described):
        assert [each for each in ("USER_ERROR", "No such table", f"s3://{log}") if each not in part] == [], part
    assert "Failed" in tenant.kubectl("get", "sparkjobs")
    assert "FAILED" in tenant.kubectl("get", "jobruns.containers.emr.m.crossplane.io")
    assert aws.started_jobs() == [run["id"]]


@pytest.mark.full
def test_a_scheduled_job_runs_at_its_tick_as_the_namespaces_spark_role(tenant, neighbour):
    access = {"read": ["s3://sales-code/"]}
    theirs = neighbour.create(neighbour.written("SparkRole", "etl", access=access)).wait_until_ready()
    tenant.onboard()
    job = tenant.job(roleRef={"name": "etl"}, schedule={"cron": "* * * * *"}, args=["$(time)"], logs={"enabled": False})
    wait_for("the job to wait for its role", lambda: "SparkRole" in job.condition("Provisioned").get("message", ""))
    job.settle()
    assert (job.children(), tenant.aws.started_jobs()) == ({}, [])

    own = tenant.create(tenant.written("SparkRole", "etl", access=access)).wait_until_ready()
    started = job.wait_until_running()

    assert [each["roleName"] for each in (own, theirs)] == [f"test_{it.name}_etl_m" for it in (tenant, neighbour)]
    (start,) = tenant.aws.calls("StartJobRun")
    (tick,) = start.parameters["jobDriver"]["sparkSubmitJobDriver"]["entryPointArguments"]
    assert (start.parameters["executionRoleArn"], job.status["job"]["cause"]) == (own["roleArn"], f"Tick/{tick}")
    assert start.time >= datetime.fromisoformat(tick).timestamp()
    assert answers(tenant, own["roleArn"], ("s3:GetObject", ENTRY_POINT.removeprefix("s3://"))) == ["Allowed"]
    assert ([each["kind"] for each in job.children().values()], tenant.aws.started_jobs()) == (["JobRun"], [started])


@pytest.mark.full
def test_tightening_the_allow_list_revokes_under_a_running_job(tenant):
    tenant.onboard()
    job = tenant.job(access={"read": ["s3://sales-orders/"], "write": ["s3://sales-marts/"]})
    started, role_arn = job.wait_until_running(), job.status["roleArn"]
    asked = [("s3:GetObject", "sales-orders/a"), ("s3:PutObject", "sales-marts/a")]
    assert answers(tenant, role_arn, *asked) == ["Allowed", "Allowed"]
    before = tenant.aws.rights_of(role_arn)

    tenant.allow(s3=["s3://sales-code/", "s3://sales-orders/"])
    job.wait_for_finding("not-allowed", "sales-marts")
    wait_for("the policy to change", lambda: tenant.aws.rights_of(role_arn) != before)
    job.settle()
    assert answers(tenant, role_arn, *asked) == ["Allowed", "ImplicitlyDenied"]

    tenant.allow()
    wait_for("the grant to come back", lambda: tenant.aws.rights_of(role_arn) == before)
    assert tenant.aws.job_states() == {started: "RUNNING"}


@pytest.mark.full
def test_a_dependent_that_blocks_a_revocation_holds_the_job_until_the_finalizer_is_removed(tenant):
    kube, extra = tenant.kube, tenant.aws.create_policy(f"extra-{tenant.name}", "s3:ListAllMyBuckets")
    tenant.allow(policyArns=[extra])
    tenant.onboard()
    job = tenant.job(access={"policyArns": [extra]})
    started, role_arn = job.wait_until_running(), job.status["roleArn"]
    children = job.children().values()
    (attachment,) = [each for each in children if dig(each, "spec", "forProvider", "policyArn") == extra]
    owner = {key: attachment[key] for key in ("apiVersion", "kind")} | {"blockOwnerDeletion": True}
    owner |= {key: attachment["metadata"][key] for key in ("name", "uid")}
    metadata = {"ownerReferences": [owner], "finalizers": ["acme.example/stay"]}
    dependent = kube.create(tenant.placed(manifest("v1", "ConfigMap", "dependent", metadata=metadata)))

    tenant.allow()
    wait_for("the garbage collector", lambda: dig(kube.get(dependent), "metadata", "deletionTimestamp"))
    tenant.aws.complete(started)
    job.edit(access=None, run=2)
    wait_for("the job to say so", lambda: "is being deleted" in job.condition("Provisioned").get("message", ""))
    job.settle()
    assert extra in tenant.aws.policies_of(role_arn)
    assert tenant.aws.started_jobs() == [started]

    finalizers = kube.get(attachment)["metadata"]["finalizers"]
    finalizers.remove("foregroundDeletion")
    kube.patch(attachment, {"metadata": {"finalizers": finalizers}})
    wait_for_run(job, "Number/2", "Running")
    assert extra not in tenant.aws.policies_of(role_arn)
    kube.patch(dependent, {"metadata": {"finalizers": None}})


@pytest.mark.full
def test_a_cluster_gets_its_roles_its_stack_a_step_and_a_watch(tenant):
    written = least(resourceConfig={"providerConfigName": tenant.name}, terminationProtection=False)
    network = {
        "subnetIds": written["spec"]["subnetIds"],
        "securityGroupIds": [written["spec"]["securityGroups"]["core"]],
    }
    tenant.allow(**network)
    cluster = tenant.create(tenant.placed(written | {"apiVersion": GROUP}))

    wait_for("the step", lambda: [each["state"] for each in cluster.status.get("steps", [])] == ["Submitted"])
    cluster.wait_until_ready()

    children, iam = cluster.children(), tenant.aws.client("iam")
    assert cluster.status["launches"][0]["id"] == children["cluster-1"]["status"]["atProvider"]["outputs"]["ClusterId"]
    profile = iam.get_instance_profile(InstanceProfileName=cluster.external_name("instance-profile"))
    (role,) = profile["InstanceProfile"]["Roles"]
    assert role["RoleName"] == cluster.external_name("instance-role")
    assert answers(tenant, role["Arn"], ("s3:GetObject", "sales-jobs/load.py")) == ["Allowed"]
    cluster.wait_for_condition("Synced", "True")
    assert tenant.aws.refused_writes() == []

    # provider-emr reports only a cluster with this namespace's tag, so the template must have given it that.
    wait_for_state(cluster, "WAITING")
    in_emr = EmrCluster(tenant.aws, cluster.status["cluster"]["id"])
    assert in_emr.id in tenant.kubectl("get", "clusterwatches.containers.emr.m.crossplane.io")
    fail = partial(in_emr.fail, step_ids(cluster)["load"], "Unknown Error.", "No such table", "s3://sales-logs/a.gz")
    within_two_polls(tenant.aws, in_emr.id, fail, partial(wait_for_steps, cluster, load="Failed"))
    within_two_polls(tenant.aws, in_emr.id, in_emr.idle_out, partial(wait_for_state, cluster, "TERMINATED"))
    cluster.wait_for_condition("Ready", "False")
    cluster.wait_until_dropped("watch-1")
    cluster.settle()
    assert (cluster.status["phase"], steps(cluster)) == ("Terminated", {"load": "Failed"})
    assert cluster.children()["cluster-1"]["spec"]["managementPolicies"] == ["Observe", "Delete"]
