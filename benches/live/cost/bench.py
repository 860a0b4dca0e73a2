"""What a claim costs the whole control plane, in a burst and at rest. `make bench-live` runs it.

Each workload has a plane of its own, since upstream's XRDs have the names of ours. During a burst all other planes
are frozen. They then rest side by side, beside one for each major that has had no burst. Planes whose Crossplane has
flags take a turn of their own, since those without can keep the cores busy.

A whole run takes about 80 minutes and 12 GB of memory. This is a smaller trial:

    CLAIMS=10 CROWD=0 REST=0 CROSSPLANE=1 make bench-live

CLAIMS and CROWD are the sizes of the two bursts, and REST is in seconds. A 0 leaves that part out. FLAGS=with runs
only the rows whose Crossplane has 10 workers, and FLAGS=without only the others.

The method:

- A plane is that of the live tests, with the admission policies and the API server's priority and fairness, and with
  no audit log. Both providers poll at their defaults. Five namespaces each have a virtual cluster's claim, or 50 for
  500 claims. One claim is run first, and is not counted.
- A burst lasts from the first claim's creation until 5 s after every claim is running and every policy is attached.
  A start is timed from that creation until the mock of AWS takes it.
- A claim is stuck if provider-aws made one of its resources and could not record that. The run fails unless each
  other claim starts one job.
- Rest begins 70 s after the last job's end was seen. It lasts 600 s, which is the longest ttl. The SparkRoles count
  towards their jobs.

A real plane differs in these ways:

- The mock of AWS answers at once. Only in the paced row does provider-emr keep to AWS's quotas, and is a job seen as
  submitted before it runs.
- etcd does not sync to disk here, and Crossplane and provider-aws are built without inlining.
- provider-aws has only the controllers that we use, with four workers each. Its limit is 100 reconciles a second,
  where the real default is 10.
- Upjet's providers and the namespaced kinds are not measured.
"""

import os
import time
from contextlib import ExitStack

import tables
from meter import Usage
from trial import Trial
from workloads import (
    UPSTREAM_FILES,
    EmrContainer,
    FewWorkers,
    Floor,
    FloorInWaves,
    OwnRole,
    Paced,
    SharedRole,
    SharedRoleFewWorkers,
    Upstream,
    Workload,
)

from harness.paths import HAS_OUTSIDE_DATA, OUTSIDE

CLAIMS = int(os.environ.get("CLAIMS", 50))
CROWD = int(os.environ.get("CROWD", 500))
# The longest ttl, so that each composite is reconciled in it.
REST_SECONDS = int(os.environ.get("REST", 600))
MAJORS = [int(each) for each in os.environ.get("CROSSPLANE", "1 2").split()]
FLAGS = os.environ.get("FLAGS", "without with").split()
# For the writes that follow a job's end. provider-aws polls once a minute.
GRACE_SECONDS = 70
# The workloads and majors that also get a burst of CROWD claims.
CROWDS = [(OwnRole, 1), (Floor, 1), (FewWorkers, 2)]


def workloads(major: int) -> list[Workload]:
    """Those on a Crossplane with no flags."""
    ours = [EmrContainer(), OwnRole(), *([Paced()] if major == 1 else []), SharedRole(), Floor(), FloorInWaves()]
    # Crossplane 2 has no Resources mode.
    if major == 2:
        return ours
    lacking = [it for it in UPSTREAM_FILES if not (HAS_OUTSIDE_DATA and any(OUTSIDE.glob(f"{it}/*.yaml")))]
    if lacking:
        files = " and ".join(f"{folder}/*.yaml" for folder in lacking)
        print(f"\nUpstream is left out: FUNCTION_EMR_OUTSIDE_DATA lacks {files}, which outside/conftest.py describes.")
    return ours if lacking else [Upstream(), *ours]


def rest(frozen: dict[Trial, ExitStack]) -> None:
    """The planes thaw one by one, Crossplane 2's first, since it loops for as long as the cores are busy."""
    trials = sorted(frozen, key=lambda trial: -trial.plane.major)
    for trial in trials:
        frozen[trial].close()
        trial.end_jobs()
    time.sleep(GRACE_SECONDS)
    before = [Usage.so_far(trial.plane) for trial in trials]
    time.sleep(REST_SECONDS)
    for trial, usage in zip(trials, before, strict=True):
        trial.at_rest = Usage.so_far(trial.plane) - usage


def alone(trial: Trial) -> Trial:
    trial.prepare(trial.claims)
    trial.burst()
    trial.plane.stop()
    return trial


def compare(trials: list[Trial]) -> None:
    """Measures and prints their bursts, their rest, and their crowds."""
    resting = [trial for trial in trials if REST_SECONDS and trial.workload.rests]
    empty = [Trial(OwnRole(), major, 0) for major in sorted({trial.plane.major for trial in resting})]
    frozen = {trial: ExitStack() for trial in resting + empty}
    for trial in [*trials, *empty]:
        trial.prepare(CLAIMS)
        if trial.claims:
            trial.burst()
        if trial in frozen:
            frozen[trial].enter_context(trial.plane.frozen())
        else:
            trial.plane.stop()
    tables.print_bursts(trials)
    if resting:
        rest(frozen)
        tables.print_rest(resting, empty, REST_SECONDS)
    for trial in frozen:
        trial.plane.stop()
    tables.print_programs(trials)
    if any(isinstance(trial.workload, Upstream) for trial in trials):
        tables.print_goals(trials, empty)

    crowded = [each for each in trials if CROWD and (type(each.workload), each.plane.major) in CROWDS]
    if crowded:
        tables.print_crowds((few, alone(Trial(type(few.workload)(), few.plane.major, CROWD))) for few in crowded)


def test_every_claim_of_a_burst_starts_its_job_once() -> None:
    if "without" in FLAGS:
        compare([Trial(workload, major, CLAIMS) for major in MAJORS for workload in workloads(major)])
    if "with" in FLAGS and 2 in MAJORS:
        compare([Trial(workload, 2, CLAIMS) for workload in (FewWorkers(), SharedRoleFewWorkers())])
