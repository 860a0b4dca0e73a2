"""The Kubernetes objects that a job brings, made by the real provider-kubernetes.

It acts as a ServiceAccount that holds what `function-emr rbac` printed, and nothing else.
"""

import json
from uuid import uuid4

import pytest

from harness import provider_kubernetes
from harness.manifests import condition, dig, is_true, manifest, merged, parse
from harness.waiting import wait_for

CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap"}


def allow(scenario, kinds, *, granted=True):
    """Returns the settings."""
    entry = {
        "namespaces": [scenario.name],
        "mode": "ReadOnly",
        "s3": ["s3://sales-code/"],
        "providerConfigNames": ["*"],
        "eksOIDCs": ["*"],
        "virtualClusterIds": ["*"],
        "kinds": kinds,
    }
    data = {"defaults": {"kubernetesProviderConfigName": scenario.name}, "guardrails": {"allow": [entry]}}
    scenario.use_settings(data)
    provider_kubernetes.create_provider_config(scenario.kube, scenario.name)
    if granted:
        provider_kubernetes.grant(scenario.kube, scenario.name, data)
    return data


def install_crd(scenario, api_version, kind):
    group, version = api_version.split("/")
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    served = {"name": version, "served": True, "storage": True, "schema": schema, "subresources": {"status": {}}}
    spec = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": [served]}
    crd = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.{group}", spec=spec)
    scenario.kube.apply(crd)
    wait_for(f"{kind} to be served", lambda: is_true(scenario.kube.get(crd), "Established"))


def placed(scenario, written):
    return merged(written, {"metadata": {"namespace": scenario.name}})


def report(scenario, obj, status):
    """Does what the object's operator would."""
    scenario.kube.patch(obj, {"status": {"conditions": [{"type": "Ready", "status": status}]}}, "status")


def look_again(scenario, claim, key):
    """Has the provider observe an object now, and not at its next poll."""
    scenario.kube.patch(claim.children()[key], {"metadata": {"annotations": {"test/nudge": uuid4().hex}}})


def test_an_operators_objects_come_in_order_hold_the_job_and_go_with_the_claim(scenario, inputs):
    texts = inputs.operator_objects.read_text().split("\n---\n")
    broker, topic = (placed(scenario, written) for text in texts for written in parse(text))
    for each in (broker, topic):
        install_crd(scenario, each["apiVersion"], each["kind"])
    allow(scenario, [{"apiVersion": it["apiVersion"], "kind": it["kind"], "ready": "Ready"} for it in (broker, topic)])
    entries = [{"name": "topic", "inlined": texts[1], "dependsOn": ["broker"]}, {"name": "broker", "inlined": texts[0]}]
    claim = scenario.submit(resources=entries)

    def arrives(written):
        made = wait_for(f"the {written['kind']}", lambda: scenario.kube.get(written))
        # As text, since Python holds 1.0 equal to 1.
        assert json.dumps(made["spec"], sort_keys=True) == json.dumps(written["spec"], sort_keys=True)
        assert made["metadata"]["labels"] == written["metadata"]["labels"]

    def holds_all_up(key):
        wait_for(
            "the provider to look", lambda: condition(claim.children()[key], "Ready").get("reason") == "Unavailable"
        )
        wait_for("the role's policy", lambda: is_true(claim.children().get("attachment-policy"), "Ready"))
        claim.settle()
        assert f"`{key}` is not Ready yet" in claim.condition("Provisioned")["message"]
        assert "job-run" not in claim.children()

    arrives(broker)
    holds_all_up("resource-broker")
    assert scenario.kube.get(topic) is None
    report(scenario, broker, "True")
    look_again(scenario, claim, "resource-broker")

    arrives(topic)
    report(scenario, topic, "False")
    look_again(scenario, claim, "resource-topic")
    seen = ("status", "atProvider", "manifest", "status")
    wait_for("the provider to see the condition", lambda: dig(claim.children()["resource-topic"], *seen))
    holds_all_up("resource-topic")
    assert scenario.aws.started_jobs() == []
    # This one the provider must notice by itself.
    report(scenario, topic, "True")

    job = claim.wait_until_running()
    assert (scenario.aws.started_jobs(), claim.findings()) == ([job], [])

    claim.delete()
    wait_for("both objects to go", lambda: not any(map(scenario.kube.get, (broker, topic))))


def test_without_the_cluster_role_the_claim_shows_the_refusal_and_recovers(scenario):
    data = allow(scenario, [CONFIG_MAP], granted=False)
    written = manifest("v1", "ConfigMap", "tables", data={"version": "3.4", "blank": ""})
    claim = scenario.submit(resources=[{"name": "tables", "manifest": written}])

    finding = claim.wait_for_finding("provider-error", 'configmaps "tables" is forbidden')
    assert finding["field"] == "resources[resource-tables]"
    assert f"system:serviceaccount:crossplane-system:{scenario.name}" in finding["message"]
    assert "`function-emr rbac`" in finding["message"]
    assert scenario.aws.started_jobs() == []

    provider_kubernetes.grant(scenario.kube, scenario.name, data)
    claim.wait_until_running()
    assert scenario.kube.get(placed(scenario, written))["data"] == written["data"]
    assert claim.findings() == []


@pytest.mark.full
def test_without_the_crd_the_claim_shows_the_refusal_and_recovers(scenario):
    kind = {"apiVersion": "late.example.org/v1", "kind": "Queue"}
    allow(scenario, [kind])
    written = {**kind, "metadata": {"name": "jobs"}, "spec": {"bytes": 2**53 - 1, "options": {}, "tiers": []}}
    claim = scenario.submit(resources=[{"name": "queue", "manifest": written}])

    message = claim.wait_for_finding("provider-error", "late.example.org")["message"]
    assert "no matches for" in message
    assert "install this kind's CRD" in message
    assert scenario.aws.started_jobs() == []

    install_crd(scenario, kind["apiVersion"], kind["kind"])
    claim.wait_until_running()
    assert json.dumps(scenario.kube.get(placed(scenario, written))["spec"]) == json.dumps(written["spec"])
    assert claim.findings() == []


def test_a_claim_cannot_reach_another_namespace_or_make_a_refused_kind(scenario):
    """The provider could make each of them, and the platform has listed their kinds."""
    binding = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding"}
    account = {"apiVersion": "v1", "kind": "ServiceAccount"}
    allow(scenario, [CONFIG_MAP, binding, account])
    own = {"name": "own", "manifest": CONFIG_MAP}
    claim = scenario.submit(resources=[own], jobParams={"suspend": True})
    wait_for("all to be provisioned", lambda: is_true(claim.get(), "Provisioned"))
    before = claim.uids()

    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}
    elsewhere = {**CONFIG_MAP, "metadata": {"name": scenario.name, "namespace": "default"}}
    refused = {"elsewhere": elsewhere, "binding": {**binding, "roleRef": role}, "account": account}
    entries = [own, *({"name": name, "manifest": each} for name, each in refused.items())]
    claim.edit(resources=entries, jobParams={"suspend": False})
    claim.wait_for_finding("not-allowed")
    claim.settle()

    assert [(each["check"], each["field"]) for each in claim.findings()] == [
        ("not-allowed", "spec.resources[1].manifest.metadata.namespace"),
        ("not-allowed", "spec.resources[2].manifest.kind"),
        ("not-allowed", "spec.resources[3].manifest.kind"),
    ]
    assert claim.uids() == before
    assert scenario.kube.get(elsewhere) is None
    assert [scenario.kube.all(it["apiVersion"], it["kind"], scenario.name) for it in (binding, account)] == [[], []]
