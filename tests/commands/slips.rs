//! Slips that leave a file valid YAML, and so are found by the schema or by the function.

use std::fs::read_to_string;

use serde_json::{Value, json};

use crate::{File, plan_of, run};

const SETTINGS: &str = "examples/smallest/settings.yaml";

fn errors(plan: &Value) -> Value {
    let errors = plan["findings"].as_array().unwrap().iter().filter(|it| it["level"] == "Block");
    errors.map(|it| json!([it["place"]["line"], it["message"]])).collect()
}

#[test]
fn a_slip_that_changes_a_claims_shape_is_placed_on_its_line() {
    let colon = "expected a map, found text; put a colon and a space after each key";
    let run_on = |key| format!("unknown field `{key}`; put a colon and a space after `primary`");
    let top = "`spec` belongs at the top of the object; remove the spaces before it";
    let property = "unknown field `spark.sql.catalog.lake.s3.sse.key`; it is a Spark property; indent it under `sparkConf`";
    let dash = |found| format!("expected a list, found {found}; start each entry with `- `");
    for (example, right, typed, line, message) in [
        ("smallest", "entryPoint: ", "entryPoint ", 8, colon),
        ("smallest", "entryPoint: ", "entryPoint:", 8, colon),
        ("smallest", "spec:\n", "  spec:\n  ", 7, top),
        ("cluster", "primary: {", "primary {", 14, &run_on("primary {instanceType")),
        ("cluster", "primary: {", "primary:{", 14, &run_on("primary:{instanceType")),
        ("cluster", "- name: load", "  name: load", 17, &dash("a map")),
        (
            "streaming",
            "    write: [s3",
            "  write: [s3",
            18,
            "unknown field `write`; did you mean `spec.access.write`?",
        ),
        (
            "iceberg",
            "    spark.sql.catalog.lake.s3.sse.key",
            "  spark.sql.catalog.lake.s3.sse.key",
            19,
            property,
        ),
        ("iceberg", "- arn:", "arn:", 26, &dash("text")),
    ] {
        let claim = read_to_string(format!("examples/{example}/claim.yaml")).unwrap();
        let settings = format!("examples/{example}/settings.yaml");
        let (status, plan) = plan_of(&claim.replace(right, typed), &["--settings", &settings]);
        assert_eq!((status, errors(&plan)), (1, json!([[line, message]])), "{typed}");
    }
}

#[test]
fn settings_under_a_wrong_name_are_told_the_right_one_at_their_name() {
    let claim = read_to_string("examples/smallest/claim.yaml").unwrap();
    let named = |name| read_to_string(SETTINGS).unwrap().replace("name: function-emr", name);
    let other = "{apiVersion: a/v1, kind: EnvironmentConfig, metadata: {name: network}}\n---\n";
    let message = "the EnvironmentConfig `function-emr` does not exist, and nothing reads this one; \
                   write `name: function-emr` here if these are the function's settings";
    for (text, line) in
        [(named("name: emr"), 5), (other.to_owned() + &named("name: function-erm"), 7)]
    {
        let settings = File::new(&text);
        let (status, plan) = plan_of(&claim, &["--settings", settings.path()]);
        assert_eq!((status, errors(&plan)), (1, json!([[line, message]])));
        assert_eq!(plan["findings"][0]["place"]["file"], settings.path());
    }
}

#[test]
fn settings_that_are_checked_alone_are_told_of_a_wrong_name_or_indent() {
    let check = |right: &str, typed: &str| {
        let settings = File::new(&read_to_string(SETTINGS).unwrap().replace(right, typed));
        let output = run(&["plan", "--settings", settings.path(), "--fail-on=warn"], "");
        assert_eq!(output.status, 1, "{typed}");
        output.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    for (right, typed, said) in [
        ("name: function-emr", "name: emr", ":5:3 no Composition that is given or packaged reads"),
        ("  guardrails:\n    allow:", "  guardrails: {}\n  allow:", "belongs under `guardrails`"),
        ("  guardrails:", "    guardrails:", "belongs directly under `data`"),
        ("- namespaces", "  namespaces", "start each entry with `- `"),
    ] {
        let printed = check(right, typed);
        assert!(printed.contains(said), "{printed}");
    }
}

#[test]
fn a_forgotten_namespace_is_the_only_error() {
    let claim =
        read_to_string("examples/smallest/claim.yaml").unwrap().replace("  namespace: sales\n", "");
    let (_, plan) = plan_of(&claim, &["--settings", SETTINGS]);
    let fields: Vec<_> =
        plan["findings"].as_array().unwrap().iter().map(|it| &it["field"]).collect();
    assert_eq!(fields, ["metadata.namespace"]);
}

#[test]
fn an_entry_that_is_indented_too_far_is_told_so() {
    let claim = read_to_string("examples/smallest/claim.yaml").unwrap()
        + "  access:\n    read:\n    - s3://sales-jobs/a/\n      - s3://sales-jobs/b/\n";
    let (_, plan) = plan_of(&claim, &["--settings", SETTINGS]);
    assert!(errors(&plan)[0][1].as_str().unwrap().ends_with("indented like the others"), "{plan}");
}
