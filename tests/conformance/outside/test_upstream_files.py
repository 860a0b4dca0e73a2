"""crossplane-on-eks's example claims, and the recordings of its Compositions beside those of our stand-ins."""

import pytest

from harness.crank import validate
from harness.inputs import own
from harness.old_layout import recorded_tree, shape
from harness.paths import OUTSIDE
from offline.test_blueprints import manifests, plans

STATES = ["running", "completed", "stuck"]


def test_upstreams_claims_plan_unchanged_and_their_manifests_fit(inputs):
    planned = plans(*sorted(OUTSIDE.glob("claims/upstream-*.yaml")))

    assert [(plan["blocked"], plan["withheld"]) for plan in planned] == [(False, [])] * 3
    objects = [each for plan in planned for each in manifests(plan)]
    assert f"{len(objects)} success cases, 0 failure cases" in validate(inputs.schemas(), objects)


@pytest.mark.parametrize("state", STATES)
def test_our_recordings_have_the_keys_kinds_and_fields_of_upstreams(inputs, state):
    assert shape(recorded_tree(own().recording(state))) == shape(recorded_tree(inputs.recording(state)))
