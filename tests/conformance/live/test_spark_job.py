"""A SparkJob's runs, on the real provider-emr."""

import json
from datetime import datetime

import pytest

from harness import packages, pages, rbac
from harness.aws import Rules
from harness.backup import back_up, lose, restore
from harness.claim import Claim
from harness.iam import Role, verdicts
from harness.manifests import annotation, is_true, manifest, parse, write
from harness.paths import REPOSITORY
from harness.shell import Shell, finish
from harness.team import EKS_CLUSTER, EXISTING_ROLE, GROUP, REQUEST, Team, from_now, wait_for_run
from harness.waiting import wait_for

FIRST, SECOND = "Number/1", "Number/2"


@pytest.mark.full
def test_a_teams_first_day_under_the_starting_settings(bare_scenario, tmp_path):
    """With install.yaml and the comments of settings.yaml, and by kubectl with rights in one namespace."""
    scenario, kube, aws = bare_scenario, bare_scenario.kube, bare_scenario.aws
    packages.install(scenario.stack)
    (settings,) = parse(packages.uncommented(REPOSITORY / "package/install/settings.yaml"))
    kube.apply(settings)
    defaults = settings["data"]["defaults"]
    aws.enforce(
        Rules(account=defaults["awsAccountID"], boundary=settings["data"]["guardrails"]["permissionsBoundaryArn"])
    )
    scenario.create_provider_config("default")
    kube.apply(manifest("v1", "Namespace", "sales"))
    rule = {"apiGroups": ["", "emr.crossplane.io"], "resources": ["emrvirtualclusters", "events", "sparkjobs"]}
    rbac.grant(kube, "engineer", "claims", rule | {"verbs": ["*"]}, "sales")

    def kubectl(*arguments):
        return kube.kubectl("--as=engineer", "--namespace=sales", *arguments)

    def apply(kind, name, **spec):
        written = manifest(GROUP, kind, name, metadata={"namespace": "sales"}, spec=spec)
        kubectl("apply", f"--filename={write(tmp_path / f'{name}.yaml', [written])}")
        scenario.claims.append(Claim(scenario.stack, aws, written))
        return scenario.claims[-1]

    cluster = apply("EMRVirtualCluster", "emr", eksClusterName=EKS_CLUSTER)
    cluster_id = cluster.wait_until_ready()["virtualClusterId"]
    (created,) = aws.calls("CreateVirtualCluster")
    assert created.parameters["containerProvider"]["info"]["eksInfo"]["namespace"] == "sales"

    claim = apply("SparkJob", "report", entryPoint="s3://sales-data/jobs/report.py")
    first = wait_for_run(claim, FIRST, "Running")

    (start,) = aws.calls("StartJobRun")
    assert start.path == f"/virtualclusters/{cluster_id}/jobruns"
    assert start.parameters["jobDriver"] == {"sparkSubmitJobDriver": {"entryPoint": "s3://sales-data/jobs/report.py"}}
    assert start.parameters["releaseLabel"] == defaults["release"]
    monitoring = start.parameters["configurationOverrides"]["monitoringConfiguration"]
    assert monitoring == {"s3MonitoringConfiguration": {"logUri": "s3://acme-logs/sales/"}}
    assert claim.children()["run-1"]["spec"]["forProvider"]["timeout"] == defaults["timeout"]
    assert (aws.refused_writes(), aws.calls("CreateBucket"), cluster.findings(), claim.findings()) == ([], [], [], [])

    # The layout is that of the EMR on EKS Development Guide.
    job = first["id"]
    log = f"acme-logs/sales/{cluster_id}/jobs/{job}/containers/spark-{job}/spark-{job}-driver/stderr.gz"
    documents = [json.loads(call.parameters["PolicyDocument"]) for call in aws.calls("CreatePolicy")]
    role = Role(start.parameters["executionRoleArn"], None, {}, documents)
    writes = [role.calls("s3:PutObject", f"arn:aws:s3:::{key}", {}) for key in (log, log.replace("sales", "hr"))]
    assert verdicts(writes) == ["Allowed", "ImplicitlyDenied"]

    aws.fail(job, "USER_ERROR", "No such table.")
    wait_for_run(claim, FIRST, "Failed")
    claim.wait_for_condition("Succeeded", "False")

    def described():
        text = kubectl("describe", "sparkjob", "report")
        conditions = text.partition("\n  Conditions:\n")[2].partition("\n  Job:\n")[0]
        events = [line for line in text.partition("\nEvents:\n")[2].splitlines() if "Warning" in line]
        return [conditions, *events] if events else None

    for part in wait_for("the failure's event", described):
        assert [each for each in ("USER_ERROR", "No such table", f"s3://{log}") if each not in part] == [], part
    assert (claim.columns()["PHASE"], claim.columns()["REASON"]) == ("Failed", "Failed")
    assert not is_true(claim.get(), "Ready")

    def reapply_and_expect(jobs):
        for flags in ([], ["--server-side", "--field-manager=gitops"]):
            kubectl("apply", *flags, f"--filename={tmp_path / 'report.yaml'}")
        claim.settle()
        assert aws.started_jobs() == jobs

    reapply_and_expect([job])
    # The manual's script annotates the claim, and must not take the first run's failure for its own.
    (script,) = pages.blocks("docs/tasks/runs.md", "## Wait in CI")
    waiter = Shell(tmp_path, scenario.stack).start(script)
    again = claim.wait_until_running()
    assert (claim.status["job"]["cause"], waiter.poll()) == (f"Request/{annotation(claim.get(), REQUEST)}", None)
    aws.complete(again)
    finish(waiter)
    reapply_and_expect([job, again])
    assert [run["state"] for run in claim.status["runs"]] == ["FAILED", "COMPLETED"]
    assert is_true(claim.get(), "Ready") and is_true(claim.get(), "Succeeded")


@pytest.mark.crossplane(2, 1)
def test_a_job_under_an_existing_role_makes_nothing_until_a_run_is_requested(scenario):
    team = Team(scenario)
    claim = team.job(roleArn=EXISTING_ROLE, run=0)

    status = claim.wait_until_ready()
    assert (status["phase"], status["roleArn"]) == ("Suspended", EXISTING_ROLE)
    assert (claim.children(), scenario.aws.calls()) == ({}, [])

    run = wait_for_run(claim, team.request(claim, from_now()), "Running")

    (start,) = scenario.aws.writes()
    assert (start.parameters["executionRoleArn"], scenario.aws.started_jobs()) == (EXISTING_ROLE, [run["id"]])
    assert run["logs"]["s3"].startswith(f"s3://acme-logs/{scenario.name}/")


@pytest.mark.full
def test_a_hung_run_times_out(scenario):
    claim = Team(scenario).job(roleArn=EXISTING_ROLE, timeout="5s")

    run = wait_for_run(claim, FIRST, "Failed")
    claim.settle()

    assert (run["state"], run["failureReason"]) == ("CANCELLED", "TimedOut")
    assert scenario.aws.job_states() == {run["id"]: "CANCELLED"}
    succeeded = claim.condition("Succeeded")
    assert (succeeded["status"], succeeded["reason"], claim.columns()["REASON"]) == ("False", "TimedOut", "TimedOut")
    assert run["logs"]["driverStderr"] in succeeded["message"]
    assert not is_true(claim.get(), "Ready")


@pytest.mark.full
def test_forbid_lets_a_run_go_on_and_replace_starts_the_next_only_after_its_end(scenario):
    scenario.aws.enforce(Rules(cancels_stay_pending=True))
    claim = Team(scenario).job(roleArn=EXISTING_ROLE)
    first = wait_for_run(claim, FIRST, "Running")["id"]

    claim.edit(run=2)
    claim.settle()
    assert scenario.aws.job_states() == {first: "RUNNING"}

    claim.edit(concurrencyPolicy="Replace")
    wait_for("EMR to be asked to cancel", lambda: scenario.aws.calls("CancelJobRun"))
    wait_for_run(claim, FIRST, "Cancelling")
    claim.settle()
    assert (scenario.aws.job_states(), list(claim.children())) == ({first: "CANCEL_PENDING"}, ["run-1"])

    scenario.aws.finish_cancelling(first)
    second = wait_for_run(claim, SECOND, "Running")["id"]
    assert scenario.aws.job_states() == {first: "CANCELLED", second: "RUNNING"}


@pytest.mark.full
def test_a_request_in_the_future_waits_for_its_time(scenario):
    team, distant = Team(scenario), "2999-01-01T02:00:00Z"
    claim = team.job(roleArn=EXISTING_ROLE, run=0)

    team.request(claim, distant)
    claim.wait_for_phase("Scheduled")
    claim.settle()
    assert (claim.status["nextRunAt"], claim.children()) == (distant, {})
    assert (claim.columns()["PHASE"], claim.columns()["NEXT-RUN"]) == ("Scheduled", distant)

    # Nothing but the passing of time wakes the composite from here on.
    soon = from_now(15)
    run = wait_for_run(claim, team.request(claim, soon), "Running")

    (job,) = scenario.aws.jobs()
    assert job.id == run["id"]
    assert job.created_at >= datetime.fromisoformat(soon).timestamp()
    row = claim.columns()
    assert (row["PHASE"], row["NEXT-RUN"]) == ("Running", "")
    assert row["STARTED"]


@pytest.mark.full
def test_a_held_job_is_blocked_and_runs_once_it_is_allowed(scenario):
    team = Team(scenario)
    claim = team.job(entryPoint="s3://hr-code/payroll.py")

    claim.wait_for_phase("Blocked")
    claim.settle()
    assert [each["field"] for each in claim.findings("not-allowed")] == ["spec.entryPoint"]
    assert (claim.children(), scenario.aws.calls()) == ({}, [])
    row = claim.columns()
    assert [row[title] for title in ("VALID", "PHASE", "STARTED", "REASON")] == ["False", "Blocked", "", "Blocked"]

    team.allow("s3://hr-code/")
    claim.nudge()
    run = wait_for_run(claim, FIRST, "Running")
    assert (scenario.aws.started_jobs(), claim.findings()) == ([run["id"]], [])


@pytest.mark.full
@pytest.mark.parametrize("role", [None, EXISTING_ROLE], ids=["own-role", "existing-role"])
def test_a_restore_without_status_starts_nothing(scenario, role):
    # So that only the ledger and the provider's search stand in the way of a second job.
    scenario.aws.enforce(Rules(tokens_expire=True))
    team = Team(scenario)
    claim = team.job(roleArn=role)
    first = wait_for_run(claim, FIRST, "Running")["id"]
    scenario.aws.complete(first)
    cause = team.request(claim, from_now())
    second = wait_for_run(claim, cause, "Running")["id"]
    claim.wait_until_put_away("run-1")
    claim.settle()
    backup = back_up(claim)
    lose(scenario.kube, backup)

    scenario.kube.create(backup.composite)
    scenario.kube.create(backup.claim)
    wait_for("restore-incomplete", lambda: "restore-incomplete" in claim.condition("Valid").get("message", ""))
    assert claim.children() == {}

    # The older JobRun, which knows nothing of the request, comes back before the newer.
    for _, child in sorted(backup.children.items(), key=lambda each: each[0].startswith("request-")):
        restore(scenario.kube, child)
        claim.reconcile()

    assert wait_for_run(claim, cause, "Running")["id"] == second
    claim.wait_until_ready()
    claim.settle()
    assert scenario.aws.job_states() == {first: "COMPLETED", second: "RUNNING"}
    assert ([run["id"] for run in claim.status["runs"]], claim.findings()) == ([first, second], [])
    assert claim.children().keys() == backup.children.keys()
    assert len(scenario.aws.calls("CreateRole")) == (0 if role else 1)
