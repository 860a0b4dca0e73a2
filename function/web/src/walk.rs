//! A claim's life, one step at a time. Crossplane acts at once; the providers and AWS wait to be
//! told, and so does the clock.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_core::api::ExplainedResource;
use function_emr_preview::crossplane::Error;
use function_emr_preview::provider::{JobState, Refusal};
use function_emr_preview::{Clock, Function, Object, ResolvedClaim, SignedDuration, World, plan};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// More turns than Crossplane or a provider needs to get as far as it can.
const MAX_TURNS: usize = 16;

/// What a refused call is answered with.
const REFUSAL: &str = "AccessDenied: refused in the playground.";

/// Something that the user makes happen.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum UserStep {
    /// The provider makes the resource with this key. A job starts running.
    Make(String),
    /// The call that would make it is refused.
    Refuse(String),
    /// The running job completes.
    Succeed,
    /// The running job fails.
    Fail,
    /// All that is being created is made, but for what is refused. If nothing is, a job that is no
    /// stream completes.
    Next,
    /// [`Self::Next`], until nothing is left to do or a date of a backfill is running.
    End,
    /// The clock goes to the next tick, request or restart.
    Wait,
    /// The clock goes on by this many minutes.
    Advance(u32),
    /// The clock goes to this time, in RFC 3339. It may be an earlier one.
    SetTime(String),
}

impl UserStep {
    pub(crate) fn moves_the_clock(&self) -> bool {
        matches!(self, Self::Wait | Self::Advance(_) | Self::SetTime(_))
    }
}

/// How far a resource has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum State {
    /// A finding keeps it from being emitted.
    Held,
    /// Not emitted yet.
    Waiting,
    /// Emitted, and not Ready.
    Creating,
    /// Its provider reports an error.
    Refused,
    Ready,
    Running,
    Succeeded,
    Failed,
    /// It was stopped, or withdrawn before it started.
    Cancelled,
    /// It was there, and is no longer desired.
    Gone,
}

pub struct Walk {
    pub world: World,
    /// The steps that could be taken. After an edit, some may name what is no longer there.
    pub taken: Vec<UserStep>,
    /// How many times the latest [`UserStep::End`] took [`UserStep::Next`].
    stride: usize,
    /// Every resource that the function has named, as it first explained it.
    pub explained: BTreeMap<String, ExplainedResource>,
    /// Every resource that the function has emitted, as it last did.
    pub manifests: BTreeMap<String, Value>,
    /// The keys of the JobRuns among those, oldest first.
    pub runs: Vec<String>,
    /// The keys that the function named last.
    pub named: BTreeSet<String>,
    /// The keys of those that their provider looks after by now.
    made: BTreeSet<String>,
}

impl Walk {
    /// Applies the claim.
    pub fn start(resolved: &ResolvedClaim, function: &mut Function) -> Result<Self, Error> {
        let mut walk = Self {
            world: plan::world(resolved),
            taken: Vec::new(),
            stride: 0,
            explained: BTreeMap::new(),
            manifests: BTreeMap::new(),
            runs: Vec::new(),
            named: BTreeSet::new(),
            made: BTreeSet::new(),
        };
        walk.world.aws.jobs_are_punctual = false;
        // What another function is taken to make is not the user's to make.
        if walk.world.make_presumed() {
            walk.made.extend(walk.due());
        }
        walk.settle(function)?;
        Ok(walk)
    }

    /// Takes a step, if it can be taken now.
    pub fn take(&mut self, step: &UserStep, function: &mut Function) -> Result<(), Error> {
        if !self.allows(step) {
            return Ok(());
        }
        match step {
            UserStep::Make(key) => self.make(key),
            UserStep::Refuse(key) => refuse(&mut self.world, key),
            UserStep::Succeed => _ = self.world.aws.end_jobs(JobState::Completed),
            UserStep::Fail => _ = self.world.aws.end_jobs(JobState::Failed),
            UserStep::Next => self.next(),
            // The claim has a plan, so this ends.
            UserStep::End => {
                self.stride = 0;
                while self.allows(step) {
                    self.stride += 1;
                    self.next();
                    self.settle(function)?;
                    let cause = self.world.composite().text(&["status", "job", "cause"]);
                    if plan::is_backfill(cause) && self.world.aws.has_active_job() {
                        break;
                    }
                }
            }
            UserStep::Wait | UserStep::Advance(_) | UserStep::SetTime(_) => {
                self.world.clock = self.clock_after(step).unwrap_or(self.world.clock);
            }
        }
        self.taken.push(step.clone());
        self.settle(function)
    }

    /// The steps that lead to the moment before this one. Of a jump to the end, only the last wave
    /// is taken back.
    pub fn back(&self) -> Option<Vec<UserStep>> {
        let (last, earlier) = self.taken.split_last()?;
        let waves = if *last == UserStep::End { self.stride.saturating_sub(1) } else { 0 };
        Some([earlier, &vec![UserStep::Next; waves]].concat())
    }

    pub fn allows(&self, step: &UserStep) -> bool {
        match step {
            UserStep::Make(key) => self.is_unmade(key),
            // Tried on a fork, since not every stand-in can refuse.
            UserStep::Refuse(key) => {
                self.is_unmade(key) && !is_refused(&self.world, key) && {
                    let mut fork = self.world.clone();
                    refuse(&mut fork, key);
                    is_refused(&fork, key)
                }
            }
            UserStep::Succeed | UserStep::Fail => self.world.aws.has_active_job(),
            UserStep::Next | UserStep::End => {
                !self.due().is_empty()
                    || (self.world.aws.has_active_job() && !self.world.is_stream())
            }
            UserStep::Wait | UserStep::Advance(_) | UserStep::SetTime(_) => {
                self.clock_after(step).is_some()
            }
        }
    }

    fn clock_after(&self, step: &UserStep) -> Option<Clock> {
        let time = match step {
            UserStep::Wait => self.world.awaited().first()?.0,
            UserStep::Advance(minutes) => {
                let by = SignedDuration::from_mins((*minutes).into());
                self.world.clock.now().checked_add(by).ok()?
            }
            UserStep::SetTime(text) => text.trim().parse().ok()?,
            _ => return None,
        };
        Some(Clock::at(time))
    }

    /// The keys of the resources that are emitted and yet to be made, but for those that are refused.
    pub fn due(&self) -> Vec<String> {
        let keys = self.world.resources().map(Object::key);
        let is_due = |key: &&str| !self.made.contains(*key) && !is_refused(&self.world, key);
        keys.filter(is_due).map(str::to_owned).collect()
    }

    pub fn state(&self, key: &str) -> State {
        let job = self.world.aws.jobs.values().find(|job| job.object.key() == key);
        match (job.map(|job| job.state), self.world.resource(key)) {
            (Some(JobState::Completed), _) => State::Succeeded,
            (Some(JobState::Cancelled), Some(run)) if !has_timed_out(run) => State::Cancelled,
            (None, Some(run)) if is_withdrawn(run) => State::Cancelled,
            (Some(ended), _) if ended.has_ended() => State::Failed,
            (Some(_), _) => State::Running,
            (None, Some(_)) if is_refused(&self.world, key) => State::Refused,
            (None, Some(object)) if object.is_ready() => State::Ready,
            (None, Some(_)) => State::Creating,
            (None, None) if self.manifests.contains_key(key) => State::Gone,
            (None, None) => State::Waiting,
        }
    }

    fn is_unmade(&self, key: &str) -> bool {
        !self.made.contains(key) && self.world.resource(key).is_some()
    }

    fn make(&mut self, key: &str) {
        self.world.aws.refusals.remove(key);
        self.world.kubernetes.refusals.remove(key);
        self.made.insert(key.to_owned());
    }

    fn next(&mut self) {
        let due = self.due();
        if due.is_empty() {
            self.world.aws.end_jobs(JobState::Completed);
        }
        due.iter().for_each(|key| self.make(key));
    }

    fn settle(&mut self, function: &mut Function) -> Result<(), Error> {
        for _ in 0..MAX_TURNS {
            let mut moved = false;
            for key in &self.made {
                moved |= provide(&mut self.world, key);
            }
            while self.world.aws.advance_jobs() {
                moved = true;
            }
            let reconciled = self.world.reconcile(function)?;
            let is_quiet = reconciled.is_quiet();
            // There is nothing to choose about a run that is never to start, or an object that is
            // Ready once it is applied.
            let is_done = |it: &&Value| is_withdrawn(it) || (it.is_direct() && it.is_ready());
            let done = self.world.resources().filter(is_done);
            self.made.extend(done.map(|it| it.key().to_owned()));
            let explanations = reconciled.outcome.explanations.into_iter();
            self.named.clear();
            for node in explanations.flat_map(|(_, explanation)| explanation.resources) {
                self.named.insert(node.key.clone());
                self.explained.entry(node.key.clone()).or_insert(node);
            }
            for (key, manifest) in reconciled.outcome.resources {
                let is_run = manifest.kind() == "JobRun";
                if self.manifests.insert(key.clone(), manifest).is_none() && is_run {
                    self.runs.push(key);
                }
            }
            if is_quiet && !moved {
                return Ok(());
            }
        }
        Err(Error::NeverSettles)
    }
}

/// Lets the provider get as far as it can with one resource. Returns whether it got any further.
fn provide(world: &mut World, key: &str) -> bool {
    let was_refused = is_refused(world, key);
    // A create call takes two turns. A refused one is tried again for ever, which is no progress.
    let changed = (0..MAX_TURNS).take_while(|_| world.provide(key)).count() > 0;
    changed && !(was_refused && is_refused(world, key))
}

fn refuse(world: &mut World, key: &str) {
    world.aws.refusals.insert(key.to_owned(), Refusal::Writes(REFUSAL.to_owned()));
    world.kubernetes.refusals.insert(key.to_owned(), REFUSAL.to_owned());
    provide(world, key);
}

fn is_withdrawn(run: &Value) -> bool {
    run.at(&["spec", "forProvider", "cancel"]) == true
}

fn has_timed_out(run: &Value) -> bool {
    run.at(&["status", "atProvider", "timedOut"]) == true
}

fn is_refused(world: &World, key: &str) -> bool {
    world.resource(key).is_some_and(|it| it.condition("Synced").text(&["status"]) == "False")
}
