//! The observed composite.

use serde::Deserialize;

use crate::text::{api_group, present};
use crate::wire::{Mismatch, Struct};

/// A composite's identity and references. Its spec and status stay encoded until a blueprint reads them.
#[derive(Debug)]
pub struct Composite<'a> {
    pub name: &'a str,
    /// Empty under `crossplane render`.
    pub uid: &'a str,
    /// The claim's namespace, or a namespaced composite's own.
    pub namespace: Option<String>,
    /// The claim's name, or else the composite's own.
    pub claim_name: &'a str,
    /// The annotation `crossplane.io/external-name`, which Crossplane copies from the claim.
    pub external_name: Option<String>,
    /// `spec.awsAccountID`, if it is text.
    pub account: Option<&'a str>,
    /// Whether a job's composite controls it, as in the old layout.
    pub belongs_to_job: bool,
    /// Whether a claim has bound it.
    pub is_claimed: bool,
    /// The composed resources that Crossplane has on record.
    pub references: Vec<Reference<'a>>,
    /// The whole composite, still encoded.
    pub object: Struct<'a>,
}

/// An entry of `spec.resourceRefs`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reference<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
}

impl<'a> Composite<'a> {
    pub fn read(object: Struct<'a>) -> Result<Self, Mismatch> {
        let Object { metadata, spec } = object.decode(&[])?;
        // A tenant writes a namespaced composite's labels, spec and owner references. So its own
        // namespace comes first, and its owner references are not believed.
        let claimed_from = spec.claim_ref.as_ref().and_then(|claim| claim.namespace);
        let namespaces = [metadata.namespace, claimed_from, metadata.labels.namespace];
        let claimed_as = spec.claim_ref.as_ref().and_then(|claim| claim.name);
        let claim_name = claimed_as.or(metadata.labels.name).or(metadata.name).unwrap_or_default();
        let mut owners = metadata.owner_references.iter().filter(|_| metadata.namespace.is_none());
        let belongs_to_job = owners.any(|owner| {
            owner.controller
                && (api_group(owner.api_version), owner.kind)
                    == ("awsblueprints.io", "XEMRContainer")
        });
        let mut references = spec.resource_refs;
        references.extend(spec.crossplane.resource_refs);
        Ok(Self {
            name: metadata.name.unwrap_or_default(),
            uid: metadata.uid.unwrap_or_default(),
            namespace: namespaces.iter().find_map(present).map(str::to_owned),
            claim_name,
            external_name: present(&metadata.annotations.external_name).map(str::to_owned),
            account: object.get(&["spec", "awsAccountID"]),
            belongs_to_job,
            is_claimed: spec.claim_ref.is_some(),
            references,
            object,
        })
    }

    /// Whether all of its spec comes from a job, which has checked it.
    pub fn is_nested_in_job(&self) -> bool {
        self.belongs_to_job && !self.is_claimed
    }

    /// The condition of type `name`, if the composite has one.
    pub fn condition(&self, name: &str) -> Option<PublishedCondition<'a>> {
        let conditions: Vec<PublishedCondition> = self.object.get(&["status", "conditions"])?;
        conditions.into_iter().find(|condition| condition.r#type == name)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object<'a> {
    #[serde(borrow)]
    metadata: Metadata<'a>,
    spec: Spec<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata<'a> {
    name: Option<&'a str>,
    uid: Option<&'a str>,
    namespace: Option<&'a str>,
    labels: Labels<'a>,
    annotations: Annotations<'a>,
    owner_references: Vec<Owner<'a>>,
}

#[derive(Default, Deserialize)]
struct Annotations<'a> {
    #[serde(rename = "crossplane.io/external-name")]
    external_name: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Owner<'a> {
    api_version: &'a str,
    kind: &'a str,
    controller: bool,
}

#[derive(Default, Deserialize)]
struct Labels<'a> {
    #[serde(rename = "crossplane.io/claim-namespace")]
    namespace: Option<&'a str>,
    #[serde(rename = "crossplane.io/claim-name")]
    name: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec<'a> {
    #[serde(borrow)]
    claim_ref: Option<ClaimRef<'a>>,
    resource_refs: Vec<Reference<'a>>,
    /// Where Crossplane 2 keeps its own fields on a composite that is not a legacy one.
    crossplane: Machinery<'a>,
}

#[derive(Default, Deserialize)]
struct ClaimRef<'a> {
    name: Option<&'a str>,
    namespace: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Machinery<'a> {
    #[serde(borrow)]
    resource_refs: Vec<Reference<'a>>,
}

/// A condition that the composite has.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PublishedCondition<'a> {
    r#type: &'a str,
    pub status: &'a str,
    pub message: Option<&'a str>,
}
