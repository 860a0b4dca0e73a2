//! Requests as Crossplane sends them.

use bytes::Bytes;
use function_emr_core::wire;
use function_emr_core::wire::proto::{RequestMeta, Resource, RunFunctionRequest, State};
use prost::Message;
use serde_json::{Value, json};

pub fn encode(object: &Value) -> Bytes {
    wire::encode(object.as_object().unwrap())
}

pub fn resource(object: &Value) -> Resource {
    Resource { resource: encode(object), ..Resource::default() }
}

pub fn object(resource: &Resource) -> Value {
    wire::decode(&resource.resource).unwrap()
}

/// A job that composes, with one warning: its entry point is in another region.
pub fn composite() -> Value {
    json!({
        "apiVersion": "awsblueprints.io/v1alpha1",
        "kind": "XEMRContainer",
        "metadata": {"name": "report-x7k2p", "uid": "5d0c1f6e-8a34-4b7d-9c21-3e6f0a9b8d47"},
        "spec": {
            "claimRef": {"name": "report", "namespace": "sales"},
            "awsAccountID": "111122223333",
            "eksOIDC": "oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0",
            "resourceConfig": {"region": "eu-west-1"},
            "jobParams": {
                "sparkEntryPoint": "s3://us-east-1.elasticmapreduce/samples/wordcount.py",
                "virtualClusterId": "k3x9q7w2m5c8v1b4n6z0j2h7d",
            },
        },
    })
}

/// The first reconcile of `composite`.
pub fn request_for(composite: &Value) -> RunFunctionRequest {
    let input = json!({
        "apiVersion": "emr.fn.crossplane.io/v1beta1",
        "kind": "Input",
        "compose": "JobRun",
        "providers": {"jobs": "EMR"},
        "guardrails": {"unrestricted": true},
    });
    RunFunctionRequest {
        observed: Some(State { composite: Some(resource(composite)), ..State::default() }),
        input: Some(encode(&input)),
        ..RunFunctionRequest::default()
    }
}

/// The first reconcile of a SparkJob that is asked to run at the start of 2025, sent with this time.
pub fn requested_job(now: Option<i64>) -> RunFunctionRequest {
    let composite = json!({
        "apiVersion": "emr.crossplane.io/v1alpha1",
        "kind": "XSparkJob",
        "metadata": {
            "name": "report-x7k2p",
            "creationTimestamp": "2024-01-01T00:00:00Z",
            "annotations": {"emr.crossplane.io/run-requested-at": "2025-01-01T00:00:00Z"},
        },
        "spec": {
            "claimRef": {"name": "report", "namespace": "sales"},
            "entryPoint": "s3://sales-jobs/report.py",
            "release": "emr-7.14.0-latest",
            "region": "eu-west-1",
            "virtualClusterId": "k3x9q7w2m5c8v1b4n6z0j2h7d",
            "roleArn": "arn:aws:iam::111122223333:role/report",
            "run": 0,
        },
    });
    let allowed =
        json!({"namespaces": ["sales"], "executionRoleArns": [composite["spec"]["roleArn"]]});
    let input = json!({
        "apiVersion": "emr.fn.crossplane.io/v1beta1",
        "kind": "Input",
        "compose": "SparkJob",
        "providers": {"jobs": "EMR"},
        "guardrails": {"unrestricted": true, "allow": [allowed]},
    });
    RunFunctionRequest { now, input: Some(encode(&input)), ..request_for(&composite) }
}

/// The time that [`requested_job`] asks for, in seconds since 1970.
pub const REQUESTED: i64 = 1_735_689_600;

pub fn tagged(tag: &str) -> RunFunctionRequest {
    let meta = RequestMeta { tag: tag.into(), ..RequestMeta::default() };
    RunFunctionRequest { meta: Some(meta), ..request_for(&composite()) }
}

/// A good request of exactly `size` bytes, filled up with a field that a later API might add.
pub fn padded(size: usize) -> Bytes {
    let mut bytes = tagged("padded").encode_to_vec();
    bytes.push(15 << 3 | 2);
    let room = size - bytes.len();
    let length = room - prost::length_delimiter_len(room - 4);
    prost::encode_length_delimiter(length, &mut bytes).unwrap();
    bytes.resize(bytes.len() + length, 0);
    assert_eq!(bytes.len(), size);
    bytes.into()
}
