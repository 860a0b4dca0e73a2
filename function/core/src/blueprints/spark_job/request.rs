//! The cause Request: the composite's annotation `run-requested-at`.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::de::IgnoredAny;

use super::cause::Origin;
use super::clock::SKEW;
use super::history::History;
use crate::api::{RUN_REQUESTED_AT, SparkJobStatus, SpentCauses};
use crate::blueprints::Snapshot;
use crate::checks::{Check, Findings};
use crate::plan::Composite;
use crate::text::{MAX_SHOWN, nearest, one_line, present, shown};

/// The time in the annotation, to the second.
fn requested_at(composite: &Composite<'_>) -> Option<Timestamp> {
    let text: &str = composite.object.get(&["metadata", "annotations", RUN_REQUESTED_AT])?;
    Timestamp::from_second(text.trim().parse::<Timestamp>().ok()?.as_second()).ok()
}

/// A request may have been meant for the pipeline's other steps. So it does not start a step that has just
/// been added, has just got its spec, or has just stopped following.
pub fn pass_over_if_old(history: &mut History<'_>, published: &SparkJobStatus, is_follower: bool) {
    let Snapshot { composite, observed, now, .. } = *history.snapshot;
    let awaits_spec = composite.spec.is_none() && published.had_schedule.is_none();
    let is_new = (composite.step.is_some() || !composite.has_own_spec)
        && (published.phase.is_none() || awaits_spec)
        && observed.is_empty()
        && history.runs.is_empty();
    let least_age = match history.following {
        _ if is_follower => return,
        Some(_) => SignedDuration::ZERO,
        None if is_new => SKEW,
        None => return,
    };
    let old = requested_at(composite).filter(|it| now.duration_since(*it) >= least_age);
    old.into_iter().for_each(|time| history.pass_over(Origin::Request(time)));
}

/// The request, unless it is spent or starts nothing.
pub fn read(
    composite: &Composite<'_>,
    spent: &SpentCauses,
    findings: &mut Findings,
) -> Option<Timestamp> {
    let text: Option<&str> = composite.object.get(&["metadata", "annotations", RUN_REQUESTED_AT]);
    let text = present(&text)?;
    let made: Option<Timestamp> = composite.object.get(&["metadata", "creationTimestamp"]);
    let problem = match (requested_at(composite), spent.request, made) {
        (Some(time), Some(latest), _) if time == latest => return None,
        (Some(time), Some(latest), _) if time < latest => {
            format!("is before {latest}, which has had its run")
        }
        // A request that was committed with the claim must not run again when the claim is made anew.
        (Some(time), _, Some(made)) if time < made => {
            format!("is before {made}, when this job was made")
        }
        (Some(time), ..) => return Some(time),
        (None, ..) => "is not a time such as `2026-12-24T09:30:00Z`".to_owned(),
    };
    let message = format_args!(
        "{} {problem}, so it starts nothing; remove it, or set it to what `date -u +%FT%TZ` prints",
        shown(text)
    );
    let field = format_args!("metadata.annotations[{RUN_REQUESTED_AT}]");
    findings.add(Check::IGNORED_REQUEST, field, message);
    None
}

/// Kubernetes takes any annotation, so nothing else would say why no run starts.
pub fn report_misspelt(composite: &Composite<'_>, findings: &mut Findings) {
    fn name_of(key: &str) -> &str {
        key.rsplit('/').next().unwrap_or(key)
    }
    let all: BTreeMap<&str, IgnoredAny> =
        composite.object.get(&["metadata", "annotations"]).unwrap_or_default();
    let is_near = |key: &&str| {
        name_of(key).starts_with("run")
            && nearest(name_of(key), [name_of(RUN_REQUESTED_AT)]).is_some()
    };
    for key in all.into_keys().filter(|key| *key != RUN_REQUESTED_AT).filter(is_near) {
        let field = format_args!("metadata.annotations[{}]", one_line(key, MAX_SHOWN));
        let message = format_args!("starts nothing; did you mean `{RUN_REQUESTED_AT}`?");
        findings.add(Check::IGNORED_REQUEST, field, message);
    }
}
