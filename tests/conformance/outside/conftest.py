"""Gives this folder's tests other projects' files as their `inputs`. Without those files, it has no tests.

    make conformance FUNCTION_EMR_OUTSIDE_DATA=/path/to/data    # the default is ../shared/data, if it exists
    make conformance FUNCTION_EMR_OUTSIDE_DATA=                 # as in a plain clone

Only these tests check manifests against Upjet's schemas, and our XRDs against those of crossplane-on-eks. A folder
that lacks any of these files fails the suite:

- crds/upjet/ is package/crds/ of crossplane-contrib/provider-upjet-aws v2.6.0, commit
  857b535dd0eb9b8242ad9d7c4e54aaa3e4616d60.
- crds/kubernetes/ is package/crds/ of crossplane-contrib/provider-kubernetes v1.2.1, commit
  0ea671a4dab090ff3b14877d35086f1950fa35e3.
- upstream-xrds/ has the four XRDs of awslabs/crossplane-on-eks at c56d066 that ours replace, as emr-on-eks.yaml,
  iam-policy.yaml, irsa.yaml and s3.yaml.
- upstream-compositions/ has their seven provider-aws Compositions, from the same commit.
- claims/upstream-{job-run,virtual-cluster,bucket}.yaml are that project's example claims.
- claims/reported-job-run.yaml is the claim in that project's issue 107.
- claims/reported-emr-configurations.json has the configurations in issue 31660 of hashicorp/terraform-provider-aws,
  with the passwords `not-a-real-password-1` and `not-a-real-password-2`.
- claims/reported-kafka.yaml has a Strimzi Kafka and KafkaTopic, with the values of those that a Che workspace
  dropped.

These are in no public repository:

- recorded/old-layout-{running,completed,stuck}.yaml are what crossplane-on-eks's Compositions made on Crossplane
  1.20.11 against moto. recorded/old-layout-request.binpb is a request that Crossplane sent for them.
- tag-fields.tsv says where each kind of both AWS providers keeps its tags. It is derived from their CRDs.
- faults/ has made-up claims that once went wrong, and requests/ has made-up StartJobRun requests.
"""

from collections.abc import Iterable
from pathlib import Path

import pytest

from harness import upjet_crds
from harness.inputs import Inputs
from harness.manifests import Object, read, read_one
from harness.paths import HAS_OUTSIDE_DATA, OUTSIDE

# The least number of files that each pattern must match.
REQUIRED = {
    "crds/upjet/*.aws.upbound.io_*.yaml": 16,
    "crds/upjet/*.aws.m.upbound.io_*.yaml": 16,
    "crds/kubernetes/kubernetes.crossplane.io_objects.yaml": 1,
    "upstream-xrds/*.yaml": 4,
    "upstream-compositions/*.yaml": 7,
    "claims/upstream-*.yaml": 3,
    "claims/reported-*": 3,
    "recorded/old-layout-*": 4,
    "tag-fields.tsv": 1,
    "faults/*.yaml": 17,
    "requests/*.json": 20,
}

if not HAS_OUTSIDE_DATA:
    collect_ignore_glob = ["test_*.py"]
elif lacking := [pattern for pattern, least in REQUIRED.items() if len(list(OUTSIDE.glob(pattern))) < least]:
    raise pytest.UsageError(f"FUNCTION_EMR_OUTSIDE_DATA names {OUTSIDE}, which lacks files of {', '.join(lacking)}")


@pytest.fixture(scope="session")
def inputs() -> Inputs:
    def documents(pattern: str) -> list[Object]:
        return [each for file in sorted(OUTSIDE.glob(pattern)) for each in read(file)]

    def upjets(names: Iterable[str]) -> list[Object]:
        parts = (name.split(".", 1) for name in names)
        return [read_one(OUTSIDE / f"crds/upjet/{group}_{plural}.yaml") for plural, group in parts]

    claims = OUTSIDE / "claims"
    return Inputs(
        jobs={
            "bare": claims / "reported-job-run.yaml",
            "tagged": claims / "upstream-job-run.yaml",
            "logs": OUTSIDE / "faults/14-log-delivery.yaml",
            "sql": OUTSIDE / "faults/15-sql-file.yaml",
        },
        virtual_cluster=read_one(claims / "upstream-virtual-cluster.yaml"),
        operator_objects=claims / "reported-kafka.yaml",
        configurations=(claims / "reported-emr-configurations.json").read_text(),
        passwords=("not-a-real-password-1", "not-a-real-password-2"),
        upjet_crds=upjets(upjet_crds.KINDS),
        namespaced_upjet_crds=upjets(upjet_crds.NAMESPACED_KINDS),
        object_crd=OUTSIDE / "crds/kubernetes/kubernetes.crossplane.io_objects.yaml",
        old_xrds=documents("upstream-xrds/*.yaml"),
        old_compositions=documents("upstream-compositions/*.yaml"),
        recordings=OUTSIDE / "recorded",
        old_request=OUTSIDE / "recorded/old-layout-request.binpb",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Function]) -> None:
    """A test that this folder imports runs here, in place of where it is written.

    `run --full` still runs an offline one in both places. A live one cannot run twice, since the two
    would share a control plane, its CRDs and its ports.
    """
    here = Path(__file__).parent
    imported = {item.function for item in items if item.path.parent == here}
    originals = [item for item in items if item.path.parent != here and item.function in imported]
    for item in originals:
        item.add_marker(pytest.mark.full)
    live = [item for item in originals if item.path.parent.name == "live"]
    config.hook.pytest_deselected(items=live)
    items[:] = [item for item in items if item not in live]
