"""What `function-emr plan` makes of a claim."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from harness.crank import output_of
from harness.manifests import Object, settings, write
from harness.paths import FUNCTION_EMR, WORK
from harness.processes import Command
from harness.waiting import TIMEOUT_SECONDS


@dataclass(frozen=True)
class Plan:
    """A claim that was run to its end. `resources` has the last manifest of each, by key, without passwords."""

    status: Object
    resources: dict[str, Object]

    @classmethod
    def of(cls, claim: Object, data: Object) -> "Plan":
        """Raises `Failed` if the claim is blocked."""
        (plan,) = json.loads(output_of(*_command(claim, data)))["plans"]
        changes = [change for wave in plan["waves"] for change in wave["changes"]]
        return cls(plan["status"], {change["key"]: change["manifest"] for change in changes if "manifest" in change})

    def parameters(self, kind: str) -> dict[str, Object]:
        """The `forProvider` of each resource of that kind."""
        return {key: each["spec"]["forProvider"] for key, each in self.resources.items() if each["kind"] == kind}

    def templates(self) -> dict[str, str]:
        return {key: each["templateBody"] for key, each in self.parameters("Stack").items()}


def findings(claim: Object, data: Object) -> list[Object]:
    """What `plan` finds in a claim, even in one that is blocked."""
    done = subprocess.run(_command(claim, data), stdout=subprocess.PIPE, timeout=TIMEOUT_SECONDS)
    (plan,) = json.loads(done.stdout)["plans"]
    return list(plan["findings"])


def _command(claim: Object, data: Object) -> Command:
    folder = Path(mkdtemp(prefix="plan-", dir=WORK))
    claim_file = write(folder / "claim.yaml", [claim])
    settings_file = write(folder / "settings.yaml", [settings("function-emr", data)])
    return [FUNCTION_EMR, "plan", claim_file, "--settings", settings_file, "-o", "json"]
