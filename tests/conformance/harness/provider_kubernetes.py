"""provider-kubernetes, and the ServiceAccounts that it acts as."""

import base64
from pathlib import Path

from harness.crank import output_of
from harness.kube import Kube
from harness.manifests import Object, manifest, merged, parse, read_one, settings, write
from harness.paths import FUNCTION_EMR, PROVIDER_KUBERNETES_CRDS, WORK

RBAC = "rbac.authorization.k8s.io"
PLACE = {"namespace": "crossplane-system"}

# What the provider needs to read its own resources. Objects are made with a provider config's identity.
OWN_RULES = [
    {"apiGroups": ["kubernetes.crossplane.io"], "resources": ["*"], "verbs": ["*"]},
    {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "list", "watch"]},
    {"apiGroups": [""], "resources": ["events"], "verbs": ["create", "patch"]},
]


def crds() -> list[Object]:
    """Without the conversion webhook, which is not served."""
    files = sorted(PROVIDER_KUBERNETES_CRDS.glob("*.yaml"))
    return [merged(read_one(file), {"spec": {"conversion": None}}) for file in files]


def own_kubeconfig(kube: Kube) -> Path:
    name = "provider-kubernetes"
    _bind(kube, manifest(f"{RBAC}/v1", "ClusterRole", name, rules=OWN_RULES))
    return _service_account(kube, name)


def create_provider_config(kube: Kube, name: str, account: str | None = None) -> None:
    """It acts as that ServiceAccount, or else as one of its own name, which has no rights until `grant` is called."""
    kubeconfig = _service_account(kube, account or name).read_text()
    secret = f"{name}-kubeconfig"
    kube.apply(manifest("v1", "Secret", secret, metadata=PLACE, stringData={"config": kubeconfig}))
    credentials = {"source": "Secret", "secretRef": {**PLACE, "name": secret, "key": "config"}}
    kube.apply(manifest("kubernetes.crossplane.io/v1alpha1", "ProviderConfig", name, spec={"credentials": credentials}))


def grant(kube: Kube, name: str, data: Object, binary: Path = FUNCTION_EMR) -> None:
    """Gives a provider config's ServiceAccount what `function-emr rbac` prints for the settings `data`."""
    file = write(WORK / f"{name}.settings.yaml", [settings("function-emr", data)])
    (role,) = parse(output_of(binary, "rbac", file))
    # Each scenario has a copy of its own.
    _bind(kube, merged(role, {"metadata": {"name": name}}))


def _bind(kube: Kube, role: Object) -> None:
    name = kube.apply(role)["metadata"]["name"]
    binding = {
        "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": name},
        "subjects": [{"kind": "ServiceAccount", "name": name, **PLACE}],
    }
    kube.apply(manifest(f"{RBAC}/v1", "ClusterRoleBinding", name, **binding))


def _service_account(kube: Kube, name: str) -> Path:
    """Returns its kubeconfig."""
    kube.apply(manifest("v1", "ServiceAccount", name, metadata=PLACE))
    token = kube.kubectl("create", "token", name, f"--namespace={PLACE['namespace']}", "--duration=4h")
    config = read_one(kube.kubeconfig)
    config["users"][0]["user"]["token"] = token.strip()
    # The provider follows no path in a kubeconfig.
    cluster = config["clusters"][0]["cluster"]
    authority = Path(cluster.pop("certificate-authority")).read_bytes()
    cluster["certificate-authority-data"] = base64.b64encode(authority).decode()
    return write(kube.kubeconfig.with_name(f"{name}.kubeconfig"), [config])
