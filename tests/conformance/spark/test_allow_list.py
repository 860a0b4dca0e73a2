"""Under an allow-list, a role lists only the names that its namespace may read, unless its entry has `listSiblings`."""

from contextlib import suppress

import pytest

from harness.aws import client
from harness.iam import Role
from harness.scenario import REGION
from spark import claims
from spark.claims import ORDERS, allowing
from spark.jobs import IDS

INSIDE = {"raw/orders/part-0"}
SIBLINGS = {"raw/orders-private/part-0", "raw/orders.csv", "raw/orders_$folder$.bak"}
KEYS = {*INSIDE, *SIBLINGS, "raw/rates.csv", "hr/salaries.csv"}
UPLOAD = "hr/bonuses.csv"
# Every start of every key, so no prefix that shows a key is left out.
PREFIXES = sorted({key[:end] for key in KEYS for end in range(len(key) + 1)})


def job_role(**spec):
    return lambda data: Role.of(claims.job(**spec), data)


def with_property(key):
    return job_role(jobParams={"sparkConf": {key: ORDERS}})


# Each way to be granted a write of ORDERS.
WRITERS = {
    "access.write": job_role(access={"write": [ORDERS]}),
    "outputUri": job_role(outputUri=ORDERS),
    "an event log": with_property("spark.eventLog.dir"),
    "a checkpoint": with_property("spark.sql.streaming.checkpointLocation"),
    "a cluster's access": lambda data: claims.instance_role(data, access={"write": [ORDERS]}),
    "S3 policies": lambda data: claims.role_with_s3_policies(ORDERS, data),
}
ROLES = WRITERS | {
    "access.read": job_role(access={"read": [ORDERS]}),
    "a cluster's logs": lambda data: claims.instance_role(data, logUri=ORDERS),
}


@pytest.fixture
def names_shown(hadoop, lake, proxy):
    """Gives all the names that a role gets from S3's listings, however it asks."""
    for key in KEYS:
        lake.put(f"s3://lake/{key}")
    lake.begin_upload(f"s3://lake/{UPLOAD}")
    s3 = client("s3", proxy.url, REGION)
    listings = {s3.list_objects_v2: "Contents", s3.list_object_versions: "Versions"}

    def keys(call, field, **parameters):
        with suppress(s3.exceptions.AccessDenied):
            return {each["Key"] for each in call(Bucket="lake", **parameters).get(field, [])}
        return set()

    def shown(role):
        proxy.guard(lake.url, role)
        found = keys(s3.list_multipart_uploads, "Uploads")
        for call, field in listings.items():
            found = found.union(keys(call, field), *(keys(call, field, Prefix=prefix) for prefix in PREFIXES))
        return found

    return shown


@pytest.mark.hadoop("3.3.4")
class TestListings:
    @pytest.mark.parametrize("grant", ROLES)
    def test_an_entry_for_the_folder_shows_only_what_is_in_it(self, names_shown, grant):
        assert names_shown(ROLES[grant](allowing(ORDERS))) == INSIDE

    @pytest.mark.parametrize("grant", WRITERS)
    def test_an_entry_for_the_parent_shows_siblings_and_no_uploads(self, names_shown, grant):
        assert names_shown(ROLES[grant](allowing("s3://lake/raw/"))) == INSIDE | SIBLINGS

    @pytest.mark.parametrize(
        "data",
        [allowing(ORDERS, listSiblings=True), allowing("s3://lake/"), claims.SETTINGS],
        ids=["listSiblings", "an entry for the bucket", "unrestricted"],
    )
    def test_a_writer_sees_siblings_and_uploads_with(self, names_shown, data):
        assert names_shown(ROLES["access.write"](data)) == INSIDE | SIBLINGS | {UPLOAD}

    def test_a_reader_never_sees_uploads(self, names_shown):
        assert names_shown(ROLES["access.read"](allowing(ORDERS, listSiblings=True))) == INSIDE | SIBLINGS

    def test_list_siblings_counts_only_in_the_entry_that_covers_the_folder(self, names_shown):
        data = allowing(ORDERS)
        data["guardrails"]["allow"] += [
            {"namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://lake/curated/"], "listSiblings": True},
            {"namespaces": ["hr"], "mode": "ReadWrite", "s3": ["s3://lake/"], "listSiblings": True},
        ]

        assert names_shown(ROLES["access.write"](data)) == INSIDE


@pytest.mark.usefixtures("orders")
class TestOpening:
    SPEC = {"access": {"read": [ORDERS]}}

    def test_under_an_entry_for_the_folder_alone_it_does_not_open_and_plan_warns(self, jobs):
        job = jobs.start(allowing(ORDERS), **self.SPEC)

        with jobs.denied("s3:ListBucket s3://lake/raw/orders"):
            job.read(ORDERS)
        assert job.read(f"{ORDERS}day=*") == IDS
        (message,) = claims.messages("unusable-folder", "Warn", claims.job(**self.SPEC), allowing(ORDERS))
        assert "listSiblings" in message

    @pytest.mark.parametrize(
        "data",
        [allowing(ORDERS, listSiblings=True), allowing("s3://lake/raw/")],
        ids=["listSiblings", "an entry for the parent"],
    )
    def test_the_folder_opens_with(self, jobs, data):
        assert jobs.start(data, **self.SPEC).read(ORDERS) == IDS
        assert claims.messages("unusable-folder", "Warn", claims.job(**self.SPEC), data) == []
