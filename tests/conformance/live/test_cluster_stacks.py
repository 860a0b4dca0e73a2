"""A Stack that is slow, that is rolled back, that Upjet has lost track of, or that Upjet makes anew."""

import re

import pytest

from harness import upjet_crds
from harness.cluster_polls import unwatched
from harness.emr_on_ec2 import EmrCluster, new_id
from harness.manifests import EXTERNAL_NAME, is_true
from harness.upjet import ROLLED_BACK, STILL_CREATING, TIMED_OUT, UNDER_WAY, Outcome
from live.launches import output, play_until_submitted, stack_calls, steps, submit, wait_for_state


def under_way(scenario, inputs, **spec):
    """A claim whose Stack the provider has begun to create."""
    upjet_crds.install(scenario.stack, inputs.upjet_crds)
    claim = submit(scenario, terminationProtection=False, **spec)
    claim.upjet.outcomes["cluster-1"] = UNDER_WAY
    claim.play_until("the cluster to be asked for", lambda: stack_calls(claim))
    return claim


@pytest.mark.full
def test_a_slow_launch_never_fails_and_a_stack_that_is_made_anew_has_its_new_id(scenario, inputs):
    claim = under_way(scenario, inputs)
    upjet = claim.upjet

    # The provider stops waiting, and then finds the stack and calls it Ready.
    for outcome, is_ready in ((TIMED_OUT, False), (STILL_CREATING, True)):
        upjet.outcomes["cluster-1"] = outcome
        claim.settle()
        stack = claim.children()["cluster-1"]
        assert (is_true(stack, "Ready"), is_true(stack, "Synced")) == (is_ready, is_ready)
        assert (claim.status["phase"], steps(claim)) == ("Provisioning", {"load": "Waiting"})
        assert "may still be starting" in claim.condition("Provisioned")["message"]
    upjet.outcomes.clear()
    play_until_submitted(claim, "load")
    wait_for_state(claim, "WAITING")
    assert (stack_calls(claim), claim.events_of("Failed")) == (["create cluster-1", "create step-1-load"], [])

    # The stack is deleted in AWS, and Upjet learns of it before provider-emr does.
    old = claim.in_emr.id
    with unwatched(scenario.aws, old):
        upjet.stacks.delete(claim.children()["cluster-1"])
        claim.play_until("the new ID", lambda: claim.status["cluster"].get("id", old) != old)
    new = output(claim.children()["cluster-1"], "ClusterId")
    wait_for_state(claim, "WAITING")
    claim.settle()
    assert (claim.status["phase"], claim.status["cluster"]["id"]) == ("Launched", new)
    assert claim.children()["watch-1"]["status"]["atProvider"]["id"] == new
    assert stack_calls(claim)[2:] == ["create cluster-1"]
    events = claim.events_of("Relaunched")
    assert events and all(event.type == "Warning" and new in event.message for event in events)


@pytest.mark.full
def test_emrs_reason_names_the_bootstrap_action_that_failed(scenario, inputs):
    """CloudFormation's error here names only the cluster, so all else must come from its watch."""
    actions = [{"path": f"s3://sales-jobs/{name}.sh"} for name in ("first", "second")]
    claim = under_way(scenario, inputs, bootstrapActions=actions)
    cluster = EmrCluster(scenario.aws, new_id("j")).launch()
    reason = "On the master instance (i-0a1b2c3d), bootstrap action 2 returned a non-zero return code"
    cluster.set_state("TERMINATED_WITH_ERRORS", "BOOTSTRAP_FAILURE", reason)

    error = f"ROLLBACK_COMPLETE: ElasticMapReduce Cluster with Id {cluster.id}, is in state TERMINATED_WITH_ERRORS"
    for outcome in (Outcome(error), ROLLED_BACK):
        claim.upjet.outcomes["cluster-1"] = outcome
        claim.settle()
        message = claim.condition("Provisioned")["message"]
        assert reason in message and "`spec.bootstrapActions[1]`" in message
        assert f"/{cluster.id}/node/i-0a1b2c3d/bootstrap-actions/2/" in message
        assert (claim.status["phase"], claim.status["cluster"]["state"]) == ("Failed", "TERMINATED_WITH_ERRORS")
    assert "watch-1" not in claim.children()


@pytest.mark.full
def test_a_lost_stack_is_recovered_as_the_message_says(scenario, inputs):
    claim = under_way(scenario, inputs)
    upjet, stack = claim.upjet, claim.children()["cluster-1"]
    upjet.restart_during("cluster-1")
    claim.play_until("the advice", lambda: "AlreadyExists" in claim.condition("Provisioned").get("message", ""))
    advice = claim.condition("Provisioned")["message"]
    in_aws = upjet.stacks.named(stack).at_provider

    def annotate(name, value):
        scenario.kube.patch(stack, {"metadata": {"annotations": {name: value}}})
        claim.settle()

    # The whole ID finds nothing, so the advice matters.
    annotate(EXTERNAL_NAME, in_aws["id"])
    assert (claim.status["phase"], claim.status["cluster"].get("id")) == ("Failed", None)

    parts = re.search(r"annotation `(\S+)` to the part after the last `(.)` of the `StackId`", advice)
    assert parts, advice
    annotate(parts[1], in_aws["id"].rpartition(parts[2])[2])
    play_until_submitted(claim, "load")
    wait_for_state(claim, "WAITING")
    assert claim.status["cluster"]["id"] == in_aws["outputs"]["ClusterId"]
    assert "error" not in claim.status["cluster"]

    # It can be ended again.
    claim.edit(suspend=True)
    claim.play_until("the stack to go", lambda: not upjet.stacks.named(stack))
    assert [call for call in stack_calls(claim) if "cluster" in call] == ["create cluster-1", "delete cluster-1"]
