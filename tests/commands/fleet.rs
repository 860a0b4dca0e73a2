//! `plan --observed` without a claim.

use serde_json::{Value, json};

use crate::{File, run};

const RUNNING: &str = include_str!("../../function/preview/tests/blueprints/old-layout.yaml");

const OTHERS: &str = "\
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata: {name: refunds-b4n8q, uid: uid-b4n8q}
spec:
  claimRef: {apiVersion: awsblueprints.io/v1alpha1, kind: EMRContainer, name: refunds, namespace: finance}
  compositionRef: {name: job-run.emr-containers.awsblueprints.io}
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5A1E5
  resourceConfig: {region: eu-west-1}
  jobParams: {virtualClusterId: financecluster, sparkEntryPoint: s3://jobs/refunds.py}
status:
  conditions: [{type: Synced, status: 'False'}, {type: Ready, status: 'False'}]
---
apiVersion: awsblueprints.io/v1alpha1
kind: XIAMPolicy
metadata: {name: tables}
spec:
  compositionRef: {name: dynamodb-read}
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: function-emr}
data: {}
";

const PREVIEW: &str = "\
finance/refunds  EMRContainer  4 to create, 1 to submit  stuck: its job would start
sales/orders     EMRContainer  2 to change

Stuck claims whose job would start
  finance/refunds
  Installing the package may start these, even if they are pinned. Pause their composites first, as
  docs/migration.md shows.

Left alone
  1  dynamodb-read

2 claims, 1 stuck, 0 blocked: 4 to create, 2 to change, 0 to delete, 1 to submit.
";

fn preview(flags: &[&str]) -> crate::Output {
    run(&[&["plan", "--observed", "-"], flags].concat(), format!("{RUNNING}---\n{OTHERS}"))
}

#[test]
fn each_claim_has_a_line_and_the_totals_come_last() {
    let output = preview(&[]);
    assert_eq!((output.status, &*output.stderr), (0, ""));
    assert_eq!(output.stdout, format!("{PREVIEW}--details shows each change and finding.\n"));
}

#[test]
fn the_details_reach_into_nested_composites() {
    let output = preview(&["--details"]).stdout;
    assert!(output.contains("~ change  irsa-role-only/iam-role") && output.ends_with(PREVIEW));
}

#[test]
fn a_script_can_find_the_stuck_composites() {
    let data: Value = serde_json::from_str(&preview(&["-o", "json"]).stdout).unwrap();
    let plans = data["plans"].as_array().unwrap().iter();
    let stuck: Vec<_> = plans.filter(|it| it["stuck"] == true).map(|it| &it["composite"]).collect();
    assert_eq!(stuck, ["refunds-b4n8q"]);
    assert_eq!(data["leftAlone"], json!({"dynamodb-read": 1}));
}

#[test]
fn settings_that_would_hold_a_claim_show_on_its_line_and_in_the_exit_status() {
    let settings = File::new(
        "{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, \
          metadata: {name: function-emr}, data: {guardrails: {requiredTags: [{key: team}]}}}",
    );
    let output = preview(&["--settings", settings.path()]);
    let line = "finance/refunds  EMRContainer  no changes  blocked: required-tag spec.resourceConfig.tags\n";
    assert!(output.status == 1 && output.stdout.starts_with(line), "{output:?}");
}

#[test]
fn an_export_without_composites_is_an_error() {
    let output = run(&["plan", "--observed", "-"], crate::CLAIM);
    assert!(output.status == 2 && output.stderr.contains("kubectl get composite"), "{output:?}");
}
