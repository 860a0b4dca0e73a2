"""A cluster that a release launched keeps its templates byte for byte, though a new launch would get others."""

import json
import re
from functools import cache

import pytest

from harness.clusters import cluster_in, least
from harness.manifests import UNRESTRICTED, Object, is_true, merged
from harness.plans import Plan, findings
from harness.providers import conditions
from harness.releases import RELEASES
from offline.launched import Launched, stack_changes

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=str)

FLEET = {"instanceType": None, "count": None, "instanceTypes": [{"instanceType": "m6i.xlarge"}]}
SIX_TYPES = [{"instanceType": f"{family}.xlarge"} for family in ("r5", "r5a", "r5d", "r6i", "r6a", "r7i")]
# For each claim: its spec, and the check that a new launch of it meets.
CLAIMS: dict[str, tuple[Object, str | None]] = {
    "plain": ({}, None),
    "six types": ({"primary": FLEET, "core": FLEET | {"spotCapacity": 2, "instanceTypes": SIX_TYPES}}, None),
    "a name beyond ASCII": ({"name": "Bestellübersicht"}, "non-ascii-text"),
    "a tag beyond ASCII": ({"resourceConfig": {"tags": [{"key": "City", "value": "Zürich"}]}}, "non-ascii-text"),
    "the instance hour": ({"scaleDownBehavior": "TERMINATE_AT_INSTANCE_HOUR"}, "unsupported-release"),
    "io2": ({"core": {"volumes": [{"sizeGiB": 100, "type": "io2", "iops": 3000}]}}, "doubtful-value"),
    "a step in one string": (
        {"steps": [{"name": "load", "args": ["spark-submit s3://sales-jobs/load.py"]}]},
        "step-invalid",
    ),
}


@cache
def launched(release, name):
    return Launched.by(release.binary, least(**CLAIMS[name][0]))


def blocking(found):
    return [each for each in found if each["level"] == "Block"]


@pytest.mark.parametrize("name", CLAIMS)
def test_it_keeps_its_templates_and_is_not_held_until_an_edit_changes_one_property(release, name):
    old = launched(release, name)
    assert len(old.templates()) == 2

    new = old.settled()

    assert new.templates() == old.templates()
    assert (new.status["phase"], new.status["cluster"]["id"]) == ("Launched", old.status["cluster"]["id"])
    assert is_true(new.composite, "Ready") and is_true(new.composite, "Applied")
    found = new.status.get("findings", [])
    assert blocking(found) == []
    assert "cluster-edited" not in {each["check"] for each in found}
    assert stack_changes(old.preview()) == []

    edited = new.edited({"stepConcurrency": 4}).settled().templates()
    assert cluster_in(edited.pop("cluster-1")) == cluster_in(old.templates()["cluster-1"]) | {"StepConcurrencyLevel": 4}
    assert edited.items() < old.templates().items()


@pytest.mark.parametrize("name", [name for name, (_, check) in CLAIMS.items() if check])
def test_the_same_claim_meets_a_check_when_it_is_new(release, name):
    """So the test above has claims that the binary under test would not launch as the release did."""
    spec, check = CLAIMS[name]

    assert {each["check"] for each in findings(least(**spec), UNRESTRICTED)} == {check}
    assert launched(release, name).status.get("findings", []) == []


def test_six_types_can_be_resized_as_they_are_and_get_their_strategies_with_the_next_launch(release):
    old = launched(release, "six types")
    before = cluster_in(old.templates()["cluster-1"])["Instances"]

    resized = old.edited({"core": {"spotCapacity": 5}}).settled().templates()["cluster-1"]
    replaced = old.edited({"launch": 2}).settled().templates()["cluster-2"]

    assert "AllocationStrategy" not in json.dumps(before)
    assert cluster_in(resized)["Instances"] == merged(before, {"CoreInstanceFleet": {"TargetSpotCapacity": 5}})
    anew = cluster_in(Plan.of(least(**CLAIMS["six types"][0]), UNRESTRICTED).templates()["cluster-1"])["Instances"]
    assert cluster_in(replaced)["Instances"] == anew
    assert "AllocationStrategy" in json.dumps(anew)


@pytest.mark.parametrize("name", ["a name beyond ASCII", "the instance hour"])
def test_its_next_launch_is_held_and_it_serves_on(release, name):
    old = launched(release, name)

    held = old.edited({"launch": 2}).settled()

    assert [each["check"] for each in blocking(held.status["findings"])] == [CLAIMS[name][1]]
    assert held.templates() == old.templates()


@pytest.mark.parametrize("error", [None, "update failed: ValidationError: No updates are to be performed."])
@pytest.mark.parametrize("name", ["a name beyond ASCII", "a tag beyond ASCII"])
def test_the_question_marks_that_cloudformation_reads_back_never_reach_its_template(release, name, error):
    old = launched(release, name)
    stack, sent = old.resources["cluster-1"], old.templates()["cluster-1"]
    read_back = re.sub(r"[^\x00-\x7f]", "?", sent)
    assert read_back != sent
    status = {
        "atProvider": {"templateBody": read_back},
        "conditions": conditions(stack["metadata"]["generation"], True, error),
    }

    new = Launched(old.composite, old.resources | {"cluster-1": merged(stack, {"status": status})}).reconciled()

    assert new.templates() == old.templates()
