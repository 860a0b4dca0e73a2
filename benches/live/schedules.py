"""50 schedules: how soon each tick reaches AWS, and what is written between ticks. `make bench-schedules` runs it.

SCHEDULES and MINUTES in the environment give a smaller trial, and CROSSPLANE=2 the other major version.

Each SparkJob has a role and a policy of its own, and one daily tick. The ticks come ten to a minute, and nothing but
the function's ttl wakes a claim for its own. The goals are that 95% of the starts reach AWS within 10 s of their
tick, and that no claim, composite or composed resource changes between ticks.

- The plane is that of the live tests. Both providers poll at their defaults, and provider-emr keeps to AWS's default
  quotas.
- Provisioning ends before the ticks are announced. Its last write comes up to a minute after the claim is Ready,
  when provider-aws next polls the Policy and sets its `attachmentCount`.
- A delay lasts from the tick until the mock of AWS has taken the StartJobRun. The run fails unless each claim starts
  one job, with its own `$(time)`, and none starts early.
- A claim rests from 15 s after the last announcement until its tick. It rests again from 15 s after its run is put
  away. Each span is at least 75 s, and so holds a poll of provider-aws.
- A change is any event of a watch on that kind. The run fails if a watch ends, or misses a claim. Kubernetes' Events
  have no goal, since Crossplane's recorder drops most repeats.
"""

import math
import os
import time
from collections.abc import Callable
from datetime import datetime
from statistics import median

from changes import Changes

from harness import provider_emr
from harness.claim import has_ended
from harness.clock import MINUTE, daily_at, minute_after, stamp
from harness.manifests import Object, dig, is_true
from harness.paths import WORK
from harness.scenario import Scenario
from harness.stack import Stack
from harness.team import GROUP, Team
from harness.waiting import TIMEOUT_SECONDS

SCHEDULES = int(os.environ.get("SCHEDULES", 50))
MINUTES = int(os.environ.get("MINUTES", 5))
CROSSPLANE = int(os.environ.get("CROSSPLANE", 1))
GOAL_SECONDS = 10
# For the writes that follow from an announcement, or from a run's end.
GRACE_SECONDS = 15
# Each claim rests at least this long before its tick, and after its run. provider-aws polls once a minute.
REST_SECONDS = 75
CLAIM, POLICY = (GROUP, "SparkJob"), ("iam.aws.crossplane.io/v1beta1", "Policy")


def wait_for_all(scenario: Scenario, kind: tuple[str, str], what: str, holds: Callable[[Object], object]) -> None:
    deadline = time.monotonic() + 3 * TIMEOUT_SECONDS
    while not all(map(holds, scenario.kube.all(*kind))):
        assert time.monotonic() < deadline, f"not every {kind[1]} {what}"
        time.sleep(2)


def announce(scenario: Scenario) -> dict[str, datetime]:
    """Gives the claims their ticks, in turn over MINUTES minutes. Returns each one's by its name."""
    first = minute_after(SCHEDULES + GRACE_SECONDS + REST_SECONDS)
    ticks = {claim.name: first + number % MINUTES * MINUTE for number, claim in enumerate(scenario.claims)}
    for claim in scenario.claims:
        schedule = {"cron": daily_at(ticks[claim.name]), "paused": False}
        scenario.kube.patch(claim.applied, {"spec": {"schedule": schedule}})
    wait_for_all(
        scenario,
        CLAIM,
        "has announced its tick",
        lambda claim: dig(claim, "status", "nextRunAt") == stamp(ticks[claim["metadata"]["name"]]),
    )
    return ticks


def run_jobs(scenario: Scenario, changes: Changes, last_tick: datetime) -> dict[str, float]:
    """Completes each job soon after its start. Returns when each claim's JobRun was seen to be put away."""
    put_away: dict[str, float] = {}
    while len(put_away) < SCHEDULES:
        assert time.time() < last_tick.timestamp() + TIMEOUT_SECONDS, f"only {len(put_away)} runs have ended"
        time.sleep(2)
        for job in scenario.aws.jobs():
            if job.state == "RUNNING" and time.time() > job.created_at + GOAL_SECONDS:
                scenario.aws.complete(job.id)
        for change in changes.so_far():
            if change.kind == "JobRun" and has_ended(change.to) and dig(change.to, "spec", "forProvider", "cancel"):
                put_away.setdefault(change.claim, change.time)
    return put_away


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def test_every_schedule_starts_its_job_once() -> None:
    stack = Stack(WORK / "schedules", CROSSPLANE)
    stack.start(eager=False)
    stack.install_from_source()
    scenario = Scenario(stack, "schedules")
    team, paused = Team(scenario), {"cron": "@daily", "paused": True}
    for name in (f"nightly-{number:03}" for number in range(SCHEDULES)):
        team.job(name, schedule=paused, args=[name, "$(time)"], access={"read": [f"s3://sales-data/{name}/"]})
    wait_for_all(scenario, CLAIM, "is Ready", lambda claim: is_true(claim, "Ready"))
    # The last write of provisioning, which provider-aws makes at its next poll.
    wait_for_all(
        scenario, POLICY, "shows its attachment", lambda it: dig(it, "status", "atProvider", "attachmentCount")
    )

    first = scenario.claims[0]
    kinds = {(each["apiVersion"], each["kind"]) for each in (first.applied, *first.family().values())}
    kinds |= {(f"{provider_emr.GROUP}/v1alpha1", "JobRun"), ("aws.crossplane.io/v1beta1", "ProviderConfigUsage")}
    changes = Changes(stack, [*sorted(kinds), ("v1", "Event")], r"nightly-\d{3}")
    ticks = announce(scenario)
    announced = time.time()
    put_away = run_jobs(scenario, changes, max(ticks.values()))
    time.sleep(GRACE_SECONDS + REST_SECONDS)
    end, seen = time.time(), changes.so_far()

    starts = scenario.aws.calls("StartJobRun")
    arguments = [call.parameters["jobDriver"]["sparkSubmitJobDriver"]["entryPointArguments"] for call in starts]
    assert sorted(arguments) == [[name, stamp(tick)] for name, tick in ticks.items()]
    assert scenario.aws.refused_writes() == []
    delays = sorted(call.time - ticks[name].timestamp() for call, (name, _) in zip(starts, arguments, strict=True))
    assert delays[0] >= 0, "a job started before its tick"

    rests = {
        name: [(announced + GRACE_SECONDS, tick.timestamp()), (put_away[name] + GRACE_SECONDS, end)]
        for name, tick in ticks.items()
    }
    lengths = [until - since for spans in rests.values() for since, until in spans]
    assert min(lengths) >= REST_SECONDS, "the announcements took so long that a claim had no rest"
    for kind in changes.kinds:
        assert {it.claim for it in seen if it.kind == kind} == ticks.keys(), f"the watch of {kind} misses claims"
    at_rest = [it for it in seen if any(since <= it.time < until for since, until in rests[it.claim])]

    p95 = delays[math.ceil(0.95 * SCHEDULES) - 1]
    print(f"\n\n{SCHEDULES} schedules over {MINUTES} minutes on Crossplane {CROSSPLANE}. Each started one job.\n")
    print("| From a tick to its StartJobRun | Seconds | At most | |\n|---|--:|--:|---|")
    print(f"| Median | {median(delays):.1f} | | no goal |")
    print(f"| 95th percentile | {p95:.1f} | {GOAL_SECONDS} | {verdict(p95 <= GOAL_SECONDS)} |")
    print(f"| Longest | {delays[-1]:.1f} | | no goal |")
    print(f"\nOver {sum(lengths) / 60:.0f} minutes of rest, summed over the claims:\n")
    print("| Kind | Changes of `resourceVersion` | At most | |\n|---|--:|--:|---|")
    for kind in changes.kinds:
        count = sum(it.kind == kind for it in at_rest)
        goal = "| no goal" if kind == "Event" else f"0 | {verdict(count == 0)}"
        print(f"| {kind} | {count} | {goal} |")
    for kind, field in sorted({(it.kind, field) for it in at_rest for field in it.fields()}):
        print(f"\nA {kind} changed in `{field}`.")
