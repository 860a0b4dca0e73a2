"""A cluster's life under Upjet's real CRDs, and with the configurations from a bug report."""

from live.test_cluster import *  # noqa: F403
