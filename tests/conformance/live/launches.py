"""What the scenarios of clusters share."""

from harness.clusters import least
from harness.manifests import is_true, merged
from harness.upjet import UpjetClaim
from harness.waiting import wait_for


def submit(scenario, name=None, **spec):
    """The smallest example, under names of the scenario's own."""
    claim = least(**merged(spec, {"resourceConfig": {"providerConfigName": scenario.name}}))
    claim = merged(claim, {"metadata": {"name": name or scenario.name, "namespace": scenario.name}})
    return UpjetClaim(scenario.stack, scenario.aws, scenario.submit_claim(claim).applied)


def steps(claim):
    return {step["name"]: step["state"] for step in claim.status.get("steps", [])}


def play_until_submitted(claim, *names):
    expected = dict.fromkeys(names, "Submitted")
    claim.play_until(f"{names} to be submitted", lambda: steps(claim) == expected and is_true(claim.get(), "Ready"))


def stack_calls(claim):
    return [call for call in claim.upjet.calls if call.split()[1].startswith(("cluster-", "step-"))]


def template(stack):
    return stack["spec"]["forProvider"]["templateBody"]


def output(stack, name):
    return stack["status"]["atProvider"]["outputs"][name]


def step_ids(claim):
    return {step["name"]: step["id"] for step in claim.status["steps"]}


def wait_for_steps(claim, **states):
    wait_for(f"the steps {states}", lambda: steps(claim) == states)


def wait_for_state(claim, state):
    wait_for(f"the state {state}", lambda: claim.status.get("cluster", {}).get("state") == state)
