//! How Upjet reports a call that it made in the background.

use serde_json::Value;

use crate::object::Object;
use crate::object::condition;

const LAST_OPERATION: &str = "LastAsyncOperation";

/// Records how a `call` such as `Create` ended. The error is worded as `Synced` will have it.
pub(super) fn end_call(
    call: &str,
    result: Result<(), String>,
    object: &mut Value,
) -> Result<(), String> {
    let verb = call.to_lowercase();
    let result = result.map_err(|error| format!("async {verb} failed: {error}"));
    object.set_condition(match &result {
        Err(error) => condition(LAST_OPERATION, "False", &format!("Async{call}Failure"), error),
        Ok(()) => condition(LAST_OPERATION, "True", "Success", ""),
    });
    result.map_err(|error| format!("{verb} failed: {error}"))
}
