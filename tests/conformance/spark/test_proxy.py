"""The proxy's own rules, on which every other test of this folder rests."""

import pytest
from botocore.exceptions import ClientError

from harness.aws import client
from harness.iam import Role
from harness.scenario import REGION
from spark import claims
from spark.claims import ORDERS, OUTPUT

pytestmark = [pytest.mark.hadoop("3.3.4"), pytest.mark.usefixtures("hadoop")]


@pytest.fixture
def s3(lake, proxy):
    """A client whose role may read ORDERS, write OUTPUT, and read an entry point that does not exist."""
    lake.put(f"{ORDERS}part-0", b"order")
    lake.put("s3://lake/hr/salaries", b"salary")
    lake.create_bucket("sales-jobs")
    proxy.guard(lake.url, Role.of(claims.job(access={"read": [ORDERS]}, outputUri=OUTPUT), claims.SETTINGS))
    return client("s3", proxy.url, REGION)


def test_a_missing_key_is_a_404_only_for_a_caller_who_may_list_it(s3, proxy):
    with pytest.raises(ClientError, match="404"):
        s3.head_object(Bucket="lake", Key="raw/orders/missing")
    with pytest.raises(ClientError, match="403"):
        s3.head_object(Bucket="sales-jobs", Key="etl/main.py")
    assert proxy.denied == [f"s3:ListBucket {claims.ENTRY_POINT}"]


def test_a_copy_needs_its_source(s3, lake):
    s3.copy_object(Bucket="lake", Key="curated/sales/orders/a", CopySource="lake/raw/orders/part-0")
    with pytest.raises(ClientError, match="AccessDenied"):
        s3.copy_object(Bucket="lake", Key="curated/sales/orders/b", CopySource="lake/hr/salaries")

    assert lake.files(OUTPUT) == {"a": b"order"}


def test_a_bulk_delete_is_judged_key_by_key(s3, lake):
    lake.put(f"{OUTPUT}part-0", b"old")
    keys = [{"Key": "curated/sales/orders/part-0"}, {"Key": "raw/orders/part-0"}]

    answer = s3.delete_objects(Bucket="lake", Delete={"Objects": keys})

    assert [(each["Key"], each["Code"]) for each in answer["Errors"]] == [("raw/orders/part-0", "AccessDenied")]
    assert (lake.files(OUTPUT), lake.files(ORDERS)) == ({}, {"part-0": b"order"})


def test_an_unknown_call_is_a_fault(s3, proxy):
    with pytest.raises(ClientError):
        s3.get_object_tagging(Bucket="lake", Key="raw/orders/part-0")
    with pytest.raises(ClientError):
        client("glue", proxy.url, REGION).get_jobs()

    assert proxy.faults == ["UnknownCall('GET /lake/raw/orders/part-0?tagging')", "UnknownCall('glue:GetJobs')"]
    proxy.faults.clear()
