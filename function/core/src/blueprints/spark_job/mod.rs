//! `compose: SparkJob`: a SparkJob, read into the job model.
//!
//! Each run has a *cause*, such as a higher number or a request. This module works out which causes are
//! due, and gives their run the next place in the job's sequence. The model's state machine does the rest.

mod asked;
mod borrowed;
mod cause;
mod edits;
mod history;
mod record;
mod restore;
mod spec;
mod status;

use serde::de::IgnoredAny;

use super::job::{self, Identity, OwnRole, ROLE_KEYS, Replaces, Runs};
use super::shared::claim::Claim;
use super::shared::objects;
use super::snapshot::BUCKET;
use super::{Blueprint, Outcome, Snapshot};
use crate::api::{ConcurrencyPolicy, SparkJobSpec, SparkJobStatus};
use crate::aws::Arn;
use crate::checks::Findings;
use crate::plan::{Composite, Kind};
use crate::settings::Settings;
use crate::text::present;
use asked::Asked;
use borrowed::Borrowed;
use cause::Cause;
use history::History;
use status::Facts;

pub struct SparkJob;

impl Blueprint for SparkJob {
    fn kind_at(&self, key: &str) -> Option<Kind> {
        let own = if key == BUCKET {
            Some(Kind::Bucket)
        } else {
            Cause::of_key(key).map(|_| Kind::JobRun)
        };
        own.or_else(|| ROLE_KEYS.kind_at(key)).or_else(|| objects::kind_at(key))
    }

    fn conflicting_keys(&self) -> &'static [&'static str] {
        &["job-run"]
    }

    fn attaches_listed(&self, key: &str) -> bool {
        ROLE_KEYS.attaches_existing(key)
    }

    fn looks_up(&self, composite: &Composite<'_>, settings: Option<&Settings>) -> Option<Kind> {
        let named: Option<&str> = composite.object.get(&["spec", "virtualClusterId"]);
        let is_new = self.has_run_to_start(composite);
        job::must_search(composite, settings, present(&named), is_new)
            .then_some(Kind::VirtualCluster)
    }

    /// It also counts if the job has never run, if a JobRun has not been submitted and may still be
    /// mended, or if the latest is to be made again.
    fn has_run_to_start(&self, composite: &Composite<'_>) -> bool {
        let status: SparkJobStatus = composite.object.get(&["status"]).unwrap_or_default();
        let job_runs = composite.references.iter().filter(|it| it.kind == Kind::JobRun.name());
        let job_runs: Vec<_> = job_runs.map(|reference| reference.name).collect();
        status.job.is_none_or(|latest| !job_runs.contains(&latest.name.as_str()))
            || job_runs.iter().any(|name| status.runs.iter().all(|run| run.name != *name))
            || Asked::read(composite, status.spent, &mut Findings::default()).is_anything()
    }

    fn refers_to_spark_role(&self, composite: &Composite<'_>) -> bool {
        composite.object.get::<IgnoredAny>(&["spec", "roleRef"]).is_some()
    }

    fn always_writes_status(&self) -> bool {
        true
    }

    fn plan(&self, snapshot: &Snapshot<'_>, findings: &mut Findings) -> Outcome {
        let mut outcome = Outcome::default();
        let Some(published) = snapshot.published::<SparkJobStatus>(findings) else {
            return outcome;
        };
        let mut history = History::read(snapshot, &published, findings);
        let asked = Asked::read(snapshot.composite, history.spent_by(|_| true), findings);
        history.add(asked.due(snapshot.now));
        let mut runs = history.runs(&asked, findings);
        restore::wait_for_newest_run(snapshot, &published, runs.any_reported_active(), findings);

        let facts = plan_job(&mut outcome, snapshot, &runs, findings).unwrap_or_default();
        // An active run is given up only for one that has all it needs to start.
        let replaces = asked.concurrency == ConcurrencyPolicy::Replace
            && outcome.awaited.is_empty()
            && outcome.plan.is_applied(snapshot.observed);
        let replaces = if replaces { Replaces::Active } else { Replaces::Unsubmitted };
        runs.advance(&mut outcome.plan, snapshot, replaces, findings);

        outcome.wake_at = asked.next_due(snapshot.now);
        let facts = Facts { next_run_at: outcome.wake_at, is_held: findings.is_held(), ..facts };
        status::write(&mut outcome, snapshot.composite, &history, &runs, facts, &published);
        outcome
    }
}

/// Plans all that follows from the spec, if that and the settings can be used.
fn plan_job(
    outcome: &mut Outcome,
    snapshot: &Snapshot<'_>,
    runs: &Runs<'_>,
    findings: &mut Findings,
) -> Option<Facts> {
    let (settings, spec) = snapshot.spec::<SparkJobSpec>(findings)?;
    let SparkJobSpec { region, provider_config_name, tags, .. } = &spec;
    let claim = Claim::read_flat(snapshot, settings, region, provider_config_name, tags, findings);
    let borrowed = Borrowed::read(&claim, &spec, findings);
    let (identity, role_arn, account): (&dyn Identity, _, _) = match &borrowed {
        Some(role) => {
            let arn = role.role_arn(snapshot.observed);
            (role, arn.clone(), arn.and_then(|arn| Arn::account_of(&arn)))
        }
        None => {
            let arn = snapshot.ready(ROLE_KEYS.role).and_then(|role| role.arn.clone());
            (&OwnRole, arn, claim.account(&spec.aws_account_id, findings))
        }
    };
    let timeout = findings.optional("spec.timeout", &spec.timeout);
    let job =
        spec::read(&claim, &spec, account.as_ref(), borrowed.as_ref(), timeout.as_ref(), findings);
    let planned = job::plan(outcome, &job, identity, runs, findings);
    // What a held claim names may be just what it is not allowed.
    if findings.is_held() {
        return None;
    }
    edits::report(runs, snapshot.composite, findings);
    timeout.inspect(|timeout| edits::follow_timeout(&mut outcome.plan, runs, timeout));
    Some(Facts { role_arn, virtual_cluster: planned.virtual_cluster, ..Facts::default() })
}
