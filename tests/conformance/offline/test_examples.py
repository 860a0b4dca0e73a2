"""Every wave of every example: `function-emr render` prints what Crossplane's own CLI does."""

import pytest

from harness.crank import Rendered, output_of, validate
from harness.manifests import read
from harness.paths import EXAMPLES, FUNCTION_EMR
from harness.xtask import observed_stages

FOLDERS = sorted(path.name for path in EXAMPLES.iterdir() if path.is_dir())


@pytest.mark.parametrize("name", FOLDERS)
def test_both_commands_render_the_same(crank, inputs, name, tmp_path):
    folder = EXAMPLES / name
    composite, composition, settings = (folder / f"{file}.yaml" for file in ("composite", "composition", "settings"))
    waves = observed_stages(name, tmp_path)
    assert waves
    objects = []

    for observed in [None, *waves]:
        theirs = crank.render_files(
            *(composite, composition, read(folder / "functions.yaml")),
            *("--include-full-xr", f"--extra-resources={settings}"),
            *([f"--observed-resources={observed}"] if observed else []),
        )
        ours = output_of(
            *(FUNCTION_EMR, "render", composite, f"--composition={composition}", f"--settings={settings}"),
            *("--include-full-xr", "--include-function-results"),
            *([f"--observed={observed}"] if observed else []),
        )
        assert vars(Rendered.parse(ours)) == vars(theirs), observed
        objects += [theirs.composite, *theirs.resources.values()]

    assert ", 0 failure cases" in validate(inputs.schemas(), objects)
