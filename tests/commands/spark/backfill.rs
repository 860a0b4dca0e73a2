//! The plan of a backfill.

use serde_json::json;

use super::*;

const SOON: &str = "2024-01-01T00:30:00Z";
const WEEK: &str = "backfill: {id: 1, from: '2023-12-01', to: '2023-12-07'}";

fn nightly(more: &str) -> String {
    job(&format!("args: [$(date)]\nschedule: {{cron: 0 2 * * *, timeZone: Asia/Tokyo}}\n{more}"))
}

#[test]
fn a_thousand_dates_are_counted_and_only_the_first_is_followed() {
    let claim = nightly("backfill: {id: 1, from: '2021-01-01', to: '2023-09-27'}");
    let (plan, text) = plan_at(SOON, &claim, None);
    assert_eq!(causes(&plan), ["Backfill/1/2020-12-31T17:00:00Z"]);
    let expected = [
        "arguments: 2021-01-01\n",
        "Backfill 1 has 1000 dates, from 2021-01-01T02:00:00+09:00 to 2023-09-27T02:00:00+09:00\n",
        "1 to submit, 999 more to backfill.",
    ];
    assert_says(&text, &expected);
    assert_eq!(plan["schedule"]["change"]["cause"], "Tick/2024-01-01T17:00:00Z");
    assert!(text.lines().count() < 50, "{text}");
}

#[test]
fn dates_that_are_still_to_come_are_not_counted() {
    let claim = nightly("backfill: {id: 1, from: '2023-12-31', to: '2024-02-01'}");
    let (plan, _) = plan_at(SOON, &claim, None);
    let backfill = &plan["backfill"];
    assert_eq!(
        json!([backfill["total"], backfill["last"]]),
        json!([2, "2024-01-01T02:00:00+09:00"])
    );
}

#[test]
fn one_that_is_under_way_shows_what_failed_and_what_is_left() {
    let mut cluster = applied(&nightly(WEEK));
    end(&mut cluster, JobState::Completed);
    end(&mut cluster, JobState::Failed);

    // The third date is running, and is taken to succeed.
    let (plan, text) = plan_at(SOON, &nightly(WEEK), Some(&cluster));
    assert_eq!(causes(&plan), ["Backfill/1/2023-12-03T17:00:00Z"]);
    assert_says(&text, &["once the job has ended", "3 more will run", "Failed: 2023-12-02\n"]);
    let (observed, settings) = (export(&cluster), File::new(SETTINGS));
    let flags = ["--observed", observed.path(), "--settings", settings.path(), "--now", SOON];
    assert_says(&run(&[&["plan"], &flags[..]].concat(), "").stdout, &["3 more to backfill"]);

    for (edit, words) in [
        (String::new(), "It is removed, which leaves 4 without a run."),
        (format!("{WEEK}\nsuspend: true"), "4 more will run once the job may run again."),
    ] {
        let (plan, text) = plan_at(SOON, &nightly(&edit), Some(&cluster));
        assert_says(&text, &[words]);
        assert!(causes(&plan).is_empty() && !text.contains("to backfill"), "{text}");
    }
}

#[test]
fn one_that_has_ended_starts_nothing_under_another_range() {
    let mut cluster = applied(&nightly(WEEK));
    (0..7).for_each(|_| end(&mut cluster, JobState::Completed));
    let (plan, text) = plan_at(SOON, &nightly(&WEEK.replace("12-07", "12-09")), Some(&cluster));
    assert_eq!((causes(&plan), checks(&plan)), (vec![], vec!["ignored-backfill"]));
    assert_says(&text, &["Backfill 1 has 7 dates", "No more are to start."]);
    assert_eq!(plan_at(SOON, &nightly(""), Some(&cluster)).0.get("backfill"), None);
}

#[test]
fn a_higher_id_says_how_many_dates_it_leaves_without_a_run() {
    let retry = nightly("backfill: {id: 2, from: '2023-12-01', to: '2023-12-01'}");
    let (_, text) = plan_at(SOON, &retry, Some(&applied(&nightly(WEEK))));
    assert_says(&text, &["backfill 1 gives way, which leaves 6 of its dates without a run"]);
}

#[test]
fn dates_are_not_promised_while_no_run_can_start() {
    let role = claim("SparkRole", "etl", "access: {read: ['not a place']}");
    let job = nightly(&format!("{WEEK}\nroleRef: {{name: etl}}"));
    let output = under_settings("plan", &format!("{role}\n---\n{job}"), &["--now", SOON]);
    assert_says(&output.stdout, &["7 more will run once the job may run again."]);
}
