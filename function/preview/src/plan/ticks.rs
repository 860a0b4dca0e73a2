//! The next ticks of a SparkJob's schedule, and the run of the first.

use function_emr_core::api::SpentCauses;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Prospect;
use crate::crossplane::Error;
use crate::function::Function;
use crate::object::Object;
use crate::step::Step;
use crate::world::{Awaited, World, cron_and_zone, time_in};

const SHOWN: usize = 3;

/// A schedule, from the end of the plan on.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ticks {
    /// Its line.
    pub cron: String,
    /// Its zone.
    pub time_zone: String,
    /// Whether its ticks start runs.
    pub state: ScheduleState,
    /// The next three, each as `$(time)` would be.
    pub ticks: Vec<String>,
    /// What the first would bring, if the schedule is active.
    #[serde(flatten)]
    pub prospect: Prospect,
}

/// Whether a schedule's ticks start runs, or what keeps them from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ScheduleState {
    /// They do.
    Active,
    /// `spec.schedule.paused`.
    Paused,
    /// `spec.suspend`.
    Suspended,
    /// A finding holds the claim.
    Blocked,
}

impl Ticks {
    /// Goes on from the `end` of a plan, as if the first tick had come.
    pub(super) fn of(
        is_blocked: bool,
        end: &World,
        name: Option<&str>,
        function: &mut Function,
    ) -> Result<Option<Self>, Error> {
        let step = end.step(name);
        let Some(schedule) = step.schedule() else { return Ok(None) };
        let spec = step.spec;
        let state = match (spec.at(&["suspend"]) == true, spec.at(&["schedule", "paused"]) == true)
        {
            (true, _) => ScheduleState::Suspended,
            (_, true) => ScheduleState::Paused,
            _ if is_blocked => ScheduleState::Blocked,
            _ => ScheduleState::Active,
        };
        let spent = SpentCauses::deserialize(step.status().at(&["spent"])).unwrap_or_default();
        let after = |time: &Timestamp| spent.next_tick(&schedule, *time);
        let awaited = step.awaited(end.clock.now());
        let announced = awaited.iter().find(|(_, what)| *what == Awaited::Tick);
        let first = announced.map(|(time, _)| *time).or_else(|| after(&end.clock.now()));
        let mut prospect = Prospect::default();
        if let Some(tick) = first.filter(|_| state == ScheduleState::Active) {
            let mut world = end.clone();
            let earlier = awaited.iter().map(|(time, _)| *time).filter(|time| *time < tick);
            for time in earlier.chain([tick]) {
                prospect = Prospect::at(time, &mut world, name, function)?;
            }
        }
        let ticks = std::iter::successors(first, after).take(SHOWN);
        let ticks = ticks.map(|tick| schedule.run_time(tick).to_string()).collect();
        let (cron, zone) = cron_and_zone(spec.at(&["schedule"]));
        Ok(Some(Self { cron: cron.into(), time_zone: zone.into(), state, ticks, prospect }))
    }

    /// What its ticks do, in a sentence.
    pub fn summary(&self) -> String {
        let what = match self.state {
            ScheduleState::Active if self.prospect.obstacle.is_some() => "would start no run yet",
            ScheduleState::Active => "starts a run at each tick",
            ScheduleState::Paused => "is paused, so its ticks pass unused",
            ScheduleState::Suspended => "lets its ticks pass unused while `spec.suspend` is true",
            ScheduleState::Blocked => "starts no run while the claim is blocked",
        };
        format!("The schedule `{}` in {} {what}", self.cron, self.time_zone)
    }
}

/// The note on a tick that the `observed` step has announced, and that an edit takes back.
pub(super) fn withdrawn(observed: Step<'_>, step: Step<'_>, end: &World) -> Option<String> {
    let announced = observed.status().at(&["announced"]);
    let (tick, now) = (time_in(announced.at(&["tick"]))?, step.status().at(&["announced"]));
    let is_kept = now.at(&["schedule"]) == announced.at(&["schedule"])
        || step.awaited(end.clock.now()).contains(&(tick, Awaited::Tick));
    (!is_kept).then(|| format!("the next run was to start at {tick}, and that is taken back"))
}
