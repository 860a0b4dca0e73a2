//! What the script is sent.

use function_emr_core::text::visible;
use function_emr_preview::Object;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Fault, View};

/// The result of evaluating a draft. It has exactly one of its two fields.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outcome {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    view: Option<View>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    fault: Option<Fault>,
}

/// An [`Outcome`] as JSON, with invisible characters spelt out in every text.
pub fn answer(outcome: Result<View, Fault>) -> Value {
    let mut answer = json!(match outcome {
        Ok(view) => Outcome { view: Some(view), fault: None },
        Err(fault) => Outcome { view: None, fault: Some(fault) },
    });
    answer.each_text(&|text| *text = visible(text).into_owned());
    answer
}
