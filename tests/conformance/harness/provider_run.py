"""A JobRun of provider-emr, of either scope."""

from collections.abc import Callable
from typing import Any, Self

from harness.kube import Kube
from harness.manifests import EXTERNAL_NAME, PAUSED, Object, annotation, condition, dig, merged
from harness.waiting import wait_for

# The reasons of the events that tell of a run's end.
ENDS = {"Completed", "Failed", "Cancelled", "TimedOut", "Lost"}


class JobRun:
    def __init__(self, kube: Kube, manifest: Object) -> None:
        self._kube = kube
        # What `create` sends.
        self.manifest = manifest
        self.name: str = manifest["metadata"]["name"]

    def having(self, **fields: Any) -> Self:
        """Merges them into a manifest that is not created yet."""
        self.manifest = merged(self.manifest, fields)
        return self

    def using(self, provider_config: str) -> Self:
        return self.having(spec={"providerConfigRef": {"name": provider_config}})

    def orphaning(self) -> Self:
        if "namespace" in self.manifest["metadata"]:
            return self.having(spec={"managementPolicies": ["Observe", "Create", "Update"]})
        return self.having(spec={"deletionPolicy": "Orphan"})

    def importing(self, job: str) -> Self:
        return self.having(metadata={"annotations": {EXTERNAL_NAME: job}})

    def create(self) -> Self:
        self._kube.create(self.manifest)
        return self

    def get(self) -> Object:
        """Empty if it is gone."""
        return self._kube.get(self.manifest) or {}

    def patch(self, **fields: Any) -> None:
        self._kube.patch(self.manifest, fields)

    def edit(self, **for_provider: Any) -> None:
        self.patch(spec={"forProvider": for_provider})

    def delete(self) -> None:
        self._kube.delete(self.manifest)

    def lose(self) -> None:
        """Removes it, and gives the provider no chance to act on that."""
        # A paused run gets no finalizer back.
        self.patch(metadata={"annotations": {PAUSED: "true"}, "finalizers": None})
        self.delete()
        self.wait_until_gone()

    def restore(self, *, with_annotations: bool) -> None:
        """Loses it, and creates it again without status: as a backup has it, or else as its first manifest does."""
        backup = self.get()
        self.lose()
        kept = {key: backup["metadata"].get(key) for key in ("annotations", "labels", "finalizers")}
        self._kube.create(merged(self.manifest, {"metadata": kept if with_annotations else {}, "spec": backup["spec"]}))

    @property
    def at_provider(self) -> Object:
        return dig(self.get(), "status", "atProvider") or {}

    def condition(self, kind: str) -> Object:
        return condition(self.get(), kind)

    def events(self) -> list[Object]:
        selector = f"involvedObject.uid={self.get()['metadata']['uid']}"
        events = self._kube.all("v1", "Event", fieldSelector=selector)
        return sorted(events, key=lambda event: int(event["metadata"]["resourceVersion"]))

    def wait_until(self, what: str, holds: Callable[[Object], object]) -> Object:
        return wait_for(f"{self.name} {what}", lambda: run if holds(run := self.get()) else None)

    def wait_for_state(self, state: str) -> str:
        """Returns the ID, once status and the external name agree on it. It is empty if no job was started."""
        run = self.wait_until(f"to be {state}", lambda run: reported(run)[1] == state)
        return reported(run)[0]

    def wait_for_reason(self, kind: str, reason: str, saying: str = "") -> str:
        """Returns the condition's message, once the condition is about the current spec."""

        def holds(run: Object) -> bool:
            found = condition(run, kind)
            is_current = found.get("observedGeneration") == run["metadata"]["generation"]
            return is_current and found["reason"] == reason and saying in found.get("message", "")

        run = self.wait_until(f"to have the reason {reason} for {kind}, saying `{saying}`", holds)
        return str(condition(run, kind).get("message", ""))

    def wait_for_problem(self, saying: str = "") -> str:
        return self.wait_for_reason("Synced", "ReconcileError", saying)

    def wait_until_released(self) -> None:
        """An ended run loses its finalizer. The provider then writes its status, and last of all the event."""
        self.wait_until("to lose its finalizer", lambda run: not run["metadata"].get("finalizers"))
        wait_for(f"the event of {self.name}'s end", lambda: any(it["reason"] in ENDS for it in self.events()))

    def wait_until_gone(self) -> None:
        wait_for(f"{self.name} to go", lambda: not self.get())


def reported(run: Object) -> tuple[str, str]:
    """The job's ID and state. Both are empty while status and the external name disagree."""
    job = dig(run, "status", "atProvider") or {}
    agree = job.get("id", "") == annotation(run, EXTERNAL_NAME)
    return (job.get("id", ""), job.get("state", "")) if agree else ("", "")
