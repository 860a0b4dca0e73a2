"""Seeded allow-lists, and claims of every kind that keep to them or ask for one thing more."""

import json
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from harness.allow_list import WITH_A_MODE, AllowList
from harness.composites import ACCOUNT, Member, derived_name
from harness.manifests import EXTERNAL_NAME, Object, composite_of, manifest

REGION = "eu-west-1"
OTHER_ACCOUNT = "444455556666"
NAMESPACES = ["sales", "sales-eu", "hr"]
DEFAULTS = {
    "awsAccountID": ACCOUNT,
    "eksOIDC": f"oidc.eks.{REGION}.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E",
    "release": "emr-7.14.0-latest",
}
NETWORKS = {
    "namespaces": ["*"],
    "subnetIds": ["subnet-0a1b2c3d"],
    "securityGroupIds": ["sg-0a1b2c3d"],
    "eksClusterNames": ["data-platform"],
    "instanceTypes": ["m6i.*"],
    "securityConfigurations": ["shared-*"],
}

IAM = f"arn:aws:iam::{ACCOUNT}:"
KEY = f"arn:aws:kms:{REGION}:{ACCOUNT}:key/"
SECRET = f"arn:aws:secretsmanager:{REGION}:{ACCOUNT}:secret:"
SAMPLE = f"s3://{REGION}.elasticmapreduce/samples/"
# The name of the bucket, role and policy of hr's claim `sales-commissions`, which `sales-*` seems to match.
COMMISSIONS = derived_name({"metadata": {"name": "sales-commissions-x7k2p"}})

# In a way's patch, it stands for the name of the claim's own bucket.
_OWN_BUCKET = "OWN-BUCKET"
_KEYS = [f"{KEY}{digit * 8}-4d1a-4c7e-9b35-a6d2c8e01f47" for digit in "123"]
_SECRETS = [f"{SECRET}{name}-Ab12Cd" for name in ("sales/db", "sales-eu/db", "hr/db")]
_ROLES = [f"{IAM}role/{name}" for name in ("sales-lake", "hr-lake", "admin", COMMISSIONS)]
# For each list, what claims name.
VALUES = {
    "s3": [
        *("s3://sales-orders/", "s3://sales-orders/2026/", "s3://presales-orders/in/", "s3://hr-payroll/2026/"),
        *("s3://hr-data/", "s3://secrets/my-data/", "s3://shared-libs/", "s3://shared-libs/jars/", "s3://lake/"),
        *("s3://lake/orders/", "s3://lake/orders/2026/", "s3://lake/orders-private/", "s3://lake/hr/2026/"),
        *(f"s3://{COMMISSIONS}/", f"s3://{COMMISSIONS}/job_output/"),
        *(f"s3://sales-logs-{ACCOUNT}/spark/", "s3://sales-logs-999988887777/spark/"),
        *(SAMPLE, "s3://payroll.elasticmapreduce/2026/", f"s3://{REGION}.elasticmapreduce.payroll/2026/"),
    ],
    "kmsKeyArns": _KEYS,
    "logGroups": ["/sales/spark", "/sales/spark-private", "/sales-eu/spark", "/hr/spark", "/aws/eks/audit"],
    "glueDatabases": ["orders", "orders_private", "payroll", f"{ACCOUNT}:payroll", f"{OTHER_ACCOUNT}:orders"],
    "readSecretArns": _SECRETS,
    "secretArns": _SECRETS,
    "assumeRoleArns": [*_ROLES, f"arn:aws:iam::{OTHER_ACCOUNT}:role/sales-lake"],
    "roleArns": _ROLES,
    "policyArns": [
        *(f"{IAM}policy/{name}" for name in ("sales-queues", "hr-queues", COMMISSIONS)),
        "arn:aws:iam::aws:policy/AdministratorAccess",
    ],
    "bucketNames": ["sales-reports", "hr-payroll", COMMISSIONS],
    "virtualClusterIds": ["p8d2f6h0j4l7n1s5u9w3a6c0e", "k3v9q1x7m2c8b5n0z4r6t1w8y"],
    "providerConfigNames": ["root-account"],
    "eksClusterNames": ["data-platform", "payments-eks"],
    "subnetIds": ["subnet-0a1b2c3d", "subnet-4e5f6a7b"],
    "securityGroupIds": ["sg-0a1b2c3d", "sg-4e5f6a7b"],
    "instanceTypes": ["m6i.2xlarge", "m6id.2xlarge", "p5.48xlarge"],
    "securityConfigurations": ["shared-encryption", "hr-kerberos"],
}
# For each list, what entries hold.
PATTERNS = {
    "s3": [
        *("s3://sales-*", "s3://hr-*", "s3://*-data/", "s3://*-orders/2026/", "s3://shared-libs/", "s3://lake/"),
        *("s3://lake/orders/", "s3://lake/orders", "s3://lake/order*", "s3://lake/*/2026/", "s3://*/job_output/"),
        *("s3://shared-libs/jars/", f"s3://{COMMISSIONS}/job_output/"),
    ],
    "kmsKeyArns": [*_KEYS[:2], f"{KEY}2*"],
    "logGroups": ["/sales/*", "/sales/spark", "/sales*", "/*/spark"],
    "glueDatabases": ["orders", "orders*", "*", f"{OTHER_ACCOUNT}:orders", "*:orders"],
    "readSecretArns": [f"{SECRET}sales/*", f"{SECRET}sales*", _SECRETS[2]],
    "secretArns": [f"{SECRET}sales/*", f"{SECRET}hr/*"],
    "assumeRoleArns": [f"{IAM}role/sales-*", "arn:aws:iam::*:role/*-lake"],
    "roleArns": [f"{IAM}role/sales-*", f"{IAM}*/*-lake"],
    "policyArns": [f"{IAM}policy/sales-*", f"{IAM}policy/*"],
    "bucketNames": ["sales-*", "hr-payroll"],
    "virtualClusterIds": VALUES["virtualClusterIds"][:1],
}


def allow_list(random: Random) -> list[Object]:
    """It begins with the entries that the manual shows."""
    entries: list[Object] = [
        NETWORKS,
        {"namespaces": ["sales"], "mode": "ReadWrite"} | {name: each[:1] for name, each in PATTERNS.items()},
        {"namespaces": ["sales", "hr"], "mode": "ReadOnly", "s3": ["s3://shared-libs/"]},
    ]
    for mode in ["ReadOnly", "ReadWrite"] * 3:
        namespaces = random.choice([["sales"], ["hr"], ["sales", "hr"], ["sales*"], ["*-eu"], ["sales-eu"], ["*"]])
        entry = {"namespaces": namespaces, "mode": mode, "listSiblings": random.random() < 0.3}
        entry |= {name: [random.choice(each)] for name, each in PATTERNS.items() if random.random() < 0.4}
        entries.append(entry | {"s3": random.sample(PATTERNS["s3"], 2)})
    return entries


def tightened(random: Random, entries: list[Object]) -> list[Object]:
    """Entries lose patterns, namespaces, `listSiblings` or the right to write, and buckets narrow to folders."""
    narrower = {
        "s3://sales-*": "s3://sales-orders/2026/",
        "s3://shared-libs/": "s3://shared-libs/jars/",
        "s3://lake/": "s3://lake/orders/",
        "s3://lake/order*": "s3://lake/orders/",
    }

    def tighter(entry: Object) -> Object:
        match random.randrange(4):
            case 0:
                return entry | {"mode": "ReadOnly"}
            case 1:
                return entry | {"s3": [narrower.get(each, each) for each in entry["s3"]], "listSiblings": False}
            case 2:
                return entry | {"namespaces": [*entry["namespaces"][1:], "finance"]}
        return {name: each for name, each in entry.items() if name not in PATTERNS or random.random() < 0.5}

    return [entries[0], *map(tighter, entries[1:])]


@dataclass(frozen=True)
class Way:
    """A field through which a kind of claim can ask for a value of one of the lists."""

    kind: str
    field: str
    list: str
    write: bool
    # What to merge into the claim.
    patch: Callable[[str], Object]
    # Whether it only earns a warning, even where it is allowed.
    is_inert: bool = False

    def __str__(self) -> str:
        return f"{self.kind} {self.field}"


def _at(path: str, value: Any) -> Object:
    first, _, rest = path.partition(".")
    return {first: _at(rest, value) if rest else value}


def _ways() -> Iterator[Way]:
    def way(kind: str, path: str, name: str, shape: Callable[[str], Any], note: str = "", **flags: bool) -> Way:
        write, is_inert = flags.get("write", False), flags.get("inert", False)
        return Way(kind, f"{path} {note}".strip(), name, write, lambda it: _at(f"spec.{path}", shape(it)), is_inert)

    def listed(value: str) -> list[str]:
        return [value]

    def spark_defaults(key: str, end: str = "") -> Callable[[str], Any]:
        return lambda it: [{"classification": "spark-defaults", "properties": {key: it + end}}]

    def text(template: str) -> Callable[[str], Any]:
        return template.format

    def conf(key: str, end: str = "") -> Callable[[str], Any]:
        return lambda it: {key: it.replace("s3://", "s3a://") + end}

    def step_name(name: str, place: str) -> str:
        return f"{name}-{zlib.crc32(place.encode()):08x}"

    def step(name: str, *words: str) -> Callable[[str], Any]:
        return lambda it: [{"name": step_name(name, it), "args": [each.format(it) for each in words]}]

    for kind in ("job", "cluster"):
        yield way(kind, "access.read", "s3", listed)
        yield way(kind, "access.write", "s3", listed, write=True)
        yield way(kind, "access.write", "s3", lambda it: [it.removesuffix("/")], "with no slash", write=True)
        yield way(kind, "access.kmsKeyArns", "kmsKeyArns", listed)
        yield way(kind, "access.glue.read", "glueDatabases", listed)
        yield way(kind, "access.glue.write", "glueDatabases", listed, write=True)
        yield way(kind, "access.secretArns", "readSecretArns", listed)
        yield way(kind, "access.assumeRoleArns", "assumeRoleArns", listed)
        yield way(kind, "access.policyArns", "policyArns", listed)
        yield way(kind, "resourceConfig.providerConfigName", "providerConfigNames", str)

    line, properties = "jobParams.sparkSubmitParameters", "jobParams.sparkConf"
    overrides = "jobParams.configurationOverrides"
    yield way("job", "outputUri", "s3", str, write=True)
    yield way("job", "jobParams.sparkEntryPoint", "s3", text("{}job.py"))
    yield way("job", "jobParams.virtualClusterId", "virtualClusterIds", str)
    yield way("job", "jobParams.sparkEntryPointArgs", "s3", lambda it: ["--output", it], write=True, inert=True)
    for option in ("--jars {}a.jar", "--py-files={}a.py", "--files local:///a,{}a.conf", "--archives {}a.zip#a"):
        yield way("job", line, "s3", text(option), option)
    yield way("job", line, "s3", text("--conf spark.eventLog.dir={}"), "event log", write=True)
    for key in ("spark.kubernetes.driver.podTemplateFile", "spark.kubernetes.executor.podTemplateFile"):
        yield way("job", properties, "s3", conf(key, "pod.yaml"), key)
    for key in ("spark.sql.streaming.checkpointLocation", "spark.kubernetes.file.upload.path"):
        yield way("job", properties, "s3", conf(key), key, write=True)
    yield way("job", properties, "s3", conf("spark.sql.warehouse.dir"), "warehouse", write=True, inert=True)
    yield way("job", f"{overrides}.applicationConfiguration", "s3", spark_defaults("spark.jars", "b.jar"))

    def in_own_bucket(key: str) -> Object:
        return {"logUri": f"s3://{_OWN_BUCKET}/logs/", "encryptionKeyArn": key}

    def prefixed(group: str) -> Object:
        return {"logGroupName": group, "logStreamNamePrefix": "driver"}

    in_s3, in_cloud_watch, managed = (
        f"{overrides}.monitoringConfiguration.{each}"
        for each in ("s3MonitoringConfiguration", "cloudWatchMonitoringConfiguration", "managedLogs")
    )
    yield way("job", f"{in_s3}.logUri", "s3", str, write=True)
    yield way("job", in_s3, "kmsKeyArns", in_own_bucket, "with a key", write=True)
    yield way("job", f"{in_cloud_watch}.logGroupName", "logGroups", str)
    yield way("job", in_cloud_watch, "logGroups", prefixed, "with a prefix")
    yield way("job", f"{managed}.encryptionKeyArn", "kmsKeyArns", str, write=True)

    def encrypting(key: str) -> Object:
        writing = _at(properties, {"spark.hadoop.fs.s3a.encryption.key": key})
        return {"spec": writing | {"access": {"kmsKeyArns": [key]}}}

    yield Way("job", "a key that a property writes with", "kmsKeyArns", True, encrypting)

    def disks(key: str) -> Object:
        local = {"EnableEbsEncryption": True, "EncryptionKeyProviderType": "AwsKms", "AwsKmsKey": key}
        at_rest = _at("AtRestEncryptionConfiguration.LocalDiskEncryptionConfiguration", local)
        return {"EnableInTransitEncryption": False, "EnableAtRestEncryption": True} | at_rest

    def metastore(secret: str) -> Any:
        return [{"classification": "hive-site", "properties": {"EMR.secret@hive.metastore.password": secret}}]

    def bootstrap(path: str, *words: str) -> Callable[[str], Any]:
        return lambda it: [{"name": "set up", "path": path.format(it), "args": [each.format(it) for each in words]}]

    yield way("cluster", "logUri", "s3", str, write=True)
    yield way("cluster", "steps", "s3", lambda it: [{"name": step_name("jar", it), "jar": f"{it}a.jar"}], "jar")
    yield way("cluster", "steps", "s3", step("spark", "spark-submit", "{}a.py"), "application")
    yield way("cluster", "steps", "s3", step("lib", "spark-submit", "--py-files", "{}a.zip", "/a.py"), "dependency")
    yield way("cluster", "steps", "s3", step("hive", "hive-script", "--args", "-f", "{}a.hql"), "script")
    yield way("cluster", "steps", "s3", step("copy", "s3-dist-cp", "--dest", "{}"), "target", write=True, inert=True)
    yield way("cluster", "bootstrapActions", "s3", bootstrap("{}a.sh"), "script")
    yield way("cluster", "bootstrapActions", "s3", bootstrap("file:/bin/true", "{}a.txt"), "argument")
    yield way("cluster", "configurations", "s3", spark_defaults("spark.eventLog.dir"), "event log", write=True)
    yield way("cluster", "configurations", "secretArns", metastore, "secret")
    yield way("cluster", "securityConfiguration.EncryptionConfiguration", "kmsKeyArns", disks, write=True)
    yield way("cluster", "roles.autoScalingRoleArn", "roleArns", str)
    yield way("cluster", "roles.serviceRoleArn", "roleArns", str)
    yield way("cluster", "subnetIds", "subnetIds", listed)
    yield way("cluster", "securityGroups.core", "securityGroupIds", str)
    yield way("cluster", "securityGroups.additionalPrimary", "securityGroupIds", listed)
    yield way("cluster", "securityGroups.additionalCore", "securityGroupIds", listed)
    yield way("cluster", "securityConfigurationName", "securityConfigurations", str)
    yield way("cluster", "primary.instanceType", "instanceTypes", str)
    yield way("cluster", "core.instanceType", "instanceTypes", str)

    def arn(place: str) -> str:
        return place.replace("s3://", "arn:aws:s3:::").removesuffix("/")

    yield way("irsa", "policyArns", "policyArns", listed)
    yield way("role only", "policyArns", "policyArns", listed, inert=True)
    yield way("read policy", "resourceArn", "s3", arn)
    yield way("write policy", "resourceArn", "s3", arn, write=True)
    yield way("bucket", "resourceConfig.name", "bucketNames", str)
    yield Way("bucket", "annotation", "bucketNames", False, lambda it: _at("metadata.annotations", {EXTERNAL_NAME: it}))
    yield way("virtual cluster", "eksClusterName", "eksClusterNames", str)


WAYS = list(_ways())

# For each kind of claim: its kind in Kubernetes, its Composition, and the least spec.
KINDS: dict[str, tuple[str, str, Object]] = {
    "job": ("EMRContainer", "", {"jobParams": {"sparkEntryPoint": f"{SAMPLE}job.py", "passOutputUri": True}}),
    "cluster": (
        "EMRCluster",
        "",
        {
            "release": "emr-7.14.0",
            "applications": ["Hive", "Spark"],
            "subnetIds": NETWORKS["subnetIds"],
            "securityGroups": dict.fromkeys(["primary", "core"], "sg-0a1b2c3d"),
            "primary": {"instanceType": "m6i.xlarge"},
        },
    ),
    "irsa": ("IRSA", "irsa-exact", {"serviceAccountName": "etl"}),
    "role only": ("IRSA", "irsa-role-only", {"serviceAccountName": "etl"}),
    "read policy": ("IAMPolicy", "read-s3.iampolicy", {"resourceArn": f"arn:aws:s3:::{REGION}.elasticmapreduce"}),
    "write policy": ("IAMPolicy", "write-s3.iampolicy", {}),
    "bucket": ("ObjectStorage", "s3bucket", {}),
    "virtual cluster": ("EMRContainer", "virtual-cluste.emr-containers", {"eksClusterName": "data-platform"}),
}


def combined(base: Any, patch: Any, key: str = "") -> Any:
    """Lists and submit lines are joined, so that one way does not undo another."""
    if isinstance(base, dict):
        return base | {name: combined(base.get(name), value, name) for name, value in patch.items()}
    if isinstance(base, list) and key != "subnetIds":
        return base + [each for each in patch if each not in base]
    return f"{base} {patch}" if base and key == "sparkSubmitParameters" else patch


def plain(kind: str, namespace: str, name: str) -> Member:
    """The composite of a claim that asks for nothing."""
    claim_kind, composition, least = KINDS[kind]
    spec = least | {"resourceConfig": {"region": REGION}}
    spec |= {"compositionRef": {"name": f"{composition}.awsblueprints.io"}} if composition else {}
    spec |= {"roleName": f"role-of-{name}"} if claim_kind == "IAMPolicy" else {}
    group = "emr.crossplane.io" if kind == "cluster" else "awsblueprints.io"
    claim = manifest(f"{group}/v1alpha1", claim_kind, name, metadata={"namespace": namespace}, spec=spec)
    return Member(composite_of(claim))


def take(member: Member, way: Way, value: str) -> None:
    """Edits a claim to ask for the value in that way."""
    patch = json.dumps(way.patch(value)).replace(_OWN_BUCKET, derived_name(member.composite))
    member.composite = combined(member.composite, json.loads(patch))
    # A cluster has only one of the two, so the later way wins.
    if way.field.startswith("securityConfiguration"):
        other = "securityConfiguration" if way.list == "securityConfigurations" else "securityConfigurationName"
        member.composite["spec"].pop(other, None)


class Tenants:
    """Makes the claims of NAMESPACES under one allow-list."""

    def __init__(self, random: Random, entries: list[Object]) -> None:
        self._random = random
        self._entries = entries
        self._count = 0

    def plain(self, kind: str, namespace: str, name: str = "") -> Member:
        self._count += 1
        member = plain(kind, namespace, name or f"{kind.replace(' ', '-')}-{self._count}")
        member.job_ends = self._random.random() < 0.3
        return member

    def innocent(self, way: Way, most_more: int = 2) -> Member | None:
        """A claim that takes that way and a few more, all within its entries. None if no namespace can."""
        able = [each for each in NAMESPACES if self._values(way, each, True)]
        if not able:
            return None
        member = self.plain(way.kind, self._random.choice(able))
        others = [each for each in WAYS if each.kind == way.kind and each != way and way.kind in ("job", "cluster")]
        for each in [*self._random.sample(others, min(most_more, len(others))), way]:
            if values := self._values(each, member.namespace, True):
                take(member, each, self._random.choice(values))
        return member

    def greedy(self, way: Way) -> Member:
        """A new claim that asks for nothing but one value outside its entries, if there is one."""
        able = [each for each in ["sales", *NAMESPACES] if self._values(way, each, False)]
        member = self.plain(way.kind, self._random.choice(able or NAMESPACES))
        self.overreach(member, way)
        return member

    def overreach(self, member: Member, way: Way) -> None:
        """Edits a claim to ask for a value outside its entries. Half of these miss them narrowly."""
        values = self._values(way, member.namespace, False)
        allowed = AllowList(self._entries, member.namespace)
        near = [it for it in values if COMMISSIONS in it or (way.list in WITH_A_MODE and allowed.lists(way.list, it))]
        if values:
            value = self._random.choice(self._random.choice([values, near or values]))
            take(member, way, value)

    def _values(self, way: Way, namespace: str, inside: bool) -> list[str]:
        allowed = AllowList(self._entries, namespace)
        return [each for each in VALUES[way.list] if allowed.lists(way.list, each, way.write) == inside]
