//! The ticks of schedules, for the test that compares them with those of Kubernetes' cron library.

use std::iter::successors;

use anyhow::Result;
use function_emr_core::schedule::Schedule;
use function_emr_preview::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// A schedule and a span of time, in seconds since 1970.
#[derive(Debug, Deserialize)]
pub struct Question {
    cron: String,
    zone: String,
    after: i64,
    until: i64,
}

/// The ticks in that span.
#[derive(Debug, Serialize)]
pub struct Answer {
    /// From the span's start, each found as the first after the one before.
    forwards: Vec<i64>,
    /// From its end, each found as the last before the one after.
    backwards: Vec<i64>,
    /// `$(date)` and `$(time)` of the first.
    variables: Option<[String; 2]>,
}

/// The answer to a question, or `None` if the function refuses its line or its zone.
pub fn answer(asked: &Question) -> Result<Option<Answer>> {
    let after = Timestamp::from_second(asked.after)?;
    let until = Timestamp::from_second(asked.until)?;
    let Some(schedule) = Schedule::new(&asked.cron, &asked.zone) else { return Ok(None) };

    let first = schedule.after(after).filter(|tick| *tick <= until);
    let forwards = successors(first, |tick| schedule.after(*tick));
    let backwards = successors(schedule.at_or_before(until), |tick| {
        schedule.at_or_before(tick.checked_sub(SignedDuration::from_secs(1)).ok()?)
    });
    let time = first.map(|tick| schedule.run_time(tick));
    Ok(Some(Answer {
        forwards: forwards.take_while(|tick| *tick <= until).map(Timestamp::as_second).collect(),
        backwards: backwards.take_while(|tick| *tick > after).map(Timestamp::as_second).collect(),
        variables: time.map(|time| [time.date().to_string(), time.to_string()]),
    }))
}
