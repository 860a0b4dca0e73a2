//! Which provider serves which kinds, and in which API group.

use crate::plan::Kind::{self, *};
use crate::plan::Provider;
use crate::text::api_group;

/// One API version of one provider.
#[derive(Clone, Copy, Debug)]
pub struct Api {
    pub provider: Provider,
    pub api_version: &'static str,
}

/// Each provider's API versions, with the kinds that we compose in them. For a kind that the chosen
/// provider does not serve, the first row that has it counts.
const TABLE: &[(Provider, &str, &[Kind])] = &[
    (Provider::Contrib, "iam.aws.crossplane.io/v1beta1", &[Role, Policy, Attachment]),
    (Provider::Contrib, "s3.aws.crossplane.io/v1beta1", &[Bucket]),
    (Provider::Contrib, "emrcontainers.aws.crossplane.io/v1alpha1", &[JobRun, VirtualCluster]),
    (Provider::Upjet, "iam.aws.upbound.io/v1beta1", &[Role, Policy, Attachment, InstanceProfile]),
    (Provider::Upjet, "s3.aws.upbound.io/v1beta1", &[PublicAccess]),
    (Provider::Upjet, "s3.aws.upbound.io/v1beta2", &[Bucket, Ownership, Encryption]),
    (Provider::Upjet, "cloudformation.aws.upbound.io/v1beta1", &[Stack]),
    (Provider::Kubernetes, "kubernetes.crossplane.io/v1alpha2", &[Object]),
    (Provider::Crossplane, "awsblueprints.io/v1alpha1", &[NestedRole, NestedPolicy]),
];

impl Api {
    /// The API that an observed `kind` belongs to, by the group of its `api_version`.
    pub fn observed(kind: Kind, api_version: &str) -> Option<Self> {
        Self::serving(kind).find(|api| api_group(api.api_version) == api_group(api_version))
    }

    /// The API in which `provider` serves `kind`, or else the API of a provider that does.
    pub fn of(kind: Kind, provider: Provider) -> Self {
        let own = Self::serving(kind).find(|api| api.provider == provider);
        own.or_else(|| Self::serving(kind).next()).unwrap_or(Self { provider, api_version: "" })
    }

    fn serving(kind: Kind) -> impl Iterator<Item = Self> {
        let rows = TABLE.iter().filter(move |(.., kinds)| kinds.contains(&kind));
        rows.map(|&(provider, api_version, _)| Self { provider, api_version })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_is_served_and_is_read_back_as_the_provider_that_wrote_it() {
        for &kind in Kind::ALL {
            assert!(Api::serving(kind).next().is_some(), "{kind:?} has no row");
            for api in Api::serving(kind) {
                let read = Api::observed(kind, api.api_version).map(|read| read.provider);
                assert_eq!(read, Some(api.provider), "{kind:?} in {}", api.api_version);
            }
        }
    }
}
