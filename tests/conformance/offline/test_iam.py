"""An IAM evaluator that we did not write judges the documents that the binary emits.

It says what the policy language means. The tests in `spark/` show which calls Spark makes.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from harness.iam import LISTED_ISSUER, OTHER_LISTED_ISSUER, Role, service_account, verdicts
from harness.manifests import Object, manifest, merged, read_one
from harness.paths import EXAMPLES, REPOSITORY

ALLOWED, DENIED = "Allowed", "ImplicitlyDenied"
ACCOUNT = "111122223333"
ISSUER = "oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E"
KEY = f"arn:aws:kms:eu-west-1:{ACCOUNT}:key/7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843"
SETTINGS = {"defaults": {"awsAccountID": ACCOUNT, "eksOIDC": ISSUER}}

CLAIMS: dict[str, Object] = {
    "plain": {},
    "a": {},
    "limited": {},
    "exact": {"access": {"write": ["s3://lake/sales/", "s3://lake/shared/rates/"]}},
    "services": {
        "jobParams": {"sparkConf": {"spark.hadoop.fs.s3a.encryption.key": KEY}},
        "access": {
            "kmsKeyArns": [KEY],
            "glue": {"read": ["444455556666:orders"]},
            "secretArns": [f"arn:aws:secretsmanager:eu-west-1:{ACCOUNT}:secret:sales/db-Ab12Cd"],
            "assumeRoleArns": [f"arn:aws:iam::{ACCOUNT}:role/lake-writer"],
        },
    },
    "options": {
        "jobParams": {
            "sparkEntryPointArgs": ["--input", "s3://hr-payroll/2026/"],
            "passOutputUri": False,
            "sparkSubmitParameters": "--jars s3://libs/a.jar,s3a://libs/b.jar --archives=s3://libs/env.tar.gz#env "
            '--conf "spark.kubernetes.driver.podTemplateFile=s3://libs/driver pod.yaml"',
            "sparkConf": {"spark.eventLog.dir": "s3a://logs/spark"},
        }
    },
    "logs": {
        "jobParams": {
            "configurationOverrides": {
                "monitoringConfiguration": {
                    "s3MonitoringConfiguration": {"logUri": "s3://sales-logs/runs", "encryptionKeyArn": KEY},
                    "cloudWatchMonitoringConfiguration": {"logGroupName": "/sales/etl", "logStreamNamePrefix": "day"},
                    "managedLogs": {"allowAWSToRetainLogs": "ENABLED", "encryptionKeyArn": KEY.replace("7d3f", "0000")},
                }
            }
        },
        "access": {},
    },
    "sample": {
        "jobParams": {"sparkEntryPoint": "s3://eu-west-1.elasticmapreduce/emr-containers/samples/wordcount/job.py"},
        "access": {"kmsKeyArns": [KEY]},
    },
    "text": {
        "outputUri": "s3://lake/out-*",
        "jobParams": {"sparkEntryPoint": "s3://sales-jobs/*.py"},
        "access": {
            "read": [
                f"s3://lake/{key}/" for key in ["*", "day=0?", "home/${aws:PrincipalAccount}", 'a","b', "größe/日本語"]
            ]
        },
    },
    "wide": {"access": {"read": [f"s3://source-{number}/tables/orders/" for number in range(60)]}},
    "china": {"resourceConfig": {"region": "cn-north-1"}},
}
SALES = {"namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://sales-jobs/"], "virtualClusterIds": ["*"]}
SERVICES = ["kmsKeyArns", "readSecretArns", "assumeRoleArns"]
GUARDRAILS = {
    "exact": {"allow": [SALES, SALES | {"s3": ["s3://lake/sales/", "s3://lake/shared/"]}]},
    "services": {"allow": [SALES | {"glueDatabases": ["*:*"]} | dict.fromkeys(SERVICES, ["*"])]},
    "logs": {"allow": [SALES | {"s3": ["s3://sales-*"], "kmsKeyArns": ["*"], "logGroups": ["/sales/*"]}]},
    "limited": {
        "rolePath": "/data/",
        "allow": [SALES | {"s3": ["s3://*"], "eksOIDCs": ["*"]}],
    },
}


@cache
def role(name: str, issuer: str | None = None) -> Role:
    if name == "revenue":
        folder = EXAMPLES / "data-access"
        return Role.of(read_one(folder / "claim.yaml"), read_one(folder / "settings.yaml")["data"])
    job = {"virtualClusterId": "p8d2f6h0j4l7n1s5u9w3a6c0e", "sparkEntryPoint": "s3://sales-jobs/job.py"}
    spec = merged({"resourceConfig": {"region": "eu-west-1"}, "jobParams": job}, CLAIMS[name] | {"eksOIDC": issuer})
    claim = manifest("awsblueprints.io/v1alpha1", "EMRContainer", name, metadata={"namespace": "sales"}, spec=spec)
    return Role.of(claim, merged(SETTINGS, {"guardrails": GUARDRAILS.get(name, {"unrestricted": True})}))


def read_table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("iam_requests.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = table.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            lines.append(line)
    return table


TABLE = read_table()


def simulation(caller: Role, line: str) -> Object:
    _, action, resource = line.split(maxsplit=2)
    context = {"aws:PrincipalAccount": ACCOUNT}
    if resource.startswith("s3://"):
        bucket, slash, key = resource.removeprefix("s3://").partition("/")
        bucket = str(caller.bucket if bucket == "OWN" else role("plain").bucket if bucket == "OTHERS" else bucket)
        if action == "s3:ListBucket" and slash:
            context["s3:prefix"], slash, key = key, "", ""
        resource = f"arn:aws:s3:::{bucket}{slash}{key}"
    return caller.calls(action, resource, context)


def disagreements(caller: Role, lines: list[str]) -> dict[str, str]:
    found = zip(lines, verdicts([simulation(caller, line) for line in lines]), strict=True)
    return {line: verdict for line, verdict in found if verdict != {"allow": ALLOWED, "deny": DENIED}[line.split()[0]]}


@pytest.mark.parametrize("name", TABLE)
def test_the_evaluator_agrees_with_the_table(name):
    assert disagreements(role(name), TABLE[name]) == {}


def test_the_wide_claim_needs_several_policies():
    assert len(role("wide").policies) > 1


def test_the_table_catches_text_that_became_a_wildcard():
    def unescaped(value):
        if isinstance(value, dict):
            return {key: unescaped(each) for key, each in value.items()}
        if isinstance(value, list):
            return [unescaped(each) for each in value]
        return value.replace("${*}", "*").replace("${?}", "?").replace("${$}", "$")

    caught = disagreements(replace(role("text"), policies=unescaped(role("text").policies)), TABLE["text"])

    assert {caught.get(line) for line in TABLE["text"] if line.startswith("deny") and line[-2:] != "/a"} == {ALLOWED}


@pytest.mark.parametrize("name", ["options", "limited"], ids=["no path", "a role path"])
def test_only_the_jobs_own_service_accounts_assume_its_role(name):
    def emr(part="driver", account=ACCOUNT, of=name):
        return service_account(part, account, role(of).name)

    def token(namespace="sales", account=None, issuer=LISTED_ISSUER, audience="sts.amazonaws.com", owner=ACCOUNT):
        subject = f"system:serviceaccount:{namespace}:{account or emr()}"
        context = {f"{issuer}:sub": subject, f"{issuer}:aud": audience}
        return role(name, LISTED_ISSUER).is_assumed_by(f"arn:aws:iam::{owner}:oidc-provider/{issuer}", context)

    table = {
        "the driver": (ALLOWED, token()),
        "an executor": (ALLOWED, token(account=emr("executor"))),
        "the submitter": (ALLOWED, token(account=emr("client"))),
        "another namespace": (DENIED, token(namespace="hr")),
        "a namespace that begins alike": (DENIED, token(namespace="sales-eu")),
        "another job in the namespace": (DENIED, token(account=emr(of="plain"))),
        "a longer name": (DENIED, token(account=emr() + "0")),
        "another account's job": (DENIED, token(account=emr(account="444455556666"))),
        "the default service account": (DENIED, token(account="default")),
        "another audience": (DENIED, token(audience="vault")),
        "another cluster": (DENIED, token(issuer=OTHER_LISTED_ISSUER)),
        "another account's provider": (DENIED, token(owner="444455556666")),
    }

    found = verdicts([request for _, request in table.values()])

    assert dict(zip(table, found, strict=True)) == {case: verdict for case, (verdict, _) in table.items()}


@pytest.mark.parametrize("start", ["", "https://", f"arn:aws:iam::{ACCOUNT}:oidc-provider/"])
def test_a_clusters_issuer_in_any_spelling_gives_the_trust_that_was_evaluated(start):
    evaluated = json.dumps(role("options", LISTED_ISSUER).trust)

    assert role("options", start + ISSUER).trust == json.loads(evaluated.replace(LISTED_ISSUER, ISSUER))


def test_the_manual_gives_the_length_of_the_shortest_service_account_name():
    name = service_account("driver", ACCOUNT, role("a").name)

    assert f"even a claim named `a` gets {len(name)} or more" in (REPOSITORY / "docs/reference/access.md").read_text()
