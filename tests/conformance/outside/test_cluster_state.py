"""What reaches a cluster's claim from EMR and from its Stack, under Upjet's real CRDs."""

# ruff: noqa: F403
from live.test_cluster_stacks import *
from live.test_cluster_state import *
