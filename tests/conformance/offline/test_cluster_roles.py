"""The IAM evaluator judges a cluster's two roles. It does not have AWS's own managed policy."""

import pytest

from harness.clusters import CASES, PARTITIONS, cluster_in, least, planned
from harness.iam import Role, verdicts
from harness.plans import Plan

ALLOWED, DENIED = "Allowed", "ImplicitlyDenied"
ACCOUNT, OTHER_ACCOUNT = "111122223333", "444455556666"
CLAIM = "full-groups"
DATA_KEY, DISK_KEY, OTHER_KEY = (
    f"arn:aws:kms:eu-west-1:{ACCOUNT}:key/{digit * 8}-4d1a-4c7e-9b35-a6d2c8e01f47" for digit in "123"
)
SECRET = f"arn:aws:secretsmanager:eu-west-1:{ACCOUNT}:secret:sales/"
ROLE = f"arn:aws:iam::{ACCOUNT}:role/"
FOR_AWS = "kms:GrantIsForAWSResource"

# The security configuration's key, which both roles get.
DISKS = [
    (ALLOWED, "kms:Decrypt", DISK_KEY),
    (ALLOWED, "kms:GenerateDataKeyWithoutPlaintext", DISK_KEY),
    (ALLOWED, "kms:CreateGrant", DISK_KEY, {FOR_AWS: "true"}),
    (DENIED, "kms:CreateGrant", DISK_KEY, {FOR_AWS: "false"}),
    (DENIED, "kms:CreateGrant", DISK_KEY),
    (DENIED, "kms:RevokeGrant", DISK_KEY),
    (DENIED, "kms:CreateGrant", DATA_KEY, {FOR_AWS: "true"}),
    (DENIED, "kms:PutKeyPolicy", DISK_KEY),
    (DENIED, "kms:ScheduleKeyDeletion", DISK_KEY),
    (DENIED, "kms:Decrypt", OTHER_KEY),
]


def role(key, claim=CLAIM, region="eu-west-1"):
    return Role.of_cluster(planned(claim, region), key)


def s3(place):
    return f"arn:aws:s3:::{place.removeprefix('s3://')}"


def disagreements(caller, table):
    """Each row has a verdict, an action, a resource, and perhaps the request's context."""
    found = verdicts([caller.calls(action, resource, dict(*context)) for _, action, resource, *context in table])
    return [(row, verdict) for row, verdict in zip(table, found, strict=True) if verdict != row[0]]


def test_the_instance_role_has_its_logs_its_files_and_its_access():
    table = [
        (ALLOWED, "s3:PutObject", s3("sales-logs/emr/j-1/node/stderr.gz")),
        (DENIED, "s3:PutObject", s3("sales-logs/emr-audit/trail.gz")),
        (ALLOWED, "s3:ListBucket", s3("sales-logs"), {"s3:prefix": "emr/j-1/"}),
        (DENIED, "s3:ListBucket", s3("sales-logs"), {"s3:prefix": ""}),
        (DENIED, "s3:ListBucket", s3("sales-logs"), {"s3:prefix": "emr"}),
        (DENIED, "s3:ListBucketMultipartUploads", s3("sales-logs")),
        # A bootstrap action's script and the file that it is given, and a step's jar.
        (ALLOWED, "s3:GetObject", s3("sales-jobs/install.sh")),
        (ALLOWED, "s3:GetObject", s3("sales-jobs/requirements.txt")),
        (ALLOWED, "s3:GetObject", s3("sales-jobs/report.jar")),
        (DENIED, "s3:GetObject", s3("sales-jobs/install.sh.bak")),
        (DENIED, "s3:PutObject", s3("sales-jobs/install.sh")),
        # What only the step's own program knows the use of.
        (DENIED, "s3:GetObject", s3("sales-jobs/rules.json")),
        (DENIED, "s3:GetObject", s3("sales-archive/2025/part-0")),
        (ALLOWED, "s3:GetObject", s3("sales-orders/2026/part-0")),
        (ALLOWED, "s3:ListBucket", s3("sales-orders"), {"s3:prefix": "2026"}),
        (DENIED, "s3:PutObject", s3("sales-orders/2026/part-0")),
        (ALLOWED, "s3:PutObject", s3("sales-reports/daily/part-0")),
        (ALLOWED, "kms:Decrypt", DATA_KEY),
        (ALLOWED, "glue:CreateTable", f"arn:aws:glue:eu-west-1:{ACCOUNT}:table/reports/daily"),
        (DENIED, "glue:CreateTable", f"arn:aws:glue:eu-west-1:{ACCOUNT}:table/orders/daily"),
        # What is the service role's, or the provider's.
        (DENIED, "secretsmanager:GetSecretValue", f"{SECRET}metastore-Ab12Cd"),
        (DENIED, "secretsmanager:GetSecretValue", f"{SECRET}kdc-Ab12Cd"),
        (DENIED, "iam:PassRole", role("instance-role").arn),
    ]

    assert disagreements(role("instance-role"), table + DISKS) == []


def test_the_service_role_passes_the_clusters_roles_and_reads_its_secrets():
    table = [
        (ALLOWED, "iam:PassRole", role("instance-role").arn, {"iam:PassedToService": "ec2.amazonaws.com"}),
        (ALLOWED, "iam:PassRole", f"{ROLE}emr/scaling"),
        (DENIED, "iam:PassRole", role("instance-role").arn + "0"),
        (DENIED, "iam:PassRole", role("instance-role", "cluster-fleets").arn),
        (DENIED, "iam:PassRole", role("service-role").arn),
        # The platform lists these, and this claim does not name them.
        (DENIED, "iam:PassRole", f"{ROLE}emr/nodes"),
        (DENIED, "secretsmanager:GetSecretValue", f"{SECRET}metastore-Zz99Zz"),
        (DENIED, "iam:AttachRolePolicy", role("instance-role").arn),
        (ALLOWED, "secretsmanager:GetSecretValue", f"{SECRET}metastore-Ab12Cd"),
        (DENIED, "secretsmanager:PutSecretValue", f"{SECRET}metastore-Ab12Cd"),
        # What is the instance role's, or the provider's.
        (DENIED, "secretsmanager:GetSecretValue", f"{SECRET}kdc-Ab12Cd"),
        (DENIED, "s3:GetObject", s3("sales-orders/2026/part-0")),
        (DENIED, "kms:Decrypt", DATA_KEY),
    ]

    assert disagreements(role("service-role"), table + DISKS) == []


def test_a_cluster_logs_to_its_own_bucket_alone():
    own, others = (planned(claim).status["logUri"] for claim in ("cluster", "cluster-hive"))
    table = [
        (ALLOWED, "s3:PutObject", s3(f"{own}j-1/stderr.gz")),
        (DENIED, "s3:PutObject", s3(f"{own.removesuffix('logs/')}stderr.gz")),
        (DENIED, "s3:GetObject", s3(f"{others}j-1/stderr.gz")),
    ]

    assert disagreements(role("instance-role", "cluster"), table) == []


@pytest.mark.parametrize("region", PARTITIONS)
def test_each_role_is_assumed_by_its_own_service_alone(region):
    service, instance = (role(key, region=region) for key in ("service-role", "instance-role"))

    def call(assumed, caller, account=ACCOUNT, home=region, source="elasticmapreduce"):
        arn = f"arn:{PARTITIONS[region]}:{source}:{home}:{account}:cluster/j-0000000000001"
        return assumed.is_assumed_by(caller, {"aws:SourceAccount": account, "aws:SourceArn": arn}, "sts:AssumeRole")

    emr, ec2 = "elasticmapreduce.amazonaws.com", "ec2.amazonaws.com"
    # The AWS CLI's default roles and Terraform's provider both give EMR a second name in China. The evaluator
    # does not take that name for a service's, so it judges the rest of the policy under the usual one.
    (statement,) = service.trust["Statement"]
    assert statement["Principal"] == {"Service": [emr, f"{emr}.cn"] if PARTITIONS[region] == "aws-cn" else emr}
    statement["Principal"] = {"Service": emr}
    table = {
        "EMR": (ALLOWED, call(service, emr)),
        "EMR for another account": (DENIED, call(service, emr, account=OTHER_ACCOUNT)),
        "EMR in another region": (DENIED, call(service, emr, home="us-east-1")),
        "EMR for another service's resource": (DENIED, call(service, emr, source="emr-containers")),
        "EMR for nobody": (DENIED, service.is_assumed_by(emr, {}, "sts:AssumeRole")),
        "EC2 as the service role": (DENIED, call(service, ec2)),
        "a node as the service role": (DENIED, service.is_assumed_by(instance.arn, {}, "sts:AssumeRole")),
        "EC2": (ALLOWED, instance.is_assumed_by(ec2, {}, "sts:AssumeRole")),
        "EMR as the instance role": (DENIED, call(instance, emr)),
    }

    found = verdicts([request for _, request in table.values()])

    assert dict(zip(table, found, strict=True)) == {case: verdict for case, (verdict, _) in table.items()}


@pytest.mark.parametrize(("protection", "policy"), [(None, "Orphan"), (True, "Orphan"), (False, "Delete")])
def test_a_cluster_is_protected_unless_it_says_not_and_its_roles_stay_with_it(protection, policy):
    plan = Plan.of(least(terminationProtection=protection), CASES["cluster"][1])

    instances = cluster_in(plan.templates()["cluster-1"])["Instances"]
    assert instances.get("TerminationProtected", False) == (protection is not False)
    needed = [each for key, each in plan.resources.items() if not key.startswith(("s3-bucket", "step-", "watch-"))]
    assert {each["kind"] for each in needed} == {"Stack", "Role", "InstanceProfile", "Policy", "RolePolicyAttachment"}
    assert {each["spec"].get("deletionPolicy", "Delete") for each in needed} == {policy}


@pytest.mark.parametrize("region", PARTITIONS)
def test_both_roles_have_the_boundary_and_no_policy_that_was_not_asked_for(region):
    plan, iam = planned(CLAIM, region), f"arn:{PARTITIONS[region]}:iam:"
    boundaries = {key: each["permissionsBoundary"] for key, each in plan.parameters("Role").items()}

    assert boundaries == dict.fromkeys(["instance-role", "service-role"], f"{iam}:{ACCOUNT}:policy/boundary")
    assert role("service-role", region=region).others == [f"{iam}:aws:policy/service-role/AmazonEMRServicePolicy_v2"]
    assert role("instance-role", region=region).others == [f"{iam}:{ACCOUNT}:policy/sales-queues"]
