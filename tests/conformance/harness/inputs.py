"""The claims, definitions and recordings that tests start from.

A test takes them from the fixture `inputs`. That gives our own, except under outside/, where the
same test gets other projects' real files.

Our own are in inputs/, and `make record` renews the recordings of the old layout there.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import crank, old_layout, upjet_crds
from harness.manifests import Object, merged, read, read_one
from harness.paths import EXAMPLES, PROVIDER_KUBERNETES_CRDS, REPOSITORY, SUITE

FOLDER = SUITE / "inputs"


@dataclass(frozen=True, eq=False)
class Inputs:
    # `bare` has no tags, and runs AWS's sample from another region. `tagged` has tags and a boundary.
    # Both lack a release and hold a placeholder. `logs` sends its logs to S3 and CloudWatch, and `sql` runs a
    # file of SQL. Those two name no virtual cluster, and keep to buckets and log groups of `sales`.
    jobs: dict[str, Path]
    virtual_cluster: Object
    # Two custom resources, of which the second needs the first.
    operator_objects: Path
    # A cluster's `configurations` as JSON, and two passwords in them. One property's value is `hive`.
    configurations: str
    passwords: tuple[str, str]
    upjet_crds: list[Object]
    namespaced_upjet_crds: list[Object]
    object_crd: Path
    # What a platform has from crossplane-on-eks before it migrates.
    old_xrds: list[Object]
    old_compositions: list[Object]
    # The folder of old-layout-STATE.yaml, which each hold all the objects of one such claim.
    recordings: Path
    # What Crossplane sent the function for such a claim, whose job was running.
    old_request: Path

    def job(self, name: str) -> Object:
        return read_one(self.jobs[name])

    def recording(self, state: str) -> Path:
        return self.recordings / f"old-layout-{state}.yaml"

    def schemas(self) -> list[Object]:
        """The definition of every kind that the function emits."""
        return [*crank.schemas(), read_one(self.object_crd), *self.upjet_crds]


@cache
def own() -> Inputs:
    virtual_cluster = read_one(EXAMPLES / "virtual-cluster/claim.yaml")
    return Inputs(
        jobs={name: FOLDER / f"{name}-job.yaml" for name in ("bare", "tagged", "logs", "sql")},
        virtual_cluster=merged(virtual_cluster, {"spec": {"resourceConfig": {"tags": None}}}),
        operator_objects=FOLDER / "operator-objects.yaml",
        configurations=(FOLDER / "configurations.json").read_text(),
        passwords=("dummy-for-orders", "dummy-for-the-directory"),
        upjet_crds=upjet_crds.schemaless(),
        namespaced_upjet_crds=upjet_crds.schemaless_namespaced(),
        object_crd=PROVIDER_KUBERNETES_CRDS / "kubernetes.crossplane.io_objects.yaml",
        old_xrds=old_layout.xrds(),
        old_compositions=read(FOLDER / "old-compositions.yaml"),
        recordings=FOLDER / "recorded",
        old_request=REPOSITORY / "benches/requests/old-layout.binpb",
    )
