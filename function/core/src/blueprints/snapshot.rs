//! What a blueprint is given.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::outcome::Outcome;
use super::{EarlierSteps, Surroundings};
use crate::api::{DeletionPolicy, FinishedRuns};
use crate::aws::{Account, Arn};
use crate::checks::{Check, Findings};
use crate::plan::{Capabilities, Composite, Kind, Names, Observation, Observations, Reference};
use crate::settings::{Allowed, Owned, Settings};
use crate::step::StepName;
use crate::text::present;
use crate::wire::{Mismatch, Strictness, Struct};

/// The key of the bucket that is made for a claim.
pub const BUCKET: &str = "s3-bucket";

/// How long IAM may take over a resource before status tells of it. This is less than the usual ttl, so
/// the next reconcile does.
const IAM_PATIENCE: SignedDuration = SignedDuration::from_secs(45);

/// The composite, its resources and the settings, as one call sees them.
pub struct Snapshot<'a> {
    pub composite: &'a Composite<'a>,
    pub observed: &'a Observations,
    pub foreign_resources: &'a [ForeignResource<'a>],
    /// The answer to [`super::Blueprint::looks_up`].
    pub looked_up: Option<&'a [Observation]>,
    /// The answer to [`super::Blueprint::spark_role`]: the composites that the SparkRole may be among.
    pub spark_roles: Option<&'a [Struct<'a>]>,
    pub surroundings: &'a dyn Surroundings,
    pub earlier_steps: &'a EarlierSteps<'a>,
    /// The steps whose successes are this job's causes.
    pub after: &'a [StepName],
    /// Whether something in `waitFor` is not Ready, so that no run or launch starts.
    pub is_waiting: bool,
    pub now: Timestamp,
    pub names: Names,
    /// Absent while they are missing or invalid. The claim is held then.
    pub settings: Option<&'a Settings>,
    /// The settings' `finishedRuns`. It is known even while another of the settings is invalid.
    pub finished_runs: Option<FinishedRuns>,
    /// What the provider of a new job run can do.
    pub job_capabilities: Capabilities,
    /// Whether that provider was looked for, and is not installed.
    pub lacks_job_provider: bool,
    /// How many tags the claim's resources can be given, beside those that their provider adds.
    pub max_tags: usize,
}

impl<'a> Snapshot<'a> {
    /// What the composite may use under `settings`. It does not depend on a spec that can be read.
    pub fn allowed(&self, settings: &'a Settings) -> Allowed<'a> {
        let allowed = settings.allowed().owning(Owned {
            bucket: self.own_bucket().to_owned(),
            stated_account: self.stated_account(settings),
            real_account: self.real_account(),
        });
        if self.composite.is_nested_in_job() { allowed.unlimited() } else { allowed }
    }

    /// The account that the claim or the platform names.
    fn stated_account(&self, settings: &Settings) -> Option<Account> {
        match present(&self.composite.stated::<&str>(&["awsAccountID"])) {
            Some(own) => own.parse().ok(),
            // A missing spec must not revoke what its account was allowed.
            None if self.composite.spec.is_none() => self.real_account(),
            None => settings.defaults.account.clone().or(settings.environment.account.clone()),
        }
    }

    /// The account that the claim's roles are in, or else are said to be.
    pub fn account(&self) -> Option<Account> {
        self.real_account().or_else(|| self.stated_account(self.settings?))
    }

    /// The name of the bucket that is made for the claim, or would be.
    pub fn own_bucket(&self) -> &str {
        let bucket = self.observed.get(BUCKET);
        bucket.map_or(self.names.base(), |bucket| bucket.node.aws_name())
    }

    /// The account that the claim's roles and policies are in, once one of them says.
    pub fn real_account(&self) -> Option<Account> {
        use Kind::{NestedPolicy, NestedRole, Policy, Role};
        let mut in_iam = (self.observed.values())
            .filter(|seen| matches!(seen.node.kind(), Role | Policy | NestedRole | NestedPolicy));
        in_iam.find_map(|seen| Arn::account_of(seen.arn.as_deref()?))
    }

    /// The deletion policy that the claim's resources are to have now. It is read apart from the rest
    /// of the spec, because a `held` claim may still switch to `Orphan`, though not to `Delete`.
    pub fn deletion(&self, held: bool) -> Option<DeletionPolicy> {
        let said = self.composite.stated(&["resourceConfig", "deletionPolicy"]);
        Some(said.unwrap_or_default()).filter(|it| !held || *it == DeletionPolicy::Orphan)
    }

    /// The settings and the spec, if both can be used. The claim is held otherwise.
    pub fn spec<T: DeserializeOwned>(&self, findings: &mut Findings) -> Option<(&'a Settings, T)> {
        let (settings, spec) = (self.settings?, self.composite.spec?);
        let strictness =
            if self.composite.has_own_spec { Strictness::Lenient } else { Strictness::Strict };
        let in_spec = |all: Vec<Mismatch>| all.into_iter().map(|it| it.within("spec"));
        Some((settings, findings.decoded(spec.validate(&[], strictness).map_err(in_spec))?))
    }

    /// The status as it was published. One that cannot be read stops the pipeline, since it may
    /// hold the only copy of a ledger.
    pub fn published<T: Deserialize<'a>>(&self, findings: &mut Findings) -> Option<T> {
        let mut report =
            |it: Mismatch| findings.add_fatal(Check::INVALID_FIELD, it.field, it.problem);
        self.composite.status.decode(&[]).map_err(|it| report(it.within("status"))).ok()
    }

    /// The composite's generation, once AWS has applied all of `outcome`'s plan. Until then it is
    /// not Ready. A job in the old layout waits for this in each of its nested composites.
    pub fn applied_generation(&self, outcome: &mut Outcome, findings: &Findings) -> Option<i64> {
        outcome.unfinished = findings.is_held() || !outcome.plan.is_applied(self.observed);
        self.composite.object.get(&["metadata", "generation"]).filter(|_| !outcome.unfinished)
    }

    /// Whether each IAM resource is Ready, or is new and has nothing wrong with it. Status then need not follow
    /// them one by one. They turn Ready within seconds of each other, and every change to it has the
    /// composite and its claim reconciled again.
    pub fn is_iam_on_time(&self) -> bool {
        let is_new = |made: Timestamp| self.now.duration_since(made) < IAM_PATIENCE;
        let mut unready = self.observed.values().filter(|it| it.node.kind().is_iam() && !it.ready);
        unready.all(|it| it.created_at.is_some_and(is_new) && it.blocker().is_none())
            // One that the API server has refused is on record, and has no object to tell its age by.
            && self.missing().next().is_none()
    }

    /// The composite's references to resources that do not exist, as ours or as another step's.
    pub fn missing(&self) -> impl Iterator<Item = &Reference<'a>> {
        let ours = self.observed.values().map(|seen| (seen.type_names().1, &*seen.node.name));
        let foreign = self.foreign_resources.iter().map(|it| (it.kind, it.name));
        let existing: BTreeSet<_> = ours.chain(foreign).collect();
        self.composite.references.iter().filter(move |it| !existing.contains(&(it.kind, it.name)))
    }

    /// The resource under `key`, if it is Ready.
    pub fn ready(&self, key: &str) -> Option<&'a Observation> {
        self.observed.get(key).filter(|seen| seen.ready)
    }
}

/// A composed resource that exists and is not one of the blueprint's, such as another step's.
pub struct ForeignResource<'a> {
    pub key: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
    pub object: Struct<'a>,
}
