//! Looking past the end of a plan, at a run that would start later.

use jiff::Timestamp;
use serde::Serialize;

use super::run::changes_in;
use super::{Action, Change};
use crate::clock::Clock;
use crate::crossplane::Error;
use crate::function::Function;
use crate::provider::JobState;
use crate::step::has_key;
use crate::world::{MAX_ROUNDS, MAX_WAITS, World};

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
    /// Moves the world on to `time`, by which any job of the step has succeeded.
    pub(super) fn at(
        time: Timestamp,
        world: &mut World,
        name: Option<&str>,
        function: &mut Function,
    ) -> Result<Self, Error> {
        world.clock = Clock::at(time);
        if world.end_jobs(JobState::Completed, |step| step.name == name) {
            world.provide_all();
        }
        Self::now(world, name, function)
    }

    /// Moves the world on until the steps that this one follows have succeeded.
    pub(super) fn next(
        world: &mut World,
        name: Option<&str>,
        function: &mut Function,
    ) -> Result<Self, Error> {
        let mut waits = MAX_WAITS;
        for _ in 0..MAX_ROUNDS {
            let prospect = Self::now(world, name, function)?;
            if prospect.change.is_some() {
                return Ok(prospect);
            }
            if !world.move_towards_run(name, &mut waits) {
                break;
            }
            world.provide_all();
        }
        // That it waits for its leaders is no obstacle. Their own parts of the plan say why they stand still.
        Ok(Self { change: None, obstacle: world.step(name).obstacle(false).map(str::to_owned) })
    }

    /// Lets the world settle, and finds the step's first run that is submitted on the way.
    pub(super) fn now(
        world: &mut World,
        name: Option<&str>,
        function: &mut Function,
    ) -> Result<Self, Error> {
        let mut change = None;
        for _ in 0..MAX_ROUNDS {
            let reconciled = world.reconcile(function)?;
            let mut changes = changes_in(&reconciled, &world.aws).into_iter();
            change =
                change.or(changes.find(|it| it.action == Action::Submit && has_key(name, &it.key)));
            if !world.provide_all() && reconciled.is_quiet() {
                break;
            }
        }
        let step = world.step(name);
        change.iter_mut().for_each(|it| it.find_cause(step.status()));
        // While the function still waits for a time, an earlier run's end is no obstacle.
        let obstacle = step.obstacle(step.next_run_at().is_none()).filter(|_| change.is_none());
        Ok(Self { change, obstacle: obstacle.map(str::to_owned) })
    }
}
