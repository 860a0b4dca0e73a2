"""Crossplane's conventions for telling a provider to keep its hands off: the pause, and management policies."""

import pytest

from harness.manifests import PAUSED

pytestmark = pytest.mark.full

PAUSES = {
    "annotation": ({"metadata": {"annotations": {PAUSED: "true"}}}, {"metadata": {"annotations": {PAUSED: None}}}),
    "no-policies": ({"spec": {"managementPolicies": []}}, {"spec": {"managementPolicies": ["*"]}}),
}


def allowed(lab, name, *policies, **for_provider):
    return lab.draft(name, namespaced=True, **for_provider).having(spec={"managementPolicies": list(policies)})


@pytest.mark.parametrize(("pause", "resume"), PAUSES.values(), ids=PAUSES)
def test_a_paused_run_is_not_started_watched_or_cancelled(lab, pause, resume):
    lab.start_provider()
    new, active = lab.draft("new", namespaced=True).having(**pause).create(), lab.submit("active", namespaced=True)
    job = active.wait_for_state("RUNNING")
    active.patch(**pause)
    for run in new, active:
        run.wait_for_reason("Synced", "ReconcilePaused")
    calls = lab.aws.calls()

    active.delete()
    lab.settle()
    assert (lab.aws.calls(), lab.aws.job_states()) == (calls, {job: "RUNNING"})

    new.patch(**resume)
    active.patch(**resume)
    active.wait_until_gone()
    started = new.wait_for_state("RUNNING")
    assert lab.aws.job_states() == {job: "CANCELLED", started: "RUNNING"}


def test_without_create_it_only_adopts(lab):
    lab.start_provider()
    earlier = lab.draft("earlier", namespaced=True).orphaning().create()
    job = earlier.wait_for_state("RUNNING")
    earlier.delete()
    earlier.wait_until_gone()
    theirs = lab.start_elsewhere("theirs")

    adopting = allowed(lab, "earlier", "Observe").create()
    importing = allowed(lab, "imported", "Observe").importing(theirs).create()
    waiting = allowed(lab, "waiting", "Observe", "Update", "Delete").create()

    assert (adopting.wait_for_state("RUNNING"), importing.wait_for_state("RUNNING")) == (job, theirs)
    waiting.wait_for_problem("lacks `Create`")
    assert lab.aws.started_jobs() == [job]
    waiting.patch(spec={"managementPolicies": ["*"]})
    assert waiting.wait_for_state("RUNNING") == lab.aws.started_jobs()[1]


def test_without_update_only_deletion_cancels(lab):
    lab.start_provider()
    run = allowed(lab, "nightly", "Observe", "Create", "Delete").create()
    job = run.wait_for_state("RUNNING")

    run.edit(cancel=True, timeout="1s")
    run.wait_for_reason("Synced", "ReconcileSuccess")
    lab.settle(4)
    assert lab.aws.job_states() == {job: "RUNNING"}

    run.delete()
    run.wait_until_gone()
    assert lab.aws.job_states() == {job: "CANCELLED"}


def test_without_delete_only_cancel_cancels(lab):
    lab.start_provider()
    deleted, cancelled = (allowed(lab, name, "Observe", "Create", "Update").create() for name in ("one", "other"))
    jobs = deleted.wait_for_state("RUNNING"), cancelled.wait_for_state("RUNNING")

    deleted.delete()
    cancelled.edit(cancel=True)

    deleted.wait_until_gone()
    cancelled.wait_for_state("CANCELLED")
    assert lab.aws.job_states() == {jobs[0]: "RUNNING", jobs[1]: "CANCELLED"}
