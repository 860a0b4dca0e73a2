//! Marking what the stand-in made up, so that nobody takes it for real.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use serde_json::Value;

use super::{Plan, companions, presumed};
use crate::object::Object;
use crate::platform::ResolvedClaim;
use crate::provider::{Aws, MadeUp};

/// What stands in a plan for an account that only AWS can name.
pub const ACCOUNT: &str = "<account from AWS>";

/// What stands in a plan for the ID of a job that is not submitted yet.
pub const JOB_ID: &str = "<job ID from AWS>";

/// What stands in a plan for the ID of a virtual cluster that is not made yet.
pub const NEW_CLUSTER_ID: &str = "<virtual cluster ID from AWS>";

/// What stands in a plan for the ID of a virtual cluster that is taken to exist.
pub const OWN_CLUSTER_ID: &str = "<the namespace's own, from the cluster>";

/// What stands in a plan for the ID of a cluster that is not launched yet.
pub const CLUSTER_ID: &str = "<cluster ID from AWS>";

/// What stands in a plan for the name of such a cluster's primary node.
pub const PRIMARY_DNS: &str = "<DNS name from AWS>";

/// What stands in a plan for the ID of a step that is not submitted yet.
pub const STEP_ID: &str = "<step ID from AWS>";

/// What stands in a plan for the time at which a job is going to start or end.
pub const TIME: &str = "<time from AWS>";

/// What stands in a plan for the prefix of a presumed SparkRole's name, if the settings give none.
pub const ROLE_PREFIX: &str = "<defaults.rolePrefix>";

/// The fields of a status that hold a job's times. The time of a request may be the same, and is real.
const TIME_FIELDS: [&str; 3] = ["startedAt", "finishedAt", "lastSuccessAt"];

impl Plan {
    pub(super) fn mark_unknown_values(&mut self, aws: &Aws) {
        let mark = marker(aws);
        self.each_change(|change| {
            let fields = change.fields.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]);
            fields.chain([&mut change.manifest]).for_each(|value| value.each_text(&mark));
            change.shape.iter_mut().for_each(&mark);
        });
        self.status = marked(&self.status, aws);
        self.all_grants_mut().for_each(|grant| mark(&mut grant.resource));
        for role in self.borrowed_roles_mut() {
            role.arn.iter_mut().for_each(&mark);
            role.documents_mut().for_each(|document| document.each_text(&mark));
        }
        self.prospects_mut().flat_map(|it| &mut it.obstacle).for_each(&mark);
        self.findings.iter_mut().for_each(|finding| mark(&mut finding.message));
    }
}

/// A copy of a value in which what the stand-in made up is marked, as it is in a plan.
pub fn marked(value: &Value, aws: &Aws) -> Value {
    let mut value = value.clone();
    value.each_text(&marker(aws));
    mark_times("", &mut value, aws);
    value
}

fn mark_times(field: &str, value: &mut Value, aws: &Aws) {
    match value {
        Value::Object(map) => map.iter_mut().for_each(|(key, it)| mark_times(key, it, aws)),
        Value::Array(items) => items.iter_mut().for_each(|it| mark_times(field, it, aws)),
        Value::String(text)
            if TIME_FIELDS.contains(&field)
                && text.parse().is_ok_and(|time| aws.job_times.contains(&time)) =>
        {
            TIME.clone_into(text);
        }
        _ => {}
    }
}

fn marker(aws: &Aws) -> impl Fn(&mut String) + use<> {
    let jobs = (0..aws.accepted("StartJobRun").count()).map(|nth| (aws.job_id(nth), JOB_ID));
    let clusters = (0..aws.accepted("CreateVirtualCluster").count())
        .map(|nth| (Aws::virtual_cluster_id(nth), NEW_CLUSTER_ID));
    let fixed = [
        (ResolvedClaim::UNKNOWN_ACCOUNT.to_owned(), ACCOUNT),
        (presumed::VIRTUAL_CLUSTER_ID.to_owned(), OWN_CLUSTER_ID),
        (presumed::ROLE_PREFIX.to_owned(), ROLE_PREFIX),
        (companions::VIRTUAL_CLUSTER_ID.to_owned(), NEW_CLUSTER_ID),
    ];
    // A JobRun's ledger is JSON in an annotation.
    let in_ledgers = (aws.job_times.iter())
        .map(|time| (format!(r#"lastSuccessAt":"{time}"#), r#"lastSuccessAt":"<time from AWS>"#));
    let stacks = aws.stack_serials.clone().map(MadeUp::of).flat_map(|it| {
        [(it.cluster, CLUSTER_ID), (it.primary_dns, PRIMARY_DNS), (it.step, STEP_ID)]
    });
    let marks: BTreeMap<_, _> =
        jobs.chain(clusters).chain(stacks).chain(fixed).chain(in_ledgers).collect();
    let initials: BTreeSet<_> = marks.keys().filter_map(|it| it.chars().next()).collect();
    move |text: &mut String| {
        // No made-up value begins another, so the last that sorts before some text is the only one
        // that it can begin with.
        let mark_at = |start: usize| {
            let rest = text.get(start..)?;
            let before = (Bound::Unbounded, Bound::Included(rest));
            marks.range::<str, _>(before).next_back().filter(|(it, _)| rest.starts_with(*it))
        };
        let (mut marked, mut done) = (String::new(), 0);
        for (start, _) in text.match_indices(|c| initials.contains(&c)) {
            if start >= done
                && let Some((made_up, mark)) = mark_at(start)
            {
                marked.extend([text.get(done..start).unwrap_or_default(), mark]);
                done = start + made_up.len();
            }
        }
        if done > 0 {
            *text = marked + text.get(done..).unwrap_or_default();
        }
    }
}
