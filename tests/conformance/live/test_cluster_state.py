"""What happens to a cluster and its steps in EMR reaches the claim, by the real provider-emr."""

from functools import partial

import pytest

from harness import provider_emr, upjet_crds
from harness.cluster_polls import calls_about, wait_for_polls, within_two_polls
from harness.emr_on_ec2 import IDLE_MESSAGE
from harness.manifests import UNRESTRICTED, is_true, manifest, packaged, settings
from harness.paths import WORK
from harness.population import step
from harness.releases import RELEASES
from harness.scenario import Scenario
from harness.stack import Stack
from harness.waiting import wait_for
from live.launches import (
    play_until_submitted,
    stack_calls,
    step_ids,
    steps,
    submit,
    template,
    wait_for_state,
    wait_for_steps,
)
from live.test_upgrade import install_release, take_over

PASSWORD = "not-a-real-password"
LOG = "s3://sales-logs/steps/load/stderr.gz"


def events(claim, reason):
    """The type and message of each distinct event of that reason, once there is one."""
    return wait_for(f"the event {reason}", lambda: {(it.type, it.message) for it in claim.events_of(reason)})


def wait_until_terminated(claim):
    wait_for_state(claim, "TERMINATED")
    assert claim.status["phase"] == "Terminated"
    claim.wait_for_condition("Ready", "False")


def test_a_failed_step_and_an_idle_clusters_end_reach_the_claim_within_two_polls(scenario, inputs):
    upjet_crds.install(scenario.stack, inputs.upjet_crds)
    load = {"name": "load", "args": [*step("load")["args"], "--password", PASSWORD]}
    claim = submit(scenario, steps=[load, step("report"), step("clean")], terminationProtection=False)
    play_until_submitted(claim, "load", "report", "clean")
    wait_for_state(claim, "WAITING")
    aws, cluster, ids = scenario.aws, claim.in_emr, step_ids(claim)
    assert claim.status["cluster"]["primaryDns"]

    cluster.begin(ids["load"])
    wait_for_steps(claim, load="Running", report="Submitted", clean="Submitted")
    wait_for_state(claim, "RUNNING")
    fail = partial(cluster.fail, ids["load"], "Unknown Error.", f"Access denied with {PASSWORD}", LOG)
    within_two_polls(aws, cluster.id, fail, lambda: wait_for("the failure", lambda: steps(claim)["load"] == "Failed"))
    failed = claim.status["steps"][0]
    assert (failed["reason"], failed["logFile"]) == ("Unknown Error. Access denied with [hidden]", LOG)
    ((kind, message),) = events(claim, "StepFailed")
    assert kind == "Warning" and "`load`" in message and "Access denied" in message and LOG in message

    cluster.complete(ids["report"])
    cluster.cancel(ids["clean"], "Cancelled by the user")
    wait_for_steps(claim, load="Failed", report="Completed", clean="Cancelled")
    claim.settle()
    assert claim.status["steps"][2]["reason"] == "Cancelled by the user"
    assert [kind for it in ("StepCompleted", "StepCancelled") for kind, _ in events(claim, it)] == ["Normal", "Warning"]
    assert (claim.status["phase"], is_true(claim.get(), "Ready")) == ("Launched", True)

    within_two_polls(aws, cluster.id, cluster.idle_out, partial(wait_until_terminated, claim))
    ((kind, message),) = events(claim, "Terminated")
    assert kind == "Warning" and IDLE_MESSAGE in message
    shown = claim.status["cluster"]
    assert shown["stateChangeReason"] == {"code": "USER_REQUEST", "message": IDLE_MESSAGE}
    assert (shown["id"], shown.get("primaryDns")) == (cluster.id, None)

    # Neither a new step, nor a resize, nor the loss of its stack in AWS asks anything more of AWS.
    claim.wait_until_dropped("watch-1")
    claim.upjet.calls.clear()
    claim.edit(steps=[*claim.applied["spec"]["steps"], step("late")], core={"count": 5})
    claim.settle()
    claim.upjet.stacks.delete(claim.children()["cluster-1"])
    claim.settle()
    assert (stack_calls(claim), claim.status["phase"], claim.status["cluster"]) == ([], "Terminated", shown)
    assert steps(claim) == {"load": "Failed", "report": "Completed", "clean": "Cancelled", "late": "Waiting"}
    assert not any(PASSWORD in text for text in (str(claim.status), *(it.message for it in claim.events())))


@pytest.mark.full
def test_without_credentials_the_claim_is_ready_and_its_state_unknown(scenario, inputs):
    upjet_crds.install(scenario.stack, inputs.upjet_crds)
    claim = submit(scenario)
    scenario.kube.delete(manifest("v1", "Secret", scenario.name, metadata={"namespace": provider_emr.NAMESPACE}))
    play_until_submitted(claim, "load")

    finding = claim.wait_for_finding("provider-error", "Secret")
    claim.settle()
    assert (finding["field"], finding["level"]) == ("resources[watch-1]", "Warn")
    assert (claim.status["phase"], claim.status["cluster"]["state"]) == ("Launched", "Unknown")
    assert all(is_true(claim.get(), each) for each in ("Ready", "Valid", "Provisioned"))
    assert scenario.aws.calls() == []

    scenario.create_provider_config(scenario.name)
    wait_for_state(claim, "WAITING")
    wait_for("the warning to go", lambda: not claim.findings("provider-error"))


@pytest.fixture
def old_plane(release):
    """A control plane that has never had provider-emr, as that of the first release."""
    stack = Stack(WORK / f"watch-upgrade-{release}")
    try:
        stack.start(with_provider_emr=False)
        yield Scenario(stack, "upgraded")
    finally:
        stack.stop()


@pytest.mark.full
@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_a_releases_clusters_gain_their_state_and_an_ended_one_costs_no_call(old_plane, inputs, release):
    scenario, stack, aws = old_plane, old_plane.stack, old_plane.aws
    upjet_crds.install(stack, inputs.upjet_crds)
    released_function = install_release(stack, release, {})
    claims = ending, staying = [submit(scenario, name) for name in ("ending", "staying")]
    for claim in claims:
        play_until_submitted(claim, "load")
        claim.settle()
        claim.upjet.calls.clear()
        assert "state" not in claim.status["cluster"]

    def stacks():
        found = [each for claim in claims for each in claim.children().values() if each["kind"] == "Stack"]
        return {each["metadata"]["uid"]: (template(each), each["spec"]["forProvider"]) for each in found}

    launched = stacks()
    released_function.kill()
    scenario.kube.apply(settings("function-emr", UNRESTRICTED))
    stack.install_configuration(packaged("xrd"), packaged("composition"))
    stack.serve_function("function-emr")

    # Nothing can watch them yet.
    for claim in claims:
        take_over(stack, claim)
        claim.settle()
        (finding,) = claim.findings("unwatched-cluster")
        assert finding["level"] == "Warn"
        assert (claim.status["phase"], claim.status["cluster"]["state"]) == ("Launched", "Unknown")
        assert is_true(claim.get(), "Ready") and is_true(claim.composite(), "Synced")

    provider_emr.install(scenario.kube)
    scenario.create_provider_config(scenario.name)
    provider = stack.run_provider_emr(*provider_emr.EAGER)
    for claim in claims:
        # Crossplane 1 does not watch the CRD, and would look again only after a minute.
        claim.nudge()
        wait_for_state(claim, "WAITING")
        claim.in_emr.complete(step_ids(claim)["load"])
        wait_for_steps(claim, load="Completed")
        claim.settle()
        assert (claim.findings("unwatched-cluster"), stack_calls(claim)) == ([], [])
    assert len(launched) == 4 and stacks() == launched

    cluster = ending.in_emr
    within_two_polls(aws, cluster.id, cluster.terminate, partial(wait_for_state, ending, "TERMINATING"))
    assert (ending.status["phase"], ending.status["cluster"].get("primaryDns")) == ("Terminating", None)
    ending.wait_for_condition("Ready", "False")
    within_two_polls(aws, cluster.id, cluster.finish_terminating, partial(wait_until_terminated, ending))
    assert ending.status["cluster"]["stateChangeReason"]["code"] == "USER_REQUEST"

    # The other cluster's polls tell that the provider has had its turns.
    calls = calls_about(aws, cluster.id)
    wait_for_polls(aws, staying.in_emr.id)
    provider.kill()
    provider.start()
    ending.settle()
    wait_for_polls(aws, staying.in_emr.id)
    assert calls_about(aws, cluster.id) == calls
    assert (ending.status["phase"], stack_calls(ending), stacks()) == ("Terminated", [], launched)
