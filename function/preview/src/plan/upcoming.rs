//! The run of a SparkJob that applying it does not start.

use serde::Serialize;

use super::run::changes_in;
use super::{Action, Change, Plan};
use crate::clock::Clock;
use crate::crossplane::Error;
use crate::function::Function;
use crate::object::Object;
use crate::platform::ResolvedClaim;
use crate::world::{MAX_ROUNDS, World};

/// A run that is requested for later, or that `run: 0` keeps from starting.
#[derive(Clone, Debug, Serialize)]
pub struct Upcoming {
    /// The time of the request. Under `run: 0` there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// What would be submitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    /// Why nothing would be submitted even then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
}

impl Upcoming {
    /// Goes on from the `end` of a plan, as if the time had come or the number had been raised.
    pub(super) fn of(
        plan: &Plan,
        resolved: &ResolvedClaim,
        end: &World,
        function: &mut Function,
    ) -> Result<Option<Self>, Error> {
        if plan.blocked || !resolved.composes("SparkJob") {
            return Ok(None);
        }
        let mut world = end.clone();
        let at = plan.status.at(&["nextRunAt"]).as_str();
        let submits = plan.changes().any(|change| change.action == Action::Submit);
        if let Some(time) = at.and_then(|time| time.parse().ok()) {
            world.clock = Clock::at(time);
        } else if resolved.composite.at(&["spec", "run"]).as_f64() == Some(0.0) && !submits {
            let spent = plan.status.at(&["spent", "number"]).as_u64().unwrap_or_default();
            world.edit_spec(|spec| spec.set(&["run"], spent.saturating_add(1)));
        } else {
            return Ok(None);
        }

        let mut change = None;
        for _ in 0..MAX_ROUNDS {
            let reconciled = world.reconcile(function)?;
            let mut changes = changes_in(&reconciled, &world.aws).into_iter();
            change = change.or(changes.find(|it| it.action == Action::Submit));
            if !world.provide_all() && reconciled.is_quiet() {
                break;
            }
        }
        let composite = world.composite();
        change.iter_mut().for_each(|it| it.find_cause(composite.at(&["status"])));
        let mut unmet = ["Valid", "Provisioned", "Succeeded"].into_iter();
        // A function on a server goes by its own time, so for it the request is still to come.
        let is_due = composite.at(&["status", "nextRunAt"]).is_null();
        let unmet = unmet.find(|kind| is_due && change.is_none() && !composite.is(kind));
        let obstacle = unmet.map(|kind| composite.condition(kind).text(&["message"]).to_owned());
        Ok(Some(Self { at: at.map(str::to_owned), change, obstacle }))
    }

    /// When it starts, in a sentence.
    pub fn summary(&self) -> String {
        match (&self.at, &self.obstacle) {
            (Some(time), None) => format!("The requested run starts at {time}"),
            (Some(time), Some(_)) => format!("A run is requested for {time}, and would not start"),
            (None, None) => "Nothing starts while `spec.run` is 0".to_owned(),
            (None, Some(_)) => {
                "Nothing starts while `spec.run` is 0, nor once it is raised".to_owned()
            }
        }
    }
}
