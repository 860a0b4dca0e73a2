//! For the tests that are about something other than the allow-list.

use function_emr_preview::Object;
use serde_json::Value;

/// These settings with `unrestricted`, unless they say what is allowed.
pub fn one_team(mut settings: Value) -> Value {
    if ["allow", "unrestricted"].iter().all(|it| settings["guardrails"].get(it).is_none()) {
        settings.set(&["guardrails", "unrestricted"], true);
    }
    settings
}
