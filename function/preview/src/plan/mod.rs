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
mod stream;
mod ticks;
mod upcoming;

use std::collections::BTreeSet;

use function_emr_core::api::ExplainedResource;
use function_emr_core::checks::Check;
use serde::Serialize;
use serde_json::Value;

use crate::crossplane::Error;
use crate::finding::Finding;
use crate::function::Function;
use crate::object::Object;
use crate::object::condition_in;
use crate::platform::ResolvedClaim;
use crate::provider::job_id;
use crate::world::{World, awaits_migration};
pub use backfill::{Backfill, is_backfill};
pub use borrowed::BorrowedRole;
pub use change::{Action, Change, FieldChange};
pub use companions::Companions;
pub use grants::Grant;
use grants::Roles;
pub use marks::*;
pub use presumed::{presumed_objects, world};
pub use prospect::Prospect;
use run::GrantsSeen;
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
    /// The name of its composite.
    pub composite: String,
    /// The name of its Composition.
    pub composition: String,
    /// Whether the claim is held, or is refused outright.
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
    /// The run that does not start yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upcoming: Option<Upcoming>,
    /// The next ticks of its schedule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Ticks>,
    /// The dates of its backfill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backfill: Option<Backfill>,
    /// What follows if its stream ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stream: Option<Stream>,
    /// The keys of the observed resources that stay as they are.
    pub unchanged: Vec<String>,
    /// The resources that the claim needs and does not get.
    pub withheld: Vec<ExplainedResource>,
    /// What the roles' policies allow in the end, or until the running job ends.
    pub grants: Vec<Grant>,
    /// What the claim asks for, and the roles do not get.
    pub not_granted: Vec<Grant>,
    /// The role that the job runs as, if it makes none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub borrowed_role: Option<BorrowedRole>,
    /// What the job needs of that role.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Grant>,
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
    /// Runs a claim against the stand-in provider until nothing is left to do.
    pub fn of(resolved: &ResolvedClaim, function: &mut Function) -> Result<Self, Error> {
        Self::make(resolved, true, function)
    }

    /// The same plan, but with a reconcile for each link of a long chain of steps or objects. Tests
    /// compare [`Self::of`] with it.
    pub fn unabridged(resolved: &ResolvedClaim, function: &mut Function) -> Result<Self, Error> {
        Self::make(resolved, false, function)
    }

    fn make(
        resolved: &ResolvedClaim,
        skips_ahead: bool,
        function: &mut Function,
    ) -> Result<Self, Error> {
        let mut plan = Self {
            kind: resolved.document.object.kind().to_owned(),
            name: resolved.document.object.name().to_owned(),
            namespace: resolved.namespace().unwrap_or_default().to_owned(),
            composition: resolved.composition().object().name().to_owned(),
            composite: resolved.composite.name().to_owned(),
            missing: resolved.missing_kinds(),
            notes: resolved.notes(),
            ..Self::default()
        };
        let mut world = world(resolved);
        let has_job = world.resources().any(|it| job_id(it).is_some());
        let GrantsSeen { mut asked, mut running } =
            plan.run(resolved, &mut world, skips_ahead, function)?;
        let changes = plan.waves.iter_mut().flat_map(|wave| &mut wave.changes);
        changes.for_each(|change| change.find_cause(&plan.status));
        let mut roles = Roles::of(&world);
        if let Some(after_stream) = plan.look_ahead(resolved, &world, function)? {
            running = Some(std::mem::replace(&mut roles, after_stream));
        }
        if let Some(role) = &plan.borrowed_role {
            plan.needs = asked.drain(..).map(Grant::from).collect();
            plan.notes.extend(role.note().into_iter().chain(presumed::spark_role_note(resolved)));
        }
        let cluster = ["spec", "forProvider", "virtualClusterId"];
        let upcoming = plan.prospects().flat_map(|it| &it.change);
        let ids = plan.changes().chain(upcoming).map(|it| it.manifest.text(&cluster));
        if Vec::from_iter(ids).contains(&presumed::VIRTUAL_CLUSTER_ID) {
            let note = "the namespace is taken to have one virtual cluster; to check that, \
                        give the cluster's VirtualClusters with --observed";
            plan.notes.push(note.into());
        }
        for object in world.unmodelled().filter(|object| !object.is("Ready")) {
            plan.unmodelled.insert(object.kind().to_owned());
            plan.notes.push(obstacles::unmodelled(object));
        }
        plan.compare_grants(asked, &running.unwrap_or_default(), &roles);
        let changed: BTreeSet<_> = plan.changes().map(|change| &change.key).collect();
        let is_going = |key: &String| resolved.observed.get(key).is_some_and(|it| it.is_deleted());
        plan.unchanged = resolved
            .observed_keys()
            .filter(|key| !changed.contains(key) && !is_going(key))
            .collect();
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
            plan.notes
                .push(format!("the observed objects lack its {kinds}, so this plan is wrong"));
        }
        let brings = |role| !resolved.composite.text(&["spec", "roles", role]).is_empty();
        if brings("serviceRoleArn") || brings("instanceProfileArn") {
            let note = "no policy is attached to an existing role; its owner must attach \
                        `status.policyArns`, so begin with `suspend: true`";
            plan.notes.push(note.into());
        }
        let has_uid = !resolved.composite.text(&["metadata", "uid"]).is_empty();
        if !has_uid && plan.changes().any(|change| change.action == Action::Create) {
            plan.notes.push("new names will end differently, once the composite has a uid".into());
        }
        plan.mark_unknown_values(&world.aws);
        Ok(plan)
    }

    /// Adds what comes after the `end` of a SparkJob's plan. Returns the roles as they would be once
    /// its stream had ended, if it has one.
    fn look_ahead(
        &mut self,
        resolved: &ResolvedClaim,
        end: &World,
        function: &mut Function,
    ) -> Result<Option<Roles>, Error> {
        if !resolved.composes("SparkJob") || resolved.is_refused() {
            return Ok(None);
        }
        self.schedule = Ticks::of(self, end, function)?;
        self.backfill = Backfill::of(self, &resolved.composite);
        self.notes.extend(ticks::withdrawn(&resolved.composite, self, end));
        self.notes.extend(backfill::superseded(&resolved.composite, self));
        if self.blocked {
            return Ok(None);
        }
        self.upcoming = Upcoming::of(self, end, function)?;
        let (stream, roles) = Stream::of(end, function)?.unzip();
        self.stream = stream;
        Ok(roles)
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

    /// The runs that would start after the plan's end.
    fn prospects(&self) -> impl Iterator<Item = &Prospect> {
        (self.upcoming.iter().map(|it| &it.prospect))
            .chain(self.schedule.iter().map(|it| &it.prospect))
            .chain(self.stream.iter().map(|it| &it.prospect))
    }

    fn prospects_mut(&mut self) -> impl Iterator<Item = &mut Prospect> {
        (self.upcoming.iter_mut().map(|it| &mut it.prospect))
            .chain(self.schedule.iter_mut().map(|it| &mut it.prospect))
            .chain(self.stream.iter_mut().map(|it| &mut it.prospect))
    }

    /// Visits every change, and the submission of each of those runs.
    fn each_change(&mut self, visit: impl Fn(&mut Change)) {
        self.waves.iter_mut().flat_map(|wave| &mut wave.changes).for_each(&visit);
        self.prospects_mut().flat_map(|it| &mut it.change).for_each(visit);
    }

    /// What the roles have, what they are not granted, and what the job needs.
    fn all_grants_mut(&mut self) -> impl Iterator<Item = &mut Grant> {
        self.grants.iter_mut().chain(&mut self.not_granted).chain(&mut self.needs)
    }
}
