//! A claim run to its end, as data.

mod change;
mod grants;
mod marks;
mod stack;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use function_emr_core::api::{ExplainedGrant, ExplainedResource};
use serde::Serialize;
use serde_json::{Value, json};

use crate::crossplane::{Error, Reconciled, Write};
use crate::provider::{Aws, JobState, job_id, stack_id, virtual_cluster};
use crate::world::{MAX_ROUNDS, awaits_migration};
use crate::{Case, Finding, Function, Object, World};
pub use change::{Action, Change, FieldChange};
pub use grants::Grant;
use grants::Roles;
pub use marks::*;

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
    /// Whether a finding holds the claim.
    pub blocked: bool,
    /// Whether the claim is yet to be migrated, has no job, and would start one.
    pub stuck: bool,
    /// The kinds of resource that the composite has and the observed objects lack.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// The changes, in the order in which they can be made.
    pub waves: Vec<Wave>,
    /// The keys of the observed resources that stay as they are.
    pub unchanged: Vec<String>,
    /// The resources that the claim needs and does not get.
    pub withheld: Vec<ExplainedResource>,
    /// What the roles' policies allow in the end, or until the running job ends.
    pub grants: Vec<Grant>,
    /// What the claim asks for, and the roles do not get.
    pub not_granted: Vec<Grant>,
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

/// What a run shows of the grants on its way.
#[derive(Default)]
struct Seen {
    /// What the claim asks for in the end. Empty for a new claim that gets nothing at all.
    asked: Vec<ExplainedGrant>,
    /// The roles as the first job ends, if anything was observed.
    running: Option<Roles>,
}

impl Plan {
    /// Runs a case against the stand-in provider until nothing is left to do.
    pub fn of(case: &Case, function: &mut Function) -> Result<Self, Error> {
        let mut plan = Self {
            kind: case.document.object.kind().to_owned(),
            name: case.document.object.name().to_owned(),
            namespace: case.namespace().unwrap_or_default().to_owned(),
            composition: case.composition().object().name().to_owned(),
            composite: case.composite.name().to_owned(),
            missing: case.missing_kinds(),
            notes: case.notes(),
            ..Self::default()
        };
        let mut world = world(case);
        let has_job = world.resources().any(|it| job_id(it).is_some());
        let Seen { asked, running } = plan.run(case, &mut world, function)?;
        let cluster = ["spec", "forProvider", "virtualClusterId"];
        if plan.changes().any(|it| it.manifest.text(&cluster) == virtual_cluster::PRESUMED_ID) {
            let note = "the namespace is taken to have one virtual cluster; to check that, \
                        give the cluster's VirtualClusters with --observed";
            plan.notes.push(note.into());
        }
        plan.blocked = plan.findings.iter().any(Finding::blocks);
        plan.compare_grants(asked, &running.unwrap_or_default(), &Roles::of(&world));
        plan.unchanged = (case.observed_keys())
            .filter(|key| plan.changes().all(|change| change.key != *key))
            .collect();
        // Our guardrails do not hold a claim that is pinned to upstream's Composition.
        let only_held =
            plan.blocked && !has_job && !case.composite.at(&["spec", "jobParams"]).is_null();
        plan.stuck = awaits_migration(&case.composite)
            && (only_held || plan.changes().any(|change| change.action == Action::Submit));
        if !plan.missing.is_empty() {
            let kinds = plan.missing.join(", ");
            plan.notes
                .push(format!("the observed objects lack its {kinds}, so this plan is wrong"));
        }
        let brings = |role| !case.composite.text(&["spec", "roles", role]).is_empty();
        if brings("serviceRoleArn") || brings("instanceProfileArn") {
            let note = "no policy is attached to an existing role; its owner must attach \
                        `status.policyArns`, so begin with `suspend: true`";
            plan.notes.push(note.into());
        }
        let has_uid = !case.composite.text(&["metadata", "uid"]).is_empty();
        if !has_uid && plan.changes().any(|change| change.action == Action::Create) {
            plan.notes.push("new names will end differently, once the composite has a uid".into());
        }
        plan.mark_unknown_values(&world.aws);
        Ok(plan)
    }

    /// The plan of a composite from a cluster, under the name of its claim if it has one.
    pub fn of_exported(case: &Case, function: &mut Function) -> Result<Self, Error> {
        let mut plan = Self::of(case, function)?;
        if let Some(claim) = case.composite.at(&["spec"]).get("claimRef") {
            (plan.kind, plan.name) = (claim.kind().to_owned(), claim.text(&["name"]).to_owned());
        }
        Ok(plan)
    }

    /// Every change, wave by wave.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.waves.iter().flat_map(|wave| &wave.changes)
    }

    fn run(
        &mut self,
        case: &Case,
        world: &mut World,
        function: &mut Function,
    ) -> Result<Seen, Error> {
        let mut seen = Seen::default();
        let mut after_job_ends = false;
        let mut last_inputs = BTreeMap::new();
        let is_submitted = |object: &Value| job_id(object).or(stack_id(object)).is_some();
        let runs = world.resources().filter(|it| it.kind() == "JobRun" || stack::is_step(it));
        let unsubmitted = runs.filter(|it| !is_submitted(it));
        let mut unsubmitted: BTreeSet<_> = unsubmitted.map(|it| it.name().to_owned()).collect();
        for _ in 0..MAX_ROUNDS {
            let reconciled = world.reconcile(function)?;
            case.gather_findings(&reconciled.outcome, &mut self.findings);
            let is_stopped = case.is_refused() || reconciled.outcome.fatal.is_some();
            if !is_stopped || !case.observed.is_empty() {
                let explanations = reconciled.outcome.explanations.iter();
                seen.asked = explanations.flat_map(|(_, it)| it.grants.iter().cloned()).collect();
            }
            if is_stopped {
                if case.is_refused() {
                    // The model has applied a claim that would never reach the cluster.
                    *world = case.world();
                }
                return Ok(seen);
            }
            let mut changes = self.record(&reconciled, &world.aws);
            let mut is_quiet = reconciled.is_quiet();
            for key in world.nested_keys() {
                // The same request gets the same response, and most of an export's calls are these.
                let inputs = world.objects_under(&key);
                if last_inputs.insert(key.clone(), inputs.clone()).as_ref() == Some(&inputs) {
                    continue;
                }
                let nested = world.reconcile_nested(&key, function)?;
                if nested.is_none() {
                    changes.extend(collected(&key, inputs, &world.aws));
                }
                is_quiet &= nested.as_ref().is_some_and(Reconciled::is_quiet);
                changes
                    .extend(nested.iter().flat_map(|it| self.record_nested(&key, it, &world.aws)));
            }
            changes.sort_by(|a, b| a.key.cmp(&b.key));
            if !changes.is_empty() {
                self.waves.push(Wave { after_job_ends, changes });
                after_job_ends = false;
            }
            while world.aws.advance_jobs() {}
            is_quiet &= !world.provide_all();
            let started =
                world.resources().filter(|it| is_submitted(it) && unsubmitted.remove(it.name()));
            let changes: Vec<_> = started.map(Change::submission).collect();
            if !changes.is_empty() {
                self.waves.push(Wave { after_job_ends: false, changes });
            }
            if !is_quiet {
                continue;
            }
            after_job_ends = world.aws.end_jobs(JobState::Completed);
            if after_job_ends && !case.observed.is_empty() {
                seen.running.get_or_insert_with(|| Roles::of(world));
            }
            if !after_job_ends && !world.aws.advance_jobs() {
                self.status = world.composite().at(&["status"]).clone();
                return Ok(seen);
            }
            world.provide_all();
        }
        Err(Error::Restless)
    }

    fn record(&mut self, reconciled: &Reconciled, aws: &Aws) -> Vec<Change> {
        let outcome = &reconciled.outcome;
        let explanations = || outcome.explanations.iter().map(|(_, explanation)| explanation);
        let nodes = || explanations().flat_map(|explanation| &explanation.resources);
        self.withheld =
            nodes().filter(|it| !outcome.resources.contains_key(&it.key)).cloned().collect();
        changes_in(reconciled, aws)
    }

    fn record_nested(&mut self, key: &str, reconciled: &Reconciled, aws: &Aws) -> Vec<Change> {
        Case::gather_nested_findings(key, &reconciled.outcome, &mut self.findings);
        let mut changes = changes_in(reconciled, aws);
        for change in &mut changes {
            for own in change.waits_for.iter_mut().chain([&mut change.key]) {
                *own = format!("{key}/{own}");
            }
        }
        changes
    }
}

/// The world that a plan starts in: the function explains itself, and what the claim takes for
/// granted exists.
pub fn world(case: &Case) -> World {
    let mut world = case.world();
    world.pipeline.explain = true;
    world.pipeline.foreseen = Some(OnceLock::new());
    if let Some(cluster) = virtual_cluster::presumed(case) {
        world.set_others([cluster]);
    }
    presume_role(case, &mut world.aws);
    world
}

/// What goes with a nested composite that is deleted.
fn collected(key: &str, objects: Vec<Arc<Value>>, aws: &Aws) -> Vec<Change> {
    let managed = objects.into_iter().filter(|it| !it.at(&["spec", "forProvider"]).is_null());
    let writes = managed.map(|it| Write {
        key: format!("{key}/{}", it.key()),
        before: Some(it),
        after: None,
    });
    writes.filter_map(|write| Change::of(&write, None, None, aws)).collect()
}

/// A role that a policy's composite names is someone else's to make.
fn presume_role(case: &Case, aws: &mut Aws) {
    let named = case.composite.text(&["spec", "roleName"]);
    if let Some(name) = named.rsplit('/').next().filter(|name| !name.is_empty()) {
        let role = json!({
            "apiVersion": "iam.aws.crossplane.io/v1beta1",
            "kind": "Role",
            "metadata": {"name": name, "annotations": {"crossplane.io/external-name": name}},
            "status": {"conditions": [{"type": "Ready", "status": "True"}]},
        });
        crate::provider::import(aws, &role);
    }
}

fn changes_in(Reconciled { observed, outcome, writes, .. }: &Reconciled, aws: &Aws) -> Vec<Change> {
    let nodes = || outcome.explanations.iter().flat_map(|(_, explanation)| &explanation.resources);
    let has_cluster =
        |key: &str| observed.get(key).is_some_and(|it| stack::cluster_id(it).is_some());
    let changes = writes.iter().filter_map(|write| {
        let node = nodes().find(|node| node.key == write.key);
        let mut change = Change::of(write, node, outcome.resources.get(&write.key), aws)?;
        if change.action == Action::Delete && has_cluster(&write.key) {
            change
                .waits_for
                .extend(outcome.resources.keys().filter(|key| has_cluster(key)).cloned());
        }
        Some(change)
    });
    changes.collect()
}
