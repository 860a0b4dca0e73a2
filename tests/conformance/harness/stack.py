"""The live stack: Kubernetes, Crossplane, the providers' controllers and a stand-in for AWS.

On Crossplane 1, our XRDs, Compositions and Function are applied from their sources. On Crossplane 2 the package
manager installs them, and the circuit breaker is off unless a scenario is about it. There is no kubelet: functions
and providers are plain processes, and Crossplane is told where a function listens.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from harness import certificates, kubernetes, provider_emr, provider_kubernetes
from harness.crank import output_of
from harness.kube import Kube
from harness.manifests import PAUSED, UNRESTRICTED, Object, fields_of, is_true, manifest, packaged, settings, write
from harness.paths import BIN, FUNCTION_EMR, PROVIDER_AWS_CRDS
from harness.processes import Command, Server, new_port
from harness.waiting import wait_for

# The name that `scripts/install` has for the core of each major version of Crossplane.
CROSSPLANES = {1: "crossplane", 2: "crossplane-2"}

# After a burst of 100 watch events for one composite, Crossplane 2 drops most of them for five minutes.
# Making a job's resources can take that many, and each `Claim.reconcile` would then wait half a minute.
NO_CIRCUIT_BREAKER = "--circuit-breaker-burst=1000000"

RUNNER: Command = (FUNCTION_EMR, "--metrics-address=")

PROVIDER_KINDS = [
    "aws.crossplane.io_providerconfigs",
    "aws.crossplane.io_providerconfigusages",
    "emrcontainers.aws.crossplane.io_jobruns",
    "emrcontainers.aws.crossplane.io_virtualclusters",
    "iam.aws.crossplane.io_policies",
    "iam.aws.crossplane.io_rolepolicyattachments",
    "iam.aws.crossplane.io_roles",
    "s3.aws.crossplane.io_buckets",
]


class Stack:
    """All state is in `folder`, so any of pytest's workers can use a stack that another started."""

    # Only the object that started them has these: Crossplane's core, and provider-emr.
    core: Server
    core_metrics_port: int
    provider: Server

    # Which of `kubernetes.USERS` Crossplane's core runs as.
    crossplane_user = "crossplane"
    # The API server's audit policy, if not the one that the tests count reconciles by.
    audit: Object | None = None
    # Whether the API server has its priority and fairness, which no test's load needs.
    has_fairness = False

    def __init__(self, folder: Path, major: int = 1) -> None:
        self.folder = folder
        self.major = major
        self.server_certificates = folder / "tls/server"
        self._servers: list[Server] = []

    def kube(self, user: str = "admin") -> Kube:
        return Kube(self.folder / f"{user}.kubeconfig")

    @property
    def crossplane(self) -> Path:
        return BIN / CROSSPLANES[self.major]

    @property
    def aws_url(self) -> str:
        return (self.folder / "aws/url").read_text()

    def start(self, *, eager: bool = True, with_provider_emr: bool = True) -> None:
        """Starts a control plane that has no function, XRD or Composition yet.

        Eager providers poll every few seconds, and provider-emr then keeps to no quota.
        Without provider-emr, its CRDs are left out too.
        """
        self.start_kubernetes_and_aws(self.audit)
        self._install_crds()
        self._start_crossplane()
        self.run(
            "provider-aws",
            [BIN / "provider-aws", *(["--poll=15s", "--job-poll=2s"] if eager else [])],
            KUBECONFIG=str(self.folder / "admin.kubeconfig"),
        )
        self._start_provider_kubernetes()
        if with_provider_emr:
            provider_emr.install(self.kube())
            self.provider = self.run_provider_emr(*(provider_emr.EAGER if eager else ()))
        self._servers.append(kubernetes.start_controllers(self.folder))

    def start_kubernetes_and_aws(self, audit: Object | None = None, **moto: str) -> None:
        """The first part of `start`, for those who need no Crossplane. `moto` has variables that configure it."""
        (self.folder / "aws").mkdir(parents=True)
        aws_port = new_port()
        (self.folder / "aws/url").write_text(f"http://127.0.0.1:{aws_port}")
        command: Command = [sys.executable, "-m", "harness.aws_server", str(aws_port), self.folder / "aws"]
        aws = self.run("aws", command, **moto)

        certificates.issue(self.folder / "tls")
        self._servers += kubernetes.start(self.folder, self.server_certificates / "tls.key", audit, self.has_fairness)
        self.kube().apply(manifest("v1", "Namespace", "crossplane-system"))
        aws.wait_for_port(aws_port)

    def run_provider_emr(self, *flags: str, name: str = "provider-emr") -> Server:
        """Its CRDs and rights must be there, from `provider_emr.install` or from its package."""
        environment = provider_emr.environment(self.folder / "provider-emr.kubeconfig", self.aws_url)
        return self.run(name, provider_emr.command(*flags), **environment)

    def upgrade_crossplane(self) -> None:
        """Replaces Crossplane 1 by 2 as their Helm chart does: the new pod runs `core init`, and then the core."""
        self._stop_crossplane()
        self.major = 2
        output_of(
            *("env", f"KUBECONFIG={self.folder / 'crossplane.kubeconfig'}", "ENABLE_WEBHOOKS=false"),
            *("TLS_CA_SECRET_NAME=crossplane-root-ca", "TLS_CLIENT_SECRET_NAME=crossplane-tls-client"),
            *(f"CRDS_PATH={self._crossplane_crds}", self.crossplane, "core", "init"),
        )
        self._start_crossplane()

    def restart_crossplane(self, *flags: str) -> None:
        self._stop_crossplane()
        self._start_crossplane(*flags)

    def stop(self) -> None:
        """Kills what this object started."""
        for server in reversed(self._servers):
            server.kill()

    def programs(self) -> dict[str, Server]:
        """Those that this object started, by name."""
        return {server.log.stem: server for server in self._servers}

    def run(self, name: str, command: Command, **environment: str) -> Server:
        server = Server(command, self.folder / f"{name}.log", environment)
        self._servers.append(server)
        return server

    def install_from_source(self) -> None:
        """Installs package/configuration, one team's settings, and the binary under test as their function."""
        self.serve_function("function-emr")
        self.kube().apply(settings("function-emr", UNRESTRICTED))
        self.install_configuration(packaged("xrd"), packaged("composition"))

    def install_configuration(self, xrds: list[Object], compositions: list[Object]) -> None:
        """Installs them, or replaces those of the same names."""
        kube = self.kube()
        for xrd in xrds:
            kube.apply(xrd)
        for composition in compositions:
            self.install_composition(composition)
        self.wait_until_offered(xrds)

    def wait_until_offered(self, xrds: list[Object]) -> None:
        kube = self.kube()
        for xrd in xrds:
            wait_for(f"{xrd['metadata']['name']} to be offered", partial(_is_offered, kube, xrd))

    def install_composition(self, composition: Object) -> None:
        """Waits for its revision too: a composite that is early warns that there is none."""
        kube, name = self.kube(), composition["metadata"]["name"]
        pipeline = kube.apply(composition)["spec"].get("pipeline")

        def is_usable() -> bool:
            revision = self.latest_revision(name)
            is_checked = self.major == 1 or is_true(revision, "ValidPipeline")
            return revision is not None and revision["spec"].get("pipeline") == pipeline and is_checked

        wait_for(f"a revision of {name}", is_usable)

    def latest_revision(self, composition: str) -> Object | None:
        selector = f"crossplane.io/composition-name={composition}"
        revisions = self.kube().all("apiextensions.crossplane.io/v1", "CompositionRevision", labelSelector=selector)
        return max(revisions, key=lambda each: each["spec"]["revision"], default=None)

    def run_function(self, name: str, program: Command = RUNNER) -> Server:
        """Runs a function under mutual TLS."""
        port = new_port()
        address = f"127.0.0.1:{port}"
        server = self.run(name, [*program, f"--address={address}", f"--tls-certs-dir={self.server_certificates}"])
        server.wait_for_port(port)
        return server

    def serve_function(self, name: str, program: Command = RUNNER) -> Server:
        """Runs a function, and makes it known to Crossplane without a package."""
        server = self.run_function(name, program)

        # Paused, so that the package manager leaves them as they are.
        kube, version, image = self.kube(), "pkg.crossplane.io/v1", f"registry.invalid/{name}:v0.0.0"
        metadata = {"annotations": {PAUSED: "true"}, "labels": {"pkg.crossplane.io/package": name}}
        revision_spec = {"desiredState": "Active", "image": image, "revision": 1}
        kube.apply(manifest(version, "Function", name, metadata=metadata, spec={"package": image}))
        revision = kube.apply(manifest(version, "FunctionRevision", name, metadata=metadata, spec=revision_spec))
        status: Object = {"endpoint": f"127.0.0.1:{server.port}"}
        if self.major == 2:
            status["capabilities"] = ["composition"]
        kube.patch(revision, {"status": status}, "status")
        return server

    @property
    def _crossplane_crds(self) -> Path:
        return BIN.parent / CROSSPLANES[self.major] / "crds"

    def _install_crds(self) -> None:
        files = [self._crossplane_crds, *(PROVIDER_AWS_CRDS / f"{kind}.yaml" for kind in PROVIDER_KINDS)]
        files.append(write(self.folder / "provider-kubernetes-crds.yaml", provider_kubernetes.crds()))
        self._create_crds(*files)

    def _create_crds(self, *files: Path) -> None:
        kube = self.kube()
        kube.kubectl("create", "--validate=false", *(f"--filename={file}" for file in files))
        wait_for(
            "the CRDs to be established",
            lambda: all(
                is_true(crd, "Established") for crd in kube.all("apiextensions.k8s.io/v1", "CustomResourceDefinition")
            ),
        )

    def _start_provider_kubernetes(self) -> None:
        """The provider config `default` may make what the packaged Compositions compose when no `kinds` are allowed."""
        kube = self.kube()
        kubeconfig = provider_kubernetes.own_kubeconfig(kube)
        self.run("provider-kubernetes", [BIN / "provider-kubernetes"], KUBECONFIG=str(kubeconfig))
        provider_kubernetes.create_provider_config(kube, "default")
        provider_kubernetes.grant(kube, "default", {})

    def _stop_crossplane(self) -> None:
        self.core.kill()
        self._servers.remove(self.core)

    def crossplane_flags(self, *asked: str) -> list[str]:
        """Its log is for a failed test's report."""
        return ["--debug", *(asked or [NO_CIRCUIT_BREAKER] * (self.major == 2))]

    def _start_crossplane(self, *flags: str) -> None:
        health_port, self.core_metrics_port = new_port(), new_port()
        self.core = self.run(
            "crossplane",
            [self.crossplane, "core", "start", "--package-runtime=External", *self.crossplane_flags(*flags)],
            KUBECONFIG=str(self.folder / f"{self.crossplane_user}.kubeconfig"),
            TLS_CLIENT_CERTS_DIR=str(self.folder / "tls/client"),
            # As in a pod, the cache of packages does not outlive the process.
            XPKG_CACHE_DIR=mkdtemp(prefix="xpkg-", dir=self.folder),
            ENABLE_WEBHOOKS="false",
            METRICS_PORT=str(self.core_metrics_port),
            HEALTH_PROBE_PORT=str(health_port),
        )
        self.core.wait_for_port(health_port)


def _is_offered(kube: Kube, xrd: Object) -> bool:
    """The conditions stay true while an XRD is replaced, so its CRDs must have its fields too."""
    spec, current = xrd["spec"], kube.get(xrd)
    for names, condition in (("names", "Established"), ("claimNames", "Offered")):
        if names in spec:
            name = f"{spec[names]['plural']}.{spec['group']}"
            crd = kube.get(manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", name))
            if not (crd and is_true(current, condition) and _fields(xrd) <= _fields(crd)):
                return False
    return True


def _fields(definition: Object) -> set[str]:
    return {path for each in definition["spec"]["versions"] for path in fields_of(each["schema"]["openAPIV3Schema"])}
