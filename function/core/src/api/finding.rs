//! Problems, as `status.findings` reports them.

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A problem with the claim, the settings or a composed resource. Status has the first 100, and the
/// condition `Valid` the first 20.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub struct Finding {
    /// Whether it holds the claim.
    pub level: Level,
    /// The path of the field that causes it. Outside the claim, it begins with `settings.`,
    /// `environment.`, `input.`, `context[KEY]` or `resources[KEY]`.
    pub field: String,
    /// The name of the check that found it.
    pub check: String,
    /// What is wrong, and the fix.
    pub message: String,
}

/// What a check's findings do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Level {
    /// Nothing new is made until it is mended. What exists is kept.
    Block,
    /// It is reported, and the claim goes on.
    Warn,
    /// It is not reported.
    Ignore,
}

impl Finding {
    /// Whether it holds the claim: what exists is kept, and nothing new is made.
    pub fn blocks(&self) -> bool {
        self.level == Level::Block
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {} [{}]", self.field, self.message, self.check)
    }
}
