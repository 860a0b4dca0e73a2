//! The function's account of what it did, as it crosses the wire.

use serde::{Deserialize, Serialize};

use crate::input::Place;

/// The context key that asks for an explanation, and then holds it.
pub(crate) const CONTEXT_KEY: &str = "emr.fn.crossplane.io/explain";

/// What one pipeline step says of one call.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Explanation {
    /// Every resource that the claim needs, whether emitted or held back.
    pub resources: Vec<Node>,
    /// What the role may do.
    pub grants: Vec<Grant>,
    /// What is wrong.
    pub findings: Vec<Finding>,
}

/// A resource, and what it waits for.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    /// Its key in the Composition.
    pub key: String,
    /// Its Kubernetes kind.
    pub kind: String,
    /// The keys that must be Ready before it is created.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits_for: Vec<String>,
}

/// One thing that the role may do.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Grant {
    /// The kind of access, such as reading.
    pub access: String,
    /// What it is to.
    pub resource: String,
    /// Why the role has it.
    pub reason: String,
    /// The field that asks for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

/// A problem with a claim, its settings or its resources.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Finding {
    /// The name of the check.
    pub check: String,
    /// Whether it holds the claim.
    pub level: Level,
    /// A path such as `spec.jobParams.sparkEntryPointArgs[2]`.
    #[serde(default)]
    pub field: String,
    /// The problem and its fix.
    pub message: String,
    /// Where the field is, or else the nearest one around it.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

impl Finding {
    pub(crate) fn blocking(check: &str, field: &str, message: String) -> Self {
        Self {
            check: check.to_owned(),
            level: Level::Block,
            field: field.to_owned(),
            message,
            place: None,
        }
    }

    /// Whether it holds the claim.
    pub fn blocks(&self) -> bool {
        self.level == Level::Block
    }
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Level {
    /// Nothing new is created until it is put right.
    Block,
    /// The claim goes ahead.
    Warn,
}
