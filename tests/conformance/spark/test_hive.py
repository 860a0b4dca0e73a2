"""The databases that Spark looks up by itself in a Hive catalog, which on EMR is Glue.

programs/GlueGuardedStore.java stands in for Glue. It keeps the tables in Derby, and refuses a database unless the
role may call `glue:GetDatabase` on it. No other call of a Hive client is judged.
"""

from pathlib import Path

import pytest

from spark.claims import ACCOUNT, ADMINISTRATOR, ORDERS
from spark.jobs import DELTA, IDS, s3a

pytestmark = pytest.mark.hadoop("3.3.4")

ACCESS = {"read": [ORDERS], "glue": {"read": ["sales"]}}
HIVE = {
    "spark.sql.catalogImplementation": "hive",
    "spark.hadoop.hive.metastore.rawstore.impl": "GlueGuardedStore",
    "spark.hadoop.javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
}


@pytest.fixture(scope="session", autouse=True)
def store(spark):
    spark.compile("3.3.4", Path(__file__).parent / "programs/GlueGuardedStore.java")


@pytest.fixture
def tables(jobs):
    """The metastore lasts as long as the JVM, so it may have them already."""
    owner = jobs.start_as(ADMINISTRATOR, HIVE)
    owner.rows().write.parquet(s3a(ORDERS))
    for database in ("sales", "hr"):
        owner.sql(f"create database if not exists {database}")
        owner.sql(f"create table if not exists {database}.t using parquet location '{s3a(ORDERS)}'")


def start(jobs, properties=HIVE):
    return jobs.start(access=ACCESS, jobParams={"sparkConf": properties})


@pytest.mark.usefixtures("tables")
def test_a_table_is_selected_from(jobs, proxy):
    assert start(jobs).sql("select id from sales.t") == [(each,) for each in IDS]
    assert f"glue:GetDatabase {ACCOUNT}:database/global_temp" in proxy.allowed


@pytest.mark.full
@pytest.mark.usefixtures("tables")
def test_a_database_is_used(jobs):
    job = start(jobs)

    job.sql("use sales")

    assert job.sql("select count(*) from t") == [(len(IDS),)]


@pytest.mark.usefixtures("tables")
def test_another_database_is_denied(jobs):
    job = start(jobs)

    with jobs.denied(f"glue:GetDatabase {ACCOUNT}:database/hr"):
        job.sql("select * from hr.t")


@pytest.mark.parametrize(
    "kind",
    ["parquet", *(pytest.param(each, marks=pytest.mark.full) for each in ("csv", "json", "orc", "text", "delta"))],
)
def test_a_path_is_selected_from(jobs, kind):
    properties = HIVE | (DELTA if kind == "delta" else {})
    jobs.start_as(ADMINISTRATOR, properties).spark.sql("select 'first' as value").write.format(kind).save(s3a(ORDERS))

    assert start(jobs, properties).sql(f"select * from {kind}.`{s3a(ORDERS)}`") == [("first",)]


@pytest.mark.full
def test_a_path_is_selected_from_as_binary_files(jobs, lake):
    lake.put(f"{ORDERS}scan.png", b"first")

    assert start(jobs).sql(f"select content from binaryFile.`{s3a(ORDERS)}`") == [(b"first",)]
