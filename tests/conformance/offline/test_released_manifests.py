"""The manifests in each release's examples and manual mean to the binary under test what they meant to that release.

That is after the upgrade steps of CHANGELOG.md. Before them a claim may be held, and no harm comes to it.
"""

import json
import re
import subprocess
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import pytest

from harness.manifests import fields_of, merged, packaged, provider_of, read, read_one, settings, with_jobs_on, write
from harness.manual import Manual, spans
from harness.paths import FUNCTION_EMR, WORK
from harness.releases import RELEASES
from harness.waiting import TIMEOUT_SECONDS
from offline import changelog

# One worker has them all, since they share the plans.
pytestmark = [pytest.mark.parametrize("release", RELEASES, ids=str), pytest.mark.xdist_group("released-manifests")]

# These hold other programs' fields.
OPAQUE = {"manifest", "from", "to"}
NAMES = {"names", "claimNames"}


def file(*objects):
    return write(Path(mkdtemp(prefix="manual-", dir=WORK)) / "objects.yaml", objects)


def examples(release):
    """The files that plan each example's claims, anew and from each state that it has a file for."""
    kinds = {xrd["spec"][names]["kind"] for xrd in release.packaged("xrd") for names in NAMES & xrd["spec"].keys()}
    for folder in sorted(path.parent for path in release.source.glob("examples/*/settings.yaml")):
        config = {"settings": folder / "settings.yaml"}
        yield from (config | {"claim": it} for it in sorted(folder.glob("*.yaml")) if read(it)[0]["kind"] in kinds)
        own = config | {"claim": folder / "composite.yaml", "composition": folder / "composition.yaml"}
        yield from (own | {"observed": path} for path in sorted(folder.glob("observed/*.yaml")))


def shown_in_the_manual(release):
    """The same for each claim, settings or step that the manual prints. A part goes into the word count example."""
    wordcount = release.source / "examples/wordcount"
    claim, composition = wordcount / "claim.yaml", read_one(wordcount / "composition.yaml")
    kinds = {xrd["spec"]["claimNames"]["kind"] for xrd in release.packaged("xrd") if "claimNames" in xrd["spec"]}

    for shown in Manual(release.source).manifests():
        match shown:
            case [*steps]:
                pipeline = [*composition["spec"]["pipeline"], *steps]
                yield {"claim": claim, "composition": file(merged(composition, {"spec": {"pipeline": pipeline}}))}
            case {"kind": "EnvironmentConfig"}:
                yield {"claim": release.source / "examples/guardrails/claim.yaml", "settings": file(shown)}
            case {"kind": kind} if kind in kinds:
                yield {"claim": file(shown)}
            case {"kind": _} | {"status": _}:
                pass  # Crossplane's own kinds, and what the function writes.
            case {"spec": _}:
                yield {"claim": file(merged(read_one(claim), shown))}
            case _:
                yield {"claim": claim, "settings": file(settings("function-emr", shown))}


def exports(inputs):
    """The same for whole clusters, and for their exports without the roles."""
    for path in sorted(inputs.recordings.glob("old-layout-*.yaml")):
        yield {"observed": path}
        yield {"observed": file(*(each for each in objects_in(path) if each["kind"] != "Role"))}


def objects_in(path):
    return [each for document in read(path) for each in document.get("items", [document])]


def data_of(case):
    return read_one(case["settings"])["data"]


def under(data, case):
    return case | {"settings": file(settings("function-emr", data))}


def upgraded(case, one_team=True):
    """After the changelog's edits. Settings with no allow-list become unrestricted, or else get entries."""
    observed = objects_in(case["observed"]) if "observed" in case else []
    if "claim" not in case:
        export, data = changelog.migrated(observed)
        case = {"observed": file(*export)}
        return under(changelog.for_one_team(data), case) if data else case
    if "settings" not in case:
        return case
    claim, data = read_one(case["claim"]), data_of(case)
    data = changelog.with_networks(changelog.with_modes(data), claim)
    data = changelog.for_one_team(data) if one_team else data
    case = under(data, case | {"claim": file(changelog.with_security_groups(claim, data, observed))})
    if changelog.has_no_allow_list(data) and not one_team:
        (preview,) = plan(FUNCTION_EMR, case)[1]["plans"]
        case = under(changelog.with_pasted_entries(data, preview["findings"]), case)
    return case


def plan(binary, case):
    arguments = [path if flag == "claim" else f"--{flag}={path}" for flag, path in case.items()]
    done = subprocess.run([binary, "plan", "-o", "json", *arguments], capture_output=True, timeout=TIMEOUT_SECONDS)
    assert done.stdout, (arguments, done.stderr)
    return done.returncode, json.loads(done.stdout)


@cache
def released(release, inputs):
    """By the names of its files: each case, and the release's exit status and output for it."""
    cases = [*examples(release), *shown_in_the_manual(release), *exports(inputs)]
    return {" ".join(map(str, case.values())): (case, plan(release.binary, case)) for case in cases}


@cache
def planned(release, inputs):
    """The release's exit status and output, and those of the binary under test after the upgrade steps."""
    return {name: (old, plan(FUNCTION_EMR, upgraded(case))) for name, (case, old) in released(release, inputs).items()}


def meaning(status, output):
    """What must stay. Policies may change in place or gain a part, and watches and warnings may be added."""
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
            is_added = is_further_policy or (change["action"], change["kind"]) == ("create", "ClusterWatch")
            if not is_added and (change["action"] != "change" or change["kind"] in ("JobRun", "Stack")):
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


def retirements_spared(output):
    """A new run goes to provider-emr, whose latest JobRun stays after its job has ended. The release retired it."""
    changes = [change for each in output["plans"] for wave in each["waves"] for change in wave["changes"]]
    job_runs = [it for it in changes if it["kind"] == "JobRun" and "manifest" in it]
    return {("retire", it["key"], "JobRun", it["name"]) for it in job_runs if provider_of(it["manifest"]) == "EMR"}


def differences(outcomes):
    meanings = {
        case: (meaning(*old) - retirements_spared(new[1]), meaning(*new)) for case, (old, new) in outcomes.items()
    }
    return {case: {"lost": old - new, "new": new - old} for case, (old, new) in meanings.items() if old != new}


def test_each_manifest_makes_the_same_resources_and_is_blocked_by_nothing_new(release, inputs):
    assert differences(planned(release, inputs)) == {}
    met = {fact[0] for old, _ in planned(release, inputs).values() for fact in meaning(*old)}
    assert met >= {"create", "submit", "retire", "blocked by"}


def test_so_it_does_with_the_entries_that_the_findings_show_in_place_of_unrestricted(release, inputs):
    outcomes = {
        name: (old, plan(FUNCTION_EMR, upgraded(case, one_team=False)))
        for name, (case, old) in released(release, inputs).items()
        if "settings" in case and changelog.has_no_allow_list(data_of(case))
    }

    assert outcomes and differences(outcomes) == {}


def test_a_platform_that_stays_on_provider_aws_still_retires_every_job_run(release, inputs):
    def staying(case):
        return under(with_jobs_on("Contrib", data_of(case)), case)

    def has_a_job_run(case):
        return "observed" in case and any(each["kind"] == "JobRun" for each in objects_in(case["observed"]))

    cases = released(release, inputs)
    outcomes = {
        name: (old, plan(FUNCTION_EMR, staying(upgraded(case))))
        for name, (case, old) in cases.items()
        if "settings" in case and any(fact[:3] == ("submit", "job-run", "JobRun") for fact in meaning(*old))
    }

    assert outcomes and differences(outcomes) == {}
    assert [name for name, (_, (_, output)) in outcomes.items() if retirements_spared(output)] == []
    # By default, it is just the runs that the release has not made yet that go to provider-emr.
    moved = {name for name in outcomes if retirements_spared(planned(release, inputs)[name][1][1])}
    assert moved == {name for name in outcomes if not has_a_job_run(cases[name][0])}


def harm_and_holds(release, inputs, edit):
    """For what the release has made, under its settings after `edit`: all that is new in a plan, and why it is held."""
    harm, holds = {}, []
    for name, (case, old) in released(release, inputs).items():
        if "observed" in case:
            # A cluster has settings, if only empty ones.
            status, output = plan(FUNCTION_EMR, under(edit(data_of(case) if "settings" in case else {}), case))
            new = meaning(status, output) - meaning(*old)
            harm[name] = [fact for fact in new if fact[0] not in ("exit status", "blocked by", "ends in")]
            if "claim" not in case:
                # An ended JobRun of crossplane-on-eks's is the one thing that may go.
                harm[name] = [fact for fact in harm[name] if fact[:2] != ("retire", "job-run")]
            for each in output["plans"]:
                harm[name] += each.get("revoked", [])
                if "missing" not in each:
                    holds += [it["message"] for it in each["findings"] if it["level"] == "Block"]
    return {name: found for name, found in harm.items() if found}, holds


def test_before_the_upgrade_steps_nothing_is_deleted_renamed_revoked_or_run_again(release, inputs):
    harm, holds = harm_and_holds(release, inputs, lambda data: data)

    assert harm == {}
    steps = ["to `guardrails.allow`", "add `mode: ReadWrite`", "set `primary` and `core`"]
    assert [message for message in holds if not any(step in message for step in steps)] == []
    assert all(any(step in message for message in holds) for step in steps)


def test_nor_when_the_first_entry_is_another_teams(release, inputs):
    """Nothing that the release made is on record as allowed."""
    allow = [{"namespaces": ["finance"], "mode": "ReadWrite", "s3": ["s3://finance-*"]}]

    harm, holds = harm_and_holds(release, inputs, lambda data: merged(data, {"guardrails": {"allow": allow}}))

    assert harm == {}
    assert any("`s3://sales-orders/2026/` is not allowed" in message for message in holds)


def test_each_json_field_of_the_manual_is_still_printed_with_its_type(release, inputs):
    manual = Manual(release.source)
    outputs = [(old, new) for (_, old), (_, new) in planned(release, inputs).values()]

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
