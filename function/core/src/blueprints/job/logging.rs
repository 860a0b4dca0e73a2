//! `spec.logs`: where a job's logs are to go.

use crate::api::{CloudWatchLogs, Logs};
use crate::blueprints::shared::claim::Claim;
use crate::blueprints::shared::verbatim;
use crate::checks::{Check, Findings};
use crate::spark::{LogPlaces, Monitoring};
use crate::text::present;

const LOGS: &str = "spec.logs";

/// What `spec.logs` says, and what applies where it says nothing.
pub struct Logging {
    named: LogPlaces,
    is_enabled: bool,
    /// Where the logs go if the claim names no place. Absent while that is not known.
    pub fallback: Option<LogPlaces>,
}

impl Logging {
    /// Reads `spec.logs`, with the platform's places as the fallback.
    pub fn read(claim: &Claim<'_>, logs: &Logs, findings: &mut Findings) -> Self {
        let mut read = |name: &str, text: &Option<String>| {
            Some(verbatim::read(&format!("{LOGS}.{name}"), present(text)?, findings))
        };
        let s3 = read("s3", &logs.s3);
        let cloud_watch = logs.cloud_watch.as_ref().map(|it| CloudWatchLogs {
            group: read("cloudWatch.group", &it.group),
            stream_prefix: read("cloudWatch.streamPrefix", &it.stream_prefix),
        });
        let defaults = &claim.settings.job_defaults;
        Self {
            named: LogPlaces::read(LOGS, &s3, cloud_watch.as_ref(), findings),
            is_enabled: logs.enabled.unwrap_or(true),
            fallback: claim.namespace(findings).map(|it| defaults.logs(it.as_str(), findings)),
        }
    }

    /// Adds the places to the log settings, which may name some themselves.
    pub fn apply(&self, monitoring: &mut Monitoring, findings: &mut Findings) {
        monitoring.add(self.named.clone(), findings);
        if !self.is_enabled {
            for field in monitoring.places.fields() {
                findings.invalid(
                    field,
                    "names a place for logs, and `spec.logs.enabled` is false; remove one",
                );
            }
        } else if monitoring.places.is_empty() {
            monitoring.add(self.fallback.clone().unwrap_or_default(), findings);
        }
    }

    /// The same for a run, which gets a warning if it has nowhere to log.
    pub fn apply_to_run(&self, monitoring: &mut Monitoring, findings: &mut Findings) {
        self.apply(monitoring, findings);
        if self.is_enabled && self.fallback.is_some() && monitoring.places.is_empty() {
            let message = "names no place, nor does the platform, so a failed run leaves no logs; set \
                           `s3` or `cloudWatch` to one that the role may write to, or `enabled: false`";
            findings.preflight(Check::NO_LOGS, LOGS, message);
        }
    }
}
