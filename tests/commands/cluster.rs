//! What a cluster's plan says.

use crate::examples::observed;
use crate::{File, plan_of, run};

const CLAIM: &str = include_str!("../../examples/cluster-hive/claim.yaml");
const SETTINGS: &str = "examples/cluster-hive/settings.yaml";
const PASSWORD: &str = "hunter2-Zq";

/// The plan's text, with each run of white space as one space.
fn text(claim: &str, flags: &[&str]) -> String {
    let output = run(&[&["plan", "-", "--settings", SETTINGS], flags].concat(), claim);
    assert_eq!(output.status, 0, "{output:?}");
    output.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not next in {text}")).1
    });
}

#[test]
fn it_shows_the_shape_the_steps_and_each_roles_grants() {
    let text = text(CLAIM, &[]);
    let parts = [
        "+ create cluster-1",
        "release: emr-7.14.0 applications: Hadoop, Hive, Tez",
        "core: 3 On-Demand r6i.2xlarge task `spot`: 2 Spot r6i.2xlarge",
        "once cluster-1 is Ready > submit step-1-create-tables",
        "runs: hive-script … s3://sales-jobs/tables.hql on: <cluster ID from AWS>",
        "> submit step-1-load-orders",
        "Grants to the instance role",
        "s3://sales-jobs/tables.hql",
        "Grants to the service role",
        "secret:sales/metastore",
        "14 to create, 2 to submit.",
    ];
    assert_in_order(&text, &parts);
}

#[test]
fn no_made_up_id_is_left_unmarked() {
    let (_, plan) = plan_of(CLAIM, &["--settings", SETTINGS]);
    assert!(!plan.to_string().to_lowercase().contains("standin"), "{plan:#}");
    assert_eq!(plan["status"]["steps"][1]["id"], "<step ID from AWS>");
}

#[test]
fn an_edit_shows_its_properties_and_what_is_frozen_out() {
    assert_in_order(
        &text(CLAIM, &["--observed", observed("cluster-hive", "ready").path()]),
        &["Plan: no changes"],
    );
    let claim = CLAIM.replace("count: 2", "count: 6").replace("emr-7.14.0", "emr-7.15.0");
    let text = text(&claim, &["--observed", observed("cluster-hive", "ready").path()]);
    let parts = [
        "~ change cluster-1",
        "Cluster.Instances.TaskInstanceGroups[spot].InstanceCount - 2 + 6",
        "warning[cluster-edited] spec.release",
        "1 to change",
        "The edits to `spec.release` cannot be applied in place.",
    ];
    assert_in_order(&text, &parts);
    assert!(!text.contains("ReleaseLabel"), "{text}");
}

#[test]
fn a_replacement_shows_its_order() {
    let parts = [
        "+ create cluster-2",
        "once cluster-2 is Ready > submit step-2-create-tables",
        "- delete cluster-1",
        "ends: j-STANDIN000001",
        "- retire step-1-create-tables",
    ];
    let claim = CLAIM.replace("CANCEL_AND_WAIT\n", "CANCEL_AND_WAIT\n      everyLaunch: true\n");
    let protected = format!("{claim}  launch: 2\n");
    let held = [
        "Held back cluster-2",
        "is still protected from ending",
        "warning[cluster-protected]",
        "Plan: no changes",
    ];
    assert_in_order(
        &text(&protected, &["--observed", observed("cluster-hive", "ready").path()]),
        &held,
    );
    let text = text(
        &format!("{protected}  terminationProtection: false\n"),
        &["--observed", observed("cluster-hive", "ready").path()],
    );
    assert_in_order(&text, &parts);
    assert!(!text.contains("step-2-load-orders"), "{text}");
}

#[test]
fn no_password_is_shown() {
    let claim = CLAIM
        .replace("ConnectionUserName: hive", &format!("ConnectionPassword: {PASSWORD}"))
        .replace("--args,", &format!("--args, {PASSWORD},"));
    assert!(!text(&claim, &[]).contains(PASSWORD));
    let one_string = claim.replace("[hive-script,", &format!("[\"DB={PASSWORD} load\","));
    let refused = run(&["plan", "-", "--settings", SETTINGS], &one_string).stdout;
    assert!(refused.contains("step-invalid") && !refused.contains(PASSWORD), "{refused}");

    // A Stack that the provider has not tried yet takes any edit.
    let stage = observed("cluster-hive", "wave-4");
    let observed = stage.path();
    let rendered = run(&["render", "-", "--settings", SETTINGS, "--observed", observed], &claim);
    let stack = rendered.documents().into_iter().find(|it| it["kind"] == "Stack").unwrap();
    let untried = File::new(&stack.to_string());
    let flags = ["--observed", observed, "--observed", untried.path()];
    let text = text(&claim.replace(PASSWORD, &format!("{PASSWORD}2")), &flags);
    assert_in_order(&text, &["~ change cluster-1", "Cluster.Configurations"]);
    assert!(!text.contains(PASSWORD), "{text}");
}

#[test]
fn a_name_from_elsewhere_gets_what_to_write_and_never_a_field_that_means_something_else() {
    let claim = "
apiVersion: emr.crossplane.io/v1alpha1
kind: EMRCluster
metadata: {name: orders, namespace: sales}
spec:
  resourceConfig: {region: eu-west-1}
  release: emr-7.14.0
  os_release_label: '2023.6.20241031.0'
  keep_job_flow_alive_when_no_steps: false
  logEncryptionKmsKeyId: a
  securityGroups: {additional_master_security_groups: [a], extraCore: [a], task: a}
  primary: {instanceTypes: [{instanceType: m6i.xlarge, bidPrice: '1'}]}
  core: {instanceTypes: [{instanceType: m6i.xlarge}], autoscaling_policy: {}}
  steps: [{name: a, args: [a], actionOnFailure: TERMINATE_CLUSTER}]
";
    let (_, plan) = plan_of(claim, &["--settings", SETTINGS]);
    for (field, words) in [
        ("spec.os_release_label", "did you mean `osRelease`?"),
        ("spec.keep_job_flow_alive_when_no_steps", "write `idleTimeoutSeconds`"),
        ("spec.logEncryptionKmsKeyId", "the fields here are"),
        ("spec.securityGroups.additional_master_security_groups", "write `additionalPrimary`"),
        ("spec.securityGroups.extraCore", "the fields here are"),
        ("spec.securityGroups.task", "write `core`"),
        ("spec.primary.instanceTypes[0].bidPrice", "write `bidPercent`"),
        ("spec.core.autoscaling_policy", "write `spec.managedScaling`"),
        ("spec.steps[0].actionOnFailure", "would destroy HDFS"),
        ("spec.subnetIds", "default VPC"),
    ] {
        let findings = plan["findings"].as_array().unwrap();
        let found = findings.iter().find(|finding| finding["field"] == field);
        let message = found.and_then(|finding| finding["message"].as_str()).unwrap_or_default();
        assert!(message.contains(words), "{field}: {message}");
    }
}
