"""The provider as a process: leader election, SIGTERM, metrics, logs, and what it does at rest."""

import json
from collections import Counter

import pytest

from harness import emr
from harness.aws import Rules
from harness.manifests import dig, manifest
from harness.provider_emr import NAMESPACE
from harness.provider_lab import counters
from harness.waiting import wait_for

LEASE = manifest("coordination.k8s.io/v1", "Lease", "provider-emr", metadata={"namespace": NAMESPACE})


@pytest.mark.full
@pytest.mark.parametrize("signal", ["terminate", "kill"])
def test_only_the_leader_works_until_it_goes(lab, signal):
    lab.kube.delete(LEASE)
    leader = lab.start_provider("--leader-election")
    first = lab.submit("first")
    job = first.wait_for_state("RUNNING")
    holder = dig(lab.kube.get(LEASE), "spec", "holderIdentity")
    follower = lab.start_provider("--leader-election")
    lab.settle()
    assert holder and counters(follower, "reconciles") == counters(follower, "aws_calls") == {}

    getattr(leader, signal)()
    assert leader.wait_for_exit() == {"terminate": 0, "kill": -9}[signal]
    if signal == "terminate":
        assert dig(lab.kube.get(LEASE), "spec", "holderIdentity") != holder
    lab.aws.complete(job)
    second = lab.submit("second").wait_for_state("RUNNING")

    assert [first.wait_for_state("COMPLETED"), second] == lab.aws.started_jobs()
    assert dig(lab.kube.get(LEASE), "spec", "holderIdentity") not in (None, holder)


@pytest.mark.full
def test_a_leader_that_has_lost_the_lease_exits(lab):
    lab.kube.delete(LEASE)
    leader = lab.start_provider("--leader-election")
    lab.settle(1)
    follower = lab.start_provider("--leader-election")

    with leader.frozen():
        lab.submit().wait_for_state("RUNNING")

    assert (leader.wait_for_exit(), follower.exit_status()) == (2, None)
    assert len(lab.aws.calls("StartJobRun")) == 1


def test_sigterm_lets_a_start_finish_and_begins_no_other(lab):
    provider = lab.start_provider()
    hold, search = emr.held_after("held"), emr.Fault("slow search", "ListJobRuns", "later", held="after")
    lab.aws.inject(hold, search)
    run, later = lab.submit("held"), lab.submit("later")
    lab.aws.wait_until_struck(hold)
    lab.aws.wait_until_struck(search)
    passes = sum(counters(provider, "reconciles").values())

    provider.terminate()
    # The pass that was only searching ends at once, which shows that the signal has been seen.
    provider.wait_until("a pass to end", lambda: sum(counters(provider, "reconciles").values()) > passes)
    lab.aws.release(search)
    assert provider.exit_status() is None
    lab.aws.release(hold)

    assert provider.wait_for_exit() == 0
    assert ([run.at_provider["id"]], later.at_provider) == (lab.aws.started_jobs(), {})


@pytest.mark.full
def test_the_metrics_count_what_aws_and_kubernetes_saw(lab):
    provider = lab.start_provider()
    lab.aws.inject(emr.throttling(action="DescribeJobRun"), emr.lost_reply("lost"), emr.refusal("No.", "refused"))
    runs = lab.submit("lost", namespaced=True), lab.submit("refused")
    for run in runs:
        run.wait_for_state("RUNNING")
    for run in runs:
        run.edit(cancel=True)
        run.wait_until_released()

    outcomes = {"": "ok", "throttling": "throttled", "lost reply": "unanswered", "refusal": "invalid"}
    calls = Counter((call.action, outcomes[call.fault]) for call in lab.aws.calls() if call.service != "sts")
    assert {outcome for _, outcome in calls} == set(outcomes.values())
    assert counters(provider, "aws_calls") == calls
    assert counters(provider, "reconciles")["ok",] >= len(runs)

    def writes():
        return {(): sum(write.resource == "jobruns" for write in lab.writes())}

    # The audit log has a write only after its answer is sent.
    wait_for("the count of writes to be the audit log's", lambda: counters(provider, "kubernetes_writes") == writes())
    lines = [json.loads(line) for line in provider.log.read_text().splitlines()]
    assert all(line.keys() >= {"timestamp", "level", "message"} for line in lines)
    assert {line.get("job_run") for line in lines} == {None, "lost", "refused"}


@pytest.mark.full
def test_at_rest_it_lists_and_writes_nothing_even_after_a_restart(lab):
    lab.aws.enforce(Rules(page_size=3))
    provider = lab.start_provider()
    active = [lab.submit(f"run-{number}", namespaced=number % 2 == 1, serialGroup=str(number)) for number in range(8)]
    jobs = [run.wait_for_state("RUNNING") for run in active]
    lab.submit("queued", serialGroup="0").wait_for_reason("Ready", "Queued")
    lab.submit("ended", cancel=True).wait_for_state("CANCELLED")
    lab.draft("unconfigured").using("absent").create().wait_for_problem()
    lab.settle()
    writes, before = lab.writes(), len(lab.aws.calls())

    lab.settle(4)
    at_rest = {call.action for call in lab.aws.calls()[before:]}
    provider.kill()
    provider.start()
    lab.settle(4)

    assert (lab.writes(), at_rest) == (writes, {"ListJobRuns"})
    # The oldest job is on the last page.
    lab.aws.complete(oldest := lab.aws.started_jobs()[0])
    active[jobs.index(oldest)].wait_for_state("COMPLETED")
    assert len(lab.writes()) > len(writes)
