//! `--context-files` and `--context-values`.

use function_emr_preview::Object;
use serde_json::{Value, json};

use super::{Flow, changes, has_note};
use crate::spark::assert_says;

/// One job, whose spec is at `load` in the context's key `acme.io/jobs`.
fn flow() -> Flow {
    let from = json!({"contextKey": "acme.io/jobs", "fieldPath": "load"});
    Flow::new(
        &[Value::Null, json!({"compose": "SparkJob", "name": "load", "specFrom": from})],
        &json!({}),
    )
}

fn arguments(flow: &Flow, flags: &[&str]) -> Value {
    let (status, plan) = flow.plan(flags);
    assert_eq!(status, 0, "{plan:#}");
    let driver = &plan["waves"][2]["changes"][0]["manifest"]["spec"]["forProvider"]["jobDriver"];
    driver["sparkSubmitJobDriver"]["entryPointArguments"].clone()
}

#[test]
fn pairs_are_split_as_crossplane_splits_them_and_a_value_wins_over_a_file() {
    let flow = flow();
    let yaml =
        flow.write("jobs.yaml", "load:\n  entryPoint: s3://sales-jobs/a.py\n  args: [file]\n");
    let files = format!("other={};acme.io/jobs={yaml};", flow.write("other.json", "[1]"));
    assert_eq!(arguments(&flow, &["--context-files", &files]), json!(["file"]));

    let value = r#"a=1;acme.io/jobs={"load": {"entryPoint": "s3://sales-jobs/a.py", "args": ["x=1,y\;z", "\"q\""]}}"#;
    let flags = ["--context-values", value, "--context-files", &files];
    assert_eq!(arguments(&flow, &flags), json!(["x=1,y;z", "\"q\""]));
}

#[test]
fn a_finding_is_placed_in_the_context_file_and_the_guardrails_apply() {
    let flow = flow();
    let file = flow.write("jobs.yaml", "other: 1\nload:\n  entryPoint: s3://hr-secrets/a.py\n");
    for command in ["plan", "render"] {
        let output = flow.run(command, &["--context-files", &format!("acme.io/jobs={file}")]);
        let finding =
            format!("error[not-allowed] context[acme.io/jobs].load.entryPoint at {file}:3:3");
        assert_says(&format!("{}{}", output.stdout, output.stderr), &[&finding]);
        assert_eq!(output.status, 1);
    }
}

#[test]
fn a_spec_that_the_context_lacks_gets_a_hint() {
    let (status, plan) = flow().plan(&["--context-values", "acme.io/jobs={}"]);
    assert_eq!((status, plan["findings"][0].text(&["check"])), (1, "missing-spec"));
    assert_eq!((changes(&plan).len(), &plan["steps"][0]["lacksSpec"]), (0, &json!(true)));
    assert!(has_note(&plan, "--context-files acme.io/jobs=FILE"), "{plan:#}");
}

#[test]
fn a_password_from_the_context_is_hidden_in_a_plan() {
    let spec = json!({"entryPoint": "s3://sales-jobs/a.py", "args": ["--password", "hunter2"]});
    let value = format!("acme.io/jobs={}", json!({"load": spec}));
    assert_eq!(
        arguments(&flow(), &["--context-values", &value]),
        json!(["--password", "[hidden]"])
    );
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place() {
    let flow = flow();
    let two = flow.write("two.yaml", "a: 1\n---\nb: 2\n");
    for (flag, value, message) in [
        ("--context-files", "jobs.json", "needs a key and `=`"),
        ("--context-files", "a=none.json", "cannot read `none.json`"),
        ("--context-files", "a=a.json,b=b.json", "pairs are separated by `;`"),
        (
            "--context-files",
            &format!("a={two}"),
            "two.yaml:3:1: the context key `a` takes one value",
        ),
        ("--context-values", r#"a={"b": "#, "<--context-values a>:"),
        ("--context-values", r#"a={"password": "x;hunter2"}"#, r"is written `\;`"),
    ] {
        let output = flow.run("render", &[flag, value]);
        assert_eq!((output.status, &*output.stdout), (2, ""), "{value}");
        assert_says(&output.stderr, &[message]);
        assert!(!output.stderr.contains("hunter2"), "{output:?}");
    }
}
