//! `plan --observed` without a claim.

use function_emr_core::yaml;
use serde_json::{Value, json};

use crate::{File, run};

const RUNNING: &str = include_str!("../behaviour/src/claims/old-layout.yaml");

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
data: {guardrails: {unrestricted: true}}
";

const PREVIEW: &str = "\
finance/refunds  EMRContainer  4 to create, 1 to submit  its job would start  warnings: fallback-release
sales/orders     EMRContainer  2 to change, 1 to retire

Claims whose job would start
  finance/refunds
  A run of each would start, and none is known to be stuck. If a job is not wanted, delete its claim
  before you install the package.

Left alone
  1  dynamodb-read

2 claims, 0 stuck, 0 blocked: 4 to create, 2 to change, 0 to delete, 1 to submit, 1 to retire.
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
fn a_plan_that_waits_for_a_kind_with_no_model_is_marked() {
    let mut export = yaml::documents(RUNNING).unwrap().remove(0);
    let mut items = export["items"].as_array_mut().unwrap().iter_mut();
    let irsa = items.find(|it| it["kind"] == "XIRSA").unwrap();
    irsa["spec"]["compositionRef"]["name"] = json!("theirs");
    irsa["spec"].as_object_mut().unwrap().remove("compositionSelector");
    irsa["status"]["conditions"] = json!([{"type": "Ready", "status": "False"}]);
    let output = run(&["plan", "--observed", "-"], export.to_string()).stdout;
    assert!(output.contains("  cut short by: XIRSA\n"), "{output}");
    assert!(output.contains("0 blocked, 1 cut short:"), "{output}");
}

#[test]
fn the_details_reach_into_nested_composites() {
    let output = preview(&["--details"]).stdout;
    assert!(output.contains("~ change  irsa-role-only/iam-role") && output.ends_with(PREVIEW));
}

#[test]
fn a_script_can_find_the_composites_whose_job_would_start() {
    let data: Value = serde_json::from_str(&preview(&["-o", "json"]).stdout).unwrap();
    let plans = data["plans"].as_array().unwrap().iter();
    let starting = plans.filter(|it| it["startsJob"] == true).map(|it| &it["composite"]);
    assert_eq!(Vec::from_iter(starting), ["refunds-b4n8q"]);
    assert_eq!(data["leftAlone"], json!({"dynamodb-read": 1}));
}

#[test]
fn settings_that_would_hold_a_claim_show_on_its_line_and_in_the_exit_status() {
    let settings = File::new(
        "{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, \
          metadata: {name: function-emr}, data: \
          {guardrails: {unrestricted: true, requiredTags: [{key: team}]}}}",
    );
    let output = preview(&["--settings", settings.path()]);
    let line = "finance/refunds  EMRContainer  no changes  its job would start  blocked: required-tag spec.resourceConfig.tags\n";
    assert!(output.status == 1 && output.stdout.starts_with(line), "{output:?}");
}

/// The preview of the running claim's export, after `edit` has seen each object.
fn preview_edited(edit: impl Fn(&mut Value), flags: &[&str]) -> crate::Output {
    let mut export = yaml::documents(RUNNING).unwrap().remove(0);
    let objects = export["items"].as_array_mut().unwrap();
    objects.iter_mut().for_each(edit);
    objects.retain(|object| !object.is_null());
    run(&[&["plan", "--observed", "-"], flags].concat(), export.to_string())
}

#[test]
fn a_job_run_that_aws_has_not_accepted_yet_counts_as_a_submission() {
    let unsubmit = |object: &mut Value| {
        if object["kind"] == "JobRun" {
            object["metadata"]["annotations"] =
                json!({"crossplane.io/composition-resource-name": "job-run"});
            object["status"] = json!({});
        }
    };
    let output = preview_edited(unsubmit, &[]).stdout;
    assert!(output.contains("job would start") && output.contains("1 to submit."), "{output}");
}

#[test]
fn a_stuck_claim_waits_until_it_sets_its_run() {
    let stuck = |run: Option<u32>, flags: &[&str]| {
        let edit = |object: &mut Value| match object["kind"].as_str() {
            Some("XEMRContainer") => {
                object["status"] = json!({"conditions": [{"type": "Synced", "status": "False"}]});
                object["spec"]["resourceRefs"].as_array_mut().unwrap().truncate(1);
                run.inspect(|run| object["spec"]["jobParams"]["run"] = json!(run));
            }
            Some("Bucket") => {}
            _ => *object = Value::Null,
        };
        preview_edited(edit, flags).stdout
    };
    let text = stuck(None, &[]);
    for part in ["stuck: its job waits", "which wait\n  sales/orders\n", "1 stuck", "0 to submit"] {
        assert!(text.contains(part) && !text.contains("would start"), "{part}: {text}");
    }
    for (run, expected) in
        [(None, json!([true, false, "Suspended"])), (Some(1), json!([false, true, "Succeeded"]))]
    {
        let data: Value = serde_json::from_str(&stuck(run, &["-o", "json"])).unwrap();
        let plan = &data["plans"][0];
        assert_eq!(json!([plan["stuck"], plan["startsJob"], plan["status"]["phase"]]), expected);
    }
}

#[test]
fn what_a_deleted_nested_composite_holds_is_deleted_too() {
    let delete = |object: &mut Value| {
        if object["kind"] == "XIRSA" {
            object["metadata"]["deletionTimestamp"] = json!("2026-01-01T00:00:00Z");
        }
    };
    let output = preview_edited(delete, &["--details"]).stdout;
    assert!(output.contains("- delete  irsa-role-only/iam-role"), "{output}");
}

#[test]
fn an_incomplete_export_fails_and_is_counted() {
    let output =
        preview_edited(|object| drop((object["kind"] == "Bucket").then(|| object.take())), &[]);
    assert!(output.status == 1 && output.stdout.contains("1 incomplete"), "{output:?}");
}

#[test]
fn another_functions_environment_config_is_not_the_settings() {
    let other = OTHERS.replace("{name: function-emr}", "{name: network}");
    let output = run(&["plan", "--observed", "-"], format!("{RUNNING}---\n{other}"));
    assert!(output.status == 0 && output.stdout.starts_with(PREVIEW), "{output:?}");
}

#[test]
fn a_policy_is_planned_for_a_role_that_someone_else_made() {
    let policy = "{apiVersion: awsblueprints.io/v1alpha1, kind: XIAMPolicy, metadata: {name: out}, spec: {\
        compositionRef: {name: write-s3.iampolicy.awsblueprints.io}, resourceConfig: {region: eu-west-1}, \
        resourceArn: 'arn:aws:s3:::sales/out', roleName: loader}}";
    let output = run(&["plan", "-"], policy);
    assert!(output.stdout.ends_with("Plan: 2 to create.\n"), "{output:?}");
}

#[test]
fn an_export_without_composites_is_an_error() {
    let output = run(&["plan", "--observed", "-"], crate::CLAIM);
    assert!(output.status == 2 && output.stderr.contains("kubectl get composite"), "{output:?}");
}
