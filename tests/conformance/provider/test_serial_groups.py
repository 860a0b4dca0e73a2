"""Two runs of one `serialGroup` never overlap."""

from itertools import pairwise

import pytest

from harness import emr
from harness.aws import Rules
from harness.manifests import manifest
from harness.provider_emr import GROUP
from harness.waiting import wait_for


def test_a_run_waits_until_the_one_before_it_has_ended(lab):
    lab.aws.enforce(Rules(cancels_stay_pending=True))
    lab.start_provider()
    first = lab.submit("run-1", serialGroup="sales")
    job = first.wait_for_state("RUNNING")
    second, third, fourth = (lab.submit(f"run-{number}", serialGroup="sales") for number in (2, 3, 4))
    for run in second, third, fourth:
        run.wait_for_reason("Ready", "Queued", "`run-1`")

    second.edit(cancel=True)
    assert second.wait_for_state("CANCELLED") == ""
    first.delete()
    first.wait_for_state("CANCEL_PENDING")
    lab.settle()
    assert lab.aws.started_jobs() == [job]

    lab.aws.finish_cancelling(job)
    lab.aws.fail(third.wait_for_state("RUNNING"), "USER_ERROR", "The driver ended with 1.")
    fourth.wait_for_state("RUNNING")
    assert [job.name for job in lab.aws.jobs()] == ["run-1", "run-3", "run-4"]


@pytest.mark.full
def test_a_group_holds_only_its_own_runs_in_its_own_namespace(lab):
    lab.start_provider()
    other = f"{lab.name}-other"
    lab.kube.apply(manifest("v1", "Namespace", other))
    abroad = lab.draft(namespaced=True, serialGroup="sales", virtualClusterId=lab.aws.create_virtual_cluster(other))

    runs = [
        lab.submit("first", namespaced=True, serialGroup="sales"),
        lab.submit("second", namespaced=True, serialGroup="Another group, with any / characters"),
        lab.submit(serialGroup="sales"),
        abroad.having(metadata={"namespace": other}).create(),
    ]

    assert {run.wait_for_state("RUNNING"): "RUNNING" for run in runs} == lab.aws.job_states()


@pytest.mark.full
def test_a_job_that_its_object_does_not_know_of_holds_the_group(lab):
    """The reply of one is lost with the provider, and the record of the other in a restore."""
    provider = lab.start_provider()
    restored = lab.submit("z-restored", serialGroup="restore")
    restored.wait_for_state("RUNNING")
    lab.aws.inject(hold := emr.held_after())
    lab.submit("z-unanswered", serialGroup="reply")
    lab.aws.wait_until_struck(hold)

    provider.kill()
    waiting = [lab.submit(f"after-{group}", serialGroup=group) for group in ("restore", "reply")]
    restored.restore(with_annotations=False)
    # The run that waits finds that it has no job long before the restored one finds that it has.
    lab.aws.inject(search := emr.Fault("slow search", "ListJobRuns", "z-restored", held="before"))
    provider.start()
    lab.aws.wait_until_struck(search)
    lab.settle()
    lab.aws.release(search)

    restored.wait_for_state("RUNNING")
    lab.settle()
    assert [job.name for job in lab.aws.jobs()] == ["z-restored", "z-unanswered"]
    assert [run.condition("Ready")["reason"] for run in waiting] == ["Queued", "Queued"]


@pytest.mark.full
def test_a_restored_run_holds_the_group_while_its_search_fails(lab):
    provider = lab.start_provider()
    restored = lab.submit("restored", serialGroup="sales")
    job = restored.wait_for_state("RUNNING")

    provider.kill()
    restored.restore(with_annotations=False)
    error = (500, "InternalServerException", "Internal error")
    lab.aws.inject(outage := emr.Fault("outage", "ListJobRuns", "restored", 1000, takes_effect=False, error=error))
    provider.start()
    restored.wait_for_problem("ListJobRuns")
    lab.submit("waiting", serialGroup="sales").wait_until("to be seen", lambda run: "status" in run)
    lab.settle()
    lab.aws.release(outage)

    assert [restored.wait_for_state("RUNNING")] == lab.aws.started_jobs() == [job]


@pytest.mark.full
def test_an_active_run_whose_record_is_damaged_holds_the_group(lab):
    lab.start_provider()
    damaged = lab.submit("damaged", serialGroup="sales")
    job = damaged.wait_for_state("RUNNING")
    damaged.patch(metadata={"annotations": {f"{GROUP}/attempt": "{"}})
    damaged.wait_for_problem("cannot be read")

    lab.submit("waiting", serialGroup="sales").wait_for_reason("Ready", "Queued", "`damaged`")

    lab.settle()
    assert lab.aws.started_jobs() == [job]


@pytest.mark.full
def test_a_refused_run_lets_the_next_pass_and_still_says_why(lab):
    lab.start_provider()
    refused = lab.submit("refused", serialGroup="sales", releaseLabel="emr-99")
    refused.wait_for_reason("Ready", "Refused")

    lab.submit("next", serialGroup="sales").wait_for_state("RUNNING")

    refused.wait_for_reason("Ready", "Queued", "`next`")
    assert "emr-99 doesn't exist" in refused.condition("Synced")["message"]


@pytest.mark.full
def test_two_replicas_keep_the_runs_of_a_group_apart(lab):
    groups, size = 4, 5
    lab.aws.enforce(Rules(tokens_expire=True))
    lab.start_replicas(poll="1s")
    names = [(f"{group}-{number}", str(group)) for group in range(groups) for number in range(size)]
    lab.aws.inject(*(emr.lost_reply(name) for name, _ in names[1::3]))
    for name, group in names:
        lab.submit(name, namespaced=int(group) % 2 == 1, serialGroup=group)

    def end_what_runs():
        active = [job for job in lab.aws.jobs() if job.state == "RUNNING"]
        # A run that was going to start beside them has had its chance after this.
        lab.settle(2)
        for job in active:
            lab.aws.complete(job.id)
        return sum(job.state == "COMPLETED" for job in lab.aws.jobs()) >= len(names)

    wait_for("every run to have had its turn", end_what_runs)

    jobs = lab.aws.jobs()
    assert sorted(job.name for job in jobs) == sorted(name for name, _ in names)
    for group in map(str, range(groups)):
        turns = pairwise(job for job in jobs if job.name.startswith(f"{group}-"))
        assert [(one.name, other.name) for one, other in turns if other.created_at < one.finished_at] == []
