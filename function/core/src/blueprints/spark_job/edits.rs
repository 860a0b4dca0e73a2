//! Edits to a SparkJob after its latest run was submitted.
//!
//! A JobRun has a digest of each field that it was made from. Comparing those, and not what would be
//! submitted now, keeps a new default of the platform's from looking like an edit.

use serde_json::Value;

use crate::blueprints::job::{Runs, Stage};
use crate::checks::Findings;
use crate::plan::{Composite, ForcedAction, Node, Plan};
use crate::settings::Timeout;
use crate::text::digest;

const ANNOTATION: &str = "spec";

/// The order is part of the annotation's format. The job model itself compares the fields that say
/// where a run is.
const FIELDS: [&str; 10] = [
    "entryPoint",
    "args",
    "submitParameters",
    "sparkConf",
    "configurationOverrides",
    "release",
    "maxAttempts",
    "logs",
    "roleRef",
    "roleArn",
];

/// Too few to help anyone guess a password in a field. A collision only costs a warning.
const DIGITS: usize = 4;

/// Records on `job_run` what the spec is now.
pub fn note_spec(job_run: &mut Node, composite: &Composite<'_>) {
    job_run.annotations.insert(ANNOTATION.into(), digests(composite).join("."));
}

fn digests(composite: &Composite<'_>) -> [String; FIELDS.len()] {
    FIELDS.map(|field| {
        let value: Value = composite.object.get(&["spec", field]).unwrap_or_default();
        digest([value.to_string().as_str()], DIGITS)
    })
}

/// Gives an active run the `timeout` that the claim states, and warns of any other edit. While a newer
/// run is due, the spec is that run's.
pub fn follow(
    plan: &mut Plan,
    runs: &Runs<'_>,
    composite: &Composite<'_>,
    timeout: Option<&Timeout>,
    findings: &mut Findings,
) {
    let number = runs.requested.number;
    let Some(seen) = runs.existing.get(&number).filter(|_| !findings.is_held()) else { return };
    match (runs.stage(number), timeout) {
        (Some(Stage::Refused), _) => return,
        (Some(Stage::Untried | Stage::Starting | Stage::Submitted), Some(timeout)) => {
            plan.force(&runs.series.key(number), ForcedAction::SetTimeout(timeout.to_string()));
        }
        _ => {}
    }
    let Some(given) = seen.node.annotation(ANNOTATION) else { return };
    for ((field, now), given) in FIELDS.iter().zip(digests(composite)).zip(given.split('.')) {
        if now != given {
            runs.report_edit(&format!("spec.{field}"), findings);
        }
    }
}
