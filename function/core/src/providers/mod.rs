//! Nodes to manifests, and observed objects back to nodes. No module here knows a blueprint.

mod contrib;
mod errors;
mod managed;

use serde_json::{Map, Value};

use crate::plan::{Kind, Node, Observation};
use crate::wire;
use managed::Managed;

/// A family of Crossplane providers.
trait Provider {
    /// The `apiVersion` under which it makes resources of `kind`, if it makes them.
    fn api_version(&self, kind: Kind) -> Option<&'static str>;

    /// The node's `spec.forProvider`. What is null or blank in it is left out afterwards.
    fn parameters(&self, node: &Node) -> Value;

    /// Reads one of its objects of `kind`.
    fn observe(&self, kind: Kind, object: &Managed<'_>)
    -> Result<Option<Observation>, wire::Error>;
}

const PROVIDERS: &[&dyn Provider] = &[&contrib::Contrib];

/// The manifest of a node. `uid` makes applying it fail if that object is gone.
pub fn manifest(node: &Node, uid: Option<&str>) -> Map<String, Value> {
    let provider = contrib::Contrib;
    let api_version = provider.api_version(node.kind()).unwrap_or_default();
    managed::manifest(api_version, node, uid, provider.parameters(node))
}

/// Reads an observed object, unless it is not a `kind` of any provider that we know.
pub fn observe(kind: Kind, object: &[u8]) -> Result<Option<Observation>, wire::Error> {
    let object = Managed::read(object)?;
    let makes_it = |provider: &&&dyn Provider| {
        provider.api_version(kind).is_some_and(|api_version| object.is(api_version, kind.name()))
    };
    let Some(provider) = PROVIDERS.iter().find(makes_it) else {
        return Ok(None);
    };
    Ok(provider.observe(kind, &object)?.map(errors::fit_to_show))
}
