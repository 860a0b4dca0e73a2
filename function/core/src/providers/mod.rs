//! Nodes to manifests, and observed objects back to nodes. No module here knows a blueprint.

mod causes;
mod cloudformation;
mod composites;
mod contrib;
mod errors;
mod kubernetes;
mod managed;
mod upjet;

use bytes::Bytes;

use crate::api::AwsProvider;
use crate::plan::{Kind, Node, Observation, Observations, Plan};
use crate::wire::{self, Draft};
use managed::Managed;
pub use upjet::kind_at;

/// Whatever makes resources of some kinds.
trait Provider {
    /// The `apiVersion` under which it makes resources of `kind`, if it makes them.
    fn api_version(&self, kind: Kind) -> Option<&'static str>;

    /// The `spec` for a node of one of those kinds.
    fn spec<'a>(&self, node: &'a Node) -> Draft<'a>;

    /// Reads one of its objects of `kind`.
    fn observe(&self, kind: Kind, object: &Managed<'_>)
    -> Result<Option<Observation>, wire::Error>;
}

/// Who makes `kind`. The family decides only for the kinds that both families have.
fn provider(kind: Kind, family: AwsProvider) -> &'static dyn Provider {
    match (kind, family) {
        (Kind::Object, _) => &kubernetes::Kubernetes,
        (Kind::NestedRole | Kind::NestedPolicy, _) => &composites::Composites,
        (Kind::Stack, _) => &cloudformation::CloudFormation,
        (Kind::JobRun | Kind::VirtualCluster, _) => &contrib::Contrib,
        (Kind::PublicAccess | Kind::Ownership | Kind::Encryption | Kind::InstanceProfile, _) => {
            &upjet::Upjet
        }
        (Kind::Role | Kind::Policy | Kind::Attachment | Kind::Bucket, AwsProvider::Contrib) => {
            &contrib::Contrib
        }
        (Kind::Role | Kind::Policy | Kind::Attachment | Kind::Bucket, AwsProvider::Upjet) => {
            &upjet::Upjet
        }
    }
}

pub fn api_version(kind: Kind, family: AwsProvider) -> &'static str {
    provider(kind, family).api_version(kind).unwrap_or_default()
}

/// The manifest of a node, as a Struct.
pub fn manifest(node: &Node, family: AwsProvider) -> Bytes {
    let spec = provider(node.kind(), family).spec(node);
    managed::manifest(api_version(node.kind(), family), node, spec).encode()
}

/// Reads an observed object, unless it is not a `kind` of any provider that we know.
pub fn observe(kind: Kind, object: &[u8]) -> Result<Option<Observation>, wire::Error> {
    let object = Managed::read(object)?;
    let families = [AwsProvider::Contrib, AwsProvider::Upjet];
    let mut makers =
        families.into_iter().filter(|family| object.is(api_version(kind, *family), kind.name()));
    let (Some(family), other) = (makers.next(), makers.next()) else {
        return Ok(None);
    };
    let seen = provider(kind, family).observe(kind, &object)?;
    let family = other.is_none().then_some(family);
    Ok(seen.map(|seen| errors::fit_to_show(Observation { family, ..seen })))
}

/// Which family makes each of a composite's resources.
///
/// What exists stays with its family, since another kind under the same key would strand it. New
/// resources join them: the two families' ProviderConfigs need not name the same account.
#[derive(Clone, Copy)]
pub struct Families<'a> {
    observed: &'a Observations,
    new: AwsProvider,
}

impl<'a> Families<'a> {
    pub fn new(observed: &'a Observations, preferred: Option<AwsProvider>) -> Self {
        let new = observed.values().find_map(|seen| seen.family).or(preferred).unwrap_or_default();
        Self { observed, new }
    }

    pub fn of(self, key: &str) -> AwsProvider {
        self.observed.get(key).and_then(|seen| seen.family).unwrap_or(self.new)
    }

    /// Adds the resources that a family needs besides those that the blueprint asked for.
    pub fn complete(self, plan: &mut Plan) {
        let is_upjet_bucket = |key: &String| {
            self.of(key) == AwsProvider::Upjet
                && plan.wanted.get(key).is_some_and(|want| want.kind == Kind::Bucket)
        };
        let buckets: Vec<_> = plan.keys().into_iter().filter(is_upjet_bucket).collect();
        for bucket in buckets {
            upjet::add_bucket_settings(plan, &bucket, self.observed.get(&bucket));
        }
    }
}
