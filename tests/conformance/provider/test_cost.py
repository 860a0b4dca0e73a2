"""What a start costs. Each write to a JobRun has its composite reconciled, and each call counts against a quota."""

from collections import Counter

from harness import emr
from harness.aws import Rules
from harness.provider_run import reported
from harness.waiting import wait_for
from provider.test_endings import reasons

# No poll falls within a test.
RARELY = "1h"


def test_a_start_takes_four_writes_and_three_calls(lab):
    lab.aws.enforce(Rules(jobs_stay_submitted=True))
    provider = lab.start_provider(poll=RARELY)
    runs = [lab.submit(f"run-{number}") for number in range(10)]
    for run in runs:
        run.wait_for_state("SUBMITTED")
    # It ends its passes before it stops.
    provider.terminate()
    assert provider.wait_for_exit() == 0

    writes = Counter((write.name, write.status) for write in lab.writes() if write.resource == "jobruns")
    assert writes == {(run.name, 200): 4 for run in runs}
    calls = Counter(call.action for call in lab.aws.calls() if call.service == "emr-containers")
    assert calls == {"ListJobRuns": 10, "StartJobRun": 10, "DescribeJobRun": 10}
    assert all(reasons(run) == [("Normal", "Submitted")] for run in runs)


def test_a_new_job_is_recorded_while_its_state_cannot_be_read(lab):
    held = emr.Fault("held read", action="DescribeJobRun", held="before", times=100)
    lab.aws.inject(held)
    lab.start_provider(poll=RARELY)
    run = lab.submit()
    job = run.wait_until("to have an ID", lambda it: reported(it)[0])
    assert reported(job) == (*lab.aws.started_jobs(), "")

    lab.aws.release(held)
    run.wait_for_state("RUNNING")
    wait_for("its events", lambda: reasons(run) == [("Normal", "Submitted"), ("Normal", "Running")])
