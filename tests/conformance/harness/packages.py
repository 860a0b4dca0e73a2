"""The two packages, built from the binary under test and pushed to a registry."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.crank import output_of
from harness.manifests import manifest
from harness.paths import BIN, FUNCTION_EMR, REPOSITORY, WORK
from harness.processes import Server, new_port
from harness.stack import Stack

# Every kind of character that Crossplane changes when it makes a name from a path.
ORGANISATION, FUNCTION = "acme.io/data_platform", "acme-io-dataplatform-function-emr"


@dataclass
class Pushed:
    function: str
    configuration: str
    install: Path
    settings: Path


def build(repository: str, folder: Path, binary: Path = FUNCTION_EMR) -> list[str]:
    """Returns the commands that push the packages."""
    return output_of(REPOSITORY / "scripts/package", repository, binary, folder).splitlines()


@contextmanager
def in_a_registry(folder: Path) -> Iterator[Pushed]:
    port = new_port()
    address = f"127.0.0.1:{port}"
    registry = Server([BIN / "crane", "registry", "serve", f"--address={address}"], WORK / f"registry-{port}.log")
    try:
        registry.wait_for_port(port)
        commands = [line.split() for line in build(f"{address}/{ORGANISATION}", folder)]
        for _, *arguments in commands:
            output_of(BIN / "crank", *arguments)
        function, configuration = (command[-1] for command in commands)
        yield Pushed(function, configuration, folder / "install.yaml", folder / "settings.yaml")
    finally:
        registry.kill()


def prepare_package_manager(stack: Stack) -> None:
    """Makes what Crossplane's Helm chart and its package runtime would have."""
    kube, system = stack.kube(), {"namespace": "crossplane-system"}
    certificates = {file.name: file.read_text() for file in stack.server_certificates.iterdir()}
    kube.apply(manifest("pkg.crossplane.io/v1beta1", "Lock", "lock"))
    kube.apply(manifest("v1", "ServiceAccount", "crossplane", metadata=system))
    kube.apply(manifest("v1", "Secret", f"{FUNCTION}-tls-server", metadata=system, stringData=certificates))
