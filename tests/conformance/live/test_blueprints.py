"""The blueprints other than a job's on provider-aws, and every blueprint's manifests for Upjet."""

from base64 import b64decode

from harness import upjet_crds
from harness.aws import ACCOUNT
from harness.manifests import (
    RESOURCE_KEY,
    annotation,
    dig,
    is_true,
    manifest,
    merged,
    read_one,
)
from harness.paths import CONFIGURATION
from harness.scenario import ISSUER, REGION
from harness.upjet import Upjet
from harness.waiting import wait_for

VERSION = "awsblueprints.io/v1alpha1"
BOUNDARY = f"arn:aws:iam::{ACCOUNT}:policy/boundary"
IRSA = {"awsAccountID": ACCOUNT, "eksOIDC": ISSUER, "serviceAccountName": "loader"}

BUCKET = ["Bucket", "BucketOwnershipControls", "BucketPublicAccessBlock", "BucketServerSideEncryptionConfiguration"]
POLICY = ["Policy", "RolePolicyAttachment"]


def composition(name):
    return read_one(CONFIGURATION / f"{name}.composition.yaml")


def resource(scenario, kind, name, **spec):
    """A claim, or with an X a composite, which XIAMPolicy can only be."""
    config = {"providerConfigName": scenario.name, "region": REGION, "tags": [{"key": "team", "value": "sales"}]}
    metadata = {} if kind.startswith("X") else {"namespace": scenario.name}
    return manifest(VERSION, kind, name, metadata=metadata, spec=merged({"resourceConfig": config}, spec))


def selecting(name):
    return {"compositionSelector": {"matchLabels": composition(name)["metadata"]["labels"]}}


def wait_until_ready(kube, obj):
    wait_for(f"{obj['kind']} {obj['metadata']['name']} to be Ready", lambda: is_true(kube.get(obj), "Ready"))
    return kube.get(obj)["status"]


def test_a_role_a_bucket_and_policies_between_them(scenario):
    kube, aws = scenario.kube, scenario.aws
    role = scenario.submit_claim(resource(scenario, "IRSA", "loader", **IRSA, **selecting("irsa-role-only")))
    secret = {"writeConnectionSecretToRef": {"name": "lake"}}
    bucket = scenario.submit_claim(resource(scenario, "ObjectStorage", "lake", **secret, **selecting("bucket")))
    role_name = wait_until_ready(kube, role.applied)["roleName"]
    made = wait_until_ready(kube, bucket.applied)

    grant = {"roleName": role_name, "resourceArn": made["bucketArn"]}
    policies = [
        kube.create(resource(scenario, "XIAMPolicy", f"{scenario.name}-{mode}", **grant, **selecting(name)))
        for mode, name in (("read", "s3-read-policy"), ("write", "s3-write-policy"))
    ]
    arns = [wait_until_ready(kube, policy)["policyArn"] for policy in policies]

    attached = aws.client("iam").list_attached_role_policies(RoleName=role_name)["AttachedPolicies"]
    assert sorted(each["PolicyArn"] for each in attached) == sorted(arns)
    (created,) = aws.calls("CreateRole")
    assert f'"system:serviceaccount:{scenario.name}:loader"' in created.parameters["AssumeRolePolicyDocument"]
    for call in aws.calls("CreatePolicy"):
        assert f'"{made["bucketArn"]}/*"' in call.parameters["PolicyDocument"]
    assert aws.refused_writes() == []

    address = manifest("v1", "Secret", "lake", metadata={"namespace": scenario.name})
    data = wait_for("the connection secret", lambda: dig(kube.get(address), "data"))
    details = {key: b64decode(value).decode() for key, value in data.items()}
    assert details == {"bucket-name": made["bucketName"], "bucketName": made["bucketName"], "region": REGION}
    for policy in policies:
        kube.delete(policy)


def children(kube, composite):
    references = kube.get(composite)["spec"].get("resourceRefs", [])
    found = (kube.get(manifest(each["apiVersion"], each["kind"], each["name"])) for each in references)
    return {annotation(child, RESOURCE_KEY): child for child in found if child}


def test_crossplane_applies_every_upjet_manifest(scenario, inputs):
    kube = scenario.kube
    upjet_crds.install(scenario.stack, inputs.upjet_crds)
    guardrails = {"permissionsBoundaryArn": BOUNDARY, "rolePath": "/data/", "tags": {"ManagedBy": "platform"}}
    scenario.use_settings({"providers": {"aws": "Upjet"}, "guardrails": {"unrestricted": True, **guardrails}})

    def compose(source, kind, **spec):
        name = f"{scenario.name}-{source}"
        copy = merged(composition(source), {"metadata": {"name": name, "labels": None}})
        copy["spec"]["pipeline"][0]["input"]["settingsFrom"] = scenario.name
        scenario.stack.install_composition(copy)
        wanted = resource(scenario, kind, name, compositionRef={"name": name}, **spec)
        return kube.create(wanted) if kind.startswith("X") else scenario.submit_claim(wanted).composite()

    job = scenario.submit()
    grant = {"roleName": "loader", "resourceArn": "arn:aws:s3:::lake"}
    exact = compose("irsa-exact", "IRSA", **IRSA, policyArns=[BOUNDARY])
    expected = [
        (job.composite(), ["Role", *POLICY, *BUCKET]),
        (compose("irsa-role-only", "IRSA", **IRSA), ["Role"]),
        (exact, ["Role", "RolePolicyAttachment"]),
        (compose("s3-read-policy", "XIAMPolicy", **grant), POLICY),
        (compose("s3-write-policy", "XIAMPolicy", **grant), POLICY),
        (compose("bucket", "ObjectStorage", resourceConfig={"name": "sales-lake"}), BUCKET),
    ]

    controllers = {composite["metadata"]["name"]: Upjet(kube, scenario.aws) for composite, _ in expected}

    def of_upjet(composite):
        return [child for child in children(kube, composite).values() if ".upbound.io/" in child["apiVersion"]]

    def is_done(composite, kinds):
        made = of_upjet(composite)
        # What follows this one's attachment is provider-kubernetes's.
        if composite is exact and len(made) == len(kinds):
            return True
        controllers[composite["metadata"]["name"]].turn({annotation(child, RESOURCE_KEY): child for child in made})
        return is_true(kube.get(composite), "Ready")

    # A list, so that every composite gets its turn in each round.
    wait_for("every composite to be Ready", lambda: all([is_done(*each) for each in expected]))
    for composite, kinds in expected:
        made = of_upjet(composite)
        assert sorted(child["kind"] for child in made) == sorted(kinds)
        for child in made:
            managers = child["metadata"]["managedFields"]
            assert {each["operation"] for each in managers if "/composed/" in each["manager"]} == {"Apply"}
            parameters = child["spec"]["forProvider"]
            if child["kind"] in ("Role", "Policy", "Bucket"):
                assert parameters["tags"]["ManagedBy"] == "platform"
            if child["kind"] == "Role":
                assert (parameters["permissionsBoundary"], parameters["path"]) == (BOUNDARY, "/data/")
    assert {each["spec"]["forProvider"].get("bucket") for each in of_upjet(expected[-1][0])} == {None, "sales-lake"}

    # The job is provider-emr's even so, and runs as Upjet's role.
    (started,) = scenario.aws.writes()
    role = job.children()["role"]
    assert started.parameters["executionRoleArn"] == role["status"]["atProvider"]["arn"]

    for composite, _ in expected:
        if composite["kind"] == "XIAMPolicy":
            kube.delete(composite)
