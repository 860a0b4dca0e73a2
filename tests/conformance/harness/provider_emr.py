"""Installing and running provider-emr, without its package."""

from pathlib import Path
from typing import Any

from harness.emr_quotas import EVERY_QUOTA
from harness.kube import Kube
from harness.kubernetes import USERS
from harness.manifests import Object, is_true, manifest, read_one
from harness.paths import PROVIDER_EMR, PROVIDER_EMR_PACKAGE
from harness.processes import Command
from harness.waiting import wait_for

GROUP = "containers.emr.crossplane.io"
NAMESPACED_GROUP = "containers.emr.m.crossplane.io"
NAMESPACE = "crossplane-system"

NO_QUOTAS = tuple(f"--quota={call}=10000:10000" for call in EVERY_QUOTA)
EAGER = ("--poll=2s", *NO_QUOTAS)

# What Crossplane's RBAC manager gives any provider.
RIGHTS = [
    {
        "apiGroups": [GROUP, NAMESPACED_GROUP],
        "resources": [
            plural + part for plural in ("clusterwatches", "jobruns", "providerconfigs") for part in ("", "/status")
        ],
        "verbs": ["get", "list", "watch", "update", "patch", "create"],
    },
    {"apiGroups": [GROUP, NAMESPACED_GROUP], "resources": ["*/finalizers"], "verbs": ["update"]},
    {
        "apiGroups": ["", "coordination.k8s.io"],
        "resources": ["secrets", "configmaps", "events", "leases"],
        "verbs": ["*"],
    },
]


def crds(kind: str | None = None) -> list[Object]:
    """A kind's cluster-scoped CRD comes before its namespaced one."""
    every = sorted(map(read_one, PROVIDER_EMR_PACKAGE.glob("*.crd.yaml")), key=lambda crd: crd["metadata"]["name"])
    return [crd for crd in every if kind in (None, crd["spec"]["names"]["kind"])]


def install(kube: Kube) -> None:
    """Creates the CRDs, and gives the user `provider-emr` its rights."""
    created = [kube.create(crd) for crd in crds()]
    rbac, name = "rbac.authorization.k8s.io", "provider-emr"
    kube.apply(manifest(f"{rbac}/v1", "ClusterRole", name, rules=RIGHTS))
    role = {"apiGroup": rbac, "kind": "ClusterRole", "name": name}
    subject = {"apiGroup": rbac, "kind": "User", "name": USERS[name][0]}
    kube.apply(manifest(f"{rbac}/v1", "ClusterRoleBinding", name, roleRef=role, subjects=[subject]))
    wait_for("provider-emr's CRDs", lambda: all(is_true(kube.get(crd), "Established") for crd in created))


def is_installed(kube: Kube) -> bool:
    crd = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"providerconfigs.{GROUP}")
    return is_true(kube.get(crd), "Established")


def command(*flags: str) -> Command:
    """It serves no metrics, unless `flags` has an address."""
    has_metrics = any(flag.startswith("--metrics-address") for flag in flags)
    return [PROVIDER_EMR, *([] if has_metrics else ["--metrics-address="]), *flags]


def environment(kubeconfig: Path, aws_url: str, caller: str = "provider-emr") -> dict[str, str]:
    """The SDK's own chain leads to the stand-in too, as `caller`."""
    return {
        "KUBECONFIG": str(kubeconfig),
        "POD_NAMESPACE": NAMESPACE,
        "AWS_ENDPOINT_URL": aws_url,
        "AWS_ACCESS_KEY_ID": caller,
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def provider_config(name: str, aws_url: str, **spec: Any) -> Object:
    """Its credentials are the key `profile` of the Secret of the same name."""
    credentials = {"source": "Secret", "secretRef": {"namespace": NAMESPACE, "name": name, "key": "profile"}}
    spec = {"credentials": credentials, "endpoint": aws_url} | spec
    return manifest(f"{GROUP}/v1alpha1", "ProviderConfig", name, spec=spec)
