"""StartJobRun requests with the mix of features of public ones, through `import` and on to AWS."""

import json
import re
import shlex
import subprocess
from functools import cache

import pytest
import yaml

from harness import emr_model
from harness.aws import ACCOUNT
from harness.crank import output_of
from harness.iam import Role, verdicts
from harness.manifests import JOBS_ON_EMR, UNRESTRICTED, Object, merged, parse, settings, write
from harness.paths import FUNCTION_EMR, OUTSIDE, WORK
from harness.plans import Plan, findings
from harness.processes import new_port
from harness.scenario import ISSUER, REGION
from harness.waiting import TIMEOUT_SECONDS

FOLDER = OUTSIDE / "requests"
REQUESTS = {path.stem: json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.json"))}
DEFAULTS = {"defaults": {"region": REGION, "eksOIDC": ISSUER, "awsAccountID": ACCOUNT}}

# Model-labelled, from reading the requests: what each job writes in S3, besides its logs.
WRITES = {
    "04": ["harbour-lake/calls"],
    "12": ["harbour-lake/streams/positions", "harbour-code/staging/uploads"],
    "13": ["harbour-lake/warehouse"],
    "14": ["harbour-code/tables"],
    "15": ["harbour-code/warehouse"],
    "16": ["harbour-code/state/checkpoints/reader"],
    "17": ["harbour-code/gpu/out"],
    "19": ["harbour-maps/out/maps"],
}
# The data that a job only reads.
READS = {
    "04": "harbour-raw/ais/Calls/year=2025/month=03/day=14/part-0",
    "09": "harbour-code/data/points.txt",
    "12": "harbour-code/conf/positions.properties",
    "17": "harbour-code/gpu/in/part-0",
}
USES_GLUE = ["03", "10", "12", "13", "14", "15"]
# Words of each warning that is not about Glue.
WARNINGS = {
    "03": ["ignores `spark.executors.instances`", "ignores `spark.executors.memory`"],
    "13": ["needs a table in DynamoDB"],
    "14": ["assumes the role"],
}
# The one difference that an imported job may have, which is in request 14.
PASSWORD = " -Daws.secretAccessKey=dummy-value"

one_worker = pytest.mark.xdist_group("import")


@cache
def imported(*flags: str) -> tuple[dict[str, str], Object]:
    """Each request's claim as text, and settings that have only the entries of `allow` that `import` asks for."""
    command = [str(FUNCTION_EMR), "import", str(FOLDER), "--namespace=harbour", *flags]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=True)
    assert PASSWORD.partition("=")[2] not in done.stdout + done.stderr
    allow = yaml.safe_load(done.stderr.partition("`guardrails.allow`:\n")[2])
    claims = dict(zip(REQUESTS, done.stdout.split("\n---\n"), strict=True))
    return claims, DEFAULTS | JOBS_ON_EMR | {"guardrails": {"allow": allow}}


@cache
def plans(*flags: str) -> dict[str, Object]:
    """Raises `Failed` if any claim is blocked."""
    claims, data = imported(*flags)
    stem = WORK / f"imported-{new_port()}"
    text = "\n---\n".join(claims.values())
    if "--start" in flags:
        # The job that lost its password waits for a person, whose part this is.
        assert [number for number, claim in claims.items() if "\n  run: 0\n" in claim] == ["14"]
        text = text.replace("\n  run: 0\n", "\n  run: 1\n")
    stem.with_suffix(".yaml").write_text(text)
    platform = write(stem.with_suffix(".settings"), [settings("function-emr", data)])
    printed = output_of(FUNCTION_EMR, "plan", stem.with_suffix(".yaml"), "--settings", platform, "-o", "json")
    return dict(zip(REQUESTS, json.loads(printed)["plans"], strict=True))


def started(number: str) -> Plan:
    plan = plans("--start")[number]
    changes = [change for wave in plan["waves"] for change in wave["changes"]]
    return Plan(plan["status"], {change["key"]: change["manifest"] for change in changes if "manifest" in change})


def meaning(request: Object) -> Object:
    """What a request has EMR do, whatever the spelling of its line and the order of its properties."""
    # A whole bucket is the same place for logs with a closing slash as without.
    request = json.loads(re.sub(r'("logUri": "s3://[^/"]+)/"', r'\1"', json.dumps(request)))
    ((kind, driver),) = request["jobDriver"].items()
    words = iter(shlex.split(driver.get("sparkSubmitParameters") or driver.get("sparkSqlParameters") or ""))
    options, properties = [], {}
    for word in words:
        if word == "--conf":
            name, _, value = next(words).partition("=")
            properties[name] = value
        else:
            options.append(word)
    rest = {key: value for key, value in driver.items() if not key.endswith("Parameters")}
    ours = ("name", "clientToken", "executionRoleArn", "jobDriver")
    others = {key: value for key, value in request.items() if key not in ours}
    return others | {kind: rest, "options": options, "properties": properties}


def meant_by(number: str) -> Object:
    return meaning(json.loads(json.dumps(REQUESTS[number]).replace(PASSWORD, "")))


@one_worker
def test_each_job_run_means_the_same_as_its_request():
    for number in REQUESTS:
        (run,) = started(number).parameters("JobRun").values()
        assert meaning(merged(run, {"region": None, "serialGroup": None})) == meant_by(number), number


@pytest.mark.full
def test_what_reaches_aws_means_the_same_as_each_request(lab):
    for cluster in {request["virtualClusterId"] for request in REQUESTS.values()}:
        lab.aws.create_virtual_cluster(lab.name, cluster)
    lab.start_provider()

    runs = {}
    for number in REQUESTS:
        (manifest,) = [each for each in started(number).resources.values() if each["kind"] == "JobRun"]
        draft = lab.draft(manifest["metadata"]["name"], executionRoleArn=None, releaseLabel=None, jobDriver=None)
        runs[number] = draft.having(spec={"forProvider": manifest["spec"]["forProvider"]}).create()
    for run in runs.values():
        run.wait_for_state("RUNNING")

    sent = {job.name: job.request for job in lab.aws.jobs()}
    assert len(lab.aws.calls("StartJobRun")) == len(REQUESTS)
    for number, request in REQUESTS.items():
        arrived = sent[runs[number].name]
        assert meaning(arrived) == meant_by(number), number
        assert arrived["executionRoleArn"] == started(number).status["roleArn"] != request["executionRoleArn"]
        assert list(emr_model.violations(arrived, emr_model.start_job_run())) == []


@one_worker
@pytest.mark.parametrize("flags", [("--start",), pytest.param((), marks=pytest.mark.full)], ids=["start", "idle"])
def test_no_claim_is_blocked_and_every_warning_is_true(flags):
    for number, plan in plans(*flags).items():
        expected = WARNINGS.get(number, []) + ["opens the Glue catalog"] * (number in USES_GLUE)
        messages = [each["message"] for each in plan["findings"]]
        said = [next((words for words in expected if words in message), message) for message in messages]
        assert (plan["blocked"], sorted(said)) == (False, sorted(expected)), number
        submits = [change for wave in plan["waves"] for change in wave["changes"] if change["kind"] == "JobRun"]
        assert len(submits) == len(flags), number


@one_worker
@pytest.mark.full
def test_a_kept_role_runs_each_job_and_nothing_else_is_made():
    for number, plan in plans("--keep-role", "--start").items():
        (change,) = [change for wave in plan["waves"] for change in wave["changes"]]
        request = change["manifest"]["spec"]["forProvider"]
        assert request["executionRoleArn"] == REQUESTS[number]["executionRoleArn"]


def calls_of(number):
    """Each call that the job makes or must not make: its action, its resource, and whether it is allowed."""
    request = REQUESTS[number]
    (driver,) = request["jobDriver"].values()
    logs = request.get("configurationOverrides", {}).get("monitoringConfiguration", {})
    job = f"{request['virtualClusterId']}/jobs/0000000357/containers"
    for folder in WRITES.get(number, []):
        for action in ("s3:PutObject", "s3:GetObject", "s3:DeleteObject"):
            yield action, f"arn:aws:s3:::{folder}/day=1/part-0", True
        yield "s3:PutObject", f"arn:aws:s3:::{folder}-other/part-0", False
    if s3 := logs.get("s3MonitoringConfiguration"):
        yield "s3:PutObject", f"arn:aws:s3:::{s3['logUri'].removeprefix('s3://').rstrip('/')}/{job}/stderr.gz", True
    if cloud_watch := logs.get("cloudWatchMonitoringConfiguration"):
        group = f"arn:aws:logs:{REGION}:{ACCOUNT}:log-group:{cloud_watch['logGroupName']}"
        yield "logs:PutLogEvents", f"{group}:log-stream:{cloud_watch['logStreamNamePrefix']}/{job}/stderr", True
    script = driver["entryPoint"].startswith("s3://") and driver["entryPoint"].removeprefix("s3://")
    for key in filter(None, [READS.get(number), script]):
        yield "s3:GetObject", f"arn:aws:s3:::{key}", True
        yield "s3:PutObject", f"arn:aws:s3:::{key}", False


@one_worker
def test_each_place_that_a_job_writes_is_granted_and_what_it_only_reads_cannot_be_written():
    assert WRITES.keys() | READS.keys() < REQUESTS.keys()
    calls = [(number, *call) for number in REQUESTS for call in calls_of(number)]

    found = verdicts([Role.of_job(started(number)).calls(action, arn, {}) for number, action, arn, _ in calls])

    expected = ["Allowed" if is_allowed else "ImplicitlyDenied" for *_, is_allowed in calls]
    assert list(zip(calls, found, strict=True)) == list(zip(calls, expected, strict=True))


@one_worker
def test_only_a_job_that_uses_glue_has_the_comment_and_filling_it_in_ends_the_warning():
    claims, _ = imported("--start")
    assert [number for number, text in claims.items() if "# glue:" in text] == USES_GLUE

    for number in USES_GLUE:
        uncommented = re.sub(r"# (?=access:|glue:|  read:|  write:)", "", claims[number])
        (claim,) = parse(uncommented.replace("DATABASE", "fleet"))
        messages = [each["message"] for each in findings(claim, merged(DEFAULTS, UNRESTRICTED))]
        assert len(messages) == len(WARNINGS.get(number, [])), messages
        assert not any("Glue" in message for message in messages)
