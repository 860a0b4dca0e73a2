//! `$(date)` and `$(time)`.

use super::*;

/// A job that ticks at 02:00 in Tokyo, which is 17:00 in UTC on the day before.
fn in_tokyo(spec: Value) -> Rig {
    let own = json!({"schedule": {"timeZone": "Asia/Tokyo"}, "args": ["$(date) $(time)"]});
    scheduled("0 2 * * *", and(own, spec))
}

const FIRST_NIGHT: &str = "2024-01-02 2024-01-02T02:00:00+09:00";

#[test]
fn they_are_filled_in_three_fields_with_the_tick_in_its_zone() {
    let mut job = in_tokyo(json!({
        "submitParameters": "--name orders-$(date)",
        "sparkConf": {"spark.sales.until": "$(time)"},
    }));
    assert_eq!(arguments(job.at_time(DAY + 16 * HOUR)), [FIRST_NIGHT]);
    assert_eq!(
        job.driver(&tick_key(17 * HOUR))["sparkSubmitParameters"],
        "--name orders-2024-01-02 --conf spark.sales.until=2024-01-02T02:00:00+09:00"
    );
    assert_eq!(job.status()["job"]["time"], "2024-01-02T02:00:00+09:00");
}

#[test]
fn a_tick_that_the_clocks_push_into_the_next_day_keeps_its_date() {
    // Nuuk's clocks went from 23:00 on 30 March 2024, which is day 89, to midnight.
    let mut job = Rig::spark_job(json!({"args": ["$(date)"]}));
    job.patch(json!({"schedule": {"cron": "30 23 * * *", "timeZone": "America/Nuuk"}}));
    job.at_time(89 * DAY + 12 * HOUR)
        .at_time(90 * DAY + HOUR)
        .end(Completed)
        .at_time(91 * DAY + HOUR);
    assert_eq!(arguments(&job), ["2024-03-30", "2024-03-31"]);
}

#[test]
fn messages_name_a_tick_and_a_date_by_that_time() {
    let mut job = in_tokyo(json!({}));
    assert_says(
        job.at_time(17 * HOUR).end(Failed).message("Succeeded"),
        "2024-01-02T02:00:00+09:00",
    );

    job.edit(json!({"backfill": {"id": 1, "from": "2023-12-05", "to": "2023-12-05"}})).end(Failed);
    for part in ["2023-12-05T02:00:00+09:00", "spec.backfill.id"] {
        assert_says(job.message("Succeeded"), part);
    }
}

#[test]
fn the_mornings_rerun_gets_the_nights_date() {
    let mut job = in_tokyo(json!({}));
    job.at_time(17 * HOUR).end(Failed).at_time(DAY + HOUR);
    job.request_run(Some(&time(DAY))).end(Failed).edit(json!({"run": 1}));
    assert_eq!(arguments(&job), [FIRST_NIGHT; 3]);
}

#[test]
fn without_a_schedule_they_are_the_causes_own_time_in_utc() {
    let mut job = Rig::spark_job(json!({"args": ["$(date) $(time)"]}));
    job.at_time(DAY + 5).end(Completed).at_time(9 * DAY);
    job.request_run(Some("2024-01-04T01:00:00+09:00"));
    let expected = ["2024-01-02 2024-01-02T00:00:05Z", "2024-01-03 2024-01-03T16:00:00Z"];
    assert_eq!(arguments(&job), expected);
}

#[test]
fn a_number_keeps_the_time_at_which_it_was_first_emitted() {
    let mut job = Rig::spark_job(json!({"args": ["$(time)"]}));
    job.refuse("run-1", "ValidationException").at_time(DAY).edit(json!({"args": ["at $(time)"]}));
    assert_eq!(arguments(job.stop_refusing()), ["at 2024-01-01T00:00:00Z"]);
}

#[test]
fn neither_the_passing_days_nor_a_restore_is_an_edit_of_a_run() {
    let mut job = Rig::spark_running(json!({"args": ["$(date)"]}));
    let before = job.specs();
    for job in [restored(&job, World::back_up, DAY), job.at_time(DAY).clone()] {
        assert_eq!((job.findings(), &job.specs()), (vec![], &before));
    }
    assert_eq!(job.edit(json!({"args": ["$(time)"]})).findings(), ["Warn job-edited spec.args"]);
}

#[test]
fn a_doubled_dollar_is_one_and_other_text_is_left_alone() {
    for (written, expected) in [
        ("$(date)/$(date)", "2024-01-01/2024-01-01"),
        ("$$(date)", "$(date)"),
        ("$$(other) $(date)", "$(other) 2024-01-01"),
        (
            "$(DATE) $(other) $(date +%F) $date $$ $(date",
            "$(DATE) $(other) $(date +%F) $date $$ $(date",
        ),
    ] {
        assert_eq!(arguments(&Rig::spark_running(json!({"args": [written]}))), [expected]);
    }
}

#[test]
fn they_are_refused_where_nothing_fills_them_or_a_grant_would_follow_them() {
    let place = "s3://sales-jobs/$(date)/a.py";
    let overrides =
        json!([{"classification": "spark-defaults", "properties": {"spark.app.name": "$(time)"}}]);
    let event_log =
        json!({"spark.eventLog.enabled": true, "spark.eventLog.dir": "s3://sales-logs/$(date)/"});
    for (field, value) in [
        ("entryPoint", json!(place)),
        ("submitParameters", json!(format!("--py-files {place}"))),
        ("sparkConf", json!({"spark.jars": place})),
        ("sparkConf", event_log),
        ("configurationOverrides", json!({"applicationConfiguration": overrides})),
        ("logs", json!({"s3": "s3://sales-logs/$(date)/"})),
        ("access", json!({"read": ["s3://sales-orders/$(date)/"]})),
    ] {
        let found = refusals(&mut Rig::spark_job(json!({field: value})));
        let expected = format!("unfilled-variable spec.{field}");
        assert!(matches!(&found[..], [it] if it.starts_with(&expected)), "{field}: {found:?}");
    }
}

#[test]
fn a_dated_place_is_covered_by_its_folder_and_no_grant_changes_with_the_date() {
    let args = json!({"args": ["s3://sales-orders/daily/$(date)/"]});
    assert_eq!(in_tokyo(args.clone()).findings(), ["Warn ungranted-argument spec.args[0]"]);

    let mut job = in_tokyo(and(args, json!({"access": {"read": ["s3://sales-orders/daily/"]}})));
    let granted = job.granted();
    for day in [1, 2] {
        job.at_time(day * DAY);
        assert_eq!((&job.granted(), job.findings()), (&granted, vec![]));
        assert_eq!(job.end(Completed).starts(), day as usize);
    }
    assert_eq!(job.world.aws.accepted("CreatePolicyVersion").count(), 0);
}

#[test]
fn an_emr_container_passes_them_on_as_they_are() {
    let args = json!(["$(date)", "$$(time)"]);
    let mut job =
        Rig::job(json!({"jobParams": {"sparkEntryPointArgs": args, "passOutputUri": false}}));
    assert_eq!(arguments(job.start()), ["$(date)"]);
    assert_says(&sent(&job).to_string(), "$$(time)");
}
