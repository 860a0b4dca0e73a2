//! A StartJobRun request in place of a claim.

use function_emr_preview::Object;
use function_emr_web::Draft;
use serde_json::{Value, json};

use crate::{draft, outcome, view};

const REQUEST: &str = r#"{
  "name": "Report",
  "virtualClusterId": "p8d2f6h0j4l7n1s5u9w3a6c0e",
  "jobDriver": {"sparkSubmitJobDriver": {"entryPoint": "s3://sales-jobs/report.py"}}
}"#;

fn pasted(claim: &str) -> Value {
    outcome(&Draft { claim: claim.into(), ..draft("smallest", &[]) })
}

#[test]
fn a_request_becomes_a_claim_that_its_entries_admit() {
    let conversion = &pasted(REQUEST)["conversion"];
    let notes = conversion.list(&["notes"]);
    assert!(notes.contains(&json!("request:2:3: renamed `Report` to `report`")), "{notes:?}");

    let smallest = draft("smallest", &[]);
    let settings = smallest.settings.clone() + conversion.text(&["allow"]);
    let view = view(&Draft { claim: conversion.text(&["claim"]).into(), settings, ..smallest });
    assert_eq!([&view["claim"]["kind"], &view["claim"]["name"]], ["SparkJob", "sales/report"]);
    assert_eq!(view["findings"], json!([]));
}

#[test]
fn a_request_that_cannot_be_converted_is_a_fault_in_the_editor() {
    let fault = &pasted(&REQUEST.replace(r#""Report""#, "[1]"))["fault"];
    let place = json!({"file": "claim", "line": 2, "column": 3});
    assert_eq!(*fault, json!({"place": place, "message": "`name` must be text"}));

    let fault = &pasted(&format!("{REQUEST}{}", " ".repeat(256 << 10)))["fault"];
    assert!(fault.text(&["message"]).contains("256 KB"), "{fault}");
}

#[test]
fn a_claim_with_a_field_of_a_request_is_no_request() {
    let claim = draft("smallest", &[]).claim + "virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e\n";
    assert_eq!(pasted(&claim)["view"]["claim"]["name"], "sales/report");
}

#[test]
fn a_request_may_have_a_claims_words_in_its_values() {
    let request = REQUEST.replace(r#".py""#, r#".py", "entryPointArguments": ["--apiVersion"]"#);
    assert!(pasted(&request)["conversion"].text(&["claim"]).contains("--apiVersion"));
}
