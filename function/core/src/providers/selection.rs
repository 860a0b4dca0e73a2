//! Which provider makes each of a composite's resources.

use super::table::Api;
use crate::api::AwsProvider;
use crate::plan::{Kind, Observations, Provider};

/// A resource that exists stays with its provider. Emitting another provider's kind under the same
/// key would strand a role, or submit a running job again.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    observed: &'a Observations,
    /// The provider of new IAM and S3 resources.
    aws: Provider,
    /// The provider of new job runs.
    jobs: Provider,
}

impl<'a> Selection<'a> {
    /// New IAM and S3 resources go to the provider of those that exist, and to `preferred` only if
    /// there are none: two providers' configs of one name need not be for the same account.
    pub fn new(observed: &'a Observations, preferred: AwsProvider) -> Self {
        let existing = observed.values().find(|seen| is_iam_or_s3(seen.node.kind()));
        let preferred = match preferred {
            AwsProvider::Contrib => Provider::Contrib,
            AwsProvider::Upjet => Provider::Upjet,
        };
        let aws = existing.map_or(preferred, |seen| seen.provider);
        Self { observed, aws, jobs: Provider::Contrib }
    }

    /// The API of the resource under `key`, which is a `kind`.
    pub fn api(self, key: &str, kind: Kind) -> Api {
        match self.observed.get(key) {
            Some(seen) => Api::of(kind, seen.provider),
            None => self.api_for_new(kind),
        }
    }

    /// The API of a `kind` that does not exist yet.
    pub fn api_for_new(self, kind: Kind) -> Api {
        Api::of(kind, if kind == Kind::JobRun { self.jobs } else { self.aws })
    }
}

/// The kinds whose provider `providers.aws` chooses.
fn is_iam_or_s3(kind: Kind) -> bool {
    matches!(kind, Kind::Role | Kind::Policy | Kind::Attachment | Kind::Bucket)
}
