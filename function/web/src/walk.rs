//! A claim's life, one step at a time. Crossplane acts at once; the providers and AWS wait to be
//! told.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_core::api::ExplainedResource;
use function_emr_preview::crossplane::Error;
use function_emr_preview::provider::{JobState, Refusal};
use function_emr_preview::{Function, Object, ResolvedClaim, World, plan};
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
    /// All that is being created is made. If nothing is, the job completes.
    Next,
    /// [`Self::Next`], until nothing is left to do.
    End,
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
    /// It was there, and is no longer desired.
    Gone,
}

pub struct Walk {
    pub world: World,
    /// The steps that could be taken. After an edit, some may name what is no longer there.
    pub taken: Vec<UserStep>,
    /// Every resource that the function has named, as it first explained it.
    pub explained: BTreeMap<String, ExplainedResource>,
    /// Every resource that the function has emitted, as it last did.
    pub manifests: BTreeMap<String, Value>,
    /// The keys of those that their provider looks after by now.
    made: BTreeSet<String>,
}

impl Walk {
    /// Applies the claim.
    pub fn start(resolved: &ResolvedClaim, function: &mut Function) -> Result<Self, Error> {
        let mut walk = Self {
            world: plan::world(resolved),
            taken: Vec::new(),
            explained: BTreeMap::new(),
            manifests: BTreeMap::new(),
            made: BTreeSet::new(),
        };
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
                while self.allows(step) {
                    self.next();
                    self.settle(function)?;
                }
            }
        }
        self.taken.push(step.clone());
        self.settle(function)
    }

    pub fn allows(&self, step: &UserStep) -> bool {
        match step {
            UserStep::Make(key) => self.is_due(key),
            // Tried on a fork, since not every stand-in can refuse.
            UserStep::Refuse(key) => {
                self.is_due(key) && !is_refused(&self.world, key) && {
                    let mut fork = self.world.clone();
                    refuse(&mut fork, key);
                    is_refused(&fork, key)
                }
            }
            UserStep::Succeed | UserStep::Fail => {
                self.world.aws.jobs.values().any(|job| !job.state.has_ended())
            }
            UserStep::Next | UserStep::End => {
                !self.due().is_empty() || self.allows(&UserStep::Succeed)
            }
        }
    }

    /// The keys of the resources that are emitted and yet to be made.
    pub fn due(&self) -> Vec<String> {
        let keys = self.world.resources().map(Object::key);
        keys.filter(|key| !self.made.contains(*key)).map(str::to_owned).collect()
    }

    pub fn state(&self, key: &str) -> State {
        let job = self.world.aws.jobs.values().find(|job| job.object.key() == key);
        match (job.map(|job| job.state), self.world.resource(key)) {
            (Some(JobState::Completed), _) => State::Succeeded,
            (Some(ended), _) if ended.has_ended() => State::Failed,
            (Some(_), _) => State::Running,
            (None, Some(_)) if is_refused(&self.world, key) => State::Refused,
            (None, Some(object)) if object.is("Ready") => State::Ready,
            (None, Some(_)) => State::Creating,
            (None, None) if self.manifests.contains_key(key) => State::Gone,
            (None, None) => State::Waiting,
        }
    }

    fn is_due(&self, key: &str) -> bool {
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
            let explanations = reconciled.outcome.explanations.into_iter();
            for node in explanations.flat_map(|(_, explanation)| explanation.resources) {
                self.explained.entry(node.key.clone()).or_insert(node);
            }
            self.manifests.extend(reconciled.outcome.resources);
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

fn is_refused(world: &World, key: &str) -> bool {
    world.resource(key).is_some_and(|it| it.condition("Synced").text(&["status"]) == "False")
}
