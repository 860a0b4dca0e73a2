"""Records what the benchmarks and the offline tests replay, on the live tests' control plane. `make record` runs it.

The objects' names, uids and times differ in each recording.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fn
from crossplane.function.resource import struct_to_dict

from harness.aws import ACCOUNT
from harness.claim import Claim
from harness.inputs import own
from harness.manifests import EXTERNAL_NAME, UNRESTRICTED, annotation, is_true, merged, packaged, read_one, write
from harness.manifests import settings as environment_config
from harness.paths import EXAMPLES, FUNCTION_EMR, REPOSITORY
from harness.population import made_by_upstream
from harness.processes import new_port
from harness.scenario import Scenario
from harness.stack import Stack
from harness.team import Team
from harness.waiting import wait_for


@pytest.fixture
def major() -> int:
    return 1


@pytest.fixture
def stack(tmp_path: Path, major: int) -> Iterator[Stack]:
    """Its function-emr saves each request in `tmp_path`. It has no XRD yet."""
    stack, port = Stack(tmp_path / "stack", major), new_port()
    try:
        stack.start()
        flags = ["--insecure", f"--address=127.0.0.1:{port}", "--metrics-address="]
        stack.run("runner", [FUNCTION_EMR, *flags]).wait_for_port(port)
        flags = [f"--function=127.0.0.1:{port}", f"--folder={tmp_path}"]
        stack.serve_function("function-emr", [sys.executable, Path(__file__).with_name("recorder.py"), *flags])
        yield stack
    finally:
        stack.stop()


def requests_with_settings(folder: Path, claim: Claim) -> list[bytes]:
    """Those for the claim's own composite, oldest first."""
    name, found = claim.composite()["metadata"]["name"], []
    for path in sorted(folder.glob("*.binpb")):
        request = fn.RunFunctionRequest.FromString(path.read_bytes())
        has_settings = request.extra_resources or request.required_resources
        if has_settings and struct_to_dict(request.observed.composite.resource)["metadata"]["name"] == name:
            found.append(path.read_bytes())
    return found


def export(claim: Claim, state: str) -> None:
    """As `kubectl get` prints them, which is without managed fields."""
    objects = [claim.get(), *claim.family().values()]
    write(own().recording(state), [merged(each, {"metadata": {"managedFields": None}}) for each in objects])


def test_record_the_old_layout(stack: Stack, tmp_path: Path) -> None:
    """A claim of the stand-in Compositions in each state, and then the first request for the running one."""
    stack.install_configuration(own().old_xrds, own().old_compositions)
    scenarios = {state: Scenario(stack, f"{state}-job") for state in ("stuck", "completed", "running")}

    stuck = scenarios["stuck"].submit(permissionsBoundaryArn=f"arn:aws:iam::{ACCOUNT}:policy/boundary")
    wait_for(
        "the bucket", lambda: stuck.status.get("bucketName") and is_true(stuck.family().get("/s3-bucket"), "Ready")
    )
    export(stuck, "stuck")

    completed = made_by_upstream(scenarios["completed"])
    scenarios["completed"].aws.complete(annotation(completed.children()["job-run"], EXTERNAL_NAME))
    wait_for("the job to end", lambda: completed.children()["job-run"]["status"]["atProvider"]["state"] == "COMPLETED")
    completed.settle()
    export(completed, "completed")

    running = made_by_upstream(scenarios["running"])
    running.settle()
    export(running, "running")
    stack.kube().apply(environment_config("function-emr", UNRESTRICTED))
    stack.install_configuration(packaged("xrd"), packaged("composition"))
    wait_for("a request", lambda: running.nudge() and requests_with_settings(tmp_path, running))
    own().old_request.write_bytes(requests_with_settings(tmp_path, running)[0])


def test_record_a_settled_job(stack: Stack, tmp_path: Path) -> None:
    stack.install_configuration(packaged("xrd"), packaged("composition"))
    scenario = Scenario(stack, "settled-job")
    settings = read_one(EXAMPLES / "guardrails/settings.yaml")["data"]
    settings["defaults"]["awsAccountID"] = ACCOUNT
    settings["guardrails"]["permissionsBoundaryArn"] = f"arn:aws:iam::{ACCOUNT}:policy/platform-boundary"

    claim = scenario.job_claim(
        resourceConfig={"tags": [{"key": "CostCenter", "value": "4711"}]},
        jobParams={"sparkSubmitParameters": "--jars s3://sales-libs/features.jar --conf spark.executor.instances=2"},
        access={"read": ["s3://sales-orders/2026/"]},
    )
    spec = claim["spec"]
    settings["defaults"] |= {"eksOIDC": spec.pop("eksOIDC"), "providerConfigName": scenario.name}
    settings["guardrails"]["allow"][0] |= {
        "namespaces": [scenario.name],
        "virtualClusterIds": [spec["jobParams"]["virtualClusterId"]],
    }
    scenario.use_settings(settings)
    del spec["compositionSelector"]
    spec["compositionRef"] = {"name": scenario.name}
    submitted = scenario.submit_claim(claim)
    submitted.wait_until_running()
    submitted.settle()

    *_, last = requests_with_settings(tmp_path, submitted)
    (REPOSITORY / "benches/requests/flat.binpb").write_bytes(last)


@pytest.mark.parametrize("major", [1, 2])
def test_record_a_running_spark_job(stack: Stack, tmp_path: Path, major: int) -> None:
    stack.install_configuration(packaged("xrd"), packaged("composition"))
    access = {"read": ["s3://sales-orders/2026/"], "write": ["s3://sales-marts/orders/"]}
    job = Team(Scenario(stack, "sales")).job(access=access, tags={"CostCenter": "4711"})
    job.wait_until_running()
    job.settle()

    *_, last = requests_with_settings(tmp_path, job)
    (REPOSITORY / f"benches/requests/spark-job-{major}.binpb").write_bytes(last)
