//! The EMR release that a job runs on.

use super::JobClaim;
use crate::aws::Release;
use crate::checks::{Check, Findings};
use crate::settings::Settings;
use crate::text::present;

pub const RELEASE: &str = "spec.jobParams.release";
pub const MAX_ATTEMPTS: &str = "spec.jobParams.maxAttempts";

/// The claim's release, or the platform's, or else the fallback, checked against what the job asks
/// of it.
pub fn read(job: JobClaim<'_>, findings: &mut Findings) -> Release {
    let params = &job.spec.job_params;
    let Settings { defaults, environment, .. } = job.claim.settings;
    let default = defaults.release.as_ref().or(environment.release.as_ref());
    let (release, whose) = match (present(&params.release), default) {
        (Some(own), _) => match findings.parse(RELEASE, own) {
            Some(release) => (release, ""),
            None => return Release::fallback(),
        },
        (None, Some(default)) => (default.clone(), ", the platform's default,"),
        (None, None) => {
            let message = format_args!(
                "is not set, and the platform has no default, so the job runs on `{}`, which is \
                 out of support; name one, such as `emr-7.14.0-latest`",
                Release::fallback()
            );
            findings.preflight(Check::FALLBACK_RELEASE, RELEASE, message);
            (Release::fallback(), ", the fallback,")
        }
    };
    if release.is_for_ec2() {
        let message = format_args!(
            "`{release}`{whose} is a label of EMR on EC2; for a job, write `{release}-latest`"
        );
        findings.preflight(Check::UNSUPPORTED_RELEASE, RELEASE, message);
    }
    if params.max_attempts.is_some() && release.lacks_retries() {
        let message = format_args!(
            "retries need emr-6.9.0 or later, and `{release}`{whose} is older; remove this, or set \
             `{RELEASE}` to one such as `emr-7.14.0-latest`"
        );
        findings.preflight(Check::UNSUPPORTED_RELEASE, MAX_ATTEMPTS, message);
    }
    release
}
