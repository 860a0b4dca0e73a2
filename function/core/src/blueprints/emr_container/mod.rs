//! `compose: JobRun`: an EMRContainer, which is crossplane-on-eks's claim for a job, read into the
//! job model.

mod nested;
mod numbered;
mod restore;
mod spec;
mod status;
mod stuck;

use super::job::{self, Identity, OwnRole, ROLE_KEYS, Replaces, Report};
use super::outcome::fields;
use super::shared::claim::Claim;
use super::shared::ledger::keep_unknown_fields;
use super::shared::objects;
use super::snapshot::BUCKET;
use super::{Blueprint, Outcome, Snapshot};
use crate::api::{EmrContainerSpec, EmrContainerStatus, Run};
use crate::checks::Findings;
use crate::plan::{Composite, Kind};
use crate::settings::Settings;
use crate::text::present;
use nested::NestedComposites;
use numbered::RUNS;

pub struct EmrContainer;

impl Blueprint for EmrContainer {
    fn kind_at(&self, key: &str) -> Option<Kind> {
        let own =
            if key == BUCKET { Some(Kind::Bucket) } else { RUNS.number(key).map(|_| Kind::JobRun) };
        own.or_else(|| ROLE_KEYS.kind_at(key))
            .or_else(|| nested::kind_at(key))
            .or_else(|| objects::kind_at(key))
    }

    fn inherits(&self, key: &str) -> bool {
        // Upjet's settings of a bucket are named after it.
        key.starts_with(BUCKET) || key == RUNS.key(1) || nested::kind_at(key).is_some()
    }

    fn attaches_listed(&self, key: &str) -> bool {
        ROLE_KEYS.attaches_existing(key)
    }

    fn looks_up(
        &self,
        composite: &Composite<'_>,
        settings: Option<&Settings>,
        has_run_to_start: bool,
    ) -> Option<Kind> {
        let inner: Option<&str> = composite.stated(&["jobParams", "virtualClusterId"]);
        let outer: Option<&str> = composite.stated(&["virtualClusterId"]);
        let named = present(&inner).or(present(&outer));
        job::must_search(settings, named, has_run_to_start).then_some(Kind::VirtualCluster)
    }

    fn has_run_to_start(&self, composite: &Composite<'_>) -> bool {
        let asked: i64 = composite.stated(&["jobParams", "run"]).unwrap_or(1);
        asked > composite.status.get(&["job", "run"]).unwrap_or(0)
    }

    fn plan(&self, snapshot: &Snapshot<'_>, findings: &mut Findings) -> Outcome {
        let Some(published) = snapshot.published::<EmrContainerStatus>(findings) else {
            return Outcome::default();
        };
        // A claim never leaves the old layout: removing a nested composite deletes all that is in it.
        let is_nested = snapshot.observed.keys().any(|key| nested::kind_at(key).is_some());
        let (identity, role_key): (&dyn Identity, _) = match is_nested {
            true => (&NestedComposites, nested::ROLE),
            false => (&OwnRole, ROLE_KEYS.role),
        };

        let mut runs = numbered::observe(snapshot, role_key, &published.runs, findings);
        restore::wait_for_run_records(snapshot, &published, runs.any_reported_active(), findings);
        stuck::hold_back(&mut runs, snapshot, is_nested, findings);

        let mut outcome = Outcome::default();
        let mut output = None;
        if let Some((settings, spec)) = snapshot.spec::<EmrContainerSpec>(findings) {
            let claim = Claim::read(snapshot, settings, &spec.resource_config, findings);
            let account = claim.account(&spec.aws_account_id, findings);
            let mut job = spec::read(&claim, &spec, account.as_ref(), findings);
            spec::refuse_output_for_sql(&spec.job_params, findings);
            match is_nested {
                true => nested::drop_unsupported(&mut job, findings),
                false => spec::require_output_choice(&spec.job_params, findings),
            }
            output = job::plan(&mut outcome, &job, identity, &runs, findings).output_uri;
        }
        runs.advance(&mut outcome.plan, snapshot, Replaces::Refused, findings);

        let report = Report::of(&runs);
        let output = output.filter(|_| !findings.is_held());
        let status = status::of(snapshot, role_key, &runs, report.phase, output, &published);
        outcome.status = fields(&status);
        keep_unknown_fields::<Run>(&mut outcome.status, snapshot.composite, ("runs", "run"));
        outcome.handover.job = Some(numbered::progress(&runs));
        outcome.unfinished = !report.is_ready();
        let is_news = report.is_news(published.phase, published.job.as_ref());
        outcome.events.extend(is_news.then(|| report.event()));
        outcome.conditions.push(report.into_condition());
        outcome
    }
}
