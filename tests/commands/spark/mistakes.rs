//! Mistakes that come with a job from another scheduler.

use super::*;

const SOON: &str = "2024-01-01T00:30:00Z";
const WEEK: &str = "backfill: {id: 1, from: '2023-12-01', to: '2023-12-07'}";

#[test]
fn fields_that_would_have_no_effect_are_warned_of() {
    for (spec, field) in [
        (format!("schedule: {{cron: '@daily'}}\n{WEEK}"), "spec.backfill"),
        ("schedule: {cron: '*/90 * * * *'}".into(), "spec.schedule.cron"),
        ("backoffLimit: 5".into(), "spec.backoffLimit"),
    ] {
        let (plan, _) = plan_at(SOON, &job(&spec), None);
        assert_eq!(
            (checks(&plan), plan["findings"][0].text(&["field"])),
            (vec!["ignored-field"], field)
        );
    }
}

#[test]
fn a_shells_date_is_warned_of_unless_it_is_escaped() {
    let checks_of = |argument| {
        let (plan, _) = plan_at(SOON, &job(&format!("args: ['{argument}']")), None);
        checks(&plan).join(" ")
    };
    assert_eq!(["$(date +%F)", "d=$(date-1)"].map(checks_of), ["placeholder"; 2]);
    assert_eq!(["$$(date +%F)", "$(DATE)", "$(dates)"].map(checks_of), [""; 3]);
}

#[test]
fn a_cron_jobs_suspend_is_not_taken_for_ours() {
    let output = under_settings("plan", &job("schedule: {cron: '@daily', suspend: true}"), &[]);
    assert_says(&(output.stdout + &output.stderr), &["did you mean `paused`?"]);
}
