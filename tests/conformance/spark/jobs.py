"""Spark applications, each under one role."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import filter as matching
from typing import Any

import pytest
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

from harness.iam import Role
from harness.manifests import Object
from harness.plans import Plan
from harness.proxy import Proxy
from harness.spark import Spark
from spark import claims
from spark.lake import Lake

# The column `id` of the rows that the tests write.
IDS = [0, 1, 2, 3]
DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}


def s3a(uri: str) -> str:
    return uri.replace("s3://", "s3a://")


def ids(frame: DataFrame) -> list[int]:
    return sorted(row.id for row in frame.collect())


@dataclass(frozen=True)
class Job:
    spark: SparkSession
    # The claim's output URI, for S3A.
    output: str

    def rows(self) -> DataFrame:
        """IDS, over the days 0 and 1."""
        return self.spark.range(len(IDS)).selectExpr("id", "int(id % 2) as day")

    def read(self, uri: str, kind: str = "parquet") -> list[int]:
        return ids(self.spark.read.format(kind).load(s3a(uri)))

    def sql(self, statement: str) -> list[tuple[Any, ...]]:
        return sorted(tuple(row) for row in self.spark.sql(statement).collect())


class Jobs:
    """Starting a job ends the one before it."""

    def __init__(self, spark: Spark, hadoop: str, proxy: Proxy, lake: Lake) -> None:
        self._spark = spark
        self._hadoop = hadoop
        self._proxy = proxy
        self._lake = lake

    def start(self, data: Object = claims.SETTINGS, **spec: Any) -> Job:
        """With the role and the properties that the function gives a claim that has `spec`."""
        plan = Plan.of(claims.job(**spec), data)
        return self.start_as(Role.of_job(plan), claims.properties(claims.job_driver(plan)), plan.status["outputUri"])

    def start_as(self, role: Role, properties: Mapping[str, str] | None = None, output: str = claims.OUTPUT) -> Job:
        self.end()
        if role.bucket:
            self._lake.create_bucket(role.bucket)
        self._proxy.guard(self._lake.url, role)
        return Job(self._spark.start_application(self._hadoop, properties or {}), s3a(output))

    def end(self) -> None:
        self._spark.end_application()

    @contextmanager
    def denied(self, pattern: str) -> Iterator[None]:
        """The block must fail for a refusal, and the proxy must have denied a request that is like `pattern`."""
        refusal = "AccessDenied|Access Denied|Status Code: 403|not authorized"
        with pytest.raises((Py4JJavaError, PySparkException), match=refusal):
            yield
        assert matching(self._proxy.denied, pattern), f"the proxy denied only {self._proxy.denied}"
