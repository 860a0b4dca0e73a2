//! What starts a run: a higher number, or a request.

use super::*;

const IGNORED: &str =
    "Warn ignored-request metadata.annotations[emr.crossplane.io/run-requested-at]";

/// A job whose first run has ended, ten hours after it was made.
fn ended() -> Rig {
    Rig::spark_ended(json!({}), Completed).at_time(10 * HOUR).clone()
}

fn request(job: &mut Rig, seconds: i64) -> &mut Rig {
    job.request_run(Some(&time(seconds)))
}

#[test]
fn only_a_number_that_is_higher_than_any_before_starts_a_run() {
    let mut job = ended();
    for run in [json!(5), json!(2), json!(0), json!(null), json!(5), json!(6)] {
        job.edit(json!({"run": run})).complete_jobs();
    }
    assert_eq!(job.started(), ["run-1", "run-5", "run-6"]);
    assert_eq!(job.edit(json!({"run": 3})).findings(), ["Warn run-lowered spec.run"]);
}

#[test]
fn a_request_runs_once_however_often_it_is_applied() {
    let mut job = ended();
    request(&mut job, HOUR).end(Failed).request_run(None);
    request(&mut job, HOUR).request_run(Some("2024-01-01T03:00:00.5+02:00"));
    assert_eq!(job.causes(), ["Number/1 COMPLETED", "Request/2024-01-01T01:00:00Z FAILED"]);
    assert_eq!((job.started(), job.findings()), (vec!["run-1", &request_key(HOUR)], vec![]));
    assert_eq!(request(&mut job, HOUR - 1).starts(), 2);
    assert_eq!(request(&mut job, HOUR + 1).starts(), 3);
}

#[test]
fn a_request_that_is_unreadable_or_older_than_the_composite_is_ignored() {
    for text in ["now", "2024-01-01", "2024-01-01T01:00:00", "1704070800", &time(-1)] {
        let mut job = ended();
        assert_eq!(job.request_run(Some(text)).findings(), [IGNORED], "{text}");
        assert_eq!((job.starts(), job.is_ready()), (1, true));
    }
    assert_eq!(request(&mut ended(), 0).starts(), 2);
}

#[test]
fn a_misspelt_annotation_is_pointed_out() {
    for key in ["emr.crossplane.io/run-request-at", "run-requested-at"] {
        let mut job = ended();
        job.world.annotate(key, Some(&time(HOUR)));
        assert_eq!(job.settle().findings(), [IGNORED.replace(REQUESTED_AT, key)]);
        assert_eq!(job.starts(), 1);
    }
}

#[test]
fn a_future_request_is_shown_and_waits() {
    let mut job = Rig::spark_job(json!({"run": 0}));
    request(&mut job, HOUR).at_time(HOUR - 1);
    assert_eq!((job.phase(), job.status_text("nextRunAt")), ("Scheduled", &*time(HOUR)));
    assert_eq!((job.is_ready(), job.starts()), (true, 0));

    let mut withdrawn = job.clone();
    withdrawn.request_run(None).at_time(2 * HOUR);
    assert_eq!((withdrawn.starts(), withdrawn.status().get("nextRunAt")), (0, None));
    assert_eq!(job.at_time(HOUR).started(), [request_key(HOUR)]);
    assert_eq!(job.status().get("nextRunAt"), None);
}

#[test]
fn the_ttl_shrinks_as_a_request_nears() {
    for (major, usual) in [(Major::One, 60), (Major::Two, 600)] {
        let mut job = ended();
        job.world.set_major(major);
        request(&mut job, 20 * HOUR);
        for (left, ttl) in [(HOUR, usual), (50, 45), (10, 9), (1, 1)] {
            let response = respond(&job.at_time(20 * HOUR - left).request());
            assert_eq!(response.meta.unwrap().ttl.unwrap().seconds, ttl, "{major:?} {left}");
        }
    }
}

#[test]
fn a_request_without_the_time_is_in_1970_and_the_last_time_wins() {
    let mut job = ended();
    let mut asked = request(&mut job, 20 * HOUR).request();
    let is_made = |asked: &RunFunctionRequest, more: &[u8]| {
        let bytes = [&prost::Message::encode_to_vec(asked)[..], more].concat();
        let response = prost::Message::decode(call(bytes.into()).unwrap()).unwrap();
        desired(&response).contains_key(&*request_key(20 * HOUR))
    };
    let later = function_emr_core::wire::time_field(2_000_000_000);
    assert_eq!((is_made(&asked, &[]), is_made(&asked, &later)), (false, true));
    asked.now = None;
    assert!(!is_made(&asked, &[]));
}

#[test]
fn causes_that_wait_together_make_one_run_that_the_number_names() {
    let mut job = Rig::spark_running(json!({}));
    request(job.at_time(3 * HOUR).edit(json!({"run": 2})), HOUR).edit(json!({"run": 3}));
    request(&mut job, 2 * HOUR).end(Completed).end(Completed);
    assert_eq!(job.started(), ["run-1", "run-3"]);
    assert_eq!(job.status()["spent"], json!({"number": 3, "request": time(2 * HOUR)}));
}

#[test]
fn a_future_request_is_not_spent_by_an_earlier_run() {
    let mut job = ended();
    request(&mut job, 20 * HOUR).edit(json!({"run": 2})).end(Completed).at_time(20 * HOUR);
    assert_eq!(job.started(), ["run-1", "run-2", &request_key(20 * HOUR)]);
}

#[test]
fn a_clock_that_goes_back_starts_nothing_again() {
    let mut job = ended();
    request(&mut job, 5 * HOUR).end(Completed).at_time(HOUR);
    assert_eq!(job.status().get("nextRunAt"), None);
    assert_eq!(job.at_time(6 * HOUR).starts(), 2);
}

#[test]
fn the_outcome_is_unknown_as_soon_as_a_newer_cause_is_due() {
    let mut job = ended();
    assert_eq!(request(&mut job, 20 * HOUR).condition("Succeeded"), "True");
    job.patch(json!({"run": 2})).reconcile();
    assert_eq!(
        (job.condition("Succeeded"), &job.status()["job"]["cause"]),
        ("Unknown", &json!("Number/1"))
    );
}

#[test]
fn the_last_five_runs_stay_and_none_of_them_can_start_again() {
    let mut job = ended();
    for run in 2..=7 {
        job.edit(json!({"run": run})).end(Failed).world.aws.forget_jobs();
    }
    assert_eq!(job.job_runs(), ["run-3", "run-4", "run-5", "run-6", "run-7"]);
    assert_eq!(job.causes(), Vec::from_iter((3..=7).map(|run| format!("Number/{run} FAILED"))));
    assert!(job.job_runs().iter().all(|key| job.for_provider(key)["cancel"] == true));
    assert_eq!((job.status()["lastSuccessAt"].is_string(), job.cancellations()), (true, 0));
    assert_eq!(job.status()["lastSuccessAt"], ended().status()["lastSuccessAt"]);
}
