"""The real kube-state-metrics reads the recorded objects, with only the rights that package/monitoring gives it."""

import subprocess

import pytest
import requests

from harness import rbac
from harness.kinds import KINDS
from harness.manifests import is_true, manifest, merged, read, read_one, write
from harness.moments import IS_RECORDING, recorded
from harness.paths import BIN
from harness.processes import new_port
from harness.series import CONFIGURATION, MONITORING, SCRAPE, exported, labels_of, source_line
from harness.stack import Stack
from harness.waiting import TIMEOUT_SECONDS, wait_for

ACCOUNT = "system:serviceaccount:monitoring:kube-state-metrics"


def crd(group, kind, plural, is_namespaced, version="v1alpha1"):
    """With no controller and no status subresource, an object stays as it was recorded."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": group,
        "names": {"kind": kind, "plural": plural},
        "scope": "Namespaced" if is_namespaced else "Cluster",
        "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
    }
    return manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.{group}", spec=spec)


@pytest.fixture
def server(tmp_path):
    stack = Stack(tmp_path)
    try:
        stack.start_kubernetes_and_aws()
        yield stack
    finally:
        stack.stop()


def load(kube, crds, objects):
    for each in crds:
        kube.create(each)
    wait_for("the CRDs", lambda: all(is_true(kube.get(each), "Established") for each in crds))
    for each in objects:
        if namespace := each["metadata"].get("namespace"):
            kube.apply(manifest("v1", "Namespace", namespace))
        kube.create(merged(each, {"metadata": {"uid": None, "deletionTimestamp": None}}))


def start_exporter(stack):
    """Returns a function that scrapes it."""
    kube, port = stack.kube(), new_port()
    for each in read(MONITORING / "rbac.yaml"):
        kube.apply(each)
    wait_for("its rights", lambda: rbac.may(kube, ACCOUNT, "watch", "functions.pkg.crossplane.io"))
    config = read_one(kube.kubeconfig)
    config["users"][0]["user"]["as"] = ACCOUNT
    flags = [f"--kubeconfig={write(stack.folder / 'exporter.kubeconfig', [config])}"]
    flags += ["--custom-resource-state-only", f"--custom-resource-state-config-file={CONFIGURATION}"]
    flags += ["--host=127.0.0.1", f"--port={port}", "--telemetry-host=127.0.0.1", f"--telemetry-port={new_port()}"]
    stack.run("kube-state-metrics", [BIN / "kube-state-metrics", *flags]).wait_for_port(port)
    return lambda: requests.get(f"http://127.0.0.1:{port}/metrics", timeout=TIMEOUT_SECONDS).text


@pytest.mark.full
def test_the_recorded_series_are_what_the_configuration_gives(server):
    def names(objects):
        """An object that has no status yet has no series."""
        read_kinds = [kind for kind in KINDS if kind.has_metrics]
        is_read = [any(kind.has(it) for kind in read_kinds) or "pkg." in it["apiVersion"] for it in objects]
        return {it["metadata"]["name"] for it, read in zip(objects, is_read, strict=True) if read and "status" in it}

    def page_with(objects):
        def complete():
            page = scrape()
            return page if {labels_of(line).get("name") for line in page.splitlines()} - {None} == wanted else None

        wanted = names(objects)
        return wait_for("a series of every object", complete)

    objects = [each for key, moment in recorded().items() for each in exported(key, moment)]
    crds = [crd(kind.group, kind.name, kind.plural, kind.is_namespaced) for kind in KINDS]
    crds += [crd("pkg.crossplane.io", kind, f"{kind.lower()}s", False, "v1") for kind in ("Function", "Provider")]
    # The namespaced kinds come only once it runs, as where that package is installed later.
    first = [each for each in objects if ".m." not in each["apiVersion"]]
    load(server.kube(), [each for each in crds if ".m." not in each["spec"]["group"]], first)
    scrape = start_exporter(server)
    page_with(first)
    later = [each for each in objects if each not in first]
    load(server.kube(), [each for each in crds if ".m." in each["spec"]["group"]], later)
    page = page_with(objects)

    lint = subprocess.run([BIN / "promtool", "check", "metrics"], input=page, text=True, capture_output=True)
    assert lint.returncode == 0, lint.stderr
    log = (server.folder / "kube-state-metrics.log").read_text()
    assert [line for line in log.splitlines() if line.startswith("E") or "forbidden" in line] == []
    lines = [source_line(), *sorted(line for line in page.splitlines() if not line.startswith("#"))]
    if IS_RECORDING:
        SCRAPE.write_text("\n".join(lines) + "\n")
    assert SCRAPE.read_text().splitlines() == lines
