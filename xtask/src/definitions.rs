//! The XRDs and the CRD of the function's input, from the types of `function/core/src/api`, and with
//! them the provider's CRDs.

use function_emr_core::{api, yaml};
use function_emr_preview::Object;
use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::structural::schema;
use crate::{Generated, provider_crds};

/// Each definition, with its path inside `package/`.
pub fn manifests() -> Vec<(&'static str, Value)> {
    let of_function = [
        ("configuration/emr-cluster.xrd.yaml", emr_cluster()),
        ("configuration/emr-container.xrd.yaml", emr_container()),
        ("configuration/emr-virtual-cluster.xrd.yaml", emr_virtual_cluster()),
        ("configuration/iam-policy.xrd.yaml", iam_policy()),
        ("configuration/irsa.xrd.yaml", irsa()),
        ("configuration/object-storage.xrd.yaml", object_storage()),
        ("configuration/spark-job.xrd.yaml", spark_job()),
        ("configuration/spark-role.xrd.yaml", spark_role()),
        ("namespaced/emr-cluster.xrd.yaml", namespaced(emr_cluster())),
        ("namespaced/emr-virtual-cluster.xrd.yaml", namespaced(emr_virtual_cluster())),
        ("namespaced/spark-job.xrd.yaml", namespaced(spark_job())),
        ("namespaced/spark-role.xrd.yaml", namespaced(spark_role())),
        ("function/input.crd.yaml", input()),
    ];
    of_function.into_iter().chain(provider_crds::manifests()).collect()
}

/// The files of [`manifests`].
pub fn generate() -> Generated {
    let file = |(name, manifest): (&str, Value)| {
        let owner = if name.starts_with("provider/") { "provider" } else { "function" };
        let header =
            format!("# Generated from {owner}/core/src/api by `make generate`. Do not edit.");
        (format!("package/{name}"), format!("{header}\n{}", yaml::to_string(&manifest)))
    };
    Generated(manifests().into_iter().map(file).collect())
}

fn spark_job() -> Value {
    let columns = [
        column("PHASE", "string", ".status.phase"),
        column("STARTED", "date", ".status.job.startedAt"),
        // kubectl prints a `date` as an age, which a time to come does not have.
        column("NEXT-RUN", "string", ".status.nextRunAt"),
        column("REASON", "string", ".status.conditions[?(@.type=='Succeeded')].reason"),
    ];
    let schema = composite::<api::SparkJobSpec, api::SparkJobStatus>();
    let xrd = xrd("emr.crossplane.io", "SparkJob", "sparkjobs", schema, &columns);
    defaulting_to(xrd, "spark-job.emr.crossplane.io")
}

fn spark_role() -> Value {
    let schema = composite::<api::SparkRoleSpec, api::SparkRoleStatus>();
    let columns = [column("ROLE", "string", ".status.roleName")];
    let mut xrd = xrd("emr.crossplane.io", "SparkRole", "sparkroles", schema, &columns);
    // The claim stays until its role is gone. A new claim of its name would adopt that very role.
    xrd.set(&["spec", "defaultCompositeDeletePolicy"], "Foreground");
    defaulting_to(xrd, "spark-role.emr.crossplane.io")
}

fn emr_virtual_cluster() -> Value {
    let schema = composite::<api::VirtualClusterSpec, api::VirtualClusterStatus>();
    let columns = [column("CLUSTER-ID", "string", ".status.virtualClusterId")];
    let xrd = xrd("emr.crossplane.io", "EMRVirtualCluster", "emrvirtualclusters", schema, &columns);
    defaulting_to(xrd, "virtual-cluster.emr.crossplane.io")
}

fn emr_container() -> Value {
    let columns = [
        column("PHASE", "string", ".status.phase"),
        column("RUN", "integer", ".status.job.run"),
        column("JOB-ID", "string", ".status.job.id"),
    ];
    let schema = composite::<api::EmrContainerSpec, api::EmrContainerStatus>();
    let xrd = xrd("awsblueprints.io", "EMRContainer", "emrcontainers", schema, &columns);
    defaulting_to(xrd, "job-run.emr-containers.awsblueprints.io")
}

fn irsa() -> Value {
    let schema = composite::<api::IrsaSpec, api::IrsaStatus>();
    let columns = [column("ROLE", "string", ".status.roleName")];
    let xrd = xrd("awsblueprints.io", "IRSA", "irsas", schema, &columns);
    defaulting_to(xrd, "irsa-exact.awsblueprints.io")
}

fn iam_policy() -> Value {
    let schema = composite::<api::IamPolicySpec, api::IamPolicyStatus>();
    let columns = [column("POLICY", "string", ".status.policyArn")];
    let mut xrd = xrd("awsblueprints.io", "IAMPolicy", "iampolicies", schema, &columns);
    // It attaches a policy to any role that it names, so it is not offered as a claim.
    xrd.unset(&["spec", "claimNames"]);
    xrd
}

fn object_storage() -> Value {
    let schema = composite::<api::ObjectStorageSpec, api::ObjectStorageStatus>();
    let columns = [column("BUCKET", "string", ".status.bucketName")];
    let mut xrd = xrd("awsblueprints.io", "ObjectStorage", "objectstorages", schema, &columns);
    // `s3-put-policy` is for upstream's multi-tenant Composition, which works under this XRD too.
    let keys = json!(["region", "bucket-name", "bucketName", "s3-put-policy"]);
    xrd.set(&["spec", "connectionSecretKeys"], keys);
    defaulting_to(xrd, "s3bucket.awsblueprints.io")
}

fn emr_cluster() -> Value {
    let columns = [
        column("PHASE", "string", ".status.phase"),
        column("STATE", "string", ".status.cluster.state"),
        column("LAUNCH", "integer", ".status.cluster.launch"),
        column("CLUSTER-ID", "string", ".status.cluster.id"),
    ];
    let schema = composite::<api::EmrClusterSpec, api::EmrClusterStatus>();
    let xrd = xrd("emr.crossplane.io", "EMRCluster", "emrclusters", schema, &columns);
    defaulting_to(xrd, "cluster.emr.crossplane.io")
}

fn input() -> Value {
    let mut schema = schema::<api::Input>();
    schema.set(&["properties", "metadata"], json!({"type": "object"}));
    json!({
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
    })
}

/// The namespaced kind that has the names and the schema of a `claims` XRD's claim.
fn namespaced(claims: Value) -> Value {
    let (old, new) = (claims.text(&["spec", "group"]), "emr.m.crossplane.io");
    let names = claims.at(&["spec", "claimNames"]);
    let xrd = json!({
        "apiVersion": "apiextensions.crossplane.io/v2",
        "kind": "CompositeResourceDefinition",
        "metadata": {"name": format!("{}.{new}", names.text(&["plural"]))},
        "spec": {
            "scope": "Namespaced",
            "group": new,
            "names": names,
            "versions": claims.at(&["spec", "versions"]),
        },
    });
    defaulting_to(xrd, &claims.text(&["spec", "defaultCompositionRef", "name"]).replace(old, new))
}

/// Without a default, Crossplane picks at random for a claim that selects no Composition.
fn defaulting_to(mut xrd: Value, composition: &str) -> Value {
    xrd.set(&["spec", "defaultCompositionRef", "name"], composition);
    xrd
}

fn column(name: &str, kind: &str, path: &str) -> Value {
    json!({"name": name, "type": kind, "jsonPath": path})
}

fn xrd(group: &str, claim: &str, plural: &str, schema: Value, columns: &[Value]) -> Value {
    // A claim that is refused before anything is made has conditions, and no other status.
    let valid = column("VALID", "string", ".status.conditions[?(@.type=='Valid')].status");
    let columns = [&[valid], columns].concat();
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
    let findings = json!({
        "description": "Every problem that the function can see, blocking ones first.",
        "type": "array",
        "items": schema::<api::Finding>(),
    });
    status.set(&["properties", "findings"], findings);
    let deleting = json!({
        "description": "The composed resources that are being deleted. Each is listed until its provider has finished with it.",
        "type": "array",
        "items": schema::<api::Deleting>(),
    });
    status.set(&["properties", "deleting"], deleting);
    json!({
        "type": "object",
        "description": spec.text(&["description"]),
        "properties": {"spec": spec, "status": status},
    })
}
