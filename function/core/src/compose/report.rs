//! The conditions and events that every blueprint has.

use crate::api::Finding;
use crate::blueprints::{Condition, Event};
use crate::text::one_line;

/// How many findings a message lists. Kubernetes limits a condition's to 32,768 characters.
const MAX_LISTED: usize = 20;

/// How many characters a message has for each thing that is revoked.
const MAX_LOSS: usize = 256;

const FETCHING: &str = "Crossplane has not fetched the resources that the step requires yet.";

/// The condition `Valid`. Its message lists the findings, because a fatal result writes no status.
pub fn valid(findings: &[Finding], pending: bool) -> Condition {
    let (status, reason, message) = match findings {
        _ if pending => (None, "Fetching", FETCHING.into()),
        [] => (Some(true), "NoFindings", String::new()),
        _ if findings.iter().any(Finding::blocks) => (Some(false), "Blocked", list(findings)),
        _ => (Some(true), "Warnings", list(findings)),
    };
    Condition { name: "Valid", status, reason, message }
}

pub fn provisioned(awaited: &[String], held: bool) -> Condition {
    let (status, reason, message) = match awaited {
        _ if held => (
            false,
            "Held",
            "What exists is kept, and nothing new is made until `Valid` is True.".into(),
        ),
        [] => (true, "Provisioned", String::new()),
        _ => (
            false,
            "Waiting",
            awaited.iter().take(MAX_LISTED).map(String::as_str).collect::<Vec<_>>().join(" "),
        ),
    };
    Condition { name: "Provisioned", status: Some(status), reason, message }
}

pub fn governed(findings: &[Finding], pending: bool) -> Condition {
    let valid = valid(findings, pending);
    Condition { name: "Governed", ..valid }
}

pub fn event(finding: &Finding) -> Event {
    let reason = if finding.blocks() { "Blocked" } else { "Finding" };
    Event { is_warning: true, reason, message: finding.to_string() }
}

/// The event that tells what a role has lost, if it has lost anything.
pub fn revocation(lost: &[String]) -> Option<Event> {
    let listed: Vec<_> = lost.iter().take(MAX_LISTED).map(|it| one_line(it, MAX_LOSS)).collect();
    let more = if lost.len() > MAX_LISTED { ", and more" } else { "" };
    let message =
        format!("The allow-list no longer covers {}{more}, so that is revoked.", listed.join(", "));
    (!lost.is_empty()).then_some(Event { is_warning: true, reason: "Revoked", message })
}

/// The event that tells of a changed condition.
pub fn warning(condition: &Condition) -> Event {
    Event { is_warning: true, reason: condition.reason, message: condition.message.clone() }
}

/// The findings as one message, blocking ones first.
pub fn list(findings: &[Finding]) -> String {
    let blocking = findings.iter().filter(|finding| finding.blocks()).count();
    let plural = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let mut message = match (blocking, findings.len() - blocking) {
        (0, warnings) => format!("Found {}:", plural(warnings, "warning")),
        (_, 0) => format!("Found {}:", plural(blocking, "blocking problem")),
        (_, warnings) => format!(
            "Found {} and {}:",
            plural(blocking, "blocking problem"),
            plural(warnings, "warning")
        ),
    };
    for (number, finding) in (1..).zip(findings).take(MAX_LISTED) {
        message += &format!(" ({number}) {finding}");
    }
    if findings.len() > MAX_LISTED {
        message += " … `function-emr plan` shows the rest.";
    }
    message
}
