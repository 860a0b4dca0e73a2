//! The observed composite.

use serde::Deserialize;

use crate::step::{StepName, condition_type};
use crate::text::{api_group, present};
use crate::wire::{Mismatch, Struct};

/// A composite, as one step sees it. Its spec and status stay encoded until a blueprint reads them.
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
    /// Whether a job's composite controls it, as in the old layout.
    pub belongs_to_job: bool,
    /// Whether a claim has bound it.
    pub is_claimed: bool,
    /// The composed resources that Crossplane has on record.
    pub references: Vec<Reference<'a>>,
    /// The step's name, if it has one.
    pub step: Option<StepName>,
    /// The step's spec. Absent while `specFrom` finds none, and then nothing may be concluded from a field
    /// that is not set.
    pub spec: Option<Struct<'a>>,
    /// Whether that is the composite's own, which the API server has checked for unknown fields.
    pub has_own_spec: bool,
    /// The step's status, as it was published.
    pub status: Struct<'a>,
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
            belongs_to_job,
            is_claimed: spec.claim_ref.is_some(),
            references,
            step: None,
            spec: Some(object.at_or_empty(&["spec"])),
            has_own_spec: true,
            status: object.at_or_empty(&["status"]),
            object,
        })
    }

    /// Whether all of its spec comes from a job, which has checked it.
    pub fn is_nested_in_job(&self) -> bool {
        self.belongs_to_job && !self.is_claimed
    }

    /// Its name and uid.
    pub fn identity(&self) -> (&'a str, &'a str) {
        (self.name, self.uid)
    }

    pub fn step(&self) -> Option<&str> {
        self.step.as_ref().map(StepName::as_str)
    }

    /// The value at `path` in the step's spec, unless it is absent or has the wrong type.
    pub fn stated<T: Deserialize<'a>>(&self, path: &[&str]) -> Option<T> {
        self.spec?.get(path)
    }

    /// The step's own condition `name`, if it has been published.
    pub fn condition(&self, name: &str) -> Option<PublishedCondition<'a>> {
        PublishedCondition::of(self.object, &condition_type(self.step(), name))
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
    name: &'a str,
    uid: &'a str,
    controller: bool,
}

/// The name and uid of the composite that has taken `object` as its own.
pub fn controller(object: Struct<'_>) -> Option<(&str, &str)> {
    let owners: Vec<Owner<'_>> = object.get(&["metadata", "ownerReferences"])?;
    owners.into_iter().find(|owner| owner.controller).map(|owner| (owner.name, owner.uid))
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

/// A condition that an object has.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PublishedCondition<'a> {
    r#type: &'a str,
    status: &'a str,
    pub reason: Option<&'a str>,
    pub message: Option<&'a str>,
}

impl<'a> PublishedCondition<'a> {
    /// The condition of type `name`, if `object` has one.
    pub fn of(object: Struct<'a>, name: &str) -> Option<Self> {
        let conditions: Vec<Self> = object.get(&["status", "conditions"])?;
        conditions.into_iter().find(|condition| condition.r#type == name)
    }

    pub fn is_true(&self) -> bool {
        self.status == "True"
    }
}
