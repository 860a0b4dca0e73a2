"""The managed kinds that namespaced composites compose, as `function-emr plan` shows them."""

from dataclasses import dataclass
from functools import cache

from harness.manifests import Object, manifest, merged, read_one
from harness.paths import EXAMPLES
from harness.plans import Plan
from harness.upjet_crds import ANYTHING

API_VERSION = "emr.m.crossplane.io/v1alpha1"


@dataclass(frozen=True, order=True)
class Kind:
    api_version: str
    name: str

    @property
    def group(self) -> str:
        return self.api_version.partition("/")[0]

    @property
    def resource(self) -> str:
        """The name of its CRD."""
        stem = self.name.lower().removesuffix("s")
        plural = f"{stem[:-1]}ies" if stem.endswith("y") else f"{stem}es" if stem.endswith("ch") else f"{stem}s"
        return f"{plural}.{self.group}"

    def definition(self, api_version: str, kind: str) -> Object:
        """A CRD or a ManagedResourceDefinition that accepts any field."""
        version = {"name": self.api_version.partition("/")[2], "served": True, "storage": True}
        served = {"schema": {"openAPIV3Schema": ANYTHING}, "subresources": {"status": {}}}
        names = {"kind": self.name, "plural": self.resource.partition(".")[0]}
        spec = {"group": self.group, "scope": "Namespaced", "names": names, "versions": [version | served]}
        return manifest(api_version, kind, self.resource, spec=spec)


def example(kind: str) -> tuple[Object, Object]:
    """A namespaced composite of that kind, and settings that allow it."""
    name, spec = {
        "EMRCluster": ("cluster", None),
        "EMRVirtualCluster": ("virtual-cluster", {"eksClusterName": "data-platform", "region": "eu-west-1"}),
        "SparkJob": ("smallest", None),
        "SparkRole": ("smallest", {"access": {"read": ["s3://sales-jobs/"]}}),
    }[kind]
    claim = read_one(EXAMPLES / name / "claim.yaml")
    composite = merged(claim, {"apiVersion": API_VERSION, "kind": kind}) | {"spec": spec or claim["spec"]}
    return composite, read_one(EXAMPLES / name / "settings.yaml")["data"]


@cache
def composed() -> list[Kind]:
    """A SparkRole composes nothing that a job with a role of its own does not."""
    plans = [Plan.of(*example(kind)) for kind in ("EMRCluster", "EMRVirtualCluster", "SparkJob")]
    resources = [each for plan in plans for each in plan.resources.values()]
    return sorted(
        {Kind(each["apiVersion"], each["kind"]) for each in resources if "forProvider" in each.get("spec", {})}
    )


def of_upjet() -> list[Kind]:
    return [each for each in composed() if each.group.endswith(".upbound.io")]
