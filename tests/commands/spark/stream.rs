//! The plan of a stream.

use serde_json::json;

use super::*;

const SOON: &str = "2024-01-01T00:00:30Z";

fn stream(more: &str) -> String {
    job(&format!("restartPolicy: Always\n{more}"))
}

#[test]
fn a_stream_is_left_running_and_the_plan_says_when_it_would_come_back() {
    let (plan, text) = plan_at(SOON, &stream(""), None);
    assert_eq!((causes(&plan), plan["status"].text(&["phase"])), (vec!["Number/1"], "Running"));
    assert_eq!(plan["stream"]["waitSeconds"], 60);
    assert_eq!(plan["stream"]["change"]["cause"], "Restart/1/Number/1");
    assert_says(&text, &["the next run starts after 1 minute\n", "is then in the phase Running."]);
}

#[test]
fn the_wait_is_that_of_the_observed_run() {
    let mut cluster = applied(&stream(""));
    end(&mut cluster, JobState::Failed);
    let (waiting, text) = plan_at(SOON, &stream(""), Some(&cluster));
    assert_eq!((causes(&waiting), waiting.get("stream")), (vec![], None));
    assert_says(&text, &["The run is restarted at 2024-01-01T00:01:00Z\n  would run restart-1-"]);

    go_to(&mut cluster, "2024-01-01T00:01:00Z");
    for (now, seconds) in [("2024-01-01T00:02:00Z", 120), ("2024-01-01T00:11:00Z", 60)] {
        let (plan, _) = plan_at(now, &stream(""), Some(&cluster));
        assert_eq!((&plan["waves"], &plan["stream"]["waitSeconds"]), (&json!([]), &json!(seconds)));
    }
}

#[test]
fn a_redeploy_cancels_before_it_submits_unless_the_policy_forbids_that() {
    let cluster = applied(&stream(""));
    let (plan, _) = plan_at(SOON, &stream("run: 2"), Some(&cluster));
    let changes = plan.list(&["waves"]).iter().map(|wave| wave["changes"][0].text(&["action"]));
    assert_eq!(Vec::from_iter(changes), ["cancel", "submit"]);

    let (plan, text) = plan_at(SOON, &stream("run: 2\nconcurrencyPolicy: Forbid"), Some(&cluster));
    assert_eq!(plan["waves"], json!([]));
    assert_says(&text, &["the next run starts at once\n  Its cause is Number/2."]);
}

#[test]
fn a_run_that_was_not_submitted_as_a_stream_is_not_promised_a_restart() {
    let (plan, text) = plan_at(SOON, &stream(""), Some(&applied(&job(""))));
    assert_eq!(plan["stream"].get("waitSeconds"), None);
    assert_says(&text, &["nothing restarts it\n", "Raise `spec.run`"]);
}

#[test]
fn a_grant_that_the_stream_keeps_is_said_to_last_until_it_ends() {
    let checkpoint = "sparkConf: {spark.sql.streaming.checkpointLocation: 's3://sales-lake/old/'}";
    let (plan, _) = plan_at(SOON, &stream(""), Some(&applied(&stream(checkpoint))));
    let kept = plan.list(&["grants"]).iter().filter(|grant| grant["untilJobEnds"] == true);
    assert_eq!(Vec::from_iter(kept.map(|it| it.text(&["resource"]))), ["s3://sales-lake/old/"]);
}

#[test]
fn a_stream_with_a_timeout_is_said_to_run_only_until_then() {
    let (_, text) = plan_at(SOON, &stream("timeout: 2h"), None);
    assert_says(&text, &["The stream keeps running until its timeout of 2h."]);
}

#[test]
fn a_stream_does_not_end_because_the_claim_stops_being_one() {
    for edit in ["run: 2", "schedule: {cron: '@daily'}"] {
        let (plan, text) = plan_at(SOON, &job(edit), Some(&applied(&stream(""))));
        assert_eq!((causes(&plan), plan["status"].text(&["phase"])), (vec![], "Running"));
        assert_eq!(checks(&plan), ["job-edited"]);
        assert_says(&text, &["was submitted as a stream"]);
    }
}

#[test]
fn a_checkpoint_that_moves_with_the_date_is_warned_of() {
    let conf = "sparkConf: {spark.sql.streaming.checkpointLocation: 's3://sales-lake/c/$(date)/'}";
    let claim = stream(&format!("{conf}\naccess: {{write: ['s3://sales-lake/c/']}}"));
    assert_eq!(checks(&plan_at(SOON, &claim, None).0), ["spark-conf"]);
}
