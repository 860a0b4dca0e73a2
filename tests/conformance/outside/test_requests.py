"""StartJobRun requests with the mix of features of public ones, as claims: every warning is true, and can be ended."""

import json

import pytest

from harness.manifests import UNRESTRICTED, manifest, merged
from harness.paths import OUTSIDE
from harness.plans import Plan, findings

REQUESTS = {path.stem: json.loads(path.read_text()) for path in sorted((OUTSIDE / "requests").glob("*.json"))}
ROLE = "arn:aws:iam::444455556666:role/lake-writer"
DEFAULTS = {"awsAccountID": "111122223333", "eksOIDC": "oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B"}
ANYTHING = ["s3", "policyArns", "virtualClusterIds", "assumeRoleArns", "logGroups"]
ALLOW = {"namespaces": ["harbour"], "mode": "ReadWrite", "glueDatabases": ["*", "*:*"]} | dict.fromkeys(ANYTHING, ["*"])
OWN_CATALOG = "catalog of the job's own account"
FLEET = {"write": ["fleet"]}

# The words that pick out each grant that a request lacks, and the `access` that gives them all.
LACKING = {
    "03": ([OWN_CATALOG], {"glue": FLEET}),
    "04": (
        ["no grant covers `s3://harbour-raw/ais/Calls/", "`--sink` seems to write to `s3://harbour-lake/calls/`"],
        {"read": ["s3://harbour-raw/ais/"], "write": ["s3://harbour-lake/calls/"]},
    ),
    "10": (["catalog of account `444455556666`"], {"glue": {"read": ["444455556666:customs"]}}),
    "12": (
        [OWN_CATALOG, "`--target-base-path` seems to write", "covers `s3://harbour-code/conf/"],
        {"read": ["s3://harbour-code/conf/"], "write": ["s3://harbour-lake/streams/"], "glue": FLEET},
    ),
    "13": (
        [OWN_CATALOG, "needs a table in DynamoDB", "the warehouse `s3://harbour-lake/warehouse/`"],
        {
            "write": ["s3://harbour-lake/warehouse/fleet.db/"],
            "glue": FLEET,
            "policyArns": ["arn:aws:iam::111122223333:policy/fleet-locks"],
        },
    ),
    "14": (
        [OWN_CATALOG, f"assumes the role `{ROLE}`", "the warehouse `s3://harbour-code/tables`"],
        {"write": ["s3://harbour-code/"], "glue": FLEET, "assumeRoleArns": [ROLE]},
    ),
    "15": (
        [OWN_CATALOG, "the warehouse `s3://harbour-code/warehouse/`"],
        {"read": ["s3://harbour-code/warehouse/"], "glue": FLEET},
    ),
}
# The mistakes that no grant mends.
MISTAKES = {
    "03": ["ignores `spark.executors.instances`", "ignores `spark.executors.memory`"],
    "14": ["`spark.driver.extraJavaOptions` holds a secret"],
}


def as_claim(request):
    (driver,) = request["jobDriver"].values()
    params = {
        "virtualClusterId": request["virtualClusterId"],
        "release": request["releaseLabel"],
        "sparkEntryPoint": driver["entryPoint"],
        "sparkEntryPointArgs": driver.get("entryPointArguments"),
        "passOutputUri": False,
        "sparkSubmitParameters": driver.get("sparkSubmitParameters") or driver.get("sparkSqlParameters"),
        "configurationOverrides": request.get("configurationOverrides"),
        "maxAttempts": request.get("retryPolicyConfiguration", {}).get("maxAttempts"),
    }
    spec = {"resourceConfig": {"region": "eu-west-1"}, "jobParams": params}
    return manifest("awsblueprints.io/v1alpha1", "EMRContainer", "job", metadata={"namespace": "harbour"}, spec=spec)


def said(claim, settings, expected):
    """Each finding, as the entry of `expected` that is in its message, or else whole."""
    messages = [each["message"] for each in findings(claim, settings)]
    return sorted(next((words for words in expected if words in message), message) for message in messages)


def test_there_is_a_request_for_every_entry():
    assert LACKING.keys() | MISTAKES.keys() < REQUESTS.keys()


@pytest.mark.parametrize("number", REQUESTS)
def test_a_request_is_warned_of_what_it_lacks_and_of_nothing_else(number):
    lacking, _ = LACKING.get(number, ([], {}))
    expected = sorted(lacking + MISTAKES.get(number, []))

    assert said(as_claim(REQUESTS[number]), {"defaults": DEFAULTS} | UNRESTRICTED, expected) == expected


@pytest.mark.parametrize("number", LACKING)
def test_the_fields_that_the_warnings_name_end_them(number):
    claim = merged(as_claim(REQUESTS[number]), {"spec": {"access": LACKING[number][1]}})
    expected = sorted(MISTAKES.get(number, []))

    assert said(claim, {"defaults": DEFAULTS, "guardrails": {"allow": [ALLOW]}}, expected) == expected


@pytest.mark.parametrize("number", REQUESTS)
def test_its_job_run_has_the_requests_driver_and_overrides(number):
    request = REQUESTS[number]

    plan = Plan.of(as_claim(request), {"defaults": DEFAULTS} | UNRESTRICTED)

    (run,) = plan.parameters("JobRun").values()
    assert run["jobDriver"].keys() == request["jobDriver"].keys()
    # One request holds a secret, which `plan` does not print.
    shown = json.dumps(request.get("configurationOverrides")).replace("Key=dummy-value", "Key=[hidden]")
    assert run.get("configurationOverrides") == json.loads(shown)
