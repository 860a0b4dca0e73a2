//! The job model: a Spark job on EMR on EKS, whatever kind of claim describes it.
//!
//! A blueprint reads its claim into three values, and this module does the rest:
//!
//! | Question | Value |
//! |---|---|
//! | What is submitted? | [`Job`] |
//! | As whom does it run? | An [`Identity`] |
//! | Why now? | The requested run, which [`Runs`] compares with the ledger |

mod annotations;
mod command;
mod fingerprint;
mod grants;
mod identity;
mod logs;
mod overrides;
mod own_role;
mod placement;
mod release;
mod report;
mod runs;
mod spec;
mod spent;
mod submission;

use super::Outcome;
use super::shared::destination::Destination;
use super::shared::objects;
use crate::checks::Findings;
use command::Command;
pub use command::is_sql;
pub use fingerprint::FingerprintFields;
pub use identity::{Identity, Usage};
pub use own_role::OwnRole;
pub use placement::must_search;
pub use report::Report;
pub use runs::{RUNS, Runs, Stage};
pub use spec::{Application, Field, Job};
pub use spent::CANCEL_PENDING;
use submission::Submission;

/// Plans all that `job` needs, and its run if one is due. Returns the job's output URI.
pub fn plan(
    outcome: &mut Outcome,
    job: &Job<'_>,
    identity: &dyn Identity,
    runs: &Runs<'_>,
    findings: &mut Findings,
) -> Option<String> {
    let claim = job.claim;
    let capabilities = runs.capabilities(claim.snapshot);
    let command = Command::read(&job.application, claim.region.as_ref(), capabilities, findings);
    let output = match job.output {
        Some(Field { path, value: uri }) => Destination::named(path, uri, findings),
        None => Destination::own(claim, "job_output", "", findings),
    };
    let output = output.as_ref();
    let release = release::read(job, &command, findings);
    let grants = grants::of_job(job, identity, &command, output, &release, findings);

    let plan = &mut outcome.plan;
    output.inspect(|output| output.plan_bucket(plan, claim));
    let usage = Usage { grants: &grants, script: command.script.as_ref(), output };
    identity.plan(plan, job, usage, runs, findings);
    objects::plan(plan, claim, job.objects, runs.unended().next().is_some(), findings);

    let cluster = placement::virtual_cluster(job, &mut outcome.awaited, findings);
    let role_arn = identity.role_arn(claim.snapshot.observed);
    let submission =
        Submission::new(job, command, output, &release, cluster, role_arn, capabilities);
    runs.request(plan, submission, claim.snapshot, findings);
    outcome.grants = grants.explain();
    output.map(|output| output.uri.clone())
}
