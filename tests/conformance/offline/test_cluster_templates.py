"""A cluster's templates before cfn-lint, which has CloudFormation's own schemas, and in moto."""

import json
import re
import sys
from functools import cache

import pytest

from harness.aws import Aws
from harness.clusters import CASES, PARTITIONS, cluster_in, least, planned
from harness.manifests import UNRESTRICTED, merged, read_one
from harness.paths import CONFIGURATION, REPOSITORY
from harness.plans import Plan
from harness.processes import Server, new_port

CREATE_ONLY = REPOSITORY / "function/preview/src/provider/create-only.txt"
# As a server, moto looks for every EMR cluster here.
MOTOS_REGION = "us-east-1"


@cache
def rules():
    """cfn-lint is slow to import, so only the workers that use it do."""
    from cfnlint.config import ConfigMixIn
    from cfnlint.runner import Runner

    return Runner(ConfigMixIn([], include_checks=["I"])).rules


def complaints(template, region):
    from cfnlint.api import lint

    # All its advice too, but for that to keep a cluster: deleting the stack is how one is ended.
    matches = lint(template, rules(), config={"regions": [region], "include_checks": ["I"], "ignore_checks": ["I3011"]})
    return [f"{match.rule.id} {match.message}" for match in matches]


def with_properties(template, properties):
    return json.dumps(merged(json.loads(template), {"Resources": {"Cluster": {"Properties": properties}}}))


@pytest.mark.parametrize("region", PARTITIONS)
def test_cfn_lint_has_no_complaint(inputs, region):
    configured = least(configurations=inputs.configurations, resourceConfig={"region": region})
    plans = {name: planned(name, region) for name in CASES} | {"configured": Plan.of(configured, UNRESTRICTED)}
    templates = {(name, key): text for name, plan in plans.items() for key, text in plan.templates().items()}

    assert len(templates) == 2 + sum(1 + len(claim["spec"].get("steps", [])) for claim, _ in CASES.values())
    assert {place: found for place, text in templates.items() if (found := complaints(text, region))} == {}
    partitions = {found for text in templates.values() for found in re.findall(r"arn:([a-z-]+):", text)}
    assert partitions == {PARTITIONS[region]}

    # It does know a cluster there, to the depth at which the API's spelling differs from CloudFormation's.
    misspelt = [{"Classification": "hive-env", "Configurations": [{"Classification": "export", "Properties": {}}]}]
    (complaint,) = complaints(with_properties(templates["cluster", "cluster-1"], {"Configurations": misspelt}), region)
    assert "'Properties' was unexpected" in complaint


def test_the_preview_knows_all_that_cloudformation_marks_create_only():
    from cfnlint.schema import PROVIDER_SCHEMA_MANAGER

    listed = {line for line in CREATE_ONLY.read_text().splitlines() if line.startswith("/")}
    for region in PARTITIONS:
        schema = PROVIDER_SCHEMA_MANAGER.get_resource_schema(region, "AWS::EMR::Cluster").schema
        pointers = schema["createOnlyProperties"] + schema.get("conditionalCreateOnlyProperties", [])
        marked = {pointer.removeprefix("/properties") for pointer in pointers}
        assert "/ReleaseLabel" in marked
        assert marked - listed == set()


@pytest.fixture
def moto(tmp_path):
    """A moto of its own, since the live stack's wrapper does not speak EMR's protocol."""
    port = new_port()
    server = Server([sys.executable, "-m", "moto.server", "--host=127.0.0.1", f"--port={port}"], tmp_path / "moto.log")
    server.wait_for_port(port)
    yield Aws(f"http://127.0.0.1:{port}", tmp_path, "observer", MOTOS_REGION)
    server.kill()


def test_moto_creates_each_cluster(moto):
    """It has no `AWS::EMR::Step`, and drops bootstrap actions and configurations."""
    cloudformation, emr = moto.client("cloudformation"), moto.client("emr")
    for name, (claim, _) in CASES.items():
        spec, plan = claim["spec"], planned(name, MOTOS_REGION)
        launch = plan.parameters("Stack")[f"cluster-{spec.get('launch', 1)}"]
        # moto knows no attribute of a cluster but its ID. cfn-lint has checked this one.
        body = merged(json.loads(launch["templateBody"]), {"Outputs": {"PrimaryDns": None}})

        cloudformation.create_stack(
            StackName=launch["name"],
            TemplateBody=json.dumps(body),
            StackPolicyBody=launch["policyBody"],
            OnFailure=launch["onFailure"],
            Tags=[{"Key": key, "Value": value} for key, value in launch.get("tags", {}).items()],
        )

        (stack,) = cloudformation.describe_stacks(StackName=launch["name"])["Stacks"]
        (output,) = stack["Outputs"]
        cluster = emr.describe_cluster(ClusterId=output["OutputValue"])["Cluster"]
        assert (stack["StackStatus"], output["OutputKey"]) == ("CREATE_COMPLETE", "ClusterId"), name
        assert (cluster["ReleaseLabel"], cluster["LogUri"]) == (spec["release"], plan.status["logUri"])
        assert cluster["ServiceRole"] == cluster_in(launch["templateBody"])["ServiceRole"]
        tags = {tag["key"]: tag["value"] for tag in spec["resourceConfig"].get("tags", [])}
        tags["for-use-with-amazon-emr-managed-policies"] = "true"
        assert {tag["Key"]: tag["Value"] for tag in cluster["Tags"]}.items() >= tags.items()


def fields(schema, path=""):
    """The path of each field that a schema offers."""
    for name, each in schema.get("items", schema).get("properties", {}).items():
        yield f"{path}.{name}"
        yield from fields(each, f"{path}.{name}")


def test_the_claims_set_every_field():
    def paths(value, path=""):
        for item in value if isinstance(value, list) else [value]:
            for name, each in item.items() if isinstance(item, dict) else []:
                yield f"{path}.{name}"
                yield from paths(each, f"{path}.{name}")

    def shapes(all_paths):
        """The three sorts of node have the same fields."""
        return {re.sub(r"^\.(primary|core|task)\.", ".nodes.", path) for path in all_paths}

    (version,) = read_one(CONFIGURATION / "emr-cluster.xrd.yaml")["spec"]["versions"]
    offered = shapes(fields(version["schema"]["openAPIV3Schema"]["properties"]["spec"]))

    # A cluster ignores `resourceConfig.name`.
    assert offered - shapes(paths([claim["spec"] for claim, _ in CASES.values()])) == {".resourceConfig.name"}
