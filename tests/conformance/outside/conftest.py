"""Leaves this folder out when there is no outside data, and refuses data that is incomplete."""

import pytest

from harness.paths import HAS_OUTSIDE_DATA, OUTSIDE

# The least number of files that each pattern must match. docs/testing.md says where they come from.
REQUIRED = {
    "crds/upjet/*.aws.upbound.io_*.yaml": 16,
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
