//! A plan shows what tighter settings would take away.

use serde_json::{Value, json};

use crate::{File, Output, run};

const SETTINGS: &str = include_str!("../../examples/data-access/settings.yaml");
const CLAIM: &str = "examples/data-access/claim.yaml";
const COMPOSITE: &str = "examples/data-access/composite.yaml";
const RUNNING: &str = "examples/data-access/observed/running.yaml";
const HEADING: &str = "Revoked, since the allow-list no longer covers it\n";
const LOSSES: [&str; 2] =
    ["listing the names beside `s3://finance-rates/daily`", "reading `s3://finance-rates/daily`"];

fn plan(settings: &str, arguments: &[&str]) -> Output {
    let settings = File::new(settings);
    run(&[&["plan", "--settings", settings.path(), "--observed", RUNNING], arguments].concat(), "")
}

fn tightened() -> String {
    SETTINGS.replace("s3://finance-rates/", "s3://finance-other/")
}

#[test]
fn a_held_claim_lists_what_it_loses() {
    let output = plan(&tightened(), &[CLAIM]);
    assert_eq!(output.status, 1);
    assert!(
        output.stdout.contains(&format!("{HEADING}  {}\n", LOSSES.join("\n  "))),
        "{}",
        output.stdout
    );
    assert!(output.stdout.contains("Blocked: 1 to change, 2 to revoke"), "{}", output.stdout);
}

#[test]
fn a_whole_cluster_lists_it_under_each_claim() {
    let text = plan(&tightened(), &["--observed", COMPOSITE]).stdout;
    let section = format!("{HEADING}  sales/daily-revenue\n    {}\n", LOSSES.join("\n    "));
    for part in ["  2 to revoke  blocked", &section, "1 blocked, 1 losing access:"] {
        assert!(text.contains(part), "{part}: {text}");
    }
}

#[test]
fn json_has_it_and_settings_that_take_nothing_show_nothing() {
    let without_allow = SETTINGS.split_once("  guardrails:").unwrap().0;
    for (settings, expected) in
        [(&*tightened(), json!(LOSSES)), (SETTINGS, json!([])), (without_allow, json!([]))]
    {
        for claim in [&[CLAIM][..], &["--observed", COMPOSITE]] {
            let output = plan(settings, &[claim, &["-o", "json"]].concat());
            let data: Value = serde_json::from_str(&output.stdout).unwrap();
            assert_eq!(data["plans"][0]["revoked"], expected, "{settings}");
            assert_eq!(plan(settings, claim).stdout.contains(HEADING), expected != json!([]));
        }
    }
}
