"""The claims whose roles Spark runs under, and what the function makes of them."""

import json
import shlex
from itertools import pairwise
from typing import Any

from harness import clusters
from harness.iam import Role
from harness.manifests import UNRESTRICTED, Object, manifest, merged, read_one
from harness.paths import CONFIGURATION
from harness.plans import Plan, findings
from harness.scenario import ISSUER, REGION, RELEASE

ACCOUNT = "111122223333"
DEFAULTS: Object = {"defaults": {"awsAccountID": ACCOUNT, "eksOIDC": ISSUER}}
SETTINGS = DEFAULTS | UNRESTRICTED
ENTRY_POINT = "s3://sales-jobs/etl/main.py"
ORDERS, OUTPUT = "s3://lake/raw/orders/", "s3://lake/curated/sales/orders/"

_EVERYTHING = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}
ADMINISTRATOR = Role(f"arn:aws:iam::{ACCOUNT}:role/administrator", None, {}, [_EVERYTHING])


def job(**spec: Any) -> Object:
    """A claim that may read its entry point and write its own bucket, with `spec` merged into it."""
    parameters = {"release": RELEASE, "sparkEntryPoint": ENTRY_POINT, "virtualClusterId": "p8d2f6h0j4l7n1s5u9w3a6c0e"}
    plain = {"resourceConfig": {"region": REGION}, "access": {}, "jobParams": parameters}
    place = {"namespace": "sales"}
    return manifest("awsblueprints.io/v1alpha1", "EMRContainer", "etl", metadata=place, spec=merged(plain, spec))


def allowing(*folders: str, **entry: Any) -> Object:
    """Settings whose allow-list gives the namespace its entry point and networks, and those folders to write."""
    networks = dict.fromkeys(["virtualClusterIds", "subnetIds", "securityGroupIds"], ["*"])
    allow = [
        {"namespaces": ["sales"], "mode": "ReadOnly", "s3": ["s3://sales-jobs/"], **networks},
        {"namespaces": ["sales"], "mode": "ReadWrite", "s3": list(folders), **entry},
    ]
    return DEFAULTS | {"guardrails": {"allow": allow}}


def messages(check: str, level: str, claim: Object, data: Object = SETTINGS) -> list[str]:
    """Of the findings of one check, all of which must have that level."""
    found = [each for each in findings(claim, data) if each["check"] == check]
    assert all(each["level"] == level for each in found), found
    return [each["message"] for each in found]


def job_driver(plan: Plan) -> Object:
    (run,) = plan.parameters("JobRun").values()
    return dict(run["jobDriver"]["sparkSubmitJobDriver"])


def command_line(driver: Object) -> list[str]:
    """The arguments of `spark-submit`, for the `sparkSubmitJobDriver` of a StartJobRun request."""
    options = shlex.split(driver.get("sparkSubmitParameters", ""))
    return [*options, driver["entryPoint"], *driver.get("entryPointArguments", [])]


def properties(driver: Object) -> dict[str, str]:
    settings = [value.partition("=") for option, value in pairwise(command_line(driver)) if option == "--conf"]
    return {key: value for key, _, value in settings}


def instance_role(data: Object = SETTINGS, **spec: Any) -> Role:
    """Of a cluster on EC2."""
    claim = clusters.least(release=RELEASE.removesuffix("-latest"), **spec)
    return Role.of_cluster(Plan.of(claim, data), "instance-role")


def role_with_s3_policies(folder: str, data: Object = SETTINGS) -> Role:
    """A role to which the blueprints S3ReadPolicy and S3WritePolicy have attached their policies."""
    documents = []
    for mode in ("read", "write"):
        composition = read_one(CONFIGURATION / f"s3-{mode}-policy.composition.yaml")["metadata"]["name"]
        spec = {
            "compositionRef": {"name": composition},
            "resourceConfig": {"region": REGION},
            "resourceArn": folder.replace("s3://", "arn:aws:s3:::").removesuffix("/"),
            "roleName": "etl",
        }
        labels = {"labels": {"crossplane.io/claim-namespace": "sales"}}
        composite = manifest("awsblueprints.io/v1alpha1", "XIAMPolicy", mode, metadata=labels, spec=spec)
        documents += [json.loads(each["document"]) for each in Plan.of(composite, data).parameters("Policy").values()]
    return Role(f"arn:aws:iam::{ACCOUNT}:role/etl", None, {}, documents)
