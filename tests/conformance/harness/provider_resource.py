"""What provider-emr's JobRuns and ClusterWatches have in common."""

from collections.abc import Callable
from typing import Any, Self

from harness.kube import Kube
from harness.manifests import Object, condition, dig, merged
from harness.waiting import wait_for


class Resource:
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
        return wait_for(f"{self.name} {what}", lambda: now if holds(now := self.get()) else None)

    def wait_for_reason(self, kind: str, reason: str, saying: str = "") -> str:
        """Returns the condition's message, once the condition is about the current spec."""

        def holds(now: Object) -> bool:
            found = condition(now, kind)
            is_current = found.get("observedGeneration") == now["metadata"]["generation"]
            return is_current and found["reason"] == reason and saying in found.get("message", "")

        now = self.wait_until(f"to have the reason {reason} for {kind}, saying `{saying}`", holds)
        return str(condition(now, kind).get("message", ""))

    def wait_for_problem(self, saying: str = "") -> str:
        return self.wait_for_reason("Synced", "ReconcileError", saying)

    def wait_until_gone(self) -> None:
        wait_for(f"{self.name} to go", lambda: not self.get())
