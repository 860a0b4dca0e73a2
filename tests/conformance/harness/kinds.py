"""The kinds that the packages define."""

from dataclasses import dataclass

from harness import provider_emr
from harness.manifests import Object, dig, packaged
from harness.packages import NAMESPACED


@dataclass(frozen=True)
class Kind:
    group: str
    name: str
    plural: str
    is_claim: bool
    is_namespaced: bool
    # Empty if its status has no phase.
    phases: tuple[str, ...]

    @property
    def has_metrics(self) -> bool:
        """Whether package/monitoring reads it. A claim's composite speaks for it, as a cluster does for its watch."""
        return not self.is_claim and self.name not in ("ClusterWatch", "ProviderConfig")

    def has(self, obj: Object) -> bool:
        return (obj["apiVersion"].partition("/")[0], obj["kind"]) == (self.group, self.name)

    def __str__(self) -> str:
        return f"{self.name}.{self.group}"


def _defined_by(definition: Object) -> list[Kind]:
    spec = definition["spec"]
    (version,) = spec["versions"]
    phases = dig(version, "schema", "openAPIV3Schema", "properties", "status", "properties", "phase", "enum") or ()
    return [
        Kind(spec["group"], names["kind"], names["plural"], is_claim, is_claim or is_namespaced, tuple(phases))
        for is_namespaced in [spec.get("scope") == "Namespaced"]
        for is_claim, names in ((False, spec["names"]), (True, spec.get("claimNames")))
        if names
    ]


KINDS = [
    kind
    for definition in (*packaged("xrd"), *packaged("xrd", NAMESPACED), *provider_emr.crds())
    for kind in _defined_by(definition)
]
