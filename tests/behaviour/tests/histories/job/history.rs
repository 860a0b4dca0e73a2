//! Plays events, and keeps the facts that the judge needs.

use std::collections::BTreeSet;

use function_emr_preview::crossplane::{Major, Reconciled};
use function_emr_preview::provider::Refusal;
use function_emr_preview::{Backup, Function, Object, Target, World};

use super::event::{Event, Jobs, Settings};
use super::judge::{self, is_emr, named_run, run_of};
use crate::faults;
use crate::promises::{Promise, Verdict, Violation, is_held, is_submitted, settled};
use function_emr_behaviour::claims::setup::Setup;

const STARTED: &str = "a job start";
const RERUN: &str = "a second run";
const CANCELLED: &str = "a job cancelled";
const REFUSED: &str = "a job refused";
const FORGOTTEN: &str = "a retired job forgotten";
const DELETED: &str = "a submitted JobRun deleted by hand";
const RESTORED: &str = "a restore after a job start";
const HELD: &str = "a held claim";
const STALE: &str = "a stale read";
const LINGERING: &str = "a dropped resource that lingers";
const PAUSED: &str = "a paused resource dropped";
const UNANSWERED: &str = "a job whose start got no answer";
const LOST: &str = "an active job forgotten";
const MIXED: &str = "jobs of both providers";

/// What some of the histories must see.
pub fn milestones(jobs: Jobs) -> Vec<&'static str> {
    let common =
        [STARTED, RERUN, CANCELLED, REFUSED, FORGOTTEN, DELETED, RESTORED, HELD, STALE, LINGERING];
    // The paused resource is nearly always a JobRun, and provider-emr's is not dropped to cancel it.
    let own: &[_] = match jobs {
        Jobs::Emr => &[UNANSWERED, LOST],
        Jobs::Contrib => &[PAUSED],
        Jobs::Switching => &[MIXED],
    };
    [&common[..], own].concat()
}

/// Far more than any claim here takes to settle.
const MAX_ROUNDS: usize = 30;

#[derive(Clone)]
pub struct History {
    pub world: World,
    pub setup: Setup,
    pub settings: Settings,
    /// The value of `providers.jobs`.
    job_provider: Option<&'static str>,
    /// The uids of the resources that were on their way out when the status that lists them was lost.
    pub forgotten: BTreeSet<String>,
    /// The run numbers that the claim has named.
    pub named: BTreeSet<u64>,
    /// The runs that the function was asked to stop: by `suspend`, or by another
    /// number before they were submitted.
    pub withdrawn: BTreeSet<u64>,
    /// The runs that provider-aws may start again, for a reason that no function can help.
    pub excused: BTreeSet<u64>,
    pub deleted_by_hand: BTreeSet<String>,
    pub milestones: BTreeSet<&'static str>,
    /// The runs that the function has seen submitted.
    seen: BTreeSet<u64>,
    /// While reads lag, those that it had seen when they began to.
    seen_before_lag: Option<BTreeSet<u64>>,
    pub backup: Option<Backup>,
    judged_calls: usize,
}

impl History {
    pub fn new(setup: Setup, major: Major) -> Self {
        let mut world = setup.world();
        world.set_major(major);
        Self {
            world,
            setup,
            settings: Settings::Empty,
            job_provider: None,
            forgotten: BTreeSet::new(),
            named: BTreeSet::new(),
            withdrawn: BTreeSet::new(),
            excused: BTreeSet::new(),
            deleted_by_hand: BTreeSet::new(),
            milestones: BTreeSet::new(),
            seen: BTreeSet::new(),
            seen_before_lag: None,
            backup: None,
            judged_calls: 0,
        }
    }

    pub fn unrestored(&self) -> Vec<String> {
        self.backup.as_ref().map(Backup::keys).unwrap_or_default()
    }

    pub fn play(&mut self, event: &Event, function: &mut Function) -> Verdict {
        let refusal = || "AccessDenied: not today".to_owned();
        let refusals = &mut self.world.aws.refusals;
        match event {
            Event::Reconcile => _ = self.reconcile(function)?,
            Event::Provide(key) => {
                self.reconcile_nested(key, function)?;
                self.world.provide(key);
            }
            Event::Round => {
                self.reconcile_all(function)?;
                self.world.provide_all();
            }
            Event::Settle => self.settle(function)?,
            Event::RefuseWrites(key) => {
                _ = refusals.insert(key.clone(), Refusal::Writes(refusal()))
            }
            Event::RefuseEverything(key) => {
                refusals.insert(key.clone(), Refusal::Everything(refusal()));
            }
            Event::SlowDeletion(key) => _ = self.world.aws.slow.insert(key.clone()),
            Event::Pause(key) => self.world.pause(key, true),
            Event::ClearFaults => {
                refusals.clear();
                self.resume();
            }
            Event::AdvanceJobs => _ = self.world.aws.advance_jobs(),
            Event::EndJobs(outcome) => _ = self.world.aws.end_jobs(*outcome),
            Event::ForgetJobs => self.forget_jobs(function)?,
            Event::LoseJobs => self.lose_jobs(function)?,
            Event::LoseReply(key) => {
                self.world.aws.lost_replies.insert(key.clone(), "timeout".into());
                self.provide_without_answer(key, |_| {});
                self.world.aws.lost_replies.clear();
            }
            Event::Crash(key) => self.provide_without_answer(key, World::restart_provider),
            Event::Switch(provider) => {
                self.job_provider = *provider;
                self.apply_settings();
            }
            Event::Edit(field, value) => self.world.edit_spec(|spec| {
                let path: Vec<_> = field.split('.').collect();
                if value.is_null() { spec.unset(&path) } else { spec.set(&path, value.clone()) }
            }),
            Event::Configure(settings) => {
                self.settings = *settings;
                self.apply_settings();
            }
            Event::DropStatus(Target::Composite) if !self.can_lose_status() => {}
            Event::DropStatus(target) => {
                self.forget_deletions(target);
                self.world.drop_status(target);
            }
            Event::Blank(key, path) => {
                let path = [&["status"], *path].concat();
                self.world.edit_by_hand(&Target::Resource(key.clone()), |it| it.unset(&path));
            }
            Event::DeleteByHand(key) => self.delete_by_hand(key),
            Event::Lag(target) => {
                self.seen_before_lag.get_or_insert_with(|| self.seen.clone());
                self.world.lag(target);
            }
            Event::CatchUp => self.catch_up(),
            Event::Restore => self.restore(self.world.back_up()),
            Event::RestoreWithStatus => self.restore(self.world.back_up_with_status()),
            Event::RestoreResource(key) => self.restore_resource(key),
        }
        self.judge_calls()
    }

    fn apply_settings(&mut self) {
        let mut data = self.settings.data().map(|data| self.setup.complete(data));
        if let Some((data, provider)) = data.as_mut().zip(self.job_provider) {
            data.set(&["providers", "jobs"], provider);
        }
        self.world.set_settings(data.as_ref());
    }

    /// provider-aws is spared this, since it would start the job again.
    fn provide_without_answer(&mut self, key: &str, between: fn(&mut World)) {
        let mut under_key = self.world.resources().filter(|it| it.key() == key).peekable();
        if under_key.peek().is_none() || !under_key.all(is_emr) {
            return;
        }
        drop(under_key);
        let has_started = faults::interrupt(&mut self.world, key, between);
        self.milestones.extend(has_started.then_some(UNANSWERED));
    }

    fn judge_calls(&mut self) -> Verdict {
        for index in self.judged_calls..self.world.aws.calls.len() {
            judge::call(self, index)?;
            let call = &self.world.aws.calls[index];
            self.milestones.extend(match (call.action, &call.error) {
                ("StartJobRun", None) if self.milestones.contains(STARTED) => Some(RERUN),
                ("StartJobRun", None) => Some(STARTED),
                ("StartJobRun", Some(_)) => Some(REFUSED),
                ("CancelJobRun", None) => Some(CANCELLED),
                _ => None,
            });
        }
        if self.judged_calls < self.world.aws.calls.len() {
            let starts = self.world.aws.accepted("StartJobRun");
            let providers: BTreeSet<_> = starts.map(|call| call.object.group()).collect();
            self.milestones.extend((providers.len() > 1).then_some(MIXED));
        }
        self.judged_calls = self.world.aws.calls.len();
        Ok(())
    }

    fn reconcile(&mut self, function: &mut Function) -> Result<Reconciled, Violation> {
        let before = self.world.clone();
        let reconciled = (self.world.reconcile(function))
            .map_err(|error| Promise::SameBytes.broken(format!("the call failed: {error:?}")))?;
        if reconciled.outcome.fatal.is_some() {
            return Ok(reconciled);
        }
        let named = named_run(&reconciled.composite);
        let is_suspended = reconciled.composite.at(&["spec", "jobParams", "suspend"]) == true;
        self.named.insert(named);
        for (run, job) in
            reconciled.observed.iter().filter_map(|(key, it)| Some((run_of(key)?, it)))
        {
            if is_submitted(job) {
                self.seen.insert(run);
            }
            if is_suspended || (run != named && !is_submitted(job)) {
                self.withdrawn.insert(run);
            }
        }
        if self.seen_before_lag.is_some() {
            self.note_stale_reads(&before, &reconciled);
        }
        for object in judge::dropped(&before, &reconciled) {
            let is_paused = !object.annotation("crossplane.io/paused").is_empty();
            self.milestones.insert(if is_paused { PAUSED } else { LINGERING });
        }
        if reconciled.outcome.conditions.iter().any(is_held) {
            self.milestones.insert(HELD);
        }
        judge::reconcile(self, &reconciled)?;
        judge::endings(self, &before, &reconciled)?;
        Ok(reconciled)
    }

    /// Returns whether it wrote nothing, as it does if `key` is not a nested composite's.
    fn reconcile_nested(&mut self, key: &str, function: &mut Function) -> Result<bool, Violation> {
        let reconciled = self.world.reconcile_nested(key, function).unwrap();
        reconciled.iter().try_for_each(judge::nested)?;
        Ok(reconciled.is_none_or(|it| it.is_quiet()))
    }

    /// Returns the claim's own reconcile, and whether none of them wrote anything.
    fn reconcile_all(&mut self, function: &mut Function) -> Result<(Reconciled, bool), Violation> {
        let reconciled = self.reconcile(function)?;
        let mut is_quiet = reconciled.is_quiet();
        for key in self.world.nested_keys() {
            is_quiet &= self.reconcile_nested(&key, function)?;
        }
        Ok((reconciled, is_quiet))
    }

    fn resume(&mut self) {
        self.world.aws.slow.clear();
        self.world.paths().iter().for_each(|key| self.world.pause(key, false));
    }

    /// Only the composite's status says what Crossplane has dropped.
    fn forget_deletions(&mut self, target: &Target) {
        if *target == Target::Composite {
            let listed = self.world.composite().list(&["status", "deleting"]).iter();
            self.forgotten.extend(listed.map(|it| it.text(&["uid"]).to_owned()));
        }
    }

    /// Excuses the two races that no function can win.
    fn note_stale_reads(&mut self, before: &World, reconciled: &Reconciled) {
        if *reconciled.composite != *before.composite()
            || reconciled.observed.iter().any(|(key, it)| before.resource(key) != Some(it))
        {
            self.milestones.insert(STALE);
        }
        // A JobRun that is gone is still read as there, so Crossplane applies it anew: after it was
        // deleted by hand, or after it was retired if the settings have since stopped asking for that.
        for (key, job) in &reconciled.observed {
            let seems_alive = job.at(&["metadata", "deletionTimestamp"]).is_null();
            let is_kept = self.deleted_by_hand.contains(key) || !self.retires();
            if seems_alive && before.resource(key).is_none() && is_kept {
                self.excused.extend(run_of(key));
            }
        }
        // That is as if the JobRun were deleted before it was seen.
        let hidden = faults::hidden(before, &self.world, reconciled);
        self.excused.extend(hidden.iter().filter_map(|key| run_of(key)));
    }

    fn settle(&mut self, function: &mut Function) -> Verdict {
        self.catch_up();
        for _ in 0..MAX_ROUNDS {
            let (reconciled, is_quiet) = self.reconcile_all(function)?;
            let moved = self.world.aws.advance_jobs() | self.world.provide_all();
            self.judge_calls()?;
            if !moved && is_quiet {
                judge::revoked(self, &reconciled)?;
                return settled(&self.world, &reconciled);
            }
        }
        Err(Promise::SameBytes.broken("the claim never settles"))
    }

    fn catch_up(&mut self) {
        self.world.catch_up();
        self.seen_before_lag = None;
    }

    /// AWS forgets a job long after its end. By then a restore is over and the
    /// provider has been able to read the outcome.
    fn forget_jobs(&mut self, function: &mut Function) -> Verdict {
        if !self.world.aws.jobs.values().any(|job| job.state.has_ended()) {
            return Ok(());
        }
        self.let_time_pass(function)?;
        // A restore waits for a person if the backup lacks something that the composite refers to.
        if self.retires() && self.world.composite().is("Synced") {
            self.milestones.insert(FORGOTTEN);
        } else {
            let ended = self.world.aws.jobs.values().filter(|job| job.state.has_ended());
            let kept = ended.filter(|job| self.world.resource(job.object.key()).is_some());
            self.excused.extend(kept.filter_map(|job| run_of(job.object.key())));
        }
        self.world.aws.forget_jobs();
        Ok(())
    }

    fn lose_jobs(&mut self, function: &mut Function) -> Verdict {
        self.let_time_pass(function)?;
        let lost = self.world.aws.jobs.extract_if(.., |_, job| is_emr(&job.object));
        let active = lost.filter(|(_, job)| !job.state.has_ended()).count();
        self.milestones.extend((active > 0).then_some(LOST));
        Ok(())
    }

    fn let_time_pass(&mut self, function: &mut Function) -> Verdict {
        self.unrestored().iter().for_each(|key| self.restore_resource(key));
        self.world.aws.refusals.retain(|key, _| run_of(key).is_none());
        self.resume();
        self.settle(function)
    }

    /// Whether an ended JobRun is deleted. Otherwise it stays, for the provider to submit again.
    pub fn retires(&self) -> bool {
        self.settings.retire()
    }

    /// The ledger is kept twice. Either copy may go, but not both at once.
    fn can_lose_status(&self) -> bool {
        let role = self.world.resource(self.setup.role());
        role.is_some_and(|role| role.at(&["metadata", "deletionTimestamp"]).is_null())
            || self.world.resources().next().is_none() && self.backup.is_none()
    }

    fn delete_by_hand(&mut self, key: &str) {
        let has_status = !self.world.composite().at(&["status", "phase"]).is_null();
        if self.world.resource(key).is_none() || key == self.setup.role() && !has_status {
            return;
        }
        if let Some(run) = run_of(key) {
            if self.seen_before_lag.as_ref().unwrap_or(&self.seen).contains(&run) {
                self.milestones.insert(DELETED);
            } else {
                self.excused.insert(run);
            }
        }
        // A nested composite takes its resources along.
        let all = [self.world.paths(), self.unrestored()].concat();
        let below = all.into_iter().filter(|it| it.split('/').next() == Some(key));
        let paths = below.chain([key.to_owned()]);
        self.deleted_by_hand.extend(paths.filter_map(|it| Some(it.rsplit('/').next()?.to_owned())));
        self.world.delete_by_hand(key);
    }

    fn restore(&mut self, backup: Backup) {
        if self.can_lose_status() && self.unrestored().is_empty() {
            self.world.restore_composite(&backup);
            self.backup = Some(backup);
            self.seen_before_lag = None;
            if self.milestones.contains(STARTED) {
                self.milestones.insert(RESTORED);
            }
        }
    }

    fn restore_resource(&mut self, key: &str) {
        if let Some(backup) = &mut self.backup {
            self.world.restore_resource(backup, key);
        }
    }
}
