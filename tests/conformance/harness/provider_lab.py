"""One test's use of a `ProviderPlane`: its own providers, namespace, AWS identity and virtual cluster.

The tests of a plane take turns, and each leaves no JobRun or ClusterWatch behind, so a test may kill its providers.

A test takes it as the fixture `lab`. Call `lab.settle()` before you assert that nothing happened.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import requests
import yaml

from harness import provider_emr
from harness.aws import ACCOUNT, Aws
from harness.emr_on_ec2 import EmrCluster, new_id
from harness.manifests import Object, manifest, merged
from harness.processes import Server, last_lines, new_port
from harness.provider_emr import GROUP, NAMESPACE, NAMESPACED_GROUP, NO_QUOTAS
from harness.provider_plane import ProviderPlane, Write
from harness.provider_run import JobRun
from harness.provider_watch import NAMESPACE_TAG, ClusterWatch
from harness.scenario import REGION, RELEASE
from harness.waiting import TIMEOUT_SECONDS, wait_for

REQUEST: Object = {
    "executionRoleArn": f"arn:aws:iam::{ACCOUNT}:role/sales-jobs",
    "releaseLabel": RELEASE,
    "jobDriver": {"sparkSubmitJobDriver": {"entryPoint": "s3://sales-code/jobs/report.py"}},
}


class Lab:
    """`name` is that of its namespace, its provider config and its access key."""

    def __init__(self, plane: ProviderPlane, name: str) -> None:
        self.plane, self.kube, self.name = plane, plane.kube, name
        self.providers: list[Server] = []
        self._earlier_writes = len(plane.writes())
        self.kube.apply(manifest("v1", "Namespace", name))
        self.aws = self.add_provider_config(name)
        self.cluster = self.aws.create_virtual_cluster(name)
        # The identity that the SDK's own chain finds.
        self.pod = self.caller(f"{name}-pod")

    def start_provider(self, *flags: str, poll: str = "500ms", quotas: tuple[str, ...] = NO_QUOTAS) -> Server:
        """Its `port` serves the metrics."""
        stack, port = self.plane.stack, new_port()
        provider = Server(
            provider_emr.command("--debug", f"--metrics-address=127.0.0.1:{port}", f"--poll={poll}", *quotas, *flags),
            stack.folder / f"{self.name}-{len(self.providers)}.log",
            provider_emr.environment(stack.folder / "provider-emr.kubeconfig", stack.aws_url, self.pod.caller),
        )
        self.providers.append(provider)
        provider.wait_for_port(port)
        return provider

    def start_replicas(self, poll: str = "500ms") -> list[Server]:
        """Two without leader election. Both are at work when it returns."""
        replicas = [self.start_provider(poll=poll), self.start_provider(poll=poll)]
        self._clock.wait_for_state("RUNNING")
        wait_for("both replicas to work", lambda: all(counters(each, "reconciles") for each in replicas))
        return replicas

    def caller(self, name: str) -> Aws:
        return Aws(self.plane.stack.aws_url, self.plane.stack.folder / "aws", name, REGION)

    def add_provider_config(self, name: str, **spec: Any) -> Aws:
        """Its access key is its name."""
        self.set_credentials(name, f"[default]\naws_access_key_id = {name}\naws_secret_access_key = dummy\n")
        self.kube.apply(provider_emr.provider_config(name, self.plane.stack.aws_url, **spec))
        return self.caller(name)

    def set_credentials(self, secret: str, file: str) -> None:
        self.kube.apply(
            manifest("v1", "Secret", secret, metadata={"namespace": NAMESPACE}, stringData={"profile": file})
        )

    def draft(self, name: str = "nightly", *, namespaced: bool = False, **for_provider: Any) -> JobRun:
        """A plain JobRun that is not created yet, with `for_provider` merged into its request."""
        plain = {"region": REGION, "virtualClusterId": self.cluster, **REQUEST}
        spec = {"providerConfigRef": {"name": self.name}, "forProvider": merged(plain, for_provider)}
        group, place = (NAMESPACED_GROUP, {"namespace": self.name}) if namespaced else (GROUP, {})
        return JobRun(self.kube, manifest(f"{group}/v1alpha1", "JobRun", name, metadata=place, spec=spec))

    def submit(self, name: str = "nightly", *, namespaced: bool = False, **for_provider: Any) -> JobRun:
        return self.draft(name, namespaced=namespaced, **for_provider).create()

    def start_elsewhere(self, name: str, cluster: str | None = None) -> str:
        """Starts a job as someone else would. Returns its ID."""
        emr = self.aws.client("emr-containers")
        return str(emr.start_job_run(name=name, virtualClusterId=cluster or self.cluster, **REQUEST)["id"])

    def job_runs(self) -> list[Object]:
        return [run for group in (GROUP, NAMESPACED_GROUP) for run in self.kube.all(f"{group}/v1alpha1", "JobRun")]

    def launch(self, configurations: Iterable[Object] = ()) -> EmrCluster:
        """A cluster on EC2 that belongs to the lab's namespace."""
        return EmrCluster(self.aws, new_id("j")).launch({NAMESPACE_TAG: self.name}, configurations)

    def watch(self, cluster: str, steps: Iterable[str] = (), *, namespaced: bool = False) -> ClusterWatch:
        """Creates a ClusterWatch, which is named after the cluster."""
        for_provider = {"region": REGION, "clusterId": cluster, "stepIds": [*steps]}
        spec = {"providerConfigRef": {"name": self.name}, "forProvider": for_provider}
        group, place = (NAMESPACED_GROUP, {"namespace": self.name}) if namespaced else (GROUP, {})
        written = manifest(f"{group}/v1alpha1", "ClusterWatch", cluster.lower(), metadata=place, spec=spec)
        return ClusterWatch(self.kube, written).create()

    def watches(self) -> list[Object]:
        return [it for group in (GROUP, NAMESPACED_GROUP) for it in self.kube.all(f"{group}/v1alpha1", "ClusterWatch")]

    def writes(self) -> list[Write]:
        return self.plane.writes()[self._earlier_writes :]

    def settle(self, polls: int = 3) -> None:
        """Returns once the provider has polled another job that often. Call it to assert that nothing happens."""
        self._clock.wait_for_state("RUNNING")
        aws = self.caller(f"{self.name}-clock")
        enough = len(aws.calls("DescribeJobRun")) + polls
        wait_for("the provider to poll", lambda: len(aws.calls("DescribeJobRun")) >= enough)

    @cached_property
    def _clock(self) -> JobRun:
        """It has an identity and a virtual cluster of its own, so it is among no test's calls."""
        aws = self.add_provider_config(f"{self.name}-clock")
        return self.draft("clock", virtualClusterId=aws.create_virtual_cluster()).using(aws.caller).create()

    def report(self) -> Iterator[tuple[str, str]]:
        """The titles and texts that a failed test prints."""
        first = [merged(it, {"metadata": {"managedFields": None}}) for it in self.job_runs()[:4] + self.watches()[:4]]
        yield "the first JobRuns and ClusterWatches", yaml.safe_dump_all(first)
        calls = [f"{call.status} {call.action} {call.fault} {call.answer[:200]}" for call in self.aws.calls()[-15:]]
        yield "the last AWS calls", "\n".join(calls)
        for provider in self.providers:
            yield provider.log.name, last_lines(provider.log, 10, '"reason"')

    def close(self) -> None:
        for provider in self.providers:
            provider.kill()
        for run in self.job_runs():
            if run["metadata"].get("finalizers"):
                self.kube.patch(run, {"metadata": {"finalizers": None}})
            self.kube.delete(run)
        for each in self.watches() + self.kube.all(f"{GROUP}/v1alpha1", "ProviderConfig"):
            self.kube.delete(each)


def counters(provider: Server, name: str) -> dict[tuple[str, ...], int]:
    """The values of the metric `provider_emr_NAME_total`, by the values of their labels."""
    page = requests.get(f"http://127.0.0.1:{provider.port}/metrics", timeout=TIMEOUT_SECONDS).text
    samples = re.findall(rf"^provider_emr_{name}_total(\S*) (\d+)$", page, re.MULTILINE)
    return {tuple(re.findall(r'"([^"]*)"', labels)): int(value) for labels, value in samples}
