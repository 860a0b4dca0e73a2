"""Python's jsonschema judges the examples by what `function-emr schema` prints."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import pytest
from jsonschema import Draft7Validator

from harness import packages, provider_emr
from harness.crank import output_of
from harness.kinds import KINDS
from harness.manifests import composite_of, manifest, merged, parse, read
from harness.paths import EXAMPLES, FUNCTION_EMR, REPOSITORY, SUITE, WORK

STARTING_SETTINGS = REPOSITORY / "package/install/settings.yaml"
ENVIRONMENT, INPUT = ("apiextensions.crossplane.io", "EnvironmentConfig"), ("emr.fn.crossplane.io", "Input")
EVERY_KIND = [*((kind.group, kind.name) for kind in KINDS), ENVIRONMENT, INPUT]
# The manual lets a user choose the keys in these.
FREE = {"annotations", "labels", "matchLabels", "tags", "sparkConf", "manifest"}
# These are in AWS's own form, as a structure or as text, and only the function reads them.
OF_AWS = {"configurationOverrides", "configurations", "securityConfiguration"}
# The schemas leave the insides of this to Crossplane.
OF_CROSSPLANE = {"claimRef"}


def kind_of(obj):
    return obj["apiVersion"].partition("/")[0], obj["kind"]


@cache
def folder():
    made = Path(mkdtemp(dir=WORK))
    output_of(FUNCTION_EMR, "schema", f"--output-dir={made}")
    return made


@cache
def validator(api_version, kind):
    """Finds the schema as kubeconform does."""
    group, version = api_version.split("/")
    schema = json.loads((folder() / group / f"{kind.lower()}_{version}.json").read_text())
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def errors(obj):
    return [each.message for each in validator(obj["apiVersion"], obj["kind"]).iter_errors(obj)]


@cache
def examples():
    """Each object of ours in the examples, the starting settings and the Compositions, with its file."""
    files = [*EXAMPLES.rglob("*.yaml"), STARTING_SETTINGS, SUITE / "harness/every_field.yaml"]
    files += REPOSITORY.glob("package/*/*.composition.yaml")
    found = [(str(file.relative_to(REPOSITORY)), each) for file in sorted(files) for each in read(file)]
    found += [("the starting settings, filled in", each) for each in parse(packages.uncommented(STARTING_SETTINGS))]
    steps = [(file, step) for file, each in found if each["kind"] == "Composition" for step in each["spec"]["pipeline"]]
    found += [(file, step["input"]) for file, step in steps if "input" in step]
    return [(file, each) for file, each in found if kind_of(each) in EVERY_KIND]


def samples(kind):
    """The examples, moved to each kind that takes the same spec, and one of each kind that has no example."""
    found = [each for _, each in examples()]
    cluster = {"eksClusterName": "data-platform", "compositionRef": {"name": "ours"}}
    policy = {"resourceArn": "arn:aws:s3:::lake", "resourceConfig": {"region": "eu-west-1"}}
    watched = {"region": "eu-west-1", "clusterId": "j-2AXV9Q3", "stepIds": ["s-1TH7MIS"]}
    watch = {"providerConfigRef": {"name": "prod"}, "forProvider": watched}
    found += [
        manifest("emr.crossplane.io/v1alpha1", "EMRVirtualCluster", "emr", metadata={"namespace": "a"}, spec=cluster),
        manifest("awsblueprints.io/v1alpha1", "XIAMPolicy", "lake", spec=policy),
        manifest("containers.emr.crossplane.io/v1alpha1", "ClusterWatch", "orders", spec=watch),
        provider_emr.provider_config("prod", "https://emr.example.com"),
    ]
    inputs = [each for each in found if kind_of(each) == INPUT]
    found.append(
        inputs[0] | {"guardrails": {"allow": [{"namespaces": ["sales"]}]}, "defaults": {"logs": {"s3": "s3://a/"}}}
    )
    claims = [each for each in found if any(it.is_claim and it.has(each) for it in KINDS)]
    found += [composite_of(each) for each in claims if "writeConnectionSecretToRef" not in each["spec"]]
    for each in claims:
        moved = {"compositionRef": None, "crossplane": {"compositionRef": {"name": "ours"}}}
        found.append(merged(each, {"apiVersion": "emr.m.crossplane.io/v1alpha1", "spec": moved}))
    for each in [it for it in found if it["kind"] in ("JobRun", "ClusterWatch")]:
        moved = {"deletionPolicy": None}
        found.append(merged(each, {"apiVersion": f"{provider_emr.NAMESPACED_GROUP}/v1alpha1", "spec": moved}))
    # Nobody writes a status, so it need not be strict.
    return [merged(each, {"status": None}) for each in found if kind_of(each) == kind]


def fields(value, path=()):
    """The path of every key that is not the user's to choose."""
    if isinstance(value, list):
        for index, each in enumerate(value):
            yield from fields(each, (*path, index))
    elif isinstance(value, dict) and not (path and path[-1] in FREE):
        for key, each in value.items():
            yield (*path, key)
            if key not in OF_AWS | OF_CROSSPLANE:
                yield from fields(each, (*path, key))


def misspelt(obj, path):
    """The field stays too, so that the copy is not refused for lacking it."""
    parent = copy = deepcopy(obj)
    for step in path[:-1]:
        parent = parent[step]
    parent[path[-1] + path[-1][-1]] = parent[path[-1]]
    return copy


def test_every_example_is_accepted():
    judged = {file for file, _ in examples()}
    expected = [*EXAMPLES.glob("*/settings.yaml"), *EXAMPLES.glob("*/claim.yaml"), *EXAMPLES.glob("*/teams/*/*.yaml")]
    of_other_kinds = {each.with_name("claim.yaml") for each in EXAMPLES.glob("*/xrd.yaml")}
    assert judged >= {str(each.relative_to(REPOSITORY)) for each in {*expected, STARTING_SETTINGS} - of_other_kinds}
    assert [(file, error) for file, each in examples() for error in errors(each)] == []


@pytest.mark.parametrize("kind", EVERY_KIND, ids=lambda kind: f"{kind[1]}.{kind[0]}")
def test_a_misspelt_field_is_refused_at_every_depth(kind):
    assert [error for each in samples(kind) for error in errors(each)] == []
    cases = {path: each for each in samples(kind) for path in fields(each)}

    assert [path for path, each in cases.items() if not errors(misspelt(each, path))] == []
    assert {len(path) for path in cases} >= {1, 2, 3}


def test_the_folder_has_what_each_name_prints():
    printed = {}
    for group, kind in EVERY_KIND:
        arguments = [
            "Settings" if (group, kind) == ENVIRONMENT else kind,
            *(["--namespaced"] if ".m." in group else []),
        ]
        printed[group, kind.lower()] = json.loads(output_of(FUNCTION_EMR, "schema", *arguments))
    files = folder().glob("*/*.json")
    assert {(it.parent.name, it.name.partition("_")[0]): json.loads(it.read_text()) for it in files} == printed
