//! Making what providers and AWS say fit to stand in a claim's status.

use crate::plan::Observation;
use crate::spark;
use crate::text::one_line;

const MAX_LENGTH: usize = 1024;

/// What the AWS SDKs put before an ID that is different in each answer.
const REQUEST_IDS: [&str; 4] = ["RequestID: ", "request id: ", "HostID: ", "host id: "];

/// Whether an error is only a lost race for a Kubernetes object, which the next try wins.
pub fn is_passing(error: &str) -> bool {
    error.contains("the object has been modified")
}

/// Takes secrets out of an observation's texts, and whatever differs between two tries: a message
/// that changes rewrites the composite, and so causes another reconcile and another event.
pub fn fit_to_show(mut seen: Observation) -> Observation {
    let job = seen.node.job_run();
    for text in [&mut seen.error, &mut seen.progress.details].into_iter().flatten() {
        let secrets = job.map(|job| spark::secrets(&job.parameters, &job.arguments));
        let redacted = spark::redact(text, &secrets.unwrap_or_default());
        let steady = without_local_ports(&without_request_ids(redacted));
        *text = one_line(&steady.split_whitespace().collect::<Vec<_>>().join(" "), MAX_LENGTH);
    }
    seen
}

fn without_request_ids(mut text: String) -> String {
    for label in REQUEST_IDS {
        while let Some((before, rest)) = text.split_once(label) {
            let after =
                rest.trim_start_matches(|c: char| c.is_alphanumeric() || "+/=-".contains(c));
            text = format!("{}{after}", before.trim_end_matches([' ', ',']));
        }
    }
    text
}

/// Go names both ends of a broken connection, as `LOCAL:PORT->REMOTE:PORT`.
fn without_local_ports(text: &str) -> String {
    let mut parts: Vec<&str> = text.split("->").collect();
    for part in parts.iter_mut().rev().skip(1) {
        if let Some(host) = part.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':') {
            *part = host;
        }
    }
    parts.join("->")
}
