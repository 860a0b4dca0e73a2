"""Every kind of both AWS provider families, through the guardrails-only step.

What is expected comes from `tag-fields.tsv` and the CRDs, never from the function's own table.
"""

import csv
from functools import cache

import pytest

from harness.manifests import Object, manifest
from harness.paths import OUTSIDE, PROVIDER_AWS_CRDS
from harness.tags import BOUNDARY, PLATFORM, assert_table_is_current, govern, misfits, parameter_schemas

OWN = {"ManagedBy": "me", "Team": "sales"}
UPJET_CRDS = OUTSIDE / "crds/upjet"
CRD_FOLDERS = {"v0.58.0": PROVIDER_AWS_CRDS, "v2.6.0": UPJET_CRDS}


@cache
def rows():
    with (OUTSIDE / "tag-fields.tsv").open() as file:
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


def for_volumes(row, parameters, tags):
    """`parameters`, with `tags` for the volumes that an instance of that kind starts with."""
    if not row["group"].startswith("ec2."):
        return parameters
    nested = dict(each.split("=") for each in row["nested_tag_fields"].split(";") if "=" in each)
    entries = [{"key": key, "value": value} for key, value in sorted(tags.items())]

    def specifications(given):
        return [{"resourceType": of, "tags": given} for of in ("instance", "volume")]

    if "volumeTags" in nested:
        return parameters | {"volumeTags": tags}
    if "launchTemplateData.tagSpecifications[].tags" in nested:
        return parameters | {"launchTemplateData": {"tagSpecifications": specifications(entries)}}
    if (row["provider"], row["kind"]) == ("upjet", "LaunchTemplate"):
        return parameters | {"tagSpecifications": specifications(tags)}
    if (row["provider"], row["kind"]) == ("contrib", "Instance"):
        return parameters | {"tagSpecifications": [*parameters["tagSpecifications"], specifications(entries)[1]]}
    return parameters


def managed(row, parameters):
    return manifest(f"{row['group']}/{row['version']}", row["kind"], "theirs", spec={"forProvider": parameters})


@pytest.mark.parametrize("own", [{}, OWN], ids=["untagged", "tagged"])
def test_every_kind_is_tagged_in_its_own_shape_or_left_alone(runner, own):
    governed = govern(runner, [managed(row, holding(row, own)) for row in rows()])

    wrong = {}
    for row, found in zip(rows(), governed, strict=True):
        # A kind with no field for tags has none of its own.
        tags = PLATFORM if row["tags_path"] == "-" else own | PLATFORM
        expected = for_volumes(row, holding(row, tags), tags)
        if row["boundary_path"] != "-":
            expected[row["boundary_path"]] = BOUNDARY
        is_named = row["group"].startswith("cloudformation.")
        if found != (managed(row, expected), ["ungoverned-resource"] * is_named):
            wrong[row["release"], row["group"], row["kind"], row["version"]] = found
    assert len(governed) > 2500
    assert wrong == {}


@pytest.mark.parametrize("release", CRD_FOLDERS)
def test_what_the_step_adds_fits_the_crds(runner, release):
    schemas = parameter_schemas(CRD_FOLDERS[release])
    listed = {(row["group"], row["kind"], row["version"]): row for row in rows() if row["release"] == release}
    cases = [(kind, holding(listed[kind], own)) for kind in schemas for own in ({}, OWN)]

    governed = govern(runner, [managed(listed[kind], parameters) for kind, parameters in cases])

    added = [(kind, each["spec"]["forProvider"]) for (kind, _), (each, _) in zip(cases, governed, strict=True)]
    assert {kind: found for kind, parameters in added if (found := misfits(parameters, schemas[kind]))} == {}
    role = next(schema for (_, kind, _), schema in schemas.items() if kind == "Role")
    assert misfits({"tags": [{"name": "a", "value": "b"}]}, role) and misfits({"tagging": {}}, role)


def test_the_table_is_what_the_generator_derives_from_upjets_crds(tmp_path):
    assert len(assert_table_is_current([UPJET_CRDS], tmp_path)) > 10
