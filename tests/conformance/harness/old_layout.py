"""The old layout: the nested composites that crossplane-on-eks makes for a job, and XRDs that stand in for its own."""

from collections.abc import Callable
from pathlib import Path

from harness.manifests import RESOURCE_KEY, Object, annotation, manifest, packaged, read

# For each kind, the fields of its spec and of its status that inputs/old-compositions.yaml patches.
PATCHED = {
    "XEMRContainer": (
        "eksOIDC permissionsBoundaryArn",
        "accountId bucketArn bucketName readPolicyArn roleArn roleName writePolicyArn",
    ),
    "XIRSA": ("awsAccountID eksOIDC permissionsBoundaryArn serviceAccountName", "roleArn roleName"),
    "XIAMPolicy": ("resourceArn roleName", "policyArn"),
    "XObjectStorage": ("", ""),
}


def xrds() -> list[Object]:
    """They have our XRDs' names. The nested kinds require tags, which is what leaves a claim without them stuck."""
    return [_stand_in(xrd) for xrd in packaged("xrd") if xrd["spec"]["names"]["kind"] in PATCHED]


def _stand_in(ours: Object) -> Object:
    kind = ours["spec"]["names"]["kind"]
    spec, status = PATCHED[kind]
    config = _object("providerConfigName region", tags={"type": "array", "items": _object("key value")})
    if kind == "XEMRContainer":
        job = _object("release sparkEntryPoint sparkSubmitParameters virtualClusterId")
        nested = {"resourceConfig": config, "jobParams": job}
    else:
        nested = {"resourceConfig": config | {"required": ["tags"]}}
    schema = _object("", spec=_object(spec, **nested), status=_object(status))
    version = {"name": "v1alpha1", "served": True, "referenceable": True, "schema": {"openAPIV3Schema": schema}}
    names = {key: ours["spec"][key] for key in ("group", "names", "claimNames") if key in ours["spec"]}
    return manifest(ours["apiVersion"], ours["kind"], ours["metadata"]["name"], spec=names | {"versions": [version]})


def _object(strings: str, **others: Object) -> Object:
    return {"type": "object", "properties": {name: {"type": "string"} for name in strings.split()} | others}


def descend(composite: Object, get: Callable[[Object], Object | None], path: str = "") -> dict[str, Object]:
    """A composite and all that exists below it, each under the keys that lead to it."""
    found = {path or "/": composite}
    for reference in composite["spec"].get("resourceRefs", []):
        if reference.get("name") and (child := get(reference)):
            found |= descend(child, get, f"{path}/{annotation(child, RESOURCE_KEY)}")
    return found


def recorded_tree(recording: Path) -> dict[str, Object]:
    objects = {each["metadata"]["name"]: each for each in read(recording)}
    (root,) = [each for each in objects.values() if each["kind"] == "XEMRContainer"]
    return descend(root, lambda reference: objects.get(reference["name"]))


def shape(tree: dict[str, Object]) -> Object:
    """Keys, kinds and the names of fields: what a stand-in for crossplane-on-eks must get right."""
    return {
        path: (each["apiVersion"], each["kind"], sorted(each["spec"].get("forProvider", each["spec"])))
        for path, each in tree.items()
        if path != "/"
    }
