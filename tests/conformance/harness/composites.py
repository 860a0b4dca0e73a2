"""Many composites, reconciled together by `function-emr render`, under providers that refuse nothing."""

import hashlib
import json
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.crank import Failed
from harness.iam import Role
from harness.manifests import EXTERNAL_NAME, RESOURCE_KEY, Object, annotation, dig, parse, settings
from harness.paths import FUNCTION_EMR, WORK
from harness.providers import MOST_WAVES, applied
from harness.waiting import TIMEOUT_SECONDS

ACCOUNT = "111122223333"


def derived_name(composite: Object) -> str:
    """`BASE`, as docs/reference/stored-state.md defines it, for a short name."""
    name, uid = composite["metadata"]["name"], composite["metadata"].get("uid", "")
    return f"{name}-{_digest(name, uid)[:12]}"


@dataclass
class Member:
    """A composite, and the resources that exist for it, by key."""

    composite: Object
    resources: dict[str, Object] = field(default_factory=dict)
    # Whether its job ends as soon as it is submitted. Otherwise it runs for ever.
    job_ends: bool = False

    @property
    def name(self) -> str:
        return str(self.composite["metadata"]["name"])

    @property
    def namespace(self) -> str:
        return dig(self.composite, "metadata", "labels", "crossplane.io/claim-namespace") or ""

    def of_kind(self, kind: str) -> list[Object]:
        return [each for each in self.resources.values() if each["kind"] == kind]

    def roles(self) -> list[Role]:
        """Its roles. A policy that it leaves for someone else to attach counts as a role of the same name."""
        documents = {}
        for each in self.of_kind("Policy"):
            given = each["spec"]["forProvider"]
            documents[each["status"]["atProvider"]["arn"]] = json.loads(given.get("document") or given["policy"])
        arns = {annotation(each, EXTERNAL_NAME): each["status"]["atProvider"]["arn"] for each in self.of_kind("Role")}
        attached: dict[str, list[str]] = {name: [] for name in arns}
        for each in self.of_kind("RolePolicyAttachment"):
            given = each["spec"]["forProvider"]
            attached.setdefault(given.get("roleName") or given["role"], []).append(given["policyArn"])
        for arn in sorted(documents.keys() - {arn for each in attached.values() for arn in each}):
            attached.setdefault(arn.rpartition("/")[2], []).append(arn)
        return [
            Role(
                arns.get(name, f"arn:aws:iam::{ACCOUNT}:role/{name}"),
                None,
                {},
                [documents[arn] for arn in policies if arn in documents],
                [arn for arn in policies if arn not in documents],
            )
            for name, policies in attached.items()
        ]


class RenderedComposites:
    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        # Each check that has blocked a claim.
        self.blocking: set[str] = set()

    def apply(self, members: Iterable[Member], data: Object) -> None:
        """Adds them, and reconciles them under those settings until nothing changes."""
        active = list(members)
        self.members |= {each.name: each for each in active}
        for _ in range(MOST_WAVES):
            if not (active := self._reconcile(active, data)):
                return
        raise AssertionError(f"not settled after {MOST_WAVES} waves: {[each.name for each in active]}")

    def _reconcile(self, members: list[Member], data: Object) -> list[Member]:
        """Returns those that changed. One that gets a fatal result is not printed, and stays as it is."""
        printed: dict[str, list[Object]] = {}
        for each in parse(self._render(members, data)):
            owner = dig(each, "metadata", "labels", "crossplane.io/composite")
            printed.setdefault(owner or each["metadata"]["name"], []).append(each)
        changed = []
        for member in members:
            if member.name in printed:
                composite, *desired = printed[member.name]
                before = member.composite, member.resources
                member.composite = member.composite | {"status": composite["status"]}
                member.resources = {annotation(each, RESOURCE_KEY): _applied(each, member) for each in desired}
                changed += [member] * ((member.composite, member.resources) != before)
        return changed

    def _render(self, members: list[Member], data: Object) -> str:
        observed = [each for member in members for each in member.resources.values()]
        names = {member.name for member in members}
        others = (member for member in self.members.values() if member.name not in names)
        observed += [each for member in others for each in member.of_kind("VirtualCluster")]
        files = {"composites": [member.composite for member in members], "settings": [settings("function-emr", data)]}
        with TemporaryDirectory(dir=WORK) as folder:
            for name, items in (files | {"observed": observed}).items():
                Path(folder, name).write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
            flags = ["--settings=settings", *["--observed=observed"] * bool(observed)]
            done = subprocess.run(
                [FUNCTION_EMR, "render", "composites", *flags],
                cwd=folder,
                capture_output=True,
                text=True,
                timeout=TIMEOUT_SECONDS,
            )
        if done.returncode not in (0, 1):
            raise Failed(done.stderr)
        self.blocking.update(re.findall(r"^error\[([a-z-]+)\]", done.stderr, re.MULTILINE))
        return done.stdout


def _applied(desired: Object, member: Member) -> Object:
    before = member.resources.get(annotation(desired, RESOURCE_KEY))
    return applied(desired, before, ACCOUNT, "COMPLETED" if member.job_ends else "RUNNING")


def _digest(*parts: str) -> str:
    return hashlib.sha256("".join(f"{part}\0" for part in parts).encode()).hexdigest()
