//! What the script is sent.

use function_emr_core::text::visible;
use function_emr_preview::Object;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Conversion, Draft, Fault, View};

/// The result of evaluating a draft. It has exactly one of its fields.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outcome {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    view: Option<View>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    conversion: Option<Conversion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    fault: Option<Fault>,
}

/// The draft's [`Outcome`] as JSON, with invisible characters spelt out in every text. `view` is
/// called unless the draft holds a request in place of a claim.
pub async fn answer(draft: &Draft, view: impl AsyncFnOnce() -> Result<View, Fault>) -> Value {
    let none = Outcome::default;
    let outcome = match Conversion::of(draft) {
        Ok(None) => view().await.map(|view| Outcome { view: Some(view), ..none() }),
        converted => converted.map(|conversion| Outcome { conversion, ..none() }),
    };
    let mut answer =
        json!(outcome.unwrap_or_else(|fault| Outcome { fault: Some(fault), ..none() }));
    answer.each_text(&|text| *text = visible(text).into_owned());
    answer
}
