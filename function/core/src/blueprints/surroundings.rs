//! Objects that a blueprint finds it must see only while it plans.

use crate::plan::{Kind, Observation};
use crate::wire::Struct;

/// The rest of the cluster. `None` means that Crossplane has yet to answer. It then discards this
/// call's response, and calls again.
pub trait Surroundings {
    /// One object, if it exists.
    fn object(&self, id: ObjectId<'_>) -> Option<Option<Struct<'_>>>;

    /// Whether a `kind` of provider-emr is installed. A resource of one that is not would fail every
    /// later reconcile before this function is called.
    fn is_installed(&self, kind: Kind) -> Option<bool>;

    /// The resources of a `kind` in the composite's scope: its namespace, or else the cluster.
    fn resources(&self, kind: Kind) -> Option<Vec<Observation>>;
}

/// What identifies a Kubernetes object.
pub struct ObjectId<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
}

impl<'a> ObjectId<'a> {
    /// The CRD of this name.
    pub fn definition(name: &'a str) -> Self {
        let (api_version, kind) = ("apiextensions.k8s.io/v1", "CustomResourceDefinition");
        Self { api_version, kind, namespace: None, name }
    }
}
