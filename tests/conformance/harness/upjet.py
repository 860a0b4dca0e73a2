"""A stand-in for Upjet's cluster-scoped controllers that follows their source, and that a test steers.

A create runs in the background: its stamps come at once, and the external name and `atProvider`
at the end. Whatever exists is Ready, and finding it clears the error. So is a stack that was rolled
back, or that is still being created after the provider has stopped waiting for it.

A Stack's external name is the last part of its stack's ID.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from harness import providers
from harness.aws import ACCOUNT, Aws
from harness.claim import Claim, is_seen
from harness.clock import now, stamp
from harness.cloudformation import CloudFormation
from harness.emr_on_ec2 import EmrCluster
from harness.kube import Kube
from harness.manifests import EXTERNAL_NAME, Object, annotation, condition, is_true
from harness.stack import Stack
from harness.waiting import wait_for

FINALIZER = "finalizer.managedresource.crossplane.io"
BEGUN = "crossplane.io/external-create-pending"
CREATE_FAILED = "async create failed: failed to create the resource: "


@dataclass
class Outcome:
    """How a create ends, where that is not in success."""

    error: str | None = None
    # The provider finds the stack, which has no outputs.
    is_found: bool = False
    # How long the create has taken by then.
    takes: timedelta | None = None


UNDER_WAY = Outcome()
ROLLED_BACK = STILL_CREATING = Outcome(is_found=True)
TIMED_OUT = Outcome(
    "[{0 waiting for CloudFormation Stack create: timeout while waiting for state to become 'CREATE_COMPLETE, "
    "CREATE_FAILED, ROLLBACK_COMPLETE' (last state: 'CREATE_IN_PROGRESS', timeout: 30m0s)  []}]",
    takes=timedelta(minutes=30),
)


class Upjet:
    """The controllers of one composite's resources. They act only when given a `turn`.

    `calls` has what they would have asked of AWS, as `create KEY`, `update KEY` and `delete KEY`.
    A create succeeds at the next turn, unless `outcomes` has its key.
    """

    def __init__(self, kube: Kube, aws: Aws) -> None:
        self.stacks = CloudFormation(aws)
        self.calls: list[str] = []
        self.outcomes: dict[str, Outcome] = {}
        self.reports = 0
        self._kube = kube
        self._known: dict[str, Object] = {}

    def turn(self, children: dict[str, Object]) -> None:
        # One that Crossplane has dropped is no longer among the children, but waits for its finalizer.
        dropped = {key: self._kube.get(old) for key, old in self._known.items() if key not in children}
        self._known = {key: each for key, each in (dropped | children).items() if each and _is_upjets(each)}
        for key, each in self._known.items():
            if "deletionTimestamp" in each["metadata"]:
                self._delete(key, each)
            elif not annotation(each, BEGUN):
                self._begin(key, each)
            elif not is_true(each, "Ready") or (_lacks_outputs(each) and key not in self.outcomes):
                self._end(key, each)
            elif each["kind"] == "Stack" and not self.stacks.find(each):
                self._miss(key, each)
            elif condition(each, "Synced")["observedGeneration"] != each["metadata"]["generation"]:
                self._update(key, each)

    @property
    def resources(self) -> dict[str, Object]:
        """Those that existed at the last turn."""
        return self._known

    def restart_during(self, key: str) -> None:
        """A Stack's create that is UNDER_WAY succeeds, but the provider has forgotten the stack's ID."""
        self.stacks.create(self._known[key])
        self.stacks.complete(self._known[key])
        del self.outcomes[key]

    def _begin(self, key: str, resource: Object) -> None:
        self.calls.append(f"create {key}")
        patch: Object = {"metadata": {"annotations": _stamps(timedelta()), "finalizers": [FINALIZER]}}
        if "tags" in resource["spec"]["forProvider"]:
            patch["spec"] = {"forProvider": {"tags": added_tags(resource)}}
        self._report(self._kube.patch(resource, patch), None)

    def _end(self, key: str, resource: Object) -> None:
        outcome = self.outcomes.get(key)
        if outcome and not outcome.is_found:
            if outcome.error and is_true(resource, "Synced"):
                if outcome.takes:
                    self._kube.patch(resource, {"metadata": {"annotations": _stamps(outcome.takes)}})
                self._report(resource, None, CREATE_FAILED + outcome.error)
            return
        if resource["kind"] != "Stack":
            name, found = providers.created(resource, ACCOUNT)
        elif self.stacks.named(resource) and not self.stacks.find(resource):
            taken = f"AlreadyExistsException: Stack [{resource['spec']['forProvider']['name']}] already exists"
            self._fail(resource, CREATE_FAILED + taken)
            return
        else:
            stack = self.stacks.find(resource) or self.stacks.create(resource)
            if not outcome and not stack.is_complete:
                self.stacks.complete(resource)
            name, found = stack.external_name, stack.at_provider
        self._kube.patch(resource, {"metadata": {"annotations": {EXTERNAL_NAME: name}}})
        self._report(resource, found)

    def _miss(self, key: str, resource: Object) -> None:
        """Its stack was deleted in AWS. The status keeps what was last found."""
        if {"*", "Create"} & set(resource["spec"]["managementPolicies"]):
            self._begin(key, resource)

    def _fail(self, resource: Object, error: str) -> None:
        if condition(resource, "Synced").get("message") != error:
            self._report(resource, None, error)

    def _update(self, key: str, resource: Object) -> None:
        wanted, found = providers.repeated(resource), resource["status"]["atProvider"]
        if wanted != {name: found.get(name) for name in wanted}:
            self.calls.append(f"update {key}")
            if resource["kind"] == "Stack":
                self.stacks.update(resource)
        self._report(resource, wanted)

    def _delete(self, key: str, resource: Object) -> None:
        # Management policies other than the default beat `deletionPolicy`.
        policies = resource["spec"]["managementPolicies"]
        deletes = resource["spec"]["deletionPolicy"] == "Delete" if policies == ["*"] else "Delete" in policies
        if annotation(resource, BEGUN) and deletes:
            self.calls.append(f"delete {key}")
            if resource["kind"] == "Stack" and self.stacks.find(resource):
                self.stacks.delete(resource)
        self._kube.patch(resource, {"metadata": {"finalizers": None}})

    def _report(self, resource: Object, found: Object | None, error: str | None = None) -> None:
        self.reports += 1
        conditions = providers.conditions(resource["metadata"]["generation"], bool(found), error)
        if found or error:
            reason = "AsyncCreateFailure" if error else "Success"
            conditions.append(providers.condition("LastAsyncOperation", not error, reason, error))
        for each in conditions:
            before = condition(resource, each["type"])
            is_same = before.get("status") == each["status"]
            each["lastTransitionTime"] = before["lastTransitionTime"] if is_same else stamp(now())
        self._kube.patch(resource, {"status": {"atProvider": found or {}, "conditions": conditions}}, "status")


class UpjetClaim(Claim):
    """A claim whose resources are Upjet's. The stand-in has a turn whenever the test waits."""

    def __init__(self, stack: Stack, aws: Aws, applied: Object) -> None:
        super().__init__(stack, aws, applied)
        self.upjet = Upjet(stack.kube(), aws)

    @property
    def in_emr(self) -> EmrCluster:
        """The cluster that its status names."""
        return EmrCluster(self._aws, self.status["cluster"]["id"])

    def play_until(self, what: str, probe: Callable[[], object]) -> None:
        def turn() -> object:
            self.upjet.turn(self.children())
            return probe()

        wait_for(what, turn)

    def _wait_for_provider(self) -> None:
        self.upjet.turn(self.children())
        wait_for(
            "provider-emr to look at every watch",
            lambda: all(is_seen(each) for each in self.children().values() if each["kind"] == "ClusterWatch"),
        )

    def _outline(self) -> object:
        return super()._outline(), len(self.upjet.calls), self.upjet.reports


def added_tags(resource: Object) -> dict[str, str]:
    """The three that Upjet writes into a spec."""
    return {
        "crossplane-kind": f"{resource['kind'].lower()}.{resource['apiVersion'].partition('/')[0]}",
        "crossplane-name": resource["metadata"]["name"],
        "crossplane-providerconfig": resource["spec"]["providerConfigRef"]["name"],
    }


def _is_upjets(resource: Object) -> bool:
    return ".upbound.io/" in resource["apiVersion"]


def _lacks_outputs(resource: Object) -> bool:
    return resource["kind"] == "Stack" and "outputs" not in resource["status"]["atProvider"]


def _stamps(ago: timedelta) -> dict[str, str]:
    return dict.fromkeys((BEGUN, "crossplane.io/external-create-succeeded"), stamp(now() - ago))
