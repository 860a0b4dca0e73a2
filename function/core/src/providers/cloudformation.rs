//! The `Stack` of provider-upjet-aws, which is the only released way to an EMR cluster on EC2.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::managed::{self, Managed};
use super::{Provider, upjet};
use crate::plan::{Creation, Deployment, Kind, Node, Observation, Resource, Stack};
use crate::text::present;
use crate::wire::{self, Draft, draft};

pub struct CloudFormation;

/// To the provider any new template is an ordinary update, so this is the last guard.
const NEVER_REPLACE: &str = concat!(
    r#"{"Statement":[{"Action":"Update:*","Effect":"Allow","Principal":"*","Resource":"*"},"#,
    r#"{"Action":["Update:Replace","Update:Delete"],"Effect":"Deny","Principal":"*","Resource":"*"}]}"#,
);

const SEALED: [&str; 2] = ["Observe", "Delete"];

impl Provider for CloudFormation {
    fn api_version(&self, kind: Kind) -> Option<&'static str> {
        (kind == Kind::Stack).then_some("cloudformation.aws.upbound.io/v1beta1")
    }

    fn spec<'a>(&self, node: &'a Node) -> Draft<'a> {
        let Some(stack) = node.stack() else { return Draft::Absent };
        let parameters = draft! {
            "name": &stack.name,
            "region": &stack.region,
            "templateBody": &stack.template,
            "policyBody": NEVER_REPLACE,
            // After `DELETE` the provider would find no stack, and try again for ever.
            "onFailure": "ROLLBACK",
            "tags": Draft::object(node.tags.iter()),
        };
        managed::spec(node, parameters)
            .with("managementPolicies", stack.is_sealed.then(|| Draft::list(SEALED)))
    }

    fn observe(&self, _: Kind, object: &Managed<'_>) -> Result<Option<Observation>, wire::Error> {
        let Parameters { name, region, template_body: template, tags } = object.parameters()?;
        let policies: Vec<&str> = object.field(&["spec", "managementPolicies"])?;
        let stack = Stack { name, region, template, is_sealed: policies == SEALED };
        let mut seen = upjet::observation(object, Resource::Stack(stack), tags);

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
        Ok(Some(seen))
    }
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
