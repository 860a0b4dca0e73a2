//! The requests that are measured, and the function's answer to each.
//!
//! Four were recorded from Crossplane, with the settings fetched. `make record` renews them.
//!
//! - `spark-job` and `spark-job-2.4` are a running SparkJob with its own role, on Crossplane 1.20
//!   and on 2.4.
//! - `flat` is a running EMRContainer under guardrails.
//! - `old-layout` is a running job that our stand-ins for crossplane-on-eks's Compositions made.
//!
//! The rest are made here:
//!
//! - A name that ends in `-first` is the same call before the settings are fetched. Before
//!   Crossplane 2.4, each reconcile makes this call too.
//! - `idle` has the bytes of `spark-job`, for a step that has nothing to do. It shows the least
//!   that a call costs in the sandbox.
//! - `flat-padded` is `flat` with its managed fields repeated, to ten times the observed bytes.
//! - `cluster` is the example cluster, and `grants-N` is a job that reads N prefixes.
//! - `guardrails-N` is a step that only governs N roles, policies and buckets of an earlier step.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use function_emr_core::wire::proto::{
    Resource, Resources, RunFunctionRequest, RunFunctionResponse, Severity, State, Status,
};
use function_emr_core::{run, wire};
use function_emr_preview::{Files, Object, Platform, input, native};
use prost::Message;
use serde_json::{Value, json};

/// The requests of running jobs, under which memory is judged.
pub const JOBS: [&str; 2] = ["spark-job", "flat"];

/// The calls of a settled reconcile, which the goal for CPU is about. A function that requires
/// nothing, as the Go echo does, gets only the first.
pub const RECONCILES: [(&str, &[&str]); 4] = [
    ("a SparkJob on 2.4", &["spark-job-2.4"]),
    ("a SparkJob on 1.20", &["spark-job-first", "spark-job"]),
    ("an EMRContainer on 1.20", &["flat-first", "flat"]),
    ("the old layout on 1.20", &["old-layout-first", "old-layout"]),
];

/// A call with a job's bytes and no logic.
pub const FLOOR: &str = "idle";

/// What grows tenfold, and the requests before and after.
pub const TENFOLD: [(&str, &str, &str); 3] = [
    ("resources", "guardrails-100", "guardrails-1000"),
    ("grants", "grants-20", "grants-200"),
    ("observed bytes, as managed fields", "flat", "flat-padded"),
];

pub struct Request {
    pub name: &'static str,
    pub bytes: Bytes,
    /// What core answers, which is known to be no refusal.
    pub answer: Bytes,
}

/// Reads and makes them all. The working directory is the repository.
pub fn all() -> Result<Vec<Request>> {
    let flat = recorded("benches/requests/flat.binpb")?;
    let old_layout = with_its_status(recorded("benches/requests/old-layout.binpb")?)?;
    let spark_job = recorded("benches/requests/spark-job-1.binpb")?;
    [
        ("spark-job", spark_job.clone(), Some("Provisioned")),
        ("spark-job-first", first(&spark_job), None),
        ("spark-job-2.4", recorded("benches/requests/spark-job-2.binpb")?, Some("Provisioned")),
        (FLOOR, idle(&spark_job), Some("Governed")),
        ("old-layout", old_layout.clone(), Some("Valid")),
        ("old-layout-first", first(&old_layout), None),
        ("flat", flat.clone(), Some("Provisioned")),
        ("flat-first", first(&flat), None),
        ("flat-padded", with_ten_times_the_bytes(flat)?, Some("Provisioned")),
        ("cluster", settled("cluster", |_| ())?, Some("Provisioned")),
        ("grants-20", grants(20)?, Some("Provisioned")),
        ("grants-200", grants(200)?, Some("Provisioned")),
        ("guardrails-100", guardrails(100)?, Some("Governed")),
        ("guardrails-1000", guardrails(1000)?, Some("Governed")),
    ]
    .into_iter()
    .map(|(name, request, condition)| {
        answered(name, &request, condition).with_context(|| format!("the request {name}"))
    })
    .collect()
}

/// The answer must keep every resource, and have `condition` true. With none, it must ask for more.
fn answered(
    name: &'static str,
    request: &RunFunctionRequest,
    condition: Option<&str>,
) -> Result<Request> {
    let bytes = Bytes::from(request.encode_to_vec());
    let answer = Bytes::from(run(bytes.clone())?);
    let RunFunctionResponse { desired, results, requirements, conditions, .. } =
        Message::decode(answer.clone())?;

    ensure!(results.iter().all(|it| it.severity() != Severity::Fatal), "is refused: {results:?}");
    let keys = |state: &Option<State>| -> Vec<_> {
        state.iter().flat_map(|state| state.resources.keys().cloned()).collect()
    };
    ensure!(keys(&desired) == keys(&request.observed), "is not settled: {:?}", keys(&desired));
    match condition {
        Some(wanted) => ensure!(
            conditions.iter().any(|it| it.r#type == wanted && it.status() == Status::ConditionTrue),
            "is not {wanted}: {conditions:?}"
        ),
        None => ensure!(requirements.is_some(), "asks for no settings"),
    }
    Ok(Request { name, bytes, answer })
}

fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    fs::read(&path).with_context(|| format!("cannot read {}", path.as_ref().display()))
}

fn recorded(path: &str) -> Result<RunFunctionRequest> {
    Ok(RunFunctionRequest::decode(read(path)?.as_slice())?)
}

/// The old layout's request is the first after a migration. A settled one has the status that this
/// causes, and so no longer asks whether provider-emr is installed.
fn with_its_status(mut request: RunFunctionRequest) -> Result<RunFunctionRequest> {
    let mut fetched = request.clone();
    fetched.extra_resources.insert("job-provider".into(), Resources::default());
    let answer = RunFunctionResponse::decode(run(fetched.encode_to_vec().into())?.as_slice())?;
    let desired = answer.desired.and_then(|it| it.composite).context("there is no status")?;
    let desired: Value = wire::decode(&desired.resource)?;

    let observed = request.observed.get_or_insert_default().composite.get_or_insert_default();
    let mut composite: Value = wire::decode(&observed.resource)?;
    for (field, value) in desired.at(&["status"]).as_object().into_iter().flatten() {
        composite.set(&["status", field], value.clone());
    }
    observed.resource = encode(&composite);
    Ok(request)
}

/// The call before `request`, in which Crossplane has fetched nothing yet.
fn first(request: &RunFunctionRequest) -> RunFunctionRequest {
    RunFunctionRequest { extra_resources: [].into(), ..request.clone() }
}

/// A step with no settings and nothing to compose or govern. The resources of `request` are in the
/// message as answers that it never reads.
fn idle(request: &RunFunctionRequest) -> RunFunctionRequest {
    let State { composite, resources } = request.observed.clone().unwrap_or_default();
    let unread = Resources { items: resources.into_values().collect() };
    RunFunctionRequest {
        observed: Some(State { composite, ..State::default() }),
        input: Some(encode(
            &json!({"apiVersion": "emr.fn.crossplane.io/v1beta1", "kind": "Input"}),
        )),
        extra_resources: [("unread".into(), unread)].into(),
        ..RunFunctionRequest::default()
    }
}

fn encode(object: &Value) -> Bytes {
    object.as_object().map(wire::encode).unwrap_or_default()
}

fn resource(object: &Value) -> Resource {
    Resource { resource: encode(object), ..Resource::default() }
}

fn example(path: &str) -> Result<input::Document> {
    let documents = input::read(path, &read(Path::new("examples").join(path))?)?;
    documents.into_iter().next().with_context(|| format!("{path} is empty"))
}

/// The last request of an example's claim, once the model has it running. The model's objects have
/// no managed fields.
fn settled(folder: &str, edit: impl FnOnce(&mut Value)) -> Result<RunFunctionRequest> {
    let settings = vec![example(&format!("{folder}/settings.yaml"))?];
    let platform = Platform::new(Files { settings, ..Files::default() })?;
    let case = platform.resolve(&example(&format!("{folder}/claim.yaml"))?)?;
    let mut world = case.with_context(|| format!("{folder} has no claim"))?.world();
    world.edit_spec(edit);

    let mut last = Bytes::new();
    let mut function = |request: Bytes| {
        last = request.clone();
        native(request)
    };
    world.settle(&mut function)?;
    world.aws.advance_jobs();
    world.settle(&mut function)?;
    Ok(RunFunctionRequest::decode(last)?)
}

fn grants(count: usize) -> Result<RunFunctionRequest> {
    let read: Vec<_> = (0..count).map(|n| format!("s3://sales-{n:03}/tables/orders/")).collect();
    settled("data-access", |spec| spec.set(&["access"], json!({"read": read})))
}

/// Repeats each observed object's managed fields, which is where a real object's bulk is.
fn with_ten_times_the_bytes(mut request: RunFunctionRequest) -> Result<RunFunctionRequest> {
    let observed = request.observed.get_or_insert_default();
    for Resource { resource, .. } in
        observed.composite.iter_mut().chain(observed.resources.values_mut())
    {
        let mut object: Value = wire::decode(resource)?;
        let entries = object.list(&["metadata", "managedFields"]).to_vec();
        let wanted = resource.len() * 10;
        for count in entries.len()..1000 {
            let repeated: Vec<_> = entries.iter().cycle().take(count).cloned().collect();
            object.set(&["metadata", "managedFields"], repeated);
            *resource = encode(&object);
            if resource.len() >= wanted {
                break;
            }
        }
        ensure!(resource.len() >= wanted, "a recorded object has no managed fields");
    }
    Ok(request)
}

/// A step that only governs what an earlier one composed: roles, policies and buckets, which exist.
fn guardrails(count: usize) -> Result<RunFunctionRequest> {
    let trust = json!({"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"},
    ]});
    let policy = json!({"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::sales-orders/*"},
    ]});
    let tags = json!([{"key": "CostCenter", "value": "4711"}]);
    let kinds = [
        ("iam", "Role", json!({"assumeRolePolicyDocument": trust.to_string(), "tags": tags})),
        ("iam", "Policy", json!({"document": policy.to_string(), "tags": tags})),
        ("s3", "Bucket", json!({"locationConstraint": "eu-west-1", "tagging": {"tagSet": tags}})),
    ];
    let resources =
        kinds.iter().cycle().take(count).enumerate().map(|(n, (group, kind, values))| {
            let key = format!("resource-{n:04}");
            let object = json!({
                "apiVersion": format!("{group}.aws.crossplane.io/v1beta1"),
                "kind": kind,
                "metadata": {"name": key},
                "spec": {"providerConfigRef": {"name": "default"}, "forProvider": values},
            });
            (key, resource(&object))
        });
    let desired = State { composite: None, resources: resources.collect() };
    let composite = json!({
        "apiVersion": "example.org/v1",
        "kind": "XPlatform",
        "metadata": {"name": "sales"},
        "spec": {"claimRef": {"namespace": "sales", "name": "sales"}},
    });
    let input = json!({
        "apiVersion": "emr.fn.crossplane.io/v1beta1",
        "kind": "Input",
        "guardrails": example("guardrails/settings.yaml")?.object.at(&["data", "guardrails"]),
    });
    Ok(RunFunctionRequest {
        observed: Some(State { composite: Some(resource(&composite)), ..desired.clone() }),
        desired: Some(desired),
        input: Some(encode(&input)),
        ..RunFunctionRequest::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A recording goes stale when the function comes to require something more.
    #[test]
    fn each_reconcile_that_is_measured_is_settled() {
        std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
        let requests = all().unwrap();
        for name in RECONCILES.iter().flat_map(|(_, calls)| *calls) {
            assert!(requests.iter().any(|it| it.name == *name), "there is no request {name}");
        }
    }
}
