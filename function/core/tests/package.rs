//! Generates the XRDs and the input's CRD from the API types, and fails when the files are stale.
//! `make generate` rewrites them.

#![cfg(test)]

use std::{env, fs, path::Path};

use function_emr_core::{api, yaml};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

#[test]
fn the_emr_container_xrd_is_current() {
    let columns = json!([
        column("PHASE", "string", ".status.phase"),
        column("RUN", "integer", ".status.job.run"),
        column("JOB-ID", "string", ".status.job.id"),
    ]);
    let schema = composite::<api::EmrContainerSpec, api::EmrContainerStatus>();
    let xrd = xrd("awsblueprints.io", "EMRContainer", "emrcontainers", schema, columns);
    assert_current(
        "configuration/emr-container.xrd.yaml",
        &defaulting_to(xrd, "job-run.emr-containers"),
    );
}

#[test]
fn the_irsa_xrd_is_current() {
    let schema = composite::<api::IrsaSpec, api::IrsaStatus>();
    let columns = json!([column("ROLE", "string", ".status.roleName")]);
    assert_current(
        "configuration/irsa.xrd.yaml",
        &defaulting_to(xrd("awsblueprints.io", "IRSA", "irsas", schema, columns), "irsa-exact"),
    );
}

#[test]
fn the_iam_policy_xrd_is_current() {
    let schema = composite::<api::IamPolicySpec, api::IamPolicyStatus>();
    let columns = json!([column("POLICY", "string", ".status.policyArn")]);
    let mut xrd = xrd("awsblueprints.io", "IAMPolicy", "iampolicies", schema, columns);
    // It attaches a policy to any role that it names, so it is not offered as a claim.
    xrd["spec"].as_object_mut().unwrap().remove("claimNames");
    assert_current("configuration/iam-policy.xrd.yaml", &xrd);
}

#[test]
fn the_object_storage_xrd_is_current() {
    let schema = composite::<api::ObjectStorageSpec, api::ObjectStorageStatus>();
    let columns = json!([column("BUCKET", "string", ".status.bucketName")]);
    let mut xrd = xrd("awsblueprints.io", "ObjectStorage", "objectstorages", schema, columns);
    // `s3-put-policy` is for upstream's multi-tenant Composition, which works under this XRD too.
    xrd["spec"]["connectionSecretKeys"] =
        json!(["region", "bucket-name", "bucketName", "s3-put-policy"]);
    assert_current("configuration/object-storage.xrd.yaml", &defaulting_to(xrd, "s3bucket"));
}

#[test]
fn the_emr_cluster_xrd_is_current() {
    let columns = json!([
        column("PHASE", "string", ".status.phase"),
        column("LAUNCH", "integer", ".status.cluster.launch"),
        column("CLUSTER-ID", "string", ".status.cluster.id"),
    ]);
    let schema = composite::<api::EmrClusterSpec, api::EmrClusterStatus>();
    let mut xrd = xrd("emr.crossplane.io", "EMRCluster", "emrclusters", schema, columns);
    xrd["spec"]["defaultCompositionRef"] = json!({"name": "cluster.emr.crossplane.io"});
    assert_current("configuration/emr-cluster.xrd.yaml", &xrd);
}

#[test]
fn the_input_crd_is_current() {
    let mut schema = schema::<api::Input>();
    schema["properties"]["metadata"] = json!({"type": "object"});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "inputs.emr.fn.crossplane.io"},
        "spec": {
            "group": "emr.fn.crossplane.io",
            "names": {"kind": "Input", "listKind": "InputList", "plural": "inputs", "singular": "input"},
            "scope": "Namespaced",
            "versions": [
                {"name": "v1beta1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}},
            ],
        },
    });
    assert_current("function/input.crd.yaml", &crd);
}

/// Crossplane picks at random for a claim that selects no Composition.
fn defaulting_to(mut xrd: Value, composition: &str) -> Value {
    xrd["spec"]["defaultCompositionRef"] =
        json!({"name": format!("{composition}.awsblueprints.io")});
    xrd
}

fn column(name: &str, kind: &str, path: &str) -> Value {
    json!({"name": name, "type": kind, "jsonPath": path})
}

fn xrd(group: &str, claim: &str, plural: &str, schema: Value, mut columns: Value) -> Value {
    // A claim that is refused before anything is made has conditions, and no other status.
    let valid = column("VALID", "string", ".status.conditions[?(@.type=='Valid')].status");
    columns.as_array_mut().unwrap().insert(0, valid);
    json!({
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "CompositeResourceDefinition",
        "metadata": {"name": format!("x{plural}.{group}")},
        "spec": {
            "group": group,
            "names": {"kind": format!("X{claim}"), "plural": format!("x{plural}")},
            "claimNames": {"kind": claim, "plural": plural},
            "versions": [{
                "name": "v1alpha1",
                "served": true,
                "referenceable": true,
                "additionalPrinterColumns": columns,
                "schema": {"openAPIV3Schema": schema},
            }],
        },
    })
}

/// Every composite's status also has two lists that no blueprint writes itself.
fn composite<Spec: JsonSchema, Status: JsonSchema>() -> Value {
    let (spec, mut status) = (schema::<Spec>(), schema::<Status>());
    status["properties"]["findings"] = json!({
        "description": "Every problem that the function can see, blocking ones first.",
        "type": "array",
        "items": schema::<api::Finding>(),
    });
    status["properties"]["deleting"] = json!({
        "description": "The composed resources that are being deleted. Each is listed until its provider has finished with it.",
        "type": "array",
        "items": schema::<api::Deleting>(),
    });
    json!({
        "type": "object",
        "description": spec["description"],
        "properties": {"spec": spec, "status": status},
    })
}

fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    make_structural(&mut schema);
    schema
}

/// Rewrites a JSON Schema in the subset that Kubernetes accepts.
fn make_structural(schema: &mut Value) {
    let object = schema.as_object_mut().unwrap();
    // Kubernetes drops a null, so an option is just a field that is not required.
    if let Some(Value::Array(choices)) = object.remove("anyOf") {
        let some = choices.into_iter().find(|choice| choice["type"] != "null").unwrap();
        for (key, value) in some.as_object().unwrap() {
            object.entry(key).or_insert(value.clone());
        }
    }
    if let Some(Value::Array(types)) = object.get("type") {
        object.insert("type".into(), types[0].clone());
    }
    if let Some(Value::Array(variants)) = object.remove("oneOf") {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let meanings =
            variants.iter().map(|v| format!("{}: {}", text(&v["const"]), text(&v["description"])));
        let description: Vec<_> =
            object.get("description").map(text).into_iter().chain(meanings).collect();
        object.insert("description".into(), description.join(" ").into());
        object.insert("type".into(), "string".into());
        object.insert("enum".into(), variants.iter().map(|v| v["const"].clone()).collect());
    }
    // A default in an XRD would be written into each claim, and hide the platform's.
    object.retain(|key, value| {
        !["$schema", "title", "default", "format"].contains(&key.as_str()) && *value != false
    });
    if let Some(Value::String(description)) = object.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    for (key, value) in object {
        match key.as_str() {
            "properties" => value.as_object_mut().unwrap().values_mut().for_each(make_structural),
            "items" | "additionalProperties" => make_structural(value),
            _ => {}
        }
    }
}

/// The fields under `schema` that lack a description.
fn undescribed(path: &str, schema: &Value) -> Vec<String> {
    let fields = schema.get("items").unwrap_or(schema)["properties"].as_object();
    let check = |(name, field): (&String, &Value)| {
        let path = format!("{path}.{name}");
        // Kubernetes describes `metadata` itself, and lets no CRD do so.
        let is_described = path == ".metadata"
            || field["description"].as_str().is_some_and(|text| !text.is_empty());
        undescribed(&path, field).into_iter().chain((!is_described).then_some(path))
    };
    fields.into_iter().flatten().flat_map(check).collect()
}

fn assert_current(name: &str, manifest: &Value) {
    let schema = &manifest["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    assert_eq!(undescribed("", schema), [""; 0], "`kubectl explain` says nothing of these");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../package").join(name);
    let header = "# Generated from function/core/src/api by `make generate`. Do not edit.\n";
    let expected = format!("{header}{}", yaml::to_string(manifest));
    if env::var_os("UPDATE").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    let found = fs::read_to_string(&path).unwrap_or_default();
    assert!(found == expected, "package/{name} is stale; run `make generate`");
}
