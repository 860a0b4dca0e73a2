"""Every kind of both AWS provider families, through the guardrails-only step.

What is expected comes from `tag-fields.tsv` and the CRDs, never from the function's own table.
"""

import csv
import subprocess
import sys
from copy import deepcopy
from functools import cache

import grpc
import jsonschema  # type: ignore[import-untyped]
import pytest
from crossplane.function import resource
from crossplane.function.proto.v1 import run_function_pb2 as fn
from crossplane.function.proto.v1.run_function_pb2_grpc import FunctionRunnerServiceStub

import tag_table
from harness.manifests import Object, dig, manifest
from harness.paths import DATA, PROVIDER_AWS_CRDS, REPOSITORY, SUITE
from harness.waiting import TIMEOUT_SECONDS

TABLE = REPOSITORY / "function/core/src/guardrails/kinds.txt"
BOUNDARY = "arn:aws:iam::111122223333:policy/platform-boundary"
PLATFORM = {"ManagedBy": "platform", "org:unit": "data"}
OWN = {"ManagedBy": "me", "Team": "sales"}
EXPLAIN = "emr.fn.crossplane.io/explain"
CRD_FOLDERS = {"v0.58.0": PROVIDER_AWS_CRDS, "v2.6.0": DATA / "crds/upjet"}
# Few enough that none of a call's findings is cut off.
BATCH = 50


@cache
def rows():
    with (DATA / "tag-fields.tsv").open() as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["release"] in CRD_FOLDERS]


def holding(row, tags) -> Object:
    """The `forProvider` that holds `tags` as the row says."""
    path, shape = row["tags_path"], row["tags_shape"]
    if path == "-" or not tags:
        return {}
    if shape == "map":
        return {path: tags}
    key, *_, value = shape.removeprefix("list(").removesuffix(")").split(",")
    more = {"propagateAtLaunch": True} if "propagateAtLaunch" in shape else {}
    entries = [{key: name, value: text, **more} for name, text in sorted(tags.items())]
    if path == "tagging.tagSet":
        return {"tagging": {"tagSet": entries}}
    if path == "tagSpecifications[].tags":
        of = row["note"].split(";")[0].removeprefix("resourceType=")
        return {"tagSpecifications": [{"resourceType": of, "tags": entries}]}
    if "tagSpecifications with it" in row["note"]:
        return {path: entries, "tagSpecifications": [{"resourceType": "instance", "tags": entries}]}
    return {path: entries}


def managed(row, parameters):
    return manifest(f"{row['group']}/{row['version']}", row["kind"], "theirs", spec={"forProvider": parameters})


def govern(runner, objects):
    """Each object as the step leaves it, with the checks that name it."""
    guardrails: Object = {"permissionsBoundaryArn": BOUNDARY, "tags": PLATFORM}
    governed = []
    with grpc.insecure_channel(runner) as channel:
        for start in range(0, len(objects), BATCH):
            batch = {str(number): each for number, each in enumerate(objects[start : start + BATCH])}
            request = fn.RunFunctionRequest()
            request.input.update(
                {"apiVersion": "emr.fn.crossplane.io/v1beta1", "kind": "Input", "guardrails": guardrails}
            )
            request.context.update({EXPLAIN: True})
            request.observed.composite.resource.update(manifest("example.org/v1", "XAnything", "anything"))
            for key, each in batch.items():
                request.desired.resources[key].resource.update(each)
            response = FunctionRunnerServiceStub(channel).RunFunction(request, timeout=TIMEOUT_SECONDS)
            assert fn.SEVERITY_FATAL not in [result.severity for result in response.results]
            findings = resource.struct_to_dict(response.context)[EXPLAIN].get("findings", [])
            for key in batch:
                checks = [each["check"] for each in findings if each["field"] == f"resources[{key}]"]
                governed.append((resource.struct_to_dict(response.desired.resources[key].resource), checks))
    return governed


@pytest.mark.parametrize("own", [{}, OWN], ids=["untagged", "tagged"])
def test_every_kind_is_tagged_in_its_own_shape_or_left_alone(runner, own):
    governed = govern(runner, [managed(row, holding(row, own)) for row in rows()])

    wrong = {}
    for row, found in zip(rows(), governed, strict=True):
        expected = holding(row, own | PLATFORM)
        if row["boundary_path"] != "-":
            expected[row["boundary_path"]] = BOUNDARY
        is_named = row["group"].startswith("cloudformation.")
        if found != (managed(row, expected), ["ungoverned-resource"] * is_named):
            wrong[row["release"], row["group"], row["kind"], row["version"]] = found
    assert len(governed) > 2500
    assert wrong == {}


def closed(schema):
    """Server-side apply refuses a field that the schema lacks."""
    schema = deepcopy(schema)
    if "properties" in schema:
        schema["properties"] = {name: closed(each) for name, each in schema["properties"].items()}
        schema.setdefault("additionalProperties", False)
    if "items" in schema:
        schema["items"] = closed(schema["items"])
    return schema


def misfits(parameters, schema):
    """The step adds whole fields, so each is checked alone: the object lacks its required ones."""
    fields = {name: closed(schema["properties"][name]) for name in parameters if name in schema.get("properties", {})}
    validator = jsonschema.Draft4Validator({"properties": fields, "additionalProperties": False})
    return [error.message for error in validator.iter_errors(parameters)]


@pytest.mark.parametrize("release", CRD_FOLDERS)
def test_what_the_step_adds_fits_the_crds(runner, release):
    schemas = {
        (crd["spec"]["group"], crd["spec"]["names"]["kind"], version["name"]): schema
        for crd in tag_table.crds_in(CRD_FOLDERS[release])
        for version in crd["spec"]["versions"]
        if (schema := dig(version, "schema", "openAPIV3Schema", "properties", "spec", "properties", "forProvider"))
    }
    listed = {(row["group"], row["kind"], row["version"]): row for row in rows() if row["release"] == release}
    cases = [(kind, holding(listed[kind], own)) for kind in schemas for own in ({}, OWN)]

    governed = govern(runner, [managed(listed[kind], parameters) for kind, parameters in cases])

    added = [(kind, each["spec"]["forProvider"]) for (kind, _), (each, _) in zip(cases, governed, strict=True)]
    assert {kind: found for kind, parameters in added if (found := misfits(parameters, schemas[kind]))} == {}
    role = next(schema for (_, kind, _), schema in schemas.items() if kind == "Role")
    assert misfits({"tags": [{"name": "a", "value": "b"}]}, role) and misfits({"tagging": {}}, role)


def test_a_kind_that_is_not_known_is_left_alone_and_named(runner):
    unknown = [
        manifest("iam.aws.upbound.io/v1beta1", "NotYetInvented", "a", spec={"forProvider": {"tags": {"a": "b"}}}),
        manifest("iam.services.k8s.aws/v1alpha1", "Role", "b", spec={"name": "b"}),
        manifest("kubernetes.crossplane.io/v1alpha2", "Object", "c", spec={"forProvider": {"manifest": {}}}),
    ]

    assert govern(runner, unknown) == [(each, ["ungoverned-resource"]) for each in unknown]


def test_the_script_derives_the_table_from_the_crds(tmp_path):
    table, derived = tag_table.read(TABLE.read_text()), tmp_path / "kinds.txt"
    derived.touch()
    folders = CRD_FOLDERS.values()

    done = subprocess.run([sys.executable, SUITE / "tag_table.py", derived, *folders], capture_output=True, text=True)

    found = tag_table.read(derived.read_text())
    undecided = {tag_table.Kind(*line.partition(":")[0].split()) for line in done.stderr.splitlines()}
    assert (done.returncode, undecided) == (1, {kind for kind, shape in table.items() if "specifications" in shape})
    assert found == {kind: table[kind] for kind in found}
    assert len(found) > 200


def test_the_script_finds_the_table_up_to_date():
    table = tag_table.read(TABLE.read_text())
    found = tag_table.shapes_in(crd for folder in CRD_FOLDERS.values() for crd in tag_table.crds_in(folder))

    assert tag_table.updated(table, found) == (table, [])
    assert sorted(tag_table.write(table).splitlines()) == sorted(TABLE.read_text().splitlines())


def test_the_script_leaves_a_changed_shape_to_a_person():
    gained, changed = tag_table.Kind("upjet", "s3", "Gained"), tag_table.Kind("upjet", "s3", "Changed")

    table, questions = tag_table.updated({gained: "none", changed: "list"}, {gained: "map", changed: "map"})

    assert table == {gained: "none", changed: "list"}
    assert [question.partition(":")[0] for question in questions] == ["upjet s3 Changed", "upjet s3 Gained"]
