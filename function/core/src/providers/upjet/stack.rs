//! The `Stack` of provider-upjet-aws, which is the only released way to an EMR cluster on EC2.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use serde::Deserialize;

use super::operations;
use crate::plan::{Creation, Deployment, Observation, Resource, Stack};
use crate::providers::causes;
use crate::providers::managed::Managed;
use crate::text::present;
use crate::wire::{Draft, Mismatch, draft};

/// The stack policy. The provider applies any new template as an update, even one that would replace
/// the cluster, so this makes CloudFormation refuse that.
const NEVER_REPLACE: &str = concat!(
    r#"{"Statement":[{"Action":"Update:*","Effect":"Allow","Principal":"*","Resource":"*"},"#,
    r#"{"Action":["Update:Replace","Update:Delete"],"Effect":"Deny","Principal":"*","Resource":"*"}]}"#,
);

/// How long the provider waits for a stack to be created. CloudFormation allows a cluster over a day.
const PROVIDER_WAITS: SignedDuration = SignedDuration::from_mins(30);

pub fn parameters<'a>(stack: &'a Stack, tags: Draft<'a>) -> Draft<'a> {
    draft! {
        "name": &stack.name,
        "region": &stack.region,
        "templateBody": &stack.template,
        "policyBody": NEVER_REPLACE,
        // After `DELETE` the provider would find no stack, and try again for ever.
        "onFailure": "ROLLBACK",
        "tags": tags,
    }
}

pub fn observe(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    let Parameters { name, region, template_body: template, tags } = object.parameters()?;
    let stack = Resource::Stack(Stack { name, region, template });
    let mut seen = operations::observation(object, stack, tags);

    let AtProvider { id, template_body: template, mut outputs } = object.at_provider()?;
    outputs.retain(|_, value| !value.trim().is_empty());
    let id = present(&id).map(str::to_owned);
    // The provider soon forgets that it has stopped waiting, and then only the times show it.
    let has_stopped_waiting = seen.error.as_deref().is_some_and(causes::is_still_at_work)
        || object.time_to_ready().is_some_and(|time| time >= PROVIDER_WAITS);
    seen.is_overdue = outputs.is_empty() && has_stopped_waiting && !seen.is_rejected;
    // It reports Ready whenever a stack exists: created, rolled back or neither yet.
    let is_settled = !outputs.is_empty() || (seen.ready && id.is_some() && !seen.is_overdue);
    seen.ready &= !outputs.is_empty();
    seen.deployment = is_settled.then_some(Deployment { template, outputs });
    // The external name is only the end of the stack's ID. By a whole ID the provider finds nothing.
    seen.id = object.external_name().filter(|name| !name.contains('/')).or(id);
    if seen.id.is_some() || is_settled {
        seen.creation = Creation::Done;
    } else if seen.is_rejected || seen.creation == Creation::Refused {
        // Trying again under the same name makes no second stack.
        seen.creation = Creation::Refused;
    } else if seen.creation != Creation::Untried {
        seen.creation = Creation::Pending;
    }
    Ok(seen)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Parameters {
    name: String,
    region: String,
    template_body: String,
    tags: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AtProvider {
    id: Option<String>,
    template_body: Option<String>,
    outputs: BTreeMap<String, String>,
}
