//! The clock, and the runs that it brings.

use function_emr_preview::Object;
use function_emr_web::{Draft, UserStep};
use serde_json::{Value, json};

use crate::{draft, edited, from_noon, spark_job, view};

#[test]
fn a_request_is_judged_by_the_pages_time() {
    let mut draft = spark_job("run: 0");
    let annotations = "annotations: {emr.crossplane.io/run-requested-at: '2030-01-01T00:00:00Z'}";
    draft.claim = draft.claim.replace("metadata:\n", &format!("metadata:\n  {annotations}\n"));
    let at = |now: &str| view(&Draft { now: Some(now.into()), ..draft.clone() });
    let early = at("2029-12-31T23:59:59.999Z");
    assert_eq!(early["claim"]["phase"], "Scheduled");
    assert!(early["notes"].to_string().contains("starts at 2030-01-01T00:00:00Z"), "{early:#}");
    assert_eq!(at("2030-01-01T00:00:00.001Z")["claim"]["phase"], "Succeeded");
}

/// Each run's tick or else its key, and its state, from the top of the graph.
fn runs(view: &Value) -> Vec<String> {
    let runs = view.list(&["resources"]).iter().filter(|it| it["kind"] == "JobRun");
    let name = |run: &Value| run["tick"].as_str().unwrap_or(run.text(&["key"])).to_owned();
    runs.map(|run| format!("{} {}", name(run), run.text(&["state"]))).collect()
}

#[test]
fn a_nightly_job_runs_tick_after_tick_and_only_its_last_five_runs_stay() {
    let ready = from_noon(draft("nightly", &[UserStep::End]));
    assert_eq!(runs(&ready), ["2026-12-24 02:00 Waiting"]);
    assert_eq!(ready["clock"]["now"], "2026-12-23T13:00:00+01:00");
    assert_eq!(ready["clock"]["next"][1], "2026-12-24T02:00:00+01:00");

    let mut steps = vec![UserStep::End];
    (0..7).for_each(|_| steps.extend([UserStep::Wait, UserStep::End]));
    let week = from_noon(draft("nightly", &steps));
    let expected = [30, 29, 28, 27, 26].map(|day| format!("2026-12-{day} 02:00 Succeeded"));
    assert_eq!(runs(&week), expected);
    assert_eq!(week.list(&["columns"]).len(), 3);
    let newest = week.list(&["resources"]).iter().find(|it| it["kind"] == "JobRun").unwrap();
    assert!(newest.text(&["manifest"]).contains("s3://sales-marts/orders/2026-12-30/"));
}

#[test]
fn a_stream_is_not_finished_by_the_steps_and_comes_back_after_a_longer_wait_each_time() {
    let mut steps = vec![UserStep::End];
    let running = from_noon(draft("streaming", &steps));
    assert_eq!((runs(&running), &running["next"]), (vec!["run-1 Running".into()], &Value::Null));
    for time in ["12:01", "12:03"] {
        steps.push(UserStep::Fail);
        let next = &from_noon(draft("streaming", &steps))["clock"]["next"];
        assert_eq!(next[0]["label"], "Next restart");
        assert_eq!(next[1], format!("2026-12-23T{time}:00Z"));
        steps.extend([UserStep::Wait, UserStep::End]);
    }
    let expected = ["restart-2-run-1 Running", "restart-1-run-1 Failed", "run-1 Failed"];
    assert_eq!(runs(&from_noon(draft("streaming", &steps))), expected);
}

#[test]
fn the_clock_brings_timeouts_and_passes_over_runs_that_have_not_started() {
    let first = [UserStep::End, UserStep::Wait];
    let after = |more: &[UserStep]| from_noon(draft("nightly", &[&first, more].concat()));
    let late = after(&[UserStep::Next, UserStep::Advance(121)]);
    assert_eq!(runs(&late), ["2026-12-24 02:00 Failed"]);
    assert_eq!(late["clock"]["next"][0]["label"], "Next restart");

    let skipped = after(&[UserStep::SetTime("2026-12-28T03:00:00+01:00".into())]);
    assert_eq!(runs(&skipped), ["2026-12-28 02:00 Creating", "2026-12-24 02:00 Cancelled"]);

    let unready = from_noon(draft("nightly", &[UserStep::Wait, UserStep::Wait]));
    assert_eq!(runs(&unready), ["2026-12-25 02:00 Waiting"]);
}

#[test]
fn a_time_that_cannot_be_read_is_left_out_and_any_other_is_taken() {
    let at = |text: &str| from_noon(draft("nightly", &[UserStep::SetTime(text.into())]));
    let unread = at("2026-12-24 02:00");
    assert_eq!(unread["taken"], json!([]));
    assert!(unread.text(&["clock", "problem"]).contains("offset"), "{unread:#}");
    for extreme in ["0001-01-01T00:00:00Z", "9999-12-30T00:00:00Z"] {
        assert_eq!(at(extreme).list(&["taken"]).len(), 1);
    }
    assert_eq!(view(&draft("wordcount", &[]))["clock"], Value::Null);
}

#[test]
fn going_to_the_end_of_a_long_backfill_takes_one_date_at_a_time() {
    let mut draft = edited("nightly", &[UserStep::End, UserStep::End], "# backfill:", "backfill:");
    draft.claim = draft.claim.replace("2023-12-07", "2025-12-07");
    assert_eq!(runs(&from_noon(draft)), ["2023-12-02 02:00 Running", "2023-12-01 02:00 Succeeded"]);
}
