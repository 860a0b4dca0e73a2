"""The judge of the providers' calls can fail. It is given calls that are written here."""

import pytest

from harness.aws import ACCOUNT, Call
from harness.call_judge import Caller, judge
from harness.manifests import merged
from harness.settings_history import Version

NAME = "orders-x7k2p-b77a064776aa"
BOUNDARY = f"arn:aws:iam::{ACCOUNT}:policy/platform-boundary"
SETTINGS = {"guardrails": {"permissionsBoundaryArn": BOUNDARY, "rolePath": "/data/"}}
ELSEWHERE = merged(SETTINGS, {"guardrails": {"rolePath": "/spark/"}})


def iam(action, time=10, agent="aws-sdk-go-v2/1.32.7", status=200, **parameters):
    return Call("iam", action, "/", {"RoleName": NAME, **parameters}, status, time=time, agent=agent)


def create(**changes):
    return iam("CreateRole", **{"Path": "/data/", "PermissionsBoundary": BOUNDARY} | changes)


def faults(calls, *versions):
    history = [Version("settings", time, data) for time, data in versions or [(0, SETTINGS)]]
    return sorted(judge([Caller("caller", calls, history)]).faults)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (create(Path="/"), "iam:CreateRole"),
        (iam("DeleteRolePermissionsBoundary"), "iam:DeleteRolePermissionsBoundary"),
        (iam("GetRole", agent="aws-sdk-rust/1.3"), "provider-emr"),
        (iam("GetRole", agent="curl/8.0"), "no provider has the User-Agent"),
        (Call("s3", "GetBucket", f"/{NAME}/part-0", {}, agent="aws-sdk-go-v2/1.32.7"), "no known action and resource"),
    ],
    ids=["outside-the-path", "no-such-right", "another-providers", "unknown-caller", "unknown-call"],
)
def test_one_wrong_call_is_one_fault(call, words):
    (fault,) = faults([iam("GetRole", status=404), create(), iam("AttachRolePolicy"), call])
    assert words in fault


@pytest.mark.parametrize("action", ["DescribeCluster", "ListSteps"])
def test_provider_emr_may_read_a_cluster_only_under_settings_that_have_clusters(action):
    call = Call("elasticmapreduce", action, "/", {"ClusterId": "j-1"}, region="eu-west-1", agent="aws-sdk-rust/1.3")
    with_clusters = merged(
        SETTINGS, {"guardrails": {"allow": [{"namespaces": ["*"], "subnetIds": ["subnet-0a1b2c3d"]}]}}
    )
    (fault,) = faults([call])
    assert f"elasticmapreduce:{action}" in fault
    assert not faults([call], (0, with_clusters))


def test_settings_that_were_gone_or_yet_to_come_excuse_nothing():
    assert faults([create()], (0, SETTINGS), (5, ELSEWHERE))
    assert faults([create(), iam("GetRole", time=20)], (0, ELSEWHERE), (15, SETTINGS))
    assert faults([create()], (0, {"guardrails": {"unknown": True}}))
    assert not faults([create(), iam("DeleteRole", time=20)], (0, SETTINGS), (15, ELSEWHERE))
