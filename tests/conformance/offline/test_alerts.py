"""promtool runs package/monitoring's rules on the series that live/test_kube_state_metrics.py recorded."""

from dataclasses import replace

import pytest

from harness.crank import Failed, output_of
from harness.kinds import KINDS
from harness.manifests import dig, read, read_one, write
from harness.moments import recorded
from harness.paths import BIN, REPOSITORY
from harness.series import CONFIGURATION, MONITORING, RULES, SCRAPE, Case, promtool_test, series_of, source_line
from harness.states import FAILED, HELD, STATES

MOMENTS = recorded()
RULE_LIST = read_one(RULES)["groups"][0]["rules"]
FUNCTION_DOWN = {"alertname": "EMRFunctionDown", "name": "function-emr"}
both_scopes = pytest.mark.parametrize("scope", ["claims", "namespaced"])


def series(key, **during):
    return [replace(each, **during) for each in series_of(key, MOMENTS[key])]


def package(name, major=2, **during):
    return series(f"packages-on-crossplane-{major}.{name}", **during)


def alert(name, key):
    """The labels that it must have: those of the composite, with its claim's namespace and name if it has one."""
    obj = MOMENTS[key].objects[-1]
    claim = dig(obj, "spec", "claimRef") or {}
    labels = {
        "alertname": name,
        "customresource_group": obj["apiVersion"].partition("/")[0],
        "customresource_kind": obj["kind"],
        "name": obj["metadata"]["name"],
        "namespace": claim.get("namespace") or obj["metadata"].get("namespace"),
        "claim": claim.get("name"),
    }
    return {label: value for label, value in labels.items() if value}


def check(given, firing):
    promtool_test([Case("it", [*package("function-up"), *given], firing)])


def test_the_series_are_of_todays_configuration_and_recordings():
    assert SCRAPE.read_text().partition("\n")[0] == source_line(), "run live/test_kube_state_metrics.py with RECORD=1"


def test_every_composite_and_job_run_is_read_and_no_claim():
    wanted = [kind for kind in KINDS if kind.has_metrics]
    configured = [each["groupVersionKind"] for each in read_one(CONFIGURATION)["spec"]["resources"]]
    rules = read(MONITORING / "rbac.yaml")[0]["rules"]
    granted = {(group, plural) for rule in rules for group in rule["apiGroups"] for plural in rule["resources"]}
    others = ("pkg.crossplane.io", "apiextensions.k8s.io")

    assert {(it["group"], it["kind"]) for it in configured if it["group"] not in others} == {
        (kind.group, kind.name) for kind in wanted
    }
    assert {each for each in granted if each[0] not in others} == {(kind.group, kind.plural) for kind in wanted}
    assert {verb for rule in rules for verb in rule["verbs"]} == {"list", "watch"}


def test_every_recorded_state_raises_its_one_alert_or_none():
    cases = []
    for key, moment in MOMENTS.items():
        if not key.startswith("packages"):
            name = STATES[moment.state].alert
            cases.append(Case(key, [*package("function-up"), *series(key)], {20: [alert(name, key)] if name else []}))
    promtool_test(cases)


def test_an_alert_that_is_not_expected_fails_a_case():
    with pytest.raises(Failed, match=FAILED):
        check(series("claims.sparkjob-failed"), {20: []})


def test_two_replicas_of_the_exporter_raise_one_alert():
    cases = []
    for key, moment in MOMENTS.items():
        if name := (moment.state in STATES and STATES[moment.state].alert):
            one = [*package("function-up"), *series(key)]
            both = [replace(it, selector=it.selector.replace("{", f'{{pod="{pod}",')) for it in one for pod in "ab"]
            cases.append(Case(key, both, {20: [alert(name, key)]}))
    promtool_test(cases)


@both_scopes
def test_a_failure_fires_at_once_and_also_when_the_next_run_has_begun(scope):
    failed, next_run = f"{scope}.sparkjob-failed", f"{scope}.sparkjob-running-after-a-failure"
    check(series(failed), {0: [alert(FAILED, failed)], 40: [alert(FAILED, failed)]})
    check(series(next_run), {0: [alert(FAILED, next_run)], 16: []})


@both_scopes
def test_the_end_of_a_run_that_timed_out_is_enough_without_the_phase(scope):
    key = f"{scope}.sparkjob-timed-out"
    ends = [each for each in series(key) if each.selector.startswith("emr_run_end")]
    check(ends, {0: [alert(FAILED, key)], 16: []})


@both_scopes
def test_a_claim_is_held_for_ten_minutes_before_it_fires_and_mending_it_ends_that(scope):
    held, mended = f"{scope}.sparkjob-held", f"{scope}.sparkjob-succeeded"
    check([*series(held, end=20), *series(mended, start=20)], {9: [], 10: [alert(HELD, held)], 20: []})


@both_scopes
def test_a_schedule_is_overdue_though_each_minute_brings_a_newer_tick(scope):
    key = f"{scope}.sparkjob-tick-waiting"
    (tick,) = [each for each in series(key) if each.selector.startswith("emr_next_run")]
    ticks = [replace(tick, value=60 * minute - 30, start=minute, end=minute + 1) for minute in range(30)]
    started = replace(tick, value=3600, start=30)
    check([*ticks, started], {14: [], 15: [alert("EMRScheduleOverdue", key)], 30: []})


@pytest.mark.parametrize("major", [1, 2])
@pytest.mark.parametrize("kind", ["function", "provider"])
def test_a_package_is_down_after_five_minutes(kind, major):
    other = {"function": "provider", "provider": "function"}[kind]
    down = [*package(f"{kind}-down", major, end=10), *package(f"{kind}-up", major, start=10)]
    fired = {"alertname": f"EMR{kind.title()}Down", "name": f"{kind}-emr"}
    promtool_test([Case(kind, [*down, *package(f"{other}-up", major)], {4: [], 5: [fired], 10: []})])


@pytest.mark.parametrize(
    ("kind", "name", "is_ours"),
    [
        ("function", "platform-function-emr", True),
        ("function", "function-auto-ready", False),
        ("provider", "platform-provider-emr", True),
        ("provider", "crossplane-contrib-provider-aws", True),
        ("provider", "upbound-provider-aws-iam", True),
        ("provider", "provider-kubernetes", True),
        ("provider", "provider-aws-rds", False),
    ],
)
def test_a_package_is_known_by_the_end_of_its_name(kind, name, is_ours):
    down = [replace(it, selector=it.selector.replace(f"{kind}-emr", name)) for it in package(f"{kind}-down")]
    check(down, {5: [{"alertname": f"EMR{kind.title()}Down", "name": name}] if is_ours else []})


def test_a_function_that_is_down_is_one_alert_for_all_its_claims():
    claims = [*series("claims.sparkrole-unreconciled"), *series("namespaced.sparkrole-unreconciled")]
    promtool_test([Case("down", [*package("function-down"), *claims], {20: [FUNCTION_DOWN]})])


def test_silence_is_an_alert():
    missing = {"alertname": "EMRMetricsMissing", "customresource_kind": "Function"}
    promtool_test([Case("silence", package("function-up", end=5), {19: [], 20: [missing]})])


@both_scopes
def test_the_summary_names_what_the_team_wrote(scope, tmp_path):
    key = f"{scope}.sparkjob-failed"
    (rule,) = [each for each in RULE_LIST if each["alert"] == FAILED]
    labels = alert(FAILED, key) | rule["labels"]
    annotations = rule["annotations"] | {"summary": "A run of report has failed."}
    expected = {"alertname": labels.pop("alertname"), "eval_time": "0m"}
    expected |= {"exp_alerts": [{"exp_labels": labels, "exp_annotations": annotations}]}
    inputs = [{"series": each.selector, "values": f"{each.value:.0f}"} for each in series(key)]
    tests = {"rule_files": [str(RULES)], "tests": [{"input_series": inputs, "alert_rule_test": [expected]}]}
    assert "SUCCESS" in output_of(BIN / "promtool", "test", "rules", write(tmp_path / "tests.yaml", [tests]))


def test_the_manual_has_every_alert():
    manual = (REPOSITORY / "docs/tasks/monitor.md").read_text()
    assert [rule["alert"] for rule in RULE_LIST if f"\n| `{rule['alert']}` |" not in manual] == []
