"""Single fields of a cluster, judged by CloudFormation's schema in cfn-lint and by botocore's model of EMR.

An edit must wait for a launch just where the schema marks its property create-only. The schema marks all of
`Instances` as conditionally so, without saying when. There the function changes only sizes, protection and node
replacement.
"""

from functools import cache

import botocore.session
import pytest
from botocore.validate import ParamValidator

from harness.clusters import REGION, cluster_in, least
from harness.manifests import UNRESTRICTED, Object, merged
from harness.paths import FUNCTION_EMR
from harness.plans import Plan, findings
from offline.launched import Launched, stack_changes
from offline.test_cluster_templates import complaints


def fleet(*families, **fields):
    types = [{"instanceType": f"{family}.xlarge"} for family in families]
    return {"instanceType": None, "count": None, "instanceTypes": types} | fields


def core_type(**fields):
    return {"core": {"instanceTypes": [{"instanceType": "r6i.xlarge"} | fields]}}


SIX = ("r5", "r5a", "r5d", "r6i", "r6a", "r7i")
VOLUME = {"sizeGiB": 100, "type": "gp3"}
LAYOUTS = {
    "groups": {"core": {"volumes": [VOLUME]}},
    "fleets": {"primary": fleet("m6i"), "core": fleet("r6i") | core_type(priority=1, volumes=[VOLUME])["core"]},
}
GROUP, FLEET = "/Instances/CoreInstanceGroup", "/Instances/CoreInstanceFleet"
THROUGHPUT = "EbsConfiguration/EbsBlockDeviceConfigs/0/VolumeSpecification/Throughput"
STRATEGY = "LaunchSpecifications/OnDemandSpecification/AllocationStrategy"
# For each field: the layout, an edit to it, and all that the edit changes in the cluster's properties.
EDITS: dict[str, tuple[str, Object, Object]] = {
    "securityGroups.additionalPrimary": (
        "groups",
        {"securityGroups": {"additionalPrimary": ["sg-1a1b2c3d"]}},
        {"/Instances/AdditionalMasterSecurityGroups/0": "sg-1a1b2c3d"},
    ),
    "securityGroups.additionalCore": (
        "groups",
        {"securityGroups": {"additionalCore": ["sg-2a1b2c3d"]}},
        {"/Instances/AdditionalSlaveSecurityGroups/0": "sg-2a1b2c3d"},
    ),
    "securityConfigurationName": (
        "groups",
        {"securityConfigurationName": "encrypted"},
        {"/SecurityConfiguration": "encrypted"},
    ),
    "core.volumes[0].throughput": (
        "groups",
        {"core": {"volumes": [VOLUME | {"throughput": 250}]}},
        {f"{GROUP}/{THROUGHPUT}": 250},
    ),
    "core.instanceTypes[0].volumes[0].throughput": (
        "fleets",
        core_type(priority=1, volumes=[VOLUME | {"throughput": 750}]),
        {f"{FLEET}/InstanceTypeConfigs/0/{THROUGHPUT}": 750},
    ),
    "core.onDemandOptions.allocationStrategy": (
        "fleets",
        {"core": {"onDemandOptions": {"allocationStrategy": "prioritized"}}},
        {f"{FLEET}/{STRATEGY}": "prioritized"},
    ),
    "core.instanceTypes[0].priority": (
        "fleets",
        core_type(priority=0, volumes=[VOLUME]),
        {f"{FLEET}/InstanceTypeConfigs/0/Priority": 0},
    ),
    "osRelease": ("groups", {"osRelease": "2023.6.20250303.0"}, {"/OSReleaseLabel": "2023.6.20250303.0"}),
    "release": ("groups", {"release": "emr-spark-8.0.0"}, {"/ReleaseLabel": "emr-spark-8.0.0"}),
    "applications": ("groups", {"applications": None}, {"/Applications/0/Name": None}),
    "bootstrapActions": (
        "groups",
        {"bootstrapActions": [{"path": "file:/bin/true"}]},
        {"/BootstrapActions/0/Name": "bootstrap-1", "/BootstrapActions/0/ScriptBootstrapAction/Path": "file:/bin/true"},
    ),
    # The schema lets these change, so the test of edits meets both answers.
    "stepConcurrency": ("groups", {"stepConcurrency": 4}, {"/StepConcurrencyLevel": 4}),
    "idleTimeoutSeconds": ("fleets", {"idleTimeoutSeconds": 600}, {"/AutoTerminationPolicy/IdleTimeout": 600}),
}


def claim(layout, edit=None):
    return merged(least(steps=None, **LAYOUTS[layout]), {"spec": edit or {}})


@cache
def launched(layout):
    return Launched.by(FUNCTION_EMR, claim(layout))


def template_of(claim):
    return Plan.of(claim, UNRESTRICTED).templates()["cluster-1"]


def leaves(value, pointer=""):
    """Each value that is neither a list nor a map, by its JSON pointer."""
    if not isinstance(value, dict | list):
        return {pointer: value}
    inner = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, each in inner for place, leaf in leaves(each, f"{pointer}/{key}").items()}


def differences(old, new):
    """The properties of one template's cluster that differ from another's. One that has gone is None."""
    before, after = leaves(cluster_in(old)), leaves(cluster_in(new))
    return {place: after.get(place) for place in before | after if before.get(place) != after.get(place)}


def may_replace(pointer):
    """Whether the schema says that a change there replaces the cluster, always or under some conditions."""
    from cfnlint.schema import PROVIDER_SCHEMA_MANAGER  # Slow to import.

    schema = PROVIDER_SCHEMA_MANAGER.get_resource_schema(REGION, "AWS::EMR::Cluster").schema
    marked = schema["createOnlyProperties"] + schema["conditionalCreateOnlyProperties"]
    return any(f"/properties{pointer}/".startswith(f"{each}/") for each in marked)


def botocores_complaints(template):
    """Of its fleets, which CloudFormation spells as the API does. Only the API lists the strategies."""
    model = botocore.session.get_session().get_service_model("emr")
    instances = cluster_in(template)["Instances"]
    fleets = [
        instances["MasterInstanceFleet"],
        instances["CoreInstanceFleet"],
        *instances.get("TaskInstanceFleets", []),
    ]
    found = []
    for each in fleets:
        errors = ParamValidator().validate(each | {"InstanceFleetType": "TASK"}, model.shape_for("InstanceFleetConfig"))
        found += [errors.generate_report()] * errors.has_errors()
        markets = model.shape_for("InstanceFleetProvisioningSpecifications").members
        for market, given in each.get("LaunchSpecifications", {}).items():
            strategy = given["AllocationStrategy"]
            found += [strategy] * (strategy not in markets[market].members["AllocationStrategy"].enum)
    return found


@pytest.mark.xdist_group("cluster-fields")
@pytest.mark.parametrize("field", EDITS)
def test_it_reaches_its_property_alone_and_cfn_lint_accepts_the_template(field):
    layout, edit, changes = EDITS[field]

    template = template_of(claim(layout, edit))

    assert differences(template_of(claim(layout)), template) == changes
    assert complaints(template, REGION) == []
    assert layout == "groups" or botocores_complaints(template) == []


@pytest.mark.xdist_group("cluster-fields")
@pytest.mark.parametrize("field", EDITS)
def test_an_edit_waits_for_a_launch_just_where_the_schema_says_that_it_may_replace_the_cluster(field):
    layout, edit, changes = EDITS[field]
    before = launched(layout).templates()["cluster-1"]
    edited = launched(layout).edited(edit)

    plan, after = edited.preview(), edited.settled().templates()["cluster-1"]

    found = [(each["level"], each["check"]) for each in plan["findings"]]
    if any(map(may_replace, changes)):
        assert (found, stack_changes(plan), after) == ([("Warn", "cluster-edited")], [], before)
        assert f"spec.{field}".startswith(plan["findings"][0]["field"]) and plan["findings"][0]["field"] != "spec"
        replaced = edited.edited({"launch": 2, "terminationProtection": False}).settled().templates()["cluster-2"]
        assert differences(before, replaced).items() >= changes.items()
    else:
        assert (found, stack_changes(plan), differences(before, after)) == ([], ["change cluster-1"], changes)


@pytest.mark.xdist_group("cluster-fields")
def test_over_five_types_in_one_fleet_give_every_fleet_a_strategy_that_the_api_knows():
    def template(families):
        core = fleet(*families, onDemandCapacity=2, spotCapacity=4)
        task = {"spotCapacity": 2, "instanceTypes": [{"instanceType": "c6i.xlarge"}]}
        return template_of(least(primary=fleet("m6i"), core=core, task=[task]))

    six = template(SIX)

    strategies = {place: it for place, it in leaves(cluster_in(six)).items() if place.endswith("AllocationStrategy")}
    spot = STRATEGY.replace("OnDemand", "Spot")
    assert strategies.items() >= {
        (f"/Instances/MasterInstanceFleet/{STRATEGY}", "lowest-price"),
        (f"{FLEET}/{STRATEGY}", "lowest-price"),
        (f"{FLEET}/{spot}", "price-capacity-optimized"),
        (f"/Instances/TaskInstanceFleets/0/{spot}", "price-capacity-optimized"),
    }
    assert "AllocationStrategy" not in template(SIX[:5])
    assert complaints(six, REGION) == botocores_complaints(six) == []
    assert set(botocores_complaints(six.replace("lowest-price", "diversified"))) == {"diversified"}
    assert botocores_complaints(six.replace('"TargetSpotCapacity"', '"SpotCapacity"')) != []


@pytest.mark.parametrize(
    ("lists", "refused"),
    [
        ({"sales": None, "hr": ["c*"]}, []),
        ({"sales": ["m6i.*"], "*": ["r*.xlarge"]}, []),
        ({"sales": ["m6i.*", "r5*"], "*": None, "hr": ["*"]}, [3, 4, 5]),
    ],
    ids=["no list of its own", "two lists", "a list beside an entry with none"],
)
def test_a_fleet_has_only_the_types_that_its_namespaces_entries_list(lists, refused):
    network = {"subnetIds": ["subnet-0a1b2c3d"], "securityGroupIds": ["sg-0a1b2c3d"]}
    allow = [merged(network, {"namespaces": [name], "instanceTypes": types}) for name, types in lists.items()]

    found = findings(least(steps=None, primary=fleet("m6i"), core=fleet(*SIX)), {"guardrails": {"allow": allow}})

    assert [(each["check"], each["field"]) for each in found] == [
        ("not-allowed", f"spec.core.instanceTypes[{index}].instanceType") for index in refused
    ]
