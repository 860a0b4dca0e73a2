//! The run of a SparkJob that applying it does not start, other than a tick's.

use serde::Serialize;

use super::Prospect;
use crate::crossplane::Error;
use crate::function::Function;
use crate::object::Object;
use crate::step::has_key;
use crate::world::{Awaited, World};

/// A run that is requested for later, a restart that waits, or a run that `run: 0` keeps from starting.
#[derive(Clone, Debug, Serialize)]
pub struct Upcoming {
    /// Its time. Under `run: 0` there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// What comes at that time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaits: Option<Awaited>,
    /// What would happen then.
    #[serde(flatten)]
    pub prospect: Prospect,
}

impl Upcoming {
    /// Goes on from the `end` of a plan, as if the time had come or the number had been raised.
    /// `submits` says whether the plan's waves have a run of the step.
    pub(super) fn of(
        submits: bool,
        end: &World,
        name: Option<&str>,
        function: &mut Function,
    ) -> Result<Option<Self>, Error> {
        let (mut world, step) = (end.clone(), end.step(name));
        let (spec, mut jobs) = (step.spec, end.aws.jobs.values());
        let awaited =
            step.awaited(end.clock.now()).into_iter().find(|(_, what)| *what != Awaited::Tick);
        let is_idle = spec.at(&["run"]).as_f64() == Some(0.0)
            && spec.at(&["schedule"]).is_null()
            && !submits
            && !jobs.any(|job| !job.state.has_ended() && has_key(name, job.object.key()));
        let prospect = match awaited {
            Some((time, _)) => Prospect::at(time, &mut world, name, function)?,
            None if is_idle => {
                let spent = step.status().at(&["spent", "number"]).as_u64().unwrap_or_default();
                world.set_in_spec(name, "run", spent.saturating_add(1).into());
                Prospect::now(&mut world, name, function)?
            }
            None => return Ok(None),
        };
        let (at, awaits) = awaited.map(|(time, what)| (time.to_string(), what)).unzip();
        Ok(Some(Self { at, awaits, prospect }))
    }

    /// When it starts, in a sentence.
    pub fn summary(&self) -> String {
        let is_restart = self.awaits == Some(Awaited::Restart);
        match (&self.at, self.prospect.obstacle.is_some()) {
            (Some(time), false) if is_restart => format!("The run is restarted at {time}"),
            (Some(time), true) if is_restart => {
                format!("A restart is due at {time}, and would not start")
            }
            (Some(time), false) => format!("The requested run starts at {time}"),
            (Some(time), true) => format!("A run is requested for {time}, and would not start"),
            (None, false) => "Nothing starts while `spec.run` is 0".to_owned(),
            (None, true) => {
                "Nothing starts while `spec.run` is 0, nor once it is raised".to_owned()
            }
        }
    }
}
