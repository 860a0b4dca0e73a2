//! `compose: SparkJob`: a SparkJob, read into the job model.
//!
//! Each run has a *cause*, such as a higher number or a schedule's tick. From what the claim has `asked`
//! for and the `history` of its runs, the `agenda` says which run is due. That run takes the next place in
//! the job's sequence, and the model's state machine does the rest.

mod agenda;
mod asked;
mod backfill;
mod borrowed;
mod cause;
mod clock;
mod edits;
mod follower;
mod history;
mod leader;
mod mistakes;
mod record;
mod request;
mod restart;
mod restore;
mod series;
mod spec;
mod spent;
mod status;
mod terms;
mod ticks;
mod timetable;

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
use agenda::Agenda;
use asked::Asked;
use borrowed::Borrowed;
pub use cause::{Cause, Origin};
use history::History;
use series::SparkSeries;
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

    fn looks_up(
        &self,
        composite: &Composite<'_>,
        settings: Option<&Settings>,
        has_run_to_start: bool,
    ) -> Option<Kind> {
        let named: Option<&str> = composite.stated(&["virtualClusterId"]);
        job::must_search(settings, present(&named), has_run_to_start)
            .then_some(Kind::VirtualCluster)
    }

    /// It also counts if the job has never run, if a JobRun has not been submitted and may still be
    /// mended, or if the latest is to be made again.
    fn has_run_to_start(&self, composite: &Composite<'_>) -> bool {
        let status: SparkJobStatus = composite.status.get(&[]).unwrap_or_default();
        let job_runs = composite.references.iter().filter(|it| it.kind == Kind::JobRun.name());
        let job_runs: Vec<_> = job_runs.map(|reference| reference.name).collect();
        let (had_schedule, is_follower) =
            (status.had_schedule == Some(true), status.after.is_some());
        status.job.is_none_or(|latest| !job_runs.contains(&latest.name.as_str()))
            || job_runs.iter().any(|name| status.runs.iter().all(|run| run.name != *name))
            || Asked::read(
                composite,
                &status.spent,
                had_schedule,
                is_follower,
                &mut Findings::default(),
            )
            .is_anything()
    }

    fn spark_role<'a>(&self, composite: &Composite<'a>) -> Option<&'a str> {
        composite.stated(&["roleRef", "name"])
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
        let is_follower = !snapshot.after.is_empty();
        // Removing `after` must start no run, just as removing a schedule starts none.
        let had_schedule = published.had_schedule.unwrap_or(false)
            || record::shows_schedule(snapshot.observed)
            || (history.following.is_some() && !is_follower);
        request::pass_over_if_old(&mut history, &published, is_follower);
        let asked =
            Asked::read(snapshot.composite, &history.spent(), had_schedule, is_follower, findings);
        series::note_ends(&mut history, &asked);
        let (agenda, due) = Agenda::draw_up(&asked, &mut history, &published, findings);
        let awaits_cause = history.is_idle() && (agenda.ticks.announced.is_some() || is_follower);
        due.into_iter().for_each(|run| history.add(run));

        let series = SparkSeries { history: &history, asked: &asked, agenda: Some(&agenda) };
        let mut runs = series.runs(findings);
        restore::wait_for_newest_run(snapshot, &published, runs.any_reported_active(), findings);
        if awaits_cause {
            // A mistake that would hold the next tick's run is better met now than at two in the morning.
            findings.set_all_submitted(false);
        }
        let facts = plan_job(&mut outcome, &series, &runs, findings).unwrap_or_default();
        let replaces = replaces(&outcome, &series);
        runs.advance(&mut outcome.plan, snapshot, replaces, findings);

        let outlook = agenda.outlook(findings.is_held(), &published);
        let followed = series.followed(|number| runs.ledger.get(&number).is_some());
        history.update_records(&mut outcome.plan, outlook.backfill, followed.as_ref());
        if asked.had_schedule {
            record::note_schedule(&mut outcome.plan, snapshot.observed);
        }
        let progress = || leader::progress(&history, outlook.open_date());
        outcome.handover.job = snapshot.composite.step().map(|_| progress());
        outcome.wake_at = agenda.changes_at();
        let facts = Facts { is_held: findings.is_held(), ..facts };
        status::write(&mut outcome, &series, &runs, facts, outlook, &published);
        outcome
    }
}

/// Which run is cancelled if a newer one is due.
fn replaces(outcome: &Outcome, SparkSeries { history, asked, .. }: &SparkSeries<'_>) -> Replaces {
    // An active run is given up only for one that has all it needs to start.
    let is_prepared = outcome.awaited.is_empty()
        && !history.snapshot.is_waiting
        && outcome.plan.is_applied(history.snapshot.observed);
    match history.newest_made().map(|entry| entry.cause.origin) {
        // Its leader has counted the date as done, so nobody would learn that it was given up.
        Some(Origin::Backfill(..)) if asked.is_follower => Replaces::OnlyRefused,
        _ if asked.concurrency == ConcurrencyPolicy::Replace && is_prepared => Replaces::Active,
        // No later run makes up for another step's success or a backfill's date, so one that is about
        // to start may do so.
        _ if asked.is_follower => Replaces::OnlyRefused,
        Some(Origin::Backfill(..)) => Replaces::OnlyRefused,
        _ => Replaces::Unsubmitted,
    }
}

/// Plans all that follows from the spec, if that and the settings can be used.
fn plan_job(
    outcome: &mut Outcome,
    series: &SparkSeries<'_>,
    runs: &Runs<'_>,
    findings: &mut Findings,
) -> Option<Facts> {
    let SparkSeries { history, asked, .. } = *series;
    let snapshot = history.snapshot;
    let (settings, spec) = snapshot.spec::<SparkJobSpec>(findings)?;
    let SparkJobSpec { region, provider_config_name, tags, .. } = &spec;
    let claim = Claim::read_flat(snapshot, settings, region, provider_config_name, tags, findings);
    let borrowed = Borrowed::read(&claim, &spec, findings);
    let (identity, account): (&dyn Identity, _) = match &borrowed {
        Some(role) => (role, role.role_arn(snapshot.observed).and_then(|it| Arn::account_of(&it))),
        None => (&OwnRole, claim.account(&spec.aws_account_id, findings)),
    };
    let timeout = findings.optional("spec.timeout", &spec.timeout);
    let time = agenda::latest_run_time(asked, history);
    let (account, borrowed) = (account.as_ref(), borrowed.as_ref());
    let job = spec::read(&claim, &spec, account, borrowed, timeout.as_ref(), time, findings);
    let planned = job::plan(outcome, &job, identity, runs, findings);
    // What a held claim names may be just what it is not allowed.
    if findings.is_held() {
        return None;
    }
    edits::report(asked, history, runs, findings);
    timeout.inspect(|timeout| edits::follow_timeout(&mut outcome.plan, runs, timeout));
    let role_arn = match borrowed {
        Some(role) => role.role_arn(snapshot.observed),
        None => OwnRole::shown_arn(&outcome.plan, snapshot),
    };
    Some(Facts { role_arn, virtual_cluster: planned.virtual_cluster, ..Facts::default() })
}
