"""What IAM is asked when a recorded call reaches AWS, by AWS's Service Authorization Reference."""

import re

from harness.aws import Call
from harness.provider_policies import Request

BOUNDARY = "iam:PermissionsBoundary"
PASSED_TO = "iam:PassedToService"

# The stand-in names a call to S3 after its method and its query.
_S3_READS = {
    "Accelerate": "AccelerateConfiguration",
    "Cors": "BucketCORS",
    "Encryption": "EncryptionConfiguration",
    "Lifecycle": "LifecycleConfiguration",
    "Object-lock": "BucketObjectLockConfiguration",
    "Replication": "ReplicationConfiguration",
    **{name: f"Bucket{name}" for name in "Logging Notification Policy RequestPayment Versioning Website".split()},
    **{name: f"Bucket{name}" for name in "OwnershipControls PublicAccessBlock Tagging".split()},
}
_S3_ACTIONS = {
    **{f"GetBucket{part}": [f"Get{name}"] for part, name in _S3_READS.items()},
    # Deleting one of these settings takes the right to put it.
    **{
        f"{verb}Bucket{part}": [f"Put{_S3_READS[part]}"]
        for part in ("Encryption", "OwnershipControls", "PublicAccessBlock", "Tagging")
        for verb in ("Put", "Delete")
    },
    "HeadBucket": ["ListBucket"],
    # provider-aws sends the ownership in a header, which is not recorded.
    "CreateBucket": ["CreateBucket", "PutBucketOwnershipControls"],
    "DeleteBucket": ["DeleteBucket"],
}
# The actions on a role for which IAM gives the role's present boundary as a condition key.
_SHOW_THE_BOUNDARY = {
    *("AttachRolePolicy", "DeleteRole", "DeleteRolePermissionsBoundary", "DetachRolePolicy", "GetRole"),
    *("UpdateAssumeRolePolicy", "UpdateRole"),
}


class Unmapped(Exception):
    """Nothing here says what that call needs."""


class Translator:
    """Takes one caller's calls in their order, since a call names a role without its path or its boundary."""

    def __init__(self) -> None:
        # Each of these is by a name such as `role/etl`.
        self._arns: dict[str, str] = {}
        self._boundaries: dict[str, str] = {}

    def requests(self, call: Call) -> list[Request]:
        match call.service, call.action:
            # The first needs no right. The second is for a ProviderConfig, which the settings do not describe.
            case "sts", "GetCallerIdentity" | "AssumeRole":
                return []
            case "iam", _:
                return self._of_iam(call)
            case "s3", action if action in _S3_ACTIONS and re.fullmatch(r"/[^/]+/?", call.path):
                return [Request(f"s3:{each}", f"arn:aws:s3:::{call.path.strip('/')}") for each in _S3_ACTIONS[action]]
            case "emr-containers", _ if call.path.startswith("/virtualclusters"):
                return _of_emr(call)
            case "emr-containers", _ if call.path.startswith("/tags/"):
                return [Request(f"emr-containers:{call.action}", call.path.removeprefix("/tags/"))]
            case "elasticmapreduce", "DescribeCluster" | "ListSteps":
                arn = f"arn:aws:elasticmapreduce:{call.region}:{call.account}:cluster/{call.parameters['ClusterId']}"
                return [Request(f"elasticmapreduce:{call.action}", arn)]
        raise Unmapped

    def _of_iam(self, call: Call) -> list[Request]:
        given, action = call.parameters, f"iam:{call.action}"
        kind = next((each for each in ("InstanceProfile", "Role", "Policy") if f"{each}Name" in given), None)
        if not kind:
            if "PolicyArn" not in given:
                raise Unmapped
            return [Request(action, given["PolicyArn"])]

        resource_type = "instance-profile" if kind == "InstanceProfile" else kind.lower()
        name = f"{resource_type}/{given[f'{kind}Name']}"
        if is_create := call.action == f"Create{kind}":
            arn = f"arn:aws:iam::{call.account}:{resource_type}{given.get('Path', '/')}{given[f'{kind}Name']}"
        else:
            arn = self._arn(call, name)

        if sets_boundary := call.action in ("CreateRole", "PutRolePermissionsBoundary"):
            boundary = given.get("PermissionsBoundary", "")
        else:
            boundary = self._boundaries.get(name, "") if call.action in _SHOW_THE_BOUNDARY else ""
        requests = [Request(action, arn, ((BOUNDARY, boundary),) if boundary else ())]
        if is_create and call.tags:
            requests.append(Request(f"iam:Tag{kind}", arn))
        if call.action == "AddRoleToInstanceProfile":
            role = self._arn(call, f"role/{given['RoleName']}")
            requests.append(Request("iam:PassRole", role, ((PASSED_TO, "ec2.amazonaws.com"),)))

        if is_create and not call.is_refused:
            self._arns[name] = arn
        if (sets_boundary or call.action == "DeleteRolePermissionsBoundary") and not call.is_refused:
            self._boundaries[name] = boundary if sets_boundary else ""
        return requests

    def _arn(self, call: Call, name: str) -> str:
        """IAM knows no path for what does not exist.

        A write that lost a race with the deletion fails either way, and is judged as if it had won.
        """
        pathless = f"arn:aws:iam::{call.account}:{name}"
        return pathless if call.status == 404 and not call.is_write else self._arns.get(name, pathless)


def _of_emr(call: Call) -> list[Request]:
    start = f"arn:aws:emr-containers:{call.region}:{call.account}:"
    arn, action = start + call.path.removesuffix("/jobruns"), f"emr-containers:{call.action}"
    match call.action:
        case "CreateVirtualCluster":
            requests, tagged = [Request(action, "*")], [f"{start}/virtualclusters/new"]
        # Only tests of provider-emr alone send these: a malformed role, or none because a job template has it.
        case "StartJobRun" if not call.parameters.get("executionRoleArn", "").startswith("arn:"):
            return []
        case "StartJobRun":
            role = call.parameters["executionRoleArn"]
            requests = [
                Request(action, arn, (("emr-containers:ExecutionRoleArn", role),)),
                Request("iam:PassRole", role, ((PASSED_TO, "pods.eks.amazonaws.com"),)),
            ]
            tagged = [arn, f"{arn}/jobruns/new"]
        case "CancelJobRun" | "DeleteVirtualCluster" | "DescribeJobRun" | "DescribeVirtualCluster" | "ListJobRuns":
            return [Request(action, arn)]
        case _:
            raise Unmapped
    return requests + [Request("emr-containers:TagResource", each) for each in tagged if call.tags]
