"""Real Spark on this machine, with every AWS endpoint pointed at one address."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

from pyspark import SparkContext
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from harness.crank import Failed, output_of
from harness.paths import BIN
from harness.processes import last_lines
from harness.scenario import REGION
from harness.waiting import TIMEOUT_SECONDS

JAVA_HOME = BIN.parent / "java/lib/jvm"


class Spark:
    """Keeps one JVM at most, since starting one costs more than most workloads do."""

    def __init__(self, folder: Path, endpoint: str) -> None:
        self.log = folder / "spark.log"
        self._folder = folder
        self._hadoop: str | None = None
        self._session: SparkSession | None = None
        (folder / "classes").mkdir(parents=True)
        # EMR has its own defaults in this file too, so a command line holds only what was submitted.
        defaults = _defaults(folder, endpoint)
        (folder / "spark-defaults.conf").write_text("".join(f"{key} {value}\n" for key, value in defaults.items()))

    def jvm(self, hadoop: str) -> Any:
        """The packages of a running JVM that has that release of Hadoop."""
        if hadoop != self._hadoop:
            self.stop()
            with patch.dict(os.environ, self._environment(hadoop)), self.log.open("ab") as log:
                gateway = launch_gateway(popen_kwargs={"cwd": self._folder, "stdout": log, "stderr": log})
            SparkContext._ensure_initialized(gateway=gateway)
            self._hadoop = hadoop
            assert self.jvm(hadoop).org.apache.hadoop.util.VersionInfo.getVersion() == hadoop
        return SparkContext._jvm

    def start_application(self, hadoop: str, properties: Mapping[str, str]) -> SparkSession:
        """Ends the last application, and starts one that knows nothing of it."""
        self.end_application()
        self.jvm(hadoop)
        self._session = SparkSession.Builder().config(map=dict(properties)).getOrCreate()
        return self._session

    def end_application(self) -> None:
        if self._session:
            self._session.stop()
            self._session = None
        if self._hadoop:
            self.jvm(self._hadoop).org.apache.hadoop.fs.FileSystem.closeAll()

    def compile(self, hadoop: str, source: Path) -> None:
        """Puts a Java class on the driver's class path."""
        options = ["-proc:none", "-Werror", "-cp", f"{_home(hadoop)}/jars/*"]
        output_of(JAVA_HOME / "bin/javac", *options, "-d", self._folder / "classes", source)

    def submit(self, hadoop: str, words: Sequence[str]) -> str:
        """Runs `spark-submit` in place of the JVM that is kept, and returns the program's output."""
        self.stop()
        with self.log.open("ab") as log:
            done = subprocess.run(
                [str(_home(hadoop) / "bin/spark-submit"), *words],
                cwd=self._folder,
                env=os.environ | self._environment(hadoop),
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                timeout=TIMEOUT_SECONDS,
            )
        if done.returncode != 0:
            raise Failed(done.stdout or last_lines(self.log, containing="Exception"))
        return done.stdout

    def stop(self) -> None:
        self.end_application()
        if gateway := SparkContext._gateway:
            gateway.shutdown()
            # The JVM exits when its standard input closes.
            gateway.proc.communicate(timeout=TIMEOUT_SECONDS)
        SparkContext._gateway = SparkContext._jvm = self._hadoop = None

    def _environment(self, hadoop: str) -> dict[str, str]:
        return {
            "AWS_REGION": REGION,
            "JAVA_HOME": str(JAVA_HOME),
            "PYSPARK_PYTHON": sys.executable,
            "SPARK_CONF_DIR": str(self._folder),
            "SPARK_HOME": str(_home(hadoop)),
            "SPARK_LOCAL_HOSTNAME": "localhost",
            "SPARK_LOCAL_IP": "127.0.0.1",
        }


def _home(hadoop: str) -> Path:
    return BIN.parent / f"hadoop-{hadoop}"


def _defaults(folder: Path, endpoint: str) -> dict[str, str]:
    hadoop = {
        # As on EMR from 7.10, `s3://` means S3A.
        "fs.s3.impl": "org.apache.hadoop.fs.s3a.S3AFileSystem",
        "fs.s3a.endpoint": endpoint,
        "fs.s3a.endpoint.region": REGION,
        "fs.s3a.path.style.access": "true",
        "fs.s3a.connection.ssl.enabled": "false",
        # The default chain ends at the instance's metadata.
        "fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key": "dummy",
        "fs.s3a.secret.key": "dummy",
        "fs.s3a.attempts.maximum": "1",
        "fs.s3a.retry.limit": "1",
        "fs.s3a.committer.staging.tmp.path": str(folder / "staging"),
        "hadoop.tmp.dir": str(folder / "hadoop"),
    }
    # One thread and the quick compiler leave the other cores to the live scenarios.
    java = f"-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Djava.io.tmpdir={folder}"
    return {f"spark.hadoop.{key}": value for key, value in hadoop.items()} | {
        "spark.master": "local[1]",
        "spark.driver.extraClassPath": str(folder / "classes"),
        "spark.driver.extraJavaOptions": java,
        "spark.databricks.delta.snapshotPartitions": "1",
        # For an Iceberg catalog that a job names `glue`.
        "spark.sql.catalog.glue.glue.endpoint": endpoint,
        "spark.sql.catalog.glue.s3.endpoint": endpoint,
        "spark.sql.catalog.glue.s3.path-style-access": "true",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
