"""One workload on a plane of its own: a burst of claims, and then their jobs' end."""

import math
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle, islice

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
_NUMBERS = count(1)


class Trial:
    # These four are known after `burst`.
    in_burst: Usage
    # For each job, the seconds from the first claim's creation until AWS took its start.
    starts: list[float]
    # By program, once every job was running.
    resident_mib: dict[str, float]
    # The claims that cannot start, since provider-aws has given up one of their resources.
    stuck: set[str]

    at_rest: Usage

    def __init__(self, workload: Workload, major: int, claims: int) -> None:
        self.workload = workload
        self.claims = claims
        folder = WORK / f"{next(_NUMBERS)}-{type(workload).__name__}-{major}-{claims}"
        self.plane = Plane(folder, major, workload.crossplane_flags, has_quotas=workload.is_paced)

    def prepare(self, room: int) -> None:
        """Starts the plane with namespaces for that many claims, and runs one, so that every watch is up."""
        plane, workload = self.plane, self.workload
        print(f"Crossplane {plane.major}, {self.claims} claims: {workload.title}", file=sys.stderr, flush=True)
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
        self._wait_for_starts(claims, jobs)
        claims = [each for each in claims if each["metadata"]["name"] not in self.stuck]
        for job in aws.jobs()[jobs:] if self.workload.is_paced else []:
            aws.begin(job.id)
        self._watch_until_running(claims)
        # Upstream's jobs and the floor's start before their policies are attached.
        attachments += len(claims) * self.workload.attachments
        wait_for("every attachment", lambda: self._attachments() >= attachments)
        time.sleep(TAIL_SECONDS)
        self.in_burst = Usage.so_far(plane) - before

        started = aws.jobs()[jobs:]
        assert len(started) == len({job.name for job in started}), "a job started twice"
        # A stuck claim of the floor's may have started its job.
        assert len(claims) <= len(started) <= self.claims, f"{self.claims} claims started {len(started)} jobs"
        self.starts = [job.created_at - began for job in started]
        self.resident_mib = {name: program.resident_mib() for name, program in plane.programs().items()}

    def end_jobs(self) -> None:
        """Returns once every JobRun shows it."""
        for job in self.plane.aws.jobs():
            self.plane.aws.complete(job.id)
        for group in ("emrcontainers.aws.crossplane.io", "containers.emr.crossplane.io"):
            job_run = {"apiVersion": f"{group}/v1alpha1", "kind": "JobRun"}
            self.plane.wait_for_all(job_run, "ended", has_ended)

    def _wait_for_starts(self, claims: list[Object], earlier: int) -> None:
        """Waits until each claim has started its job or is stuck. It fails only when neither happens any more."""
        names = [each["metadata"]["name"] for each in claims]

        def settled() -> int:
            self.stuck = {name for lost in self.plane.given_up() for name in names if lost.startswith(f"{name}-")}
            return len(self.plane.aws.started_jobs()) - earlier + len(self.stuck)

        while (so_far := settled()) < len(claims):
            wait_for(f"a start after the first {so_far}", lambda: settled() > so_far)  # noqa: B023
            time.sleep(1)

    def _watch_until_running(self, claims: list[Object]) -> None:
        """A listing every second would cost the API server more than some of the workloads."""
        waiting = {each["metadata"]["name"] for each in claims}

        def all_run_before_the_watch_ends() -> bool:
            for changed in self.plane.kube().watch(claims[0]["apiVersion"], claims[0]["kind"]):
                if self.workload.is_running(changed):
                    waiting.discard(changed["metadata"]["name"])
                if not waiting:
                    return True
            return False

        # An overloaded API server ends a watch that has fallen behind.
        wait_for("every claim to be running", all_run_before_the_watch_ends)

    def _attachments(self) -> int:
        calls = self.plane.aws.calls("AttachRolePolicy")
        return len({(it.parameters["RoleName"], it.parameters["PolicyArn"]) for it in calls if not it.is_refused})
