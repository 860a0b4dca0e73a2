//! What the SparkJob steps of the selected composite say of their runs to come.

use function_emr_core::api::RUN_REQUESTED_AT;
use function_emr_core::schedule::Schedule;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::state::World;
use crate::clock::Clock;
use crate::object::Object;
use crate::provider::JobState;
use crate::step::{Step, has_key};

/// How often the clock is moved for the sake of one run. A step whose leaders have schedules that
/// never meet would wait for ever.
pub(crate) const MAX_WAITS: usize = 8;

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
    /// The `schedule` of the step without a name, if that can be read.
    pub fn schedule(&self) -> Option<Schedule> {
        self.step(None).schedule()
    }

    /// Whether the step without a name is a stream, whose run is not meant to end.
    pub fn is_stream(&self) -> bool {
        self.step(None).is_stream()
    }

    /// What is to come for any step, the earliest first.
    pub fn awaited(&self) -> Vec<(Timestamp, Awaited)> {
        let mut all: Vec<_> = self.steps().flat_map(|it| it.awaited(self.clock.now())).collect();
        all.sort_by_key(|(time, _)| *time);
        all
    }

    /// Ends the jobs of the steps that `ends` picks. Returns whether there was one.
    pub(crate) fn end_jobs(&mut self, outcome: JobState, ends: impl Fn(Step<'_>) -> bool) -> bool {
        let staying = self.steps().filter(|step| !ends(*step));
        let staying: Vec<_> = staying.map(|step| step.name.map(str::to_owned)).collect();
        let stays = |key: &str| staying.iter().any(|name| has_key(name.as_deref(), key));
        self.aws.end_jobs_under(outcome, |key| !stays(key))
    }

    /// Does the next thing that a new run of a step may wait for: jobs succeed, or else the clock
    /// goes on, which uses up one of `waits`. Returns whether there was anything.
    pub(crate) fn move_towards_run(&mut self, name: Option<&str>, waits: &mut usize) -> bool {
        if self.end_jobs(JobState::Completed, |step| !step.is_stream()) {
            return true;
        }
        let (mut line, mut times) = (vec![name], Vec::new());
        // A leader stands before the steps that follow it.
        for step in Vec::from_iter(self.steps()).into_iter().rev() {
            if line.contains(&step.name) {
                line.extend(step.after().map(Some));
                times.extend(step.awaited(self.clock.now()).first().map(|(time, _)| *time));
            }
        }
        let Some(time) = times.into_iter().max().filter(|_| *waits > 0) else { return false };
        (self.clock, *waits) = (Clock::at(time), *waits - 1);
        true
    }
}

impl<'a> Step<'a> {
    pub(crate) fn schedule(self) -> Option<Schedule> {
        let (cron, zone) = cron_and_zone(self.spec.at(&["schedule"]));
        Schedule::new(cron, zone)
    }

    pub(crate) fn is_stream(self) -> bool {
        self.spec.text(&["restartPolicy"]) == "Always"
    }

    /// What is to come after `now`, the earliest first.
    pub(crate) fn awaited(self, now: Timestamp) -> Vec<(Timestamp, Awaited)> {
        let (composite, status) = (self.composite, self.status());
        let announced = time_in(status.at(&["announced", "tick"]));
        // An announced tick stays while it waits, as for a run to end.
        let tick = match announced {
            Some(past) if past <= now => self.schedule().and_then(|it| it.after(now)),
            other => other,
        };
        let request = time_in(composite.at(&["metadata", "annotations", RUN_REQUESTED_AT]));
        let restart = self.next_run_at().filter(|it| ![announced, request].contains(&Some(*it)));
        let spent = time_in(status.at(&["spent", "request"]));
        let made = time_in(composite.at(&["metadata", "creationTimestamp"]));
        let is_heeded = request > spent && request >= made && self.next_run_at().is_some();
        let request = request.filter(|_| is_heeded && self.after().next().is_none());
        let all = [(request, Awaited::Request), (tick, Awaited::Tick), (restart, Awaited::Restart)];
        let all = all.into_iter().filter_map(|(time, what)| Some((time?, what)));
        let mut all: Vec<_> = all.filter(|(time, _)| *time > now).collect();
        all.sort_by_key(|(time, _)| *time);
        all
    }

    pub(crate) fn next_run_at(self) -> Option<Timestamp> {
        time_in(self.status().at(&["nextRunAt"]))
    }

    /// The message of its first condition that is not true, which may be `Succeeded` if `by_outcome`.
    pub(crate) fn obstacle(self, by_outcome: bool) -> Option<&'a str> {
        let kinds = ["Valid", "Provisioned"].into_iter().chain(by_outcome.then_some("Succeeded"));
        let unmet = kinds.map(|kind| self.condition(kind)).find(|it| it.at(&["status"]) != "True");
        unmet.map(|condition| condition.text(&["message"]))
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
