"""CRDs for Upjet's kinds. The Go proxy does not serve Upjet's module, so only outside/ has the real ones."""

from harness.manifests import Object, is_true, manifest
from harness.processes import exclusive
from harness.stack import Stack
from harness.waiting import wait_for

# The name of each CRD that the function uses, with its kind and version.
KINDS = {
    "stacks.cloudformation.aws.upbound.io": ("Stack", "v1beta1"),
    "instanceprofiles.iam.aws.upbound.io": ("InstanceProfile", "v1beta1"),
    "roles.iam.aws.upbound.io": ("Role", "v1beta1"),
    "policies.iam.aws.upbound.io": ("Policy", "v1beta1"),
    "rolepolicyattachments.iam.aws.upbound.io": ("RolePolicyAttachment", "v1beta1"),
    "buckets.s3.aws.upbound.io": ("Bucket", "v1beta2"),
    "bucketownershipcontrols.s3.aws.upbound.io": ("BucketOwnershipControls", "v1beta2"),
    "bucketpublicaccessblocks.s3.aws.upbound.io": ("BucketPublicAccessBlock", "v1beta1"),
    "bucketserversideencryptionconfigurations.s3.aws.upbound.io": (
        "BucketServerSideEncryptionConfiguration",
        "v1beta2",
    ),
}
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def schemaless() -> list[Object]:
    """These accept any field, so they prove nothing about a manifest. They have every managed resource's defaults."""
    defaulted = {
        "deletionPolicy": {"type": "string", "default": "Delete"},
        "managementPolicies": {"type": "array", "items": {"type": "string"}, "default": ["*"]},
        "providerConfigRef": ANYTHING | {"default": {"name": "default"}},
    }
    schema = {"type": "object", "properties": {"spec": ANYTHING | {"properties": defaulted}, "status": ANYTHING}}
    served = {"served": True, "storage": True, "schema": {"openAPIV3Schema": schema}, "subresources": {"status": {}}}
    crds = []
    for name, (kind, version) in KINDS.items():
        plural, _, group = name.partition(".")
        names = {"kind": kind, "plural": plural, "categories": ["managed"]}
        spec = {"group": group, "scope": "Cluster", "names": names, "versions": [{"name": version, **served}]}
        crds.append(manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", name, spec=spec))
    return crds


def install(stack: Stack, crds: list[Object]) -> None:
    """The first scenario to ask installs them for all."""
    marker, kube = stack.folder / "upjet-crds", stack.kube()
    with exclusive("upjet-crds"):
        if not marker.exists():
            applied = [kube.apply(crd) for crd in crds]
            wait_for("Upjet's CRDs", lambda: all(is_true(kube.get(crd), "Established") for crd in applied))
            marker.touch()
