//! A claim run to its end, as data. What never ends, a schedule or a stream, is run as far as it gets
//! at once.

mod backfill;
mod borrowed;
mod chain;
mod change;
mod companions;
mod grants;
mod marks;
mod obstacles;
mod presumed;
mod prospect;
mod run;
mod secrets;
mod stack;
mod step;
mod stream;
mod ticks;
mod upcoming;

use std::collections::BTreeSet;

use function_emr_core::api::ExplainedResource;
use function_emr_core::checks::Check;
use function_emr_core::step::condition_type;
use serde::Serialize;
use serde_json::Value;

use crate::crossplane::Error;
use crate::finding::Finding;
use crate::function::Function;
use crate::object::Object;
use crate::object::condition_in;
use crate::platform::ResolvedClaim;
use crate::provider::job_id;
use crate::step::{Step, status_of};
use crate::world::{World, awaits_migration};
pub use backfill::{Backfill, is_backfill};
pub use borrowed::BorrowedRole;
pub use change::{Action, Change, FieldChange};
pub use companions::Companions;
pub use grants::Grant;
pub(crate) use grants::{Allowance, allowances};
pub use marks::*;
pub use presumed::{presumed_notes, presumed_objects, world};
pub use prospect::Prospect;
use run::Pace;
pub(crate) use secrets::hide;
pub(crate) use stack::is_step;
use step::Ending;
pub use step::StepPlan;
pub use stream::Stream;
pub use ticks::{ScheduleState, Ticks};
pub use upcoming::Upcoming;

/// What applying a claim would do, if AWS accepts every call and every job succeeds.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// The kind of the claim or composite.
    pub kind: String,
    /// Its name.
    pub name: String,
    /// The claim's namespace.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// Whether it is a namespaced composite. A claim may have the same kind, namespace and name.
    #[serde(skip)]
    pub is_namespaced: bool,
    /// The name of its composite.
    pub composite: String,
    /// The name of its Composition.
    pub composition: String,
    /// Whether a finding blocks, or the claim is refused outright.
    pub blocked: bool,
    /// Whether crossplane-on-eks never started its job, which now waits for `jobParams.run`.
    pub stuck: bool,
    /// Whether the claim is yet to be migrated, has no job, and would start one.
    pub starts_job: bool,
    /// The kinds of resource that the composite has and the observed objects lack.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// The kinds of resource that never turn Ready, because the preview has no model of them.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unmodelled: BTreeSet<String>,
    /// The changes, in the order in which they can be made.
    pub waves: Vec<Wave>,
    /// The grants and later runs of the step without a name, which is all that a packaged
    /// Composition has.
    #[serde(flatten)]
    pub unnamed: StepPlan,
    /// Those of each step with a name, in the pipeline's order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepPlan>,
    /// The keys of the observed resources that stay as they are.
    pub unchanged: Vec<String>,
    /// The resources that the claim needs and does not get.
    pub withheld: Vec<ExplainedResource>,
    /// What the roles lose because the allow-list no longer covers it.
    pub revoked: Vec<String>,
    /// What is wrong, the blocking findings first.
    pub findings: Vec<Finding>,
    /// The claim's status in the end.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub status: Value,
    /// Where the plan falls short of what a cluster would do.
    pub notes: Vec<String>,
}

/// The changes of one reconcile.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Wave {
    /// Whether they wait for a job to end.
    pub after_job_ends: bool,
    /// The changes, in the order of their keys.
    pub changes: Vec<Change>,
}

impl Plan {
    /// The note that the names in the manifests are not final.
    pub const NO_UID: &str = "new names will end differently, once the composite has a uid";

    /// The note that a virtual cluster is presumed.
    pub const PRESUMED_CLUSTER: &str = presumed::CLUSTER_NOTE;

    /// Runs a claim against the stand-in provider until nothing is left to do.
    pub fn of(resolved: &ResolvedClaim, function: &mut Function) -> Result<Self, Error> {
        Ok(Self::make(resolved, true, function)?.0)
    }

    /// The same plan, but with a reconcile for each link of a long chain of steps or objects. Tests
    /// compare [`Self::of`] with it.
    pub fn unabridged(resolved: &ResolvedClaim, function: &mut Function) -> Result<Self, Error> {
        Ok(Self::with_end(resolved, function)?.0)
    }

    /// That plan, with the world in which it ends.
    pub(crate) fn with_end(
        resolved: &ResolvedClaim,
        function: &mut Function,
    ) -> Result<(Self, World), Error> {
        Self::make(resolved, false, function)
    }

    fn make(
        resolved: &ResolvedClaim,
        skips_ahead: bool,
        function: &mut Function,
    ) -> Result<(Self, World), Error> {
        let mut plan = Self::new(resolved);
        let mut world = world(resolved);
        let has_job = world.resources().any(|it| job_id(it).is_some());
        // A chain is skipped by editing the composite's own spec.
        let is_plain = |step: Step<'_>| step.name.is_none() && step.input.get("specFrom").is_none();
        let pace = match skips_ahead && resolved.steps().all(is_plain) {
            true => Pace::SkipsAhead,
            false => Pace::EachWave,
        };
        let running = plan.run(resolved, &mut world, pace, function)?.running;
        plan.finish_steps(resolved, &world, running.as_ref(), function)?;
        let cluster = ["spec", "forProvider", "virtualClusterId"];
        let upcoming = plan.parts().flat_map(StepPlan::prospects).flat_map(|it| &it.change);
        let ids = plan.changes().chain(upcoming).map(|it| it.manifest.text(&cluster));
        let uses_presumed = Vec::from_iter(ids).contains(&presumed::VIRTUAL_CLUSTER_ID);
        let borrows = plan.parts().any(|step| step.borrowed_role.is_some());
        plan.notes.extend(presumed::notes(resolved, borrows, uses_presumed));
        for object in world.unmodelled().filter(|object| !object.is("Ready")) {
            plan.unmodelled.insert(object.kind().to_owned());
            plan.notes.push(obstacles::unmodelled(object));
        }
        let changed: BTreeSet<_> = plan.changes().map(|change| &change.key).collect();
        let is_going = |key: &String| resolved.observed.get(key).is_some_and(|it| it.is_deleted());
        plan.unchanged = resolved
            .observed_keys()
            .filter(|key| !changed.contains(key) && !is_going(key))
            .collect();
        plan.notes.extend(step::former_steps(resolved, &plan));
        plan.notes.extend(obstacles::notes(resolved, &plan.findings));
        let waits = plan.findings.iter().any(|it| it.check == Check::STUCK_CLAIM.name);
        plan.stuck = waits && resolved.composite.at(&["spec", "jobParams", "suspend"]) != true;
        // Our guardrails do not hold a claim that is pinned to upstream's Composition.
        let only_held =
            plan.blocked && !has_job && !resolved.composite.at(&["spec", "jobParams"]).is_null();
        plan.starts_job = awaits_migration(&resolved.composite)
            && !waits
            && (only_held || plan.changes().any(|change| change.action == Action::Submit));
        if !plan.missing.is_empty() {
            let kinds = plan.missing.join(", ");
            plan.notes.push(format!(
                "the observed objects lack its {kinds}, so this plan is wrong; add each such kind \
                 to the `kubectl get` that exports them"
            ));
        }
        if !resolved.xrd_gaps.is_empty() && !plan.blocked {
            plan.blocked = true;
            plan.notes.push("this is what happens once the XRD has the fields".into());
        }
        let has_uid = !resolved.composite.text(&["metadata", "uid"]).is_empty();
        if !has_uid && plan.changes().any(|change| change.action == Action::Create) {
            plan.notes.push(Self::NO_UID.into());
        }
        plan.mark_unknown_values(&world.aws);
        Ok((plan, world))
    }

    fn new(resolved: &ResolvedClaim) -> Self {
        let mut steps = Vec::<StepPlan>::new();
        for step in resolved.steps().filter(|step| step.name.is_some()) {
            // Two steps of one name are a fatal clash, and get one entry.
            if steps.iter().all(|it| it.name.as_deref() != step.name) {
                steps.push(StepPlan::new(step));
            }
        }
        Self {
            kind: resolved.document.object.kind().to_owned(),
            name: resolved.document.object.name().to_owned(),
            namespace: resolved.namespace().unwrap_or_default().to_owned(),
            is_namespaced: resolved.composite.is_namespaced(),
            composition: resolved.composition().object().name().to_owned(),
            composite: resolved.composite.name().to_owned(),
            missing: resolved.missing_kinds(),
            notes: resolved.notes(),
            unnamed: StepPlan::new(resolved.step(None)),
            steps,
            ..Self::default()
        }
    }

    /// Runs the claim to its end in `world`.
    pub(crate) fn run_to_end(
        resolved: &ResolvedClaim,
        world: &mut World,
        function: &mut Function,
    ) -> Result<(), Error> {
        Self::new(resolved).run(resolved, world, Pace::EachWave, function).map(drop)
    }

    /// The same, and returns each wave with the world in which it was due.
    pub(crate) fn waves_from(
        resolved: &ResolvedClaim,
        world: &mut World,
        function: &mut Function,
    ) -> Result<Vec<(World, Wave)>, Error> {
        let mut plan = Self::new(resolved);
        let starts = plan.run(resolved, world, Pace::KeepsEachWave, function)?.starts;
        Ok(starts.into_iter().zip(plan.waves).collect())
    }

    /// Gives each run its cause, and each step its grants and what it does after the end.
    fn finish_steps(
        &mut self,
        resolved: &ResolvedClaim,
        world: &World,
        running: Option<&World>,
        function: &mut Function,
    ) -> Result<(), Error> {
        for change in self.waves.iter_mut().flat_map(|wave| &mut wave.changes) {
            let step = self.steps.iter().find(|step| step.has_key(&change.key));
            change.find_cause(status_of(step.and_then(|it| it.name.as_deref()), &self.status));
        }
        let changes: Vec<_> = self.waves.iter().flat_map(|wave| &wave.changes).collect();
        let end = Ending { resolved, world, running, changes: &changes };
        self.unnamed.blocked = self.blocked;
        // Steps with and without names cannot share a pipeline.
        let unnamed = self.steps.is_empty().then_some(&mut self.unnamed);
        for step in unnamed.into_iter().chain(&mut self.steps) {
            self.notes.extend(step.finish(&end, function)?);
        }
        Ok(())
    }

    /// The plan of a composite from a cluster, under the name of its claim if it has one.
    pub fn of_exported(resolved: &ResolvedClaim, function: &mut Function) -> Result<Self, Error> {
        let mut plan = Self::of(resolved, function)?;
        if let Some(claim) = resolved.composite.at(&["spec"]).get("claimRef") {
            (plan.kind, plan.name) = (claim.kind().to_owned(), claim.text(&["name"]).to_owned());
        }
        Ok(plan)
    }

    /// The condition of a type in the claim's final status, or null.
    pub fn condition(&self, kind: &str) -> &Value {
        condition_in(&self.status, kind)
    }

    /// Every change, wave by wave.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.waves.iter().flat_map(|wave| &wave.changes)
    }

    /// The step without a name, and then those with one.
    pub fn parts(&self) -> impl Iterator<Item = &StepPlan> {
        [&self.unnamed].into_iter().chain(&self.steps)
    }

    /// The step that a key is of.
    pub fn step_at(&self, key: &str) -> &StepPlan {
        self.steps.iter().find(|step| step.has_key(key)).unwrap_or(&self.unnamed)
    }

    /// A step's part of the final status.
    pub fn status_of(&self, step: &StepPlan) -> &Value {
        status_of(step.name.as_deref(), &self.status)
    }

    /// A step's condition of a type such as `Valid` in the final status, or null.
    pub fn condition_of(&self, step: &StepPlan, kind: &str) -> &Value {
        self.condition(&condition_type(step.name.as_deref(), kind))
    }

    fn parts_mut(&mut self) -> impl Iterator<Item = &mut StepPlan> {
        [&mut self.unnamed].into_iter().chain(&mut self.steps)
    }

    fn prospects_mut(&mut self) -> impl Iterator<Item = &mut Prospect> {
        self.parts_mut().flat_map(StepPlan::prospects_mut)
    }

    fn borrowed_roles_mut(&mut self) -> impl Iterator<Item = &mut BorrowedRole> {
        self.parts_mut().flat_map(|step| &mut step.borrowed_role)
    }

    /// Visits every change, and the submission of each run that would start later.
    fn each_change(&mut self, visit: impl Fn(&mut Change)) {
        self.waves.iter_mut().flat_map(|wave| &mut wave.changes).for_each(&visit);
        self.prospects_mut().flat_map(|it| &mut it.change).for_each(visit);
    }

    /// What the roles have, what they are not granted, and what the jobs need.
    fn all_grants_mut(&mut self) -> impl Iterator<Item = &mut Grant> {
        let lists = self.parts_mut().map(|it| [&mut it.grants, &mut it.not_granted, &mut it.needs]);
        lists.flatten().flatten()
    }
}
