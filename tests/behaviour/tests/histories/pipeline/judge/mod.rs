//! The promises of a pipeline, as checks on the jobs in AWS and on what each reconcile was shown and
//! wrote. None calls the function's code, or reads a ledger or a value in its status.

mod aws;
mod reconcile;
mod rest;
mod run;

use std::collections::{BTreeMap, BTreeSet};

use function_emr_behaviour::JobState;
use function_emr_preview::Timestamp;

use super::layout::{JOBS, Layout, Step};
use super::milestones::PARTIAL;
use crate::search::Milestones;
pub use reconcile::Look;
use run::Run;

#[derive(Clone)]
pub struct Judge {
    layout: Layout,
    /// Every run that has had a JobRun, oldest first.
    pub runs: Vec<Run>,
    pub milestones: Milestones,
    /// Whether the faults have stopped for good.
    is_calm: bool,
    /// The steps that a reconcile has been shown a spec of.
    specified: BTreeSet<Step>,
    /// For each follower, when it last had to begin to follow, having no record of an earlier time.
    following_since: BTreeMap<Step, Timestamp>,
    /// The milestones that a step's next job reaches.
    pending: BTreeSet<(Step, &'static str)>,
    judged_calls: usize,
}

impl Judge {
    pub fn new(layout: Layout) -> Self {
        let (runs, milestones, specified, following_since, pending) = Default::default();
        let (is_calm, judged_calls) = (false, 0);
        Self {
            layout,
            runs,
            milestones,
            is_calm,
            specified,
            following_since,
            pending,
            judged_calls,
        }
    }

    pub fn run(&self, key: &str) -> Option<&Run> {
        self.runs.iter().find(|run| run.key == key)
    }

    fn run_mut(&mut self, key: &str) -> Option<&mut Run> {
        self.runs.iter_mut().find(|run| run.key == key)
    }

    fn runs_of(&self, step: Step) -> impl DoubleEndedIterator<Item = &Run> {
        self.runs.iter().filter(move |run| run.step == step)
    }

    /// The run in which a step completed a cause.
    fn success(&self, step: Step, cause: &str) -> Option<&Run> {
        self.runs_of(step).find(|run| run.cause == cause && run.is(JobState::Completed))
    }

    /// The success of each of a follower's leaders for a cause, if all have one.
    fn successes(&self, follower: Step, cause: &str) -> Option<Vec<&Run>> {
        self.layout.leaders(follower).iter().map(|step| self.success(step, cause)).collect()
    }

    /// Those successes, for each cause that counts for a follower and that it has not put to AWS.
    fn unused(&self, follower: Step) -> impl Iterator<Item = Vec<&Run>> {
        let firsts = self.runs_of(self.layout.leaders(follower)[0]);
        let tried =
            move || self.runs_of(follower).filter(|run| run.job.is_some() || run.is_refused);
        (firsts.filter(move |first| tried().all(|run| run.cause != first.cause)))
            .filter_map(move |first| self.successes(follower, &first.cause))
            .filter(move |all| all.iter().all(|run| !run.too_early_for.contains(follower)))
    }

    /// Takes note of the JobRuns that a stale composite hid.
    pub fn hide(&mut self, keys: &[String]) {
        for run in self.runs.iter_mut().filter(|run| keys.contains(&run.key)) {
            run.is_hidden = true;
            run.waived_by.extend(JOBS);
        }
    }

    /// Takes note of the resources that were still in a backup when a reconcile went on without them.
    pub fn leave_behind(&mut self, keys: &[String]) {
        self.reach_if(!keys.is_empty(), PARTIAL);
        for run in self.runs.iter_mut().filter(|run| keys.contains(&run.key)) {
            run.waived_by.extend(JOBS);
        }
    }

    pub fn restore(&mut self, milestone: &'static str) {
        self.layout.followers().for_each(|step| self.note(step, milestone));
    }

    /// Lets a step's next job reach a milestone.
    pub fn note(&mut self, step: Step, milestone: &'static str) {
        self.pending.insert((step, milestone));
    }

    pub fn reach_if(&mut self, is_reached: bool, milestone: &'static str) {
        self.milestones.extend((is_reached && !self.is_calm).then_some(milestone));
    }
}
