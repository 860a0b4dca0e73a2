"""Spark writes to a job's own bucket and to a granted folder, with each of its committers."""

import json

import pytest

from spark import claims
from spark.claims import ORDERS, OUTPUT
from spark.jobs import IDS, s3a

# The parents of the folder do not exist.
PLACES = [pytest.param(None, id="its own bucket", marks=pytest.mark.full), pytest.param(OUTPUT, id="a folder")]


def overwrite_twice(job, uri):
    """Returns what is there in the end."""
    job.rows().selectExpr("id + 10 as id").write.mode("overwrite").parquet(uri)
    job.rows().write.mode("overwrite").parquet(uri)
    return job.read(uri)


def committing_with(name):
    cloud = "org.apache.spark.internal.io.cloud"
    properties = {
        "spark.hadoop.fs.s3a.committer.name": name,
        "spark.sql.sources.commitProtocolClass": f"{cloud}.PathOutputCommitProtocol",
        "spark.sql.parquet.output.committer.class": f"{cloud}.BindingParquetOutputCommitter",
    }
    return {"sparkConf": properties}


def committer_of(lake, job):
    return json.loads(lake.files(job.output)["_SUCCESS"])["committer"]


@pytest.mark.parametrize(
    "output",
    [
        pytest.param(None, id="its own bucket"),
        pytest.param(OUTPUT, id="a folder"),
        pytest.param(OUTPUT.removesuffix("/"), id="a folder without its slash", marks=pytest.mark.full),
        pytest.param("s3://lake/out/", id="a folder at the root", marks=pytest.mark.full),
    ],
)
def test_a_job_overwrites(jobs, output):
    job = jobs.start(outputUri=output)

    assert overwrite_twice(job, job.output) == IDS


@pytest.mark.full
@pytest.mark.parametrize(
    "objects",
    [
        pytest.param(["s3://lake/curated/", "s3://lake/curated/sales/", OUTPUT], id="as markers"),
        pytest.param(["s3://lake/curated/sales/refunds/part-0"], id="through a neighbour"),
    ],
)
def test_a_job_overwrites_a_folder_whose_parents_exist(jobs, lake, objects):
    for uri in objects:
        lake.put(uri)
    job = jobs.start(outputUri=OUTPUT)

    assert overwrite_twice(job, job.output) == IDS


@pytest.mark.full
def test_a_job_overwrites_a_subfolder(jobs):
    job = jobs.start(outputUri=OUTPUT)

    assert overwrite_twice(job, f"{job.output}daily/") == IDS


@pytest.mark.full
@pytest.mark.parametrize("output", PLACES)
def test_a_job_appends_to(jobs, output):
    job = jobs.start(outputUri=output)

    for _ in range(2):
        job.rows().write.mode("append").parquet(job.output)

    assert job.read(job.output) == sorted(IDS * 2)


@pytest.mark.parametrize("output", PLACES)
def test_a_job_overwrites_one_partition_of(jobs, output):
    job = jobs.start(outputUri=output, jobParams={"sparkConf": {"spark.sql.sources.partitionOverwriteMode": "dynamic"}})

    for frame in (job.rows(), job.spark.sql("select 9L as id, 1 as day")):
        frame.write.mode("overwrite").partitionBy("day").parquet(job.output)

    assert job.read(job.output) == [0, 2, 9]


@pytest.mark.full
@pytest.mark.parametrize("output", PLACES)
@pytest.mark.parametrize("committer", ["magic", "directory"])
def test_an_s3a_committer_overwrites(jobs, lake, committer, output):
    job = jobs.start(outputUri=output, jobParams=committing_with(committer))

    assert overwrite_twice(job, job.output) == IDS
    assert committer_of(lake, job) == committer


@pytest.mark.parametrize("committer", ["magic", "directory"])
def test_an_s3a_committer_does_without_listing_uploads(jobs, lake, proxy, committer):
    job = jobs.start(claims.allowing("s3://lake/curated/"), outputUri=OUTPUT, jobParams=committing_with(committer))

    assert overwrite_twice(job, job.output) == IDS
    assert committer_of(lake, job) == committer
    assert "s3:ListBucketMultipartUploads s3://lake" in proxy.denied


@pytest.mark.full
def test_an_rdd_is_saved_as_text(jobs, lake):
    job = jobs.start(outputUri=OUTPUT)

    job.spark.sparkContext.parallelize(["first", "second"], 1).saveAsTextFile(job.output)

    assert lake.files(OUTPUT) == {"_SUCCESS": b"", "part-00000": b"first\nsecond\n"}


def test_a_write_to_a_sibling_is_denied(jobs, lake):
    sibling = f"{OUTPUT.removesuffix('/')}-2"
    job = jobs.start(outputUri=OUTPUT)

    with jobs.denied(f"s3:* {sibling}*"):
        job.rows().write.parquet(s3a(sibling))
    assert lake.files("s3://lake/curated/") == {}


@pytest.mark.usefixtures("orders")
def test_a_write_under_a_read_grant_is_denied(jobs, lake):
    before = lake.files(ORDERS)
    job = jobs.start(access={"read": [ORDERS]})

    with jobs.denied(f"s3:PutObject {ORDERS}day=1/*"):
        job.rows().write.mode("append").parquet(s3a(f"{ORDERS}day=1/"))
    assert lake.files(ORDERS) == before


@pytest.mark.hadoop("3.2.2")
class TestBeforeHadoop33:
    """S3A then probed every parent of a folder that it made."""

    PARAMETERS = {"release": "emr-6.8.0-latest"}

    def test_a_write_to_a_folder_is_denied_and_plan_warns(self, jobs):
        spec = {"outputUri": s3a(OUTPUT), "jobParams": self.PARAMETERS}
        job = jobs.start(**spec)

        with jobs.denied("s3:GetObject s3://lake/curated/sales"):
            job.rows().write.parquet(job.output)
        assert claims.messages("unusable-folder", "Warn", claims.job(**spec))
        later = claims.job(outputUri=s3a(OUTPUT), jobParams={"release": "emr-6.9.0-latest"})
        assert claims.messages("unusable-folder", "Warn", later) == []

    def test_the_own_bucket_is_written(self, jobs):
        job = jobs.start(jobParams=self.PARAMETERS)

        assert overwrite_twice(job, job.output) == IDS
        assert claims.messages("unusable-folder", "Warn", claims.job(jobParams=self.PARAMETERS)) == []
