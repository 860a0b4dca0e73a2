//! A SparkJob's schedule and its starting deadline, read from the claim.

use jiff::{SignedDuration, Timestamp};

use crate::api::ScheduleSpec;
use crate::checks::{Check, Findings};
use crate::schedule::{Cron, Schedule, time_zone};
use crate::settings::Timeout;
use crate::text::{digest, present, shown};

/// Under this, a tick could be too old by the time that Crossplane calls.
const MIN_DEADLINE: SignedDuration = SignedDuration::from_secs(10);

/// `spec.schedule`, checked.
pub struct Timetable {
    pub schedule: Schedule,
    deadline: Option<SignedDuration>,
}

impl Timetable {
    pub fn read(spec: &ScheduleSpec, findings: &mut Findings) -> Option<Self> {
        let cron = match present(&spec.cron) {
            Some(line) => line.parse::<Cron>(),
            None => Err("is required; `0 2 * * *` is every day at 02:00".into()),
        };
        let cron = cron.map_err(|problem| findings.invalid("spec.schedule.cron", problem));
        if let Some((step, name)) = cron.as_ref().ok().and_then(Cron::overlong_step) {
            let message = format_args!(
                "the step `/{step}` has no effect, since the {name} starts over before that; list \
                 the times, as `0 2,14 * * *` does"
            );
            findings.add(Check::IGNORED_FIELD, "spec.schedule.cron", message);
        }
        let zone = time_zone(spec.zone_name());
        let zone = zone.map_err(|problem| findings.invalid("spec.schedule.timeZone", problem));
        let deadline = present(&spec.starting_deadline).map(|it| read_deadline(it, findings));
        let deadline = deadline.map_or(Some(None), |read| read.map(Some))?;
        Some(Self { schedule: Schedule { cron: cron.ok()?, zone: zone.ok()? }, deadline })
    }

    /// The first second at which `tick` may no longer start. `made_room_at` is when a run that was
    /// cancelled for a newer one ended.
    pub fn too_late(&self, tick: Timestamp, made_room_at: Option<Timestamp>) -> Option<Timestamp> {
        // A run that was cancelled to make room must not have been cancelled for nothing.
        let since = tick.max(made_room_at.unwrap_or(tick));
        since.checked_add(self.deadline? + SignedDuration::from_secs(1)).ok()
    }

    pub fn digest(&self) -> String {
        let Schedule { cron, zone } = &self.schedule;
        let deadline = self.deadline.unwrap_or_default().as_secs().to_string();
        digest([cron.normalized(), zone.iana_name().unwrap_or_default(), &deadline], 12)
    }
}

fn read_deadline(text: &str, findings: &mut Findings) -> Option<SignedDuration> {
    const FIELD: &str = "spec.schedule.startingDeadline";
    let deadline = findings.parse::<Timeout>(FIELD, text)?.length()?;
    if deadline < MIN_DEADLINE {
        let problem = "is so short that the schedule might never fire; use `10s` or more";
        findings.invalid(FIELD, format_args!("{} {problem}", shown(text)));
    }
    Some(deadline).filter(|deadline| *deadline >= MIN_DEADLINE)
}
