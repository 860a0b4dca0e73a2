//! Looking past the end of a plan, at a run that would start later.

use jiff::Timestamp;
use serde::Serialize;

use super::run::changes_in;
use super::{Action, Change};
use crate::clock::Clock;
use crate::crossplane::Error;
use crate::function::Function;
use crate::object::Object;
use crate::provider::JobState;
use crate::world::{MAX_ROUNDS, World};

/// What a later moment would bring. It has neither field if the function goes by a time of its own,
/// as one on a server does.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Prospect {
    /// What would be submitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    /// Why nothing would be submitted even then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
}

impl Prospect {
    /// Moves the world on to `time`, by which any job has succeeded.
    pub(super) fn at(
        time: Timestamp,
        world: &mut World,
        function: &mut Function,
    ) -> Result<Self, Error> {
        world.clock = Clock::at(time);
        if world.aws.end_jobs(JobState::Completed) {
            world.provide_all();
        }
        Self::now(world, function)
    }

    /// Lets the world settle, and finds the first run that is submitted on the way.
    pub(super) fn now(world: &mut World, function: &mut Function) -> Result<Self, Error> {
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
        // While the function still waits for a time, an earlier run's end is no obstacle.
        let waits = world.next_run_at().is_some();
        let kinds = ["Valid", "Provisioned"].into_iter().chain((!waits).then_some("Succeeded"));
        let unmet = kinds.filter(|_| change.is_none()).find(|kind| !composite.is(kind));
        let obstacle = unmet.map(|kind| composite.condition(kind).text(&["message"]).to_owned());
        Ok(Self { change, obstacle })
    }
}
