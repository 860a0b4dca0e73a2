"""What reaches AWS, when it may still be edited, and what becomes of a JobRun that makes no sense."""

import pytest

from harness import emr, emr_model, provider_emr
from harness.aws import ACCOUNT, Rules
from harness.kube import Refused
from harness.manifests import EXTERNAL_NAME, Object, dig, fields_of, merged
from harness.scenario import RELEASE

KEY = f"arn:aws:kms:eu-west-1:{ACCOUNT}:key/0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0"
FROZEN = "cannot change, since the job may have started"


def environment(value="3.11", inner="deep"):
    """A classification with two more levels inside it."""
    innermost = {"classification": "inner", "properties": {"level": inner}}
    export = {"classification": "export", "properties": {"PYTHON_VERSION": value}, "configurations": [innermost]}
    return {"classification": "spark-env", "properties": {}, "configurations": [export]}


EVERY_FIELD: Object = {
    "executionRoleArn": f"arn:aws:iam::{ACCOUNT}:role/teams/sales",
    "releaseLabel": RELEASE,
    "jobDriver": {
        "sparkSubmitJobDriver": {
            "entryPoint": "s3://sales-code/jobs/report.py",
            "entryPointArguments": ["--day", "2031-01-02", 'naïve "quoted" \\ 日本', "two\nlines", "007", "--day"],
            "sparkSubmitParameters": "--conf spark.executor.instances=2  --conf 'spark.app.name=a b'",
        }
    },
    "configurationOverrides": {
        "applicationConfiguration": [
            {"classification": "spark-defaults", "properties": {"spark.sql.ansi.enabled": "true"}},
            environment(),
        ],
        "monitoringConfiguration": {
            "persistentAppUI": "DISABLED",
            "s3MonitoringConfiguration": {"logUri": "s3://sales-logs/emr/", "encryptionKeyArn": KEY},
            "cloudWatchMonitoringConfiguration": {"logGroupName": "/emr/sales", "logStreamNamePrefix": "report"},
            "containerLogRotationConfiguration": {"rotationSize": "10MB", "maxFilesToKeep": 5},
            "managedLogs": {"allowAWSToRetainLogs": "ENABLED", "encryptionKeyArn": KEY},
        },
    },
    "retryPolicyConfiguration": {"maxAttempts": 3},
    "tags": {"team": "sales", "cost centre": "4711"},
    "jobTemplateId": "0a1b2c3d4e5f6g7h8i9j0k1l2",
    "jobTemplateParameters": {"Day": "2031-01-02"},
}
# A request has one driver, so the other needs a request of its own.
SQL = {
    "jobDriver": {
        "sparkSubmitJobDriver": None,
        "sparkSqlJobDriver": {"entryPoint": "s3://sales-code/report.sql", "sparkSqlParameters": "-hivevar day=2"},
    }
}
ONLY_A_TEMPLATE = {"executionRoleArn": None, "releaseLabel": None, "jobDriver": None, "configurationOverrides": None}
REQUESTS = {"spark": EVERY_FIELD, "sql": merged(EVERY_FIELD, SQL), "template": merged(EVERY_FIELD, ONLY_A_TEMPLATE)}

FOLLOW_THE_NAME = {".name", ".clientToken"}
OURS = {".region", ".serialGroup", ".timeout", ".cancel"}


def for_provider(crd):
    (version,) = crd["spec"]["versions"]
    return dig(version, "schema", "openAPIV3Schema", "properties", "spec", "properties", "forProvider")


def paths(value, path=""):
    if isinstance(value, dict):
        return {path}.union(*(paths(inner, f"{path}.{key}") for key, inner in value.items()))
    if isinstance(value, list):
        return {path}.union(*(paths(inner, f"{path}[]") for inner in value))
    return {path}


def test_the_crds_and_these_requests_have_every_field_of_the_model():
    model = {
        path: shape
        for path, shape in emr_model.fields(emr_model.start_job_run()).items()
        if path not in FOLLOW_THE_NAME
    }
    types = {"structure": "object", "map": "object", "list": "array", "string": "string", "integer": "integer"}
    # The list of nested configurations is a shape inside itself, and a CRD cannot describe what is in it.
    expected = {path: types[shape.type_name] for path, shape in model.items()}
    expected[".configurationOverrides.applicationConfiguration[].configurations[]"] = "object"

    for crd in provider_emr.crds("JobRun"):
        fields = fields_of(for_provider(crd))
        assert {path: schema["type"] for path, schema in fields.items() if path not in OURS} == expected
    assert model.keys() - set().union(*map(paths, REQUESTS.values())) == {".virtualClusterId"}


@pytest.mark.parametrize(
    "namespaced", [False, pytest.param(True, marks=pytest.mark.full)], ids=["cluster", "namespaced"]
)
def test_every_field_reaches_aws_as_it_is_written(lab, namespaced):
    lab.start_provider()
    for name, request in REQUESTS.items():
        draft = lab.draft(name, namespaced=namespaced, executionRoleArn=None, releaseLabel=None, jobDriver=None)
        ours = {"serialGroup": name, "timeout": "2h", "cancel": False}
        draft.having(spec={"forProvider": request | ours}).create().wait_for_state("RUNNING")

    for job, (name, request) in zip(lab.aws.jobs(), REQUESTS.items(), strict=True):
        added = {"name": name, "virtualClusterId": lab.cluster, "clientToken": job.request["clientToken"]}
        assert job.request == request | added


def test_a_refused_request_is_mended(lab):
    lab.start_provider()
    run = lab.submit(releaseLabel="emr-99", virtualClusterId="nosuchcluster")
    run.wait_for_problem("nosuchcluster")
    run.edit(virtualClusterId=lab.cluster, executionRoleArn="sales")
    run.wait_for_problem("executionRoleArn must match")
    run.edit(executionRoleArn=EVERY_FIELD["executionRoleArn"])
    run.wait_for_problem("Release emr-99 doesn't exist")
    assert run.condition("Ready")["reason"] == "Refused"

    run.edit(releaseLabel=RELEASE)

    assert [run.wait_for_state("RUNNING")] == lab.aws.started_jobs()
    assert run.condition("Synced")["status"] == "True"


@pytest.mark.full
def test_a_refusal_is_mended_in_iam_or_deleted(lab):
    lab.aws.enforce(Rules(denied_actions=["StartJobRun"]))
    lab.start_provider()
    run, deleted = lab.submit(), lab.submit("deleted")
    run.wait_for_problem("not authorized to perform emr-containers:StartJobRun")
    deleted.wait_for_reason("Ready", "Refused")

    deleted.delete()
    deleted.wait_until_gone()
    lab.aws.enforce(Rules())

    assert [run.wait_for_state("RUNNING")] == lab.aws.started_jobs()


@pytest.mark.full
def test_a_mistyped_external_name_is_mended(lab):
    job = lab.start_elsewhere("theirs")
    lab.start_provider()
    run = lab.draft().importing("0000000anotherjob00").create()
    run.wait_for_problem("AWS knows no job with the ID")

    run.patch(metadata={"annotations": {EXTERNAL_NAME: job}})

    assert (run.wait_for_state("RUNNING"), lab.aws.writes()) == (job, [])
    heading, row = (line.split() for line in lab.kube.kubectl("get", f"jobruns.{provider_emr.GROUP}").splitlines())
    columns = dict(zip(heading, row, strict=True))
    expected = {"SYNCED": "True", "READY": "True", "REASON": "Available", "STATE": "RUNNING", "JOB-ID": job}
    assert columns == expected | {"NAME": run.name, "AGE": columns["AGE"]}


def overrides(*configurations):
    return {"configurationOverrides": {"applicationConfiguration": list(configurations)}}


DEFAULTS, _ = EVERY_FIELD["configurationOverrides"]["applicationConfiguration"]
EDITS: list[Object] = [
    {"region": "eu-west-2"},
    {"virtualClusterId": "another"},
    {"serialGroup": "another"},
    {"executionRoleArn": f"arn:aws:iam::{ACCOUNT}:role/another"},
    {"releaseLabel": "emr-6.15.0-latest"},
    {"jobDriver": {"sparkSubmitJobDriver": {"entryPointArguments": ["another"]}}},
    SQL,
    {"configurationOverrides": {"monitoringConfiguration": {"managedLogs": {"allowAWSToRetainLogs": "DISABLED"}}}},
    overrides(environment(), DEFAULTS),
    overrides(DEFAULTS, environment(value="3.12")),
    overrides(DEFAULTS, environment(inner="another")),
    overrides(DEFAULTS, environment() | {"configurations": [{"classification": "export"}]}),
    overrides(DEFAULTS, environment() | {"configurations": []}),
    {"retryPolicyConfiguration": {"maxAttempts": 4}},
    {"tags": {"another": "tag"}},
    {"jobTemplateId": "another"},
    {"jobTemplateParameters": {"Day": "another"}},
]


def admitted(lab, run, edits):
    """Those that the API server would take."""

    def is_admitted(edit):
        try:
            lab.kube.patch(run.manifest, {"spec": {"forProvider": edit}}, dry_run=True)
        except Refused as refusal:
            assert f"spec.forProvider.{next(iter(edit))}: Forbidden: {FROZEN}" in str(refusal)
            return False
        return True

    return [edit for edit in edits if is_admitted(edit)]


@pytest.mark.parametrize(
    "namespaced", [pytest.param(False, marks=pytest.mark.full), True], ids=["cluster", "namespaced"]
)
def test_the_request_of_a_started_job_is_frozen(lab, namespaced):
    schema = for_provider(provider_emr.crds("JobRun")[namespaced])
    assert {field for edit in EDITS for field in edit} == schema["properties"].keys() - {"timeout", "cancel"}
    removals = [{field: None} for field in (*EVERY_FIELD, "serialGroup")]
    additions = [{"serialGroup": "new"}, {"tags": {"new": "tag"}}, overrides(DEFAULTS)]
    free = [{"timeout": "1h"}, {"cancel": True}, EVERY_FIELD]
    run = lab.submit("every-field", namespaced=namespaced, serialGroup="sales", **EVERY_FIELD)
    plain = lab.submit("plain", namespaced=namespaced)
    assert admitted(lab, run, EDITS + removals) == EDITS + removals

    lab.start_provider()
    run.wait_for_state("RUNNING")
    plain.wait_for_state("RUNNING")

    assert admitted(lab, run, EDITS + removals + free) == free
    assert admitted(lab, plain, additions) == []


@pytest.mark.full
def test_the_request_is_frozen_before_the_call_is_made(lab):
    lab.start_provider()
    lab.aws.inject(hold := emr.held_before(takes_effect=True))
    run = lab.submit()

    lab.aws.wait_until_struck(hold)

    assert admitted(lab, run, [{"releaseLabel": "emr-6.15.0-latest"}]) == []


@pytest.mark.full
def test_a_refusal_does_not_thaw_a_request_whose_earlier_try_had_no_answer(lab):
    lab.start_provider()
    lab.aws.inject(emr.lost_request(), emr.refusal("The role is not valid.", times=100))
    run = lab.submit()

    run.wait_for_problem("The role is not valid")

    assert admitted(lab, run, [{"virtualClusterId": "another"}]) == []


@pytest.mark.full
def test_an_edit_just_after_a_restore_does_not_move_the_run(lab):
    """No status says then that the request is frozen."""
    provider = lab.start_provider()
    lab.aws.inject(hold := emr.held_after())
    run = lab.submit()
    lab.aws.wait_until_struck(hold)

    provider.kill()
    run.restore(with_annotations=True)
    run.edit(virtualClusterId=lab.aws.create_virtual_cluster())
    provider.start()

    assert [run.wait_for_state("RUNNING")] == lab.aws.started_jobs()


@pytest.mark.full
def test_the_api_server_refuses_what_the_schema_can_tell(lab):
    lab.kube.create(lab.draft("n" * 64).manifest, dry_run=True)
    both = {"sparkSqlJobDriver": {"entryPoint": "s3://sales-code/report.sql"}}
    for draft, words in [
        (lab.draft("n" * 65), "at most 64 characters"),
        (lab.draft(jobDriver=both), "either sparkSubmitJobDriver or sparkSqlJobDriver"),
        (lab.draft(timeout="2 hours"), "spec.forProvider.timeout"),
        (lab.draft(timeout="0s"), "spec.forProvider.timeout"),
        (lab.draft(region=None), "spec.forProvider.region: Required"),
        (lab.draft(clientToken="mine"), "unknown field"),
    ]:
        with pytest.raises(Refused, match=words):
            draft.create()


def test_a_malformed_job_run_says_what_to_fix_and_stops_no_other(lab):
    def nested(**configuration):
        return overrides({"classification": "spark-env", "configurations": [configuration]})

    number = lab.submit("number", **nested(classification="export", properties={"WORKERS": 4}))
    unknown = lab.submit("unknown", namespaced=True, **nested(classification="export", propertys={}))
    nameless = lab.submit("nameless", **nested(properties={}))
    damaged = lab.draft("damaged").having(metadata={"annotations": {f"{provider_emr.GROUP}/intent": "{"}}).create()
    # The provider meets those in its first listing, and this one in its watch.
    lab.start_provider()
    assert "configurations[0].properties.WORKERS` must be a string" in number.wait_for_problem()
    unconfigured = lab.draft("unconfigured").using("absent").create()

    assert "configurations[0].propertys` is not a field" in unknown.wait_for_problem()
    assert "missing field `classification`" in nameless.wait_for_problem()
    assert f"`{provider_emr.GROUP}/intent` cannot be read" in damaged.wait_for_problem()
    assert "ProviderConfig `absent`" in unconfigured.wait_for_problem("does not exist")
    assert [lab.submit("sound").wait_for_state("RUNNING")] == lab.aws.started_jobs()

    number.edit(**nested(classification="export", properties={"WORKERS": "4"}))
    number.wait_for_state("RUNNING")
    for run in unknown, nameless, damaged, unconfigured:
        run.delete()
        run.wait_until_gone()
    assert len(lab.aws.calls("StartJobRun")) == 2
