"""A stand-in for Upjet's namespaced controllers, which acts on moto. Its steps are in the order of theirs.

A provider config's name is taken as the access key. It never polls, and late-initialises no field.
It reads no ClusterProviderConfig, and creates in the foreground. It does model adoption by external name, the three
tags that Upjet adds, management policies, finalizers, conditions, and a ProviderConfigUsage before every call.

Usage: python -m harness.upjet_controllers KUBECONFIG AWS-URL
"""

import sys
import time
import traceback
from functools import cache
from pathlib import Path
from queue import Queue
from threading import Thread, Timer

from botocore.exceptions import ClientError

from harness import aws, providers
from harness.clock import now, stamp
from harness.kube import Kube, Refused
from harness.manifests import EXTERNAL_NAME, PAUSED, Object, annotation, condition, manifest, merged
from harness.upjet import BEGUN, FINALIZER, added_tags
from harness.upjet_aws import BY_KIND, External
from harness.upjet_crds import NAMESPACED_KINDS

RETRY_SECONDS = 0.5
AGENT = "upjet-stand-in"
# The apiVersion, kind, namespace and name of a resource.
Key = tuple[str, str, str, str]

_client = cache(aws.client)


class Failure(Exception):
    """What a reconcile reports in the condition Synced."""


class Reconcile:
    """One pass over one managed resource."""

    def __init__(self, kube: Kube, aws_url: str, resource: Object) -> None:
        self._kube = kube
        self._aws_url = aws_url
        self._resource = resource
        self._kind = BY_KIND[resource["kind"]]
        self._is_deleted = "deletionTimestamp" in resource["metadata"]
        self._conditions: list[Object] = []
        self._found: Object | None = None

    def run(self) -> bool:
        """Returns whether the resource needs another pass."""
        if annotation(self._resource, PAUSED) == "true":
            return False
        if self._is_deleted and not self._may("Delete"):
            self._release()
            return False
        try:
            self._initialise()
            self._track_usage()
            is_unfinished = self._converge()
        except (Failure, ClientError) as error:
            print(self._kube.path(self._resource), error, flush=True)
            self._report(str(error))
            return True
        if is_unfinished or not self._is_deleted:
            self._report(None)
        return is_unfinished

    def _may(self, action: str) -> bool:
        return bool({"*", action} & set(self._resource["spec"]["managementPolicies"]))

    def _initialise(self) -> None:
        if self._kind.is_named and not annotation(self._resource, EXTERNAL_NAME):
            self._write({"metadata": {"annotations": {EXTERNAL_NAME: self._resource["metadata"]["name"]}}})
        if self._kind.has_tags:
            self._write({"spec": {"forProvider": {"tags": added_tags(self._resource)}}})

    def _track_usage(self) -> None:
        """No call reaches AWS, not even a delete, while the resource lacks its ProviderConfigUsage."""
        metadata, config = self._resource["metadata"], self._resource["spec"]["providerConfigRef"]
        user = {"apiVersion": self._resource["apiVersion"], "kind": self._resource["kind"], "name": metadata["name"]}
        own = {
            "namespace": metadata["namespace"],
            "labels": {
                "crossplane.io/provider-config": config["name"],
                "crossplane.io/provider-config-kind": config["kind"],
            },
            "ownerReferences": [user | {"uid": metadata["uid"], "controller": True, "blockOwnerDeletion": True}],
        }
        fields = {"metadata": own, "providerConfigRef": config, "resourceRef": user}
        usage = manifest("aws.m.upbound.io/v1beta1", "ProviderConfigUsage", metadata["uid"], **fields)
        try:
            if not self._kube.get(usage):
                self._kube.create(usage)
        except Refused as refusal:
            raise Failure(f"connect failed: cannot apply ProviderConfigUsage: {refusal}") from refusal

    def _converge(self) -> bool:
        spec, finalizers = self._resource["spec"], self._resource["metadata"].get("finalizers", [])
        region, caller = spec["forProvider"].get("region", "us-east-1"), spec["providerConfigRef"]["name"]
        external = self._kind(_client(self._kind.service, self._aws_url, region, caller, AGENT), self._resource)
        # Whatever has the external name is adopted.
        self._found = external.observe()

        if self._is_deleted:
            self._conditions.append(providers.condition("Ready", False, "Deleting"))
            if len(finalizers) > 1:
                return True
            if self._found:
                external.delete()
                return True
            self._release()
            return False

        if FINALIZER not in finalizers:
            self._write({"metadata": {"finalizers": [*finalizers, FINALIZER]}})
        if not self._found:
            self._create(external)
            return True
        self._conditions.append(providers.condition("Ready", True, "Available"))
        if condition(self._resource, "LastAsyncOperation") or annotation(self._resource, BEGUN):
            self._conditions.append(providers.condition("LastAsyncOperation", True, "Success"))
        changed = external.differences(self._found) if self._may("Update") else []
        if fixed := [field for field in changed if field not in external.updatable]:
            raise Failure(f"refuse to update the external resource, since it would be replaced: {fixed}")
        for field in changed:
            external.update(field, self._found)
        return bool(changed)

    def _create(self, external: External) -> None:
        if not self._may("Create"):
            raise Failure("observe failed: external resource does not exist")
        self._conditions.append(providers.condition("Ready", False, "Creating"))
        # Upjet stamps a create as succeeded when it begins the call.
        if not annotation(self._resource, BEGUN):
            stamps = dict.fromkeys((BEGUN, "crossplane.io/external-create-succeeded"), stamp(now()))
            self._write({"metadata": {"annotations": stamps}})
        try:
            name = external.create()
        except ClientError as error:
            message = f"async create failed: failed to create the resource: {error}"
            self._conditions.append(providers.condition("LastAsyncOperation", False, "AsyncCreateFailure", message))
            raise Failure(message) from error
        # Whatever has changed meanwhile, since an ID that is lost would make a second one.
        self._resource = self._kube.patch(self._resource, {"metadata": {"annotations": {EXTERNAL_NAME: name}}})

    def _release(self) -> None:
        if FINALIZER in (finalizers := self._resource["metadata"].get("finalizers", [])):
            self._write({"metadata": {"finalizers": [each for each in finalizers if each != FINALIZER]}})

    def _report(self, error: str | None) -> None:
        _, synced = providers.conditions(self._resource["metadata"]["generation"], is_ready=False, error=error)
        before = self._resource.get("status", {})
        conditions = {each["type"]: each for each in (*before.get("conditions", []), *self._conditions, synced)}
        self._write({"status": {"atProvider": self._found or {}, "conditions": [*conditions.values()]}}, "status")

    def _write(self, patch: Object, subresource: str = "") -> None:
        """Refused if the resource has changed since it was read."""
        if merged(self._resource, patch) != self._resource:
            version = {"metadata": {"resourceVersion": self._resource["metadata"]["resourceVersion"]}}
            self._resource = self._kube.patch(self._resource, merged(patch, version), subresource)


def _watch(kube: Kube, api_version: str, kind: str, queue: Queue[Key]) -> None:
    """Like Upjet, it takes no notice of a change to the status alone."""
    seen: dict[str, object] = {}
    while True:
        try:
            for each in kube.watch(api_version, kind):
                metadata = each["metadata"]
                state = [metadata.get(field) for field in ("generation", "annotations", "labels")]
                if "uid" in metadata and seen.get(metadata["uid"]) != state:
                    seen[metadata["uid"]] = state
                    queue.put((api_version, kind, metadata["namespace"], metadata["name"]))
        except OSError:
            traceback.print_exc()
            time.sleep(RETRY_SECONDS)


def _serve(kubeconfig: Path, aws_url: str) -> None:
    kube, queue = Kube(kubeconfig), Queue[Key]()
    retries: dict[Key, Timer] = {}
    for name, (kind, version) in NAMESPACED_KINDS.items():
        arguments = Kube(kubeconfig), f"{name.partition('.')[2]}/{version}", kind, queue
        Thread(target=_watch, args=arguments, daemon=True).start()
    while True:
        api_version, kind, namespace, name = key = queue.get()
        if retry := retries.pop(key, None):
            retry.cancel()
        try:
            resource = kube.get(manifest(api_version, kind, name, metadata={"namespace": namespace}))
            needs_another = resource is not None and Reconcile(kube, aws_url, resource).run()
        except Exception as error:  # One resource's trouble must not stop the others.
            print(*key, repr(error), flush=True)
            needs_another = True
        if needs_another:
            retries[key] = Timer(RETRY_SECONDS, queue.put, [key])
            retries[key].start()


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), sys.argv[2])
