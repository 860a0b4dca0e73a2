//! A job's logs: the grants that deliver them, and where they can then be read.

use super::overrides::JobOverrides;
use crate::api::RunLogs;
use crate::aws::{Grant, Mode};
use crate::blueprints::shared::access::Grants;
use crate::blueprints::shared::claim::Claim;
use crate::checks::{Check, Findings};
use crate::plan::JobRun;
use crate::settings::List;
use crate::spark::{LogPlaces, Monitoring};

/// Whether the logs go to the bucket that is made for the claim.
pub fn go_to_own_bucket(claim: &Claim<'_>, monitoring: &Monitoring) -> bool {
    let folder = monitoring.places.folder.as_ref();
    folder.is_some_and(|(_, folder)| folder.bucket() == claim.snapshot.own_bucket())
}

/// What the job's role needs to deliver its logs: each grant, with its field and its reason.
pub fn needs(monitoring: &Monitoring) -> impl Iterator<Item = (Grant, &str, &'static str)> {
    let Monitoring { places: LogPlaces { folder, streams }, folder_key, .. } = monitoring;
    let folder = folder.iter().map(|(field, it)| (Grant::JobLogs(it.clone()), field));
    let streams = streams.iter().map(|(field, it)| (Grant::LogStreams(it.clone()), field));
    let key = folder_key.iter().map(|(field, it)| {
        (Grant::Key(Mode::Write, it.clone()), field.as_str(), "it encrypts the job's logs")
    });
    let places = folder.chain(streams);
    places.map(|(grant, field)| (grant, field.as_str(), "the job's logs")).chain(key)
}

/// Grants those needs. A role with fixed grants has only the claim's own bucket, and `fixed_grants`
/// is then the fix.
pub fn grant(
    grants: &mut Grants<'_>,
    claim: &Claim<'_>,
    monitoring: &Monitoring,
    fixed_grants: Option<&str>,
    findings: &mut Findings,
) {
    for (grant, field, reason) in needs(monitoring) {
        let is_own = grant.place().is_some_and(|it| claim.allowed.is_free(Mode::Write, it));
        match fixed_grants {
            None if is_own => grants.add_own(grant, reason),
            None => grants.add(grant, field, reason, findings),
            Some(_) if is_own => {}
            Some(fix) => {
                let message = format_args!("needs a grant that the job cannot be given; {fix}");
                findings.preflight(Check::UNSUPPORTED_FIELD, field, message);
            }
        }
    }
    // The provider would use this key on the claim's behalf, so the namespace must be allowed it.
    if let Some((field, key)) = &monitoring.managed_key {
        claim.allowed.require(List::keys(Mode::Write), field, key.as_str(), findings);
    }
}

/// Where the job `id` of `run` has its logs, by the layout in the EMR on EKS Development Guide.
pub fn locate(run: &JobRun, id: &str) -> Option<RunLogs> {
    run.overrides.get("monitoringConfiguration")?;
    let LogPlaces { folder, streams } = JobOverrides::of_run(&run.overrides).monitoring.places;
    let job = format!("{}/jobs/{id}/", run.virtual_cluster);
    let driver = format!("{job}containers/spark-{id}/spark-{id}-driver/");
    let in_s3 = |path: String| {
        let (_, folder) = folder.as_ref()?;
        Some(format!("{}/{path}", folder.to_string().trim_end_matches('/')))
    };
    let streams = streams.map(|(_, streams)| streams);
    let prefix = streams.as_ref().and_then(|it| it.prefix.as_ref()).map(|it| format!("{it}/"));
    let logs = RunLogs {
        s3: in_s3(job),
        driver_stdout: in_s3(format!("{driver}stdout.gz")),
        driver_stderr: in_s3(format!("{driver}stderr.gz")),
        cloud_watch_group: streams.as_ref().map(|it| it.group.to_string()),
        cloud_watch_stream: streams
            .map(|_| format!("{}{driver}stdout", prefix.unwrap_or_default())),
    };
    Some(logs).filter(|logs| *logs != RunLogs::default())
}

/// Sentences that say where the driver's logs are, each after a space.
pub fn directions(logs: &RunLogs) -> String {
    let mut text = String::new();
    if let (Some(stderr), Some(all)) = (&logs.driver_stderr, &logs.s3) {
        text += &format!(
            " The driver's log is `{stderr}`, with `stdout.gz` beside it; if the driver never \
             started, look under `{all}`."
        );
    }
    if let (Some(group), Some(stream)) = (&logs.cloud_watch_group, &logs.cloud_watch_stream) {
        text += &format!(
            " In CloudWatch, the driver's output is the stream `{stream}` of the group `{group}`, \
             with `stderr` beside it."
        );
    }
    text
}
