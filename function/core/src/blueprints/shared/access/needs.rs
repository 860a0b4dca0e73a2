//! What a job needs, beside the grants of a role that is not its own.

use super::{Granted, Grants};
use crate::aws::{Grant, LogStreams, Mode};
use crate::checks::{Check, Findings};
use crate::text::shown;

impl Grants<'_> {
    /// Warns of each of `needs` that these grants of the SparkRole `role` do not cover. The needs then
    /// count as granted, so that nothing is reported twice.
    pub fn meet(&mut self, needs: &Grants<'_>, role: &str, findings: &mut Findings) {
        // An existing policy may let the role read anything.
        let is_opaque = self.policies().next().is_some();
        for need @ Granted { grant, field, reason, .. } in &needs.granted {
            if !(self.provides(grant) || is_opaque && grant.mode() == Mode::Read) {
                let list = match (grant, grant.mode()) {
                    (Grant::JobLogs(_) | Grant::LogStreams(_), _) => "logs",
                    (Grant::Key(..), _) => "access.kmsKeyArns",
                    (_, Mode::Read) => "access.read",
                    (_, Mode::Write) => "access.write",
                };
                let message = format_args!(
                    "the SparkRole `{role}` may not {} {} ({reason}); add it to that role's `{list}`",
                    grant.verb(),
                    shown(&grant.to_string()),
                );
                let field = field.as_deref().unwrap_or("spec.roleRef");
                findings.preflight(Check::UNCOVERED_NEED, field, message);
            }
            self.push(need.clone());
        }
    }

    fn provides(&self, need: &Grant) -> bool {
        let includes = |grant: &Grant| match (grant, need) {
            (Grant::JobLogs(folder), Grant::JobLogs(uri)) => folder.contains(uri),
            (Grant::LogStreams(granted), Grant::LogStreams(needed)) => has_streams(granted, needed),
            _ => grant == need,
        };
        need.place().is_some_and(|uri| self.covers(need.mode(), uri))
            || self.distinct.iter().any(includes)
    }
}

fn has_streams(granted: &LogStreams, needed: &LogStreams) -> bool {
    let start = |it: &LogStreams| it.prefix.as_ref().map(|it| format!("{it}/")).unwrap_or_default();
    granted.group == needed.group && start(needed).starts_with(&start(granted))
}
