//! The part of a plan that is about one step of the pipeline.

use std::collections::BTreeSet;

use function_emr_core::api::ExplainedGrant;
use serde::Serialize;

use super::grants::{self, Roles};
use super::{
    Action, Backfill, BorrowedRole, Change, Grant, Plan, Prospect, Stream, Ticks, Upcoming,
    backfill, ticks,
};
use crate::crossplane::Error;
use crate::function::Function;
use crate::object::Object;
use crate::platform::ResolvedClaim;
use crate::step::{Step, has_key};
use crate::world::World;

/// What a step's roles have in the end, and what its job does after the waves.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StepPlan {
    /// Its `input.name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// For a step with a name, its blueprint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compose: Option<String>,
    /// The steps whose successes start it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    /// The keys that must be Ready before it starts anything.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wait_for: Vec<String>,
    /// Whether the source of its spec has none.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lacks_spec: bool,
    /// Whether a finding holds it.
    #[serde(skip)]
    pub blocked: bool,
    /// The run that does not start yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upcoming: Option<Upcoming>,
    /// The next ticks of its schedule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Ticks>,
    /// Its run after the next success of the steps that it follows, unless the waves have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub following: Option<Prospect>,
    /// The dates of its backfill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backfill: Option<Backfill>,
    /// What follows if its stream ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stream: Option<Stream>,
    /// What the roles' policies allow in the end, or until the running job ends.
    pub grants: Vec<Grant>,
    /// What the spec asks for, and the roles do not get.
    pub not_granted: Vec<Grant>,
    /// The role that the job runs as, if it makes none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub borrowed_role: Option<BorrowedRole>,
    /// What the job needs of that role.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Grant>,
    /// What the spec asks for in the end. Empty for a new step that gets nothing at all.
    #[serde(skip)]
    pub(super) asked: Vec<ExplainedGrant>,
}

/// A claim that has been run to its end.
pub(super) struct Ending<'a> {
    pub(super) resolved: &'a ResolvedClaim,
    pub(super) world: &'a World,
    /// The world as the first job ends, if anything was observed.
    pub(super) running: Option<&'a World>,
    pub(super) changes: &'a [&'a Change],
}

impl StepPlan {
    pub(super) fn new(step: Step<'_>) -> Self {
        Self {
            name: step.name.map(str::to_owned),
            compose: step.name.map(|_| step.blueprint().to_owned()),
            after: step.after().map(str::to_owned).collect(),
            wait_for: step.wait_for().map(str::to_owned).collect(),
            lacks_spec: step.spec.is_null() && !step.input.at(&["specFrom"]).is_null(),
            ..Self::default()
        }
    }

    /// Whether a key may be the step's. A step without a name has no prefix to tell by.
    pub fn has_key(&self, key: &str) -> bool {
        has_key(self.name.as_deref(), key)
    }

    /// Adds the grants, and what comes after the end. Returns the step's notes.
    pub(super) fn finish(
        &mut self,
        end: &Ending<'_>,
        function: &mut Function,
    ) -> Result<Vec<String>, Error> {
        let name = self.name.clone();
        let (name, mut notes) = (name.as_deref(), Vec::new());
        let observed = end.resolved.step(name);
        let mut roles = Roles::of(end.world, name);
        let mut running = end.running.map(|world| Roles::of(world, name));
        if observed.blueprint() == "SparkJob" && !end.resolved.is_refused() {
            let step = end.world.step(name);
            self.schedule = Ticks::of(self.blocked, end.world, name, function)?;
            self.backfill = Backfill::of(step, observed);
            notes.extend(ticks::withdrawn(observed, step, end.world).filter(|_| !self.blocked));
            notes.extend(backfill::superseded(observed, step));
            if let Some(after_stream) = self.look_ahead(end, function)? {
                running = Some(std::mem::replace(&mut roles, after_stream));
            }
        }
        let mut asked = std::mem::take(&mut self.asked);
        if let Some(role) = &self.borrowed_role {
            self.needs = asked.drain(..).map(Grant::from).collect();
            notes.extend(role.note());
        }
        (self.grants, self.not_granted) =
            grants::compare(asked, &running.unwrap_or_default(), &roles, self.blocked);
        let brings = |role| !observed.spec.text(&["roles", role]).is_empty();
        if brings("serviceRoleArn") || brings("instanceProfileArn") {
            let note = "no policy is attached to an existing role; its owner must attach \
                        `status.policyArns`, so begin with `suspend: true`";
            notes.push(note.into());
        }
        if let Some(name) = name {
            notes.iter_mut().for_each(|note| *note = format!("in the step `{name}`, {note}"));
        }
        Ok(notes)
    }

    /// Adds a SparkJob's later runs, other than a tick's. Returns the roles as they would be once its
    /// stream had ended, if it has one.
    fn look_ahead(
        &mut self,
        end: &Ending<'_>,
        function: &mut Function,
    ) -> Result<Option<Roles>, Error> {
        if self.blocked || self.lacks_spec {
            return Ok(None);
        }
        let submits =
            end.changes.iter().any(|it| it.action == Action::Submit && self.has_key(&it.key));
        let name = self.name.as_deref();
        self.upcoming = Upcoming::of(submits, end.world, name, function)?;
        if !self.after.is_empty() && !submits && self.upcoming.is_none() {
            self.following = Some(Prospect::next(&mut end.world.clone(), name, function)?);
        }
        let (stream, roles) = Stream::of(end.world, name, function)?.unzip();
        self.stream = stream;
        Ok(roles)
    }

    /// The runs that would start after the plan's end.
    pub(super) fn prospects(&self) -> impl Iterator<Item = &Prospect> {
        (self.upcoming.iter().map(|it| &it.prospect))
            .chain(self.schedule.iter().map(|it| &it.prospect))
            .chain(self.stream.iter().map(|it| &it.prospect))
            .chain(&self.following)
    }

    pub(super) fn prospects_mut(&mut self) -> impl Iterator<Item = &mut Prospect> {
        (self.upcoming.iter_mut().map(|it| &mut it.prospect))
            .chain(self.schedule.iter_mut().map(|it| &mut it.prospect))
            .chain(self.stream.iter_mut().map(|it| &mut it.prospect))
            .chain(&mut self.following)
    }
}

/// A note on each step that has left the Composition or been renamed, and whose resources therefore go.
pub(super) fn former_steps(resolved: &ResolvedClaim, plan: &Plan) -> Vec<String> {
    let names = plan.changes().filter_map(|Change { key, .. }| {
        resolved.composition().former_step(key, resolved.observed.get(key)?)
    });
    let note = |name| {
        format!(
            "no step is named `{name}` any more, so its resources are deleted, or if they are orphaned, \
             left in AWS with any cluster still running; renaming a step makes a new job or other \
             resources, which know nothing of the old ones"
        )
    };
    BTreeSet::from_iter(names).into_iter().map(note).collect()
}
