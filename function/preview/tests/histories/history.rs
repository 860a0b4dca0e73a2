//! Plays events, and keeps the facts that the judge needs.

use std::collections::BTreeSet;

use function_emr_preview::crossplane::Reconciled;
use function_emr_preview::provider::Refusal;
use function_emr_preview::{Backup, Files, Function, Object, Scene, Target, World, input};
use serde_json::Value;

use crate::event::{CLAIM, Event, Settings};
use crate::judge::{self, Promise, Verdict, Violation, is_submitted, named_run, run_of};

const STARTED: &str = "a job start";
const RERUN: &str = "a second run";
const CANCELLED: &str = "a job cancelled";
const REFUSED: &str = "a job refused";
const FORGOTTEN: &str = "a retired job forgotten";
const DELETED: &str = "a submitted JobRun deleted by hand";
const RESTORED: &str = "a restore after a job start";
const HELD: &str = "a held claim";
const STALE: &str = "a stale read";
pub const MILESTONES: [&str; 9] =
    [STARTED, RERUN, CANCELLED, REFUSED, FORGOTTEN, DELETED, RESTORED, HELD, STALE];

/// Far more than any claim here takes to settle.
const MAX_ROUNDS: usize = 30;

#[derive(Clone)]
pub struct History {
    pub world: World,
    pub settings: Settings,
    /// The run numbers that the claim has named.
    pub named: BTreeSet<u64>,
    /// The runs that the function was asked to stop: by `suspend`, or by another
    /// number before they were submitted.
    pub withdrawn: BTreeSet<u64>,
    /// The runs that may start again, for a reason that no function can help.
    pub excused: BTreeSet<u64>,
    pub deleted_by_hand: BTreeSet<String>,
    pub milestones: BTreeSet<&'static str>,
    /// The runs that the function has seen submitted.
    seen: BTreeSet<u64>,
    /// While reads lag, those that it had seen when they began to.
    seen_before_lag: Option<BTreeSet<u64>>,
    backup: Option<Backup>,
    judged_calls: usize,
}

impl History {
    pub fn new() -> Self {
        let claim = input::read("claim", CLAIM.as_bytes()).unwrap().remove(0);
        let case = Scene::new(Files::default()).unwrap().case(&claim).unwrap().unwrap();
        let mut world = case.world();
        // As in a cluster, the composite has a uid.
        world.restore_composite(&world.back_up());
        Self {
            world,
            settings: Settings::Empty,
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
            Event::Provide(key) => _ = self.world.provide(key),
            Event::Round => {
                self.reconcile(function)?;
                self.world.provide_all();
            }
            Event::Settle => self.settle(function)?,
            Event::RefuseWrites(key) => {
                _ = refusals.insert(key.clone(), Refusal::Writes(refusal()))
            }
            Event::RefuseEverything(key) => {
                refusals.insert(key.clone(), Refusal::Everything(refusal()));
            }
            Event::Relent => refusals.clear(),
            Event::AdvanceJobs => _ = self.world.aws.advance_jobs(),
            Event::EndJobs(outcome) => _ = self.world.aws.end_jobs(*outcome),
            Event::ForgetJobs => self.forget_jobs(function)?,
            Event::Edit(field, value) => self.world.edit_spec(|spec| {
                let path: Vec<_> = field.split('.').collect();
                if value.is_null() { spec.unset(&path) } else { spec.set(&path, value.clone()) }
            }),
            Event::Configure(settings) => {
                self.settings = *settings;
                self.world.set_settings(settings.data().as_ref());
            }
            Event::DropStatus(Target::Composite) if !self.can_lose_status() => {}
            Event::DropStatus(target) => self.world.drop_status(target),
            Event::DeleteByHand(key) => self.delete_by_hand(key),
            Event::Lag(target) => {
                self.seen_before_lag.get_or_insert_with(|| self.seen.clone());
                self.world.lag(target);
            }
            Event::CatchUp => self.catch_up(),
            Event::Restore => self.restore(),
            Event::RestoreResource(key) => self.restore_resource(key),
        }
        self.judge_calls()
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
        self.judged_calls = self.world.aws.calls.len();
        Ok(())
    }

    fn reconcile(&mut self, function: &mut Function) -> Result<Reconciled, Violation> {
        let before = self.seen_before_lag.is_some().then(|| self.world.clone());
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
        if let Some(before) = before {
            self.note_stale_reads(&before, &reconciled);
        }
        if reconciled.outcome.conditions.iter().any(judge::is_held) {
            self.milestones.insert(HELD);
        }
        judge::reconcile(self, &reconciled)?;
        Ok(reconciled)
    }

    /// Excuses the two races that no function can win.
    fn note_stale_reads(&mut self, before: &World, reconciled: &Reconciled) {
        if *reconciled.composite != *before.composite()
            || reconciled.observed.iter().any(|(key, it)| before.resource(key) != Some(it))
        {
            self.milestones.insert(STALE);
        }
        // A JobRun that was deleted by hand is still read as there, so Crossplane applies it anew.
        for (key, job) in &reconciled.observed {
            let seems_alive = job.at(&["metadata", "deletionTimestamp"]).is_null();
            if seems_alive && before.resource(key).is_none() && self.deleted_by_hand.contains(key) {
                self.excused.extend(run_of(key));
            }
        }
        // A stale composite lacks the reference to a new JobRun, so Crossplane hides that JobRun,
        // and then overwrites or loses it. That is as if it were deleted before it was seen.
        let refers = |composite: &Value, job: &Value| {
            let references = composite.list(&["spec", "resourceRefs"]);
            references.iter().any(|reference| reference.text(&["name"]) == job.name())
        };
        let is_hidden =
            |job| refers(before.composite(), job) && !refers(&reconciled.composite, job);
        for job in before.resources().filter(|job| is_hidden(job)) {
            let after = self.world.resource(job.key()).map(|it| it.at(&["spec"]));
            let is_lost = !reconciled.outcome.resources.contains_key(job.key());
            if is_lost || after != Some(job.at(&["spec"])) {
                self.excused.extend(run_of(job.key()));
            }
        }
    }

    fn settle(&mut self, function: &mut Function) -> Verdict {
        self.catch_up();
        for _ in 0..MAX_ROUNDS {
            let reconciled = self.reconcile(function)?;
            let moved = self.world.aws.advance_jobs() | self.world.provide_all();
            self.judge_calls()?;
            if !moved && reconciled.is_quiet() {
                return judge::settled(&reconciled);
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
        self.unrestored().iter().for_each(|key| self.restore_resource(key));
        self.world.aws.refusals.retain(|key, _| run_of(key).is_none());
        self.settle(function)?;
        if self.settings.retire() {
            self.milestones.insert(FORGOTTEN);
        } else {
            let ended = self.world.aws.jobs.values().filter(|job| job.state.has_ended());
            let kept = ended.filter(|job| self.world.resource(job.object.key()).is_some());
            self.excused.extend(kept.filter_map(|job| run_of(job.object.key())));
        }
        self.world.aws.forget_jobs();
        Ok(())
    }

    /// The ledger is kept twice. Either copy may go, but not both at once.
    fn can_lose_status(&self) -> bool {
        let role = self.world.resource("role");
        role.is_some_and(|role| role.at(&["metadata", "deletionTimestamp"]).is_null())
            || self.world.resources().next().is_none() && self.backup.is_none()
    }

    fn delete_by_hand(&mut self, key: &str) {
        let has_status = !self.world.composite().at(&["status", "phase"]).is_null();
        if self.world.resource(key).is_none() || key == "role" && !has_status {
            return;
        }
        if let Some(run) = run_of(key) {
            if self.seen_before_lag.as_ref().unwrap_or(&self.seen).contains(&run) {
                self.milestones.insert(DELETED);
            } else {
                self.excused.insert(run);
            }
        }
        self.deleted_by_hand.insert(key.to_owned());
        self.world.delete_by_hand(key);
    }

    fn restore(&mut self) {
        if self.can_lose_status() && self.unrestored().is_empty() {
            let backup = self.world.back_up();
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
