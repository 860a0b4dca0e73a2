//! Keeps `$(date)` and `$(time)` in a job's properties from changing what the job is granted.

use crate::checks::{Check, Findings};
use crate::schedule::{first_variable, unescape};
use crate::spark::{Property, Use};
use crate::text::shown;

/// Refuses a variable in a place that is granted for being named. Then gives the property `$(` for each
/// `$$(`, so that the place which is granted is the one that Spark will open.
pub fn check_property(field: &str, property: &mut Property, findings: &mut Findings) {
    for place in property.places() {
        let fix = match place.usage {
            Use::Fetched(_) => {
                "a file to fetch must be the same for every run; pass its URI in `args`"
            }
            Use::EventLog => "name the folder above it; each run has an event log of its own",
            _ => continue,
        };
        if let Some(variable) = first_variable(place.uri()) {
            let message = format_args!("{} has `{variable}`; {fix}", shown(place.uri()));
            findings.preflight(Check::UNFILLED_VARIABLE, field, message);
        }
    }
    property.value = unescape(&property.value);
}
