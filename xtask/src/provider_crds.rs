//! The CRDs of provider-emr, from the types of `provider/core/src/api`.

use function_emr_preview::Object;
use provider_emr_core::api::{self, NEVER_FROZEN, Scope};
use serde_json::{Value, json};

use crate::structural::schema;

/// Each CRD, with its path inside `package/`.
pub fn manifests() -> [(&'static str, Value); 5] {
    [
        ("provider/job-run.crd.yaml", job_run(Scope::Cluster)),
        ("provider/job-run-namespaced.crd.yaml", job_run(Scope::Namespaced)),
        ("provider/cluster-watch.crd.yaml", cluster_watch(Scope::Cluster)),
        ("provider/cluster-watch-namespaced.crd.yaml", cluster_watch(Scope::Namespaced)),
        ("provider/provider-config.crd.yaml", provider_config()),
    ]
}

fn job_run(scope: Scope) -> Value {
    let mut spec = schema::<api::JobRunSpec>();
    for (name, field) in schema::<api::Request>().entries(&["properties"]) {
        spec.set(&["properties", "forProvider", "properties", name], field.clone());
    }
    let of_other_scope = match scope {
        Scope::Cluster => "managementPolicies",
        Scope::Namespaced => "deletionPolicy",
    };
    spec.unset(&["properties", of_other_scope]);

    let fields = spec.entries(&["properties", "forProvider", "properties"]);
    let frozen = fields.map(|(name, _)| name.as_str()).filter(|name| !NEVER_FROZEN.contains(name));
    let name_fits = json!({
        "rule": "size(self.metadata.name) <= 64",
        "message": "metadata.name becomes the job's name in EMR, which has at most 64 characters",
    });
    let rules: Vec<Value> = frozen.map(stays_frozen).chain([name_fits]).collect();

    let mut root = root(spec, schema::<api::JobRunStatus>());
    root.set(&["x-kubernetes-validations"], rules);
    let columns = [
        condition("Synced"),
        condition("Ready"),
        json!({"name": "REASON", "type": "string", "jsonPath": ".status.conditions[?(@.type=='Ready')].reason"}),
        json!({"name": "STATE", "type": "string", "jsonPath": ".status.atProvider.state"}),
        json!({"name": "JOB-ID", "type": "string", "jsonPath": ".status.atProvider.id"}),
    ];
    crd(scope, "JobRun", "managed", root, &columns)
}

/// CEL cannot read annotations, so the provider says in status when a request is frozen.
fn stays_frozen(field: &str) -> Value {
    let (new, old) =
        (format!("self.spec.forProvider.{field}"), format!("oldSelf.spec.forProvider.{field}"));
    let is_frozen = "has(oldSelf.status) && has(oldSelf.status.requestFrozen)";
    json!({
        "rule": format!("!({is_frozen}) || (has({old}) ? has({new}) && {new} == {old} : !has({new}))"),
        "fieldPath": format!(".spec.forProvider.{field}"),
        "reason": "FieldValueForbidden",
        "message": "cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again",
    })
}

fn cluster_watch(scope: Scope) -> Value {
    let root = root(schema::<api::ClusterWatchSpec>(), schema::<api::ClusterWatchStatus>());
    let columns = [
        condition("Synced"),
        condition("Ready"),
        json!({"name": "STATE", "type": "string", "jsonPath": ".status.atProvider.state"}),
        json!({"name": "CLUSTER-ID", "type": "string", "jsonPath": ".spec.forProvider.clusterId"}),
    ];
    crd(scope, "ClusterWatch", "managed", root, &columns)
}

fn provider_config() -> Value {
    let root = root(schema::<api::ProviderConfigSpec>(), schema::<api::ProviderConfigStatus>());
    crd(Scope::Cluster, "ProviderConfig", "provider", root, &[condition("Ready")])
}

fn root(spec: Value, status: Value) -> Value {
    json!({
        "type": "object",
        "description": spec.text(&["description"]),
        "required": ["spec"],
        "properties": {"metadata": {"type": "object"}, "spec": spec, "status": status},
    })
}

fn condition(kind: &str) -> Value {
    let path = format!(".status.conditions[?(@.type=='{kind}')].status");
    json!({"name": kind.to_uppercase(), "type": "string", "jsonPath": path})
}

fn crd(scope: Scope, kind: &str, category: &str, schema: Value, columns: &[Value]) -> Value {
    let singular = kind.to_lowercase();
    let plural = format!("{singular}{}", if singular.ends_with("ch") { "es" } else { "s" });
    let age = json!({"name": "AGE", "type": "date", "jsonPath": ".metadata.creationTimestamp"});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{}", scope.group())},
        "spec": {
            "group": scope.group(),
            "names": {
                "kind": kind,
                "listKind": format!("{kind}List"),
                "plural": plural,
                "singular": singular,
                "categories": ["crossplane", category],
            },
            "scope": if scope == Scope::Cluster { "Cluster" } else { "Namespaced" },
            "versions": [{
                "name": api::VERSION,
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "additionalPrinterColumns": ([columns, &[age]].concat()),
                "schema": {"openAPIV3Schema": schema},
            }],
        },
    })
}
