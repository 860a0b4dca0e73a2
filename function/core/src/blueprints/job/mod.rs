//! The job model: a Spark job on EMR on EKS, whatever kind of claim describes it.
//!
//! A blueprint reads its claim into three values, and this module does the rest:
//!
//! | Question | Value |
//! |---|---|
//! | What is submitted? | [`Job`] |
//! | As whom does it run? | An [`Identity`] |
//! | Why now? | The requested run of a [`Series`], which [`Runs`] compares with the ledger |

mod annotations;
mod command;
mod fingerprint;
mod grants;
mod identity;
mod in_use;
mod logging;
mod logs;
mod overrides;
mod own_role;
mod placement;
mod release;
mod report;
mod role;
mod runs;
mod series;
mod spec;
mod spent;
mod stage;
mod submission;
mod variables;

use super::Outcome;
use super::shared::destination::{Destination, plan_own_bucket};
use super::shared::objects;
use crate::checks::Findings;
use command::Command;
pub use command::is_sql;
pub use fingerprint::{FingerprintFields, place_only, short_digest};
pub use grants::declared_grants;
pub use identity::{Identity, Rights, Usage};
pub use logging::Logging;
pub use own_role::OwnRole;
use placement::Search;
pub use placement::{must_search, sole_virtual_cluster};
pub use report::Report;
pub use role::{InUse, ROLE_KEYS, RoleSpec};
pub use runs::Runs;
pub use series::{Keeper, Replaces, Series};
pub use spec::{Application, Field, Job, Output};
pub use spent::{
    CANCEL_PENDING, CANCELLED, COMPLETED, FAILED, LOST, REPLACED, SpentRun, TIMED_OUT, has_ended,
    is_yet_to_run,
};
pub use stage::Stage;
use submission::Submission;

/// What a new run would be given.
pub struct Planned {
    pub output_uri: Option<String>,
    pub virtual_cluster: Option<String>,
}

/// Plans all that `job` needs, and its run if one is due.
pub fn plan(
    outcome: &mut Outcome,
    job: &Job<'_>,
    identity: &dyn Identity,
    runs: &Runs<'_>,
    findings: &mut Findings,
) -> Planned {
    let claim = job.claim;
    let capabilities = runs.capabilities(claim.snapshot);
    let command = Command::read(job, capabilities, findings);
    let output = match job.output {
        Output::Named(Field { path, value: uri }) => Destination::named(path, uri, findings),
        Output::OwnBucket => Destination::own(claim, "job_output", "", findings),
        Output::None => None,
    };
    let output = output.as_ref();
    let release = release::read(job, &command, findings);
    // The allow-list limits what is granted, and a role that is not the job's own is granted nothing.
    let is_borrowed = matches!(identity.rights(), Rights::Declared { .. } | Rights::Unknown);
    let unlimited = is_borrowed.then(|| claim.allowed.clone().unlimited());
    let allowed = unlimited.as_ref().unwrap_or(&claim.allowed);
    let grants = grants::of_job(job, allowed, identity, &command, output, &release, findings);

    output.inspect(|output| output.plan_bucket(&mut outcome.plan, claim));
    if job.logging.is_some()
        && !is_borrowed
        && logs::go_to_own_bucket(claim, &command.overrides.monitoring)
    {
        plan_own_bucket(&mut outcome.plan, claim);
    }
    let usage = Usage { grants: &grants, script: command.script.as_ref(), output };
    identity.plan(outcome, job, usage, runs, findings);
    objects::plan(&mut outcome.plan, claim, job.objects, runs.unended().next().is_some(), findings);

    let role_arn = identity.role_arn(claim.snapshot.observed);
    let is_about_to_start = runs.is_next_due()
        && role_arn.is_some()
        && !(findings.is_held() || claim.snapshot.is_waiting)
        && outcome.plan.is_ready(claim.snapshot.observed);
    let search = if is_about_to_start { Search::Everywhere } else { Search::Claimed };
    let cluster = placement::virtual_cluster(job, search, &mut outcome.awaited, findings);
    // Only now, so that no grant and no finding depends on the date.
    let command = command.filled(&job.application, findings);
    let submission =
        Submission::new(job, command, output, &release, cluster.clone(), role_arn, capabilities);
    runs.request(&mut outcome.plan, submission, claim.snapshot, findings);
    outcome.grants = grants.explain();
    Planned { output_uri: output.map(|output| output.uri.clone()), virtual_cluster: cluster }
}
