"""Every wave of examples/data-pipeline under Crossplane's own CLIs, as an author would keep golden files of it."""

import json
import re
from contextlib import ExitStack
from functools import cache

import grpc
import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fn
from crossplane.function.proto.v1.run_function_pb2_grpc import FunctionRunnerServiceStub
from crossplane.function.resource import struct_to_dict

from harness.crank import Rendered, output_of, schemas, validate
from harness.manifests import composite_of, condition, is_true, merged, read, write
from harness.paths import BIN, FUNCTION_EMR
from harness.pipelines import ENVIRONMENT, FOLDER, STAND_INS, example
from harness.processes import insecure_function
from harness.stack import RUNNER
from harness.waiting import TIMEOUT_SECONDS

STEPS = ("role", "extract", "load")
ROLE = {"role/policy", "role/role", "role/attachment-policy"}
EXTRACT, LOAD = {"extract/tick-1798077600"}, {"load/tick-1798077600"}

# At each point: our resources, the phases of extract and load, and whether the composite is Ready.
POINTS = {
    "wave-1": (ROLE - {"role/attachment-policy"}, "Scheduled", "Scheduled", False),
    "wave-2": (ROLE, "Scheduled", "Scheduled", False),
    "extract:submitted": (ROLE | EXTRACT, "Submitted", "Scheduled", True),
    "extract:running": (ROLE | EXTRACT, "Running", "Scheduled", True),
    "extract:failed": (ROLE | EXTRACT, "Failed", "Scheduled", False),
    "load:submitted": (ROLE | EXTRACT | LOAD, "Succeeded", "Submitted", True),
    "load:running": (ROLE | EXTRACT | LOAD, "Succeeded", "Running", True),
    "load:failed": (ROLE | EXTRACT | LOAD, "Succeeded", "Failed", False),
    "load:succeeded": (ROLE | EXTRACT | LOAD, "Succeeded", "Succeeded", True),
}


@pytest.fixture
def serve():
    """Gives the address of a function, which is started once for each command line."""
    with ExitStack() as servers:
        yield cache(lambda *program: servers.enter_context(insecure_function(program)))


def crossplane_1(folder, functions):
    arguments = [folder / "composite.yaml", FOLDER / "composition.yaml", functions]
    return [
        BIN / "crank",
        "render",
        *arguments,
        f"--extra-resources={folder / 'required.yaml'}",
        "--include-function-results",
    ]


def crossplane_2(folder, functions):
    """Without the results, since this CLI prints Crossplane's own events among them in a random order."""
    arguments = [folder / "composite.yaml", FOLDER / "composition.yaml", functions, f"--xrd={FOLDER / 'xrd.yaml'}"]
    arguments += [f"--crossplane-binary={BIN / 'crossplane-2'}", f"--required-resources={folder / 'required.yaml'}"]
    return [BIN / "crank-2", "render", *arguments]


@pytest.mark.parametrize(
    ("cli", "points"),
    [
        pytest.param(crossplane_1, ["load:failed"], id="crossplane1-one-wave"),
        pytest.param(crossplane_1, POINTS, id="crossplane1", marks=pytest.mark.full),
        pytest.param(crossplane_2, POINTS, id="crossplane2", marks=pytest.mark.full),
    ],
)
def test_each_wave_has_the_same_bytes_twice_and_agrees_with_our_render(cli, points, serve, tmp_path):
    objects = []
    for point in points:
        folder = tmp_path / point.replace(":", "-")
        ours = Rendered.parse(
            output_of(
                *(FUNCTION_EMR, "render", FOLDER / "claim.yaml", "--now=2026-12-23T12:00:00Z"),
                *(f"--{name}={FOLDER / name}.yaml" for name in ("xrd", "composition", "settings")),
                f"--context-files={ENVIRONMENT}={FOLDER / 'environment.json'}",
                *(f"--observed={FOLDER / name}.yaml" for name in ("bucket", "required")),
                *(f"--until={point}", f"--write-observed={folder}"),
            )
        )
        (now,) = re.findall(r"Its time is --now (\S+)", (folder / "composite.yaml").read_text())
        addresses = {
            name: serve(*program) for name, program in (STAND_INS | {"function-emr": [*RUNNER, f"--now={now}"]}).items()
        }
        functions = write(folder / "functions.yaml", [at(each, addresses) for each in read(FOLDER / "functions.yaml")])
        command = [*cli(folder, functions), f"--observed-resources={folder / 'observed.yaml'}"]

        printed = output_of(*command)
        assert output_of(*command) == printed, point

        theirs = Rendered.parse(printed)
        assert of_our_steps(theirs) == of_our_steps(ours), point
        phases = [theirs.status[step]["phase"] for step in ("extract", "load")]
        assert (theirs.resources.keys() - {"landing-bucket"}, *phases, is_true(theirs.composite, "Ready")) == POINTS[
            point
        ]
        assert theirs.status.keys() - {"conditions", "claimConditionTypes"} == {"landingBucketArn", *STEPS}, point
        assert theirs.status["landingBucketArn"] == "arn:aws:s3:::sales-orders-landing"
        tags = theirs.resources["landing-bucket"]["spec"]["forProvider"]["tagging"]["tagSet"]
        assert {"key": "ManagedBy", "value": "platform"} in tags
        # The validator is Crossplane 1's, which does not know the fields of Crossplane 2's own conditions.
        status = theirs.status | {"conditions": None}
        objects += [merged(read(folder / "composite.yaml")[0], {"status": status}), *theirs.resources.values()]
    assert ", 0 failure cases" in validate([*schemas(), example("xrd")], objects)


def at(function, addresses):
    development = {
        "render.crossplane.io/runtime": "Development",
        "render.crossplane.io/runtime-development-target": addresses[function["metadata"]["name"]],
    }
    return merged(function, {"metadata": {"annotations": development}})


def of_our_steps(rendered):
    """Crossplane 2 leaves `generateName` out of a resource that has a name."""
    resources = {key: merged(each, {"metadata": {"generateName": None}}) for key, each in rendered.resources.items()}
    kinds = [step.title() + kind for step in STEPS for kind in ("Valid", "Provisioned", "Succeeded", "Applied")]
    return (
        {key: each for key, each in resources.items() if "/" in key},
        {step: rendered.status[step] for step in STEPS},
        {kind: condition(rendered.composite, kind) for kind in kinds},
    )


def test_the_examples_environment_is_what_its_first_step_writes_and_the_stand_in_refuses_more(serve):
    given = example("composition")["spec"]["pipeline"][0]["input"]
    # `plan` and `render` give a composite its claim's name.
    composite = merged(composite_of(example("claim")), {"metadata": {"name": "orders"}})

    def run(given):
        request = fn.RunFunctionRequest()
        request.input.update(given)
        request.observed.composite.resource.update(composite)
        with grpc.insecure_channel(serve(*STAND_INS["function-patch-and-transform"])) as channel:
            return FunctionRunnerServiceStub(channel).RunFunction(request, timeout=TIMEOUT_SECONDS)

    assert struct_to_dict(run(given).context) == {ENVIRONMENT: json.loads((FOLDER / "environment.json").read_text())}

    required = given["environment"]["patches"][0] | {"policy": {"fromFieldPath": "Required"}}
    (result,) = run(given | {"environment": {"patches": [required]}}).results
    assert result.severity == fn.SEVERITY_FATAL and "policy" in result.message
