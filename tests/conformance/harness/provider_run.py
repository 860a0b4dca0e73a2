"""A JobRun of provider-emr, of either scope."""

from typing import Self

from harness.manifests import EXTERNAL_NAME, PAUSED, Object, annotation, dig, merged
from harness.provider_resource import Resource
from harness.waiting import wait_for

# The reasons of the events that tell of a run's end.
ENDS = {"Completed", "Failed", "Cancelled", "TimedOut", "Lost"}


class JobRun(Resource):
    def orphaning(self) -> Self:
        if "namespace" in self.manifest["metadata"]:
            return self.having(spec={"managementPolicies": ["Observe", "Create", "Update"]})
        return self.having(spec={"deletionPolicy": "Orphan"})

    def importing(self, job: str) -> Self:
        return self.having(metadata={"annotations": {EXTERNAL_NAME: job}})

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

    def wait_for_state(self, state: str) -> str:
        """Returns the ID, once status and the external name agree on it. It is empty if no job was started."""
        run = self.wait_until(f"to be {state}", lambda run: reported(run)[1] == state)
        return reported(run)[0]

    def wait_until_released(self) -> None:
        """An ended run loses its finalizer. The provider then writes its status, and last of all the event."""
        self.wait_until("to lose its finalizer", lambda run: not run["metadata"].get("finalizers"))
        wait_for(f"the event of {self.name}'s end", lambda: any(it["reason"] in ENDS for it in self.events()))


def reported(run: Object) -> tuple[str, str]:
    """The job's ID and state. Both are empty while status and the external name disagree."""
    job = dig(run, "status", "atProvider") or {}
    agree = job.get("id", "") == annotation(run, EXTERNAL_NAME)
    return (job.get("id", ""), job.get("state", "")) if agree else ("", "")
