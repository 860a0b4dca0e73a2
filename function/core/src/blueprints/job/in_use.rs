//! The grants that a job's role keeps for the runs that have not ended.

use super::grants::{whole_bucket, write};
use super::overrides::JobOverrides;
use super::runs::Runs;
use super::spec::Job;
use super::stage::Stage;
use super::{annotations, logs};
use crate::aws::{Grant, S3Uri};
use crate::plan::{ForcedAction, Node, Plan};
use crate::spark::{self, Use};

/// The grants that runs may be relying on for their own files and output, whatever the claim says
/// now. The caller keeps those that the role already has, and adds none.
pub fn grants(plan: &mut Plan, job: &Job<'_>, runs: &Runs<'_>) -> Vec<Grant> {
    let mut grants = Vec::new();
    for (number, stage, seen) in runs.unended() {
        grants.extend(of_run(&seen.node));
        let script = seen.node.job_run().and_then(|run| run.entry_point.parse::<S3Uri>().ok());
        let Some(script) = script.filter(|_| stage != Stage::Refused) else { continue };
        match seen.node.annotation(annotations::READS_BUCKET) {
            Some("false") => {}
            // An earlier release wrote no such annotation. If the claim declares the bucket, the run
            // has it for that reason, and loses it when the claim stops declaring it.
            None if declares(job, &script.root()) => {
                plan.force(
                    &runs.series.key(number),
                    ForcedAction::Annotate(annotations::READS_BUCKET, false.to_string()),
                );
            }
            _ => grants.push(whole_bucket(&script)),
        }
    }
    grants
}

fn declares(job: &Job<'_>, place: &S3Uri) -> bool {
    let mut declared = job.access.iter().flat_map(|it| it.read.iter().chain(&it.write));
    declared.any(|uri| uri.trim().parse().as_ref() == Ok(place))
}

/// The grants for what a run names.
fn of_run(run: &Node) -> Vec<Grant> {
    let Some(job) = run.job_run() else {
        return Vec::new();
    };
    let mut grants = Vec::from_iter(job.entry_point.parse().ok().as_ref().map(Grant::fetch));
    grants.extend(run.annotation(annotations::OUTPUT).and_then(|it| it.parse().ok()).map(write));
    let JobOverrides { defaults, monitoring, .. } = JobOverrides::of_run(&job.overrides);
    grants.extend(logs::needs(&monitoring).map(|(grant, ..)| grant));
    let defaults = defaults.into_iter().map(|(_, property)| property);
    for property in defaults.chain(spark::properties_in(&job.parameters)) {
        grants.extend(property.places().into_iter().filter_map(|place| match place.usage {
            Use::Fetched(_) => Some(Grant::fetch(&place.uri().parse().ok()?)),
            _ => place.always_written().map(write),
        }));
    }
    grants
}
