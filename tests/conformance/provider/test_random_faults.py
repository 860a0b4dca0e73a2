"""Hundreds of starts by two replicas, under seeded random faults. `-rP` shows how many of each kind struck."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pytest

from harness import emr, provider_gate
from harness.aws import Aws, Rules
from harness.manifests import is_true
from harness.provider_run import JobRun, reported
from harness.waiting import wait_for

# It takes minutes, so it has a worker and an API server of its own.
pytestmark = [pytest.mark.full, pytest.mark.xdist_group("provider-random-faults")]

SEED = 18
WAVES, RUNS_A_WAVE = 20, 26

FAULTS: dict[str, Callable[[str], emr.Fault]] = {
    "lost reply": emr.lost_reply,
    "lost request": emr.lost_request,
    "500 before the start": partial(emr.server_error, takes_effect=False),
    "500 after the start": partial(emr.server_error, takes_effect=True),
    "throttled start": emr.throttling,
    "throttled search": partial(emr.throttling, action="ListJobRuns"),
    "full queue": partial(emr.refusal, "The job queue is full."),
}
HOLDS: dict[str, Callable[[str], emr.Fault]] = {
    "kill before the call": partial(emr.held_before, takes_effect=False),
    "kill after the call": emr.held_after,
}
GATE = "kill before the status write"
LOSSES = ["restore without status", "restore without annotations", "orphaned and made again"]
FORGOTTEN = "faults of any kind while EMR remembered no token"


@dataclass
class Case:
    run: JobRun
    aws: Aws
    # What its first try meets, what later calls meet, and what befalls the object once EMR has the job.
    kill: str | None
    hold: emr.Fault | None
    faults: list[tuple[str, emr.Fault]]
    loss: str | None


def draw(dice, lab, name, callers, clusters):
    aws, namespaced = dice.choice(callers), dice.random() < 0.5
    run = lab.draft(name, namespaced=namespaced, virtualClusterId=dice.choice(clusters)).using(aws.caller).orphaning()
    kill = dice.choice([*HOLDS, GATE, None, None, None])
    if kill == GATE:
        provider_gate.shut(run, "status")
    # The gate is reached only by a start that is answered. After a held start took effect, no other is made.
    count = 0 if kill in (GATE, "kill after the call") else dice.choice([0, 1, 1, 2])
    faults = [(kind, FAULTS[kind](name)) for kind in dice.choices(list(FAULTS), k=count)]
    hold = HOLDS[kill](name) if kill in HOLDS else None
    return Case(run, aws, kill, hold, faults, dice.choice([*LOSSES, None, None, None]))


def play(lab, wave, replicas):
    """Starts the runs, and kills the replicas in the middle of it. Returns the cases that the kill met as planned."""
    for case in wave:
        case.aws.inject(*filter(None, [case.hold]), *(fault for _, fault in case.faults))
        case.run.create()
    for case in wave:
        if case.hold:
            case.aws.wait_until_struck(case.hold)
        elif case.kill:
            provider_gate.wait_until_stopped(lab, case.run)

    for replica in replicas:
        replica.kill()
    # A held call that timed out before the kill has left a complaint, and does not count.
    met = [case for case in wave if case.kill and case.run.condition("Synced").get("status") != "False"]
    for case in wave:
        if case.hold:
            case.aws.release(case.hold)
        elif case.kill:
            provider_gate.lift(case.run)
    for replica in replicas:
        replica.start()
    return met


def inflict_losses(cases, jobs):
    """On those whose job EMR has, whether or not the object knows of it yet. Returns the others."""
    started = {job.name for job in jobs}
    for case in cases:
        if case.run.name not in started:
            continue
        if case.loss == "orphaned and made again":
            case.run.delete()
            case.run.wait_until_gone()
            case.run.create()
        else:
            case.run.restore(with_annotations=case.loss == "restore without status")
    return [case for case in cases if case.run.name not in started]


def test_no_start_is_doubled_and_none_is_stuck(lab):
    dice, forgetful = random.Random(SEED), lab.add_provider_config(f"{lab.name}-forgetful")
    lab.aws.enforce(Rules(page_size=10))
    forgetful.enforce(Rules(page_size=10, tokens_expire=True))
    callers, clusters = [lab.aws, forgetful], [lab.aws.create_virtual_cluster(lab.name) for _ in range(10)]
    provider_gate.install(lab)
    replicas = lab.start_replicas(poll="5s")

    def jobs():
        return [job for aws in callers for job in aws.jobs()]

    due: list[Case] = []
    cases, struck = [], []
    for number in range(WAVES):
        earlier = [job for job in jobs() if job.state == "RUNNING"]
        wave = [draw(dice, lab, f"run-{number}-{each}", callers, clusters) for each in range(RUNS_A_WAVE)]
        cases += wave
        struck += [(case.kill, case) for case in play(lab, wave, replicas)]
        due = inflict_losses(due + [case for case in wave if case.loss], jobs())
        # An ended job costs no calls. Some end before their object has learnt of them.
        for job in earlier:
            lab.aws.complete(job.id)

    def on_objects():
        """The name, ID and state of each run, once all have a state and none has a problem."""
        runs = [run for run in lab.job_runs() if run["metadata"]["name"] != "clock"]
        are_sound = all(reported(run)[1] and is_true(run, "Synced") for run in runs)
        return are_sound and sorted((run["metadata"]["name"], *reported(run)) for run in runs)

    def in_emr():
        return sorted((job.name, job.id, job.state) for job in jobs())

    wait_for("every job to start", lambda: len({job.name for job in jobs()}) == len(cases))
    assert inflict_losses(due, jobs()) == []
    wait_for("every run to know its job", on_objects)
    assert [name for name, count in Counter(job.name for job in jobs()).items() if count > 1] == []
    wait_for("every run to have the ID and the state of its job", lambda: on_objects() == in_emr())

    strikes = lab.aws.strikes()
    struck += [(kind, case) for case in cases for kind, fault in case.faults if fault.id in strikes]
    struck += [(case.loss, case) for case in cases if case.loss]
    counts = Counter(kind for kind, _ in struck)
    counts[FORGOTTEN] = sum(case.aws is forgetful for _, case in struck)
    counts["write that lost a race"] = sum(write.status == 409 for write in lab.writes())
    calls = sum(len(aws.calls("StartJobRun")) for aws in callers)
    print(f"{len(cases)} runs, {calls} calls of StartJobRun, {len(jobs())} jobs, {WAVES} kills of both replicas")
    print(*(f"{count:5} {kind}" for kind, count in sorted(counts.items())), sep="\n")

    assert len(jobs()) == len(cases) >= 500
    kinds = [*FAULTS, *HOLDS, GATE, *LOSSES, FORGOTTEN, "write that lost a race"]
    assert [kind for kind in kinds if counts[kind] < 20] == []
