//! Without settings a command is unrestricted, and says so.

use crate::{CLAIM, File, NO_SETTINGS, run};

const OLD_LAYOUT: &str = "tests/behaviour/src/claims/old-layout.yaml";
const STRICT: &str = "examples/guardrails/settings.yaml";

#[test]
fn it_is_said_once_and_apart_from_the_output() {
    let claims = format!("{CLAIM}---\n{}", CLAIM.replace("wordcount", "other"));
    for arguments in [
        &["plan", "-"][..],
        &["plan", "-", "-o", "json"],
        &["render", "-"],
        &["plan", "--observed", OLD_LAYOUT],
    ] {
        let output = run(arguments, &claims);
        assert_eq!((output.status, &*output.stderr), (0, NO_SETTINGS), "{output:?}");
        assert!(!output.stdout.contains("unrestricted"), "{output:?}");
    }
}

#[test]
fn settings_in_an_export_are_used() {
    for command in [&["plan", "-"][..], &["render", "-"], &["plan", "--observed", OLD_LAYOUT]] {
        let output = run(&[command, &["--observed", STRICT]].concat(), CLAIM);
        let said = format!("{}{}", output.stdout, output.stderr);
        assert!(output.status == 1 && said.contains("not-allowed"), "{said}");
        assert!(!said.contains(NO_SETTINGS), "{said}");
    }
}

#[test]
fn a_composition_that_holds_its_settings_is_not_unrestricted() {
    let packaged = include_str!("../../examples/wordcount/composition.yaml");
    let own = File::new(&packaged.replace("settingsFrom: function-emr", "defaults: {}"));
    let output = run(&["plan", "-", "--composition", own.path()], CLAIM);
    assert_eq!((output.status, &*output.stderr), (1, ""), "{output:?}");
    assert!(output.stdout.contains("error[not-allowed]"), "{output:?}");
}
