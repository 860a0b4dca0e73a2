"""Every stage of every example: Crossplane 2's CLI renders what `function-emr render` does.

That CLI runs the core's whole reconciler, so it also prints what Crossplane itself adds to a composite,
and prints results as events. Ours prints what Crossplane 1's CLI does. `assert_agree` names
each difference of form, and all the rest must be equal.
"""

import pytest

from harness.crank import NOW, Rendered, output_of
from harness.manifests import merged, packaged, read, read_one, write
from harness.packages import NAMESPACED
from harness.paths import BIN, CLAIM_EXAMPLES, EXAMPLES, FUNCTION_EMR, PACKAGED_EXAMPLES, PROVIDER_EMR_PACKAGE
from harness.xtask import observed_stages

pytestmark = pytest.mark.full

# Our names are derived from the uid, and that CLI makes one up for a composite that has none.
UID = "7d0c4b1e-52a9-4f36-8e17-c3b9a6d2f045"


@pytest.mark.parametrize("name", PACKAGED_EXAMPLES)
def test_both_commands_render_the_same(runner, name, tmp_path):
    folder = EXAMPLES / name
    composition, settings = folder / "composition.yaml", folder / "settings.yaml"
    written = merged(read_one(folder / "composite.yaml"), {"metadata": {"uid": UID}})
    composite = write(tmp_path / "composite.yaml", [written])
    # Without its XRD, that CLI takes a composite for one of Crossplane 2's own, with `spec.crossplane`.
    definitions = packaged("xrd") if name in CLAIM_EXAMPLES else packaged("xrd", NAMESPACED)
    xrds = [each for each in definitions if each["spec"]["names"]["kind"] == written["kind"]]
    (tmp_path / "stages").mkdir()
    stages = observed_stages(name, tmp_path / "stages")
    assert stages
    required = list(folder.glob("required.yaml"))
    # Our command takes provider-emr to be installed, and Crossplane's must be shown that it is.
    given = [settings, *required, *PROVIDER_EMR_PACKAGE.glob("cluster-watch*.crd.yaml")]
    extra = write(tmp_path / "extra.yaml", [each for file in given for each in read(file)])

    for observed in [None, *stages]:
        theirs = output_of(
            *(BIN / "crank-2", "render", composite, composition, folder / "functions.yaml"),
            *(f"--crossplane-binary={BIN / 'crossplane-2'}", f"--xrd={write(tmp_path / 'xrd.yaml', xrds)}"),
            f"--function-annotations=render.crossplane.io/runtime-development-target={runner}",
            *("--include-full-xr", "--include-function-results", f"--required-resources={extra}"),
            *([f"--observed-resources={observed}"] if observed else []),
        )
        ours = output_of(
            *(FUNCTION_EMR, "render", composite, f"--composition={composition}", f"--settings={settings}"),
            *("--include-full-xr", "--include-function-results", NOW),
            *(f"--observed={file}" for file in (observed, *required) if file),
        )
        assert_agree(Rendered.parse(ours), Rendered.parse(theirs), observed)


def assert_agree(ours, theirs, stage):
    assert ours.resources, stage
    assert {key: without_generate_name(each) for key, each in ours.resources.items()} == theirs.resources, stage

    # Crossplane records what it has composed, and which conditions the claim is to show.
    is_namespaced = "namespace" in theirs.composite["metadata"]
    spec = theirs.composite["spec"]
    references = (spec["crossplane"] if is_namespaced else spec).pop("resourceRefs")
    made = [(each["kind"], each["metadata"]["name"]) for each in ours.resources.values()]
    assert sorted((each["kind"], each["name"]) for each in references) == sorted(made), stage
    our_conditions, their_conditions = take_conditions(ours), take_conditions(theirs)
    if not is_namespaced:
        assert set(theirs.status.pop("claimConditionTypes")) == our_conditions.keys() - {"Ready"}, stage
    assert ours.composite == theirs.composite, stage

    # These two are the reconciler's own.
    assert [their_conditions.pop(kind)["status"] for kind in ("Synced", "Responsive")] == ["True", "True"], stage
    # It lists the unready resources only where the function has left the composite's readiness to it.
    if "message" not in their_conditions["Ready"]:
        our_conditions["Ready"].pop("message", None)
    assert our_conditions == their_conditions, stage

    # The reconciler's own events name no step.
    events = [(it["severity"], it["message"]) for it in theirs.results if it["message"].startswith("Pipeline step")]
    assert [as_event(each) for each in ours.results] == events, stage
    assert [it for it in theirs.results if it["severity"] != "Normal" and "Pipeline step" not in it["message"]] == []


def without_generate_name(resource):
    """Crossplane 2 sets `generateName` only on a resource that has no name, and each of ours has one."""
    return merged(resource, {"metadata": {"generateName": None}})


def take_conditions(rendered):
    return {each["type"]: each for each in rendered.status.pop("conditions")}


def as_event(result):
    return result["severity"].removeprefix(
        "SEVERITY_"
    ).title(), f'Pipeline step "{result["step"]}": {result["message"]}'
