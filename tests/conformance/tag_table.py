"""Brings the guardrails' table of tag fields up to date with providers' CRDs.

It rewrites the table in place. A kind that the folders lack keeps its line. What a schema cannot settle
is left as it was, or left out, and named on standard error for a person to decide.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

Schema = dict[str, Any]

FAMILIES = {"aws.crossplane.io": "contrib", "aws.upbound.io": "upjet", "aws.m.upbound.io": "upjet"}
# Many other fields have `tags` in their names, and are filters or tags for something else.
MAP_FIELDS = {"tags": "map", "userPoolTags": "map:userPoolTags", "identityPoolTags": "map:identityPoolTags"}
LIST_ENTRIES = {
    frozenset({"key", "value"}): "list",
    frozenset({"tag", "value"}): "list:tag/value",
    frozenset({"tagKey", "tagValue"}): "list:tagKey/tagValue",
}
UNDECIDED = "?"


class Kind(NamedTuple):
    family: str
    service: str
    name: str


Table = dict[Kind, str]


def read(text: str) -> Table:
    lines = (line.split() for line in text.splitlines())
    return {Kind(family, service, name): shape for family, service, shape, *names in lines for name in names}


def write(table: Table) -> str:
    lines: dict[str, list[str]] = {}
    for (family, service, name), shape in table.items():
        lines.setdefault(f"{family} {service} {shape} ", []).append(name)
    return "".join(f"{start}{' '.join(sorted(names))}\n" for start, names in sorted(lines.items()))


def crds_in(folder: Path) -> Iterator[Schema]:
    for path in sorted(folder.glob("*.yaml")):
        documents = yaml.load_all(path.read_text(encoding="utf-8"), yaml.CSafeLoader)
        yield from (each for each in documents if each and each.get("kind") == "CustomResourceDefinition")


def shapes_in(crds: Iterable[Schema]) -> Table:
    """The shape of each managed AWS kind. Versions and scopes that differ leave it undecided."""
    table: Table = {}
    for crd in crds:
        service, _, domain = crd["spec"]["group"].partition(".")
        for version in crd["spec"]["versions"]:
            parameters = _at(version["schema"]["openAPIV3Schema"], "spec", "forProvider")
            if domain in FAMILIES and parameters:
                kind, shape = Kind(FAMILIES[domain], service, crd["spec"]["names"]["kind"]), _shape(parameters)
                table[kind] = shape if table.get(kind, shape) == shape else UNDECIDED
    return table


def updated(old: Table, found: Table) -> tuple[Table, list[str]]:
    """The new table, and what is left to decide."""
    table, questions = dict(old), []
    for kind, shape in sorted(found.items()):
        known, name = old.get(kind), " ".join(kind)
        if known is None and shape != UNDECIDED:
            table[kind] = shape
        elif known is None:
            questions.append(f"{name}: its schema does not say how to tag it, so it is left out")
        elif not _agrees(known, shape):
            questions.append(f"{name}: the table says `{known}` and its schema `{shape}`, so it is left as it was")
    return table, questions


def _agrees(known: str, shape: str) -> bool:
    return shape == (UNDECIDED if "specifications:" in known else known)


def _shape(parameters: Schema) -> str:
    # Each entry needs EC2's name for the resource's type, which no schema gives.
    if _at(parameters, "tagSpecifications"):
        return UNDECIDED
    if _at(parameters, "tagging", "tagSet"):
        return "tag-set"
    for field in ("tags", "tag"):
        if "propagateAtLaunch" in _entry(parameters, field) and _at(parameters, "maxSize"):
            return f"propagating:{field}"
    for field, shape in MAP_FIELDS.items():
        if _at(parameters, field).get("additionalProperties", {}).get("type") == "string":
            return shape
    return LIST_ENTRIES.get(_entry(parameters, "tags"), UNDECIDED) if _at(parameters, "tags") else "none"


def _entry(parameters: Schema, field: str) -> frozenset[str]:
    return frozenset(_at(parameters, field).get("items", {}).get("properties", {}))


def _at(schema: Schema, *path: str) -> Schema:
    for name in path:
        schema = schema.get("properties", {}).get(name, {})
    return schema


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("folders", type=Path, nargs="+", metavar="crd-folder")
    arguments = parser.parse_args()
    found = shapes_in(crd for folder in arguments.folders for crd in crds_in(folder))
    if not found:
        parser.error("the folders hold no CRD of an AWS provider")
    table, questions = updated(read(arguments.table.read_text()), found)
    arguments.table.write_text(write(table))
    for question in questions:
        print(question, file=sys.stderr)
    return 1 if questions else 0


if __name__ == "__main__":
    sys.exit(main())
