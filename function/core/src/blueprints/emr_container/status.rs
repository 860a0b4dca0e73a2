//! An EMRContainer's status.

use super::nested;
use crate::api::{EmrContainerStatus, Phase};
use crate::aws::Arn;
use crate::blueprints::Snapshot;
use crate::blueprints::job::{CANCEL_PENDING, ROLE_KEYS, Runs};
use crate::blueprints::snapshot::BUCKET;
use crate::plan::Observation;

/// The status of a job in `phase`, whose role is under `role_key`. `asked_output` is where a new run would write.
pub fn of(
    snapshot: &Snapshot<'_>,
    role_key: &str,
    runs: &Runs<'_>,
    phase: Phase,
    asked_output: Option<String>,
    published: &EmrContainerStatus,
) -> EmrContainerStatus {
    let arn = |key: &str| snapshot.ready(key)?.arn.clone();
    let first_policy = ROLE_KEYS.policies.observed(snapshot.observed).into_keys().next();
    let first_policy = ROLE_KEYS.policies.key(first_policy.unwrap_or(1));
    let [read_policy_arn, write_policy_arn] = match role_key {
        nested::ROLE => [nested::READ_POLICY, nested::WRITE_POLICY].map(arn),
        _ => [first_policy.as_str(); 2].map(arn),
    };
    let role_arn = arn(role_key);
    let account = role_arn.iter().chain(&read_policy_arn).find_map(|arn| Arn::account_of(arn));
    let submitted = runs.existing.values().rev().find(|seen| seen.id.is_some());
    let bucket = snapshot.ready(BUCKET);
    let output_is_ready = if snapshot.observed.contains_key(BUCKET) {
        bucket.is_some()
    } else {
        write_policy_arn.is_some()
    };
    let asked_output = asked_output.filter(|_| output_is_ready);
    let output_uri = match runs.ledger.entries().rev().find(|it| it.run.id.is_some()) {
        // An earlier release recorded no output in the ledger.
        Some(entry) => entry.output_uri.clone().or(published.output_uri.clone()).or(asked_output),
        None => asked_output,
    };
    let mut job = runs.latest().cloned();
    if let Some(job) = job.as_mut().filter(|_| phase == Phase::Cancelling) {
        job.state = Some(CANCEL_PENDING.into());
    }
    EmrContainerStatus {
        phase: Some(phase),
        job,
        runs: runs.ledger.entries().map(|entry| entry.run.clone()).collect(),
        output_uri,
        virtual_cluster_id: submitted.and_then(|s| Some(s.node.job_run()?.virtual_cluster.clone())),
        role_name: snapshot.ready(role_key).and_then(Observation::role_name),
        role_arn,
        bucket_name: bucket.map(|bucket| bucket.node.aws_name().to_owned()),
        bucket_arn: arn(BUCKET),
        account_id: account.map(|account| account.to_string()),
        read_policy_arn,
        write_policy_arn,
    }
}
