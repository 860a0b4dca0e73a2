"""docs/tasks/migrate.md, run as it is printed, on claims that Resources-mode Compositions made."""

import shutil

import pytest

from harness import pages
from harness.inputs import own
from harness.manifests import (
    EXTERNAL_NAME,
    annotation,
    condition,
    dig,
    is_true,
    manifest,
    merged,
    provider_of,
    settings,
    write,
)
from harness.old_layout import descend, recorded_tree, shape
from harness.packages import prepare_package_manager
from harness.paths import FUNCTION_EMR
from harness.processes import new_port
from harness.scenario import ISSUER
from harness.shell import Shell
from harness.waiting import wait_for


class Guide:
    """The page's commands, and a folder to run them in."""

    def __init__(self, stack, folder, install):
        self._shell = Shell(folder, stack)
        (folder / "dist").mkdir()
        shutil.copy(install, folder / "dist")
        self._preamble, self.preview, self.pin, self.install, *rest = pages.blocks("docs/tasks/migrate.md")
        self.unpin_one_namespace, self.unpin_the_rest, self.start_stuck, self._define_roll_back, self._roll_back = rest

    def run(self, *blocks, status=0):
        return self._shell.run(self._preamble, *blocks, status=status)

    def write_settings(self, data):
        return write(self._shell.folder / "settings.yaml", [settings("function-emr", data)])

    def roll_back(self, claim, status=0):
        call = self._roll_back.replace("analytics", claim.namespace).replace("wordcount", claim.name)
        return self.run(self._define_roll_back, call, status=status)


def serve_the_installed_function(stack):
    """There is no kubelet to start its pod."""
    kube, port = stack.kube(), new_port()
    flags = [f"--address=127.0.0.1:{port}", f"--tls-certs-dir={stack.server_certificates}", "--metrics-address="]
    stack.run("function-emr", [FUNCTION_EMR, *flags]).wait_for_port(port)
    (revision,) = kube.all("pkg.crossplane.io/v1", "FunctionRevision")
    wait_for("the function to be healthy", lambda: is_true(kube.get(revision), "Healthy"))
    kube.patch(revision, {"status": {"endpoint": f"127.0.0.1:{port}"}}, "status")


def submit(scenario, namespace, name, **config):
    claim = scenario.job_claim(
        resourceConfig=config,
        permissionsBoundaryArn="arn:aws:iam::123456789012:policy/boundary",
        jobParams={"sparkSubmitParameters": "--conf spark.executor.instances=2"},
    )
    return scenario.submit_claim(merged(claim, {"metadata": {"namespace": namespace, "name": name}}))


def tree(scenario, claim):
    return descend(claim.composite(), lambda r: scenario.kube.get(manifest(r["apiVersion"], r["kind"], r["name"])))


def identities(scenario, claim):
    """What neither a migration nor a rollback may change."""
    kept = {"claim": claim.get()["metadata"]["uid"], "status": [claim.status.get(k) for k in ("roleArn", "bucketName")]}
    for path, each in tree(scenario, claim).items():
        parameters = each["spec"].get("forProvider", {})
        kept[path] = {
            "uid": each["metadata"]["uid"],
            "deleted": each["metadata"].get("deletionTimestamp"),
            "name in AWS": annotation(each, EXTERNAL_NAME),
            "arn": dig(each, "status", "atProvider", "arn"),
            "permissions": [parameters.get(k) for k in ("assumeRolePolicyDocument", "permissionsBoundary", "document")],
            "acl": [parameters.get(k) for k in ("acl", "objectOwnership")],
            "deletion": each["spec"].get("deletionPolicy"),
            "job": each["spec"] if each["kind"] == "JobRun" else None,
        }
    return kept


def modes(scenario, claim):
    """Those of the revisions that the claim's composites use."""
    names = [dig(each, "spec", "compositionRevisionRef", "name") for each in tree(scenario, claim).values()]
    revisions = [manifest("apiextensions.crossplane.io/v1", "CompositionRevision", name) for name in names if name]
    return {scenario.kube.get(revision)["spec"]["mode"] for revision in revisions}


def wait_until_healthy(scenario, claim, mode, settle=True):
    """Until every composite runs in `mode`, and the provider has acted on every spec as it now is."""

    def is_healthy(each):
        # Composites report no generation.
        current = condition(each, "Synced").get("observedGeneration") in (None, each["metadata"]["generation"])
        return is_true(each, "Ready") and is_true(each, "Synced") and current

    wait_for(f"{claim.name} to use {mode} mode", lambda: modes(scenario, claim) == {mode})
    wait_for(f"{claim.name} to be Ready", lambda: all(map(is_healthy, tree(scenario, claim).values())))
    if settle:
        claim.settle()
        wait_for(f"{claim.name} to be Ready still", lambda: all(map(is_healthy, tree(scenario, claim).values())))


@pytest.mark.crossplane(1)
def test_the_guide_migrates_and_rolls_back_without_a_ripple(bare_scenario, inputs, pushed, tmp_path):
    scenario, stack, aws = bare_scenario, bare_scenario.stack, bare_scenario.aws
    guide = Guide(stack, tmp_path / "guide", pushed.install)
    prepare_package_manager(stack)
    # These Compositions are always our stand-ins, which reach a running job much sooner.
    stack.install_configuration(inputs.old_xrds, own().old_compositions)
    aws.note_migrated_claims()

    tags = [{"key": "team", "value": "sales"}]
    running = submit(scenario, "analytics", "wordcount", tags=tags)
    completed = submit(scenario, "sales", "report", tags=tags)
    for claim in (running, completed):
        wait_until_healthy(scenario, claim, "Resources", settle=False)
    jobs = {claim: annotation(claim.children()["job-run"], EXTERNAL_NAME) for claim in (running, completed)}
    aws.complete(jobs[completed])
    stuck = submit(scenario, "analytics", "forgotten")
    wait_for("the stuck claim's bucket", lambda: is_true(tree(scenario, stuck).get("/s3-bucket"), "Ready"))
    wait_for("its status", lambda: stuck.status.get("bucketName"))
    wait_for("the job to end", lambda: completed.children()["job-run"]["status"]["atProvider"]["state"] == "COMPLETED")
    for claim, recording in ((running, "running"), (completed, "completed"), (stuck, "stuck")):
        assert shape(tree(scenario, claim)) == shape(recorded_tree(inputs.recording(recording)))

    before = {claim: identities(scenario, claim) for claim in (running, completed, stuck)}
    writes_before = len(aws.writes())

    def writes():
        return aws.writes()[writes_before:]

    # What the page says that a job needs, and what a rollback does.
    clusters = [claim.applied["spec"]["jobParams"]["virtualClusterId"] for claim in before]
    entry = {"namespaces": ["analytics", "sales"], "mode": "ReadOnly", "s3": ["s3://sales-code/"]}
    allowing = {
        "defaults": {"eksOIDC": ISSUER, "providerConfigName": scenario.name},
        "guardrails": {"allow": [{**entry, "virtualClusterIds": clusters}]},
    }
    guide.write_settings({**allowing, "finishedRuns": "Keep"})

    preview = guide.run(guide.preview)
    assert all(f"{claim.namespace}/{claim.name}" in preview for claim in before)

    # Pinned, nothing feels the install.
    guide.run(guide.pin)
    guide.run(guide.install)
    serve_the_installed_function(stack)
    wait_for(
        "the policy to refuse what the old XRDs did",
        lambda: stuck.reconcile() and any("unpin the claim" in event.message for event in stuck.events()),
    )
    for claim in jobs:
        wait_until_healthy(scenario, claim, "Resources")
    assert {claim: identities(scenario, claim) for claim in before} == before
    assert writes() == []

    guide.run(guide.unpin_one_namespace)
    assert running.wait_until_running() == jobs[running]
    assert modes(scenario, completed) == {"Resources"}
    guide.run(guide.unpin_the_rest)
    assert completed.wait_for_phase("Succeeded")["id"] == jobs[completed]
    for claim in jobs:
        wait_until_healthy(scenario, claim, "Pipeline")
        assert identities(scenario, claim) == before[claim]
        assert claim.findings() == []
    stuck.wait_for_finding("stuck-claim")
    wait_for("all but the stuck claim's job", lambda: is_true(stuck.get(), "Provisioned"))
    stuck.settle()
    assert stuck.status["phase"] == "Suspended"
    assert sorted(aws.started_jobs()) == sorted(jobs.values())

    guide.run(guide.start_stuck)
    late_job = stuck.wait_until_running()
    wait_until_healthy(scenario, stuck, "Pipeline")
    unstuck = identities(scenario, stuck)
    assert unstuck["/s3-bucket"] == before[stuck]["/s3-bucket"]
    assert sorted(stuck.children()) == ["attachment-policy", "job-run", "policy", "role", "s3-bucket"]
    providers = [provider_of(claim.children()["job-run"]) for claim in (running, completed, stuck)]
    assert providers == ["Contrib", "Contrib", "EMR"]

    def assert_no_ripple():
        harmless = {"TagRole", "PutBucketTagging", "PutBucketPublicAccessBlock", "UpdateAssumeRolePolicy"}
        # With any change to a role, such as a tag, the provider puts its trust policy again.
        trust = {c.parameters["RoleName"]: c.parameters["AssumeRolePolicyDocument"] for c in aws.calls("CreateRole")}
        for call in aws.calls("UpdateAssumeRolePolicy"):
            assert call.parameters["PolicyDocument"] == trust[call.parameters["RoleName"]]
        assert [call for call in writes() if call.is_refused] == []
        made = sorted(call.action for call in writes() if call.action not in harmless)
        assert made == ["AttachRolePolicy", "CreatePolicy", "CreateRole", "StartJobRun"]
        assert aws.started_jobs()[2:] == [late_job]

    assert_no_ripple()

    assert "has no rollback" in guide.roll_back(stuck, status=1)
    for claim in jobs:
        guide.roll_back(claim)
    for claim in jobs:
        wait_until_healthy(scenario, claim, "Resources")
        assert identities(scenario, claim) == before[claim]
    assert (modes(scenario, stuck), identities(scenario, stuck)) == ({"Pipeline"}, unstuck)
    assert_no_ripple()

    # And forward again.
    guide.run(guide.unpin_the_rest)
    aws.complete(jobs[running])
    assert running.wait_for_phase("Succeeded")["id"] == jobs[running]
    wait_until_healthy(scenario, running, "Pipeline")
    assert identities(scenario, running) == before[running]
    assert_no_ripple()

    # Finish: without `Keep`, the ended JobRuns go, and the rollback with them.
    scenario.kube.kubectl("apply", f"--filename={guide.write_settings(allowing)}")
    job_runs = [claim.children()["job-run"] for claim in jobs]
    for claim in jobs:
        claim.nudge()
    wait_for("the ended JobRuns to go", lambda: not any(map(scenario.kube.get, job_runs)))
    assert "has no rollback" in guide.roll_back(completed, status=1)
    for claim, job in jobs.items():
        claim.settle()
        assert (claim.status["phase"], claim.status["job"]["id"]) == ("Succeeded", job)
        assert identities(scenario, claim) == {path: it for path, it in before[claim].items() if path != "/job-run"}
    assert_no_ripple()

    # A migrated claim's next run goes to provider-emr.
    completed.edit(jobParams={"run": 2})
    second = completed.wait_until_running(run=2)
    assert (provider_of(completed.children()["job-run-2"]), aws.started_jobs()[2:]) == ("EMR", [late_job, second])
