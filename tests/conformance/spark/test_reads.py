"""Spark reads what a role was granted, and nothing beside it."""

import json
from dataclasses import replace

import pytest

from harness.iam import Role
from spark import claims
from spark.claims import ORDERS, SETTINGS
from spark.jobs import IDS, s3a

pytestmark = pytest.mark.usefixtures("orders")

BARE = ORDERS.removesuffix("/")
ODD = [1, 3]


@pytest.mark.parametrize(
    ("grant", "path", "expected"),
    [
        pytest.param(ORDERS, ORDERS, IDS, id="a partitioned folder"),
        pytest.param(f"{ORDERS}day=1/", f"{ORDERS}day=1/", ODD, id="a flat folder"),
        pytest.param(BARE, BARE, IDS, id="a folder without its slash"),
        pytest.param("s3://lake/", ORDERS, IDS, id="a folder of a granted bucket"),
        pytest.param("s3://lake/raw/rates.parquet", "s3://lake/raw/rates.parquet", ODD, id="one object"),
        pytest.param(ORDERS, f"{ORDERS}day=1/", ODD, id="a subfolder"),
        pytest.param(ORDERS, f"{ORDERS}day=*/*.parquet", IDS, id="a glob of folders"),
        pytest.param(f"{ORDERS}day=1/", f"{ORDERS}day=1/*.parquet", ODD, id="a glob of files"),
    ],
)
def test_parquet_is_read_from(jobs, grant, path, expected):
    assert jobs.start(access={"read": [grant]}).read(path) == expected


def test_a_folder_that_has_markers_is_read(jobs, lake):
    lake.put("s3://lake/raw/")
    lake.put(ORDERS)

    assert jobs.start(access={"read": [ORDERS]}).read(ORDERS) == IDS


def test_text_is_read_as_an_rdd(jobs, lake):
    lake.put("s3://lake/raw/notes/part-0.txt", b"first\nsecond\n")
    job = jobs.start(access={"read": ["s3://lake/raw/notes/"]})

    assert job.spark.sparkContext.textFile("s3a://lake/raw/notes/").collect() == ["first", "second"]


@pytest.mark.parametrize(
    "role",
    [
        pytest.param(lambda: claims.instance_role(access={"write": [ORDERS]}), id="a cluster's instance role"),
        pytest.param(lambda: claims.role_with_s3_policies(ORDERS), id="a pair of S3 policies"),
    ],
)
def test_a_folder_is_opened_and_appended_to_under(jobs, role):
    job = jobs.start_as(role())
    assert job.read(ORDERS) == IDS

    job.rows().write.mode("append").partitionBy("day").parquet(s3a(ORDERS))

    assert job.read(ORDERS) == sorted(IDS * 2)


@pytest.mark.parametrize(
    ("path", "request_"),
    [
        pytest.param(f"{BARE}-private/", f"s3:* {BARE}-private*", id="folder"),
        pytest.param(f"{BARE}-private/part-0.parquet", f"s3:GetObject {BARE}-private/part-0.parquet", id="object"),
        pytest.param(f"{BARE}*", "s3:ListBucket s3://lake/raw/", id="glob"),
    ],
)
def test_a_sibling_is_denied_as(jobs, path, request_):
    job = jobs.start(access={"read": [ORDERS]})

    with jobs.denied(request_):
        job.read(path)


def test_without_the_bare_name_and_the_marker_a_granted_folder_does_not_open(jobs):
    """This shows that the other tests can fail."""
    emitted = Role.of(claims.job(access={"read": [ORDERS]}), SETTINGS)
    narrowed = json.loads(json.dumps(emitted.policies))
    for statement in (each for policy in narrowed for each in policy["Statement"]):
        if like := statement.get("Condition", {}).get("StringLike"):
            like["s3:prefix"] = [prefix for prefix in like["s3:prefix"] if prefix.endswith("/*")]
    assert narrowed != emitted.policies

    job = jobs.start_as(replace(emitted, policies=narrowed))

    assert job.read(f"{ORDERS}day=1/") == ODD
    with jobs.denied(f"s3:ListBucket {BARE}"):
        job.read(ORDERS)
