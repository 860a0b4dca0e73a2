//! Two objects of which a cluster can hold only one are refused, with both places.

use std::fs::read_to_string;

use crate::examples::observed;
use crate::{CLAIM, File, run};

const LENIENT: &str = "examples/data-access/settings.yaml";
const STRICT: &str = "examples/guardrails/settings.yaml";
const REFUSED: &str = "examples/guardrails/refused.yaml";
const ONBOARDING: &str = include_str!("../../examples/virtual-cluster/claim.yaml");

#[track_caller]
fn assert_refused(arguments: &[&str], stdin: &str, places: [&str; 2]) {
    let output = run(arguments, stdin);
    assert_eq!((output.status, &*output.stdout), (2, ""), "{output:?}");
    assert!(places.iter().all(|place| output.stderr.contains(place)), "{output:?}");
}

#[test]
fn a_second_environment_config_of_one_name_is_refused() {
    let places = [LENIENT, STRICT].map(|file| format!("{file}:5:3"));
    for arguments in [
        &["plan", REFUSED, "--settings", LENIENT, "--settings", STRICT][..],
        &["render", REFUSED, "--settings", LENIENT, "--settings", STRICT],
        &["plan", REFUSED, STRICT, "--settings", LENIENT],
        &["plan", REFUSED, "--observed", LENIENT, "--observed", STRICT],
        &["plan", "--observed", LENIENT, "--observed", STRICT],
        &["rbac", LENIENT, STRICT],
        &["rbac", "examples/kafka/composition.yaml", "--settings", LENIENT, "--settings", STRICT],
    ] {
        assert_refused(arguments, "", [&places[0], &places[1]]);
    }
}

#[test]
fn a_copy_of_the_settings_loses_nothing_and_is_taken() {
    let once = run(&["plan", REFUSED, "--settings", STRICT], "");
    assert_eq!(run(&["plan", REFUSED, STRICT, "--settings", STRICT], ""), once);
    assert_eq!(run(&["rbac", STRICT, STRICT], ""), run(&["rbac", STRICT], ""));
}

#[test]
fn a_second_composition_of_one_name_is_refused() {
    let first = "examples/kafka/composition.yaml";
    let second = read_to_string(first).unwrap();
    let second = File::new(&second.replace("settingsFrom: function-emr", "finishedRuns: Keep"));
    for arguments in [
        &["plan", "-", "--composition", first, "--composition", second.path()][..],
        &["plan", "-", second.path(), "--composition", first],
        &["rbac", first, second.path(), "--settings", STRICT],
    ] {
        assert_refused(arguments, CLAIM, [first, second.path()]);
    }
}

#[test]
fn two_claims_of_one_kind_namespace_and_name_are_refused() {
    let homeless = CLAIM.replace("  namespace: analytics\n", "");
    for command in ["plan", "render"] {
        for second in [CLAIM, &homeless] {
            let both = format!("{CLAIM}---\n{second}");
            let places = ["<stdin>:18:3: ", "<stdin>:4:3"];
            assert_refused(&[command, "-", "-n", "analytics"], &both, places);
        }
    }
}

#[test]
fn claims_that_a_cluster_can_tell_apart_are_taken() {
    let generated = CLAIM.replace("name: wordcount", "generateName: wordcount-");
    let bucket = "{apiVersion: awsblueprints.io/v1alpha1, kind: ObjectStorage, metadata: \
                  {name: wordcount, namespace: analytics}, spec: {resourceConfig: {region: eu-west-1}}}\n";
    let all = [CLAIM, &CLAIM.replace("analytics", "sales"), bucket, &generated, &generated];
    let output = run(&["plan", "-"], all.join("---\n"));
    assert!(output.stdout.contains("5 claims, 0 blocked"), "{output:?}");
}

#[test]
fn two_virtual_clusters_for_one_namespace_are_refused() {
    let second = ONBOARDING.replace("name: emr", "name: second");
    let arn = "arn:aws:eks:eu-west-1:111122223333:cluster/data-platform";
    let stage = observed("virtual-cluster", "ready");
    let ready = stage.path();
    for command in ["plan", "render"] {
        for second in [&second, &second.replace("data-platform", arn)] {
            let both = format!("{ONBOARDING}---\n{second}");
            assert_refused(&[command, "-"], &both, ["<stdin>:22:3: ", "<stdin>:5:3"]);
        }
        assert_refused(&[command, "-", "--observed", ready], &second, ["<stdin>:5:3: ", ready]);
    }
    assert_eq!(run(&["plan", "-", "--observed", ready], ONBOARDING).status, 0);

    let account = "providerConfigName: other\n    region:";
    for (from, to) in [("analytics", "sales"), ("data-platform", "other"), ("region:", account)] {
        let output = run(&["plan", "-"], format!("{ONBOARDING}---\n{}", second.replace(from, to)));
        assert_eq!(output.status, 0, "{output:?}");
    }
}
