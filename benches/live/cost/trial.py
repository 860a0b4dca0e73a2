"""One workload on a plane of its own: a burst of claims, and then their jobs' end."""

import math
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

from meter import Usage
from plane import Plane
from workloads import Workload

from harness.aws import Rules
from harness.claim import has_ended
from harness.manifests import Object
from harness.paths import WORK
from harness.waiting import wait_for

CLAIMS_IN_A_NAMESPACE = 10
# For the writes that follow the last claim's start.
TAIL_SECONDS = 5


class Trial:
    # These three are known after `burst`.
    in_burst: Usage
    # For each job, the seconds from the first claim's creation until AWS took its start.
    starts: list[float]
    # By program, once every job was running.
    resident_mib: dict[str, float]

    at_rest: Usage

    def __init__(self, workload: Workload, major: int, claims: int) -> None:
        self.workload = workload
        self.claims = claims
        folder = WORK / f"{type(workload).__name__}-{major}-{claims}"
        self.plane = Plane(folder, major, workload.crossplane_flags, has_quotas=workload.is_paced)

    def prepare(self, room: int) -> None:
        """Starts the plane with namespaces for that many claims, and runs one, so that every watch is up."""
        plane, workload = self.plane, self.workload
        workload.install(plane, math.ceil(room / CLAIMS_IN_A_NAMESPACE))
        first = workload.claim(plane, min(plane.teams), "first")
        plane.kube().create(first)
        (running,) = plane.wait_for_all(first, "running", workload.is_running)
        workload.warmed_up(plane, running)
        time.sleep(TAIL_SECONDS)

    def burst(self) -> None:
        plane, aws = self.plane, self.plane.aws
        namespaces = islice(cycle(plane.teams), self.claims)
        claims = [self.workload.claim(plane, team, f"job-{number:03}") for number, team in enumerate(namespaces)]
        jobs, attachments = len(aws.jobs()), self._attachments()
        aws.enforce(Rules(jobs_stay_submitted=self.workload.is_paced))

        before, began = Usage.so_far(plane), time.time()
        with ThreadPoolExecutor(10) as pool:
            list(pool.map(plane.kube("data-engineer").create, claims))
        self._wait_for_starts(jobs + self.claims)
        for job in aws.jobs()[jobs:] if self.workload.is_paced else []:
            aws.begin(job.id)
        self._watch_until_running(claims)
        # Upstream's jobs and the floor's start before their policies are attached.
        attachments += self.claims * self.workload.attachments
        wait_for("every attachment", lambda: self._attachments() >= attachments)
        time.sleep(TAIL_SECONDS)
        self.in_burst = Usage.so_far(plane) - before

        started = aws.jobs()[jobs:]
        assert list(Counter(job.name for job in started).values()) == [1] * self.claims, "a job started twice"
        self.starts = [job.created_at - began for job in started]
        self.resident_mib = {name: program.resident_mib() for name, program in plane.programs().items()}

    def end_jobs(self) -> None:
        for job in self.plane.aws.jobs():
            self.plane.aws.complete(job.id)

    def wait_until_ended(self) -> None:
        for group in ("emrcontainers.aws.crossplane.io", "containers.emr.crossplane.io"):
            job_run = {"apiVersion": f"{group}/v1alpha1", "kind": "JobRun"}
            self.plane.wait_for_all(job_run, "ended", has_ended)

    def _wait_for_starts(self, count: int) -> None:
        """It gives up only when the starts stop coming."""
        started = self.plane.aws.started_jobs
        while (so_far := len(started())) < count:
            wait_for(f"a start after the first {so_far}", lambda: len(started()) > so_far)  # noqa: B023
            time.sleep(1)

    def _watch_until_running(self, claims: list[Object]) -> None:
        """A listing every second would cost the API server more than some of the workloads."""
        waiting = {each["metadata"]["name"] for each in claims}
        for changed in self.plane.kube().watch(claims[0]["apiVersion"], claims[0]["kind"]):
            if self.workload.is_running(changed):
                waiting.discard(changed["metadata"]["name"])
            if not waiting:
                return
        raise AssertionError(f"{len(waiting)} claims are not running")

    def _attachments(self) -> int:
        calls = self.plane.aws.calls("AttachRolePolicy")
        return len({(it.parameters["RoleName"], it.parameters["PolicyArn"]) for it in calls if not it.is_refused})
