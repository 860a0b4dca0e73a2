"""What an allow-list lets a claim reach, as the manual puts it.

It shares no code with the function, and knows nothing of policies: it answers for one request at a time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from harness.composites import ACCOUNT
from harness.manifests import Object

SAMPLES = {"eu-west-1.elasticmapreduce", "us-west-2.elasticmapreduce"}
SERVICE_POLICY = "arn:aws:iam::aws:policy/service-role/AmazonEMRServicePolicy_v2"
# The databases that Spark looks up by itself.
LOOKUPS = {"default", "global_temp", "avro", "binaryfile", "csv", "delta", "json", "orc", "parquet", "text"}
MARKER = "_$folder$"
WITH_A_MODE = {"s3", "glueDatabases", "kmsKeyArns"}
WITH_DERIVED_NAMES = {"bucketNames", "policyArns", "roleArns", "assumeRoleArns"}

_DERIVED = re.compile(r"-([0-9a-f]{12})(-instance|-service)?(-\d)?$")
_READS = re.compile(r"s3:(Get|ListBucket).*|glue:(Batch)?Get.*|kms:Decrypt")
_OBJECT_ACTIONS = re.compile(
    r"s3:(GetObject(Version)?|PutObject|DeleteObject|AbortMultipartUpload|ListMultipartUploadParts)"
)
_GLUE_ACTIONS = re.compile(r"glue:((Batch)?Get.*|(Batch)?(Create|Update|Delete)(Table|Partition))")
_LOG_ACTIONS = re.compile(r"logs:(CreateLog(Group|Stream)|DescribeLogStreams|PutLogEvents)")
_KEY_ACTIONS = re.compile(
    r"kms:(Decrypt|DescribeKey|Encrypt|GenerateDataKey.*|ReEncrypt.*|(Create|List|Revoke)Grants?)"
)


class Request(NamedTuple):
    action: str
    resource: str
    # Of a listing.
    prefix: str | None = None

    @property
    def writes(self) -> bool:
        return self.action.startswith(("s3:", "glue:", "kms:")) and not _READS.fullmatch(self.action)


@dataclass(frozen=True)
class AllowList:
    """For the claim in `namespace` whose derived name is `own`, and whose role is in `account`."""

    entries: list[Object]
    namespace: str
    own: str = ""
    account: str = ACCOUNT

    def lists(self, name: str, value: str, write: bool = False) -> bool:
        """Whether a claim may name that value."""
        if name == "s3":
            bucket, _, key = value.partition("://")[2].partition("/")
            return self._covers(bucket, key, write)
        if name == "glueDatabases":
            account, _, database = value.rpartition(":")
            return any(fnmatchcase(database, each) for each in self._databases(account or self.account, write))
        if name == "instanceTypes" and not any(name in it for it in self.entries if applies(it, self.namespace)):
            return True
        return any(
            fnmatchcase(value, pattern) and (name not in WITH_DERIVED_NAMES or _spells(pattern, value))
            for _, pattern in self._patterns(name, write)
        )

    def attaches(self, role: str, policy: str) -> bool:
        return self.lists("policyArns", policy) or (role, policy) == (f"{self.own}-service", SERVICE_POLICY)

    def permits(self, role: str, request: Request) -> bool:
        action, arn, write = request.action, request.resource, request.writes
        if action == "logs:DescribeLogGroups":
            # IAM cannot keep this to one group, so any entry for log groups allows it.
            return any(self._patterns("logGroups", write))
        _, _, service, _, account, path = arn.split(":", 5)
        if _LOG_ACTIONS.fullmatch(action):
            return account == self.account and self.lists("logGroups", path.split(":")[1])
        if service == "s3":
            return self._permits_in_s3(request, *path.partition("/")[::2])
        if _GLUE_ACTIONS.fullmatch(action):
            database = [*path.split("/"), None][1]
            if database is None or (action == "glue:GetDatabase" and database in LOOKUPS):
                return any(self._databases(account, write))
            return self.lists("glueDatabases", f"{account}:{database}", write)
        if _KEY_ACTIONS.fullmatch(action):
            return self.lists("kmsKeyArns", arn, write)
        if action in ("secretsmanager:GetSecretValue", "secretsmanager:DescribeSecret"):
            return self.lists("secretArns" if role == f"{self.own}-service" else "readSecretArns", arn)
        if action == "iam:PassRole":
            spellings = arn, arn.replace(":role/", ":instance-profile/")
            return path == f"role/{self.own}-instance" or any(self.lists("roleArns", each) for each in spellings)
        return action == "sts:AssumeRole" and self.lists("assumeRoleArns", arn)

    def _permits_in_s3(self, request: Request, bucket: str, key: str) -> bool:
        # What Hadoop takes for the folder itself: the object of its name, and its marker.
        folder = (request.prefix or key).removesuffix(MARKER) + "/"
        showing = [keys for entry, keys in self._keys(bucket, False) if entry.get("listSiblings")]
        match request.action:
            case "s3:ListBucket" | "s3:ListBucketVersions":
                return self._covers(bucket, request.prefix or "") or any(fnmatchcase(folder, it) for it in showing)
            case "s3:ListBucketMultipartUploads":
                return self._covers(bucket, "") or bool(showing)
            case "s3:GetBucketLocation" | "s3:GetLifecycleConfiguration":
                return self._covers(bucket, "") or any(self._keys(bucket, False))
        return bool(_OBJECT_ACTIONS.fullmatch(request.action)) and self._covers(bucket, folder, request.writes)

    def _covers(self, bucket: str, start: str, write: bool = False) -> bool:
        """Every key that begins so."""
        if bucket == self.own or (bucket in SAMPLES and not write):
            return True
        return any(fnmatchcase(start, keys) for _, keys in self._keys(bucket, write))

    def _keys(self, bucket: str, write: bool) -> Iterator[tuple[Object, str]]:
        for entry, pattern in self._patterns("s3", write):
            buckets, _, keys = pattern.removeprefix("s3://").partition("/")
            if fnmatchcase(bucket, buckets) and _spells(buckets, bucket):
                yield entry, keys + ("*" if keys[-1:] in ("", "/", "*") else "/*")

    def _databases(self, account: str, write: bool) -> Iterator[str]:
        for _, pattern in self._patterns("glueDatabases", write):
            accounts, _, names = pattern.rpartition(":")
            if fnmatchcase(account, accounts or self.account):
                yield names

    def _patterns(self, name: str, write: bool) -> Iterator[tuple[Object, str]]:
        for entry in self.entries:
            is_too_weak = write and name in WITH_A_MODE and entry.get("mode") != "ReadWrite"
            if applies(entry, self.namespace) and not is_too_weak:
                yield from ((entry, pattern) for pattern in entry.get(name, []))


def applies(entry: Object, namespace: str) -> bool:
    return any(fnmatchcase(namespace, each) for each in entry["namespaces"])


def _spells(pattern: str, name: str) -> bool:
    """A derived name is matched only by its own digits, unless they are the platform's account."""
    derived = _DERIVED.search(name)
    return not derived or derived[1] == ACCOUNT or derived[1] in pattern
