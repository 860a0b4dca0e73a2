//! The two sorts of CloudFormation template. Users' clusters hold them, so their logical IDs and
//! outputs can never change.

use serde_json::{Map, Value, json};

use super::ascii;
use crate::blueprints::shared::claim::Claim;
use crate::checks::{Check, Findings};
use crate::plan::{Node, Observation, Resource, Stack};
use crate::wire;

pub const CLUSTER_ID: &str = "ClusterId";
pub const PRIMARY_DNS: &str = "PrimaryDns";
pub const STEP_ID: &str = "StepId";

const RESOURCES: [&str; 2] = ["Cluster", "Security"];
const CLUSTER: &str = "/Resources/Cluster/Properties";
const SECURITY: &str = "/Resources/Security/Properties/SecurityConfiguration";
const STEP: &str = "/Resources/Step/Properties";

/// What CloudFormation takes as a `TemplateBody`.
pub const MAX_BYTES: usize = 51_200;

/// A template. One that was read back may be an earlier release's, so it stays plain JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct Template(Value);

impl Template {
    /// An `AWS::EMR::Cluster` with `properties`, and with a security configuration given as JSON.
    pub fn of_cluster(mut properties: Value, security: Option<String>) -> Self {
        let security = security.map(|text| {
            set(&mut properties, "SecurityConfiguration", json!({"Ref": "Security"}));
            json!({"Type": "AWS::EMR::SecurityConfiguration", "Properties": {"SecurityConfiguration": text}})
        });
        let mut resources =
            json!({"Cluster": {"Type": "AWS::EMR::Cluster", "Properties": properties}});
        set(&mut resources, "Security", security.into());
        let outputs = json!({
            CLUSTER_ID: {"Value": {"Ref": "Cluster"}},
            PRIMARY_DNS: {"Value": {"Fn::GetAtt": ["Cluster", "MasterPublicDNS"]}},
        });
        Self(json!({"Resources": resources, "Outputs": outputs}))
    }

    /// An `AWS::EMR::Step` with `properties`, on the cluster `id`.
    pub fn of_step(mut properties: Value, id: &str) -> Self {
        set(&mut properties, "JobFlowId", id.into());
        Self(json!({
            "Resources": {"Step": {"Type": "AWS::EMR::Step", "Properties": properties}},
            "Outputs": {STEP_ID: {"Value": {"Ref": "Step"}}},
        }))
    }

    /// Null unless `text` is JSON.
    pub fn read(text: &str) -> Self {
        Self(serde_json::from_str(text).unwrap_or_default())
    }

    /// The one in a Stack's spec.
    pub fn of(seen: &Observation) -> Self {
        Self::read(seen.node.stack().map_or("", |stack| &stack.template))
    }

    /// The one that AWS has, if the provider says.
    pub fn deployed(seen: &Observation) -> Option<Self> {
        let mut deployed = Self::read(seen.deployment.as_ref()?.template.as_ref()?);
        if seen.node.stack().is_some_and(|stack| !stack.template.is_ascii()) {
            ascii::restore(&mut deployed.0, Self::of(seen).0);
        }
        Some(deployed)
    }

    /// The cluster's properties, or null.
    pub fn cluster(&self) -> &Value {
        at(&self.0, CLUSTER)
    }

    pub fn cluster_mut(&mut self) -> Option<&mut Value> {
        self.0.pointer_mut(CLUSTER)
    }

    /// The cluster's security configuration, or null.
    pub fn security(&self) -> Value {
        at(&self.0, SECURITY).as_str().map(Self::read).map_or(Value::Null, |parsed| parsed.0)
    }

    /// The name of the existing security configuration that the cluster uses instead.
    pub fn security_name(&self) -> Option<&str> {
        self.cluster().get("SecurityConfiguration")?.as_str()
    }

    /// The step's properties, or null.
    pub fn step(&self) -> &Value {
        at(&self.0, STEP)
    }

    /// The names of the resources that a launch's template has besides ours.
    pub fn foreign(&self) -> impl Iterator<Item = &String> {
        let names = at(&self.0, "/Resources").as_object().into_iter().flat_map(Map::keys);
        names.filter(|name| !RESOURCES.contains(&name.as_str()))
    }

    /// Takes out those resources, unless AWS has them: the stack policy forbids deleting one.
    pub fn drop_foreign(&mut self, seen: &Observation) {
        if self.foreign().next().is_none() {
            return;
        }
        let deployed = Self::deployed(seen);
        let is_deployed = |name: &str| {
            deployed.as_ref().is_some_and(|it| at(&it.0, "/Resources").get(name).is_some())
        };
        if let Some(resources) = self.0.get_mut("Resources").and_then(Value::as_object_mut) {
            resources.retain(|name, _| RESOURCES.contains(&name.as_str()) || is_deployed(name));
        }
    }

    /// The text for a Stack. It gets a finding at `field` if CloudFormation would refuse its size.
    pub fn to_json(&self, field: &str, findings: &mut Findings) -> String {
        let text = self.0.to_string();
        if text.len() > MAX_BYTES {
            let message = format_args!(
                "makes a template of {} bytes, and CloudFormation takes {MAX_BYTES}; move the \
                 largest parts into files in S3",
                text.len()
            );
            findings.add(Check::CLUSTER_LIMITS, field, message);
        }
        text
    }
}

/// A Stack with the name that ends in `suffix`.
pub fn stack(claim: &Claim<'_>, suffix: &str, region: &str, template: String) -> Node {
    let name = claim.snapshot.names.with(suffix);
    let letter = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "emr-" };
    let stack = Stack { name: format!("{letter}{name}"), region: region.into(), template };
    claim.node(name, Resource::Stack(stack))
}

/// The value at a JSON pointer, or null.
pub fn at<'a>(value: &'a Value, pointer: &str) -> &'a Value {
    value.pointer(pointer).unwrap_or(&Value::Null)
}

/// Sets a field of an object, or removes it if `value` is null.
pub fn set(object: &mut Value, name: &str, value: Value) {
    match (object.as_object_mut(), value) {
        (Some(object), Value::Null) => drop(object.remove(name)),
        (Some(object), value) => drop(object.insert(name.to_owned(), value)),
        (None, _) => {}
    }
}

/// An object without the fields that have nothing in them.
pub fn tidy(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(wire::omit_empty);
    object
}
