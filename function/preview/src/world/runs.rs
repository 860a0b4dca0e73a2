//! What the selected SparkJob says of its runs to come.

use function_emr_core::api::RUN_REQUESTED_AT;
use function_emr_core::schedule::Schedule;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::state::World;
use crate::clock::Clock;
use crate::object::Object;

/// What a SparkJob waits for the clock to bring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Awaited {
    /// The next tick of its schedule.
    Tick,
    /// The time in its annotation.
    Request,
    /// The end of the wait after a run.
    Restart,
}

impl World {
    /// Its `spec.schedule`, if that can be read.
    pub fn schedule(&self) -> Option<Schedule> {
        let (cron, zone) = cron_and_zone(self.composite().at(&["spec", "schedule"]));
        Schedule::new(cron, zone)
    }

    /// Whether it is a stream, whose run is not meant to end.
    pub fn is_stream(&self) -> bool {
        self.composite().text(&["spec", "restartPolicy"]) == "Always"
    }

    /// What is to come, the earliest first.
    pub fn awaited(&self) -> Vec<(Timestamp, Awaited)> {
        let (composite, now) = (self.composite(), self.clock.now());
        let announced = time_in(composite.at(&["status", "announced", "tick"]));
        // An announced tick stays while it waits, as for a run to end.
        let tick = match announced {
            Some(past) if past <= now => self.schedule().and_then(|it| it.after(now)),
            other => other,
        };
        let request = time_in(composite.at(&["metadata", "annotations", RUN_REQUESTED_AT]));
        let restart = self.next_run_at().filter(|it| ![announced, request].contains(&Some(*it)));
        let spent = time_in(composite.at(&["status", "spent", "request"]));
        let made = time_in(composite.at(&["metadata", "creationTimestamp"]));
        let is_heeded = request > spent && request >= made && self.next_run_at().is_some();
        let request = request.filter(|_| is_heeded);
        let all = [(request, Awaited::Request), (tick, Awaited::Tick), (restart, Awaited::Restart)];
        let all = all.into_iter().filter_map(|(time, what)| Some((time?, what)));
        let mut all: Vec<_> = all.filter(|(time, _)| *time > now).collect();
        all.sort_by_key(|(time, _)| *time);
        all
    }

    pub(crate) fn next_run_at(&self) -> Option<Timestamp> {
        time_in(self.composite().at(&["status", "nextRunAt"]))
    }
}

/// A schedule's line and the name of its zone.
pub(crate) fn cron_and_zone(schedule: &Value) -> (&str, &str) {
    let zone = Some(schedule.text(&["timeZone"]).trim()).filter(|zone| !zone.is_empty());
    (schedule.text(&["cron"]).trim(), zone.unwrap_or("UTC"))
}

/// A time in RFC 3339, in whole seconds.
pub(crate) fn time_in(value: &Value) -> Option<Timestamp> {
    Some(Clock::at(value.as_str()?.trim().parse().ok()?).now())
}
