//! Nodes to manifests, and observed objects back to nodes. No module here knows a blueprint.

mod causes;
mod codec;
mod composites;
mod contrib;
mod emr;
mod envelope;
mod errors;
mod kubernetes;
mod managed;
mod selection;
mod table;
mod upjet;

use bytes::Bytes;

use crate::plan::{Api, Capabilities, Kind, Node, Observation, Observations, Plan, Provider};
use crate::text::api_group;
use crate::wire::{Mismatch, Struct};
use codec::Codec;
use envelope::Envelope;
use managed::Managed;
pub use selection::Selection;
pub use upjet::kind_at;

fn codec(provider: Provider) -> &'static dyn Codec {
    match provider {
        Provider::Contrib => &contrib::Contrib,
        Provider::Emr => &emr::Emr,
        Provider::Upjet => &upjet::Upjet,
        Provider::Kubernetes => &kubernetes::Kubernetes,
        Provider::Crossplane => &composites::Composites,
    }
}

/// What the provider of `api` can do with a job run.
pub fn capabilities(api: Api) -> Capabilities {
    codec(api.provider).capabilities()
}

/// The name of the CRD that serves JobRuns in `api`.
pub fn job_run_crd(api: Api) -> String {
    format!("jobruns.{}", api_group(api.api_version))
}

/// Whether the kinds of `api_version` are namespaced.
pub fn is_namespaced(api_version: &str) -> bool {
    Envelope::of(api_version) == Envelope::Namespaced
}

/// The manifest of a node, as a Struct.
pub fn manifest(node: &Node, api: Api) -> Bytes {
    let spec = codec(api.provider).spec(node, Envelope::of(api.api_version));
    managed::manifest(api, node, spec).encode()
}

/// Reads an observed object, unless it is not a `kind` of any provider that we know.
pub fn observe(kind: Kind, object: Struct<'_>) -> Result<Option<Observation>, Mismatch> {
    let Some(object) = Managed::read(kind, object)? else { return Ok(None) };
    let seen = codec(object.api.provider).observe(kind, &object)?;
    let capabilities = capabilities(object.api);
    Ok(seen.map(|seen| errors::sanitized(Observation { capabilities, ..seen })))
}

/// Adds the resources that a provider needs besides those that the blueprint asked for.
pub fn complete(plan: &mut Plan, selection: Selection<'_>, observed: &Observations) {
    let buckets = plan.wanted.iter().filter(|(key, want)| {
        want.kind == Kind::Bucket && selection.api(key, want.kind).provider == Provider::Upjet
    });
    for key in buckets.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
        upjet::add_bucket_settings(plan, &key, observed.get(&key));
    }
}
