"""The four packages, built from the binaries under test, pushed to a registry and installed."""

import json
import re
import subprocess
import tarfile
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from harness.crank import output_of
from harness.manifests import UNRESTRICTED, Object, dig, is_true, manifest, packaged, parse, settings
from harness.paths import BIN, FUNCTION_EMR, PROVIDER_EMR, REPOSITORY, WORK
from harness.processes import Command, Server, exclusive, new_port
from harness.stack import Stack
from harness.waiting import wait_for

# Every kind of character that Crossplane changes when it makes a name from a path.
ORGANISATION, PREFIX = "acme.io/data_platform", "acme-io-dataplatform-"
FUNCTION, PROVIDER = f"{PREFIX}function-emr", f"{PREFIX}provider-emr"
PACKAGES, KINDS = "pkg.crossplane.io/v1", ("Function", "Provider", "Configuration")
NAMESPACED = REPOSITORY / "package/namespaced"


@dataclass
class Pushed:
    function: str
    provider: str
    configuration: str
    configuration_namespaced: str
    install: Path
    install_namespaced: Path
    settings: Path


def build(repository: str, folder: Path, function: Path = FUNCTION_EMR, provider: Path = PROVIDER_EMR) -> list[str]:
    """Returns the commands that push the packages."""
    script = REPOSITORY / "scripts/package"
    return output_of("env", "PROVIDER_GZIP=-1", script, repository, function, provider, folder).splitlines()


def pushed(organisation: str = ORGANISATION) -> Pushed:
    """The first worker to ask builds and pushes them, to a registry that ends with `run`."""
    name = f"packages-{organisation.replace('/', '-')}"
    folder = WORK / name
    with exclusive(name):
        if not (folder / "images").exists():
            port = new_port()
            address = f"127.0.0.1:{port}"
            registry = Server([BIN / "crane", "registry", "serve", f"--address={address}"], WORK / f"{name}.log")
            registry.wait_for_port(port)
            commands = [line.split() for line in build(f"{address}/{organisation}", folder)]
            for _, *arguments in commands:
                output_of(BIN / "crank", *arguments)
            (folder / "images").write_text(" ".join(command[-1] for command in commands))
    function, provider, configuration, namespaced = (folder / "images").read_text().split()
    files = (folder / f"{each}.yaml" for each in ("install", "install-namespaced", "settings"))
    return Pushed(function, provider, configuration, namespaced, *files)


def uncommented(file: Path) -> str:
    """The starting settings, after their reader has done as their comments say."""
    kept, comments = file.read_text().split("# Uncomment these lines, and fill them in:\n#\n")
    return kept + re.sub(r"(?m)^# ", "", comments)


def crane(*arguments: str) -> bytes:
    return subprocess.run([BIN / "crane", *arguments], capture_output=True, check=True).stdout


def files_of(image: str) -> tarfile.TarFile:
    return tarfile.open(fileobj=BytesIO(crane("export", image, "-")))


def base_layer(image: str) -> list[Object]:
    """The objects of a pushed package, from the layer that is marked as holding them."""
    layers = json.loads(crane("manifest", image))["layers"]
    (base,) = [each for each in layers if dig(each, "annotations", "io.crossplane.xpkg") == "base"]
    layer = tarfile.open(fileobj=BytesIO(crane("blob", f"{image}@{base['digest']}")))
    assert layer.getnames() == ["package.yaml"]
    stream = layer.extractfile("package.yaml")
    assert stream
    return parse(stream.read().decode())


def as_pod(root: Path) -> Command:
    """The start of a command that runs as uid 2000, with `root` as a read-only file system.

    Of the devices that every container has, it gets the two that a static binary's `getrandom` crate reads.
    """
    devices = ("/dev/random", "/dev/urandom")
    for device in devices:
        output_of("install", "-D", "/dev/null", f"{root}{device}")
    mounts = " && ".join(['mount --bind -o ro "$0" "$0"', *(f'mount --bind {each} "$0{each}"' for each in devices)])
    has_uid_2000 = Path("/proc/self/uid_map").read_text().split()[2] != "1"
    enter = "chroot --userspec=2000:2000" if has_uid_2000 else "unshare --map-user=2000 --map-group=2000 --root"
    script = f'{mounts} && exec {enter} "$0" "$@"'
    return ["unshare", "--mount", "sh", "-c", script, root]


def prepare_package_manager(stack: Stack, prefix: str = PREFIX, others: Iterable[str] = ()) -> None:
    """Makes what Crossplane's Helm chart and its package runtime would have, for our packages and for `others`."""
    kube, system = stack.kube(), {"namespace": "crossplane-system"}
    certificates = {file.name: file.read_text() for file in stack.server_certificates.iterdir()}
    kube.apply(manifest("pkg.crossplane.io/v1beta1", "Lock", "lock"))
    kube.apply(manifest("v1", "ServiceAccount", "crossplane", metadata=system))
    for package in (f"{prefix}function-emr", f"{prefix}provider-emr", *others):
        kube.apply(manifest("v1", "Secret", f"{package}-tls-server", metadata=system, stringData=certificates))


def wait_until_healthy(stack: Stack, function_port: int) -> None:
    """Waits for every package. With no kubelet, it plays their runtimes. The function listens on that port."""
    kube = stack.kube()

    def is_healthy(package: Object) -> bool:
        kind, selector = package["kind"], f"pkg.crossplane.io/package={package['metadata']['name']}"
        own = kube.all(PACKAGES, f"{kind}Revision", labelSelector=selector)
        revisions = [each for each in own if each["spec"]["desiredState"] == "Active"]
        if len(revisions) != 1 or revisions[0]["metadata"]["name"] != dig(package, "status", "currentRevision"):
            return False
        if kind == "Function":
            _report_runtime(stack, revisions[0], endpoint=f"127.0.0.1:{function_port}")
        elif kind == "Provider":
            _report_runtime(stack, revisions[0])
        is_installed = is_true(revisions[0], "Healthy" if stack.major == 1 else "RevisionHealthy")
        return is_installed and is_true(package, "Installed") and is_true(package, "Healthy")

    def are_healthy() -> bool:
        found = [package for kind in KINDS for package in kube.all(PACKAGES, kind)]
        return all([is_healthy(each) for each in found]) and {each["kind"] for each in found} == set(KINDS)

    wait_for("the packages to be healthy", are_healthy)


def _report_runtime(stack: Stack, revision: Object, **status: object) -> None:
    # Crossplane 2 installs a revision only once its runtime has named the certificate.
    if stack.major == 2:
        status["tlsServerSecretName"] = f"{revision['metadata']['labels']['pkg.crossplane.io/package']}-tls-server"
        if is_true(revision, "RevisionHealthy") and not is_true(revision, "RuntimeHealthy"):
            since = revision["metadata"]["creationTimestamp"]
            healthy = {"type": "RuntimeHealthy", "status": "True", "reason": "Running", "lastTransitionTime": since}
            others = [each for each in revision["status"]["conditions"] if each["type"] != healthy["type"]]
            status["conditions"] = [*others, healthy]
    stack.kube().patch(revision, {"status": status}, "status")


def install(stack: Stack, *, claims: bool = True, namespaced: bool = False) -> Server:
    """Has the package manager install our packages, under one team's settings. Returns the function.

    `claims` applies install.yaml, and `namespaced` applies install-namespaced.yaml, which needs Crossplane 2.
    """
    # At the root of a registry, the Function gets the name that the sources' Compositions use.
    packages, kube = pushed(organisation=""), stack.kube()
    prepare_package_manager(stack, prefix="")
    kube.apply(settings("function-emr", UNRESTRICTED))
    xrds = []
    if claims:
        kube.kubectl("apply", f"--filename={packages.install}")
        xrds += packaged("xrd")
    if namespaced:
        kube.kubectl("apply", f"--filename={packages.install_namespaced}")
        xrds += packaged("xrd", NAMESPACED)
    function = stack.run_function("function-emr")
    wait_until_healthy(stack, function.port)
    stack.wait_until_offered(xrds)
    return function
