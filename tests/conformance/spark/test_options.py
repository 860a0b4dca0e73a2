"""Which of an option and a property `spark-submit` takes, and that `plan` knows the same."""

import pytest

from harness.plans import Plan
from spark import claims

pytestmark = pytest.mark.hadoop("3.3.4")

FILES, NUMBERS, SIZES, WORDS = ("local:///a.zip", "local:///b.zip"), ("2", "3"), ("2g", "3g"), ("a", "b")
# For each option: its property, the field of SparkSubmitArguments that both fill, and two values.
OPTIONS = {
    "--master": ("spark.master", "master", ("local[2]", "local[3]")),
    "--deploy-mode": ("spark.submit.deployMode", "deployMode", ("cluster", "client")),
    "--name": ("spark.app.name", "name", WORDS),
    "--jars": ("spark.jars", "jars", FILES),
    "--files": ("spark.files", "files", FILES),
    "--py-files": ("spark.submit.pyFiles", "pyFiles", FILES),
    "--archives": ("spark.archives", "archives", FILES),
    "--packages": ("spark.jars.packages", "packages", ("a:a:1", "b:b:1")),
    "--exclude-packages": ("spark.jars.excludes", "packagesExclusions", ("a:a", "b:b")),
    "--repositories": ("spark.jars.repositories", "repositories", ("file:///a", "file:///b")),
    "--driver-memory": ("spark.driver.memory", "driverMemory", SIZES),
    "--driver-cores": ("spark.driver.cores", "driverCores", NUMBERS),
    "--driver-java-options": ("spark.driver.extraJavaOptions", "driverExtraJavaOptions", ("-Da=1", "-Db=1")),
    "--driver-library-path": ("spark.driver.extraLibraryPath", "driverExtraLibraryPath", WORDS),
    "--driver-class-path": ("spark.driver.extraClassPath", "driverExtraClassPath", WORDS),
    "--executor-memory": ("spark.executor.memory", "executorMemory", SIZES),
    "--executor-cores": ("spark.executor.cores", "executorCores", NUMBERS),
    "--num-executors": ("spark.executor.instances", "numExecutors", NUMBERS),
    "--total-executor-cores": ("spark.cores.max", "totalExecutorCores", NUMBERS),
    "--keytab": ("spark.kerberos.keytab", "keytab", WORDS),
    "--principal": ("spark.kerberos.principal", "principal", WORDS),
    "--queue": ("spark.yarn.queue", "queue", WORDS),
}
SECOND_VALUES = {key: values[1] for key, _, values in OPTIONS.values()}


@pytest.fixture
def parse(spark, hadoop):
    """Gives what Spark's own parser makes of a command line, in an empty environment."""
    jvm = spark.jvm(hadoop)
    scala = jvm.PythonUtils
    return lambda *words: jvm.org.apache.spark.deploy.SparkSubmitArguments(scala.toSeq(words), scala.toScalaMap({}))


def claim(parameters, properties):
    return claims.job(jobParams={"sparkSubmitParameters": parameters, "sparkConf": properties})


def blocks(parameters, properties):
    return claims.messages("overridden-property", "Block", claim(parameters, properties))


@pytest.mark.parametrize("option", OPTIONS)
def test_an_option_beats_its_property_and_plan_blocks_that_pair_alone(parse, option):
    key, field, (first, second) = OPTIONS[option]

    def taken(*words):
        return getattr(parse(*words, claims.ENTRY_POINT), field)()

    assert taken("--conf", f"{key}={second}") == second
    assert taken(option, first, "--conf", f"{key}={second}") == first
    assert taken("--conf", f"{key}={second}", option, first) == first

    assert len(blocks(f"{option} {first}", {key: second})) == 1
    assert blocks(f"{option} {first}", SECOND_VALUES | {key: first}) == []


@pytest.mark.parametrize("parameters", ["--class Main", "--proxy-user etl", "--verbose"])
def test_an_option_that_has_no_property_blocks_nothing(hadoop, parameters):
    assert blocks(parameters, SECOND_VALUES) == []


def test_of_two_conf_options_the_last_wins_and_that_is_spark_confs(parse):
    both = claim("--conf spark.executor.memory=2g", {"spark.executor.memory": "3g"})
    submitted = claims.command_line(claims.job_driver(Plan.of(both, claims.SETTINGS)))

    assert "spark.executor.memory=2g" in submitted
    assert parse(*submitted).executorMemory() == "3g"
    assert parse("--conf", "spark.executor.memory=3g", *submitted[:2], "main.py").executorMemory() == "2g"
