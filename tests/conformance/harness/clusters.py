"""The claims that the tests of clusters share."""

import json
import re
from collections.abc import Iterable
from functools import cache

from harness.manifests import Object, merged, read, read_one
from harness.paths import EXAMPLES, SUITE
from harness.plans import Plan

REGION = "eu-west-1"
PARTITIONS = {REGION: "aws", "cn-north-1": "aws-cn", "us-gov-west-1": "aws-us-gov"}


def _cases() -> dict[str, tuple[Object, Object]]:
    cases = {}
    for folder in sorted(EXAMPLES.glob("cluster*")):
        cases[folder.name] = read_one(folder / "claim.yaml"), read_one(folder / "settings.yaml")["data"]
    config, *claims = read(SUITE / "harness/every_field.yaml")
    return cases | {claim["metadata"]["name"]: (claim, config["data"]) for claim in claims}


# Each example, and the claims that set every field, with their settings.
CASES = _cases()


def least(**spec: object) -> Object:
    """The smallest example, with `spec` merged into it."""
    return merged(CASES["cluster"][0], {"spec": spec})


@cache
def planned(name: str, region: str = REGION) -> Plan:
    """One of CASES, moved to `region` with all its ARNs."""
    text = json.dumps(CASES[name]).replace(REGION, region).replace("arn:aws:", f"arn:{PARTITIONS.get(region, 'aws')}:")
    return Plan.of(*json.loads(text))


def cluster_in(template: str) -> Object:
    """The properties of a template's cluster."""
    properties: Object = json.loads(template)["Resources"]["Cluster"]["Properties"]
    return properties


def password_keys(configurations: str, passwords: Iterable[str]) -> list[str]:
    """The key of each property whose value is one of the passwords. Every password must be there."""
    found = [re.findall(rf'"([^"]+)": "{password}"', configurations) for password in passwords]
    assert all(found)
    return [key for keys in found for key in keys]
