"""The API server judges manifests by Upjet's real CRDs."""

import pytest

from harness import upjet_crds
from harness.clusters import CASES, planned
from harness.kube import Refused
from harness.manifests import manifest, merged


@pytest.fixture
def kube(scenario, inputs):
    upjet_crds.install(scenario.stack, inputs.upjet_crds)
    return scenario.kube


def test_the_api_server_accepts_every_manifest_of_a_cluster(kube):
    resources = [each for name in CASES for each in planned(name).resources.values()]

    kinds = {kube.create(each, dry_run=True)["kind"] for each in resources}

    assert kinds == {kind for kind, _ in upjet_crds.KINDS.values()} | {"ClusterWatch"}


def test_it_refuses_a_misspelt_field_in_a_create_and_in_an_apply(kube):
    resources = planned("cluster").resources
    stack = merged(resources["cluster-1"], {"spec": {"forProvider": {"stackPolicyBody": "{}"}}})
    with pytest.raises(Refused, match='unknown field "spec.forProvider.stackPolicyBody"'):
        kube.create(stack, dry_run=True)

    # This is provider-aws's spelling.
    spec = merged(resources["instance-role"]["spec"], {"forProvider": {"assumeRolePolicyDocument": "{}"}})
    with pytest.raises(Refused, match="assumeRolePolicyDocument: field not declared"):
        kube.apply(manifest("iam.aws.upbound.io/v1beta1", "Role", "misspelt", spec=spec))
