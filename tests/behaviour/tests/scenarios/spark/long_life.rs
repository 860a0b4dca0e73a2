//! Finished runs do not pile up. `DAYS=366` in the environment plays a year.
//!
//! An hourly job runs for 31 days. After each day, three things must equal the first day's: the
//! number of objects, the bytes of the status, and the bytes of each JobRun's annotations. Only the
//! digits of `sequence`, which counts the runs, are left out.

use super::*;

/// When Berlin's clocks show 02:00 for the second time on 27 October, which is no tick.
const REPEATED_HOUR: i64 = 300 * DAY + HOUR;

/// What a claim holds, in a form that can be compared from one day to another.
#[derive(Debug, PartialEq)]
struct Size {
    objects: usize,
    references: usize,
    /// The bytes of the status as JSON, less the digits of each run's `sequence`.
    status: usize,
    /// The same of each JobRun's annotations.
    annotations: Vec<usize>,
}

/// The length of a text, less the digits of each `sequence` in it. That counts the runs, so it alone
/// has to grow: from two digits after a day to four after a year.
fn length(json: &Value) -> usize {
    let text = json.to_string();
    let after_name =
        text.split("sequence").skip(1).map(|it| it.trim_start_matches(['\\', '"', ':']));
    text.len() - after_name.flat_map(|it| it.bytes().take_while(u8::is_ascii_digit)).count()
}

fn size(job: &Rig) -> Size {
    let annotations = |key| length(&job.resource(key)["metadata"]["annotations"]);
    Size {
        objects: job.keys().len(),
        references: job.world.composite().list(&["spec", "resourceRefs"]).len(),
        status: length(job.status()),
        annotations: job.job_runs().into_iter().map(annotations).collect(),
    }
}

#[test]
fn an_hourly_job_is_the_same_size_after_each_day_as_after_its_first() {
    let days = std::env::var("DAYS").map_or(31, |it| it.parse().unwrap());
    let mut job = hourly(json!({"schedule": {"timeZone": "Europe/Berlin"}}));
    let mut first = None;
    for day in 0..days {
        for hour in 1..=24 {
            let tick = day * DAY + hour * HOUR;
            let outcome = if hour == 22 { Failed } else { Completed };
            // Settling after each run would take three times as long.
            set_clock(&mut job, tick).reconcile();
            job.world.provide_all();
            assert_eq!(job.world.aws.end_jobs(outcome), tick != REPEATED_HOUR, "{}", time(tick));
            job.world.provide_all();
            job.reconcile();
        }
        job.settle().world.aws.forget_jobs();
        job.history.clear();
        assert_eq!(&size(&job), first.get_or_insert_with(|| size(&job)), "day {day}");
    }
    let runs = 24 * days - i64::from(days * DAY >= REPEATED_HOUR);
    assert_eq!((job.starts(), job.job_runs().len()), (runs as usize, 5));
}
