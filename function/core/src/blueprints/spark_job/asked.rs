//! The runs that a SparkJob asks for. They are read apart from the rest of the spec, so that a mistake
//! elsewhere cannot stop a user from suspending.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::de::IgnoredAny;

use super::cause::Cause;
use crate::api::{ConcurrencyPolicy, RUN_REQUESTED_AT, SpentCauses};
use crate::checks::{Check, Findings};
use crate::plan::Composite;
use crate::text::{MAX_SHOWN, nearest, one_line, present, shown};

pub const RUN: &str = "spec.run";

/// What the claim asks for, less what has had its run.
pub struct Asked {
    /// The causes that have not been spent. The first that is due names the run.
    unspent: Vec<Cause>,
    pub suspend: bool,
    pub concurrency: ConcurrencyPolicy,
}

impl Asked {
    pub fn read(composite: &Composite<'_>, spent: SpentCauses, findings: &mut Findings) -> Self {
        let number = read_number(composite, spent, findings);
        let request = read_request(composite, spent, findings);
        report_misspelt_requests(composite, findings);
        Self {
            unspent: number.into_iter().chain(request).collect(),
            suspend: composite.object.get(&["spec", "suspend"]).unwrap_or(false),
            concurrency: composite.object.get(&["spec", "concurrencyPolicy"]).unwrap_or_default(),
        }
    }

    /// Whether any run is still to come.
    pub fn is_anything(&self) -> bool {
        !self.unspent.is_empty()
    }

    /// The causes whose time has come. Together they make one run.
    pub fn due(&self, now: Timestamp) -> impl Iterator<Item = Cause> {
        self.unspent.iter().copied().filter(move |cause| comes_at(*cause) <= Some(now))
    }

    /// When the next of the others comes due.
    pub fn next_due(&self, now: Timestamp) -> Option<Timestamp> {
        self.unspent.iter().filter_map(|cause| comes_at(*cause)).filter(|time| *time > now).min()
    }
}

fn comes_at(cause: Cause) -> Option<Timestamp> {
    match cause {
        Cause::Number(_) => None,
        Cause::Request(time) => Some(time),
    }
}

fn read_number(
    composite: &Composite<'_>,
    spent: SpentCauses,
    findings: &mut Findings,
) -> Option<Cause> {
    let stated = composite.object.get(&["spec", "run"]).or(Some(1));
    let number = findings.at_least(0, RUN, stated).filter(|number| *number > 0)?;
    if let Some(highest) = spent.number.filter(|highest| number < *highest) {
        let message = format_args!(
            "`{number}` is below run {highest}, so it starts nothing; set it back to {highest}, or \
             to {} to run again",
            u64::from(highest) + 1
        );
        findings.add(Check::RUN_LOWERED, RUN, message);
    }
    Some(Cause::Number(number)).filter(|cause| !cause.is_among(spent))
}

fn read_request(
    composite: &Composite<'_>,
    spent: SpentCauses,
    findings: &mut Findings,
) -> Option<Cause> {
    let text: Option<&str> = composite.object.get(&["metadata", "annotations", RUN_REQUESTED_AT]);
    let text = present(&text)?;
    let time = text.parse().and_then(|it: Timestamp| Timestamp::from_second(it.as_second()));
    let made: Option<Timestamp> = composite.object.get(&["metadata", "creationTimestamp"]);
    let problem = match (time, spent.request, made) {
        (Ok(time), Some(latest), _) if time == latest => return None,
        (Ok(time), Some(latest), _) if time < latest => {
            format!("is before {latest}, which has had its run")
        }
        // A request that was committed with the claim must not run again when the claim is made anew.
        (Ok(time), _, Some(made)) if time < made => {
            format!("is before {made}, when this job was made")
        }
        (Ok(time), ..) => return Some(Cause::Request(time)),
        (Err(_), ..) => "is not a time such as `2026-12-24T09:30:00Z`".to_owned(),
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
fn report_misspelt_requests(composite: &Composite<'_>, findings: &mut Findings) {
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
