"""Records benches/requests/flat.binpb: Crossplane's request for a settled job, with the settings fetched.

tests/conformance/run -n0 measure/record.py
"""

import sys
from pathlib import Path

from crossplane.function.proto.v1 import run_function_pb2 as fn

from harness.aws import ACCOUNT
from harness.manifests import read_one
from harness.paths import EXAMPLES, REPOSITORY
from harness.scenario import Scenario


def test_record_a_settled_job(scenario: Scenario, runner: str, tmp_path: Path) -> None:
    scenario.stack.serve_function(
        "recorder", [sys.executable, "-m", "measure.recorder", f"--function={runner}", f"--folder={tmp_path}"]
    )
    settings = read_one(EXAMPLES / "guardrails/settings.yaml")["data"]
    settings["defaults"]["awsAccountID"] = ACCOUNT
    settings["guardrails"]["permissionsBoundaryArn"] = f"arn:aws:iam::{ACCOUNT}:policy/platform-boundary"

    claim = scenario.job_claim(
        resourceConfig={"tags": [{"key": "CostCenter", "value": "4711"}]},
        jobParams={"sparkSubmitParameters": "--jars s3://shared-libs/features.jar --conf spark.executor.instances=2"},
        access={"read": ["s3://sales-orders/2026/"]},
    )
    spec = claim["spec"]
    settings["defaults"] |= {"eksOIDC": spec.pop("eksOIDC"), "providerConfigName": scenario.name}
    settings["guardrails"]["allow"][0] |= {
        "namespaces": [scenario.name],
        "virtualClusterIds": [spec["jobParams"]["virtualClusterId"]],
    }
    scenario.use_settings(settings, function="recorder")
    del spec["compositionSelector"]
    spec["compositionRef"] = {"name": scenario.name}
    submitted = scenario.submit_claim(claim)
    submitted.wait_until_running()
    submitted.settle()

    recordings = (path.read_bytes() for path in sorted(tmp_path.glob("*.binpb"), reverse=True))
    last = next(each for each in recordings if fn.RunFunctionRequest.FromString(each).extra_resources)
    (REPOSITORY / "benches/requests/flat.binpb").write_bytes(last)
