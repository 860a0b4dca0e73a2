//! Nodes to manifests, and observed objects back to nodes. No module here knows a blueprint.
//!
//! An observed resource gets its provider from its API group, and stays with that provider.
//! Emitting another provider's JobRun under the same key would submit a running job again.
//!
//! # Adding a provider
//!
//! 1. Add its variant to `plan/provider.rs`.
//! 2. Add its API groups to `providers/table.rs`. A group with the label `m` gets the namespaced
//!    envelope.
//! 3. Implement `Codec` in a module here, with the provider's capabilities, and name it in this
//!    file. If it needs resources that no blueprint asks for, as Upjet's buckets do, add them in
//!    `complete`.
//! 4. Have `providers/selection.rs` choose it for new resources. A new choice under `providers` in
//!    the settings goes from `api/input.rs` through `settings/mod.rs` and `compose/input.rs`. Then
//!    run `make generate`.
//! 5. Add its API groups to `guardrails/kinds.rs` and to `xtask/src/tag_table/crds.rs`. Add its
//!    kinds to the table, as `guardrails/kinds.rs` describes. Otherwise an earlier step's resources
//!    of this provider are not governed.
//! 6. Implement the preview's `Controller` for it, and add that to `CONTROLLERS` in
//!    `function/preview/src/provider/mod.rs`. Until then its resources never turn Ready in a test.

mod causes;
mod codec;
mod composites;
mod contrib;
mod direct;
mod emr;
mod envelope;
mod errors;
mod kubernetes;
mod managed;
mod managed_fields;
mod selection;
mod table;
mod upjet;

use bytes::Bytes;

use crate::aws::Tags;
use crate::plan::{
    Api, Capabilities, Composite, Kind, Node, Observation, Observations, Plan, Provider,
};
use crate::text::api_group;
use crate::wire::{Mismatch, Struct};
use codec::Codec;
use envelope::Envelope;
use managed::Managed;
pub use selection::Selection;
pub use upjet::kind_at;

/// The codec of a provider's managed resources.
fn codec(provider: Provider) -> Option<&'static dyn Codec> {
    Some(match provider {
        Provider::Contrib => &contrib::Contrib,
        Provider::Emr => &emr::Emr,
        Provider::Upjet => &upjet::Upjet,
        Provider::Kubernetes => &kubernetes::Kubernetes,
        Provider::Crossplane => &composites::Composites,
        Provider::Direct => return None,
    })
}

/// What the provider of `api` can do with a job run.
pub fn capabilities(api: Api) -> Capabilities {
    codec(api.provider).map(Codec::capabilities).unwrap_or_default()
}

/// How many tags a resource may be given. Its provider may add some of its own.
pub fn max_tags(api: Api) -> usize {
    Tags::MAX - codec(api.provider).map_or(0, Codec::added_tags)
}

/// The API in which a composite of this scope makes a `kind` if no setting chooses a provider.
pub fn usual_api(kind: Kind, composite: &Composite<'_>) -> Api {
    table::for_new(kind, Provider::Contrib, composite.is_namespaced)
}

/// The name of the CRD that serves a `kind` of provider-emr in `api`.
pub fn crd(kind: Kind, api: Api) -> String {
    let ending = if kind == Kind::ClusterWatch { "es" } else { "s" };
    format!("{}{ending}.{}", kind.name().to_ascii_lowercase(), api_group(api.api_version))
}

/// Whether `api_version` is one in which a `composite` of this scope has its managed resources.
pub fn is_managed(api_version: &str, composite: &Composite<'_>) -> bool {
    table::apis_in(api_version).any(|api| api.is_namespaced() == composite.is_namespaced)
}

/// The manifest of a node, as a Struct.
pub fn manifest(node: &Node, api: Api) -> Bytes {
    let Some(codec) = codec(api.provider) else { return direct::manifest(node) };
    managed::manifest(api, node, codec.spec(node, Envelope::of(api))).encode()
}

/// Reads an observed object, unless it is not a `kind` of any provider that we know, in the scope of the
/// `composite`. A namespaced composite's references could otherwise reach the whole cluster's resources.
pub fn observe(
    kind: Kind,
    object: Struct<'_>,
    composite: &Composite<'_>,
) -> Result<Option<Observation>, Mismatch> {
    if kind == Kind::Object && composite.composes_directly() {
        return direct::observe(object);
    }
    let object = Managed::read(kind, object)?;
    let object = object.filter(|object| object.api.is_namespaced() == composite.is_namespaced);
    let Some(object) = object else { return Ok(None) };
    let Some(codec) = codec(object.api.provider) else { return Ok(None) };
    let seen = codec.observe(kind, &object)?;
    let capabilities = codec.capabilities();
    Ok(seen.map(|seen| errors::sanitized(Observation { capabilities, ..seen })))
}

/// Adds what a provider needs besides what the blueprint asked for.
pub fn complete(plan: &mut Plan, selection: Selection<'_>, observed: &Observations) {
    contrib::hasten_buckets(plan, observed);
    let buckets = plan.wanted.iter().filter(|(key, want)| {
        want.kind == Kind::Bucket && selection.api(key, want.kind).provider == Provider::Upjet
    });
    for key in buckets.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
        upjet::add_bucket_settings(plan, &key, observed.get(&key));
    }
}
