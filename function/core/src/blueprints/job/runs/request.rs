//! Asking for a JobRun: a new one, a mended one, or one in place of the latest if that is lost.

use super::Runs;
use crate::blueprints::Snapshot;
use crate::blueprints::job::fingerprint::Fingerprint;
use crate::blueprints::job::series::Keeper;
use crate::blueprints::job::submission::Submission;
use crate::blueprints::shared::ledger::RequestedRun;
use crate::checks::{Check, Findings};
use crate::plan::{Kind, Plan};

impl Runs<'_> {
    /// The latest run, if its JobRun is gone and has to hold the ledger.
    fn lost(&self) -> Option<u32> {
        let number = self.highest();
        let is_lost = number > 0 && !self.existing.contains_key(&number);
        (is_lost && self.series.keeper() == Keeper::JobRuns).then_some(number)
    }

    /// Whether the requested run is still to be submitted or mended, now or after those before it.
    fn is_asked_for(&self) -> bool {
        self.is_editable() && !self.requested.suspend && !self.awaits_number
    }

    /// Whether the requested run would be submitted, or tried again, if all that it needs were there.
    pub fn is_next_due(&self) -> bool {
        self.is_asked_for() && (self.is_mendable() || self.unended().next().is_none())
    }

    /// Wants the requested run, if it is new or can still be mended.
    pub fn request(
        &self,
        plan: &mut Plan,
        wanted: Submission,
        snapshot: &Snapshot<'_>,
        findings: &mut Findings,
    ) {
        let RequestedRun { field, number, .. } = self.requested;
        if number == self.highest() && !findings.is_held() {
            self.report_edits(number, &wanted, findings);
        }
        // A lost JobRun comes back cancelled, so it starts nothing, and shows when its job has ended.
        let (number, is_lost) = match self.lost() {
            Some(lost) => (lost, true),
            None if self.is_asked_for() => (number, false),
            None => return,
        };
        if snapshot.lacks_job_provider && !self.is_mendable() {
            let or_else = self.series.other_provider();
            let message = format_args!(
                "{} cannot start, since provider-emr is not installed; ask the platform team to \
                 install it, as `install.yaml` does{or_else}",
                self.series.label(number)
            );
            findings.add(Check::MISSING_PROVIDER, field, message);
        }
        let node = wanted.into_node(is_lost).filter(|_| is_lost || self.is_next_due());
        let node = node.map(|node| self.series.job_run(number, node));
        plan.want(&self.series.key(number), Kind::JobRun, &plan.keys(), node);
    }

    fn report_edits(&self, number: u32, wanted: &Submission, findings: &mut Findings) {
        let frozen = match self.existing.get(&number) {
            Some(seen) if wanted.is_same_as(&seen.node) => return,
            Some(seen) => Fingerprint::of(&seen.node),
            None => self.ledger.get(&number).and_then(|entry| entry.fingerprint.clone()),
        };
        let Some(frozen) = frozen else { return };
        let edited = wanted.differences(&frozen, self.is_mendable());
        edited.iter().for_each(|field| self.report_edit(field, findings));
    }

    /// Warns that `field` has changed since the latest run was made.
    pub fn report_edit(&self, field: &str, findings: &mut Findings) {
        if self.series.runs_again_by_itself() {
            return;
        }
        let message = format_args!(
            "differs from what {} was given, and that run stays as it is; set {} to run the job with this",
            self.series.label(self.highest()),
            self.series.way_to_rerun(self.highest()),
        );
        findings.add(Check::JOB_EDITED, field, message);
    }
}
