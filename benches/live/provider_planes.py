"""A controller of JobRuns with an API server and a stand-in for AWS of its own, so that every call is its own."""

import json
import subprocess
import time
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from threading import Thread

from harness import provider_emr
from harness.aws import ACCOUNT, Aws
from harness.kubernetes import USERS
from harness.manifests import EXTERNAL_NAME, Object, dig, is_true, manifest, read_one
from harness.paths import BIN, PROVIDER_AWS_CRDS, PROVIDER_EMR, REPOSITORY, WORK
from harness.processes import Command, Server
from harness.scenario import REGION, RELEASE, Scenario
from harness.stack import Stack
from harness.waiting import wait_for

CONFIG = "bench"
FINALIZER = "finalizer.managedresource.crossplane.io"
ROLE = f"arn:aws:iam::{ACCOUNT}:role/report"


class Plane(ABC):
    name: str
    group: str
    # The one of USERS that the controller is, and no other program.
    user: str
    command: Command
    set_up_flags: tuple[str, ...] = ()

    def __init__(self) -> None:
        self.stack = Stack(WORK / self.name)
        # For each state, the JobRuns that have shown it, and when they first did.
        self.seen: dict[str, dict[str, float]] = {}
        # The job's ID, by the JobRun's name.
        self.jobs: dict[str, str] = {}

    @abstractmethod
    def install(self) -> None:
        """Installs the CRDs."""

    @abstractmethod
    def parameters(self, request: Object) -> Object:
        """A request of StartJobRun, as `forProvider` spells it."""

    @property
    def aws(self) -> Aws:
        return self._scenario.aws

    def set_up(self, runs: int, clusters: int) -> None:
        """Starts the jobs, and has the controller import them. It would take several times as long to start them."""
        verbs = ["create", "update", "patch", "delete", "deletecollection"]
        rule = {"level": "Metadata", "users": [USERS[self.user][0]], "verbs": verbs}
        audit = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"], "rules": [rule]}
        self.stack.start_kubernetes_and_aws(audit)
        self._scenario = Scenario(self.stack, CONFIG)
        self.install()
        self.controller = self._start(*self.set_up_flags)
        Thread(target=self._watch, daemon=True).start()

        ids, kube = [self.aws.create_virtual_cluster() for _ in range(clusters)], self.stack.kube()
        job_runs = (self._job_run(f"report-{n:04}", _request(n, ids[n % clusters])) for n in range(runs))
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(kube.create, job_runs))
        self.wait_until_seen("RUNNING", runs)
        self.controller.kill()

    def start(self) -> None:
        """With its default flags, and none of the memory that setting up took."""
        self.controller = self._start()

    def count(self, state: str) -> int:
        return len(self.seen.get(state, ()))

    def wait_until_seen(self, state: str, count: int) -> None:
        """It fails only when nothing has moved for as long as a test would wait."""
        while (seen := self.count(state)) < count:
            self.controller.wait_until(f"more than {seen} runs to be {state}", lambda: self.count(state) > seen)

    def writes(self) -> int:
        """The controller's requests to change something so far, as the API server has logged them."""
        return (self.stack.folder / "audit.jsonl").read_bytes().count(b"\n")

    def _job_run(self, name: str, request: Object) -> Object:
        self.jobs[name] = self.aws.client("emr-containers").start_job_run(name=name, **request)["id"]
        metadata = {"annotations": {EXTERNAL_NAME: self.jobs[name]}, "finalizers": [FINALIZER]}
        spec = {"providerConfigRef": {"name": CONFIG}, "forProvider": {"region": REGION, **self.parameters(request)}}
        return manifest(f"{self.group}/v1alpha1", "JobRun", name, metadata=metadata, spec=spec)

    def _start(self, *flags: str) -> Server:
        environment = provider_emr.environment(self.stack.folder / f"{self.user}.kubeconfig", self.aws.url, CONFIG)
        # With a bundle of CAs named, provider-aws would parse it at every reconcile.
        command: Command = ["env", "--unset=AWS_CA_BUNDLE", *self.command, *flags]
        return Server(command, self.stack.folder / "controller.log", environment)

    def _watch(self) -> None:
        path = f"/apis/{self.group}/v1alpha1/jobruns?watch=true"
        command: Command = [BIN / "kubectl", f"--kubeconfig={self.stack.kube().kubeconfig}", "get", f"--raw={path}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watch:
            for line in watch.stdout or ():
                run = json.loads(line)["object"]
                assert run["kind"] == "JobRun", run
                if state := dig(run, "status", "atProvider", "state"):
                    self.seen.setdefault(state, {}).setdefault(run["metadata"]["name"], time.monotonic())


class ProviderEmr(Plane):
    name = user = "provider-emr"
    group = provider_emr.GROUP
    command = (PROVIDER_EMR,)
    set_up_flags = provider_emr.NO_QUOTAS

    def install(self) -> None:
        kube = self.stack.kube()
        provider_emr.install(kube)
        profile = f"[default]\naws_access_key_id = {CONFIG}\naws_secret_access_key = dummy\n"
        place = {"namespace": provider_emr.NAMESPACE}
        kube.create(manifest("v1", "Secret", CONFIG, metadata=place, stringData={"profile": profile}))
        kube.create(provider_emr.provider_config(CONFIG, self.aws.url))

    def parameters(self, request: Object) -> Object:
        return request


class ProviderAws(Plane):
    name, user = "provider-aws", "crossplane"
    group = "emrcontainers.aws.crossplane.io"
    command = (REPOSITORY / "dist/provider-aws-jobruns",)

    def install(self) -> None:
        kube = self.stack.kube()
        names = ("aws.crossplane.io_providerconfigs", "aws.crossplane.io_providerconfigusages", f"{self.group}_jobruns")
        crds = [kube.create(read_one(PROVIDER_AWS_CRDS / f"{name}.yaml")) for name in names]
        wait_for("provider-aws's CRDs", lambda: all(is_true(kube.get(crd), "Established") for crd in crds))
        self._scenario.create_provider_config(CONFIG)

    def parameters(self, request: Object) -> Object:
        return {key.replace("RoleArn", "RoleARN"): value for key, value in request.items()}


def _request(number: int, cluster: str) -> Object:
    """It has only what both providers can send."""
    driver = {
        "entryPoint": "s3://sales-code/jobs/report.py",
        "entryPointArguments": ["--part", str(number), "--output", f"s3://sales-data/marts/report/part={number}/"],
        "sparkSubmitParameters": "--conf spark.executor.instances=4 --conf spark.executor.memory=8G",
    }
    return {
        "virtualClusterId": cluster,
        "executionRoleArn": ROLE,
        "releaseLabel": RELEASE,
        "jobDriver": {"sparkSubmitJobDriver": driver},
        "tags": {"team": "sales", "CostCenter": "4711"},
    }
