"""Two namespaces with jobs of the same name. `neighbour` has the one to protect, and `tenant` forges references.

Admission refuses a tenant's forgery, so an administrator writes it, as if that policy were not installed.
"""

import json
import re

import pytest

from harness.kube import Refused
from harness.manifests import EXTERNAL_NAME, RESOURCE_KEY, annotation, manifest, merged
from harness.team import ENTRY_POINT
from harness.waiting import wait_for

NAME = "orders"


def start(team, folder):
    team.onboard()
    job = team.job(NAME, access={"write": [folder]})
    job.wait_until_running()
    return job


def state_in_aws(team, job):
    iam, arn = team.aws.client("iam"), job.status["roleArn"]
    role = iam.get_role(RoleName=job.external_name("role"))["Role"]
    tags = team.aws.client("s3").get_bucket_tagging(Bucket=job.external_name("s3-bucket"))["TagSet"]
    return role, team.aws.policies_of(arn), tags, team.aws.job_states()


def calls_about(team, base):
    """The team's calls to AWS, reads too, that name something of the job with that `BASE`."""
    named = re.compile(rf"{base}(?!-[0-9a-f]{{12}})")
    return [call for call in team.aws.calls() if named.search(call.path + json.dumps(call.parameters))]


def delete_and_wait(team, job):
    children = job.children().values()
    job.delete()
    wait_for("the job to go", lambda: not job.get())
    wait_for("its resources to go", lambda: not any(map(team.kube.get, children)))


@pytest.mark.full
def test_jobs_of_one_name_in_two_namespaces_share_nothing(tenant, neighbour):
    theirs, ours = start(neighbour, "s3://sales-theirs/"), start(tenant, "s3://sales-ours/")
    before, base = state_in_aws(neighbour, theirs), theirs.external_name("role")

    names = [{annotation(each, EXTERNAL_NAME) for each in job.children().values()} for job in (theirs, ours)]
    assert all(names) and names[0].isdisjoint(names[1])
    assert theirs.status["virtualClusterId"] != ours.status["virtualClusterId"]
    delete_and_wait(tenant, ours)

    assert calls_about(neighbour, base) and calls_about(tenant, base) == []
    assert state_in_aws(neighbour, theirs) == before


def the_neighbours_own(tenant, theirs):
    """A reference has no namespace, so this names an object that the tenant's namespace lacks."""
    return theirs.children()["role"]


def an_orphaned_role(tenant, theirs):
    """That of a job which is named as the neighbour's role is, so that its own name begins with theirs."""
    decoy = tenant.job(theirs.external_name("role"), run=0, logs={"enabled": False})
    decoy.wait_until_ready()
    orphans = decoy.children()
    tenant.kube.kubectl("delete", "sparkjob", decoy.name, f"--namespace={tenant.name}", "--cascade=orphan")
    role = orphans.pop("role")
    for each in orphans.values():
        tenant.kube.delete(each)
    return role


def a_config_map(tenant, theirs):
    """One that is named as the neighbour's role is, and that claims the key of an entry of `resources`."""
    metadata = {"annotations": {RESOURCE_KEY: "resource-tables", "emr.fn.crossplane.io/applied": "forged"}}
    return tenant.kube.create(
        tenant.placed(manifest("v1", "ConfigMap", theirs.external_name("role"), metadata=metadata))
    )


@pytest.mark.full
@pytest.mark.parametrize(
    ("forge", "runs"), [(the_neighbours_own, False), (an_orphaned_role, True), (a_config_map, True)]
)
def test_a_forged_reference_reaches_nothing_of_another_namespace(tenant, neighbour, forge, runs):
    theirs = start(neighbour, "s3://sales-theirs/")
    before, base = state_in_aws(neighbour, theirs), theirs.external_name("role")
    tenant.onboard()
    target = forge(tenant, theirs)
    reference = {"apiVersion": target["apiVersion"], "kind": target["kind"], "name": target["metadata"]["name"]}
    plain = tenant.written("SparkJob", NAME, entryPoint=ENTRY_POINT, access={"write": ["s3://sales-ours/"]})
    forged = merged(plain, {"spec": {"crossplane": {"resourceRefs": [reference]}}})

    with pytest.raises(Refused, match="spec.crossplane.resourceRefs"):
        tenant.user.create(forged)
    ours = tenant.create(forged, author=tenant.kube)

    if runs:
        ours.wait_until_running()
    else:
        wait_for("the job to be held", lambda: "[restore-incomplete]" in ours.condition("Valid").get("message", ""))
    delete_and_wait(tenant, ours)

    assert calls_about(tenant, base) == []
    assert state_in_aws(neighbour, theirs) == before
