"""Every blueprint's manifests against the providers' CRDs. Only outside/ has Upjet's real ones."""

import json

import pytest

from harness.crank import output_of, validate
from harness.manifests import manifest, packaged, provider_of, settings, write
from harness.paths import FUNCTION_EMR

ACCOUNT = "111122223333"
REGION = "eu-west-1"
# What each kind needs beside a region, which these have under `resourceConfig`.
SPECS: dict[str, dict[str, object]] = {
    "XIRSA": {"serviceAccountName": "etl", "policyArns": [f"arn:aws:iam::{ACCOUNT}:policy/etl"]},
    "XIAMPolicy": {"resourceArn": "arn:aws:s3:::lake/orders", "roleName": "etl"},
    "XObjectStorage": {},
    "XEMRCluster": {
        "release": "emr-7.5.0",
        "applications": ["Spark"],
        "subnetIds": ["subnet-0a1b2c3d"],
        "primary": {"instanceType": "m6i.xlarge"},
        "steps": [{"name": "load", "args": ["spark-submit", "s3://jobs/etl.py"]}],
    },
    "XEMRContainer": {
        "eksClusterName": "analytics",
        "jobParams": {"virtualClusterId": "cluster", "sparkEntryPoint": "s3://jobs/etl.py"},
    },
}
# The kinds that have it at the top.
FLAT_SPECS: dict[str, dict[str, object]] = {
    "XEMRVirtualCluster": {"eksClusterName": "batch"},
    "XSparkJob": {"entryPoint": "s3://jobs/etl.py", "release": "emr-7.5.0-latest", "virtualClusterId": "cluster"},
    "XSparkRole": {"access": {"read": ["s3://lake/orders/"]}},
}
SETTINGS = {
    "defaults": {"awsAccountID": ACCOUNT, "eksOIDC": "oidc.eks.eu-west-1.amazonaws.com/id/5A1E5", "rolePrefix": "prod"},
    "guardrails": {
        "unrestricted": True,
        "permissionsBoundaryArn": f"arn:aws:iam::{ACCOUNT}:policy/boundary",
        "rolePath": "/data/",
        "tags": {"ManagedBy": "platform"},
    },
}


def plans(*arguments):
    return json.loads(output_of(FUNCTION_EMR, "plan", *arguments, "--output=json"))["plans"]


def manifests(plan):
    return [change["manifest"] for wave in plan["waves"] for change in wave["changes"] if "manifest" in change]


def composite_for(composition):
    kind, name = composition["spec"]["compositeTypeRef"], composition["metadata"]["name"]
    if kind["kind"] in FLAT_SPECS:
        spec = FLAT_SPECS[kind["kind"]] | {"region": REGION}
    else:
        spec = SPECS[kind["kind"]] | {"resourceConfig": {"region": REGION}}
    short = name.split(".")[0]
    labels = {"crossplane.io/claim-namespace": "analytics", "crossplane.io/claim-name": short}
    fields = {"metadata": {"labels": labels}, "spec": spec | {"compositionRef": {"name": name}}}
    return manifest(kind["apiVersion"], kind["kind"], short, **fields)


@pytest.mark.parametrize(("family", "jobs"), [("Contrib", "Contrib"), ("Upjet", "EMR")])
def test_every_blueprints_manifests_fit_their_schemas(tmp_path, inputs, family, jobs):
    composites = write(tmp_path / "composites.yaml", map(composite_for, packaged("composition")))
    data = SETTINGS | {"providers": {"aws": family, "jobs": jobs}}
    config = write(tmp_path / "settings.yaml", [settings("function-emr", data)])

    planned = plans(composites, f"--settings={config}", "--namespace=analytics")

    assert len(planned) == len(packaged("composition"))
    assert all(plan["waves"] and not plan["withheld"] for plan in planned)
    objects = [each for plan in planned for each in manifests(plan)]
    # A SparkJob's goes to provider-emr under any settings.
    assert sorted(provider_of(each) for each in objects if each["kind"] == "JobRun") == [jobs, "EMR"]
    assert f"{len(objects)} success cases, 0 failure cases" in validate(inputs.schemas(), objects)
