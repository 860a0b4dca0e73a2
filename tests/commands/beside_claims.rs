//! What stands among the claims counts, as it would once `kubectl apply` has taken the file.

use std::fs::read_to_string;

use crate::{CLAIM, File, NO_SETTINGS, run};

const SETTINGS: &str = "examples/guardrails/settings.yaml";
const REFUSED: &str = "examples/guardrails/refused.yaml";

#[test]
fn settings_among_the_claims_are_used() {
    let [settings, claim] = [SETTINGS, REFUSED].map(|file| read_to_string(file).unwrap());
    for command in ["plan", "render"] {
        for (arguments, stdin) in [
            (&["-"][..], format!("{settings}---\n{claim}")),
            (&["-"], format!("{claim}---\n{settings}")),
            (&[SETTINGS, REFUSED], String::new()),
        ] {
            let output = run(&[&[command], arguments].concat(), stdin);
            let said = format!("{}{}", output.stdout, output.stderr);
            assert_eq!(output.status, 1, "{said}");
            assert!(said.contains("error[not-allowed]") && !said.contains("skipped"), "{said}");
        }
    }
}

#[test]
fn guardrails_under_a_wrong_name_block_and_another_functions_config_is_skipped() {
    let misnamed = read_to_string(SETTINGS).unwrap().replace("function-emr", "function-erm");
    let output = run(&["plan", "-"], format!("{CLAIM}---\n{misnamed}"));
    assert_eq!(output.status, 1, "{output:?}");
    assert!(output.stdout.contains("`function-emr` does not exist"), "{output:?}");

    let foreign = "{apiVersion: a/v1, kind: EnvironmentConfig, metadata: {name: a}, data: {b: c}}";
    let output = run(&["plan", "-"], format!("{CLAIM}---\n{foreign}"));
    let note = "note: <stdin>:15:1: skipped this EnvironmentConfig, which no Composition reads\n";
    assert_eq!((output.status, output.stderr), (0, format!("{note}{NO_SETTINGS}")));
}

#[test]
fn a_composition_among_the_claims_replaces_the_packaged_one_of_its_name() {
    let strict = read_to_string("examples/wordcount/composition.yaml").unwrap();
    let strict =
        File::new(&strict.replace("settingsFrom: function-emr", "guardrails: {allow: []}"));
    let output = run(&["plan", strict.path(), "-", "examples/bucket/claim.yaml"], CLAIM);
    assert_eq!((output.status, &*output.stderr), (1, NO_SETTINGS), "{output:?}");
    assert!(output.stdout.contains("error[not-allowed]"), "{output:?}");
    assert!(output.stdout.contains("2 claims, 1 blocked"), "{output:?}");
}
