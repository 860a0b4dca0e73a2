"""Every wave of every example of a claim: `function-emr render` prints what Crossplane 1's own CLI does."""

import pytest

from harness.crank import NOW, Rendered, output_of, validate
from harness.manifests import RESOURCE_KEY, annotation, provider_of, read, read_one, write
from harness.paths import CLAIM_EXAMPLES, EXAMPLES, FUNCTION_EMR, PROVIDER_EMR_PACKAGE
from harness.xtask import observed_stages

# Our command takes provider-emr to be installed, and Crossplane's must be shown that it is.
WATCH_CRD = PROVIDER_EMR_PACKAGE / "cluster-watch.crd.yaml"


@pytest.mark.parametrize("name", CLAIM_EXAMPLES)
def test_both_commands_render_the_same_and_take_a_job_as_far_as_its_job_run(crank, inputs, name, tmp_path):
    folder = EXAMPLES / name
    composite, composition, settings = (folder / f"{file}.yaml" for file in ("composite", "composition", "settings"))
    waves = observed_stages(name, tmp_path)
    assert waves
    objects, submitted = [], []
    required = list(folder.glob("required.yaml"))
    extra = write(tmp_path / "extra.yaml", [each for file in (settings, WATCH_CRD, *required) for each in read(file)])

    for observed in [None, *waves]:
        theirs = crank.render_files(
            *(composite, composition, read(folder / "functions.yaml")),
            *("--include-full-xr", f"--extra-resources={extra}"),
            *([f"--observed-resources={observed}"] if observed else []),
        )
        ours = output_of(
            *(FUNCTION_EMR, "render", composite, f"--composition={composition}", f"--settings={settings}"),
            *("--include-full-xr", "--include-function-results", NOW),
            *(f"--observed={file}" for file in (observed, *required) if file),
        )
        assert vars(Rendered.parse(ours)) == vars(theirs), observed
        objects += [theirs.composite, *theirs.resources.values()]
        had = {annotation(each, RESOURCE_KEY) for each in (read(observed) if observed else [])}
        submitted += [each for key, each in theirs.resources.items() if each["kind"] == "JobRun" and key not in had]

    spec = read_one(composite)["spec"]
    starts_a_job = bool({"jobParams", "entryPoint"} & spec.keys()) and "schedule" not in spec
    assert list(map(provider_of, submitted)) == ["EMR"] * starts_a_job
    assert ", 0 failure cases" in validate(inputs.schemas(), objects)
