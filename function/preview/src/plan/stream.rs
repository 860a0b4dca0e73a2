//! A stream, which a plan leaves running, and what follows if it ends all the same.

use serde::Serialize;

use super::Prospect;
use super::grants::Roles;
use crate::crossplane::Error;
use crate::function::Function;
use crate::object::Object;
use crate::provider::JobState;
use crate::world::World;

/// What would follow if the stream failed as the plan ends.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stream {
    /// How long it would be until the next run. There is none if nothing restarts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_seconds: Option<u64>,
    /// The `timeout` at which it is cancelled, and so ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<String>,
    /// The next run.
    #[serde(flatten)]
    pub prospect: Prospect,
}

impl Stream {
    /// Goes on from the `end` of a plan. Also gives the roles as they are once the run has ended.
    pub(super) fn of(
        end: &World,
        name: Option<&str>,
        function: &mut Function,
    ) -> Result<Option<(Self, Roles)>, Error> {
        let mut world = end.clone();
        if !end.step(name).is_stream() || !world.end_jobs(JobState::Failed, |it| it.name == name) {
            return Ok(None);
        }
        world.provide_all();
        let mut prospect = Prospect::now(&mut world, name, function)?;
        let mut wait_seconds = prospect.change.as_ref().map(|_| 0);
        let awaited = world.step(name).awaited(world.clock.now());
        if let (None, Some(&(time, _))) = (wait_seconds, awaited.first()) {
            wait_seconds = Some(time.duration_since(world.clock.now()).unsigned_abs().as_secs());
            prospect = Prospect::at(time, &mut world, name, function)?;
        }
        let timeout = end.step(name).spec.at(&["timeout"]).as_str().map(str::to_owned);
        Ok(Some((Self { wait_seconds, timeout, prospect }, Roles::of(&world, name))))
    }

    /// What follows, in two sentences.
    pub fn summary(&self) -> String {
        let minutes = self.wait_seconds.filter(|_| self.prospect.obstacle.is_none());
        let then = match minutes.map(|seconds| seconds.div_ceil(60)) {
            None => "nothing restarts it".to_owned(),
            Some(0) => "the next run starts at once".to_owned(),
            Some(1) => "the next run starts after 1 minute".to_owned(),
            Some(minutes) => format!("the next run starts after {minutes} minutes"),
        };
        let until = self.timeout.as_ref().map(|it| format!(" until its timeout of {it}"));
        let until = until.unwrap_or_default();
        format!("The stream keeps running{until}. If it ends now, {then}")
    }
}
