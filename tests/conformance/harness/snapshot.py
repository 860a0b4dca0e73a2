"""What an upgrade must leave as it is, and the ways in which it did not."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from harness.aws import Aws, Call
from harness.claim import Claim
from harness.manifests import EXTERNAL_NAME, Object, annotation, dig, is_true, merged
from harness.upjet import UpjetClaim

LEDGERS = ("runs", "launches", "steps")
# What programs read from a claim. A release may add to a status, so it is not compared whole.
FACTS = ("phase", "job", "cluster", "roleArn", "bucketName", "outputUri", "logUri", "virtualClusterId", *LEDGERS)
# Grants may outgrow their policies.
MAY_BE_ADDED = {"Policy", "RolePolicyAttachment"}
# A cluster that is up gains one.
ONLY_READS = {"ClusterWatch"}
# Changing what these were given could submit or replace something.
FIXED = {"JobRun", "Stack", "VirtualCluster"}
# The calls that change something in place, or add such a policy. Any other is reported.
HARMLESS = {
    *("CreatePolicy", "AttachRolePolicy", "CreatePolicyVersion", "DeletePolicyVersion"),
    *("TagRole", "TagPolicy", "UpdateAssumeRolePolicy", "PutBucketTagging", "PutBucketPublicAccessBlock"),
}


@dataclass
class Snapshot:
    claim: Object
    family: dict[str, Object]
    writes: list[Call]
    upjet_calls: list[str]
    # What AWS itself says: the policies of a job's role, and the state of each job.
    policies: Object
    jobs: dict[str, str]

    @classmethod
    def of(cls, claim: Claim, aws: Aws) -> "Snapshot":
        upjet_calls = list(claim.upjet.calls) if isinstance(claim, UpjetClaim) else []
        policies = aws.policies_of(role) if (role := claim.status.get("roleArn")) else {}
        return cls(claim.get(), claim.family(), aws.writes(), upjet_calls, policies, aws.job_states())

    @property
    def standing(self) -> tuple[str | None, bool]:
        """The claim's phase, and whether it is Ready."""
        return dig(self.claim, "status", "phase"), is_true(self.claim, "Ready")

    def ledgers(self) -> Object:
        """The copies in annotations, by their resource's path and their name."""
        return {
            f"{path} {name}": json.loads(text)[name]
            for path, each in self.family.items()
            for name in LEDGERS
            if (text := annotation(each, f"emr.fn.crossplane.io/{name}"))
        }

    def harm_since(self, old: "Snapshot") -> list[str]:
        return [*self._to_resources(old), *self._to_records(old), *self._in_aws(old)]

    def changes_since(self, old: "Snapshot") -> list[str]:
        """The harm, and what is harmless too unless the claim is held: any write at all, and any other grant."""
        calls = [call for call in self.writes[len(old.writes) :] if not call.is_refused]
        changes = [f"AWS accepted {call.action}" for call in calls]
        changes += [f"Upjet was to {asked}" for asked in self.upjet_calls[len(old.upjet_calls) :]]
        if self.policies != old.policies:
            changes.append(f"the role has {self.policies}, where it had {old.policies}")
        return list(dict.fromkeys([*self.harm_since(old), *changes]))

    def _to_resources(self, old: "Snapshot") -> Iterator[str]:
        now = {"claim": self.claim, **self.family}
        for path, before in {"claim": old.claim, **old.family}.items():
            if path not in now or dig(now[path], "metadata", "deletionTimestamp"):
                yield f"{path} was deleted"
                continue
            for what, value in _identity(before).items():
                if (found := _identity(now[path])[what]) != value:
                    yield f"{path} has another {what}: {found}, where it had {value}"
        for path, each in self.family.items():
            if path not in old.family and each["kind"] not in MAY_BE_ADDED | ONLY_READS:
                yield f"{path} was created"

    def _facts(self) -> Object:
        facts = {name: dig(self.claim, "status", name) for name in FACTS}
        # To learn a cluster's state is to add to its status.
        if dig(facts, "cluster", "state") == "Unknown":
            facts["cluster"] = merged(facts["cluster"], {"state": None})
        # Under unusable settings, a status lists steps by name and not in the claim's order.
        return facts | {"steps": {step["name"]: step for step in facts["steps"] or []}}

    def _to_records(self, old: "Snapshot") -> Iterator[str]:
        before, now = (each._facts() | each.ledgers() for each in (old, self))
        for name, value in before.items():
            if value is not None and not _keeps(now.get(name), value):
                yield f"{name} is {now.get(name)}, where it was {value}"

    def _in_aws(self, old: "Snapshot") -> Iterator[str]:
        if self.jobs != old.jobs:
            yield f"EMR has {self.jobs}, where it had {old.jobs}"
        yield from (f"{arn} was detached" for arn in old.policies.keys() - self.policies.keys())
        # The provider goes on trying what AWS was refusing.
        retried = {call.action for call in old.writes[-1:] if call.is_refused}
        for call in self.writes[len(old.writes) :]:
            if call.action not in (retried if call.is_refused else HARMLESS):
                yield f"AWS {'refused' if call.is_refused else 'accepted'} {call.action}"
        for asked in self.upjet_calls[len(old.upjet_calls) :]:
            verb, key = asked.split()
            kind = dig(self.family, f"/{key}", "kind")
            if not (verb == "update" and kind not in FIXED or verb == "create" and kind in MAY_BE_ADDED):
                yield f"Upjet was to {asked}"


def _identity(resource: Object) -> Object:
    return {
        "uid": resource["metadata"]["uid"],
        "name": resource["metadata"]["name"],
        "name in AWS": annotation(resource, EXTERNAL_NAME),
        "ARN": dig(resource, "status", "atProvider", "arn"),
        "deletion policy": resource["spec"].get("deletionPolicy"),
        "spec": resource["spec"]["forProvider"] if resource["kind"] in FIXED else None,
    }


def _keeps(new: object, old: object) -> bool:
    """Whether `new` is `old`, but for fields that it adds."""
    if isinstance(new, dict) and isinstance(old, dict):
        return all(_keeps(new.get(name), value) for name, value in old.items())
    if isinstance(new, list) and isinstance(old, list):
        return len(new) == len(old) and all(map(_keeps, new, old))
    return new == old
