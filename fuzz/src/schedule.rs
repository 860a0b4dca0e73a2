//! Cron lines and zones: a schedule that is accepted fires, and has the same ticks in both directions.

use function_emr_core::schedule::Schedule;

/// The input is a cron line, a zone and a time, each on a line of its own.
pub fn check(input: &str) {
    let mut lines = input.lines();
    let (cron, zone) = (lines.next().unwrap_or_default(), lines.next().unwrap_or("UTC"));
    let Some(schedule) = Schedule::new(cron, zone) else { return };
    assert!(schedule.after(Default::default()).is_some(), "it never fires");

    let time = lines.next().and_then(|it| it.parse().ok()).unwrap_or_default();
    let (last, next) = (schedule.at_or_before(time), schedule.after(time));
    if let Some(next) = next {
        assert!(next > time);
        assert_eq!(schedule.at_or_before(next), Some(next));
    }
    if let Some(last) = last {
        assert!(last <= time);
        assert_eq!(schedule.after(last), next);
    }
}
