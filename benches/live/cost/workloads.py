"""The ways to run one job that are compared. Each job reads its entry point, and reads and writes some data.

- Upstream is an EMRContainer under crossplane-on-eks's own XRDs and Compositions. It has a role, three policies, a
  bucket and provider-aws's JobRun.
- The same claim under ours has a role, one policy, a bucket and provider-emr's JobRun.
- A SparkJob with its own role has a role, one policy and a JobRun. It logs to the platform's bucket.
- A SparkJob with `roleRef` has only a JobRun. Ten share a SparkRole, which is Ready beforehand.
- The floor has the resources of a SparkJob with its own role, from the function in floor.py. It shows what any
  function would cost. Its job may start before its role exists, unless it is run in waves.
"""

import json
import sys

import floor
from plane import Plane, claim

from harness.crank import composition_of
from harness.manifests import RESOURCE_KEY, Object, annotation, dig, is_true, job_run_composition, merged, read
from harness.paths import OUTSIDE, SUITE
from harness.scenario import ISSUER, REGION, RELEASE

ENTRY_POINT = "s3://acme-code/jobs/report.py"
TAGS = {"env": "test", "team": "data"}
# On Crossplane 2, composites then queue, and one reconcile takes in several changes.
FEW_WORKERS = ("--max-concurrent-reconciles=10",)
UPSTREAM_FILES = ["upstream-xrds", "upstream-compositions"]


class Workload:
    title: str
    # How many policies each claim attaches to a role.
    attachments: int
    crossplane_flags: tuple[str, ...] = ()
    # Whether provider-emr keeps to AWS's default quotas, and no job runs until all have been submitted.
    is_paced = False
    # False for one that differs from another only in the burst.
    rests = True

    def install(self, plane: Plane, teams: int) -> None:
        plane.install([], [])
        plane.onboard(teams)

    def claim(self, plane: Plane, namespace: str, name: str) -> Object:
        raise NotImplementedError

    def warmed_up(self, plane: Plane, first: Object) -> None:
        """Called once the plane has run the claim `first`, which is not measured."""

    def is_running(self, claim: Object) -> bool:
        return is_true(claim, "Ready") and dig(claim, "status", "phase") == "Running"


class EmrContainer(Workload):
    title, attachments = "EMRContainer", 1

    def claim(self, plane: Plane, namespace: str, name: str) -> Object:
        tags = [{"key": key, "value": value} for key, value in TAGS.items()]
        spec = {
            "compositionSelector": {"matchLabels": job_run_composition()["metadata"]["labels"]},
            "resourceConfig": {"providerConfigName": "default", "region": REGION, "tags": tags},
            "eksOIDC": ISSUER,
            "jobParams": {
                "release": RELEASE,
                "sparkEntryPoint": ENTRY_POINT,
                "sparkSubmitParameters": "--conf spark.executor.instances=2",
                "virtualClusterId": plane.teams[namespace],
            },
        }
        return claim(namespace, "EMRContainer", name, spec, "awsblueprints.io/v1alpha1")


class Upstream(EmrContainer):
    """The same claim under crossplane-on-eks's XRDs and Compositions."""

    title, attachments = "Upstream", 3

    def install(self, plane: Plane, teams: int) -> None:
        xrds, compositions = (
            [each for file in sorted(OUTSIDE.glob(f"{folder}/*.yaml")) for each in read(file)]
            for folder in UPSTREAM_FILES
        )
        plane.install(xrds, compositions)
        plane.onboard(teams)

    def is_running(self, claim: Object) -> bool:
        return is_true(claim, "Ready")


class OwnRole(Workload):
    title, attachments = "SparkJob, own role", 1

    def claim(self, plane: Plane, namespace: str, name: str) -> Object:
        return _spark_job(namespace, name, {"access": _access(namespace)})


class FewWorkers(OwnRole):
    title, crossplane_flags = "SparkJob, own role, 10 workers", FEW_WORKERS


class Paced(OwnRole):
    title = "SparkJob, own role, paced"
    is_paced = True
    rests = False


class SharedRole(Workload):
    """Each team has one SparkRole, which is Ready before its jobs are applied."""

    title, attachments = "SparkJob, `roleRef`", 0

    def install(self, plane: Plane, teams: int) -> None:
        super().install(plane, teams)
        access = {team: merged(_access(team), {"read": ["s3://acme-code/"]}) for team in plane.teams}
        plane.provision([claim(team, "SparkRole", "etl", {"access": it, "tags": TAGS}) for team, it in access.items()])

    def claim(self, plane: Plane, namespace: str, name: str) -> Object:
        return _spark_job(namespace, name, {"roleRef": {"name": "etl"}})


class SharedRoleFewWorkers(SharedRole):
    title, crossplane_flags = "SparkJob, `roleRef`, 10 workers", FEW_WORKERS


class Floor(OwnRole):
    """The resources of a SparkJob with its own role, from a function that returns them at once and writes no status."""

    title = "Floor"
    waits_for: dict[str, list[str]] = {}
    _composition: Object | None = None

    def warmed_up(self, plane: Plane, first: Object) -> None:
        kube = plane.kube()
        composite = kube.follow(first["spec"]["resourceRef"], {})
        assert composite
        composed = [it for each in composite["spec"]["resourceRefs"] if (it := kube.follow(each, {}))]
        manifests = {annotation(each, RESOURCE_KEY): _as_desired(each) for each in composed}
        (base,) = (each["metadata"]["name"] for each in composed if each["kind"] == "Role")
        script = {"apiVersion": "v1", "kind": "Input", "resources": json.dumps(manifests).replace(base, floor.NAME)}
        step = {"step": "floor", "functionRef": {"name": "floor"}, "input": script | {"waitsFor": self.waits_for}}
        plane.serve_function("floor", ["env", f"PYTHONPATH={SUITE}", sys.executable, floor.__file__])
        ours = composition_of(composite)
        plane.install_composition(merged(ours, {"metadata": {"name": "floor"}, "spec": {"pipeline": [step]}}))
        self._composition = {"name": "floor"}

    def claim(self, plane: Plane, namespace: str, name: str) -> Object:
        return merged(super().claim(plane, namespace, name), {"spec": {"compositionRef": self._composition}})

    def is_running(self, claim: Object) -> bool:
        return is_true(claim, "Ready") if self._composition else super().is_running(claim)


class FloorInWaves(Floor):
    """The same, but no resource comes before those that it needs, as the second promise demands."""

    title = "Floor, in waves"
    waits_for = {"attachment-policy": ["role", "policy"], "run-1": ["attachment-policy"]}
    rests = False


def _access(namespace: str) -> Object:
    return {"read": [f"s3://acme-lake/{namespace}/orders/"], "write": [f"s3://acme-lake/{namespace}/marts/"]}


def _spark_job(namespace: str, name: str, role: Object) -> Object:
    spec = {"entryPoint": ENTRY_POINT, "sparkConf": {"spark.executor.instances": "2"}, "tags": TAGS}
    return claim(namespace, "SparkJob", name, spec | role)


def _as_desired(resource: Object) -> Object:
    metadata = {"name": resource["metadata"]["name"]}
    return {key: resource[key] for key in ("apiVersion", "kind", "spec")} | {"metadata": metadata}
