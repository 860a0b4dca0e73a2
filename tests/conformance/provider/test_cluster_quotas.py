"""ClusterWatches keep within the quotas of EMR on EC2, and throttling is no error."""

import time

import pytest

from harness import emr
from harness.aws import Rules
from harness.emr_on_ec2 import new_id
from harness.emr_quotas import CLUSTER_QUOTAS
from harness.provider_lab import counters
from harness.waiting import wait_for

BURST, _ = CLUSTER_QUOTAS["DescribeCluster"]


def watches_with_a_step(lab, count):
    """By the ID of the step."""
    watches = {}
    for _ in range(count):
        cluster = lab.launch()
        cluster.add_steps([step := new_id("s")])
        watches[step] = lab.watch(cluster.id, [step])
    return watches


def throttled(lab):
    return [call.action for call in lab.aws.calls() if "Rate exceeded" in call.answer]


@pytest.mark.full
def test_throttling_of_each_call_is_waited_out(lab):
    provider = lab.start_provider()
    lab.aws.inject(*(emr.throttling(action=action, times=2) for action in CLUSTER_QUOTAS))

    ((step, watch),) = watches_with_a_step(lab, 1).items()
    watch.wait_for_steps({step: "PENDING"})

    assert [call.action for call in lab.aws.calls() if call.fault] == ["DescribeCluster"] * 2 + ["ListSteps"] * 2
    assert [counters(provider, "aws_calls")[action, "throttled"] for action in CLUSTER_QUOTAS] == [2, 2]
    assert watch.condition("Synced")["status"] == "True"
    assert '"WARN"' not in provider.log.read_text()


@pytest.mark.full
def test_more_watches_than_the_bucket_holds_are_all_read_and_never_throttled(lab):
    lab.aws.enforce(Rules(quotas=True))
    watches = watches_with_a_step(lab, BURST + 2)

    paced = lab.start_provider(quotas=())
    for step, watch in watches.items():
        watch.wait_for_steps({step: "PENDING"})
    assert throttled(lab) == []

    # The mock does throttle a provider that is told of quotas which the account lacks.
    paced.kill()
    lab.start_provider()
    wait_for("throttling", lambda: throttled(lab))


@pytest.mark.full
@pytest.mark.parametrize("action", CLUSTER_QUOTAS)
def test_half_of_a_quota_is_left_to_cloudformation(lab, action):
    """The bucket takes minutes to gain a token. A machine that is slow enough for that only raises the bound."""
    began, rate = time.monotonic(), 0.01
    watches_with_a_step(lab, 6)
    others = [f"--quota={each}=10000:10000" for each in CLUSTER_QUOTAS if each != action]
    lab.start_provider(quotas=(f"--quota={action}=8:{rate}", *others))

    wait_for("half of the burst", lambda: len(lab.aws.calls(action)) >= 4)
    lab.settle()

    assert len(lab.aws.calls(action)) <= 4 + rate / 2 * (time.monotonic() - began)
