"""The manifests in each release's examples and manual mean to the binary under test what they meant to that release.

They are taken as they were released, since no upgrade step of CHANGELOG.md applies to one of them.
"""

import json
import re
import subprocess
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import pytest

from harness.manifests import fields_of, merged, packaged, read, read_one, settings, write
from harness.manual import Manual, spans
from harness.paths import DATA, FUNCTION_EMR, WORK
from harness.releases import RELEASES
from harness.waiting import TIMEOUT_SECONDS

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=str)

# These hold other programs' fields.
OPAQUE = {"manifest", "from", "to"}
NAMES = {"names", "claimNames"}


def file(*objects):
    return write(Path(mkdtemp(prefix="manual-", dir=WORK)) / "objects.yaml", objects)


def examples(release):
    """The arguments that plan each example's claims, anew and from each state that it has a file for."""
    kinds = {xrd["spec"][names]["kind"] for xrd in release.packaged("xrd") for names in NAMES & xrd["spec"].keys()}
    for folder in sorted(path.parent for path in release.source.glob("examples/*/settings.yaml")):
        config = f"--settings={folder / 'settings.yaml'}"
        yield from ([path, config] for path in sorted(folder.glob("*.yaml")) if read(path)[0]["kind"] in kinds)
        own = [folder / "composite.yaml", config, f"--composition={folder / 'composition.yaml'}"]
        yield from ([*own, f"--observed={path}"] for path in sorted(folder.glob("observed/*.yaml")))


def shown_in_the_manual(release):
    """The same for each claim, settings or step that the manual prints. A part goes into the word count example."""
    wordcount = release.source / "examples/wordcount"
    claim, composition = wordcount / "claim.yaml", read_one(wordcount / "composition.yaml")
    kinds = {xrd["spec"]["claimNames"]["kind"] for xrd in release.packaged("xrd") if "claimNames" in xrd["spec"]}

    for shown in Manual(release.source).manifests():
        match shown:
            case [*steps]:
                pipeline = [*composition["spec"]["pipeline"], *steps]
                yield [claim, f"--composition={file(merged(composition, {'spec': {'pipeline': pipeline}}))}"]
            case {"kind": "EnvironmentConfig"}:
                yield [release.source / "examples/guardrails/claim.yaml", f"--settings={file(shown)}"]
            case {"kind": kind} if kind in kinds:
                yield [file(shown)]
            case {"kind": _} | {"status": _}:
                pass  # Crossplane's own kinds, and what the function writes.
            case {"spec": _}:
                yield [file(merged(read_one(claim), shown))]
            case _:
                yield [claim, f"--settings={file(settings('function-emr', shown))}"]


def exports():
    """The same for whole clusters, and for their exports without the roles."""
    for path in sorted(DATA.glob("recorded/old-layout-*.yaml")):
        objects = [each for document in read(path) for each in document.get("items", [document])]
        yield [f"--observed={path}"]
        yield [f"--observed={file(*(each for each in objects if each['kind'] != 'Role'))}"]


def plan(binary, arguments):
    done = subprocess.run([binary, "plan", "-o", "json", *arguments], capture_output=True, timeout=TIMEOUT_SECONDS)
    assert done.stdout, (arguments, done.stderr)
    return done.returncode, json.loads(done.stdout)


@cache
def planned(release):
    """By their arguments: the exit status and output of the release, and those of the binary under test."""
    return {
        " ".join(map(str, arguments)): (plan(release.binary, arguments), plan(FUNCTION_EMR, arguments))
        for arguments in [*examples(release), *shown_in_the_manual(release), *exports()]
    }


def meaning(status, output):
    """What must stay. Policies may change in place or gain a part, and warnings may be added."""
    found: set[tuple[object, ...]] = {("exit status", status)}
    for each in output["plans"]:
        if "missing" in each:
            # Such a plan says itself that it is wrong.
            found.add(("lacks", *each["missing"]))
            continue
        found |= {("blocked by", it["check"], it["field"]) for it in each["findings"] if it["level"] == "Block"}
        found.add(("ends in", (each.get("status") or {}).get("phase")))
        for change in (change for wave in each["waves"] for change in wave["changes"]):
            is_further_policy = change["action"] == "create" and re.search(r"policy-\d+$", change["key"])
            if not is_further_policy and (change["action"] != "change" or change["kind"] in ("JobRun", "Stack")):
                found.add((change["action"], change["key"], change["kind"], change["name"]))
    return found


def typed_fields(value, names, path=""):
    """Each path in `value` that is made of `names`, with the type of what is there."""
    found = {(path, type(value).__name__)}
    if isinstance(value, list):
        return found.union(*(typed_fields(each, names, f"{path}[]") for each in value))
    for name in value.keys() & names if isinstance(value, dict) else ():
        inner = f"{path}.{name}"
        found |= {(inner, "any")} if name in OPAQUE else typed_fields(value[name], names, inner)
    return found


def test_each_manifest_makes_the_same_resources_and_is_blocked_by_nothing_new(release):
    meanings = {case: (meaning(*old), meaning(*new)) for case, (old, new) in planned(release).items()}

    assert {case: {"lost": old - new, "new": new - old} for case, (old, new) in meanings.items() if old != new} == {}
    met = {fact[0] for old, _ in meanings.values() for fact in old}
    assert met >= {"create", "submit", "retire", "blocked by"}


def test_each_json_field_of_the_manual_is_still_printed_with_its_type(release):
    manual = Manual(release.source)
    outputs = [(old, new) for (_, old), (_, new) in planned(release).values()]

    old, new = (typed_fields(list(each), manual.names()) for each in zip(*outputs, strict=True))

    assert sorted(old - new) == []
    # The cases are rich enough to show each field of the manual's table.
    listed = [span for row in manual.rows("Field", after="### For machines") for span in spans(row[0])]
    assert listed
    assert {f"[].plans[].{span}".removesuffix("[]") for span in listed} - {path for path, _ in old} == set()


def narrowed(old, new):
    """The ways in which a field of an XRD no longer takes, or no longer gives, what it did."""
    if new is None:
        return ["is gone"]
    ways = [key for key in ("type", "default") if old.get(key) != new.get(key)]
    ways += [
        key for key in ("pattern", "format", "x-kubernetes-validations") if new.get(key) not in (None, old.get(key))
    ]
    ways += [key for key in new if key.startswith("max") and new[key] < old.get(key, float("inf"))]
    ways += [key for key in new if key.startswith("min") and new[key] > old.get(key, float("-inf"))]
    ways += ["required"] * bool(set(new.get("required", [])) - set(old.get("required", [])))
    return ways + ["enum"] * ("enum" in new and not ("enum" in old and set(old["enum"]) <= set(new["enum"])))


def test_each_field_of_the_xrds_takes_what_it_took(release):
    old, new = (
        {
            f"{xrd['spec']['names']['kind']} {version['name']} {path}": schema
            for xrd in xrds
            for version in xrd["spec"]["versions"]
            for path, schema in fields_of(version["schema"]["openAPIV3Schema"]).items()
        }
        for xrds in (release.packaged("xrd"), packaged("xrd"))
    )

    assert {path: ways for path in old if (ways := narrowed(old[path], new.get(path)))} == {}
    phase = old["XEMRContainer v1alpha1 .status.phase"]
    assert narrowed(phase, phase | {"type": "integer", "enum": ["Running"]}) == ["type", "enum"]
