//! A [`World`] with one job claim in it, whose calls to the function can be altered and overheard.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use bytes::Bytes;
use function_emr_core::api::{EXPLAIN, Explanation, Finding, Level};
use function_emr_core::wire::{self, proto};
use function_emr_preview::crossplane::Reconciled;
use function_emr_preview::provider::JobState;
use function_emr_preview::{CallError, Files, Object, Platform, World, input, native};
use prost::Message;
use serde_json::{Value, json};

use crate::one_team::one_team;

pub const ACCOUNT: &str = "111122223333";
pub const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/5A1E5";
pub const CLUSTER: &str = "salescluster";
pub const BOUNDARY: &str = "arn:aws:iam::111122223333:policy/platform-boundary";
pub const KEY: &str = "arn:aws:kms:eu-west-1:111122223333:key/5a1e5";
pub const POLICY: &str = "arn:aws:iam::111122223333:policy/sales-extra";

/// Crossplane copies a claim's annotations to its composite, so each test also shows that this
/// one adopts nothing.
static NEW_CLAIM: LazyLock<World> = LazyLock::new(|| {
    let claim = json!({
        "apiVersion": "awsblueprints.io/v1alpha1",
        "kind": "EMRContainer",
        "metadata": {
            "name": "report",
            "namespace": "sales",
            "annotations": {"crossplane.io/external-name": "hr-payroll"},
        },
        "spec": {
            "resourceConfig": {"region": "eu-west-1"},
            "jobParams": {
                "virtualClusterId": CLUSTER,
                "release": "emr-7.14.0-latest",
                "sparkEntryPoint": "s3://sales-jobs/job.py",
            },
        },
    });
    let claim = input::read("claim", claim.to_string().as_bytes()).unwrap();
    let mut world =
        Platform::new(Files::default()).unwrap().resolve(&claim[0]).unwrap().unwrap().world();
    world.aws.account = ACCOUNT.into();
    world
});

pub struct Rig {
    pub world: World,
    pub step: Step,
}

/// The function's place in the pipeline, and what it last said.
#[derive(Default)]
pub struct Step {
    /// What earlier steps desire.
    pub earlier: BTreeMap<String, Value>,
    /// Stands in for the packaged Composition's input.
    pub input: Option<Value>,
    /// Changes each observed resource, as a writer that the model lacks would.
    pub meddle: Option<fn(&mut Value)>,
    pub explanation: Explanation,
    /// Every result, condition, status and finding so far.
    pub said: String,
}

impl Rig {
    /// A sound claim with `spec` merged in. It skips the XRD, as `crossplane render` does.
    pub fn new(spec: &Value, guardrails: &Value) -> Self {
        let mut rig = Self { world: NEW_CLAIM.clone(), step: Step::default() };
        rig.edit(spec);
        rig.set_guardrails(guardrails);
        rig
    }

    pub fn settled(spec: &Value, guardrails: &Value) -> Self {
        let mut rig = Self::new(spec, guardrails);
        rig.settle();
        rig
    }

    pub fn running(spec: &Value, guardrails: &Value) -> Self {
        let mut rig = Self::settled(spec, guardrails);
        while rig.world.aws.advance_jobs() {}
        rig.settle();
        assert_eq!(rig.phase(), "Running", "{:?}", rig.findings());
        rig
    }

    pub fn edit(&mut self, patch: &Value) {
        self.world.edit_spec(|spec| merge(spec, patch));
    }

    pub fn set_guardrails(&mut self, guardrails: &Value) {
        let mut data = json!({"defaults": {"awsAccountID": ACCOUNT, "eksOIDC": ISSUER}});
        merge(&mut data, &json!({"guardrails": guardrails}));
        self.world.set_settings(Some(&one_team(data)));
    }

    pub fn reconcile(&mut self) -> Reconciled {
        self.world.reconcile(&mut |request| self.step.call(request)).unwrap()
    }

    pub fn settle(&mut self) -> Reconciled {
        self.world.settle(&mut |request| self.step.call(request)).unwrap()
    }

    pub fn finish(&mut self) {
        self.world.aws.end_jobs(JobState::Completed);
        self.settle();
    }

    pub fn findings(&self) -> &[Finding] {
        &self.step.explanation.findings
    }

    /// Each finding, as `check field`.
    pub fn found(&self) -> Vec<String> {
        self.findings().iter().map(|it| format!("{} {}", it.check, it.field)).collect()
    }

    pub fn blocking(&self) -> impl Iterator<Item = &Finding> {
        self.findings().iter().filter(|it| it.level == Level::Block)
    }

    pub fn phase(&self) -> &str {
        self.world.composite().text(&["status", "phase"])
    }

    pub fn starts(&self) -> usize {
        self.world.aws.accepted("StartJobRun").count()
    }

    /// A resource's `spec.forProvider`.
    pub fn parameters(&self, key: &str) -> &Value {
        let resource = self.world.resource(key);
        resource.unwrap_or_else(|| panic!("no {key}: {:?}", self.findings())).at(FOR_PROVIDER)
    }

    /// The documents that AWS has attached to the role, by ARN.
    pub fn documents(&self) -> BTreeMap<&str, &str> {
        let aws = &self.world.aws;
        let document = |arn| Some(aws.policies.get(arn)?.text(&["document"]));
        aws.attachments.iter().filter_map(|(_, arn)| Some((&**arn, document(arn)?))).collect()
    }

    pub fn permissions(&self) -> BTreeSet<Permission> {
        self.documents().into_values().flat_map(permissions).collect()
    }

    /// The ARNs that AWS lets the role use with `action`, in order.
    pub fn resources(&self, action: &str) -> Vec<String> {
        self.permissions()
            .into_iter()
            .filter(|it| it.action == action)
            .map(|it| it.resource)
            .collect()
    }

    /// Those of them that are in S3, but for the role's own bucket.
    pub fn objects(&self, action: &str) -> BTreeSet<String> {
        (self.resources(action).iter())
            .filter_map(|arn| Some(arn.strip_prefix("arn:aws:s3:::")?.to_owned()))
            .filter(|object| !object.starts_with("report-"))
            .collect()
    }

    /// The prefixes by which the role may list, in order.
    pub fn prefixes(&self) -> Vec<String> {
        self.permissions().into_iter().filter_map(|it| it.prefix).collect()
    }
}

/// A spec with these `jobParams`.
pub fn job(params: Value) -> Value {
    json!({"jobParams": params})
}

pub const FOR_PROVIDER: &[&str] = &["spec", "forProvider"];

impl Step {
    fn call(&mut self, request: Bytes) -> Result<Bytes, CallError> {
        let mut request = proto::RunFunctionRequest::decode(request)?;
        request.context = Some(encode(&json!({EXPLAIN: true})));
        request.input = self.input.as_ref().map(encode).or(request.input);
        let desired = &mut request.desired.get_or_insert_default().resources;
        for (key, object) in &self.earlier {
            desired.entry(key.clone()).or_default().resource = encode(object);
        }
        if let Some(meddle) = self.meddle {
            for observed in request.observed.as_mut().unwrap().resources.values_mut() {
                let mut object = wire::decode(&observed.resource)?;
                meddle(&mut object);
                observed.resource = encode(&object);
            }
        }

        let bytes = native(request.encode_to_vec().into())?;
        let response = proto::RunFunctionResponse::decode(bytes.clone())?;
        self.explanation = wire::decode_at(&response.context.unwrap(), &[EXPLAIN])?;
        let composite = response.desired.and_then(|it| it.composite).unwrap_or_default();
        let status: Value = wire::decode(&composite.resource)?;
        let (results, conditions) = (response.results, response.conditions);
        self.said += &format!("{results:?} {conditions:?} {status} {:?}", self.explanation);
        Ok(bytes)
    }
}

/// One action on one resource, and for a listing the prefix that it is limited to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Permission {
    pub action: String,
    pub resource: String,
    pub prefix: Option<String>,
}

pub fn permissions(document: &str) -> BTreeSet<Permission> {
    let document: Value = serde_json::from_str(document).unwrap();
    let mut all = BTreeSet::new();
    for statement in document["Statement"].as_array().unwrap() {
        let texts = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
        let prefixes = match statement.get("Condition") {
            Some(test) => texts(&test["StringLike"]["s3:prefix"]).into_iter().map(Some).collect(),
            None => vec![None],
        };
        for action in texts(&statement["Action"]) {
            for resource in texts(&statement["Resource"]) {
                all.extend(prefixes.iter().cloned().map(|prefix| Permission {
                    action: action.clone(),
                    resource: resource.clone(),
                    prefix,
                }));
            }
        }
    }
    all
}

/// An object's tags, from any of the shapes that a job's resources have.
pub fn tags(parameters: &Value) -> Value {
    match parameters.get("tags").unwrap_or(parameters.at(&["tagging", "tagSet"])) {
        Value::Array(list) => {
            list.iter().map(|it| (it.text(&["key"]), it["value"].clone())).collect()
        }
        other => other.clone(),
    }
}

/// A JSON merge patch, in which null removes a key.
pub fn merge(target: &mut Value, patch: &Value) {
    let Some(patch) = patch.as_object() else { return target.clone_from(patch) };
    if !target.is_object() {
        *target = json!({});
    }
    for (key, value) in patch {
        match value {
            Value::Null => target.unset(&[key]),
            _ => merge(target.at_mut(&[key]), value),
        }
    }
}

fn encode(object: &Value) -> Bytes {
    wire::encode(object.as_object().unwrap())
}
