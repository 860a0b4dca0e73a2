"""Every kind of provider-aws, through the guardrails-only step.

What is expected comes from the provider's CRDs, never from the function's own table.
"""

import json

from harness.manifests import Object, manifest
from harness.paths import PROVIDER_AWS_CRDS
from harness.tags import PLATFORM, TABLE, assert_table_is_current, govern, misfits, parameter_schemas, shapes_in


def test_every_kind_with_a_field_for_tags_gets_them_as_its_crd_takes_them(runner):
    schemas = parameter_schemas(PROVIDER_AWS_CRDS)
    untagged = [
        manifest(f"{group}/{version}", kind, "theirs", spec={"forProvider": {}}) for group, kind, version in schemas
    ]

    governed = govern(runner, untagged)

    added = {kind: each["spec"]["forProvider"] for kind, (each, _) in zip(schemas, governed, strict=True)}
    assert {kind: found for kind, parameters in added.items() if (found := misfits(parameters, schemas[kind]))} == {}
    taggable = [kind for kind, schema in schemas.items() if {"tags", "tagSpecifications"} & set(schema["properties"])]
    assert len(taggable) > 100
    assert [kind for kind in taggable if not all(json.dumps(key) in json.dumps(added[kind]) for key in PLATFORM)] == []
    role = next(schema for (_, kind, _), schema in schemas.items() if kind == "Role")
    assert misfits({"tags": [{"name": "a", "value": "b"}]}, role) and misfits({"tagging": {}}, role)


def test_what_launches_an_instance_has_its_volumes_tagged_at_creation(runner):
    schemas = parameter_schemas(PROVIDER_AWS_CRDS, "ec2.*")
    own = {"resourceType": "volume", "tags": [{"key": "Team", "value": "sales"}]}
    cases: list[tuple[str, str, Object, Object, Object]] = []
    for (group, kind, version), schema in schemas.items():
        for theirs in ({}, {"tagSpecifications": [own]}):
            if kind == "Instance":
                cases.append((f"{group}/{version}", kind, schema, {"imageId": "ami-1"} | theirs, theirs))
            elif "launchTemplateData" in schema["properties"]:
                data = {"launchTemplateData": {"imageID": "ami-1"} | theirs}
                cases.append((f"{group}/{version}", kind, schema, data, theirs))
    assert {case[1] for case in cases} == {"Instance", "LaunchTemplate", "LaunchTemplateVersion"}

    governed = govern(runner, [manifest(*case[:2], "theirs", spec={"forProvider": case[3]}) for case in cases])

    for (_, kind, schema, _, theirs), (each, checks) in zip(cases, governed, strict=True):
        parameters = each["spec"]["forProvider"]
        assert (misfits(parameters, schema), checks) == ([], []), kind
        entries = parameters.get("launchTemplateData", parameters)["tagSpecifications"]
        tags = sorted((it["resourceType"], sorted((tag["key"], tag["value"]) for tag in it["tags"])) for it in entries)
        on_volumes = PLATFORM | ({"Team": "sales"} if theirs else {})
        assert tags == [("instance", sorted(PLATFORM.items())), ("volume", sorted(on_volumes.items()))], kind


def test_a_kind_that_is_not_known_is_left_alone_and_named(runner):
    unknown = [
        manifest("iam.aws.upbound.io/v1beta1", "NotYetInvented", "a", spec={"forProvider": {"tags": {"a": "b"}}}),
        manifest("iam.services.k8s.aws/v1alpha1", "Role", "b", spec={"name": "b"}),
        manifest("kubernetes.crossplane.io/v1alpha2", "Object", "c", spec={"forProvider": {"manifest": {}}}),
    ]

    assert govern(runner, unknown) == [(each, ["ungoverned-resource"]) for each in unknown]


def test_the_table_is_what_the_generator_derives_from_the_crds(tmp_path):
    derived = assert_table_is_current([PROVIDER_AWS_CRDS], tmp_path)

    ours = {kind: shape for kind, shape in shapes_in(TABLE).items() if kind.startswith("contrib ")}
    assert derived == {kind: shape for kind, shape in ours.items() if "specifications:" not in shape}
