//! Looking up what a blueprint needs to see and does not compose.
//!
//! Crossplane sends all that a listing matches in each reconcile, so a listing is narrowed by
//! Crossplane's labels where it can be. What it finds is still judged by its spec.

use super::input::PipelineStep;
use super::requirements::Requirements;
use crate::aws::Namespace;
use crate::blueprints::{Blueprint, EarlierSteps, ObjectId, Surroundings};
use crate::plan::{Composite, Kind, Observation, Observations};
use crate::providers;
use crate::settings::ObjectName;
use crate::wire::Struct;

/// The labels that Crossplane gives a claim's composite, and all that it composes. They make a listing
/// short, and prove nothing: whatever is found by them is judged by its spec.
const CLAIM_NAMESPACE: &str = "crossplane.io/claim-namespace";
const CLAIM_NAME: &str = "crossplane.io/claim-name";

/// The most characters that a label's value may have.
const MAX_LABEL: usize = 63;

/// The cluster, as one step may see it. A namespaced composite sees only its own namespace.
#[derive(Clone, Copy)]
pub struct Lookups<'a> {
    pub composite: &'a Composite<'a>,
    pub requirements: &'a Requirements<'a>,
}

/// The answers to what a blueprint asks for before it plans.
#[derive(Default)]
pub struct Found<'a> {
    /// The resources of the kind in [`Blueprint::looks_up`] that were made for the composite's namespace.
    pub resources: Option<Vec<Observation>>,
    /// The composites among which is the one that [`Blueprint::spark_role`] names.
    pub spark_roles: Option<Vec<Struct<'a>>>,
    /// Whether the provider of a new job run was looked for, and is not installed.
    pub lacks_job_provider: bool,
}

impl<'a> Lookups<'a> {
    /// Requires what `blueprint` asks for, and reads the answers that there are.
    pub fn find(
        self,
        blueprint: &dyn Blueprint,
        step: &PipelineStep,
        earlier_steps: &EarlierSteps<'_>,
    ) -> Found<'a> {
        let composite = self.composite;
        let has_run_to_start = blueprint.has_run_to_start(composite);
        let kind = blueprint.looks_up(composite, step.settings(), has_run_to_start);
        // A platform with its own API may not have the kind SparkRole, and requiring it would be an error.
        let is_step =
            |name| earlier_steps.role(name).is_some() || earlier_steps.misses_role(name, composite);
        let role = blueprint.spark_role(composite).map(str::trim).filter(|name| !is_step(name));
        Found {
            resources: kind.and_then(|kind| self.made_for_namespace(kind)),
            spark_roles: role.and_then(|name| self.spark_roles(name)),
            lacks_job_provider: has_run_to_start && self.lacks_job_provider(step),
        }
    }

    /// The claim's namespace, unless it has none or is a namespaced composite.
    fn claim_namespace(self) -> Option<Namespace> {
        self.composite.namespace.as_ref().filter(|_| !self.composite.is_namespaced)?.parse().ok()
    }

    fn made_for_namespace(self, kind: Kind) -> Option<Vec<Observation>> {
        match self.claim_namespace() {
            Some(namespace) => self.labelled(kind, &[(CLAIM_NAMESPACE, namespace.as_str())]),
            None => self.resources(kind),
        }
    }

    fn labelled(self, kind: Kind, labels: &[(&str, &str)]) -> Option<Vec<Observation>> {
        let Self { composite, requirements } = self;
        let api = providers::usual_api(kind, composite);
        let all =
            requirements.list(api.api_version, kind.name(), composite.own_namespace(), labels)?;
        // Someone else's malformed resource is not this claim's problem.
        let observe = |object| providers::observe(kind, object, composite).ok().flatten();
        Some(all.into_iter().filter_map(observe).collect())
    }

    /// A namespaced SparkRole is required by its name. A claim's composite has a random one, so that is
    /// required by its claim's.
    fn spark_roles(self, name: &str) -> Option<Vec<Struct<'a>>> {
        // Asking for what cannot be a name, or a label's value, would fail the reconcile.
        name.parse::<ObjectName>().ok()?;
        if let namespace @ Some(_) = self.composite.own_namespace() {
            let (api_version, kind) = ("emr.m.crossplane.io/v1alpha1", "SparkRole");
            let role = ObjectId { api_version, kind, namespace, name };
            return self.requirements.object("spark-role", role);
        }
        let namespace = self.claim_namespace().filter(|_| name.len() <= MAX_LABEL)?;
        let labels = [(CLAIM_NAMESPACE, namespace.as_str()), (CLAIM_NAME, name)];
        self.requirements.list("emr.crossplane.io/v1alpha1", "XSparkRole", None, &labels)
    }

    /// A JobRun of a kind that is not installed would fail every later reconcile before this function
    /// is called. So unless the settings choose a provider, its CRD is required.
    fn lacks_job_provider(self, step: &PipelineStep) -> bool {
        let Self { composite, requirements } = self;
        if step.settings().is_none() || step.chosen_job_provider(composite).is_some() {
            return false;
        }
        let api = step.selection(composite, &Observations::new()).api_for_new(Kind::JobRun);
        let crd = providers::crd(Kind::JobRun, api);
        let answer = requirements.object("job-provider", ObjectId::definition(&crd));
        answer.is_some_and(|found| found.is_empty())
    }
}

impl Surroundings for Lookups<'_> {
    fn object(&self, id: ObjectId<'_>) -> Option<Option<Struct<'_>>> {
        let purpose = format!("{}/{}/{}", id.api_version, id.kind, id.name);
        Some(self.requirements.object(&purpose, id)?.pop())
    }

    fn is_installed(&self, kind: Kind) -> Option<bool> {
        let crd = providers::crd(kind, providers::usual_api(kind, self.composite));
        Some(self.object(ObjectId::definition(&crd))?.is_some())
    }

    fn resources(&self, kind: Kind) -> Option<Vec<Observation>> {
        self.labelled(kind, &[])
    }
}
