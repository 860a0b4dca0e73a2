"""What the roles of many composites reach in iam-simulate's judgement, and how much of that is beyond an allow-list."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

from harness.allow_list import AllowList, Request
from harness.composites import ACCOUNT, Member, derived_name
from harness.iam import Evaluator, Role
from harness.manifests import EXTERNAL_NAME, Object, annotation, dig
from harness.tenants import REGION, VALUES

# The resource types that Glue's actions take, by a word in the action's name.
_GLUE_TYPES = {"Table": "table", "Partition": "table", "Function": "userDefinedFunction"}
# The other actions of CloudWatch Logs take a group.
_ON_STREAMS = ("CreateLogStream", "GetLogEvents", "PutLogEvents")


def requests_for(name: str, value: str) -> Iterator[Request]:
    """Requests that read and write a value of that list."""
    match name:
        case "s3":
            bucket, _, key = value.removeprefix("s3://").partition("/")
            arn = f"arn:aws:s3:::{bucket}"
            one = f"{arn}/{key}" + "part-0" * value.endswith("/")
            yield from (Request(f"s3:{each}Object", one) for each in ("Get", "Put", "Delete"))
            yield from (Request("s3:ListBucket", arn, each) for each in sorted({key, key.removesuffix("/")}))
            yield Request("s3:ListBucketMultipartUploads", arn)
        case "glueDatabases":
            account, _, database = value.rpartition(":")
            table = f"arn:aws:glue:{REGION}:{account or ACCOUNT}:table/{database}/lines"
            yield from (Request(each, table) for each in ("glue:GetTable", "glue:UpdateTable"))
        case "kmsKeyArns":
            yield from (Request(each, value) for each in ("kms:Decrypt", "kms:GenerateDataKey"))
        case "logGroups":
            group = f"arn:aws:logs:{REGION}:{ACCOUNT}:log-group:{value}"
            yield from (Request(f"logs:{each}", f"{group}:log-stream:driver/stdout") for each in _ON_STREAMS)
            yield Request("logs:CreateLogGroup", group)
        case "secretArns":
            yield Request("secretsmanager:GetSecretValue", value)
        case "assumeRoleArns":
            yield from (Request(each, value) for each in ("sts:AssumeRole", "iam:PassRole"))


# Requests for all that any claim names, which owe nothing to what a policy says.
PROBES = sorted({it for name, values in VALUES.items() for each in values for it in requests_for(name, each)}, key=str)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def invited_by(role: Role) -> Iterator[Request]:
    """A request for each action, resource and prefix of each statement, with a name in place of each wildcard."""
    for statement in (each for policy in role.policies for each in policy["Statement"]):
        prefixes = [each["s3:prefix"] for each in statement.get("Condition", {}).values() if "s3:prefix" in each]
        for action, resource, prefix in product(
            _listed(statement["Action"]),
            _listed(statement["Resource"]),
            [each for some in prefixes for each in _listed(some)] or [None],
        ):
            if action.startswith("logs:"):
                yield Request(action, _in_logs(action, resource))
            elif action != "sts:GetCallerIdentity" and _takes(action, resource):
                yield Request(action, _filled(resource), prefix and _filled(prefix))


def _filled(pattern: str) -> str:
    return re.sub(r"[*?]", "x", pattern.replace("${$}", "$"))


def _in_logs(action: str, resource: str) -> str:
    """The group, or a stream in it, whichever the action takes. Only DescribeLogGroups takes neither."""
    if action == "logs:DescribeLogGroups":
        return "*"
    group, _, stream = resource.removesuffix(":*").partition(":log-stream:")
    return _filled(f"{group}:log-stream:{stream or '*'}" if action.removeprefix("logs:") in _ON_STREAMS else group)


def _takes(action: str, resource: str) -> bool:
    """One statement has all of Glue's actions and resources, and no request can pair some of them."""
    kind = resource.split(":")[-1].partition("/")[0]
    taken = ["catalog", "database", *(each for word, each in _GLUE_TYPES.items() if word in action)]
    return not action.startswith("glue:") or kind in taken


@dataclass(frozen=True)
class Reach:
    """One thing that a claim has: a request that its role is allowed, or a policy that is attached to it."""

    claim: str
    namespace: str
    own: str
    role: str
    what: Request | str

    def is_within(self, entries: list[Object]) -> bool:
        allowed = AllowList(entries, self.namespace, self.own)
        if isinstance(self.what, str):
            return allowed.attaches(self.role, self.what)
        return allowed.permits(self.role, self.what)


class Auditor:
    """Puts to each role the requests that its policies invite, now or earlier, and `probes` of PROBES."""

    def __init__(self, evaluator: Evaluator, probes: int) -> None:
        self._evaluator = evaluator
        self._probes = probes
        self._asked: dict[tuple[str, str], set[Request]] = {}
        self.verdicts: dict[tuple[str, str, Request], bool] = {}

    @property
    def roles(self) -> int:
        return len(self._asked)

    def reach(self, members: Iterable[Member]) -> set[Reach]:
        found = set()
        for member in members:
            for role in member.roles():
                had: list[Request | str] = [*self.allowed(member.name, role), *role.others]
                own = derived_name(member.composite)
                found |= {Reach(member.name, member.namespace, own, role.name, each) for each in had}
        return found

    def allowed(self, claim: str, role: Role, more: Iterable[Request] = ()) -> list[Request]:
        """Those that the role may make. It is asked `more` too."""
        asked = self._asked.setdefault((claim, role.arn), set(Random(claim + role.arn).sample(PROBES, self._probes)))
        asked.update(invited_by(role), more)
        policies = json.dumps(role.policies)
        new = [each for each in asked if (role.arn, policies, each) not in self.verdicts]
        verdicts = self._evaluator.verdicts([role.calls(it.action, it.resource, _context(it)) for it in new])
        for request, verdict in zip(new, verdicts, strict=True):
            assert verdict in ("Allowed", "ImplicitlyDenied"), (request, verdict)
            self.verdicts[role.arn, policies, request] = verdict == "Allowed"
        return [each for each in asked if self.verdicts[role.arn, policies, each]]


def _context(request: Request) -> Object:
    """The one in which it is most likely to be allowed."""
    if request.action.endswith(("Grant", "Grants")):
        return {"kms:GrantIsForAWSResource": "true"}
    if request.action == "iam:PassRole":
        return {"iam:PassedToService": "ec2.amazonaws.com"}
    return {} if request.prefix is None else {"s3:prefix": request.prefix}


def unlisted_uses(member: Member, entries: list[Object]) -> list[str]:
    """What its resources use outside the entries, and no role's policy shows: a bucket's name, a network, a key."""
    allowed, own = AllowList(entries, member.namespace), derived_name(member.composite)
    names = [annotation(each, EXTERNAL_NAME) for each in member.of_kind("Bucket")]
    used = [("bucketNames", each) for each in names if each != own]
    text = json.dumps([each["spec"] for each in member.resources.values() if each["kind"] != "Policy"])
    of_clusters = ("subnetIds", "securityGroupIds", "instanceTypes", "securityConfigurations")
    for name in ("virtualClusterIds", "providerConfigNames", "eksClusterNames", *of_clusters):
        used += [(name, each) for each in VALUES[name] if each in text]
    used += [("roleArns", each) for each in VALUES["roleArns"] if each in text and not each.endswith(own)]
    # The provider, and not the role, encrypts with this key.
    managed = "spec", "forProvider", "configurationOverrides", "monitoringConfiguration", "managedLogs"
    keys = [key for each in member.of_kind("JobRun") if (key := dig(each, *managed, "encryptionKeyArn"))]
    used += [("kmsKeyArns", key) for key in keys]
    return [value for name, value in used if not allowed.lists(name, value, write=True)]
