//! No message holds a job's arguments.

#![cfg(test)]

use provider_emr_core::api::{self, Request};
use provider_emr_core::redact;
use serde_json::{Value, json};

fn request(fields: Value) -> Result<Request, String> {
    api::read("spec.forProvider", &fields)
}

#[test]
fn each_value_that_aws_quotes_is_hidden_and_the_rest_stays() {
    let nested = json!([{"classification": "export", "properties": {"KEY": "in-nested"}}]);
    let request = request(json!({
        "jobDriver": {"sparkSubmitJobDriver": {
            "entryPoint": "https://user:in-url@example.com/a.py",
            "entryPointArguments": ["--pin", "123", "two words", "pässwört"],
            "sparkSubmitParameters": "--conf a.password=in-line --conf b=1",
        }},
        "configurationOverrides": {"applicationConfiguration": [
            {"classification": "spark-env", "configurations": nested},
        ]},
        "jobTemplateParameters": {"Token": "in-template"},
    }));
    let request = request.unwrap();
    for (said, shown) in [
        ("Value '123' at 'x' failed on line 1234", "Value '[hidden]' at 'x' failed on line 1234"),
        ("Value '[--pin, 123, two words]' failed", "Value '[[hidden], [hidden], [hidden]]' failed"),
        ("Value '--conf a.password=in-line --conf b=1'", "Value '[hidden]'"),
        (
            "bad: in-line, in-nested, in-template, pässwört",
            "bad: [hidden], [hidden], [hidden], [hidden]",
        ),
        ("cannot get https://user:in-url@example.com/a.py", "cannot get [hidden]"),
        ("it was given pässwö...", "it was given [hidden]"),
        ("123 executors are too many", "123 executors are too many"),
        ("one\n\u{1b}[2J  two", "one [2J two"),
    ] {
        assert_eq!(redact(said, &request), shown);
    }
}

#[test]
fn a_long_message_is_cut_only_after_its_secrets_are_hidden() {
    let request = request(json!({"jobTemplateParameters": {"Token": "hunter2hunter2"}})).unwrap();
    let shown = redact(&format!("{} hunter2hunter2", "é".repeat(1016)), &request);
    assert_eq!(shown, format!("{} [hidden", "é".repeat(1016)));
}

#[test]
fn a_malformed_request_is_told_by_its_field_and_not_by_its_value() {
    let place =
        "spec.forProvider.configurationOverrides.applicationConfiguration[0].configurations[0]";
    for (nested, problem) in [
        (
            json!({"classification": "a", "properties": {"pin": 4711}}),
            ".properties.pin` must be a string",
        ),
        (
            json!({"classification": "a", "properties": "x, expected hunter2"}),
            ".properties` must be a map",
        ),
        (json!({"properties": {}}), "` has a missing field `classification`"),
        (
            json!({"classification": "a", "Properties": {}}),
            ".Properties` is not a field; write one of `classification`, `properties`, `configurations`",
        ),
    ] {
        let list = json!([{"classification": "spark-env", "configurations": [nested]}]);
        let read = request(json!({"configurationOverrides": {"applicationConfiguration": list}}));
        assert_eq!(read.unwrap_err(), format!("`{place}{problem}"));
    }
}
