//! The `Stack` of provider-upjet-aws, which is the only released way to an EMR cluster on EC2.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::operations;
use crate::plan::{Creation, Deployment, Observation, Resource, Stack};
use crate::providers::managed::Managed;
use crate::text::present;
use crate::wire::{Draft, Mismatch, draft};

/// The stack policy. The provider applies any new template as an update, even one that would replace
/// the cluster, so this makes CloudFormation refuse that.
const NEVER_REPLACE: &str = concat!(
    r#"{"Statement":[{"Action":"Update:*","Effect":"Allow","Principal":"*","Resource":"*"},"#,
    r#"{"Action":["Update:Replace","Update:Delete"],"Effect":"Deny","Principal":"*","Resource":"*"}]}"#,
);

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
    // The provider reports Ready whenever a stack exists, rolled back or not.
    let is_settled = !outputs.is_empty() || (seen.ready && id.is_some());
    seen.ready &= !outputs.is_empty();
    seen.deployment = is_settled.then_some(Deployment { template, outputs });
    seen.id = object.external_name().or(id);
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
