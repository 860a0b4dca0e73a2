"""A namespaced JobRun may use only a virtual cluster of its own namespace."""

import pytest

from harness.manifests import manifest

ELSEWHERE = "belongs to another namespace"


@pytest.fixture
def foreign(lab):
    """The ID of another namespace's virtual cluster. That namespace's name starts as the lab's does."""
    return lab.aws.create_virtual_cluster(f"{lab.name}-2")


def calls_about_jobs(lab):
    return [call.action for call in lab.aws.calls() if "/jobruns" in call.path]


def test_it_starts_nothing_there_and_can_be_mended(lab, foreign):
    lab.start_provider()
    run = lab.submit(namespaced=True, virtualClusterId=foreign)

    assert f"{lab.name}-2" not in run.wait_for_problem(ELSEWHERE)
    lab.settle()
    assert calls_about_jobs(lab) == []

    run.edit(virtualClusterId=lab.cluster)
    run.wait_for_state("RUNNING")
    lab.submit("of-the-platform", virtualClusterId=foreign).wait_for_state("RUNNING")
    assert [job.request["virtualClusterId"] for job in lab.aws.jobs()] == [lab.cluster, foreign]


@pytest.mark.full
def test_an_external_name_neither_shows_nor_cancels_a_job_there(lab, foreign):
    job = lab.start_elsewhere("theirs", foreign)
    lab.start_provider()

    run = lab.draft(namespaced=True, virtualClusterId=foreign, cancel=True).importing(job).create()
    run.wait_for_problem(ELSEWHERE)
    assert run.at_provider == {}
    run.delete()
    run.wait_until_gone()
    assert calls_about_jobs(lab) == []

    # Its own virtual cluster has no such job.
    lab.draft(namespaced=True, cancel=True).importing(job).create().wait_for_problem("AWS knows no job with the ID")
    theirs = lab.aws.client("emr-containers").describe_job_run(id=job, virtualClusterId=foreign)
    assert (theirs["jobRun"]["state"], lab.aws.writes()) == ("RUNNING", [])


@pytest.mark.full
def test_a_copy_in_another_namespace_does_not_reach_the_job(lab, foreign):
    """The copy's spec names a virtual cluster of its own, and its annotations the original's."""
    lab.start_provider()
    original = lab.submit(namespaced=True)
    job = original.wait_for_state("RUNNING")
    lab.kube.apply(manifest("v1", "Namespace", f"{lab.name}-2"))

    metadata = {"namespace": f"{lab.name}-2", "annotations": original.get()["metadata"]["annotations"]}
    copy = lab.draft(namespaced=True, virtualClusterId=foreign, cancel=True).having(metadata=metadata).create()

    copy.wait_for_problem(ELSEWHERE)
    lab.settle()
    assert (copy.at_provider, lab.aws.job_states()) == ({}, {job: "RUNNING"})


@pytest.mark.full
def test_a_virtual_cluster_that_comes_later_is_checked_too(lab):
    lab.start_provider()
    cluster = f"later{lab.cluster}"
    run = lab.submit(namespaced=True, virtualClusterId=cluster)
    run.wait_for_problem("does not exist")

    lab.aws.create_virtual_cluster(f"{lab.name}-2", cluster)

    run.wait_for_problem(ELSEWHERE)
    assert calls_about_jobs(lab) == []
