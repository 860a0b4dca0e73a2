"""A request is imported, and real Spark runs the job under the role that its claim derives."""

import json
from pathlib import Path

import pytest

from harness.crank import Failed, output_of
from harness.iam import Role
from harness.manifests import merged, parse
from harness.paths import FUNCTION_EMR
from harness.plans import Plan
from harness.scenario import REGION, RELEASE
from spark import claims

# The job's code names no place, so all that it uses must come from the request.
PROGRAM = b"""
import sys

from pyspark.sql import SparkSession
from rates import VAT

orders = SparkSession.Builder().getOrCreate().read.csv(sys.argv[1], schema="customer string, amount long")
orders.groupBy("customer").sum("amount").selectExpr("customer", f"`sum(amount)` * {VAT}").write.csv(sys.argv[3])
"""
SOURCE, TARGET, EVENTS = "s3://sales-orders/2026/", "s3://sales-marts/revenue/", "s3://sales-logs/events/"
REQUEST = {
    "name": "revenue",
    "virtualClusterId": "p8d2f6h0j4l7n1s5u9w3a6c0e",
    "executionRoleArn": f"arn:aws:iam::{claims.ACCOUNT}:role/may-do-anything",
    "releaseLabel": RELEASE,
    "jobDriver": {
        "sparkSubmitJobDriver": {
            "entryPoint": claims.ENTRY_POINT,
            "entryPointArguments": [SOURCE, "--output", TARGET],
            "sparkSubmitParameters": "--py-files s3://sales-jobs/shared/rates.py "
            f"--conf spark.eventLog.enabled=true --conf spark.eventLog.dir='{EVENTS}'",
        }
    },
}


@pytest.mark.full
@pytest.mark.hadoop("3.3.4")
def test_an_imported_job_runs_under_its_own_role(spark, hadoop, proxy, lake, tmp_path: Path):
    lake.put(claims.ENTRY_POINT, PROGRAM)
    lake.put("s3://sales-jobs/shared/rates.py", b"VAT = 2")
    lake.put(f"{SOURCE}january.csv", b"ada,30\ngrace,5\nada,12\n")
    lake.put(EVENTS)
    lake.create_bucket("sales-marts")
    (tmp_path / "request.json").write_text(json.dumps(REQUEST))
    (claim,) = parse(output_of(FUNCTION_EMR, "import", tmp_path / "request.json", "--namespace=sales", "--start"))
    plan = Plan.of(claim, merged(claims.SETTINGS, {"defaults": {"region": REGION}}))
    role, driver = Role.of_job(plan), claims.job_driver(plan)
    assert [run["executionRoleArn"] for run in plan.parameters("JobRun").values()] == [role.arn]
    proxy.guard(lake.url, role)

    spark.submit(hadoop, claims.command_line(driver))

    assert sorted(b"".join(lake.files(TARGET).values()).split()) == [b"ada,84", b"grace,10"]
    assert [b"SparkListenerApplicationEnd" in log for log in lake.files(EVENTS).values()] == [True]

    # What the job only reads, it cannot write.
    with pytest.raises(Failed, match="AccessDenied|Access Denied|Status Code: 403"):
        spark.submit(hadoop, claims.command_line(driver | {"entryPointArguments": [SOURCE, "-o", f"{SOURCE}copy/"]}))
    assert list(lake.files(SOURCE)) == ["january.csv"]
