"""A cluster's life on real Crossplane, with the test playing Upjet's part."""

import json
from functools import partial

import pytest

from harness import pages, upjet_crds
from harness.clusters import CASES, cluster_in, password_keys
from harness.manifests import UNRESTRICTED, is_true, manifest, merged, read_one
from harness.paths import CONFIGURATION, FUNCTION_EMR
from harness.shell import Shell, finish
from harness.upjet import ROLLED_BACK, UNDER_WAY, Outcome
from harness.waiting import wait_for
from live.launches import output, play_until_submitted, stack_calls, step_ids, steps, submit, template, wait_for_steps

LOAD = {"name": "load", "args": ["spark-submit", "s3://sales-jobs/load.py"]}
REPORT = {"name": "report", "args": ["spark-submit", "s3://sales-jobs/report.py"]}
TABLES = {"name": "tables", "everyLaunch": True, "args": ["spark-submit", "s3://sales-jobs/tables.py"]}


@pytest.fixture(autouse=True)
def upjets_crds(stack, inputs):
    upjet_crds.install(stack, inputs.upjet_crds)


def is_protected(stack):
    return cluster_in(template(stack))["Instances"].get("TerminationProtected", False)


def cluster_of_step(stack):
    return json.loads(template(stack))["Resources"]["Step"]["Properties"]["JobFlowId"]


def is_awaited(claim, key):
    return key in claim.condition("Provisioned")["message"]


def test_the_api_server_accepts_every_claim(scenario):
    scenario.kube.apply(manifest("v1", "Namespace", scenario.name))
    for claim, _ in CASES.values():
        created = scenario.kube.create(merged(claim, {"metadata": {"namespace": scenario.name}}), dry_run=True)
        assert created["spec"].keys() >= claim["spec"].keys()


def test_the_cluster_waits_for_its_roles_and_a_later_step_leaves_it_alone(scenario):
    claim = submit(scenario, steps=[LOAD])
    upjet = claim.upjet
    # Nothing else waits for these, so each in turn is all that the cluster lacks.
    lacking = ["instance-profile", "attachment-service-policy"]
    upjet.outcomes = dict.fromkeys([*lacking, "cluster-1"], UNDER_WAY)
    claim.play_until("the roles", lambda: all(f"create {key}" in upjet.calls for key in lacking))
    for key in lacking:
        claim.settle()
        # An IAM resource is named once it is slow. Nothing but the ttl asks for that reconcile.
        wait_for(f"`{key}` to be named", partial(is_awaited, claim, key))
        assert (claim.status["phase"], stack_calls(claim)) == ("Provisioning", [])
        del upjet.outcomes[key]

    # The step waits for the cluster's ID, which comes at the end of the create.
    claim.play_until("the cluster to be asked for", lambda: stack_calls(claim))
    claim.settle()
    assert (stack_calls(claim), steps(claim)) == (["create cluster-1"], {"load": "Waiting"})
    assert not is_true(claim.get(), "Ready")

    upjet.outcomes.clear()
    play_until_submitted(claim, "load")
    claim.settle()
    before = claim.children()
    cluster, properties = output(before["cluster-1"], "ClusterId"), cluster_in(template(before["cluster-1"]))
    assert properties["ServiceRole"] == before["service-role"]["status"]["atProvider"]["arn"]
    assert properties["JobFlowRole"] == before["instance-profile"]["status"]["atProvider"]["id"]
    assert before["step-1-load"]["spec"]["managementPolicies"] == ["Observe", "Delete"]
    assert claim.columns().items() >= {"PHASE": "Launched", "LAUNCH": "1", "CLUSTER-ID": cluster}.items()

    upjet.calls.clear()
    claim.edit(steps=[LOAD, REPORT])
    play_until_submitted(claim, "load", "report")
    claim.settle()

    after = claim.children()
    assert stack_calls(claim) == ["create step-1-report"]
    # The role can read the step's file before the step is submitted.
    assert upjet.calls.index("update instance-policy") < upjet.calls.index("create step-1-report")
    assert cluster_of_step(after["step-1-report"]) == cluster
    for key in ("cluster-1", "step-1-load"):
        assert after[key]["metadata"]["resourceVersion"] == before[key]["metadata"]["resourceVersion"]
    assert [step["id"] for step in claim.status["steps"]] == [
        output(after[key], "StepId") for key in ("step-1-load", "step-1-report")
    ]
    assert is_true(claim.get(), "Applied")


@pytest.mark.full
def test_only_a_higher_launch_replaces_the_cluster_and_suspend_ends_it(scenario):
    claim = submit(scenario, steps=[TABLES, LOAD], terminationProtection=False)
    upjet = claim.upjet
    play_until_submitted(claim, "tables", "load")
    for step in step_ids(claim).values():
        claim.in_emr.complete(step)
    wait_for_steps(claim, tables="Completed", load="Completed")
    old, (_, load) = claim.status["cluster"]["id"], claim.status["steps"]

    # Of one edit, the size is applied and the release is not.
    upjet.calls.clear()
    claim.edit(release="emr-7.13.0", core={"count": 5})
    claim.play_until("the resize", lambda: stack_calls(claim))
    claim.settle()
    properties = cluster_in(template(claim.children()["cluster-1"]))
    assert stack_calls(claim) == ["update cluster-1"]
    assert (properties["ReleaseLabel"], properties["Instances"]["CoreInstanceGroup"]["InstanceCount"]) == (
        "emr-7.14.0",
        5,
    )
    assert [finding["field"] for finding in claim.findings("cluster-edited")] == ["spec.release"]
    assert claim.condition("Applied")["reason"] == "Frozen"

    # The old cluster serves for as long as the new one has no ID.
    upjet.calls.clear()
    upjet.outcomes["cluster-2"] = UNDER_WAY
    claim.edit(launch=2)
    claim.play_until("the new cluster to be asked for", lambda: stack_calls(claim))
    claim.settle()
    assert stack_calls(claim) == ["create cluster-2"]
    assert (claim.status["phase"], claim.status["cluster"]["id"]) == ("Replacing", old)

    # Only the step that asks for it is submitted again.
    upjet.outcomes.clear()
    claim.play_until("the old cluster to go", lambda: "delete cluster-1" in upjet.calls)
    claim.play_until("the step", lambda: steps(claim) == {"tables": "Submitted", "load": "Completed"})
    claim.settle()
    assert is_true(claim.get(), "Ready")
    children = claim.children()
    new = output(children["cluster-2"], "ClusterId")
    assert sorted(stack_calls(claim)[1:]) == [
        "create step-2-tables",
        "delete cluster-1",
        "delete step-1-load",
        "delete step-1-tables",
    ]
    assert claim.status["steps"][1] == {**load, "fromLaunch": 1}
    assert cluster_in(template(children["cluster-2"]))["ReleaseLabel"] == "emr-7.13.0"
    assert cluster_of_step(children["step-2-tables"]) == claim.status["cluster"]["id"] == new != old
    assert (claim.status["phase"], claim.findings()) == ("Launched", [])

    upjet.calls.clear()
    claim.edit(suspend=True)
    claim.play_until("the cluster to go", lambda: claim.status["phase"] == "Suspended")
    claim.settle()
    assert "delete cluster-2" in upjet.calls
    assert not is_true(claim.get(), "Ready")

    # Its number is spent, and the roles and the bucket stay.
    claim.edit(suspend=False)
    claim.settle()
    assert sorted(stack_calls(claim)) == ["delete cluster-2", "delete step-2-tables"]
    assert "Set `spec.launch` to 3" in claim.condition("Provisioned")["message"]
    kept = {key: each for key, each in children.items() if each["kind"] not in ("Stack", "ClusterWatch")}
    assert claim.uids() == {key: each["metadata"]["uid"] for key, each in kept.items()}


def test_suspend_ends_a_cluster_that_deletion_would_orphan(scenario):
    claim = submit(scenario, steps=[], terminationProtection=False, resourceConfig={"deletionPolicy": "Orphan"})
    play_until_submitted(claim)
    assert claim.children()["cluster-1"]["spec"]["deletionPolicy"] == "Orphan"

    claim.edit(suspend=True)
    claim.play_until("the Stack to go", lambda: "cluster-1" not in claim.children())
    claim.settle()

    assert stack_calls(claim) == ["create cluster-1", "delete cluster-1"]


def test_a_protected_cluster_outlives_launch_suspend_and_its_claim(scenario):
    """The example's claim, under the example's settings, says nothing of protection."""
    settings = merged(CASES["cluster"][1], {"defaults": {"providerConfigName": scenario.name}})
    settings["guardrails"]["allow"][0]["namespaces"] = [scenario.name]
    scenario.use_settings(settings, source=read_one(CONFIGURATION / "cluster.composition.yaml"))
    claim = submit(scenario, compositionRef={"name": scenario.name})
    upjet = claim.upjet
    play_until_submitted(claim, "load")
    assert is_protected(claim.children()["cluster-1"]) and claim.status["terminationProtection"]

    upjet.calls.clear()
    for edit in ({"launch": 2}, {"launch": None, "suspend": True}):
        claim.edit(**edit)
        claim.settle()
        assert (upjet.calls, [each["check"] for each in claim.findings()]) == ([], ["cluster-protected"]), edit

    kinds = {each["kind"] for each in claim.children().values()}
    assert kinds > {"Stack", "Role", "Policy", "RolePolicyAttachment", "InstanceProfile"}
    claim.delete()
    wait_for("every object to go", lambda: upjet.turn({}) or not upjet.resources)
    # A step's stack holds nothing: deleting it cancels no step.
    assert upjet.calls == ["delete step-1-load"]


@pytest.mark.full
def test_the_manual_ends_a_protected_cluster_and_leaves_only_its_bucket(scenario, tmp_path):
    claim = submit(scenario)
    upjet = claim.upjet
    play_until_submitted(claim, "load")
    made = claim.children()
    assert is_protected(made["cluster-1"])

    upjet.calls.clear()
    (on_purpose,) = pages.blocks("docs/tasks/clusters.md", "## End a cluster")
    script = on_purpose.replace("sales", claim.namespace).replace("orders", claim.name)
    shell = Shell(tmp_path, scenario.stack).start(script)

    def has_ended():
        # AWS would refuse to delete a stack whose cluster is still protected.
        stack = upjet.resources.get("cluster-1")
        if stack and "deletionTimestamp" in stack["metadata"]:
            assert not cluster_in(stack["status"]["atProvider"]["templateBody"])["Instances"]["TerminationProtected"]
        # The function learns that a Stack has gone only at its next reconcile, which is a minute away.
        if claim.status.get("phase") == "Terminating":
            claim.nudge(composite)
        upjet.turn({})
        return shell.poll() not in (None, 0) or not upjet.resources

    composite = claim.composite()
    wait_for("every object to go", has_ended)
    finish(shell)

    assert not claim.get()
    assert upjet.calls[0] == "update cluster-1"
    assert sorted(upjet.calls[1:]) == sorted(
        f"delete {key}" for key in made if not made[key]["kind"].startswith(("Bucket", "ClusterWatch"))
    )
    assert upjet.calls.index("delete cluster-1") < upjet.calls.index("delete service-role")


def test_a_rolled_back_stack_is_failed_and_its_passwords_are_never_shown(scenario, inputs):
    passwords, keys = inputs.passwords, password_keys(inputs.configurations, inputs.passwords)
    runner = scenario.stack.serve_function(f"function-{scenario.name}", [FUNCTION_EMR, "--debug", "--metrics-address="])
    composition = read_one(CONFIGURATION / "cluster.composition.yaml")
    scenario.use_settings(UNRESTRICTED, f"function-{scenario.name}", source=composition)
    claim = submit(scenario, compositionRef={"name": scenario.name}, configurations=inputs.configurations, steps=[LOAD])
    upjet = claim.upjet

    error = (
        "[{0 waiting for CloudFormation Stack create: failed to create CloudFormation stack, rollback requested "
        f'(ROLLBACK_COMPLETE): ["On the master instance, bootstrap action 1 returned: access denied for hive/'
        f'{passwords[0]}", "bad properties {{bind_password={passwords[1]}}}"] []}}]'
    )
    upjet.outcomes["cluster-1"] = Outcome(error)
    claim.play_until("the launch to fail", lambda: claim.status.get("phase") == "Failed")
    shown = [claim.status, claim.composite()["status"]]

    # The provider finds that the stack exists, and so calls it Ready and forgets the error.
    upjet.outcomes["cluster-1"] = ROLLED_BACK
    claim.play_until("the Stack to be Ready", lambda: is_true(claim.children()["cluster-1"], "Ready"))
    claim.settle()
    assert "access denied" not in json.dumps(claim.children()["cluster-1"]["status"])
    assert (claim.status["phase"], claim.condition("Ready")["status"]) == ("Failed", "False")
    assert (stack_calls(claim), steps(claim)) == (["create cluster-1"], {"load": "Waiting"})
    assert "id" not in claim.status["cluster"]
    # The user's name is a property's value too.
    assert "access denied for [hidden]/[hidden]" in claim.status["cluster"]["error"]
    assert "`spec.configurations`" in claim.condition("Provisioned")["message"]
    assert len(claim.findings("plain-password")) == len(keys)
    shown += [claim.status, claim.composite()["status"], claim.children()["instance-policy"]["metadata"]]

    claim.edit(launch=2)
    play_until_submitted(claim, "load")
    claim.settle()
    assert sorted(stack_calls(claim)[1:]) == ["create cluster-2", "create step-2-load", "delete cluster-1"]
    assert "error" not in claim.status["cluster"]

    # Each of these has something to say, and Crossplane's log has every event.
    assert any("access denied for [hidden]/" in event.message for event in claim.events())
    assert any(keys[-1] in event.message for event in claim.events())
    assert "call answered" in runner.log.read_text()
    logs = [runner.log.read_text(), (scenario.stack.folder / "crossplane.log").read_text()]
    lines = "\n".join([*logs, *map(json.dumps, [*shown, claim.status])]).splitlines()
    assert [line for line in lines if any(password in line for password in passwords)] == []
