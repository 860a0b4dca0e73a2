"""A ClusterWatch reads a cluster on EC2 and its steps, and writes only what has changed."""

import json

import pytest

from harness.aws import Rules
from harness.cluster_polls import calls_about, polls, wait_for_polls
from harness.emr_clusters import ACTIVE_STEP, PAGE_SIZE
from harness.emr_on_ec2 import IDLE_MESSAGE, EmrCluster, new_id
from harness.manifests import PAUSED
from harness.provider_watch import NAMESPACE_TAG

LOG = "s3://sales-logs/steps/stderr.gz"


def status_writes(lab):
    return [write for write in lab.writes() if write.resource == "clusterwatches"]


def at_rest(lab, cluster):
    """The calls and the writes of three polls. Those before them may not have seen the provider's last write yet."""
    wait_for_polls(lab.aws, cluster)
    calls, writes = len(lab.aws.calls()), len(status_writes(lab))
    wait_for_polls(lab.aws, cluster)
    return lab.aws.calls()[calls:], status_writes(lab)[writes:]


def test_it_writes_only_on_a_change_and_an_ended_cluster_costs_no_call(lab):
    provider = lab.start_provider()
    cluster = lab.launch()
    cluster.add_steps(ids := [new_id("s") for _ in range(3)])
    first, second, third = ids
    watch = lab.watch(cluster.id, ids)
    watch.wait_for_steps(dict.fromkeys(ids, "PENDING"))
    assert (watch.at_provider["state"], watch.condition("Ready")["status"]) == ("WAITING", "True")
    calls, writes = at_rest(lab, cluster.id)
    assert ({call.action for call in calls}, writes) == ({"DescribeCluster", "ListSteps"}, [])
    assert status_writes(lab)

    cluster.begin(first)
    watch.wait_for_steps({first: "RUNNING", second: "PENDING", third: "PENDING"})
    watch.wait_for_state("RUNNING")
    cluster.fail(first, "Unknown Error.", "No such table", LOG)
    cluster.complete(second)
    steps = watch.wait_for_steps({first: "FAILED", second: "COMPLETED", third: "PENDING"})
    assert steps[first] == {"id": first, "state": "FAILED", "reason": "Unknown Error. No such table", "logFile": LOG}

    cluster.idle_out()
    assert watch.wait_for_state("TERMINATED")["stateChangeReason"] == {"code": "USER_REQUEST", "message": IDLE_MESSAGE}
    watch.wait_for_steps({first: "FAILED", second: "COMPLETED", third: "CANCELLED"})
    ended, calls = watch.get(), lab.aws.calls()
    lab.settle()
    provider.kill()
    provider.start()
    lab.settle()
    assert (watch.get(), lab.aws.calls()) == (ended, calls)
    assert (watch.condition("Ready")["status"], watch.events(), lab.aws.writes()) == ("False", [], [])
    assert "finalizers" not in ended["metadata"]


def test_steps_are_found_on_any_page_and_ended_ones_are_not_asked_for_again(lab):
    cluster = lab.launch()
    done, active = ([new_id("s") for _ in range(PAGE_SIZE + 10)] for _ in range(2))
    cluster.add_steps(done, state="COMPLETED")
    cluster.add_steps(active)
    absent = new_id("s")
    lab.start_provider()

    # The oldest of each sort is on the last page of its listing.
    watch = lab.watch(cluster.id, [done[0], active[0], absent])
    watch.wait_for_steps({done[0]: "COMPLETED", active[0]: "PENDING", absent: "LOST"})
    calls, _ = at_rest(lab, cluster.id)
    assert {"StepStates" in call.parameters for call in calls if call.action == "ListSteps"} == {True}
    listings = [call.parameters for call in lab.aws.calls("ListSteps")]
    pages = [("StepStates" in each, "Marker" in each) for each in listings]
    of_active, of_all = [(True, False), (True, True)], [(False, False), (False, True), (False, True)]
    assert pages[:5] == [*of_active, *of_all]
    assert all(set(each.get("StepStates", ACTIVE_STEP)) == set(ACTIVE_STEP) for each in listings)
    assert not any("StepIds" in each for each in listings)

    cluster.complete(active[0])
    watch.wait_for_steps({done[0]: "COMPLETED", active[0]: "COMPLETED", absent: "LOST"})
    calls, _ = at_rest(lab, cluster.id)
    assert {call.action for call in calls} == {"DescribeCluster"}


def test_no_argument_or_property_is_shown(lab):
    mark, script = "xyzzy", "s3://sales-jobs/load.py"
    nested = {"Classification": "export", "Properties": {"SECRET": f"nested{mark}"}}
    outer = {"Classification": "hive-site", "Properties": {"password": f"own{mark}"}, "Configurations": [nested]}
    cluster = lab.launch([outer])
    args = ["spark-submit", "--conf", f"spark.db.password=conf{mark}", script, "--password", f"argument-{mark}"]
    cluster.add_steps(ids := [new_id("s"), new_id("s")], args)
    quoted = f"It is about {' '.join(args)}, and so about conf{mark}"
    cluster.fail(ids[0], f"It is about argument-{mark}", quoted, LOG)
    cluster.cancel(ids[1], quoted)
    cluster.set_state("TERMINATED_WITH_ERRORS", "BOOTSTRAP_FAILURE", f"Not own{mark}", [f"Nor nested{mark}"])
    provider = lab.start_provider()

    watch = lab.watch(cluster.id, ids)
    steps = watch.wait_for_steps({ids[0]: "FAILED", ids[1]: "CANCELLED"})
    lab.settle(1)

    assert all("It is about" in step["reason"] and script in step["reason"] for step in steps.values())
    assert watch.at_provider["stateChangeReason"]["message"] == "Not [hidden]. Nor [hidden]"
    log = provider.log.read_text()
    assert watch.name in log and '"DEBUG"' in log
    assert [line for line in (*log.splitlines(), json.dumps(watch.get())) if mark in line] == []


def test_a_tenant_reads_only_its_own_namespaces_cluster(lab):
    lab.start_provider()
    own, theirs, untagged = lab.launch(), lab.launch(), lab.launch()
    # That namespace's name starts as the lab's does.
    theirs.launch({NAMESPACE_TAG: f"{lab.name}-2"})
    untagged.launch({"team": lab.name})
    for cluster in (own, theirs, untagged):
        cluster.add_steps([step := "s-1"])

    for cluster in (theirs, untagged):
        refused = lab.watch(cluster.id, [step], namespaced=True)
        assert f"{lab.name}-2" not in refused.wait_for_problem("does not belong to this namespace")
        wait_for_polls(lab.aws, cluster.id, 2)
        assert (refused.at_provider, calls_about(lab.aws, cluster.id, "ListSteps")) == ({}, [])

    # An edit carries no permission over.
    watch = lab.watch(own.id, [step], namespaced=True)
    watch.wait_for_steps({step: "PENDING"})
    watch.edit(clusterId=theirs.id)
    watch.wait_for_problem("does not belong to this namespace")
    assert (watch.at_provider, calls_about(lab.aws, theirs.id, "ListSteps")) == ({}, [])

    lab.watch(theirs.id, [step]).wait_for_steps({step: "PENDING"})


@pytest.mark.full
def test_an_unknown_cluster_a_denial_and_a_pause_are_said_and_outlasted(lab):
    lab.start_provider()
    cluster = new_id("j")
    watch = lab.watch(cluster)
    watch.wait_for_problem(f"EMR knows no cluster `{cluster}`")
    _, writes = at_rest(lab, cluster)
    assert (watch.at_provider, writes) == ({}, [])
    assert "InvalidRequestException" in lab.aws.calls("DescribeCluster")[0].answer

    EmrCluster(lab.aws, cluster).launch()
    seen = watch.wait_for_state("WAITING")
    lab.aws.enforce(Rules(denied_actions=["DescribeCluster"]))
    watch.wait_for_problem("explicit deny")
    assert watch.at_provider == seen
    lab.aws.enforce(Rules())
    watch.wait_for_reason("Synced", "ReconcileSuccess")

    watch.patch(metadata={"annotations": {PAUSED: "true"}})
    watch.wait_for_reason("Synced", "ReconcilePaused")
    before = polls(lab.aws, cluster)
    lab.settle()
    assert polls(lab.aws, cluster) == before
    watch.patch(metadata={"annotations": {PAUSED: None}})
    wait_for_polls(lab.aws, cluster)
