//! One blueprint for each value of `compose`: a spec and observations in, a plan and a status out.
//! No module here knows which provider makes a resource.
//!
//! A blueprint asks `plan::Capabilities` what a provider can do, such as cancelling a job in place.
//!
//! Each change to a composite has Crossplane reconcile it and its claim again. So a blueprint
//! compares with the published status, and sends an event only for a change.
//!
//! # Adding a blueprint
//!
//! 1. Implement `Blueprint` in a module here.
//! 2. Add its `Compose` variant. The compiler then names the two matches that need it.
//! 3. Add its types to `api`, its XRD to `xtask/src/definitions.rs`, and a Composition to
//!    `package/configuration`. Then run `make generate`.
//! 4. Add claims of it to `tests/engines_agree.rs`.

mod bucket;
mod cluster;
mod emr_container;
mod handover;
mod irsa;
mod job;
mod outcome;
mod s3_policy;
mod shared;
mod snapshot;
mod spark_job;
mod spark_role;
mod surroundings;
mod virtual_cluster;

use crate::api::Compose;
use crate::aws::Mode;
use crate::checks::Findings;
use crate::plan::{Composite, Kind};
use crate::settings::Settings;
pub use handover::{EarlierSteps, Handover};
pub use job::has_ended;
pub use outcome::{Condition, Event, Outcome};
pub use shared::kubernetes;
pub use snapshot::{BUCKET, ForeignResource, Snapshot};
pub use spark_job::{Cause, Origin};
pub use surroundings::{ObjectId, Surroundings};

/// A way to compose a composite.
pub trait Blueprint {
    /// The kind of resource that it keeps under `key`, if the key is one of its own.
    fn kind_at(&self, key: &str) -> Option<Kind>;

    /// The keys of another blueprint for the same XRD. A composite that has one of them was made by
    /// that blueprint, and this one would delete its resources.
    fn conflicting_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether crossplane-on-eks may have made the resource under `key`, with a name of its own.
    fn inherits(&self, _key: &str) -> bool {
        false
    }

    /// Whether the attachment under `key` is of a policy that the claim lists.
    fn attaches_listed(&self, _key: &str) -> bool {
        false
    }

    /// A kind of which it has to see the resources that were made for its namespace, such as virtual clusters.
    fn looks_up(
        &self,
        _: &Composite<'_>,
        _: Option<&Settings>,
        _has_run_to_start: bool,
    ) -> Option<Kind> {
        None
    }

    /// Whether the composite may ask for a job run that it has not had yet.
    fn has_run_to_start(&self, _: &Composite<'_>) -> bool {
        false
    }

    /// The name of the SparkRole that it has to see, if the spec names one.
    fn spark_role<'a>(&self, _: &Composite<'a>) -> Option<&'a str> {
        None
    }

    /// Whether a held claim gets its status even while nothing exists, in place of a fatal result.
    fn always_writes_status(&self) -> bool {
        false
    }

    /// Works out what the composite needs. It reports every problem that it can see, and plans as
    /// much as it can in spite of them: the gate decides what is emitted.
    fn plan(&self, snapshot: &Snapshot<'_>, findings: &mut Findings) -> Outcome;
}

/// The blueprint that a step asks for.
pub fn blueprint(compose: Compose) -> &'static dyn Blueprint {
    match compose {
        Compose::SparkJob => &spark_job::SparkJob,
        Compose::SparkRole => &spark_role::SparkRole,
        Compose::JobRun => &emr_container::EmrContainer,
        Compose::VirtualCluster => &virtual_cluster::VirtualClusterBlueprint,
        Compose::Irsa => &irsa::Irsa::Exact,
        Compose::IrsaRoleOnly => &irsa::Irsa::RoleOnly,
        Compose::S3ReadPolicy => &s3_policy::S3Policy(Mode::Read),
        Compose::S3WritePolicy => &s3_policy::S3Policy(Mode::Write),
        Compose::Bucket => &bucket::BucketBlueprint,
        Compose::Cluster => &cluster::Cluster,
    }
}
