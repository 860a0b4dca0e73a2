"""A cluster that some binary has launched, and what the binary under test then makes of it."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness.composites import ACCOUNT
from harness.crank import Rendered
from harness.manifests import Object, composite_of, merged
from harness.paths import FUNCTION_EMR
from harness.planned import listed
from harness.providers import MOST_WAVES, applied
from harness.waiting import TIMEOUT_SECONDS


@dataclass(frozen=True)
class Launched:
    """A composite, and its resources by key."""

    composite: Object
    resources: dict[str, Object]

    @classmethod
    def by(cls, binary: Path, claim: Object) -> "Launched":
        found = cls(composite_of(claim), {}).settled(binary)
        assert found.status["phase"] == "Launched", found.status
        return found

    @property
    def status(self) -> Object:
        return self.composite.get("status") or {}

    def templates(self) -> dict[str, str]:
        stacks = {key: each for key, each in self.resources.items() if each["kind"] == "Stack"}
        return {key: each["spec"]["forProvider"]["templateBody"] for key, each in stacks.items()}

    def edited(self, spec: Object) -> "Launched":
        return Launched(merged(self.composite, {"spec": spec}), self.resources)

    def reconciled(self, binary: Path = FUNCTION_EMR) -> "Launched":
        """After one reconcile, and the providers' answers to it."""
        observed = [f"--observed={listed(self.resources.values())}"] if self.resources else []
        rendered = Rendered.parse(_printed(binary, "render", listed([self.composite]), *observed))
        resources = {
            key: applied(each, self.resources.get(key), ACCOUNT, "RUNNING") for key, each in rendered.resources.items()
        }
        return Launched(self.composite | {"status": rendered.status}, resources)

    def settled(self, binary: Path = FUNCTION_EMR) -> "Launched":
        before = self
        for _ in range(MOST_WAVES):
            if (after := before.reconciled(binary)) == before:
                return after
            before = after
        raise AssertionError(f"not settled after {MOST_WAVES} waves: {before.status}")

    def preview(self) -> Object:
        """What `plan --observed` prints for it."""
        export = listed([self.composite, *self.resources.values()])
        (plan,) = json.loads(_printed(FUNCTION_EMR, "plan", f"--observed={export}", "--output=json"))["plans"]
        return dict(plan)


def stack_changes(plan: Object) -> list[str]:
    """What a preview would do to Stacks, as in `change cluster-1`."""
    changes = (change for wave in plan["waves"] for change in wave["changes"])
    return [f"{each['action']} {each['key']}" for each in changes if each["kind"] == "Stack"]


def _printed(*command: str | Path) -> str:
    """With no settings, every release allows everything. A claim that is held is printed too."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return done.stdout
