"""A small Kubernetes client. Starting kubectl for each poll would cost more than all the controllers."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import requests

from harness.manifests import Object, dig, manifest, read_one
from harness.paths import BIN
from harness.waiting import TIMEOUT_SECONDS, wait_for


class Refused(Exception):
    """The API server said no."""


class Kube:
    """An object is addressed by any manifest with its apiVersion, kind, name and namespace."""

    def __init__(self, kubeconfig: Path) -> None:
        self.kubeconfig = kubeconfig
        config = read_one(kubeconfig)
        cluster = config["clusters"][0]["cluster"]
        self._server = cluster["server"]
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.verify = cluster["certificate-authority"]
        self._session.headers["Authorization"] = f"Bearer {config['users'][0]['user']['token']}"
        self._plurals: dict[tuple[str, str], str] = {}

    def acting_as(self, user: str) -> "Kube":
        """A client with only the rights that RBAC gives that name."""
        other = Kube(self.kubeconfig)
        other._session.headers["Impersonate-User"] = user
        return other

    def is_ready(self) -> bool:
        try:
            return self._send("GET", "/readyz").ok
        except OSError:
            return False

    def metrics(self) -> str:
        """The API server's own, as Prometheus reads them."""
        return self._send("GET", "/metrics").text

    def get(self, obj: Object) -> Object | None:
        response = self._send("GET", self.path(obj))
        return None if response.status_code == 404 else _body(response)

    def follow(self, reference: Object, owner: Object) -> Object | None:
        """What a reference of `owner`'s names. A namespaced composite's references leave its own namespace out."""
        metadata = {"namespace": reference.get("namespace") or dig(owner, "metadata", "namespace")}
        return self.get(manifest(reference["apiVersion"], reference["kind"], reference["name"], metadata=metadata))

    def all(self, api_version: str, kind: str, namespace: str | None = None, **query: str) -> list[Object]:
        items = _body(self._send("GET", self._collection(api_version, kind, namespace), **query))["items"]
        return [{"apiVersion": api_version, "kind": kind, **item} for item in items]

    def watch(self, api_version: str, kind: str) -> Iterator[Object]:
        """Every object of that kind as it is now, and then again at each change, until the server ends the watch."""
        url = self._server + self._collection(api_version, kind, None)
        # From the server's cache. Asked for the very latest, it times out on a kind that is at rest.
        with self._session.get(url, params={"watch": "true", "resourceVersion": "0"}, stream=True) as response:
            response.raise_for_status()
            yield from (json.loads(line)["object"] for line in response.iter_lines(chunk_size=None) if line)

    def create(self, obj: Object, *, dry_run: bool = False) -> Object:
        path = self.path(obj).rpartition("/")[0]
        query = {"dryRun": "All"} if dry_run else {}
        return _body(self._send("POST", path, obj, "application/json", fieldValidation="Strict", **query))

    def apply(self, obj: Object) -> Object:
        media = "application/apply-patch+yaml"
        return _body(self._send("PATCH", self.path(obj), obj, media, fieldManager="test", force="true"))

    def patch(self, obj: Object, patch: Object, subresource: str = "", *, dry_run: bool = False) -> Object:
        path = f"{self.path(obj)}/{subresource}".rstrip("/")
        query = {"fieldValidation": "Strict"} | ({"dryRun": "All"} if dry_run else {})
        return _body(self._send("PATCH", path, patch, "application/merge-patch+json", **query))

    def delete(self, obj: Object) -> None:
        response = self._send("DELETE", self.path(obj))
        if response.status_code != 404:
            _body(response)

    def warning_on_delete(self, obj: Object) -> str:
        """Deletes nothing."""
        response = self._send("DELETE", self.path(obj), dryRun="All")
        _body(response)
        return response.headers.get("Warning", "")

    def kubectl(self, *arguments: str) -> str:
        cache = self.kubeconfig.with_suffix(".cache")
        command = [str(BIN / "kubectl"), f"--kubeconfig={self.kubeconfig}", f"--cache-dir={cache}", *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            raise Refused(done.stderr)
        return done.stdout

    def path(self, obj: Object) -> str:
        collection = self._collection(obj["apiVersion"], obj["kind"], dig(obj, "metadata", "namespace"))
        return f"{collection}/{obj['metadata']['name']}"

    def _collection(self, api_version: str, kind: str, namespace: str | None) -> str:
        root = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"

        def discover() -> str | None:
            response = self._send("GET", root)
            served = response.json()["resources"] if response.ok else []
            return next((r["name"] for r in served if r["kind"] == kind and "/" not in r["name"]), None)

        if (root, kind) not in self._plurals:
            self._plurals[root, kind] = wait_for(f"{api_version} {kind} to be served", discover)
        scope = f"/namespaces/{namespace}" if namespace else ""
        return f"{root}{scope}/{self._plurals[root, kind]}"

    def _send(
        self, method: str, path: str, body: Object | None = None, media: str = "", /, **query: str
    ) -> requests.Response:
        return self._session.request(
            method,
            self._server + path,
            params=query,
            data=None if body is None else json.dumps(body),
            headers={"Content-Type": media} if media else {},
            timeout=TIMEOUT_SECONDS,
        )


def _body(response: requests.Response) -> Object:
    body: Object = response.json()
    if not response.ok:
        raise Refused(body["message"])
    return body
