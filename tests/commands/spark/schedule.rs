//! The plan of a job that has a schedule.

use function_emr_preview::Timestamp;
use serde_json::json;

use super::*;

const NOON: &str = "2024-01-01T12:00:00Z";

fn nightly(more: &str) -> String {
    job(&format!("args: [--date, $(date)]\nschedule: {{cron: 0 2 * * *}}\n{more}"))
}

#[test]
fn the_next_three_ticks_are_in_the_jobs_zone_with_the_arguments_of_the_first() {
    let claim = job("\
args: [--date, $(date), 'at $(time)', --password, hunter2]
sparkConf: {spark.day: $(date), spark.other: x}
schedule: {cron: 30 2 * * *, timeZone: America/New_York}");
    // New York's clocks skip 02:30 on 8 March.
    let (plan, text) = plan_at("2026-03-07T03:00:00Z", &claim, None);
    let ticks =
        ["2026-03-07T02:30:00-05:00", "2026-03-08T03:00:00-04:00", "2026-03-09T02:30:00-04:00"];
    assert_eq!(plan["schedule"]["ticks"], json!(ticks));
    assert_eq!(plan["schedule"]["change"]["cause"], "Tick/2026-03-07T07:30:00Z");
    assert_eq!((causes(&plan), plan.get("upcoming")), (vec![], None));
    let expected = [
        "The schedule `30 2 * * *` in America/New_York starts a run at each tick\n",
        &format!("next ticks: {}\n", ticks.join(", ")),
        "arguments: --date 2026-03-07 \"at 2026-03-07T02:30:00-05:00\" --password [hidden]\n",
        "parameters with its date: spark.day=2026-03-07\n",
        "The claim is then in the phase Scheduled.",
    ];
    assert_says(&text, &expected);
    assert!(!plan.to_string().contains("hunter2"), "{plan:#}");
}

#[test]
fn without_the_flag_the_ticks_are_the_next_from_the_present() {
    let before = Timestamp::now();
    let (_, plan) = last_plan(&job("schedule: {cron: '* * * * *'}"), &[]);
    let first: Timestamp = plan["schedule"]["ticks"][0].text(&[]).parse().unwrap();
    assert!(before < first && first.as_second() <= Timestamp::now().as_second() + 60, "{first}");
}

#[test]
fn a_number_runs_at_once_for_the_latest_tick_and_no_tick_follows_it() {
    let claim = job("run: 1\nargs: [$(time)]\nschedule: {cron: '* * * * *'}");
    let (plan, text) = plan_at("2024-01-01T11:59:59Z", &claim, None);
    assert_eq!(causes(&plan), ["Number/1"]);
    assert_says(&text, &["arguments: 2024-01-01T11:59:00Z\n", "arguments: 2024-01-01T12:00:00Z\n"]);
}

#[test]
fn a_schedule_that_starts_nothing_says_why() {
    for (claim, state, words) in [
        (job("schedule: {cron: 0 2 * * *, paused: true}"), "paused", "is paused"),
        (nightly("suspend: true"), "suspended", "while `spec.suspend` is true"),
        (nightly("submitParameters: --name 'open"), "blocked", "while the claim is blocked"),
    ] {
        let (plan, text) = plan_at(NOON, &claim, None);
        assert_eq!(plan["schedule"]["state"], state, "{text}");
        assert_says(&text, &[words, "next ticks: 2024-01-02T02:00:00Z, "]);
        assert!(!text.contains("would run"), "{text}");
    }
    let (plan, text) = plan_at(NOON, &job("schedule: {cron: 0 0 30 2 *}"), None);
    assert_eq!((plan.get("schedule"), &plan["blocked"]), (None, &json!(true)));
    assert_says(&text, &["error[invalid-field] spec.schedule.cron at <stdin>:8:"]);
}

#[test]
fn what_would_keep_the_first_run_from_starting_is_shown() {
    let role = claim("SparkRole", "shared", "access: {read: ['s3://hr-payroll/']}");
    let claims = format!("{role}---\n{}", nightly("roleRef: {name: shared}"));
    let (plan, text) = plan_at(NOON, &claims, None);
    assert_eq!(plan["schedule"].get("change"), None);
    assert_says(plan.text(&["schedule", "obstacle"]), &["shared"]);
    assert_says(&text, &["would start no run yet\n  next ticks: "]);
}

#[test]
fn a_request_is_shown_beside_the_ticks_whichever_comes_first() {
    for request in ["2024-01-01T13:00:00Z", "2024-01-05T13:00:00Z"] {
        let annotation =
            format!("annotations: {{emr.crossplane.io/run-requested-at: '{request}'}}");
        let claim = nightly("").replace("  namespace:", &format!("  {annotation}\n  namespace:"));
        let (plan, _) = plan_at(NOON, &claim, None);
        assert_eq!(plan["upcoming"]["change"]["cause"], format!("Request/{request}"));
        assert_eq!(plan["schedule"]["change"]["cause"], "Tick/2024-01-02T02:00:00Z");
    }
}

#[test]
fn in_a_cluster_an_edit_starts_nothing_and_shows_in_the_next_run() {
    let mut cluster = applied(&nightly(""));
    go_to(&mut cluster, "2024-01-01T02:00:00Z");

    let (same, text) = plan_at(NOON, &nightly(""), Some(&cluster));
    assert_eq!((&same["waves"], &same["findings"]), (&json!([]), &json!([])), "{text}");
    assert_says(&text, &["arguments: --date 2024-01-02\n"]);
    assert!(!text.contains("taken back"), "{text}");

    // 09:00 has passed today, and gets no run.
    let edited = nightly("").replace("0 2 *", "0 9 *").replace("--date", "--day");
    let (plan, text) = plan_at(NOON, &edited, Some(&cluster));
    assert_eq!(plan["waves"], json!([]));
    let taken_back = "the next run was to start at 2024-01-02T02:00:00Z, and that is taken back";
    assert_says(&text, &["next ticks: 2024-01-02T09:00:00Z, ", "--day 2024-01-02\n", taken_back]);

    let (removed, text) = plan_at(NOON, &job("args: [--date, $(date)]"), Some(&cluster));
    assert_eq!((causes(&removed), removed.get("schedule")), (vec![], None));
    assert_says(&text, &[taken_back]);
}

#[test]
fn of_the_ticks_that_are_overdue_the_latest_follows_the_active_run() {
    let mut cluster = applied(&nightly(""));
    go_to(&mut cluster, "2024-01-01T02:00:00Z");
    let (plan, _) = plan_at("2024-01-09T12:00:00Z", &nightly(""), Some(&cluster));
    assert_eq!(causes(&plan), ["Tick/2024-01-09T02:00:00Z"]);
    assert_eq!(plan["waves"][0]["afterJobEnds"], true);
    assert_eq!(plan["schedule"]["ticks"][0], "2024-01-10T02:00:00Z");
}

#[test]
fn a_tick_that_has_had_its_run_is_not_among_the_next() {
    let mut cluster = applied(&nightly(""));
    go_to(&mut cluster, "2024-01-03T02:00:00Z");
    end(&mut cluster, JobState::Completed);
    let (plan, _) = plan_at(NOON, &nightly(""), Some(&cluster));
    let ticks = ["02", "04", "05"].map(|day| format!("2024-01-{day}T02:00:00Z"));
    assert_eq!(plan["schedule"]["ticks"], json!(ticks));
}

#[test]
fn a_restart_that_waits_is_shown_with_the_date_that_it_retries() {
    let claim = nightly("restartPolicy: OnFailure");
    let mut cluster = applied(&claim);
    go_to(&mut cluster, "2024-01-01T02:00:00Z");
    end(&mut cluster, JobState::Failed);
    let restart = "Restart/1/Tick/2024-01-01T02:00:00Z";

    let (waiting, text) = plan_at("2024-01-01T02:00:30Z", &claim, Some(&cluster));
    assert_eq!(waiting["upcoming"]["change"]["cause"], restart);
    assert_eq!(waiting["schedule"]["change"]["cause"], "Tick/2024-01-02T02:00:00Z");
    assert_says(&text, &["The run is restarted at 2024-01-01T02:01:00Z\n", "--date 2024-01-01\n"]);

    assert_eq!(causes(&plan_at(NOON, &claim, Some(&cluster)).0), [restart]);
    let (never, _) = plan_at("2024-01-01T02:00:30Z", &nightly(""), Some(&cluster));
    assert_eq!((causes(&never), never.get("upcoming")), (vec![], None));
}
