"""Single scenarios of live/, with other people's claims and objects, and their real XRDs, Compositions and CRDs."""

# ruff: noqa: F401
from live.test_blueprints import test_crossplane_applies_every_upjet_manifest
from live.test_first_run import test_a_claim_with_warnings_runs_once_with_nothing_refused
from live.test_logs_and_sql import (
    test_a_sql_file_goes_to_the_sql_driver,
    test_log_settings_reach_aws_with_their_grants_and_a_failure_names_the_logs,
)
from live.test_migration import test_the_guide_migrates_and_rolls_back_without_a_ripple
from live.test_objects import test_an_operators_objects_come_in_order_hold_the_job_and_go_with_the_claim
from live.test_package import test_install_yaml_installs_the_packages_and_the_image_serves_a_claim
from live.test_upgrade import (
    test_without_a_mode_claims_are_held_unharmed_and_the_mended_list_revokes,
    test_without_an_allow_list_claims_are_held_unharmed_and_then_go_on,
)
from live.test_virtual_cluster import test_a_cluster_claim_and_then_a_bare_job_claim_run_a_job
