"""Crossplane's own CLI: `render` against our runner, and `beta validate`."""

import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from harness.manifests import (
    RESOURCE_KEY,
    UNRESTRICTED,
    Object,
    annotation,
    dig,
    job_run_composition,
    manifest,
    merged,
    packaged,
    parse,
    read_one,
    settings,
    write,
)
from harness.paths import BIN, PROVIDER_AWS_CRDS, PROVIDER_EMR_PACKAGE, WORK
from harness.waiting import TIMEOUT_SECONDS

# A SparkJob's run records its time, so two commands agree only at one time. The examples' stages are made at this one.
NOW = "--now=2024-01-01T00:00:00Z"


class Failed(Exception):
    """A command's exit status was not 0. Holds all that it printed."""


@dataclass
class Rendered:
    composite: Object
    resources: dict[str, Object]
    results: list[Object]

    @classmethod
    def parse(cls, output: str) -> "Rendered":
        composite, *rest = parse(output)
        resources = {key: each for each in rest if (key := annotation(each, RESOURCE_KEY))}
        return cls(composite, resources, [each for each in rest if each["kind"] == "Result"])

    @property
    def status(self) -> Object:
        return self.composite.get("status") or {}


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    if done.returncode != 0:
        raise Failed(done.stdout + done.stderr)
    return done.stdout


def composition_of(composite: Object) -> Object:
    defaults = {xrd["spec"]["names"]["kind"]: xrd["spec"].get("defaultCompositionRef") for xrd in packaged("xrd")}
    name = dig(composite, "spec", "compositionRef", "name") or dig(defaults, composite["kind"], "name")
    return next((each for each in packaged("composition") if each["metadata"]["name"] == name), job_run_composition())


class Crank:
    def __init__(self, address: str) -> None:
        self._address = address

    def render(
        self,
        composite: Object,
        observed: Iterable[Object] = (),
        data: Object | None = None,
        others: Iterable[Object] = (),
    ) -> Rendered:
        """One reconcile with the packaged Composition that it names or defaults to.

        The settings are `data`, if any. The function may also require any of `others`.
        """
        config = settings("function-emr", UNRESTRICTED if data is None else data)
        folder = Path(mkdtemp(prefix="render-", dir=WORK))
        return self.render_files(
            write(folder / "composite.yaml", [composite]),
            write(folder / "composition.yaml", [composition_of(composite)]),
            [manifest("pkg.crossplane.io/v1beta1", "Function", "function-emr", spec={"package": "unused"})],
            f"--observed-resources={write(folder / 'observed.yaml', observed)}",
            f"--extra-resources={write(folder / 'settings.yaml', [config, *others])}",
            "--include-full-xr",
        )

    def render_files(self, composite: Path, composition: Path, functions: list[Object], *flags: str) -> Rendered:
        """Every function is pointed at the runner under test."""
        development = {
            "render.crossplane.io/runtime": "Development",
            "render.crossplane.io/runtime-development-target": self._address,
        }
        pointed = [merged(each, {"metadata": {"annotations": development}}) for each in functions]
        file = write(Path(mkdtemp(prefix="functions-", dir=WORK)) / "functions.yaml", pointed)
        arguments = ["--include-function-results", f"--timeout={TIMEOUT_SECONDS}s", *flags]
        return Rendered.parse(output_of(BIN / "crank", "render", composite, composition, file, *arguments))


def job_run_crd() -> Object:
    """provider-emr's."""
    return read_one(PROVIDER_EMR_PACKAGE / "job-run.crd.yaml")


def watch_crd() -> Object:
    return read_one(PROVIDER_EMR_PACKAGE / "cluster-watch.crd.yaml")


@cache
def schemas() -> list[Object]:
    """Our own definitions, and provider-aws's of the kinds that we emit. `Inputs.schemas` adds the other providers'."""
    kinds = {
        "emrcontainers": ["jobruns", "virtualclusters"],
        "iam": ["policies", "rolepolicyattachments", "roles"],
        "s3": ["buckets"],
    }
    files = [f"{service}.aws.crossplane.io_{plural}.yaml" for service in kinds for plural in kinds[service]]
    return [read_one(PROVIDER_AWS_CRDS / file) for file in files] + [job_run_crd(), watch_crd(), *packaged("xrd")]


def validate(definitions: Sequence[Object], objects: Sequence[Object]) -> str:
    """Raises `Failed` unless each object has a schema and fits it."""
    folder = Path(mkdtemp(prefix="validate-", dir=WORK))
    # The CLI downloads Crossplane's image unless the cache has a folder for it.
    (folder / "cache/no/image@v0.0.0").mkdir(parents=True)
    return output_of(
        *(BIN / "crank", "beta", "validate", "--error-on-missing-schemas"),
        *(f"--cache-dir={folder / 'cache'}", "--crossplane-image=no/image:v0.0.0"),
        write(folder / "schemas.yaml", definitions),
        write(folder / "objects.yaml", objects),
    )
