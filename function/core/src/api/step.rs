//! The parts of the input and of status that fit a step into someone else's Composition.

use jiff::Timestamp;
#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where a step finds its spec. With both fields, the path leads into the context's value.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct SpecFrom {
    /// A key of the pipeline's context, which an earlier step sets.
    pub context_key: Option<String>,
    /// A field of the observed composite, such as `spec.load`. Beside `contextKey`, a field of that
    /// key's value.
    pub field_path: Option<String>,
}

/// What a job must have done before the composite is Ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum ReadyWhen {
    /// Its latest run has succeeded.
    Succeeded,
}

/// Where a job stands that runs after other steps of its pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub struct Following {
    /// The steps that it runs after.
    pub steps: Vec<String>,
    /// When it first had a spec. Earlier successes do not count.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub since: Timestamp,
    /// The cause for which those steps have succeeded, and whose run comes next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    /// The earliest date of a backfill that it may still have to run, or is running. No later date
    /// starts meanwhile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backfill: Option<BackfillDate>,
}

/// One tick of one backfill. They are ordered as they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub struct BackfillDate {
    /// The backfill's `id`.
    pub id: u32,
    /// The tick.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub tick: Timestamp,
}
