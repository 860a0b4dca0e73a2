//! What the script is sent.

use function_emr_core::text::visible;
use function_emr_preview::Object;
use serde_json::{Value, json};

use crate::{Fault, View};

/// `{"view": …}` or `{"fault": …}`, with invisible characters spelt out in every text.
pub fn answer(outcome: Result<View, Fault>) -> Value {
    let mut answer = match outcome {
        Ok(view) => json!({"view": view}),
        Err(fault) => json!({"fault": fault}),
    };
    answer.each_text(&|text| *text = visible(text).into_owned());
    answer
}
