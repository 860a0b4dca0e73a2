//! Which provider serves which kinds, and in which API group.

use crate::plan::Kind::{self, *};
use crate::plan::{Api, Provider};
use crate::text::api_group;

/// Each provider's API versions, with the kinds that we compose in them. For a kind that the chosen
/// provider does not serve, the first row that has it counts.
const TABLE: &[(Provider, &str, &[Kind])] = &[
    (Provider::Contrib, "iam.aws.crossplane.io/v1beta1", &[Role, Policy, Attachment]),
    (Provider::Contrib, "s3.aws.crossplane.io/v1beta1", &[Bucket]),
    (Provider::Contrib, "emrcontainers.aws.crossplane.io/v1alpha1", &[JobRun, VirtualCluster]),
    (Provider::Emr, "containers.emr.crossplane.io/v1alpha1", &[JobRun, ClusterWatch]),
    (Provider::Upjet, "iam.aws.upbound.io/v1beta1", &[Role, Policy, Attachment, InstanceProfile]),
    (Provider::Upjet, "s3.aws.upbound.io/v1beta1", &[PublicAccess]),
    (Provider::Upjet, "s3.aws.upbound.io/v1beta2", &[Bucket, Ownership, Encryption]),
    (Provider::Upjet, "cloudformation.aws.upbound.io/v1beta1", &[Stack]),
    (Provider::Kubernetes, "kubernetes.crossplane.io/v1alpha2", &[Object]),
    (Provider::Crossplane, "awsblueprints.io/v1alpha1", &[NestedRole, NestedPolicy]),
    // For namespaced composites.
    (Provider::Emr, "containers.emr.m.crossplane.io/v1alpha1", &[JobRun, ClusterWatch]),
    (Provider::Upjet, "iam.aws.m.upbound.io/v1beta1", &[Role, Policy, Attachment, InstanceProfile]),
    (
        Provider::Upjet,
        "s3.aws.m.upbound.io/v1beta1",
        &[Bucket, PublicAccess, Ownership, Encryption],
    ),
    (Provider::Upjet, "cloudformation.aws.m.upbound.io/v1beta1", &[Stack]),
    (Provider::Upjet, "emrcontainers.aws.m.upbound.io/v1beta1", &[VirtualCluster]),
];

/// The API that an observed `kind` belongs to, by the group of its `api_version`.
pub fn observed(kind: Kind, api_version: &str) -> Option<Api> {
    serving(kind).find(|api| api_group(api.api_version) == api_group(api_version))
}

/// The APIs in the group of `api_version`.
pub fn apis_in(api_version: &str) -> impl Iterator<Item = Api> {
    let apis = TABLE.iter().map(|&(provider, api_version, _)| Api { provider, api_version });
    apis.filter(|api| api_group(api.api_version) == api_group(api_version))
}

/// The API for a new `kind`: in the composite's scope if any is, and of `provider` if that serves it there.
pub fn for_new(kind: Kind, provider: Provider, is_namespaced: bool) -> Api {
    if kind == Object && is_namespaced {
        return Api::DIRECT;
    }
    let misfit = |api: &Api| (api.is_namespaced() != is_namespaced, api.provider != provider);
    // The test below shows that every kind has a row.
    serving(kind).min_by_key(misfit).unwrap_or(Api { provider, api_version: "" })
}

fn serving(kind: Kind) -> impl Iterator<Item = Api> {
    let rows = TABLE.iter().filter(move |(.., kinds)| kinds.contains(&kind));
    rows.map(|&(provider, api_version, _)| Api { provider, api_version })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_has_a_row_and_each_row_can_be_chosen_and_read_back() {
        for &kind in Kind::ALL {
            assert!(serving(kind).next().is_some(), "{kind:?} has no row");
            for api in serving(kind) {
                assert_eq!(for_new(kind, api.provider, api.is_namespaced()), api);
                assert_eq!(observed(kind, api.api_version), Some(api), "{kind:?}");
            }
        }
    }

    #[test]
    fn a_namespaced_composite_gets_namespaced_kinds_whichever_provider_is_preferred() {
        for &kind in Kind::ALL.iter().filter(|kind| ![NestedRole, NestedPolicy].contains(kind)) {
            assert!(for_new(kind, Provider::Contrib, true).is_namespaced(), "{kind:?}");
        }
    }
}
