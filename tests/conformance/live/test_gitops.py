"""What docs/tasks/gitops.md says of a claim that is made again, and its commands."""

import pytest

from harness import argocd, pages
from harness.clock import daily_at, now
from harness.manifests import manifest, merged
from harness.moments import moment_of
from harness.paths import REPOSITORY
from harness.shell import Shell
from harness.team import REQUEST, Team, from_now, wait_for_run
from harness.waiting import wait_for

pytestmark = pytest.mark.full


def made_again(scenario, claim, **changes):
    """As after a prune and a revert."""
    written = merged(claim.applied, changes)
    claim.delete()
    wait_for("the claim to go", lambda: not claim.get())
    return scenario.submit_claim(written)


def test_a_job_that_is_made_again_runs_unless_its_number_is_0(scenario):
    aws, team = scenario.aws, Team(scenario)
    job = team.job()
    aws.complete(job.wait_until_running())
    job.wait_for_phase("Succeeded")
    job = made_again(scenario, job)
    aws.complete(job.wait_until_running())
    assert len(aws.started_jobs()) == 2

    job.edit(run=0)
    job.settle()
    assert (job.findings(), argocd.health(job.get())[0]) == ([], "Healthy")
    job = made_again(scenario, job, spec={"run": 0})
    moment_of(job, "idle", "Suspended", Ready="True")
    job.settle()
    assert len(aws.started_jobs()) == 2

    # A request runs once, even if it is in Git.
    asked = from_now()
    aws.complete(wait_for_run(job, team.request(job, asked), "Running")["id"])
    wait_for("the next second", lambda: from_now() > asked)
    job = made_again(scenario, job, metadata={"annotations": {REQUEST: asked}})
    job.wait_for_finding("ignored-request")
    job.settle()
    assert len(aws.started_jobs()) == 3


def test_a_schedule_that_is_made_again_runs_no_past_tick(scenario):
    job = Team(scenario).job(schedule={"cron": daily_at(now())})
    moment_of(job, "scheduled", "Scheduled", Ready="True")
    job = made_again(scenario, job)
    moment_of(job, "scheduled", "Scheduled", Ready="True")
    job.settle()
    assert scenario.aws.started_jobs() == []


@pytest.mark.crossplane(1)
def test_the_manual_adds_the_health_checks_and_keeps_the_other_keys(scenario, tmp_path):
    kube, own = scenario.kube, {"resource.customizations": "example.com/Other: {}"}
    kube.apply(manifest("v1", "Namespace", "argocd"))
    config_map = kube.apply(manifest("v1", "ConfigMap", "argocd-cm", metadata={"namespace": "argocd"}, data=own))

    (install,) = pages.blocks("docs/tasks/gitops.md", "## Show each claim's health")
    Shell(tmp_path, scenario.stack).run(f'cd "{REPOSITORY}"', install)

    assert kube.get(config_map)["data"] == own | argocd.checks()
