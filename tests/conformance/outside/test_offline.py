"""The tests of offline/ that take `inputs`, with other people's claims, configurations, recordings and CRDs."""

# ruff: noqa: F401, F403
from offline.test_blueprints import test_every_blueprints_manifests_fit_their_schemas
from offline.test_cluster_configurations import *
from offline.test_cluster_templates import test_cfn_lint_has_no_complaint
from offline.test_examples import *
from offline.test_recordings import *
