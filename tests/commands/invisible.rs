//! Characters that show as nothing, or turn a line around, are spelt out.

use function_emr_preview::Object;
use serde_json::Value;

use crate::examples::observed;
use crate::{CLAIM, run};

const UNSEEN: [char; 4] = ['\u{202e}', '\u{200b}', '\u{a0}', '\u{e0041}'];
const JOB: &str = include_str!("../../examples/kafka/claim.yaml");
const SETTINGS: &str = "examples/kafka/settings.yaml";

#[test]
fn yaml_and_json_spell_them_and_read_back_the_same() {
    let text = format!("é{}\nz", String::from_iter(UNSEEN));
    let claim = JOB.replace("topic: clicks", &format!("topic: {}", Value::from(&*text)));
    let claim = claim.replace("      dependsOn: [topic]\n", "");
    let stage = observed("kafka", "running");
    let observed = stage.path();
    for command in [&["render"][..], &["plan", "-o", "yaml"], &["plan", "-o", "json"]] {
        let flags = ["-", "--settings", SETTINGS, "--observed", observed];
        let output = run(&[command, &flags].concat(), &claim);
        assert!(output.stdout.contains('é') && !output.stdout.contains(UNSEEN), "{output:?}");
        let mut read = match command.last() {
            Some(&"json") => serde_json::from_str(&output.stdout).unwrap(),
            _ => Value::from(output.documents()),
        };
        let is_found = std::cell::Cell::new(false);
        read.each_text(&|it| is_found.set(is_found.get() || *it == text));
        assert!(is_found.get(), "{output:?}");
    }
}

#[test]
fn text_notes_and_errors_spell_them() {
    for claim in [
        CLAIM.replace("wordcount", "a\u{202e}b"),
        format!("{CLAIM}  a\u{202e}b: 1\n"),
        format!("{CLAIM}---\n{{apiVersion: v1, kind: a\u{202e}b}}"),
        CLAIM.replace("v1alpha1", "a\u{202e}b"),
    ] {
        for command in ["plan", "render"] {
            let output = run(&[command, "-"], &claim);
            let said = output.stdout + &output.stderr;
            assert!(said.contains(r"a\u202eb") && !said.contains(UNSEEN), "{said}");
        }
    }
}
