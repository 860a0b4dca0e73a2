"""Small claims that once went wrong in silence. Each file begins with the result that it should have."""

import json

import pytest

from harness.clusters import cluster_in
from harness.iam import Role, verdicts
from harness.manifests import UNRESTRICTED, merged, read_one, with_jobs_on
from harness.paths import OUTSIDE
from harness.plans import Plan, findings

ARGUMENT, CONF = "spec.jobParams.sparkEntryPointArgs", "spec.jobParams.sparkConf"
KEY = "arn:aws:kms:eu-west-1:111122223333:key/7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843"
GLUE, LOGS = "arn:aws:glue:eu-west-1", "arn:aws:logs:eu-west-1"

FINDINGS = {
    "01": [],
    "02": [f"Warn ungranted-service {CONF}[spark.hadoop.hive.metastore.glue.catalogid]"],
    "03": [f"Warn ungranted-service {CONF}[spark.hadoop.hive.metastore.client.factory.class]"],
    "04": [],
    "05": [
        f"Warn ungranted-argument {CONF}[spark.sql.catalog.lake.warehouse]",
        f"Warn ungranted-argument {ARGUMENT}[1]",
    ],
    "06": ["Warn ungranted-argument spec.steps[0].args[2]", "Warn ungranted-argument spec.steps[0].args[4]"],
    "07": [],
    "08": ["Block unsupported-release spec.jobParams.maxAttempts", "Warn fallback-release spec.jobParams.release"],
    "09": ["Block step-invalid spec.steps[0].args[0]"],
    "10": ["Warn dropped-argument spec.steps[0].args[3]", "Warn dropped-argument spec.steps[0].args[5]"],
    "11": [],
    "12": [],
    "13": [],
    "14": [],
    "15": [],
    "16": ["Warn not-a-bucket spec.access.read[0]", "Warn not-a-bucket spec.access.read[1]"],
    "17": [
        f"Warn plain-password {CONF}[spark.driver.extraJavaOptions]",
        f"Warn ungranted-argument {CONF}[spark.driver.extraJavaOptions]",
        f"Warn ungranted-argument {ARGUMENT}[0]",
    ],
}


def claim(number, **spec):
    (path,) = (OUTSIDE / "faults").glob(f"{number}-*.yaml")
    return merged(read_one(path), {"spec": spec})


def found(claim, data=UNRESTRICTED):
    return [f"{each['level']} {each['check']} {each['field']}" for each in findings(claim, data)]


@pytest.mark.parametrize("number", FINDINGS)
def test_each_has_the_findings_that_it_should(number):
    assert found(claim(number)) == FINDINGS[number]


@pytest.mark.parametrize(
    ("number", "field"), [("14", "configurationOverrides.monitoringConfiguration"), ("15", "sparkEntryPoint")]
)
def test_what_provider_aws_cannot_send_is_blocked_with_provider_emr_as_the_fix(number, field):
    data = with_jobs_on("Contrib")

    assert found(claim(number), data) == [f"Block unsupported-field spec.jobParams.{field}"]
    assert "provider-emr" in findings(claim(number), data)[0]["message"]


@pytest.mark.parametrize(
    ("number", "spec", "action", "resource", "context"),
    [
        ("01", {}, "s3:ListBucket", "arn:aws:s3:::sales-lake", {"s3:prefix": "orders"}),
        ("01", {}, "s3:ListBucket", "arn:aws:s3:::sales-lake", {"s3:prefix": "orders_$folder$"}),
        (
            "02",
            {"access": {"glue": {"read": ["444455556666:orders"]}}},
            "glue:GetTable",
            f"{GLUE}:444455556666:table/orders/lines",
            {},
        ),
        ("04", {}, "glue:GetDatabase", f"{GLUE}:111122223333:database/global_temp", {}),
        ("05", {}, "s3:PutObject", "arn:aws:s3:::sales-jobs/uploads/spark-upload-1/a.jar", {}),
        ("07", {}, "kms:GenerateDataKey", KEY, {}),
        ("14", {}, "s3:PutObject", "arn:aws:s3:::sales-logs/runs/stdout.gz", {}),
        ("14", {}, "logs:PutLogEvents", f"{LOGS}:111122223333:log-group:/sales/spark:log-stream:stdout", {}),
    ],
)
def test_each_has_the_grant_that_it_should(number, spec, action, resource, context):
    role = Role.of(claim(number, **spec), UNRESTRICTED)

    assert verdicts([role.calls(action, resource, context)]) == ["Allowed"]


@pytest.mark.parametrize(
    ("number", "names"), [("06", ["sales-raw", "sales-marts"]), ("16", ["s3alias", "--x-s3"]), ("17", ["sales-conf"])]
)
def test_what_gets_a_warning_gets_no_grant(number, names):
    policies = json.dumps(Plan.of(claim(number), UNRESTRICTED).parameters("Policy"))

    assert "s3:PutObject" in policies
    assert [name for name in names if name in policies] == []


def test_a_step_in_one_string_passes_once_each_word_has_its_own_entry():
    (step,) = claim("09")["spec"]["steps"]

    assert found(claim("09", steps=[step | {"args": step["args"][0].split()}])) == []


def test_arguments_that_may_be_dropped_are_passed_on_as_they_are():
    (step,) = [text for key, text in Plan.of(claim("10"), UNRESTRICTED).templates().items() if key.startswith("step")]

    sent = json.loads(step)["Resources"]["Step"]["Properties"]["HadoopJarStep"]["Args"]
    assert sent == claim("10")["spec"]["steps"][0]["args"]


def test_six_instance_types_give_every_fleet_an_allocation_strategy():
    instances = cluster_in(Plan.of(claim("11"), UNRESTRICTED).templates()["cluster-1"])["Instances"]

    for fleet in ("MasterInstanceFleet", "CoreInstanceFleet"):
        assert instances[fleet]["LaunchSpecifications"]["OnDemandSpecification"]["AllocationStrategy"] == "lowest-price"


def test_a_key_that_is_not_declared_gets_a_warning():
    field = f"{CONF}[spark.hadoop.fs.s3.serverSideEncryption.kms.keyId]"

    assert found(claim("07", access=None)) == [f"Warn ungranted-service {field}"]
