"""Whose credentials a call is made with, and what a ProviderConfig says when it has none to give."""

import pytest

from harness import emr, provider_emr
from harness.aws import ACCOUNT, Rules
from harness.manifests import condition, manifest
from harness.waiting import wait_for

OTHER_ACCOUNT = "444455556666"
ROLE = f"arn:aws:iam::{OTHER_ACCOUNT}:role/submitter"


def emr_calls(aws):
    return [call for call in aws.calls() if call.service == "emr-containers"]


def readiness(lab, name, status):
    """The message of a ProviderConfig's condition, once that has the status."""
    config = manifest(f"{provider_emr.GROUP}/v1alpha1", "ProviderConfig", name)

    def ready():
        found = condition(lab.kube.get(config), "Ready")
        return found if found.get("status") == status else None

    return wait_for(f"Ready of {name} to be {status}", ready).get("message", "")


@pytest.mark.full
def test_the_chain_of_the_sdk_serves_until_a_config_is_named_default(lab):
    lab.start_provider()
    lab.add_provider_config(f"{lab.name}-chain", credentials={"source": "Default"})
    unnamed = lab.draft("unnamed").having(spec={"providerConfigRef": None}).create()
    chained = lab.draft("chained").using(f"{lab.name}-chain").create()
    assert {unnamed.wait_for_state("RUNNING"), chained.wait_for_state("RUNNING")} == set(lab.pod.started_jobs())

    default = provider_emr.provider_config(lab.name, lab.aws.url)
    default["metadata"]["name"] = "default"
    lab.kube.create(default)
    later = lab.draft("later").having(spec={"providerConfigRef": None}).create()

    assert [later.wait_for_state("RUNNING")] == lab.aws.started_jobs()


@pytest.mark.full
def test_every_call_to_emr_is_made_as_the_assumed_role(lab):
    owner = lab.caller(f"{lab.name}-owner")
    owner.enforce(Rules(account=OTHER_ACCOUNT))
    cluster = owner.create_virtual_cluster(lab.name)
    lab.add_provider_config(lab.name, assumeRole={"roleArn": ROLE, "externalId": "sales-7"})
    lab.aws.enforce(Rules(denied_actions=["AssumeRole"]))
    lab.start_provider()

    run = lab.submit(namespaced=True, virtualClusterId=cluster)
    run.wait_for_problem("check its ARN and its trust policy")
    lab.aws.enforce(Rules())
    run.wait_for_state("RUNNING")

    asked = {(call.parameters["RoleArn"], call.parameters["ExternalId"]) for call in lab.aws.calls("AssumeRole")}
    assert asked == {(ROLE, "sales-7")}
    assert {call.role for call in emr_calls(lab.aws)} == {ROLE}
    assert f":{OTHER_ACCOUNT}:" in run.at_provider["arn"]


def test_no_call_is_made_under_another_account(lab):
    """There a search would find no job, and a job that is not found would be started, or taken for lost."""
    stranger = lab.add_provider_config(f"{lab.name}-stranger")
    stranger.enforce(Rules(account=OTHER_ACCOUNT))
    stranger.create_virtual_cluster(lab.name, lab.cluster)
    provider = lab.start_provider()
    started, deleted = lab.submit("started", namespaced=True), lab.submit("deleted")
    started.wait_for_state("RUNNING")
    deleted.wait_for_state("RUNNING")
    lab.aws.inject(hold := emr.held_after())
    unanswered = lab.submit("unanswered")
    lab.aws.wait_until_struck(hold)

    provider.kill()
    started.patch(spec={"providerConfigRef": {"name": stranger.caller}})
    lab.set_credentials(lab.name, f"[default]\naws_access_key_id={stranger.caller}\naws_secret_access_key=dummy")
    deleted.delete()
    provider.start()
    for run in started, deleted, unanswered:
        assert OTHER_ACCOUNT in run.wait_for_problem(f"belongs to the account {ACCOUNT}")
    lab.settle()
    assert emr_calls(stranger) == []

    # Other keys of the first account will do.
    renewed = lab.caller(f"{lab.name}-renewed")
    lab.set_credentials(lab.name, f"[default]\naws_access_key_id={renewed.caller}\naws_secret_access_key=dummy")
    started.patch(spec={"providerConfigRef": {"name": lab.name}})
    deleted.wait_until_gone()
    unanswered.wait_for_state("RUNNING")
    started.wait_for_reason("Synced", "ReconcileSuccess")
    states = {job.name: job.state for job in lab.aws.jobs()}
    assert states == {"started": "RUNNING", "deleted": "CANCELLED", "unanswered": "RUNNING"}
    assert [call.action for call in renewed.writes()] == ["CancelJobRun"]


@pytest.mark.full
def test_a_malformed_config_says_what_to_fix_and_stops_no_other(lab):
    def secret(name, key="profile"):
        reference = {"namespace": provider_emr.NAMESPACE, "name": name, "key": key}
        return {"credentials": {"source": "Secret", "secretRef": reference}}

    lab.set_credentials("not-a-profile", '{"accessKeyId": "json"}')
    lab.set_credentials("other-profile", "[sales]\naws_access_key_id = a\naws_secret_access_key = b\n")
    chained = f"[default]\naws_access_key_id = a\naws_secret_access_key = b\nrole_arn = {ROLE}\n"
    lab.set_credentials("chained-profile", chained)
    broken = {
        "role-in-file": (secret("chained-profile"), "with no `role_arn`"),
        "no-arn": ({"assumeRole": {"roleArn": "submitter"}}, "`spec.assumeRole.roleArn` must be an ARN"),
        "no-secret": (secret(f"{lab.name}-absent"), "does not exist; create it"),
        "no-key": (secret(lab.name, "absent"), "has no key `absent`"),
        "no-reference": ({"credentials": {"source": "Secret"}}, "needs `secretRef`"),
        "not-a-file": (secret("not-a-profile"), "must be an AWS credentials file"),
        "no-default": (secret("other-profile"), "under `[default]`"),
        "no-url": ({"endpoint": "not a url"}, "`spec.endpoint` must be a URL"),
    }
    for name, (spec, _) in broken.items():
        lab.add_provider_config(name, **spec)
    runs = {name: lab.draft(name).using(name).create() for name in broken}
    lab.start_provider()

    for name, (_, words) in broken.items():
        assert words in readiness(lab, name, "False")
        assert words in runs[name].wait_for_problem(f"ProviderConfig `{name}`")
    assert [lab.submit("sound").wait_for_state("RUNNING")] == lab.aws.started_jobs()
    readiness(lab, lab.name, "True")
    # None fell back on the pod's own credentials.
    assert lab.pod.calls() == []

    mended = lab.add_provider_config(f"{lab.name}-absent")
    readiness(lab, "no-secret", "True")
    assert [runs["no-secret"].wait_for_state("RUNNING")] == mended.started_jobs()
