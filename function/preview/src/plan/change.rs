//! What a write to a composed resource means in AWS.

use std::collections::BTreeSet;

use function_emr_core::api::{APPLIED, ExplainedResource};
use serde::Serialize;
use serde_json::Value;

use super::stack;
use crate::crossplane::Write;
use crate::object::Object;
use crate::provider::{
    Aws, EXTERNAL_NAME, Job, content, has_ended, is_stack, is_watch, job_id, outlives_object,
};

/// The field with which provider-emr cancels a job.
const CANCEL: &str = "spec.forProvider.cancel";

/// What happens to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It is made.
    Create,
    /// Its spec changes.
    Change,
    /// It is deleted, in AWS too.
    Delete,
    /// Its object is deleted, and it stays in AWS.
    Orphan,
    /// A job starts, or a step is submitted.
    Submit,
    /// A job is stopped.
    Cancel,
    /// The JobRun of a job that has ended is dropped, or a step's Stack.
    Retire,
}

/// One resource's part in a wave.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// What happens.
    pub action: Action,
    /// The resource's key.
    pub key: String,
    /// Its Kubernetes kind.
    pub kind: String,
    /// Its Kubernetes name.
    pub name: String,
    /// For a SparkJob's run that is submitted, what starts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// For such a run, its `$(time)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// For a new resource or a cluster that is replaced, the keys that must be Ready first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waits_for: Vec<String>,
    /// For a Stack, the cluster or step that it makes or ends, as lines for people.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shape: Vec<String>,
    /// For a changed one, what changes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<FieldChange>,
    /// What the function desires, unless the resource goes.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub manifest: Value,
}

/// A field's old and new values. Null stands for none.
#[derive(Clone, Debug, Serialize)]
pub struct FieldChange {
    /// A path such as `spec.forProvider.tags`. One into a template goes on with a resource and its
    /// property, as in `spec.forProvider.templateBody.Cluster.Tags`.
    pub field: String,
    /// The old value.
    pub from: Value,
    /// The new value.
    pub to: Value,
}

impl Change {
    /// The start of a job or step whose object was there already, so that no write shows it.
    pub(super) fn submission(object: &Value) -> Self {
        Self {
            action: Action::Submit,
            key: object.key().to_owned(),
            kind: object.kind().to_owned(),
            name: object.name().to_owned(),
            cause: None,
            time: None,
            waits_for: Vec::new(),
            shape: stack::shape(object),
            fields: Vec::new(),
            manifest: Value::Null,
        }
    }

    /// Takes the cause and time of a submitted run from the claim's `status` in the end.
    pub(super) fn find_cause(&mut self, status: &Value) {
        let run = status.list(&["runs"]).iter().find(|run| run.text(&["name"]) == self.name);
        let run = run.filter(|_| self.action == Action::Submit);
        let text = |field| Some(run?.at(&[field]).as_str()?.to_owned());
        (self.cause, self.time) = (text("cause"), text("time"));
    }

    /// `None` for a write to metadata alone, such as an entry in the ledger, and for one to a
    /// ClusterWatch that exists, which only follows its cluster and steps.
    pub(super) fn of(
        write: &Write,
        node: Option<&ExplainedResource>,
        manifest: Option<&Value>,
        aws: &Aws,
    ) -> Option<Self> {
        let object = write.after.as_ref().or(write.before.as_ref())?;
        if write.before.is_some() && is_watch(object) {
            return None;
        }
        let (mut fields, mut waits_for) = (Vec::new(), Vec::new());
        let action = match (&write.before, &write.after) {
            (Some(before), Some(after)) if after.is_direct() => {
                compare("", &content(before), &content(after), &mut fields);
                (before.annotation(APPLIED) != after.annotation(APPLIED))
                    .then_some(Action::Change)?
            }
            (Some(before), Some(after)) => {
                compare("spec", before.at(&["spec"]), after.at(&["spec"]), &mut fields);
                let name = ["metadata", "annotations", EXTERNAL_NAME];
                if !after.at(&name).is_null() {
                    let field = format!("metadata.annotations[{EXTERNAL_NAME}]");
                    compare(&field, before.at(&name), after.at(&name), &mut fields);
                }
                // Sealing a Stack is part of submitting its step, or of noting its cluster's end.
                fields.retain(|it| it.field != "spec.managementPolicies" || !is_stack(object));
                let cancels = fields.extract_if(.., |it| it.field == CANCEL && it.to == true);
                // On a run that has ended, `cancel` only keeps it from ever starting again.
                match cancels.count() > 0 && !is_over(before, aws) {
                    true => Action::Cancel,
                    false => (!fields.is_empty()).then_some(Action::Change)?,
                }
            }
            (Some(before), None) => removal(before, aws),
            (None, _) => {
                waits_for.extend(node.into_iter().flat_map(|node| node.waits_for.clone()));
                let runs = object.kind() == "JobRun" || stack::is_step(object);
                // A JobRun that is made with `cancel` only stands for one that was deleted.
                let is_cancelled = object.at(&["spec", "forProvider", "cancel"]) == true;
                if runs && !is_cancelled { Action::Submit } else { Action::Create }
            }
        };
        let shape = match action {
            Action::Create | Action::Submit => stack::shape(object),
            Action::Delete => {
                Vec::from_iter(stack::cluster_id(object).map(|id| format!("ends: {id}")))
            }
            _ => Vec::new(),
        };
        Some(Self {
            action,
            key: write.key.clone(),
            kind: object.kind().to_owned(),
            name: object.name().to_owned(),
            cause: None,
            time: None,
            waits_for,
            shape,
            fields,
            manifest: manifest.cloned().unwrap_or_default(),
        })
    }
}

fn job<'a>(object: &Value, aws: &'a Aws) -> Option<&'a Job> {
    aws.jobs.get(job_id(object)?)
}

/// Whether the object is a JobRun whose run has ended.
fn is_over(object: &Value, aws: &Aws) -> bool {
    has_ended(object) || job(object, aws).is_some_and(|job| job.state.has_ended())
}

fn removal(object: &Value, aws: &Aws) -> Action {
    match job(object, aws) {
        _ if is_over(object, aws) || stack::is_step(object) => Action::Retire,
        _ if outlives_object(object) => Action::Orphan,
        Some(_) => Action::Cancel,
        None => Action::Delete,
    }
}

/// Tags have no order, and a resource that names no deletion policy is deleted.
fn means_the_same(field: &str, from: &Value, to: &Value) -> bool {
    match (field.rsplit('.').next(), from, to) {
        (Some("tags" | "tagSet"), Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().all(|tag| new.contains(tag))
        }
        (Some("deletionPolicy"), Value::Null, new) => new == "Delete",
        _ => false,
    }
}

fn compare(field: &str, from: &Value, to: &Value, changes: &mut Vec<FieldChange>) {
    if field == "spec.forProvider.templateBody"
        && let Some((old, new)) = stack::resources(from).zip(stack::resources(to))
    {
        compare(field, &old, &new, changes);
    } else if let (Value::Array(old), Value::Array(new)) = (from, to)
        && field.contains(".Instances.TaskInstance")
        && old.iter().map(|it| it.get("Name")).eq(new.iter().map(|it| it.get("Name")))
        && old.iter().all(|it| it.get("Name").is_some())
    {
        for (old, new) in old.iter().zip(new) {
            compare(&format!("{field}[{}]", old.text(&["Name"])), old, new, changes);
        }
    } else if let (Value::Object(old), Value::Object(new)) = (from, to) {
        for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let field = if field.is_empty() { key.clone() } else { format!("{field}.{key}") };
            compare(&field, from.at(&[key]), to.at(&[key]), changes);
        }
    } else if from != to && !means_the_same(field, from, to) {
        changes.push(FieldChange { field: field.to_owned(), from: from.clone(), to: to.clone() });
    }
}
