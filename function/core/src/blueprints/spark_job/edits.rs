//! Edits to a SparkJob after its latest run was submitted.
//!
//! A JobRun has a digest of each field that it was made from. Comparing those, and not what would be
//! submitted now, keeps a new default of the platform's from looking like an edit.
//!
//! The annotation is `emr.fn.crossplane.io/spec`. For each of [`FIELDS`] it has four digits of the
//! digest of that field's value, as compact JSON with sorted keys. An absent field counts as
//! `null`. Dots join the ten digests.

use serde_json::Value;

use super::asked::Asked;
use super::history::{Entry, History};
use crate::api::{ConcurrencyPolicy, RestartTerms};
use crate::blueprints::job::{Runs, Stage, short_digest};
use crate::checks::{Check, Findings};
use crate::plan::{Composite, ForcedAction, Node, Plan};
use crate::settings::Timeout;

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

/// Records on `job_run` what the spec is now.
pub fn note_spec(job_run: &mut Node, composite: &Composite<'_>) {
    job_run.annotations.insert(ANNOTATION.into(), digests(composite).join("."));
}

fn digests(composite: &Composite<'_>) -> [String; FIELDS.len()] {
    FIELDS.map(|field| {
        let value: Value = composite.stated(&[field]).unwrap_or_default();
        short_digest([value.to_string().as_str()])
    })
}

/// Gives an active run the `timeout` that the claim states. While a newer run waits, a shorter one may be
/// meant for that run alone, and must not end this one.
pub fn follow_timeout(plan: &mut Plan, runs: &Runs<'_>, timeout: &Timeout) {
    for (number, _, seen) in runs.unended() {
        let given = seen.node.job_run().and_then(|job| job.timeout.as_deref());
        if number == runs.requested.number || given.is_some_and(|it| timeout.is_longer_than(it)) {
            plan.force(&runs.series.key(number), ForcedAction::SetTimeout(timeout.to_string()));
        }
    }
}

/// Warns of each edit that the latest run cannot take, unless a newer run is due.
pub fn report(asked: &Asked, history: &History<'_>, runs: &Runs<'_>, findings: &mut Findings) {
    report_leftover_stream(asked, history, runs, findings);
    let number = runs.requested.number;
    let is_fixed = !matches!(runs.stage(number), Some(Stage::Refused | Stage::Withdrawing));
    let seen = runs.existing.get(&number).filter(|_| is_fixed);
    let Some(given) = seen.and_then(|seen| seen.node.annotation(ANNOTATION)) else { return };
    for ((field, now), given) in
        FIELDS.iter().zip(digests(history.snapshot.composite)).zip(given.split('.'))
    {
        if now != given {
            runs.report_edit(&format!("spec.{field}"), findings);
        }
    }
    // Otherwise a job that was made a stream after its start would stay down, with nothing to say why.
    let matters = |run: &&Entry<'_>| run.end.is_none() || asked.terms.is_stream();
    let latest = history.runs.get(&number).filter(matters).filter(|_| !asked.suspend);
    if latest.is_some_and(|run| asked.terms.exceed(run.terms)) {
        runs.report_edit("spec.restartPolicy", findings);
    }
}

/// Warns if the job is no longer a stream, and its next run would wait for one that never ends.
fn report_leftover_stream(
    asked: &Asked,
    history: &History<'_>,
    runs: &Runs<'_>,
    findings: &mut Findings,
) {
    if asked.terms.is_stream() || asked.concurrency == ConcurrencyPolicy::Replace || asked.suspend {
        return;
    }
    let active = runs.unended().filter(|(_, stage, _)| *stage == Stage::Submitted);
    for (number, ..) in active {
        if history.runs.get(&number).and_then(|run| run.terms).is_some_and(RestartTerms::is_stream)
        {
            let message = format_args!(
                "{} was submitted as a stream and may never end, and no other run starts until it \
                 has; set `suspend: true` until it is cancelled",
                runs.series.label(number)
            );
            findings.add(Check::JOB_EDITED, "spec.restartPolicy", message);
        }
    }
}
