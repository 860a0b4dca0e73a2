"""The real `spark-submit`, with the command line that EMR is given."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from harness import pages
from harness.crank import Failed
from harness.iam import Role
from harness.manifests import parse
from harness.paths import EXAMPLES
from harness.plans import Plan
from harness.scenario import RELEASE
from harness.team import Team
from spark import claims
from spark.lake import Lake

PROGRAMS = Path(__file__).with_name("programs")


def archive(content):
    zipped = BytesIO()
    with ZipFile(zipped, "w") as files:
        files.writestr("content.txt", content)
    return zipped.getvalue()


@pytest.mark.full
def test_the_entry_point_and_its_dependencies_are_fetched(spark, hadoop, proxy, lake):
    folder = "s3://sales-jobs/shared"
    lake.put(claims.ENTRY_POINT, (PROGRAMS / "dependencies.py").read_bytes())
    lake.put(f"{folder}/library.py", b"CONTENT = 'module'")
    lake.put(f"{folder}/job.conf", b"file")
    lake.put(f"{folder}/library.jar", archive("jar"))
    lake.put(f"{folder}/environment.zip", archive("archive"))
    options = (
        f"--py-files {folder}/library.py --files {folder}/job.conf --jars {folder}/library.jar "
        f"--archives {folder}/environment.zip#environment"
    )
    plan = Plan.of(claims.job(jobParams={"sparkSubmitParameters": options}), claims.SETTINGS)
    proxy.guard(lake.url, Role.of_job(plan))

    printed = spark.submit(hadoop, claims.command_line(claims.job_driver(plan)))

    assert printed.split() == ["module", "file", "jar", "archive"]


@pytest.mark.full
@pytest.mark.hadoop("3.3.4")
def test_the_trials_probe_succeeds_only_under_a_role_that_keeps_it_in_its_folder(spark, hadoop, proxy, lake):
    denied, *_ = parse((EXAMPLES / "aws-trial/jobs.yaml").read_text().replace("BUCKET", "sales-trial"))
    lake.put(denied["spec"]["entryPoint"], (EXAMPLES / "aws-trial/probe.py").read_bytes())
    plan = Plan.of(denied, pages.settings()["data"])
    command_line = claims.command_line(claims.job_driver(plan))

    proxy.guard(lake.url, Role.of_job(plan))
    spark.submit(hadoop, command_line)
    assert "_SUCCESS" in lake.files("s3://sales-trial/trial/denied/")

    proxy.guard(lake.url, claims.ADMINISTRATOR)
    with pytest.raises(Failed, match="wrote outside its folder"):
        spark.submit(hadoop, command_line)


@pytest.mark.hadoop("3.3.4")
@pytest.mark.crossplane(1)
def test_the_readmes_claim_reads_its_input_and_writes_its_output(scenario, spark, hadoop, proxy):
    (written,) = parse(*pages.blocks("README.md", language="yaml"))
    lake = Lake(scenario.aws.url)
    lake.put(written["spec"]["entryPoint"], (PROGRAMS / "revenue.py").read_bytes())
    lake.put("s3://sales-orders/2026/january.csv", b"ada,30\ngrace,5\n")
    lake.put("s3://sales-orders/2026/february.csv", b"ada,12\n")
    lake.put("s3://sales-orders/2026-drafts/march.csv", b"grace,1000\n")
    lake.create_bucket("sales-marts")

    team = Team(scenario)
    cluster = team.onboard()
    claim = team.submit(written)
    job = claim.wait_until_running()

    (started,) = scenario.aws.calls("StartJobRun")
    assert started.path == f"/virtualclusters/{cluster}/jobruns"
    assert started.parameters["releaseLabel"] == RELEASE
    proxy.guard(lake.url, Role.in_aws(scenario.aws, started.parameters["executionRoleArn"]))
    spark.submit(hadoop, claims.command_line(started.parameters["jobDriver"]["sparkSubmitJobDriver"]))

    output = lake.files(written["spec"]["args"][0])
    assert "_SUCCESS" in output
    assert sorted(b"".join(output.values()).split()) == [b"ada,42", b"grace,5"]
    assert "s3:GetObject s3://sales-orders/2026/january.csv" in proxy.allowed
    scenario.aws.complete(job)
    claim.wait_for_phase("Succeeded")
    assert claim.findings() == []
