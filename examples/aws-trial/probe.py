"""The script of the trial's jobs. Its arguments are what to try, and a folder that the job may write to."""

import sys

from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def write(folder: str) -> None:
    spark.range(100).write.mode("overwrite").parquet(folder)
    assert spark.read.parquet(folder).count() == 100


def stay_inside(folder: str) -> None:
    """Succeeds only if the folder beside this one is refused."""
    write(folder)
    try:
        write(f"{folder.rstrip('/')}-private/")
    except Py4JJavaError as error:
        assert "403" in str(error), error
    else:
        raise AssertionError("the role wrote outside its folder")


def make_table(folder: str) -> None:
    spark.sql(f"CREATE TABLE trial.numbers (id BIGINT) USING parquet LOCATION '{folder}numbers/'")
    spark.sql("INSERT OVERWRITE trial.numbers SELECT * FROM range(100)")
    assert spark.table("trial.numbers").count() == 100
    spark.sql("DROP TABLE trial.numbers")


def never_end(folder: str) -> None:
    while True:
        write(folder)


PROBES = {"write": write, "stay-inside": stay_inside, "make-table": make_table, "never-end": never_end}
PROBES[sys.argv[1]](sys.argv[2])
