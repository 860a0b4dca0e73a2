//! One blueprint for each value of `compose`: a spec and observations in, a plan and a status out.
//! No module here knows a provider.

mod access;
mod bucket;
mod claim;
mod cluster;
mod destination;
mod iam;
mod irsa;
mod job;
pub mod kubernetes;
mod ledger;
mod objects;
mod restore;
mod s3_policy;
mod upstream;
mod verbatim;
mod virtual_cluster;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::api::{Compose, DeletionPolicy, ExplainedGrant, FinishedRuns};
use crate::aws::{Account, Arn, Mode};
use crate::checks::{Check, Findings};
use crate::plan::{Composite, Kind, Names, Observation, Observations, Plan};
use crate::settings::{Allowed, Own, Settings};
use crate::text::present;
use crate::wire::{self, Mismatch};

/// A way to compose a composite.
pub trait Blueprint {
    /// The kind of resource that it keeps under `key`, if the key is one of its own.
    fn kind_at(&self, key: &str) -> Option<Kind>;

    /// Keys that show the composite to be another blueprint's, of the same XRD.
    fn rival_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether the attachment under `key` is of a policy that the claim lists.
    fn attaches_listed(&self, _key: &str) -> bool {
        false
    }

    /// The kind whose resources, other composites' too, it has to see for this composite.
    fn looks_up(
        &self,
        _: &Composite<'_>,
        _: Option<&Settings>,
    ) -> Result<Option<Kind>, wire::Error> {
        Ok(None)
    }

    /// Works out what the composite needs. It reports every problem that it can see, and plans as
    /// much as it can in spite of them: the gate decides what is emitted.
    fn plan(&self, scene: &Scene<'_>, findings: &mut Findings) -> Result<Outcome, wire::Error>;
}

/// The blueprint that a step asks for.
pub fn blueprint(compose: Compose) -> &'static dyn Blueprint {
    match compose {
        Compose::JobRun => &job::Job,
        Compose::VirtualCluster => &virtual_cluster::VirtualClusterBlueprint,
        Compose::Irsa => &irsa::Irsa::Exact,
        Compose::IrsaRoleOnly => &irsa::Irsa::RoleOnly,
        Compose::S3ReadPolicy => &s3_policy::S3Policy(Mode::Read),
        Compose::S3WritePolicy => &s3_policy::S3Policy(Mode::Write),
        Compose::Bucket => &bucket::BucketBlueprint,
        Compose::Cluster => &cluster::Cluster,
    }
}

/// All that a blueprint can see.
pub struct Scene<'a> {
    pub composite: &'a Composite<'a>,
    pub observed: &'a Observations,
    /// The kind and name of each composed resource that exists and is not in `observed`.
    pub strangers: Vec<(&'a str, &'a str)>,
    /// The answer to [`Blueprint::looks_up`].
    pub looked_up: Option<Vec<Observation>>,
    pub names: Names,
    /// Absent while they are missing or invalid. The claim is held then.
    pub settings: Option<&'a Settings>,
    /// Absent while the settings cannot be read. A mistake elsewhere in them does not hide it.
    pub finished_runs: Option<FinishedRuns>,
}

impl<'a> Scene<'a> {
    /// Whether nothing new may be made, because a finding blocks or the settings are unknown.
    pub fn is_held(&self, findings: &Findings) -> bool {
        self.settings.is_none() || findings.blocking()
    }

    /// What the composite may use under `settings`. It does not depend on a spec that can be read.
    pub fn allowed(&self, settings: &'a Settings) -> Allowed<'a> {
        let composite = self.composite;
        let namespace = composite.namespace.as_ref().and_then(|name| name.parse().ok());
        let stated_account = match present(&composite.account) {
            Some(own) => own.parse().ok(),
            None => settings.defaults.account.clone().or(settings.environment.account.clone()),
        };
        let bucket = self.own_bucket().to_owned();
        let own = Own { bucket, stated_account, real_account: self.real_account() };
        let allowed = settings.allowed(namespace.as_ref()).owning(own);
        if composite.is_nested_in_job() { allowed.unlimited() } else { allowed }
    }

    /// The name of the bucket that is made for the claim, or would be.
    fn own_bucket(&self) -> &str {
        let bucket = self.observed.get(destination::BUCKET);
        bucket.map_or(self.names.base(), |bucket| bucket.node.aws_name())
    }

    /// The account that the claim's roles and policies are in, once one of them says.
    fn real_account(&self) -> Option<Account> {
        use Kind::{NestedPolicy, NestedRole, Policy, Role};
        let mut in_iam = (self.observed.values())
            .filter(|seen| matches!(seen.node.kind(), Role | Policy | NestedRole | NestedPolicy));
        in_iam.find_map(|seen| Arn::account_of(seen.arn.as_deref()?))
    }

    /// The deletion policy that the claim's resources are to have now. It is read apart from the rest
    /// of the spec, since a `held` claim can still orphan them, though not the reverse.
    pub fn deletion(&self, held: bool) -> Result<Option<DeletionPolicy>, wire::Error> {
        let said = self.composite.get(&["spec", "resourceConfig", "deletionPolicy"])?;
        Ok(Some(said.unwrap_or_default()).filter(|it| !held || *it == DeletionPolicy::Orphan))
    }

    /// The settings and the spec, if both can be used. The claim is held otherwise.
    fn spec<T: DeserializeOwned>(
        &self,
        findings: &mut Findings,
    ) -> Result<Option<(&'a Settings, T)>, wire::Error> {
        let Some(settings) = self.settings else {
            return Ok(None);
        };
        let spec = findings.wholly_shaped(self.composite.whole_field(&["spec"])?);
        Ok(spec.map(|spec| (settings, spec)))
    }

    /// The status as it was published. One that cannot be read stops the pipeline, since it may
    /// hold the only copy of a ledger.
    fn published<T: Deserialize<'a>>(
        &self,
        findings: &mut Findings,
    ) -> Result<Option<T>, wire::Error> {
        let status = self.composite.field(&["status"])?;
        let report = |it: Mismatch| findings.add_fatal(Check::INVALID_FIELD, it.field, it.problem);
        Ok(status.map_err(report).ok())
    }

    /// The composite's generation, once AWS has applied all of `outcome`'s plan. Until then it is
    /// not Ready. A job in the old layout waits for this in each of its nested composites.
    fn applied_generation(
        &self,
        outcome: &mut Outcome,
        findings: &Findings,
    ) -> Result<Option<i64>, wire::Error> {
        outcome.unfinished = self.is_held(findings) || !outcome.plan.is_applied(self.observed);
        Ok(self.composite.get(&["metadata", "generation"])?.filter(|_| !outcome.unfinished))
    }

    /// Whether a composed resource exists, ours or another step's.
    fn has(&self, kind: &str, name: &str) -> bool {
        let mut ours = self.observed.values().map(|seen| &seen.node);
        ours.any(|node| node.name == name && node.kind().name() == kind)
            || self.strangers.contains(&(kind, name))
    }

    /// The resource under `key`, if it is Ready.
    fn ready(&self, key: &str) -> Option<&'a Observation> {
        self.observed.get(key).filter(|seen| seen.ready)
    }
}

/// A blueprint's answer.
#[derive(Debug, Default)]
pub struct Outcome {
    pub plan: Plan,
    /// Every status field that it owns. Null leaves a field as it was published.
    pub status: Map<String, Value>,
    /// Whether the composite is not Ready even when all of its resources are.
    pub unfinished: bool,
    /// What it waits for besides its own resources, as sentences.
    pub awaited: Vec<String>,
    pub connection_details: Vec<(&'static str, String)>,
    pub conditions: Vec<Condition>,
    /// Only what is new against the published status.
    pub events: Vec<Event>,
    pub grants: Vec<ExplainedGrant>,
}

/// A condition for the composite and its claim.
#[derive(Debug)]
pub struct Condition {
    pub name: &'static str,
    /// Absent for Unknown.
    pub holds: Option<bool>,
    pub reason: &'static str,
    pub message: String,
}

/// A Kubernetes Event for the composite and its claim.
#[derive(Debug)]
pub struct Event {
    pub is_warning: bool,
    pub reason: &'static str,
    pub message: String,
}

/// A status type as [`Outcome::status`].
fn fields(status: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(status) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}
