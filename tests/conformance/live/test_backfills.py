"""A SparkJob's backfill, and the ticks beside it."""

import pytest

from harness.clock import daily_at, minute_after, minutes_ahead, stamp, wait_until
from harness.manifests import dig
from harness.team import EXISTING_ROLE, Team, wait_for_run
from harness.waiting import wait_for

# At half past two in Berlin, in a week in which the clocks skipped that time.
WEEK = [
    "2024-03-28T02:30:00+01:00",
    "2024-03-29T02:30:00+01:00",
    "2024-03-30T02:30:00+01:00",
    "2024-03-31T03:00:00+02:00",
    "2024-04-01T02:30:00+02:00",
    "2024-04-02T02:30:00+02:00",
    "2024-04-03T02:30:00+02:00",
]


@pytest.mark.crossplane(2, 1)
def test_a_nightly_job_announces_its_tick_and_runs_only_the_date_that_is_asked_for(scenario):
    tick = minute_after(12 * 3600)
    claim = Team(scenario).job(roleArn=EXISTING_ROLE, schedule={"cron": daily_at(tick)}, args=["$(date)"])

    claim.wait_for_phase("Scheduled")
    row = claim.columns()
    assert (row["PHASE"], row["NEXT-RUN"], claim.children()) == ("Scheduled", stamp(tick), {})

    claim.edit(backfill={"id": 1, "from": "2024-02-29", "to": "2024-02-29"})
    scenario.aws.complete(claim.wait_until_running())

    wait_for("the date to succeed", lambda: dig(claim.status, "backfill", "succeeded") == 1)
    assert [job.arguments for job in scenario.aws.jobs()] == [["2024-02-29"]]
    assert claim.status["nextRunAt"] == stamp(tick)


@pytest.mark.full
def test_a_week_runs_once_under_one_role_past_a_failed_date_and_a_tick(scenario):
    aws = scenario.aws
    claim = Team(scenario).job(
        args=["$(date)", "$(time)"],
        schedule={"cron": "30 2 * * *", "timeZone": "Europe/Berlin", "paused": True},
        backfill={"id": 1, "from": "2024-03-28", "to": "2024-04-03"},
    )

    def running(number, time):
        """The job of that number, from 1. It must be for that time, and the only active one."""
        job = wait_for(f"job {number}", lambda: aws.jobs()[number - 1 :])[0]
        assert job.arguments == [time[:10], time]
        wait_for(f"job {number} to be seen", lambda: dig(claim.status, "job", "id") == job.id)
        assert [each.id for each in aws.jobs() if each.state == "RUNNING"] == [job.id]
        return job.id

    aws.complete(running(1, WEEK[0]))
    aws.fail(running(2, WEEK[1]), "USER_ERROR", "No such partition.")
    third = running(3, WEEK[2])

    def announces(tick):
        earlier = claim.status.get("nextRunAt")
        claim.edit(schedule={"cron": daily_at(tick), "timeZone": "UTC", "paused": False})
        wait_for("a tick to be announced", lambda: claim.status.get("nextRunAt") != earlier)
        return claim.status["nextRunAt"] == stamp(tick)

    # The night is moved here, so that it comes during this date on any machine. The backfill keeps its own times.
    tick = next(filter(announces, minutes_ahead()))
    wait_until(tick)
    claim.settle()
    assert list(aws.job_states().values()) == ["COMPLETED", "FAILED", "RUNNING"]
    aws.complete(third)

    night = running(4, stamp(tick))
    assert wait_for_run(claim, f"Tick/{stamp(tick)}", "Running")["id"] == night
    aws.complete(night)
    for number, time in enumerate(WEEK[3:], start=5):
        aws.complete(running(number, time))

    wait_for("the backfill's end", lambda: claim.events_of("BackfillEnded"))
    claim.settle()
    backfill = claim.status["backfill"]
    assert (backfill["total"], backfill["succeeded"], backfill["failed"]) == (7, 6, ["2024-03-29"])
    (ended,) = claim.events_of("BackfillEnded")
    assert ended.type == "Warning" and "2024-03-29" in ended.message
    roles = [call.parameters["executionRoleArn"] for call in aws.calls("StartJobRun")]
    assert roles == [claim.status["roleArn"]] * 8
    assert (len(aws.calls("CreateRole")), aws.calls("CancelJobRun"), claim.findings()) == (1, [], [])
    wait_for("five JobRuns", lambda: len(claim.job_runs()) == 5)
