//! The runs that a SparkJob asks for. They are read apart from the rest of the spec, so that a mistake
//! elsewhere cannot stop a user from suspending.

use jiff::Timestamp;
use serde::de::IgnoredAny;

use super::backfill::Range;
use super::request;
use super::timetable::Timetable;
use crate::api::{
    Backfill, BackfillSpec, ConcurrencyPolicy, RestartPolicy, RestartTerms, ScheduleSpec,
    SpentCauses,
};
use crate::checks::{Check, Findings};
use crate::plan::Composite;
use crate::schedule::Schedule;

pub const RUN: &str = "spec.run";

const DEFAULT_BACKOFF_LIMIT: u32 = 3;

/// What the claim asks for. A field with a mistake in it is absent here, and has a finding.
pub struct Asked {
    /// The number, unless it is spent.
    pub number: Option<u32>,
    /// The request, unless it is spent.
    pub request: Option<Timestamp>,
    pub timetable: Option<Timetable>,
    pub has_schedule: bool,
    /// Whether the job has a schedule, or ever had one.
    pub had_schedule: bool,
    pub is_paused: bool,
    pub backfill: Option<Range>,
    has_backfill: bool,
    /// The terms on which a new run would be restarted.
    pub terms: RestartTerms,
    pub suspend: bool,
    pub concurrency: ConcurrencyPolicy,
    /// Whether its only causes are those of the steps in `after`.
    pub is_follower: bool,
    /// False while the step has no spec. What is absent here has then not been taken back.
    pub has_spec: bool,
}

impl Asked {
    pub fn read(
        composite: &Composite<'_>,
        spent: &SpentCauses,
        had_schedule: bool,
        is_follower: bool,
        findings: &mut Findings,
    ) -> Self {
        let has_spec = composite.spec.is_some();
        let has_own_causes = has_spec && !is_follower;
        if is_follower {
            refuse_own_causes(composite, findings);
        } else {
            request::report_misspelt(composite, findings);
        }
        let has = |field| has_own_causes && composite.stated::<IgnoredAny>(&[field]).is_some();
        let (has_schedule, has_backfill) = (has("schedule"), has("backfill"));
        let had_schedule = had_schedule || has_schedule;
        let schedule = composite.stated::<ScheduleSpec>(&["schedule"]).filter(|_| has_schedule);
        let backfill = composite.stated::<BackfillSpec>(&["backfill"]).filter(|_| has_backfill);
        let terms = read_terms(composite, has_schedule, findings);
        let concurrency = match terms.policy {
            RestartPolicy::Always => ConcurrencyPolicy::Replace,
            RestartPolicy::Never | RestartPolicy::OnFailure => ConcurrencyPolicy::Forbid,
        };
        let own = Some(composite).filter(|_| has_own_causes);
        Self {
            number: own.and_then(|it| read_number(it, spent, had_schedule, findings)),
            request: own.and_then(|it| request::read(it, spent, findings)),
            timetable: schedule.and_then(|it| Timetable::read(&it, findings)),
            has_schedule,
            had_schedule,
            is_paused: composite.stated(&["schedule", "paused"]).unwrap_or(false),
            backfill: backfill.and_then(|it| Range::read(&it, has_schedule, findings)),
            has_backfill,
            terms,
            suspend: composite.stated(&["suspend"]).unwrap_or(false),
            concurrency: composite.stated(&["concurrencyPolicy"]).unwrap_or(concurrency),
            is_follower,
            has_spec,
        }
    }

    pub fn schedule(&self) -> Option<&Schedule> {
        self.timetable.as_ref().map(|timetable| &timetable.schedule)
    }

    /// Whether any run may still come.
    pub fn is_anything(&self) -> bool {
        let recurs = self.has_schedule || self.is_follower || self.terms.if_any().is_some();
        recurs || self.number.is_some() || self.request.is_some()
    }

    /// Whether the claim no longer asks for `backfill`, nor for a later one.
    pub fn has_removed(&self, backfill: &Backfill) -> bool {
        self.has_spec
            && (!self.has_backfill || self.backfill.is_some_and(|range| !range.keeps(backfill)))
    }
}

fn refuse_own_causes(composite: &Composite<'_>, findings: &mut Findings) {
    for field in ["run", "schedule", "backfill"] {
        if composite.stated::<IgnoredAny>(&[field]).is_some() {
            let message = "cannot stand beside the step's `after`, which alone starts this job; set \
                           it on the earlier job instead";
            findings.invalid(format_args!("spec.{field}"), message);
        }
    }
}

fn read_terms(
    composite: &Composite<'_>,
    has_schedule: bool,
    findings: &mut Findings,
) -> RestartTerms {
    let policy = composite.stated(&["restartPolicy"]).unwrap_or_default();
    if policy == RestartPolicy::Always && has_schedule {
        let message = "`Always` keeps a job running, so it cannot have a `schedule`; use `OnFailure` \
                       to retry a tick's run, or remove the schedule";
        findings.invalid("spec.restartPolicy", message);
    }
    let limit = composite.stated(&["backoffLimit"]);
    let limit = findings.at_least(0, "spec.backoffLimit", limit);
    RestartTerms::first(policy, limit.unwrap_or(DEFAULT_BACKOFF_LIMIT))
}

fn read_number(
    composite: &Composite<'_>,
    spent: &SpentCauses,
    had_schedule: bool,
    findings: &mut Findings,
) -> Option<u32> {
    // So neither adding a schedule nor removing it starts a run.
    let default = if had_schedule { 0 } else { 1 };
    let stated = composite.stated(&["run"]).or(Some(default));
    let number = findings.at_least(0, RUN, stated).filter(|number| *number > 0)?;
    if let Some(highest) = spent.number.filter(|highest| number < *highest) {
        let message = format_args!(
            "`{number}` is below run {highest}, so it starts nothing; set it back to {highest}, or \
             to {} to run again",
            u64::from(highest) + 1
        );
        findings.add(Check::RUN_LOWERED, RUN, message);
    }
    Some(number).filter(|number| Some(*number) > spent.number)
}
