"""Iceberg tables, with Glue as their catalog."""

import pytest

from harness.aws import client
from harness.scenario import REGION
from spark.claims import ACCOUNT, ADMINISTRATOR

pytestmark = [pytest.mark.hadoop("3.3.4"), pytest.mark.usefixtures("databases")]

OTHER_ACCOUNT = "444455556666"
SALES = "s3://lake/warehouse/sales.db/"
READ = {"read": [SALES], "glue": {"read": ["sales"]}}
WRITE = {"write": [SALES], "glue": {"write": ["sales"]}}
ROWS = [(1, 1), (2, 2)]
ICEBERG = {
    "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "spark.sql.catalog.glue": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.glue.catalog-impl": "org.apache.iceberg.aws.glue.GlueCatalog",
    "spark.sql.catalog.glue.io-impl": "org.apache.iceberg.aws.s3.S3FileIO",
    "spark.sql.catalog.glue.warehouse": "s3://lake/warehouse",
}


@pytest.fixture
def databases(lake):
    glue = client("glue", lake.url, REGION)
    for name in ("sales", "hr", "orders"):
        glue.create_database(DatabaseInput={"Name": name})


def start(jobs, access, catalog=None):
    return jobs.start(access=access, jobParams={"sparkConf": ICEBERG | {"spark.sql.catalog.glue.glue.id": catalog}})


def create_table(job, database="sales"):
    job.sql(f"create table glue.{database}.t (id long, day int) using iceberg partitioned by (day)")
    job.sql(f"insert into glue.{database}.t values {', '.join(map(str, ROWS))}")


def given_a_table(jobs, database="sales"):
    create_table(jobs.start_as(ADMINISTRATOR, ICEBERG), database)


def test_a_table_is_created_merged_into_and_expired(jobs):
    job = start(jobs, WRITE)

    job.sql("create database if not exists glue.sales")
    create_table(job)
    job.sql(
        "merge into glue.sales.t as old using (select 1L as id, 3 as day) as new on old.id = new.id "
        "when matched then update set *"
    )
    job.sql("call glue.system.expire_snapshots(table => 'sales.t', older_than => timestamp '9999-01-01 00:00:00')")

    assert job.sql("select * from glue.sales.t") == [(1, 3), (2, 2)]
    assert job.sql("select count(*) from glue.sales.t.snapshots") == [(1,)]
    assert job.sql("show tables in glue.sales") == [("sales", "t", False)]


@pytest.mark.full
def test_a_table_is_renamed_and_purged(jobs, lake):
    given_a_table(jobs)
    job = start(jobs, WRITE)

    job.sql("alter table glue.sales.t rename to sales.u")
    assert job.sql("select * from glue.sales.u") == ROWS
    job.sql("drop table glue.sales.u purge")

    assert job.sql("show tables in glue.sales") == []
    assert lake.files(f"{SALES}t/data/") == {}


@pytest.mark.full
def test_an_orphan_is_removed_under_a_grant_of_the_tables_folder(jobs, lake):
    given_a_table(jobs)
    orphan = f"{SALES}t/data/orphan.parquet"
    lake.put(orphan, b"no snapshot has this")
    job = start(jobs, WRITE | {"write": [f"{SALES}t/"]})
    iceberg, session = job.spark._jvm.org.apache.iceberg.spark, job.spark._jsparkSession
    table = iceberg.Spark3Util.loadIcebergTable(session, "glue.sales.t")

    # The procedure `remove_orphan_files` calls this action, but only for files that are a day old.
    iceberg.actions.SparkActions.get(session).deleteOrphanFiles(table).olderThan(2**62).execute()

    assert "orphan.parquet" not in lake.files(f"{SALES}t/data/")
    assert job.sql("select * from glue.sales.t") == ROWS


def test_under_read_grants_a_table_is_read_and_an_insert_is_denied(jobs):
    given_a_table(jobs)
    job = start(jobs, READ)

    with jobs.denied(f"s3:PutObject {SALES}t/data/*"):
        job.sql("insert into glue.sales.t values (3, 3)")
    assert job.sql("select * from glue.sales.t") == ROWS


def test_a_commit_without_glue_write_is_denied(jobs):
    given_a_table(jobs)
    job = start(jobs, READ | {"write": [SALES]})

    with jobs.denied(f"glue:UpdateTable {ACCOUNT}:table/sales/t"):
        job.sql("insert into glue.sales.t values (3, 3)")
    assert job.sql("select * from glue.sales.t") == ROWS


@pytest.mark.parametrize("statement", ["select * from glue.hr.t", "create table glue.hr.u (id long) using iceberg"])
def test_another_database_is_denied(jobs, statement):
    given_a_table(jobs, "hr")
    job = start(jobs, WRITE | {"write": ["s3://lake/warehouse/"]})

    with jobs.denied(f"glue:Get* {ACCOUNT}:database/hr"):
        job.sql(statement)


class TestAnotherAccountsCatalog:
    """moto has one catalog for all, and the other account's own policy is taken to allow the request."""

    def start(self, jobs, database):
        given_a_table(jobs, "orders")
        return start(jobs, {"read": ["s3://lake/warehouse/orders.db/"], "glue": {"read": [database]}}, OTHER_ACCOUNT)

    def test_it_is_read_under_a_grant_that_names_the_account(self, jobs, proxy):
        job = self.start(jobs, f"{OTHER_ACCOUNT}:orders")

        assert job.sql("select * from glue.orders.t") == ROWS
        assert f"glue:GetTable {OTHER_ACCOUNT}:table/orders/t" in proxy.allowed

    def test_it_is_denied_under_a_grant_of_the_plain_name(self, jobs):
        job = self.start(jobs, "orders")

        with jobs.denied(f"glue:GetTable {OTHER_ACCOUNT}:table/orders/t"):
            job.sql("select * from glue.orders.t")
