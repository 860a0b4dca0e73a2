"""etcd and kube-apiserver: a cluster with no nodes."""

from pathlib import Path

from harness import settings_history
from harness.kube import Kube
from harness.manifests import Object, write
from harness.paths import BIN
from harness.processes import Server, new_port
from harness.reconciles import audit_policy

# Each has its own name as its token. Those in `system:masters` may do anything, but
# the audit log tells them apart. `Kube.acting_as` gives a user with fewer rights.
USERS = {
    "admin": ("admin", "system:masters"),
    "crossplane": ("system:serviceaccount:crossplane-system:crossplane", "system:masters"),
    "crossplane-under-rbac": ("system:serviceaccount:crossplane-system:crossplane", "system:serviceaccounts"),
    "data-engineer": ("data-engineer", "system:masters"),
    "provider-emr": ("system:serviceaccount:crossplane-system:provider-emr", "system:serviceaccounts"),
    "upjet": ("system:serviceaccount:crossplane-system:provider-upjet-aws", "system:serviceaccounts"),
}


def start(folder: Path, signing_key: Path, audit: Object | None, has_fairness: bool) -> list[Server]:
    """Leaves `audit.jsonl`, and a `<user>.kubeconfig` for each of USERS, in `folder`.

    `audit` is the audit policy, if not the one that records Crossplane's reconciles and each version of the settings.
    Without fairness, an API server that is overloaded refuses requests where it would queue them.
    """
    etcd_port, peer_port, port = new_port(), new_port(), new_port()
    etcd_url = f"http://127.0.0.1:{etcd_port}"
    etcd = Server(
        [
            BIN / "etcd",
            f"--data-dir={folder / 'etcd'}",
            f"--listen-client-urls={etcd_url}",
            f"--advertise-client-urls={etcd_url}",
            f"--listen-peer-urls=http://127.0.0.1:{peer_port}",
            "--unsafe-no-fsync",
        ],
        folder / "etcd.log",
    )
    etcd.wait_for_port(etcd_port)

    tokens = folder / "tokens.csv"
    tokens.write_text("".join(f'{token},{name},{token},"{groups}"\n' for token, (name, groups) in USERS.items()))
    for user in USERS:
        _write_kubeconfig(folder, user, port)
    policy = write(
        folder / "audit-policy.yaml", [audit or audit_policy(USERS["crossplane"][0], settings_history.AUDIT_RULE)]
    )
    apiserver = Server(
        [
            BIN / "kube-apiserver",
            f"--etcd-servers={etcd_url}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            f"--cert-dir={folder / 'apiserver'}",
            f"--token-auth-file={tokens}",
            "--authorization-mode=RBAC",
            f"--enable-priority-and-fairness={has_fairness}",
            "--endpoint-reconciler-type=none",
            "--service-account-issuer=https://kubernetes.default.svc",
            f"--service-account-key-file={signing_key}",
            f"--service-account-signing-key-file={signing_key}",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--disable-admission-plugins=ServiceAccount",
            f"--audit-policy-file={policy}",
            f"--audit-log-path={folder / 'audit.jsonl'}",
        ],
        folder / "kube-apiserver.log",
    )
    apiserver.wait_until("the API server", Kube(folder / "admin.kubeconfig").is_ready)
    return [etcd, apiserver]


def start_controllers(folder: Path, *flags: str, names: str = "garbagecollector,namespace") -> Server:
    """The garbage collector is what deletes a composite's children. It finds new kinds every 30 s."""
    return Server(
        [
            BIN / "kube-controller-manager",
            f"--kubeconfig={folder / 'admin.kubeconfig'}",
            f"--controllers={names}",
            "--leader-elect=false",
            "--secure-port=0",
            *flags,
        ],
        folder / "kube-controller-manager.log",
    )


def _write_kubeconfig(folder: Path, user: str, port: int) -> None:
    cluster = {
        "server": f"https://127.0.0.1:{port}",
        "certificate-authority": str(folder / "apiserver/apiserver.crt"),
    }
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": user, "user": {"token": user}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": user}}],
        "current-context": "test",
    }
    write(folder / f"{user}.kubeconfig", [config])
