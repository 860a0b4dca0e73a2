//! Why a cluster has ended or has failed to start: EMR's reason, and the field that it points to.

use super::launches::Existing;
use super::template::at;
use super::watched;
use crate::api::Launch;

/// The sentences that follow a message's first, each after a space. The hint needs the launch's `stack`.
pub fn explain(launch: &Launch, stack: Option<&Existing<'_>>) -> String {
    let error = launch.error.as_deref().unwrap_or_default();
    let reason = launch.state_change_reason.as_ref();
    let words = reason.and_then(|it| it.message.as_deref().or(it.code.as_deref()));
    // CloudFormation's error may quote EMR's reason, and is all that there is without a watch.
    let news = words.filter(|words| !error.contains(words));
    let news = news.map(|words| format!("EMR says: {}", words.trim_end_matches('.')));
    let hint = stack.and_then(|stack| hint(words.unwrap_or(error), stack));
    news.into_iter().chain(hint).map(|sentence| format!(" {sentence}.")).collect()
}

/// Where to look, if `reason` says that a node could not be set up.
fn hint(reason: &str, Existing { seen, template, record, .. }: &Existing<'_>) -> Option<String> {
    if reason.contains("application provisioning failed") {
        return Some("The mistake is most likely in `spec.configurations`".into());
    }
    let (_, rest) = reason.split_once("bootstrap action ")?;
    let number: usize = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    let index = number.checked_sub(1)?;
    if at(template.cluster(), "/BootstrapActions").get(index).is_none() {
        // EMR applies configurations in a bootstrap action of its own, after the claim's.
        return Some(format!(
            "The claim has no bootstrap action {number}, so that is likely EMR's own, and the \
             mistake is in `spec.configurations`"
        ));
    }
    if reason.contains("download") {
        return Some(format!(
            "Check that `spec.bootstrapActions[{index}].path` names a file that exists"
        ));
    }
    let logs = at(template.cluster(), "/LogUri").as_str().zip(watched::cluster_id(record, seen));
    let instance = reason.split(['(', ')']).find(|part| part.starts_with("i-"));
    let output = logs.zip(instance).map(|((logs, cluster), instance)| {
        let logs = logs.trim_end_matches('/');
        format!(
            ", whose output is in `{logs}/{cluster}/node/{instance}/bootstrap-actions/{number}/`"
        )
    });
    Some(format!("That is `spec.bootstrapActions[{index}]`{}", output.unwrap_or_default()))
}
