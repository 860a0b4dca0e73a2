//! What `render` prints.

use function_emr_preview::Object;
use serde_json::{Value, json};

use crate::examples::observed;
use crate::{CLAIM, NO_SETTINGS, run};

fn kinds(documents: &[Value]) -> Vec<&str> {
    documents.iter().map(Object::kind).collect()
}

#[test]
fn the_composite_comes_first_and_then_the_resources_by_key() {
    let output = run(&["render", "-"], CLAIM);
    let documents = output.documents();
    assert!(output.stdout.starts_with("---\napiVersion:"), "{output:?}");
    assert_eq!(kinds(&documents), ["XEMRContainer", "Policy", "Bucket"]);
    assert_eq!(
        (&documents[0]["metadata"], documents[0].get("spec")),
        (&json!({"name": "wordcount"}), None)
    );
    assert_eq!(documents[0].condition("Ready")["message"], "Unready resources: policy, s3-bucket");
    assert_eq!(documents[1].controller().unwrap()["name"], "wordcount");
}

#[test]
fn flags_add_the_spec_and_the_results() {
    let claim = CLAIM.replace("s3://jobs/", "s3://us-west-2.elasticmapreduce/");
    let output = run(&["render", "-", "-x", "-r"], claim);
    let documents = output.documents();
    assert_eq!(documents[0]["spec"]["claimRef"]["namespace"], "analytics");
    assert!(
        documents.iter().any(|it| it.kind() == "Result" && it["severity"] == "SEVERITY_WARNING")
    );
    assert!(
        output.stderr.starts_with(&format!("{NO_SETTINGS}warning[entry-point-region]")),
        "{output:?}"
    );
    assert_eq!(output.status, 0);
}

#[test]
fn a_fatal_result_prints_no_yaml_and_a_held_claim_prints_what_it_keeps() {
    let claim = format!("{CLAIM}  permissionsBoundaryArn: none\n");
    let fatal = run(&["render", "-"], &claim);
    assert_eq!((fatal.status, &*fatal.stdout), (1, ""));
    let error = "error[boundary] spec.permissionsBoundaryArn at <stdin>:14:3\n";
    assert!(fatal.stderr.starts_with(&format!("{NO_SETTINGS}{error}")), "{fatal:?}");

    let held = run(&["render", "-", "--observed", observed("wordcount", "running").path()], claim);
    assert_eq!((held.status, held.documents().len()), (1, 6), "{held:?}");
}
