"""Takes every kind through its states, and judges Argo CD's health in each. With RECORD=1 it keeps the objects."""

from datetime import timedelta

import pytest

from harness import emr, packages, upjet_crds
from harness.aws import Rules
from harness.claim import Claim
from harness.clock import daily_at, now, stamp
from harness.clusters import least
from harness.emr_on_ec2 import EmrCluster, new_id
from harness.manifests import PAUSED, condition, is_true, manifest, merged, read_one
from harness.moments import Moment, keep, moment_of, with_composite
from harness.namespaced_tenant import GROUP as NAMESPACED
from harness.namespaced_tenant import Composite, Tenant
from harness.population import step
from harness.provider_emr import provider_config
from harness.scenario import Scenario
from harness.side_by_side import side_by_side
from harness.states import wrong_health
from harness.team import EKS_CLUSTER, ENTRY_POINT, GROUP, Team
from harness.upjet import Outcome, UpjetClaim
from harness.waiting import wait_for
from live.test_blueprints import IRSA, resource, selecting

pytestmark = pytest.mark.full

ALWAYS = 1_000_000
SLOWLY = Rules(jobs_stay_submitted=True, cancels_stay_pending=True)
# AWS keeps tags that begin with `aws:` for itself, so each of these holds a claim.
BAD_TAG, BAD_CONFIG = {"tags": {"aws:team": "a"}}, {"resourceConfig": {"tags": [{"key": "aws:team", "value": "a"}]}}
GOOD_CONFIG = {"resourceConfig": {"tags": [{"key": "team", "value": "a"}]}}


def judge(recording, moments):
    if recording:
        keep(recording, moments)
    assert [wrong for moment in moments for wrong in wrong_health(moment)] == []


def tell(stories, scenario_of):
    """Runs the stories side by side, each in a scenario of its own. Returns their moments."""
    moments: list[Moment] = []

    def recording(story):
        return lambda scenario: moments.extend(story(scenario))

    side_by_side({recording(story): scenario_of(number) for number, story in enumerate(stories)})
    return moments


def test_claims(scenario, inputs):
    upjet_crds.install(scenario.stack, inputs.upjet_crds)
    stories = [an_emr_container, drop_in_kinds, *stories_of_both_scopes()]
    moments = tell(stories, lambda number: Scenario(scenario.stack, f"{scenario.name}-{number}"))
    judge("claims" if scenario.stack.major == 1 else None, moments)


def test_namespaced_kinds(tenant, namespaced_plane):
    stories = stories_of_both_scopes()
    judge("namespaced", tell(stories, lambda number: Tenant(namespaced_plane, f"{tenant.name}-{number}")))


def stories_of_both_scopes():
    return [a_spark_job, standing_jobs, roles_and_virtual_clusters, a_function_without_an_address, a_cluster]


def submitter(scenario):
    """A function that submits a SparkJob, SparkRole or EMRVirtualCluster of the scenario's scope."""
    if isinstance(scenario, Tenant):
        return lambda kind, name, **spec: scenario.create(scenario.written(kind, name, **spec))
    team = Team(scenario)
    return lambda kind, name, **spec: team.submit(manifest(GROUP, kind, name, spec=spec))


def job_submitter(scenario):
    """A function that submits a SparkJob, once the namespace has its virtual cluster."""
    submit = submitter(scenario)
    submit("EMRVirtualCluster", "emr", eksClusterName=EKS_CLUSTER).wait_until_ready()
    return lambda name, **spec: submit("SparkJob", name, entryPoint=ENTRY_POINT, **spec)


def new(kube, written):
    """What the API server makes of a manifest, before any controller has seen it."""
    return Moment("new", [kube.create(merged(written, {"metadata": {"name": "new"}}), dry_run=True)])


def set_paused(kube, obj, is_paused=True):
    kube.patch(obj, {"metadata": {"annotations": {PAUSED: "true" if is_paused else None}}})


def an_emr_container(scenario):
    scenario.aws.enforce(Rules(denied_actions=["CreateRole"]))
    yield from a_jobs_life(scenario, scenario.submit(), lambda **fields: {"jobParams": fields}, BAD_CONFIG, GOOD_CONFIG)
    refused = scenario.submit_claim(merged(scenario.job_claim(**BAD_CONFIG), {"metadata": {"name": "refused"}}))
    yield moment_of(refused, "held-from-the-start", Valid="False")


def a_spark_job(scenario):
    scenario.aws.enforce(Rules(denied_actions=["CreateRole"]))
    yield from a_jobs_life(scenario, job_submitter(scenario)("report"), dict, BAD_TAG, {"tags": None})


def a_jobs_life(scenario, job, fields, mistake, mending):
    aws = scenario.aws

    def latest():
        return aws.started_jobs()[-1]

    yield new(scenario.kube, job.applied)
    yield moment_of(job, "provisioning", "Provisioning", Provisioned="explicit deny")
    aws.enforce(SLOWLY)
    yield moment_of(job, "submitted", "Submitted", Succeeded="Submitted")
    aws.begin(latest())
    yield moment_of(job, "running", "Running", Succeeded="Running")
    aws.complete(latest())
    yield moment_of(job, "succeeded", "Succeeded", Succeeded="True", Provisioned="True")

    job.edit(**mistake)
    yield moment_of(job, "held", Valid="False")
    job.edit(**mending)
    moment_of(job, "mended", "Succeeded", Valid="True")
    yield Moment("rerun-unseen", [scenario.kube.patch(job.applied, {"spec": fields(run=2)})])

    job.wait_for_phase("Submitted")
    job.edit(**fields(suspend=True))
    yield moment_of(job, "cancelling", "Cancelling", Succeeded="Cancelling")
    wait_for("EMR to be told", lambda: aws.job_states()[latest()] == "CANCEL_PENDING")
    aws.finish_cancelling(latest())
    yield moment_of(job, "stopped", "Cancelled", Succeeded="False")
    job.edit(**fields(suspend=False))
    yield moment_of(job, "cancelled", "Cancelled", Succeeded="False")
    job.edit(**fields(suspend=True, run=3))
    yield moment_of(job, "suspended", "Suspended", Succeeded="Suspended")

    aws.enforce(Rules())
    aws.inject(refusal := emr.refusal("Not today.", times=ALWAYS))
    job.edit(**fields(suspend=False))
    yield moment_of(job, "refused", "Provisioning", Succeeded="Refused")
    aws.release(refusal)
    aws.fail(job.wait_until_running(), "USER_ERROR", "No such table.")
    failed = moment_of(job, "failed", "Failed", Succeeded="False")
    yield Moment("failed", failed.objects, [each for each in job.children().values() if each["kind"] == "JobRun"])
    job.edit(**fields(run=4))
    yield moment_of(job, "running-after-a-failure", "Running", Succeeded="Running")
    aws.forget(latest())
    yield moment_of(job, "lost", "Failed", Succeeded="Lost")


def standing_jobs(scenario):
    submit, far = job_submitter(scenario), {"cron": daily_at(now() + timedelta(hours=12))}
    busy = submit("busy", schedule={"cron": "* * * * *"})
    stream = submit("stream", restartPolicy="Always")
    slow = submit("slow", timeout="1m")
    idle = submit("idle", run=0)
    waiting = submit("waiting", schedule=far, roleRef={"name": "absent"})
    nightly = submit("nightly", schedule=far)

    yield moment_of(idle, "idle", "Suspended", Ready="True")
    yield moment_of(waiting, "scheduled-without-a-role", "Scheduled", Provisioned="SparkRole")
    yield moment_of(nightly, "scheduled", "Scheduled", Ready="True")
    nightly.edit(schedule={"paused": True})
    yield moment_of(nightly, "schedule-paused", "Suspended", Succeeded="schedule.paused")
    nightly.edit(schedule={"paused": False}, run=1)
    yield moment_of(nightly, "tick-running", "Running", Succeeded="Running")
    yield moment_of(stream, "streaming", "Running", Succeeded="Running")
    yield moment_of(slow, "timed-out", "Failed", Succeeded="TimedOut")
    busy.wait_until_running()
    wait_for("a tick to wait", lambda: busy.status["nextRunAt"] < stamp(now()))
    yield moment_of(busy, "tick-waiting", "Running")


def roles_and_virtual_clusters(scenario):
    kube, submit = scenario.kube, submitter(scenario)
    access = {"read": ["s3://sales-code/"]}
    role = submit("SparkRole", "etl", access=access)
    cluster = submit("EMRVirtualCluster", "emr", eksClusterName=EKS_CLUSTER)
    for each in (role, cluster):
        yield from ready_and_held(kube, each, BAD_TAG)

    if isinstance(scenario, Tenant):
        yield Moment("mending-unseen", [kube.patch(role.applied, {"spec": {"tags": None}})])
    role.edit(tags=None)
    moment_of(role, "mended", Ready="True")
    both = with_composite(role)
    for each in both:
        set_paused(kube, each)
    wait_for("the pause", lambda: all(condition(kube.get(it), "Synced")["reason"] == "ReconcilePaused" for it in both))
    yield Moment("paused", [kube.get(each) for each in both])
    for each in both:
        set_paused(kube, each, False)

    kube.patch(role.applied, {"metadata": {"finalizers": [*role.get()["metadata"]["finalizers"], "test/keep"]}})
    role.delete()
    yield Moment("deleting", [role.get()])
    wait_for("Crossplane to let go", lambda: role.get()["metadata"]["finalizers"] == ["test/keep"])
    kube.patch(role.applied, {"metadata": {"finalizers": None}})


def a_function_without_an_address(scenario):
    kube = scenario.kube
    name = f"function-{scenario.name}"
    function = scenario.stack.serve_function(name)
    away: Claim
    if isinstance(scenario, Tenant):
        composition = merged(
            read_one(packages.NAMESPACED / "spark-role.composition.yaml"), {"metadata": {"name": name}}
        )
        composition["spec"]["pipeline"][0]["functionRef"]["name"] = name
        scenario.stack.install_composition(composition)
        written = scenario.written("SparkRole", "away", crossplane={"compositionRef": {"name": name}})
        away = scenario.create(written, author=kube)
    else:
        away = Team(scenario, name).submit(manifest(GROUP, "SparkRole", "away", spec={}))
    away.wait_until_ready()
    kube.patch(manifest(packages.PACKAGES, "FunctionRevision", name), {"status": {"endpoint": None}}, "status")
    wait_for("the error", lambda: away.nudge() and condition(away.get(), "Valid")["reason"] == "FatalError")
    function.kill()
    yield Moment("unreconciled", with_composite(away))


def ready_and_held(kube, claim, mistake):
    yield new(kube, claim.applied)
    yield moment_of(claim, "ready", Ready="True")
    claim.edit(**mistake)
    yield moment_of(claim, "held", Valid="False")


def drop_in_kinds(scenario):
    kube = scenario.kube
    role = scenario.submit_claim(resource(scenario, "IRSA", "loader", **IRSA, **selecting("irsa-role-only")))
    bucket = scenario.submit_claim(resource(scenario, "ObjectStorage", "lake", **selecting("bucket")))
    written = resource(scenario, "XIAMPolicy", scenario.name, resourceArn="arn:aws:s3:::lake")
    written = merged(written, {"metadata": {"namespace": ""}, "spec": selecting("s3-read-policy")})
    kube.create(written)
    scenario.claims.append(policy := Composite(scenario.stack, scenario.aws, written, kube))
    for each in (role, bucket, policy):
        yield from ready_and_held(kube, each, BAD_CONFIG)


def a_cluster(scenario):
    """The stand-in for the cluster-scoped Upjet acts only in `until`. The namespaced one stops at a paused resource."""
    kube = scenario.kube
    written = least(resourceConfig={"providerConfigName": scenario.name}, terminationProtection=False, steps=[])
    written = merged(written, {"metadata": {"namespace": scenario.name}})
    cluster: Composite | UpjetClaim
    scenario.aws.enforce(Rules(denied_actions=["CreateRole"]))
    if isinstance(scenario, Tenant):
        spec = written["spec"]
        scenario.allow(subnetIds=spec["subnetIds"], securityGroupIds=[spec["securityGroups"]["core"]])
        cluster = scenario.create(written | {"apiVersion": NAMESPACED})
    else:
        cluster = UpjetClaim(scenario.stack, scenario.aws, scenario.submit_claim(written).applied)

    def until(what, probe):
        def nudged():
            # The function learns that a Stack has gone only at its next reconcile.
            if cluster.status.get("deleting"):
                cluster.nudge()
            return probe()

        (cluster.play_until if isinstance(cluster, UpjetClaim) else wait_for)(what, nudged)

    def until_launched(number):
        def is_launched():
            launch = cluster.status.get("cluster", {}).get("launch")
            return launch == number and all(is_true(cluster.get(), each) for each in ("Ready", "Applied"))

        until(f"launch {number}", is_launched)

    yield new(kube, cluster.applied)
    yield moment_of(cluster, "provisioning", "Provisioning", Provisioned="role")
    scenario.aws.enforce(Rules())
    until_launched(1)
    yield moment_of(cluster, "launched", "Launched", Ready="True")
    cluster.edit(**BAD_CONFIG)
    yield moment_of(cluster, "held", Valid="False")
    cluster.edit(resourceConfig={"tags": []}, release="emr-7.13.0")
    yield moment_of(cluster, "edit-frozen", "Launched", Applied="Frozen")

    set_paused(kube, policy := cluster.children()["instance-policy"])
    cluster.edit(release=written["spec"]["release"], access={"read": ["s3://sales-orders/"]})
    yield moment_of(cluster, "edit-pending", "Launched", Applied="Pending")
    cluster.edit(launch=2)
    yield moment_of(cluster, "replacing", "Replacing", Provisioned="False")
    set_paused(kube, policy, False)
    until_launched(2)

    set_paused(kube, stack := cluster.children()["cluster-2"])
    cluster.edit(suspend=True)
    yield moment_of(cluster, "terminating", "Terminating", Provisioned="being ended")
    set_paused(kube, stack, False)
    until("the cluster to end", lambda: cluster.status["phase"] == "Suspended")
    yield moment_of(cluster, "suspended", "Suspended", Provisioned="True")
    cluster.edit(suspend=False)
    yield moment_of(cluster, "spent", "Suspended", Provisioned="False")

    cluster.edit(launch=3)
    until_launched(3)
    if isinstance(cluster, UpjetClaim):
        cluster.upjet.outcomes["step-3-load"] = Outcome("The request timed out.")
        cluster.edit(steps=[{"name": "load", "args": ["spark-submit", "s3://sales-orders/load.py"]}])
        until("the step", lambda: [each["state"] for each in cluster.status.get("steps", [])] == ["Unknown"])
        yield moment_of(cluster, "step-unknown", "Launched", Provisioned="may have run")
    kube.delete(cluster.children()["cluster-3"])
    until("the launch to fail", lambda: cluster.status["phase"] == "Failed")
    yield moment_of(cluster, "launch-lost", "Failed", Provisioned="lost its Stack")

    cluster.edit(launch=4, steps=[step("report")])
    until_launched(4)
    in_emr = EmrCluster(scenario.aws, cluster.status["cluster"]["id"])
    in_emr.fail(cluster.status["steps"][0]["id"], "Unknown Error.", "No such table", "s3://sales-logs/stderr.gz")
    until("the step to fail", lambda: cluster.status["steps"][0]["state"] == "Failed")
    yield moment_of(cluster, "step-failed", "Launched", Ready="True")
    in_emr.terminate()
    yield moment_of(cluster, "ending", "Terminating", Provisioned="EMR is ending")
    in_emr.finish_terminating()
    yield moment_of(cluster, "terminated", "Terminated", Provisioned="has ended")


@pytest.mark.parametrize("scope", ["cluster", "namespace"])
def test_job_runs(lab, scope):
    lab.start_provider()
    judge(f"job-runs-of-a-{scope}", [*job_runs(lab, scope == "namespace"), *provider_configs(lab, scope)])


def job_runs(lab, namespaced):
    aws = lab.aws

    def submit(name, **request):
        return lab.submit(name, namespaced=namespaced, **request)

    def at(run, state, emr_state):
        job = run.wait_for_state(emr_state)
        is_told = {"LOST": "no longer knows"}.get(emr_state, emr_state)
        run.wait_until("to say so", lambda it: job and is_told in condition(it, "Ready").get("message", ""))
        run.wait_for_reason("Synced", "ReconcileSuccess")
        return Moment(state, [run.get()])

    aws.enforce(SLOWLY)
    run = submit("first", serialGroup="one")
    yield new(lab.kube, run.manifest)
    yield at(run, "submitted", "SUBMITTED")
    aws.update(job := lab.start_elsewhere("imported"), state="PENDING")
    yield at(lab.draft("imported", namespaced=namespaced).importing(job).create(), "pending", "PENDING")
    aws.begin(job := run.at_provider["id"])
    yield at(run, "running", "RUNNING")
    second = submit("second", serialGroup="one")
    second.wait_for_reason("Ready", "Queued")
    yield Moment("queued", [second.get()])
    aws.complete(job)
    yield at(run, "succeeded", "COMPLETED")

    job = second.wait_for_state("SUBMITTED")
    yield Moment("edit-unseen", [lab.kube.patch(second.manifest, {"spec": {"forProvider": {"cancel": True}}})])
    yield at(second, "cancelling", "CANCEL_PENDING")
    aws.finish_cancelling(job)
    yield at(second, "stopped", "CANCELLED")

    aws.enforce(Rules())
    yield at(submit("slow", timeout="1s"), "timed-out", "CANCELLED")
    runs = {state: submit(state) for state in ("failed", "lost", "cancelled", "paused")}
    jobs = {state: run.wait_for_state("RUNNING") for state, run in runs.items()}
    aws.fail(jobs["failed"], "USER_ERROR", "No such table.")
    aws.forget(jobs["lost"])
    aws.finish_cancelling(jobs["cancelled"])
    for state in ("failed", "lost", "cancelled"):
        yield at(runs[state], state, state.upper())
    set_paused(lab.kube, runs["paused"].manifest)
    runs["paused"].wait_for_reason("Synced", "ReconcilePaused")
    yield Moment("paused", [runs["paused"].get()])
    runs["paused"].delete()
    yield Moment("deleting", [runs["paused"].get()])

    aws.inject(emr.refusal("Not today.", times=ALWAYS))
    refused = submit("refused")
    refused.wait_for_problem("Not today")
    yield Moment("refused", [refused.get()])


@pytest.mark.parametrize("scope", ["cluster", "namespace"])
def test_cluster_watches(lab, scope):
    lab.start_provider()
    judge(f"watches-of-a-{scope}", [*cluster_watches(lab, scope == "namespace")])


def cluster_watches(lab, namespaced):
    def at(state):
        watch.wait_for_state(state)
        return Moment(f"watched-{state.lower()}", [watch.get()])

    cluster = lab.launch()
    cluster.set_state("STARTING")
    watch = lab.watch(cluster.id, namespaced=namespaced)
    yield new(lab.kube, watch.manifest)
    yield at("STARTING")
    cluster.set_state("WAITING")
    yield at("WAITING")
    cluster.terminate()
    yield at("TERMINATING")
    cluster.finish_terminating()
    yield at("TERMINATED")
    unknown = lab.watch(new_id("j"), namespaced=namespaced)
    unknown.wait_for_problem()
    yield Moment("watched-unknown", [unknown.get()])


def provider_configs(lab, scope):
    """One kind serves both scopes."""
    if scope == "cluster":
        sound, broken = (provider_config(name, lab.aws.url) for name in (lab.name, "without-its-secret"))
        yield new(lab.kube, broken)
        lab.kube.create(broken)
        wait_for("both to be judged", lambda: all(condition(lab.kube.get(it), "Ready") for it in (sound, broken)))
        yield Moment("ready", [lab.kube.get(sound)])
        yield Moment("without-its-secret", [lab.kube.get(broken)])
