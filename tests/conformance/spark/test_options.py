"""How `spark-submit` reads a command line, and that `plan` knows the same."""

import shlex

import pytest

from harness.plans import Plan, findings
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


MEMORY = "--conf spark.executor.memory=3g"
# Each is followed by MEMORY, but for one that has `{}` in its place.
MISREAD = {
    "a stray word": ("submit-syntax", "--conf spark.app.name=daily revenue"),
    "a property with no option": ("submit-syntax", "spark.executor.cores=2"),
    "a value after a flag": ("submit-syntax", "--verbose true"),
    "a comment": ("submit-syntax", "--executor-cores 2 # for now"),
    "a space after the equals sign": ("submit-syntax", "--conf spark.app.name= daily"),
    "an option with no value": ("submit-syntax", "--name"),
    "a last option with no value": ("submit-syntax", "{} --name"),
    "a last backslash": ("submit-syntax", "{} --name daily\\"),
    "a quote that the next one closes": ("submit-syntax", '--name "daily {} --queue "a b"'),
    "a typographic dash": ("hidden-character", "\u2013conf spark.executor.cores=2"),
    "curly quotes": ("hidden-character", "--name \u201cdaily revenue\u201d"),
    "a no-break space": ("hidden-character", "--name daily\u00a0{}"),
    "a zero-width space": ("hidden-character", "\u200b{}"),
}
WELL_FORMED = {
    "double quotes": '--conf "spark.app.name=daily revenue"',
    "single quotes": "--name 'daily revenue'",
    "an escaped space": "--name daily\\ revenue",
    "an equals sign": "--name=daily --conf=spark.executor.cores=2",
    "a flag": "--verbose",
    "the short option": "-c spark.executor.cores=2",
    "a hash inside a word": "--archives local:///environment.zip#environment",
    "a value that looks like an option": "--driver-java-options --add-opens=java.base/java.nio=ALL-UNNAMED",
    "continued lines": "--name daily \\\n  --executor-cores 2\n",
}


def ending_in_memory(line):
    return line.format(MEMORY) if "{" in line else f"{line} {MEMORY}"


def as_read(parse, line):
    """What Spark makes of the line before the entry point and one argument. Python's `shlex` splits it."""
    whole = f"{line} {claims.ENTRY_POINT} 2026"
    # It refuses an open quote. The most that could be made of one is that it runs to the end.
    read = parse(*shlex.split(whole + '"' * (whole.count('"') % 2)))
    return read.primaryResource(), read.childArgs().mkString(" "), read.executorMemory()


AS_WRITTEN = claims.ENTRY_POINT, "2026", "3g"


@pytest.mark.parametrize("mistake", MISREAD)
def test_a_line_that_is_blocked_would_be_misread(parse, mistake):
    check, line = MISREAD[mistake]

    assert claims.messages(check, "Block", claim(ending_in_memory(line), {}))
    assert as_read(parse, ending_in_memory(line)) != AS_WRITTEN


@pytest.mark.parametrize("spelling", WELL_FORMED)
def test_a_line_that_passes_is_read_as_written(parse, spelling):
    well_formed = claim(ending_in_memory(WELL_FORMED[spelling]), {})

    assert findings(well_formed, claims.SETTINGS) == []
    submitted = claims.job_driver(Plan.of(well_formed, claims.SETTINGS))["sparkSubmitParameters"]
    assert as_read(parse, submitted) == AS_WRITTEN


@pytest.mark.parametrize("passed", [True, False])
def test_the_application_gets_its_arguments_as_written(parse, passed):
    def with_arguments(*arguments):
        return claims.job(jobParams={"sparkEntryPointArgs": list(arguments), "passOutputUri": passed})

    plan = Plan.of(with_arguments("--conf", "two words", "$${DATE}", "${env:DATE}"), claims.SETTINGS)

    given = parse(*claims.command_line(claims.job_driver(plan))).childArgs().mkString("\n").split("\n")
    assert given == [*[plan.status["outputUri"]] * passed, "--conf", "two words", "${DATE}", "${env:DATE}"]
    assert claims.messages("unfilled-variable", "Block", with_arguments("${DATE}"))
