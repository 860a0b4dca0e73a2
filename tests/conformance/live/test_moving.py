"""The commands of docs/tasks/move-claim.md, run as they are printed, on a plane that has both packages."""

import json
from datetime import timedelta

import pytest

from harness import packages, pages, provider_kubernetes
from harness.claim import Claim
from harness.clock import daily_at, now
from harness.manifests import EXTERNAL_NAME, JOBS_ON_EMR, annotation, manifest, read_one, settings, write
from harness.namespaced_plane import DEFAULTS, grant_what_rbac_prints, run_upjet
from harness.namespaced_tenant import CONFIG_MAP, Composite
from harness.shell import Shell, finish
from harness.team import EKS_CLUSTER, ENTRY_POINT, GROUP, wait_for_run
from harness.waiting import wait_for

TABLES = manifest("v1", "ConfigMap", "tables", metadata={"namespace": "sales"}, data={"version": "3.4"})


class Sales:
    """The page's namespace, and the folder that has its files."""

    def __init__(self, scenario, folder):
        self._scenario, self._folder, self._shell = scenario, folder, Shell(folder, scenario.stack)

    def allow(self, **more):
        """Returns the settings."""
        entry = {"namespaces": ["sales"], "mode": "ReadOnly", "s3": ["s3://sales-code/"], "kinds": [CONFIG_MAP]}
        entry |= {"eksClusterNames": [EKS_CLUSTER], **more}
        defaults = DEFAULTS | {"providerConfigName": self._scenario.name}
        data = JOBS_ON_EMR | {"defaults": defaults, "guardrails": {"allow": [entry]}}
        self._scenario.kube.apply(settings("function-emr", data))
        return data

    def claim(self, kind, name, **spec):
        written = manifest(GROUP, kind, name, metadata={"namespace": "sales"}, spec=spec)
        write(self._folder / f"{name}.yaml", [written])
        return self._scenario.submit_claim(written)

    def start(self, *commands, job="report"):
        return self._shell.start(*(each.replace("report", job) for each in commands))

    def run(self, *commands, job="report"):
        return finish(self.start(*commands, job=job))

    def moved(self, claim: Claim) -> Composite:
        scenario = self._scenario
        written = read_one(self._folder / f"moved-{claim.name}.yaml")
        composite = Composite(scenario.stack, scenario.aws, written, scenario.kube)
        scenario.claims.append(composite)
        return composite


@pytest.mark.full
@pytest.mark.crossplane(2)
def test_the_page_moves_a_namespace_and_runs_no_job_again(bare_scenario, inputs, tmp_path):
    scenario, stack, kube, aws = bare_scenario, bare_scenario.stack, bare_scenario.kube, bare_scenario.aws
    packages.install(stack, namespaced=True)
    run_upjet(stack, inputs.namespaced_upjet_crds)
    sales = Sales(scenario, tmp_path)
    data = sales.allow()
    grant_what_rbac_prints(stack, data)
    provider_kubernetes.grant(kube, "default", data)

    # No tick comes during the test, and the backfill's one date is past.
    schedule, date = {"cron": daily_at(now() + timedelta(hours=6))}, f"{now() - timedelta(days=2):%F}"
    cluster = sales.claim("EMRVirtualCluster", "emr", eksClusterName=EKS_CLUSTER)
    role = sales.claim("SparkRole", "etl", access={"read": ["s3://sales-code/"]})
    shared = {"entryPoint": ENTRY_POINT, "roleRef": {"name": "etl"}, "logs": {"enabled": False}}
    claims = [
        sales.claim("SparkJob", "report", entryPoint=ENTRY_POINT, resources=[{"name": "tables", "manifest": TABLES}]),
        sales.claim("SparkJob", "nightly", **shared, schedule=schedule, backfill={"id": 1, "from": date, "to": date}),
        sales.claim("SparkJob", "clicks", **shared, restartPolicy="Always"),
    ]
    *ending, streaming = jobs = [each.wait_until_running() for each in claims]
    for claim, job in zip(claims, ending, strict=False):
        aws.complete(job)
        claim.wait_for_phase("Succeeded")
    old = {key: annotation(claims[0].children()[key], EXTERNAL_NAME) for key in ("role", "s3-bucket")}
    old_tables, next_tick = kube.get(TABLES), claims[1].status["nextRunAt"]

    (find_cluster,) = pages.blocks("docs/tasks/move-claim.md", "## Find the virtual cluster")
    old_cluster = sales.run(find_cluster).strip()
    assert old_cluster == cluster.wait_until_ready()["virtualClusterId"]
    sales.allow(virtualClusterIds=[old_cluster])

    move_role, delete_role = pages.blocks("docs/tasks/move-claim.md", "## Move a SparkRole")
    sales.run(move_role)
    new_role = sales.moved(role).status
    assert (role.wait_until_ready()["roleName"], new_role["roleName"]) == ("test_sales_etl", "test_sales_etl_m")

    *steps, start_the_stream = pages.blocks("docs/tasks/move-claim.md", "## Move a SparkJob")
    for shell in [sales.start(find_cluster, *steps, job=claim.name) for claim in claims]:
        finish(shell)
    sales.run(delete_role)
    report, nightly, clicks = moved = [sales.moved(claim) for claim in claims]
    for each in moved:
        each.settle()

    assert aws.job_states() == dict.fromkeys(ending, "COMPLETED") | {streaming: "CANCELLED"}
    assert not any(each.get() for each in claims)
    assert [(each.status["phase"], each.findings()) for each in moved] == [
        ("Suspended", []),
        ("Scheduled", []),
        ("Suspended", []),
    ]
    assert nightly.status["nextRunAt"] == next_tick
    assert kube.get(TABLES)["data"] == TABLES["data"]
    assert kube.get(TABLES)["metadata"]["uid"] == report.uids()["resource-tables"] != old_tables["metadata"]["uid"]
    assert not {report.external_name(key) for key in old} & set(old.values())
    gone = {old["role"], "test_sales_etl"}
    wait_for(
        "the old roles to go", lambda: not gone & {it["RoleName"] for it in aws.client("iam").list_roles()["Roles"]}
    )
    kept = json.loads((tmp_path / "report-status.json").read_text())
    assert kept["job"]["logs"]["s3"].startswith(f"s3://{old['s3-bucket']}/")
    assert old["s3-bucket"] in [each["Name"] for each in aws.client("s3").list_buckets()["Buckets"]]

    sales.run(start_the_stream, job="clicks")
    restarted = clicks.wait_until_running()
    start = aws.calls("StartJobRun")[-1]
    assert (start.path.split("/")[2], start.parameters["executionRoleArn"]) == (old_cluster, new_role["roleArn"])
    clicks.edit(suspend=True)
    clicks.wait_for_phase("Cancelled")

    move_cluster, forget_cluster = pages.blocks("docs/tasks/move-claim.md", "## Move the virtual cluster")
    sales.run(move_cluster)
    for each in moved:
        sales.run(forget_cluster, job=each.name)
    for each in moved:
        each.settle()
    assert sorted(aws.started_jobs()) == sorted([*jobs, restarted])

    # The next run finds the new virtual cluster by itself.
    report.edit(run=1)
    wait_for_run(report, "Number/1", "Running")
    assert (
        aws.calls("StartJobRun")[-1].path.split("/")[2]
        == sales.moved(cluster).status["virtualClusterId"]
        != old_cluster
    )
