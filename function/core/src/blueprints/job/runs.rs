//! A run's life, as one state machine. This is where a run starts at most once.
//!
//! ```text
//!  (asked for) ──▶ Untried ──▶ Starting ──▶ Submitted ──▶ Ended ──▶ (retired)
//!                     │          ▲ │            │
//!                     │          │ ▼            │ suspend
//!                     │        Refused          │
//!                     │           │             ▼
//!                     └───────────┴──────▶ Withdrawing ──▶ (gone)
//!                      suspend, or a higher run
//! ```
//!
//! A number is spent once it is in the ledger. A JobRun is let go once the ledger safely holds its
//! end or its withdrawal, and at once if someone has deleted it. One that is withdrawn counts as
//! active until it is gone, which is when EMR has ended its job.

use std::collections::BTreeMap;

use super::RUNS;
use super::fingerprint::Fingerprint;
use super::spent::{
    CANCELLED, COMPLETED, RUNNING, SpentRun, UNANSWERED_ANNOTATION, has_ended, is_unanswered,
};
use super::submission::Submission;
use crate::api::{DeletionPolicy, Run};
use crate::blueprints::ledger::{Ledger, Order};
use crate::checks::{Check, Findings};
use crate::plan::{Creation, Duty, Kind, Observation, Observations, Plan};

pub const RUN: &str = "spec.jobParams.run";

/// Where a JobRun that exists is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// The provider has not tried to submit it. It may be about to.
    Untried,
    /// AWS refused every try. Only now is it safe to edit.
    Refused,
    /// A try is under way, or got no answer, so a job may exist.
    Starting,
    /// It has a job that has not ended.
    Submitted,
    /// Its number is spent, and it is on its way out.
    Withdrawing,
    /// Its job has ended.
    Ended,
}

/// What is done with a JobRun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Keep,
    /// Spend its number, and have its deletion cancel the job.
    Withdraw(&'static str),
    Release,
    /// Let it go after its job has ended.
    Retire,
}

/// All that is known of a claim's runs.
pub struct Runs<'a> {
    /// Every copy of the ledger and every JobRun, united.
    pub ledger: Ledger<SpentRun>,
    pub existing: BTreeMap<u32, &'a Observation>,
    /// Whether the first run waits until the claim names it, because it was never started before.
    pub is_stuck: bool,
}

impl<'a> Runs<'a> {
    /// Reads the JobRuns, the ledger in status, and the ledger on the resource under `keeper`.
    pub fn observe(
        observed: &'a Observations,
        keeper: &'static str,
        published: &[Run],
        findings: &mut Findings,
    ) -> Self {
        let published =
            published.iter().map(|run| SpentRun { run: run.clone(), ..SpentRun::default() });
        let mut ledger = Ledger::read(observed, keeper, published, findings);
        let existing = RUNS.observed(observed);
        let submitted = existing.iter().filter(|(_, seen)| seen.creation == Creation::Done);
        submitted.for_each(|(number, seen)| ledger.enter(SpentRun::of(*number, seen, &ledger)));
        Self { ledger, existing, is_stuck: false }
    }

    /// The latest run that was submitted or cancelled.
    pub fn latest(&self) -> Option<&Run> {
        self.ledger.entries().next_back().map(|entry| &entry.run)
    }

    /// A run's state, as the ledger has it.
    fn state(&self, number: u32) -> Option<&str> {
        self.ledger.get(&number)?.state()
    }

    pub fn life(&self, number: u32) -> Option<Life> {
        let seen = self.existing.get(&number)?;
        let recorded = self.state(number);
        Some(match seen.creation {
            _ if has_ended(seen.progress.state.as_deref()) => Life::Ended,
            _ if recorded == Some(CANCELLED) => Life::Withdrawing,
            _ if has_ended(recorded) => Life::Ended,
            Creation::Done => Life::Submitted,
            // The ledger knows better than a JobRun that is read from a lagging cache.
            _ if self.ledger.get(&number).is_some() => Life::Submitted,
            Creation::Refused | Creation::Untried if is_unanswered(seen) => Life::Starting,
            Creation::Pending | Creation::Unanswered => Life::Starting,
            Creation::Refused => Life::Refused,
            Creation::Untried => Life::Untried,
        })
    }

    fn lives(&self) -> impl Iterator<Item = (u32, Life, &'a Observation)> {
        self.existing
            .iter()
            .filter_map(|(number, seen)| Some((*number, self.life(*number)?, *seen)))
    }

    /// The JobRuns whose job is running, or may start at any moment.
    pub fn unended(&self) -> impl Iterator<Item = (u32, Life, &'a Observation)> {
        self.lives().filter(|(_, life, _)| *life != Life::Ended)
    }

    /// Whether a job is running, or may start, with what it was given and not what the claim says.
    pub fn any_frozen(&self) -> bool {
        self.lives().any(|(_, life, _)| !matches!(life, Life::Refused | Life::Ended))
    }

    /// The highest number that has been used, or 0.
    pub fn highest(&self) -> u32 {
        let existing = self.existing.keys().next_back().copied();
        existing.max(self.latest().map(|run| run.run)).unwrap_or(0)
    }

    /// Whether run `number` would still be submitted as the claim has it now.
    pub fn is_open(&self, number: u32) -> bool {
        number > self.highest() || self.life(number) == Some(Life::Refused)
    }

    /// Wants the run that the claim names, if it is new or can still be mended.
    pub fn request(
        &self,
        plan: &mut Plan,
        order: Order,
        wanted: Submission,
        findings: &mut Findings,
    ) {
        let number = order.number;
        let is_mendable = self.life(number) == Some(Life::Refused);
        if number == self.highest() && !findings.blocking() {
            self.report_edits(number, &wanted, is_mendable, findings);
        }
        if !order.suspend && !self.is_stuck && self.is_open(number) {
            let is_its_turn = is_mendable || self.unended().next().is_none();
            let node = wanted.numbered(number).filter(|_| is_its_turn);
            plan.want(&RUNS.key(number), Kind::JobRun, &plan.keys(), node);
        }
    }

    fn report_edits(
        &self,
        number: u32,
        wanted: &Submission,
        mendable: bool,
        findings: &mut Findings,
    ) {
        let frozen = match self.existing.get(&number) {
            Some(seen) if wanted.is_same_as(&seen.node) => return,
            Some(seen) => Fingerprint::of(&seen.node),
            None => self.ledger.get(&number).and_then(|entry| entry.fingerprint.clone()),
        };
        let Some(frozen) = frozen else { return };
        for field in wanted.differences(&frozen, mendable) {
            let next = u64::from(number) + 1;
            let message = format_args!(
                "differs from what run {number} was given, and that run stays as it is; \
                 set `{RUN}` to {next} to run the job with this"
            );
            findings.add(Check::JOB_EDITED, field, message);
        }
    }

    /// Moves each JobRun on, and writes the ledger. All of this happens on a held claim too.
    pub fn advance(
        &mut self,
        plan: &mut Plan,
        order: Order,
        retire: bool,
        deletion: Option<DeletionPolicy>,
        held: bool,
        findings: &mut Findings,
    ) {
        let highest = self.highest();
        if order.number < highest {
            let (run, next) = (order.number, u64::from(highest) + 1);
            let message = format_args!(
                "`{run}` is below run {highest}, so nothing starts; set it back to {highest}, or \
                 to {next} to run again"
            );
            findings.add(Check::RUN_LOWERED, RUN, message);
        }
        for (number, life, seen) in self.lives().collect::<Vec<_>>() {
            let key = RUNS.key(number);
            let run = self
                .ledger
                .get(&number)
                .cloned()
                .unwrap_or_else(|| SpentRun::of(number, seen, &self.ledger));
            let cancels = seen.node.deletion == DeletionPolicy::Delete;

            let step = match life {
                // Someone deleted it. Desiring it would have Crossplane make it again.
                Life::Ended if seen.deleting => Step::Retire,
                _ if seen.deleting => Step::Release,
                Life::Ended if retire && self.ledger.is_safe(&run, held) => Step::Retire,
                Life::Ended => Step::Keep,
                Life::Withdrawing if cancels && self.ledger.is_safe(&run, held) => Step::Release,
                Life::Withdrawing => Step::Withdraw("it was withdrawn"),
                _ if order.suspend => Step::Withdraw("`suspend` was set"),
                Life::Untried | Life::Refused if order.number > number && !held => {
                    Step::Withdraw("a higher run replaced it before it was submitted")
                }
                Life::Untried | Life::Refused | Life::Starting | Life::Submitted => Step::Keep,
            };

            match step {
                Step::Keep if life == Life::Ended => {}
                Step::Keep => {
                    deletion.into_iter().for_each(|it| plan.duty(&key, Duty::SetDeletion(it)))
                }
                Step::Withdraw(why) => {
                    self.spend(number, seen, Some(why));
                    plan.duty(&key, Duty::Withdraw);
                }
                Step::Release => {
                    self.spend(number, seen, cancels.then_some("its JobRun was deleted"));
                    plan.duty(&key, Duty::Release);
                }
                Step::Retire => plan.duty(&key, Duty::Retire),
            }
            if seen.creation == Creation::Unanswered {
                plan.duty(&key, Duty::Annotate(UNANSWERED_ANNOTATION, true.to_string()));
            }
            // The outcome speaks for the composite. An old failure must not keep it from Ready.
            plan.duty(&key, Duty::Ready(self.counts_as_ready(number, order)));
        }
        self.ledger.write(plan, |_| false);
    }

    /// Warns of a job that may exist beside the latest run's, until there is a later run.
    pub fn report_unanswered(&self, findings: &mut Findings) {
        let number = self.highest();
        let seen = self.existing.get(&number).filter(|seen| is_unanswered(seen));
        let recorded = self.ledger.get(&number).and_then(|entry| entry.unanswered.as_ref());
        if let Some(name) = recorded.or(seen.map(|seen| &seen.node.name)) {
            let message = format_args!(
                "a try to submit run {number} got no answer, and may have started a job that nothing \
                 here can see or cancel; look in EMR for jobs named `{name}`"
            );
            findings.add(Check::UNANSWERED_RUN, RUN, message);
        }
    }

    /// Enters a run in the ledger; as cancelled, if there is a reason and it has not ended.
    fn spend(&mut self, number: u32, seen: &Observation, cancelled_because: Option<&str>) {
        let mut entry = SpentRun::of(number, seen, &self.ledger);
        if let (Some(why), false) = (cancelled_because, has_ended(self.state(number))) {
            entry.run.state = Some(CANCELLED.into());
            entry.run.state_details = Some(why.into());
        }
        self.ledger.enter(entry);
    }

    fn counts_as_ready(&self, number: u32, order: Order) -> bool {
        let state = self.state(number);
        number < self.highest().max(order.number) || matches!(state, Some(RUNNING | COMPLETED))
    }
}
