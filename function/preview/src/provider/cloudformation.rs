//! CloudFormation's stacks, as far as they hold an EMR cluster or a step.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::aws::{Aws, Stack};
use super::fields::{may, parameter};
use crate::object::Object;

/// The properties whose change replaces a cluster, as JSON pointers. Some parts of `/Instances` can
/// change in place.
const CREATE_ONLY: &str = include_str!("create-only.txt");

const SIZES: [&str; 3] = ["InstanceCount", "TargetOnDemandCapacity", "TargetSpotCapacity"];
const CLUSTER_ID: &str = "ClusterId";
const PROTECTED: &str = "TerminationProtected";

pub(crate) const CLUSTER: &str = "AWS::EMR::Cluster";
pub(crate) const STEP: &str = "AWS::EMR::Step";

/// The IDs that are made up for the stack with a serial number.
pub(crate) struct MadeUp {
    pub(crate) cluster: String,
    pub(crate) primary_dns: String,
    pub(crate) step: String,
}

impl MadeUp {
    pub(crate) fn of(serial: usize) -> Self {
        Self {
            cluster: format!("j-STANDIN{serial:06}"),
            primary_dns: format!("standin{serial:06}.compute.internal"),
            step: format!("s-STANDIN{serial:06}"),
        }
    }
}

/// The template in a Stack's spec, or null.
pub fn template(stack: &Value) -> Value {
    serde_json::from_str(parameter(stack, "templateBody")).unwrap_or_default()
}

/// The properties of a template's resource of one type, or null.
pub(crate) fn properties<'a>(template: &'a Value, of_type: &str) -> &'a Value {
    let found = template.entries(&["Resources"]).find(|(_, it)| it.text(&["Type"]) == of_type);
    found.map_or(&Value::Null, |(_, resource)| resource.at(&["Properties"]))
}

/// The parts of a template that no update can change without replacing or deleting a resource.
pub fn create_only(template: &Value) -> Value {
    let mut resources = json!({});
    for (name, resource) in template.entries(&["Resources"]) {
        let mut fixed = resource.at(&["Properties"]).clone();
        if resource.text(&["Type"]) == CLUSTER {
            let listed =
                CREATE_ONLY.lines().filter_map(|it| Some((it, fixed.pointer(it)?.clone())));
            fixed = listed.collect();
            let instances = fixed.at_mut(&["/Instances"]);
            instances.unset(&[PROTECTED]);
            instances.unset(&["UnhealthyNodeReplacement"]);
            let parts = instances.as_object_mut().into_iter().flatten();
            parts.filter(|(name, _)| !name.starts_with("Master")).for_each(|(_, it)| unsize(it));
        }
        resources.set(&[name], fixed);
    }
    resources
}

fn unsize(nodes: &mut Value) {
    match nodes {
        Value::Array(all) => all.iter_mut().for_each(unsize),
        one => SIZES.iter().for_each(|size| one.unset(&[size])),
    }
}

fn place(stack: &Value) -> (&str, &str) {
    (parameter(stack, "region"), parameter(stack, "name"))
}

fn protection(template: &Value) -> Option<bool> {
    properties(template, CLUSTER).at(&["Instances", PROTECTED]).as_bool()
}

/// EMR protects a cluster with three primaries, whatever it is told.
fn is_protected_at_launch(template: &Value) -> bool {
    let parts = properties(template, CLUSTER).entries(&["Instances"]);
    let mut primaries = parts.filter(|(name, _)| name.starts_with("Master"));
    protection(template) == Some(true)
        || primaries.any(|(_, nodes)| SIZES.iter().any(|size| nodes.at(&[size]) == 3))
}

fn denies_replacement(stack: &Value) -> bool {
    let policy: Value = serde_json::from_str(parameter(stack, "policyBody")).unwrap_or_default();
    let mut denials =
        policy.list(&["Statement"]).iter().filter(|it| it.text(&["Effect"]) == "Deny");
    denials.any(|it| it.list(&["Action"]).contains(&json!("Update:Replace")))
}

fn outputs(template: &Value, serial: usize) -> BTreeMap<String, String> {
    let MadeUp { cluster, primary_dns, step } = MadeUp::of(serial);
    let value = |output: &Value| match output.at(&["Value", "Ref"]).as_str() {
        Some(name) if template.text(&["Resources", name, "Type"]) == CLUSTER => cluster.clone(),
        Some(_) => step.clone(),
        None => primary_dns.clone(),
    };
    template.entries(&["Outputs"]).map(|(name, output)| (name.clone(), value(output))).collect()
}

impl Aws {
    /// Returns the ID of the stack if there is one, even one that was rolled back.
    pub(super) fn create_stack(
        &mut self,
        object: &Arc<Value>,
    ) -> (Option<String>, Result<(), String>) {
        let (region, name) = place(object);
        let is_taken = self.stacks.values().any(|other| place(&other.object) == (region, name));
        let taken =
            is_taken.then(|| format!("AlreadyExistsException: Stack [{name}] already exists"));
        if let Err(error) = self.write("CreateStack", object, taken.as_deref()) {
            return (None, Err(error));
        }

        let template = template(object);
        let failure =
            self.rollbacks.get(object.key()).cloned().or_else(|| self.lacks_cluster(&template));
        let serial = self.next_stack_serial();
        let Self { partition, account, .. } = self;
        let id = format!(
            "arn:{partition}:cloudformation:{region}:{account}:stack/{name}/standin{serial:06}"
        );
        let stack = Stack {
            object: Arc::clone(object),
            outputs: if failure.is_none() { outputs(&template, serial) } else { BTreeMap::new() },
            is_protected: failure.is_none() && is_protected_at_launch(&template),
        };
        self.add_stack(&id, stack);
        (Some(id), failure.map_or(Ok(()), |why| Err(format!("ROLLBACK_COMPLETE: {why}"))))
    }

    pub(super) fn update_stack(&mut self, id: &str, object: &Arc<Value>) -> Result<(), String> {
        let Some(mut stack) = self.stacks.get(id).cloned() else { return Ok(()) };
        let (old, new) = (template(&stack.object), template(object));
        let replaces = create_only(&old) != create_only(&new);
        let objection = if stack.outputs.is_empty() {
            Some("ValidationError: the stack is in ROLLBACK_COMPLETE state and can not be updated")
        } else {
            (replaces && denies_replacement(&stack.object))
                .then_some("UPDATE_ROLLBACK_COMPLETE: Action denied by stack policy")
        };
        self.write("UpdateStack", object, objection)?;
        if replaces {
            stack.outputs = outputs(&new, self.next_stack_serial());
        }
        // Only a property that changes is acted on.
        if let Some(on) = protection(&new).filter(|on| protection(&old) != Some(*on)) {
            stack.is_protected = on;
        }
        self.add_stack(id, Stack { object: Arc::clone(object), ..stack });
        Ok(())
    }

    pub(super) fn delete_stack(&mut self, id: &str, object: &Arc<Value>) -> Result<(), String> {
        let has_ended = |stack: &Stack| {
            let cluster = stack.outputs.get(CLUSTER_ID).and_then(|id| self.clusters.get(id));
            cluster.is_some_and(|cluster| cluster.has_ended())
        };
        let protected = self.stacks.get(id).filter(|stack| stack.is_protected && !has_ended(stack));
        let objection = protected.map(|_| "DELETE_FAILED: the cluster is termination protected");
        self.write("DeleteStack", object, objection)?;
        if let Some(cluster) =
            self.stacks.remove(id).and_then(|mut it| it.outputs.remove(CLUSTER_ID))
        {
            self.end_cluster(&cluster, "USER_REQUEST", "Terminated by user request");
        }
        Ok(())
    }

    /// Puts a stack in CloudFormation, and its cluster or step in EMR.
    fn add_stack(&mut self, id: &str, stack: Stack) {
        if let Some(cluster) = stack.outputs.get(CLUSTER_ID) {
            self.add_cluster(cluster);
        }
        if let Some(step) = stack.outputs.get("StepId") {
            self.add_step(properties(&template(&stack.object), STEP).text(&["JobFlowId"]), step);
        }
        self.stacks.insert(id.to_owned(), stack);
    }

    /// Takes in what a Stack from a real cluster says that AWS has.
    pub(super) fn import_stack(&mut self, id: &str, object: &Value) {
        let (mut deployed, status) = (object.clone(), object.at(&["status", "atProvider"]));
        if let Some(body) = status.get("templateBody") {
            deployed.set(&["spec", "forProvider", "templateBody"], body.clone());
        }
        let outputs = status.entries(&["outputs"]);
        let outputs: BTreeMap<_, _> =
            outputs.map(|(name, value)| (name.clone(), value.text(&[]).to_owned())).collect();
        // The Stack of a cluster is sealed once that has ended.
        let is_protected = !outputs.is_empty()
            && may(object, "Update")
            && protection(&template(&deployed)) == Some(true);
        self.add_stack(id, Stack { object: Arc::new(deployed), outputs, is_protected });
        // An earlier preview may have made it, so new stacks must not reuse its serial number.
        let serial = id.rsplit_once("/standin").and_then(|(_, serial)| serial.parse::<u32>().ok());
        let last =
            self.stack_serials.end.max(serial.map_or(0, |it| (it as usize).saturating_add(1)));
        self.stack_serials = last..last;
    }

    fn next_stack_serial(&mut self) -> usize {
        let serial = self.stack_serials.end.max(1);
        self.stack_serials.end = serial.saturating_add(1);
        serial
    }

    fn lacks_cluster(&self, template: &Value) -> Option<String> {
        let id = properties(template, STEP).at(&["JobFlowId"]).as_str()?;
        let mut known = self.stacks.values().flat_map(|stack| stack.outputs.values());
        (!known.any(|output| output == id)).then(|| format!("Cluster id '{id}' is not valid."))
    }
}
