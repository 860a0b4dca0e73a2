"""Races between Crossplane, a provider and a person, each held still so that it has one order."""

from harness import emr
from harness.backup import pause
from harness.claim import Claim
from harness.manifests import Object, dig
from harness.processes import Server, unread_bytes
from harness.scenario import Scenario
from harness.waiting import wait_for


def use_own_function(scenario: Scenario, data: Object) -> Server:
    """Later claims have those settings, and a function that the scenario may freeze or kill."""
    name = f"function-{scenario.name}"
    function = scenario.stack.serve_function(name)
    scenario.use_settings(data, function=name)
    return function


def delete_in_the_middle_of_a_reconcile(scenario: Scenario, claim: Claim, function: Server, key: str) -> None:
    """The response still desires the resource that its request saw. Returns once Crossplane has made it anew."""
    resource = claim.children()[key]
    with function.frozen():
        claim.nudge()
        # More than any of HTTP/2's own frames.
        wait_for("a request to be on its way", lambda: unread_bytes(function.port) > 1000)
        scenario.kube.delete(resource)
        wait_for(f"{key} to go", lambda: not scenario.kube.get(resource))
    wait_for(f"{key} to be made anew", lambda: scenario.kube.get(resource))


def start_unseen(scenario: Scenario) -> tuple[Claim, str]:
    """A claim and its job, which started after the composite was paused. So no ledger has the run."""
    on_its_way = emr.held_before(takes_effect=True)
    scenario.aws.inject(on_its_way)
    claim = scenario.submit()
    scenario.aws.wait_until_struck(on_its_way)
    pause(scenario.kube, claim.composite())
    scenario.aws.release(on_its_way)
    job = wait_for("the job's ID", lambda: dig(claim.children()["job-run"], "status", "atProvider", "id"))
    assert not dig(claim.composite(), "status", "runs")
    return claim, job
