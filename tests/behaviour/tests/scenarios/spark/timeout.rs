//! A run that takes too long.

use super::*;

fn timeout<'a>(job: &'a Rig, key: &str) -> &'a str {
    job.for_provider(key).text(&["timeout"])
}

#[test]
fn a_run_that_passes_its_timeout_has_failed() {
    let mut job = Rig::spark_running(json!({"timeout": "1h"}));
    job.at_time(HOUR - 60);
    assert_eq!((job.phase(), job.cancellations()), ("Running", 0));
    job.at_time(HOUR + 60).settle_running();
    assert_eq!(
        (job.phase(), job.condition("Succeeded"), job.reason("Succeeded")),
        ("Failed", "False", "TimedOut")
    );
    assert_eq!((job.status()["job"].text(&["failureReason"]), job.is_ready()), ("TimedOut", false));
    assert_eq!((job.starts(), job.cancellations()), (1, 1));
}

#[test]
fn the_claims_timeout_wins_over_the_platforms() {
    for (own, expected) in [(json!(null), "6h"), (json!("2h30m"), "2h30m")] {
        let mut job = Rig::spark_job(json!({"timeout": own}));
        assert_eq!(
            timeout(job.configure(json!({"defaults": {"timeout": "6h"}})).start(), "run-1"),
            expected
        );
    }
}

#[test]
fn an_edit_applies_to_the_active_run() {
    let mut job = Rig::spark_running(json!({"timeout": "1h"}));
    job.edit(json!({"timeout": "3h"})).at_time(2 * HOUR);
    assert_eq!((job.phase(), job.findings()), ("Running", vec![]));
    assert_eq!(
        job.edit(json!({"timeout": "90s"})).settle_running().reason("Succeeded"),
        "TimedOut"
    );
}

#[test]
fn an_edit_that_comes_with_a_newer_cause_is_for_that_run() {
    let mut job = Rig::spark_running(json!({"timeout": "3h"}));
    job.at_time(HOUR).edit(json!({"timeout": "90s", "run": 2}));
    assert_eq!((timeout(&job, "run-1"), job.cancellations()), ("3h", 0));
    assert_eq!(timeout(job.end(Completed), "run-2"), "90s");
}

#[test]
fn a_longer_one_reaches_the_active_run_even_then() {
    let mut job = Rig::spark_running(json!({"timeout": "90m"}));
    assert_eq!(timeout(job.edit(json!({"timeout": "2h", "run": 2})), "run-1"), "2h");
}

#[test]
fn what_is_no_length_of_time_is_refused() {
    for text in ["soon", "90", "0s", "-1h", "1d", "1.5h", "30m2h", "99999999999999999999h"] {
        let mut job = Rig::spark_job(json!({"timeout": text}));
        assert_eq!(refusals(&mut job), ["invalid-field spec.timeout"], "{text}");
    }
}
