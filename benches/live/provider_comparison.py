"""provider-emr beside provider-aws's JobRun controller, each with 2,000 active runs. `make bench-provider` runs it.

RUNS, CLUSTERS and WINDOW in the environment give a smaller trial.

- provider-emr is the release binary, with no flags.
- provider-aws is its JobRun controller alone, with the real provider's defaults: a poll of one minute and a
  reconcile rate of 10. The whole provider would take more memory. The mock never throttles it.
- Each has an API server and a mock of AWS to itself, and imports jobs that are already running in 50 virtual
  clusters. Both are then started anew, and have 35 s to warm up.
- CPU is user and system time. Memory is the median of `VmRSS`, which is read every second. Calls to the mock have no
  TLS.
- Calls are counted in the mock's log, and writes in the API server's audit log.
- An end is timed from the job's end in the mock until a watch shows it on the JobRun. The mock enforces AWS's
  default quotas on provider-emr.

The mock lists 50 runs a page, so a virtual cluster's 40 take one call. AWS does not document its page size. With 20
a page, provider-emr would make twice the calls.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from statistics import median

from provider_planes import Plane, ProviderAws, ProviderEmr

from harness.aws import Call, Rules

RUNS = int(os.environ.get("RUNS", 2000))
CLUSTERS = int(os.environ.get("CLUSTERS", 50))
WINDOW_SECONDS = int(os.environ.get("WINDOW", 120))
# provider-emr's default. Ends are spread over one poll, so that some just miss a listing.
POLL_SECONDS = 30
WARM_UP_SECONDS = POLL_SECONDS + 5


@dataclass
class Usage:
    """What a controller has used so far, or between two moments."""

    cpu: float
    api_server_cpu: float
    calls: list[Call]
    writes: int

    @classmethod
    def of(cls, plane: Plane) -> "Usage":
        api_server = plane.stack.programs()["kube-apiserver"].cpu_seconds()
        return cls(plane.controller.cpu_seconds(), api_server, plane.aws.calls(), plane.writes())

    def since(self, earlier: "Usage") -> "Usage":
        api_server, calls = self.api_server_cpu - earlier.api_server_cpu, self.calls[len(earlier.calls) :]
        return Usage(self.cpu - earlier.cpu, api_server, calls, self.writes - earlier.writes)


def steady_window(planes: list[Plane]) -> tuple[list[Usage], list[float]]:
    """What each used while no run changed, and the median of its resident memory."""
    before, end = [Usage.of(plane) for plane in planes], time.monotonic() + WINDOW_SECONDS
    samples = []
    while (left := end - time.monotonic()) > 0:
        samples.append([plane.controller.resident_mib() for plane in planes])
        time.sleep(min(left, 1))
    used = [Usage.of(plane).since(earlier) for plane, earlier in zip(planes, before, strict=True)]
    return used, [median(each) for each in zip(*samples, strict=True)]


def delays(plane: Plane, names: list[str], seconds: float) -> list[float]:
    """Ends these runs' jobs at even steps over that time. Returns how long each JobRun took to show it."""
    start, earlier, ended = time.monotonic(), plane.count("COMPLETED"), {}
    for number, name in enumerate(names):
        time.sleep(max(0, start + seconds * number / len(names) - time.monotonic()))
        ended[name] = time.monotonic()
        plane.aws.complete(plane.jobs[name])
    plane.wait_until_seen("COMPLETED", earlier + len(names))
    return [plane.seen["COMPLETED"][name] - ended[name] for name in names]


def row(figure: str, ours: float, theirs: float, digits: int, goal: float | None = None) -> str:
    ratio = ours / theirs
    verdict = "| no goal" if goal is None else f"{goal} | {'met' if ratio <= goal else '**missed**'}"
    return f"| {figure} | {ours:,.{digits}f} | {theirs:,.{digits}f} | {ratio:.3f} | {verdict} |"


def test_both_controllers_watch_their_runs_and_provider_emr_sees_them_end() -> None:
    start, emr, contrib = time.monotonic(), ProviderEmr(), ProviderAws()
    planes = [emr, contrib]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda plane: plane.set_up(RUNS, CLUSTERS), planes))
    for plane in planes:
        assert plane.writes() >= RUNS, "the audit log misses the controller's writes"
    set_up = time.monotonic() - start

    # provider-aws is never throttled, since its retries would count against it.
    emr.aws.enforce(Rules(quotas=True))
    for plane in planes:
        plane.start()
    time.sleep(WARM_UP_SECONDS)
    (ours, theirs), memory = steady_window(planes)
    contrib.controller.kill()
    contrib.stack.stop()
    assert ours.calls and theirs.calls and not any(call.is_refused for call in theirs.calls)

    names = Random(1).sample(sorted(emr.jobs), RUNS)
    some, rest = names[: RUNS // 10], names[RUNS // 10 :]
    ends = {
        f"{len(some)} runs end over {POLL_SECONDS} s": delays(emr, some, POLL_SECONDS),
        f"The other {len(rest):,} end at once": delays(emr, rest, 0),
    }
    assert emr.aws.writes() == []
    assert emr.seen.keys() == {"RUNNING", "COMPLETED"}
    throttled = sum("Rate exceeded" in call.answer for call in emr.aws.calls())

    print(f"\n\n{RUNS:,} runs in {CLUSTERS} virtual clusters, over {WINDOW_SECONDS} s in which none changed:\n")
    print("| Figure | provider-emr | provider-aws | Ratio | At most | |\n|---|--:|--:|--:|--:|---|")
    print(row("CPU, s", ours.cpu, theirs.cpu, 2, 0.25))
    print(row("Resident memory, MiB", memory[0], memory[1], 1, 0.5))
    print(row("Calls to AWS", len(ours.calls), len(theirs.calls), 0, 0.1))
    print(row("Writes to Kubernetes", ours.writes, theirs.writes, 0, 0))
    print(row("Its API server's CPU, s", ours.api_server_cpu, theirs.api_server_cpu, 1))
    print("\n| Until provider-emr shows an end | Median, s | Longest, s | At most | |\n|---|--:|--:|--:|---|")
    for case, seconds in ends.items():
        verdict = "met" if max(seconds) <= 60 else "**missed**"
        print(f"| {case} | {median(seconds):.1f} | {max(seconds):.1f} | 60 | {verdict} |")
    print(f"\nAWS's default quotas throttled {throttled} of provider-emr's calls.")
    print(f"Setting up took {set_up:.0f} s, and the whole run {time.monotonic() - start:.0f} s.")
