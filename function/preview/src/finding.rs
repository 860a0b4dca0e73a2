//! The function's findings, with their places.

use function_emr_core::api::{self, Level};
use serde::Serialize;

use crate::place::Place;

/// A problem with a claim, its settings or its resources.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Finding {
    /// Whether it holds the claim.
    pub level: Level,
    /// Where the field is, or else the nearest one around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub place: Option<Place>,
    /// A path such as `spec.jobParams.sparkEntryPointArgs[2]`.
    pub field: String,
    /// The name of the check.
    pub check: String,
    /// The problem and its fix.
    pub message: String,
}

impl Finding {
    pub(crate) fn blocking(check: &str, field: &str, message: String) -> Self {
        let (check, field) = (check.to_owned(), field.to_owned());
        Self { level: Level::Block, place: None, field, check, message }
    }

    /// Whether it is shown as an error, and not as a warning.
    pub fn is_error(&self) -> bool {
        self.level == Level::Block
    }
}

impl From<api::Finding> for Finding {
    fn from(api::Finding { level, field, check, message }: api::Finding) -> Self {
        Self { level, place: None, field, check, message }
    }
}
