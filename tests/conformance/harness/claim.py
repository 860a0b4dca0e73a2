"""A claim on the live stack, with its composite and what was composed for it."""

import re
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from harness import provider_emr, reconciles
from harness.aws import Aws
from harness.emr import ENDED
from harness.events import Event, recorded
from harness.manifests import RESOURCE_KEY, Object, annotation, condition, dig, is_true, merged, provider_of
from harness.stack import Stack
from harness.waiting import wait_for


def has_ended(job_run: Object) -> bool:
    return dig(job_run, "status", "atProvider", "state") in (*ENDED, "LOST")


def is_seen(resource: Object) -> bool:
    """Whether provider-emr has acted on its present spec."""
    return bool(condition(resource, "Synced").get("observedGeneration") == resource["metadata"]["generation"])


class Claim:
    """Every method and property reads the cluster anew."""

    def __init__(self, stack: Stack, aws: Aws, applied: Object) -> None:
        self.applied = applied
        self.name: str = applied["metadata"]["name"]
        self.namespace: str = applied["metadata"]["namespace"]
        self._stack = stack
        self._aws = aws
        self._kube = stack.kube()

    def get(self) -> Object:
        return self._kube.get(self.applied) or {}

    @property
    def status(self) -> Object:
        return self.get().get("status") or {}

    def condition(self, kind: str) -> Object:
        return condition(self.get(), kind)

    def findings(self, check: str | None = None) -> list[Object]:
        return [each for each in self.status.get("findings", []) if check in (None, each["check"])]

    def composite(self) -> Object:
        def bound() -> Object | None:
            reference = dig(self.get(), "spec", "resourceRef")
            # A claim has a namespace, and its composite has none.
            return self._kube.follow(reference, owner={}) if reference else None

        return wait_for(f"{self.name} to have a composite", bound)

    def children(self) -> dict[str, Object]:
        """The composed resources that exist, by their key in the function's response."""
        return self._children_of(self.composite())

    def family(self) -> dict[str, Object]:
        """The composite, under `/`, and all that exists below it, each under the keys that lead to it."""

        def below(parent: Object, path: str) -> Iterator[tuple[str, Object]]:
            for key, child in self._children_of(parent).items():
                own = f"{path}/{key}"
                yield own, child
                yield from below(child, own)

        composite = self.composite()
        return {"/": composite, **dict(below(composite, ""))}

    def job_runs(self) -> list[Object]:
        """Those of provider-emr that exist, even if the composite no longer refers to them."""
        selector = f"crossplane.io/composite={self.composite()['metadata']['name']}"
        return self._kube.all(f"{provider_emr.GROUP}/v1alpha1", "JobRun", labelSelector=selector)

    def uids(self) -> dict[str, str]:
        """Equal before and after means that nothing was created, deleted or replaced."""
        return {key: child["metadata"]["uid"] for key, child in self.children().items()}

    def events(self) -> list[Event]:
        """Those of the claim, the composite and its children, past ones too."""
        composite = self.composite()["metadata"]["name"]
        uids = {self.get()["metadata"]["uid"], *self.uids().values()}
        return [event for event in recorded(self._stack.folder) if event.uid in uids or composite in event.name]

    def events_of(self, reason: str) -> list[Event]:
        """The composite's events of that reason. The claim may have a copy of each."""
        uid = self.composite()["metadata"]["uid"]
        return [event for event in recorded(self._stack.folder) if (event.uid, event.reason) == (uid, reason)]

    def describe(self) -> str:
        return self._kube.kubectl("describe", self.applied["kind"], self.name, f"--namespace={self.namespace}")

    def columns(self) -> dict[str, str]:
        """The claim's row in `kubectl get`."""
        table = self._kube.kubectl("get", self.applied["kind"], self.name, f"--namespace={self.namespace}")
        header, row = table.splitlines()
        titles = list(re.finditer(r"\S+( \S+)*", header))
        ends = [title.start() for title in titles[1:]] + [len(row)]
        return {title[0]: row[title.start() : end].strip() for title, end in zip(titles, ends, strict=True)}

    def edit(self, **spec: Any) -> None:
        """Merges `spec` into the claim's, and waits until the composite has it."""
        self._stack.kube("data-engineer").patch(self.applied, {"spec": spec})
        wait_for("the edit to reach the composite", lambda: merged(now := self.composite()["spec"], spec) == now)

    def delete(self) -> None:
        self._kube.delete(self.applied)

    def wait_for_phase(self, phase: str, run: int | None = None) -> Object:
        """Returns `status.job`."""

        def reached() -> Object | None:
            status = self.status
            return status if status.get("phase") == phase and run in (None, dig(status, "job", "run")) else None

        return wait_for(f"the phase {phase}", reached).get("job") or {}

    def wait_until_ready(self) -> Object:
        """Returns the status."""
        ready = wait_for(f"{self.name} to be Ready", lambda: now if is_true(now := self.get(), "Ready") else None)
        return dict(ready["status"])

    def wait_for_condition(self, kind: str, status: str) -> Object:
        """Crossplane writes the other status fields first, then the events, and the conditions last."""
        return wait_for(
            f"{kind} to be {status}", lambda: now if (now := self.condition(kind)).get("status") == status else None
        )

    def wait_until_running(self, run: int | None = None) -> str:
        """Returns the job's ID."""
        return str(self.wait_for_phase("Running", run)["id"])

    def wait_for_finding(self, check: str, saying: str = "") -> Object:
        return wait_for(
            f"the finding {check} {saying}",
            lambda: next((each for each in self.findings(check) if saying in each["message"]), None),
        )

    def wait_until_dropped(self, key: str) -> None:
        wait_for(f"{key} to be dropped", lambda: key not in self.children())

    def wait_until_put_away(self, key: str = "job-run") -> None:
        """Waits until the function has dealt with a JobRun whose job has ended, so that it can never start again.

        It drops one of provider-aws. The latest one of provider-emr stays, with `cancel` set.
        """

        def is_put_away() -> bool:
            job_run = self.children().get(key)
            return not job_run or (has_ended(job_run) and job_run["spec"]["forProvider"].get("cancel", False))

        wait_for(f"{key} to be put away", is_put_away)

    def nudge(self, nested: Object | None = None) -> Object:
        """Asks for a reconcile of the composite, or of one that is nested in it, and returns it."""
        return self._kube.patch(nested or self.composite(), {"metadata": {"annotations": {"test/nudge": uuid4().hex}}})

    def reconcile(self, nested: Object | None = None) -> Object:
        """Has Crossplane reconcile the composite now. Returns the composite as the nudge left it."""
        composite = nested or self.composite()
        before = self.reconciles(composite)
        nudged = self.nudge(composite)
        wait_for("a reconcile of the composite", lambda: self.reconciles(composite) > before)
        return nudged

    def reconciles(self, composite: Object) -> int:
        """How many the composite has had."""
        return reconciles.count(self._stack.folder / "audit.jsonl", self._stack.major, self._kube.path(composite))

    def settle(self) -> None:
        """Waits until the controllers have had their turns and changed nothing.

        It is what makes "nothing happened" worth asserting: a slow machine
        makes it take longer, but not prove less.
        """

        def quiet_round() -> bool:
            before = self._outline()
            # The first may have been under way already, with an older view.
            # On Crossplane 2, only a third shows that the second has written its conditions.
            for _ in range(2 if self._stack.major == 1 else 3):
                self.reconcile(composite)
            self._wait_for_provider()
            return self._outline() == before

        composite = self.composite()
        wait_for(f"{self.name} to settle", quiet_round)

    def _wait_for_provider(self) -> None:
        def polls() -> int:
            return sum(call.action in ("DescribeJobRun", "ListJobRuns") for call in self._aws.calls())

        def has_looked_at(child: Object) -> bool:
            # A namespaced composite's Kubernetes objects have no provider.
            if "forProvider" not in child.get("spec", {}):
                return True
            if child["kind"] == "ClusterWatch":
                return is_seen(child)
            synced = condition(child, "Synced")
            if child["kind"] != "JobRun" or not is_true(child, "Synced"):
                return bool(synced)
            if provider_of(child) == "Contrib":
                return polls() > before
            # provider-emr makes no call for a run that has ended, or that waits for another.
            is_at_rest = has_ended(child) or condition(child, "Ready").get("reason") == "Queued"
            return is_seen(child) and (is_at_rest or polls() > before)

        before = polls()
        wait_for(
            "the providers to look at every composed resource",
            lambda: all(map(has_looked_at, self.children().values())),
        )

    def _outline(self) -> object:
        composite = self.composite()
        children = {
            key: (child["metadata"]["uid"], child["metadata"].get("generation"), condition(child, "Ready"))
            for key, child in self._children_of(composite).items()
        }
        return self.status, composite.get("status"), children

    def _children_of(self, composite: Object) -> dict[str, Object]:
        # An XRD of Crossplane 2's own version keeps the references under `spec.crossplane`.
        references = composite["spec"].get("crossplane", composite["spec"]).get("resourceRefs", [])
        found = (self._kube.follow(each, composite) for each in references if each.get("name"))
        return {annotation(child, RESOURCE_KEY): child for child in found if child}
