//! A wrong cron line, zone or deadline holds the claim, with a finding that shows a right one.

use super::*;

/// The message of the one finding that this value of a field of `schedule` earns.
#[track_caller]
fn refusal(field: &str, text: &str) -> String {
    let mut job = Rig::spark_job(and(
        json!({"schedule": {"cron": "@daily"}}),
        json!({"schedule": {field: text}}),
    ));
    assert_eq!(refusals(&mut job), [format!("invalid-field spec.schedule.{field}")], "{text}");
    assert_eq!(job.phase(), "Blocked");
    job.status()["findings"][0].text(&["message"]).into()
}

/// Asserts that the message shows `right` as code, and that a job takes it.
#[track_caller]
fn assert_shows(message: &str, field: &str, right: &str) {
    assert_says(message, &format!("`{right}`"));
    let job = scheduled("@daily", json!({"schedule": {field: right}}));
    assert_eq!((job.findings(), job.phase()), (vec![], "Scheduled"), "{right}");
}

#[test]
fn a_wrong_line_is_told_what_is_wrong_and_every_line_that_is_shown_is_right() {
    for (wrong, problem) in [
        ("", "is required"),
        ("0 2 * *", "needs 5 fields, and has 4"),
        ("0 0 2 * * ?", "no seconds"),
        ("60 2 * * *", "`60` is no minute"),
        ("*/0 * * * *", "`*/0` is no minute"),
        ("0,,30 2 * * *", "`0,,30` is no minute"),
        ("0 24 * * *", "`24` is no hour"),
        ("0 22-5 * * *", "`22-5` is no hour"),
        ("0 2 L * *", "`L` is no day of the month"),
        ("0 2 1 JANUARY *", "`JANUARY` is no month"),
        ("0 2 * * 7", "0 (Sunday) to 6"),
        ("0 2 * * MON#1", "`MON#1` is no day of the week"),
        ("@every 15m", "every 15 minutes"),
        ("@reboot", "is not `@hourly`"),
        ("TZ=Europe/Dublin 0 2 * * *", "move `Europe/Dublin` to `timeZone`"),
        ("CRON_TZ=UTC 0 2 * * *", "move `UTC` to `timeZone`"),
        ("0 2 30 2 *", "never fires"),
        ("0 2 31 APR,JUN *", "never fires"),
        (&format!("{}0 2 * * *", "0,".repeat(300)), "is longer than"),
    ] {
        let message = refusal("cron", wrong);
        assert_says(&message, problem);
        let quoted = message.split('`').skip(1).step_by(2).filter(|it| *it != wrong);
        let lines = Vec::from_iter(quoted.filter(|it| it.starts_with('@') || it.contains(' ')));
        assert!(!lines.is_empty(), "{message}");
        lines.iter().for_each(|line| assert_shows(&message, "cron", line));
    }
}

#[test]
fn a_day_that_is_rare_or_that_a_weekday_stands_in_for_does_fire() {
    for (cron, first) in [("0 2 29 2 *", "02-29"), ("0 2 30 2 MON", "02-05")] {
        let job = scheduled(cron, json!({}));
        assert_eq!(job.status_text("nextRunAt"), format!("2024-{first}T02:00:00Z"));
    }
}

#[test]
fn a_wrong_zone_is_shown_the_one_that_was_meant_or_else_examples() {
    for (wrong, right) in [
        ("Europe/Dublim", "Europe/Dublin"),
        ("America/New York", "America/New_York"),
        ("Tokyo", "Asia/Tokyo"),
        ("Asia/London", "Europe/London"),
        ("UTC+2", "America/New_York"),
        ("+02:00", "UTC"),
        ("Local", "UTC"),
    ] {
        let message = refusal("timeZone", wrong);
        assert_says(&message, &format!("`{wrong}` is not a time zone"));
        assert_shows(&message, "timeZone", right);
    }
}

#[test]
fn an_abbreviation_is_not_taken_for_a_misspelt_city() {
    for wrong in ["CEST", "EDT", "PST", "BST", "AEST", "IST"] {
        assert_says(&refusal("timeZone", wrong), "`Europe/Dublin`, `America/New_York` or `UTC`");
    }
}

#[test]
fn a_deadline_is_a_length_of_time_of_at_least_ten_seconds() {
    for wrong in ["9s", "0s", "600", "soon"] {
        let message = refusal("startingDeadline", wrong);
        assert_shows(&message, "startingDeadline", message.rsplit('`').nth(1).unwrap());
    }
    assert_eq!(hourly(json!({"schedule": {"startingDeadline": "10s"}})).findings(), NOTHING);
}
