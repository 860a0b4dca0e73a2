//! Looking up what a blueprint needs to see and does not compose.

use super::input::PipelineStep;
use super::requirements::Requirements;
use crate::blueprints::{Blueprint, EarlierSteps, ObjectId, Surroundings};
use crate::plan::{Composite, Kind, Observation, Observations};
use crate::providers;
use crate::settings::ObjectName;
use crate::wire::Struct;

/// The cluster, as one step may see it. A namespaced composite sees only its own namespace.
#[derive(Clone, Copy)]
pub struct Lookups<'a> {
    pub composite: &'a Composite<'a>,
    pub requirements: &'a Requirements<'a>,
}

/// The answers to what a blueprint asks for before it plans.
#[derive(Default)]
pub struct Found<'a> {
    /// The resources of the kind in [`Blueprint::looks_up`].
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
        let kind = blueprint.looks_up(composite, step.settings());
        // A platform with its own API may not have the kind SparkRole, and requiring it would be an error.
        let is_step =
            |name| earlier_steps.role(name).is_some() || earlier_steps.misses_role(name, composite);
        let role = blueprint.spark_role(composite).map(str::trim).filter(|name| !is_step(name));
        Found {
            resources: kind.and_then(|kind| self.resources(kind)),
            spark_roles: role.and_then(|name| self.spark_roles(name)),
            lacks_job_provider: blueprint.has_run_to_start(composite)
                && self.lacks_job_provider(step),
        }
    }

    /// A namespaced SparkRole is required by name. A claim's composite has a random one, so all are required.
    fn spark_roles(self, name: &str) -> Option<Vec<Struct<'a>>> {
        let Some(namespace) = self.composite.own_namespace() else {
            return self.requirements.all("emr.crossplane.io/v1alpha1", "XSparkRole", None);
        };
        // Asking for what cannot be a name would fail the reconcile.
        name.parse::<ObjectName>().ok()?;
        let (api_version, kind) = ("emr.m.crossplane.io/v1alpha1", "SparkRole");
        let role = ObjectId { api_version, kind, namespace: Some(namespace), name };
        self.requirements.object("spark-role", role)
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
        let api = providers::usual_api(kind, self.composite);
        let all =
            self.requirements.all(api.api_version, kind.name(), self.composite.own_namespace())?;
        // Someone else's malformed resource is not this claim's problem.
        let observe = |object| providers::observe(kind, object, self.composite).ok().flatten();
        Some(all.into_iter().filter_map(observe).collect())
    }
}
