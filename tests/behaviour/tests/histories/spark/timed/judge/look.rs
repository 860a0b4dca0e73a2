//! What the user had asked for, as one reconcile was shown it.

use function_emr_behaviour::Value;
use function_emr_preview::crossplane::Reconciled;

use super::run::Cause;
use crate::promises::is_held;
use crate::spark::causes::requested_at;
use crate::spark::timed::line::Line;

pub struct Look<'a> {
    pub reconciled: &'a Reconciled,
    pub spec: &'a Value,
    pub line: Option<Line>,
    /// The time by the function's clock.
    pub now: i64,
    /// Whether it was shown the composite as the API server had it.
    pub is_fresh: bool,
    pub is_held: bool,
    pub is_suspended: bool,
}

impl<'a> Look<'a> {
    pub fn new(reconciled: &'a Reconciled, now: i64, is_fresh: bool) -> Self {
        let spec = &reconciled.composite["spec"];
        Self {
            reconciled,
            spec,
            line: Line::of(spec),
            now,
            is_fresh,
            is_held: reconciled.outcome.conditions.iter().any(is_held),
            is_suspended: spec["suspend"] == true,
        }
    }

    pub fn job_run(&self, key: &str) -> Option<&'a Value> {
        self.reconciled.observed.get(key).map(|it| &**it)
    }

    pub fn replaces(&self) -> bool {
        let stated = self.spec["concurrencyPolicy"].as_str();
        stated.map_or(self.spec["restartPolicy"] == "Always", |it| it == "Replace")
    }

    /// The number and the request whose time has come, spent or not.
    pub fn by_hand(&self, had_schedule: bool) -> Vec<Cause> {
        let number = self.spec["run"].as_i64().unwrap_or(i64::from(!had_schedule));
        let request = requested_at(&self.reconciled.composite).map(|it| it.as_second());
        let request = request.filter(|time| *time <= self.now).map(Cause::Request);
        (number > 0).then_some(Cause::Number(number)).into_iter().chain(request).collect()
    }

    /// What `$(time)` is for a cause at this time.
    pub fn time_of(&self, time: i64) -> String {
        let line = self.line.unwrap_or(Line::UTC);
        line.time(line.at_or_before(time))
    }
}
