"""The upgrade steps of CHANGELOG.md that apply to a released manifest, as edits. Each names its row."""

import re
from collections.abc import Callable

import yaml

from harness.manifests import Object, dig, merged

GROUP = "sg-0a1b2c3d"


def has_no_allow_list(data: Object) -> bool:
    return dig(data, "guardrails", "allow") is None


def for_one_team(data: Object) -> Object:
    """If: they have no `guardrails.allow`. This is the edit that keeps things as they were."""
    return merged(data, {"guardrails": {"unrestricted": True}}) if has_no_allow_list(data) else data


def with_pasted_entries(data: Object, findings: list[Object]) -> Object:
    """The other edit of that row: "Add an entry for each team", as the findings show it."""
    shown = {entry for each in findings for entry in re.findall(r"`(\{namespaces: [^`]*\})`", each["message"])}
    entries = [*(dig(data, "guardrails", "allow") or []), *map(yaml.safe_load, sorted(shown))]
    return merged(data, {"guardrails": {"allow": entries}})


def with_modes(data: Object) -> Object:
    """If: an entry has `s3`, `glueDatabases` or `kmsKeyArns`."""
    return _each_entry(
        data, lambda entry: {"mode": "ReadWrite"} if entry.keys() & {"s3", "glueDatabases", "kmsKeyArns"} else {}
    )


def with_networks(data: Object, claim: Object) -> Object:
    """If: a namespace has clusters on EC2."""
    if not claim["kind"].endswith("EMRCluster"):
        return data
    return _each_entry(data, lambda _: {"subnetIds": claim["spec"]["subnetIds"], "securityGroupIds": [GROUP]})


def with_security_groups(claim: Object, data: Object, observed: list[Object]) -> Object:
    """If: a cluster has no `securityGroups`, and the platform is not `unrestricted`. They come with its next launch."""
    is_up = any(each["kind"] == "Stack" for each in observed)
    if not claim["kind"].endswith("EMRCluster") or is_up or dig(data, "guardrails", "unrestricted"):
        return claim
    return merged(claim, {"spec": {"securityGroups": {"primary": GROUP, "core": GROUP}}})


def migrated(export: list[Object]) -> tuple[list[Object], Object | None]:
    """An export of crossplane-on-eks's objects, and the settings under which it goes on as it did."""
    if any(each["kind"] == "JobRun" for each in export):
        # "Only if you still want to roll a migrated claim back"
        return export, {"finishedRuns": "Keep"}
    # "A claim that crossplane-on-eks never started has still not run"
    run = {"spec": {"jobParams": {"run": 1}}}
    return [merged(each, run) if each["kind"].endswith("EMRContainer") else each for each in export], None


def _each_entry(data: Object, addition: Callable[[Object], Object]) -> Object:
    if has_no_allow_list(data):
        return data
    return merged(data, {"guardrails": {"allow": [each | addition(each) for each in data["guardrails"]["allow"]]}})
