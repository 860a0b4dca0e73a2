"""The example of a pipeline, and other teams' functions that stand beside ours."""

import sys

from harness.manifests import Object, read_one
from harness.paths import EXAMPLES
from harness.processes import Command
from harness.scenario import Scenario

FOLDER = EXAMPLES / "data-pipeline"
ENVIRONMENT = "apiextensions.crossplane.io/environment"

# The example's other functions, by the names that its Composition has for them.
STAND_INS: dict[str, Command] = {
    "function-patch-and-transform": [sys.executable, "-m", "harness.patch_and_transform"],
    "function-auto-ready": [sys.executable, "-m", "harness.auto_ready"],
}


def example(name: str) -> Object:
    return read_one(FOLDER / f"{name}.yaml")


def scripted_step(scenario: Scenario, **script: Object) -> Object:
    """Serves scripted_step.py for a scenario, and returns a pipeline step that has it follow `script`."""
    function = f"function-{scenario.name}"
    scenario.stack.serve_function(function, [sys.executable, "-m", "harness.scripted_step"])
    given = {"apiVersion": "example.org/v1", "kind": "Script", **script}
    return {"step": "theirs", "functionRef": {"name": function}, "input": given}
