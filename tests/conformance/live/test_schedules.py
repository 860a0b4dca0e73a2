"""A SparkJob's schedule, by the wall clock."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from harness import emr
from harness.clock import MINUTE, minutes_ahead, now, stamp, wait_until
from harness.scenario import Scenario
from harness.side_by_side import side_by_side
from harness.team import EXISTING_ROLE, Team, wait_for_run
from harness.waiting import wait_for

EVERY_MINUTE = "* * * * *"
ALWAYS = 1_000_000


@pytest.mark.full
def test_schedules_keep_firing(scenario, bare_scenario):
    def beside(name):
        return Scenario(scenario.stack, f"{scenario.name}-{name}")

    side_by_side(
        {
            each_tick_starts_one_job_and_five_job_runs_remain: scenario,
            a_refused_run_gives_way_to_the_next_tick: beside("refused"),
            the_function_is_away: beside("away"),
            crossplane_is_away_and_then_the_provider: bare_scenario,
        }
    )


def each_tick_starts_one_job_and_five_job_runs_remain(scenario):
    aws, zone = scenario.aws, zone_on_another_date(now() + 3 * MINUTE)
    schedule = {"cron": EVERY_MINUTE, "timeZone": zone.key}
    claim = Team(scenario).job(schedule=schedule, args=["--date=$(date)", "$(time)", "$$(date)"])

    # A machine that stalls for a minute rightly skips a tick, so this goes on until the last five are in a row.
    ticks: list[datetime] = []
    while len(ticks) < 7 or ticks[-1] - ticks[-5] != 4 * MINUTE:
        assert len(ticks) < 15, f"ticks keep being skipped: {list(map(stamp, ticks))}"
        job = wait_for("the next tick's job", lambda: aws.jobs()[len(ticks) :])[0]
        ticks.append(tick_of(job.name))
        wait_for_run(claim, f"Tick/{stamp(ticks[-1])}", "Running")
        wait_for("at most six JobRuns", lambda: len(claim.job_runs()) <= 6)
        assert list(aws.job_states().values()).count("RUNNING") == 1
        aws.complete(job.id)

    claim.edit(schedule={"paused": True})
    claim.settle()
    # One more tick may have come before the pause.
    for job in aws.jobs()[len(ticks) :]:
        aws.complete(job.id)
    wait_for("five JobRuns", lambda: len(claim.job_runs()) == 5)
    assert ("nextRunAt" in claim.status, len(claim.status["runs"]), claim.findings()) == (False, 5, [])
    for job in aws.jobs():
        tick = tick_of(job.name).astimezone(zone)
        assert job.arguments == [f"--date={tick.date()}", tick.isoformat(), "$(date)"]
        assert tick.second == 0 and job.created_at >= tick.timestamp()
    assert all(tick_of(earlier.name) < tick_of(later.name) for earlier, later in pairwise(aws.jobs()))
    assert (len(aws.calls("StartJobRun")), len(aws.calls("CreateRole"))) == (len(aws.jobs()), 1)


def a_refused_run_gives_way_to_the_next_tick(scenario):
    aws, any_start = scenario.aws, emr.refusal("Not today.", times=ALWAYS)
    aws.inject(any_start)
    claim = Team(scenario).job(roleArn=EXISTING_ROLE, schedule={"cron": EVERY_MINUTE})
    refused = wait_for("a start", lambda: aws.calls("StartJobRun"))[0].parameters["name"]
    # From here on AWS refuses that run alone, however often it is tried.
    aws.inject(emr.refusal("Not today.", job=refused, times=ALWAYS))
    aws.release(any_start)

    job = wait_for("a later tick's job", aws.jobs)[0]

    assert tick_of(job.name) > tick_of(refused)
    assert wait_for_run(claim, f"Tick/{stamp(tick_of(job.name))}", "Running")["id"] == job.id
    withdrawn = next(run for run in claim.status["runs"] if run["name"] == refused)
    assert (withdrawn["state"], withdrawn.get("id"), aws.started_jobs()) == ("CANCELLED", None, [job.id])


def the_function_is_away(scenario):
    name = f"function-{scenario.name}"
    function = scenario.stack.serve_function(name)
    only_the_latest_tick_starts(scenario, Team(scenario, name), function, "function")


def crossplane_is_away_and_then_the_provider(scenario):
    stack = scenario.stack
    stack.install_from_source()
    team = Team(scenario)
    only_the_latest_tick_starts(scenario, team, stack.core, "crossplane")
    only_the_latest_tick_starts(scenario, team, stack.provider, "provider")


def only_the_latest_tick_starts(scenario, team, program, name):
    """Kills the program before three ticks, and starts it after them.

    One claim ticks every minute, so a slow recovery rightly starts a later tick than the third. The other ticks only
    in those three minutes of the hour, so it must start the third however long the recovery takes.
    """

    def submit(what, cron, **spec):
        job = f"{name}-{what}-{first:%H%M}"
        claim = team.job(job, roleArn=EXISTING_ROLE, args=[job], schedule={"cron": cron}, **spec)
        wait_for("a tick to be announced", lambda: claim.status.get("nextRunAt"))
        return claim

    def ticks_started(claim):
        ticks = (tick_of(job.name) for job in scenario.aws.jobs() if job.arguments == [claim.name])
        return [tick for tick in ticks if tick >= first]

    for first in minutes_ahead():
        minutes = ",".join(str((first + number * MINUTE).minute) for number in range(3))
        claims = submit("always", EVERY_MINUTE, concurrencyPolicy="Replace"), submit("thrice", f"{minutes} * * * *")
        program.kill()
        if now() < first:
            break
        program.start()
        for claim in claims:
            claim.delete()
    (always, thrice), third = claims, first + 2 * MINUTE

    wait_until(third)
    if name == "provider":
        # The function has made a JobRun for the first tick, and must have had its turn to withdraw that.
        for claim in claims * 3:
            claim.reconcile()
    assert (ticks_started(always), ticks_started(thrice)) == ([], [])
    program.start()

    wait_for(f"a job after the {name}'s return", lambda: ticks_started(thrice))
    scenario.aws.complete(wait_for_run(thrice, f"Tick/{stamp(third)}", "Running")["id"])
    wait_for_run(thrice, f"Tick/{stamp(third)}", "Succeeded")
    thrice.settle()
    assert ticks_started(thrice) == [third]
    assert thrice.status["nextRunAt"] == stamp(first + timedelta(hours=1))
    assert [event.type for event in thrice.events_of("TicksSkipped")] == ["Warning"]
    assert min(wait_for("a job of the other claim", lambda: ticks_started(always))) >= third
    for claim in claims:
        claim.delete()


def tick_of(job_name):
    return datetime.fromtimestamp(int(job_name.rpartition("-t")[2]), UTC)


def zone_on_another_date(time):
    """They are 14 hours ahead of UTC and 12 behind it."""
    return ZoneInfo("Pacific/Kiritimati" if time.hour >= 11 else "Etc/GMT+12")
