"""docs/tasks/terraform.md has every argument of Terraform's `aws_emr_cluster`, and names only fields that exist."""

import re
from pathlib import Path

import pytest

from harness.manifests import fields_of, read_one
from harness.manual import spans
from harness.paths import CONFIGURATION, REPOSITORY

PAGE = (REPOSITORY / "docs/tasks/terraform.md").read_text()
_LISTED = Path(__file__).with_name("terraform_arguments.txt").read_text().splitlines()
ARGUMENTS = {line for line in _LISTED if not line.startswith("#")}
(_VERSION,) = read_one(CONFIGURATION / "emr-cluster.xrd.yaml")["spec"]["versions"]
FIELDS = {path.replace("[]", "").lstrip(".") for path in fields_of(_VERSION["schema"]["openAPIV3Schema"])}

NODES = ["spec.primary.", "spec.core.", "spec.task."]
# By a table's first heading: the blocks that its arguments are in, and what its fields are under.
TABLES = {
    "Argument": ([""], ["spec."]),
    "In a group": (["master_instance_group.", "core_instance_group."], NODES),
    "In a fleet": (["master_instance_fleet.", "core_instance_fleet."], NODES),
    "In Terraform": ([], [""]),
}


def rows(page, heading):
    (table,) = re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", page, re.MULTILINE)
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines()]


def paths(cell):
    """A cell that reads `a` {`b`, `c`} names a.b and a.c."""
    outer, _, inner = cell.replace("[]", "").partition("{")
    return [f"{each}.{name}" for each in spans(outer) for name in spans(inner)] or spans(outer)


def arguments_in(page):
    """Those that have a field, or a note that says why not, with the blocks that they are in."""
    named = {
        block + path
        for heading, (blocks, _) in TABLES.items()
        for argument, field, note in rows(page, heading)
        if spans(field) or note
        for block in blocks
        for path in paths(argument)
    }
    return {path.rsplit(".", depth)[0] for path in named for depth in range(path.count(".") + 1)}


def fields_in(page):
    """Those in the tables' second column, and those that any text spells in full."""
    tabled = {
        parent + path
        for heading, (_, parents) in TABLES.items()
        for _, field, _ in rows(page, heading)
        for parent in parents
        for path in paths(field)
    }
    return tabled | {each.replace("[]", "") for each in spans(page) if each.startswith(("spec.", "status."))}


def test_it_has_every_argument_and_no_other():
    # One table serves both groups, and only the core group can scale itself.
    assert arguments_in(PAGE) - {"master_instance_group.autoscaling_policy"} == ARGUMENTS


def test_each_field_that_it_names_is_in_the_xrd():
    assert fields_in(PAGE) - FIELDS == set()


def test_so_is_each_field_that_its_notes_name():
    without_the_allow_list = PAGE
    for _, _, lists, _ in rows(PAGE, "To reuse"):
        without_the_allow_list = without_the_allow_list.replace(f"| {lists} |", "|")
    named = {each for each in spans(without_the_allow_list) if re.fullmatch(r"[a-z.]+[A-Z][\w.]*", each)}

    assert "idleTimeoutSeconds" in named
    assert [each for each in named if not any(f".{field}".endswith(f".{each}") for field in FIELDS)] == []


@pytest.mark.parametrize(
    ("removed", "missing"),
    [
        (", `os_release_label`", {"os_release_label"}),
        # The other blocks' `name` does not stand in for this one's.
        ("`name`, ", {"bootstrap_action.name"}),
        ("Use `managedScaling`", {"core_instance_group.autoscaling_policy"}),
    ],
)
def test_a_page_that_lacks_an_argument_is_caught(removed, missing):
    assert ARGUMENTS - arguments_in(PAGE.replace(removed, "", 1)) == missing


def test_a_page_with_a_misplaced_field_is_caught():
    page = PAGE.replace("`roles.instanceProfileArn`", "`instanceProfileArn`")

    assert fields_in(page) - FIELDS == {"spec.instanceProfileArn"}
