//! Bad input gets an error that names the field or the cause.

use serde_json::{Value, json};

use crate::{CLAIM, File, plan_of, run};

fn findings(plan: &Value) -> Value {
    let findings = plan["findings"].as_array().unwrap().iter();
    findings.map(|it| json!([it["place"]["line"], it["field"], it["message"]])).collect()
}

#[test]
fn unreadable_input_exits_with_2_and_prints_nothing_else() {
    let edited = |from, to| CLAIM.replace(from, to);
    let selector = "spec:\n  compositionSelector: {matchLabels: {a: b}}";
    let mut laughs = String::from("l0: &l0 [ha]\n");
    for level in 1..30 {
        laughs += &format!("l{level}: &l{level} [*l{0}, *l{0}, *l{0}]\n", level - 1);
    }
    for (input, message) in [
        (edited("eu-west-1\n", "eu: west\n"), "<stdin>:8:15: a colon inside a value"),
        (edited("    region", "\tregion"), "indent with spaces, not tabs"),
        (format!("{CLAIM}  eksOIDC: again"), "<stdin>:14:3: the key `eksOIDC` is repeated"),
        (format!("{CLAIM}---\n{{"), "<stdin>:15:1: this `{` is not closed"),
        (
            edited("EMRContainer", "EmrContainer"),
            "<stdin>:2:1: unknown kind `EmrContainer`; did you mean `EMRContainer`?",
        ),
        (edited("v1alpha1", "v1"), "has the apiVersion `awsblueprints.io/v1alpha1`"),
        (edited("spec:", selector), "<stdin>:7:3: this selects none of `"),
        ("{apiVersion: v1, kind: Pod}".into(), "found no claim or composite in `<stdin>`"),
        ("# nothing".into(), "`<stdin>` holds no object"),
        ("PK\u{3}\u{4}".into(), "control characters"),
        (laughs, "the limit is 32 MB"),
        (" ".repeat(33 << 20), "the limit is 32 MB"),
        ("[".repeat(100_000), "nested more than"),
    ] {
        for command in ["plan", "render"] {
            let output = run(&[command, "-"], &input);
            assert_eq!((output.status, &*output.stdout), (2, ""), "{message}");
            assert!(output.stderr.contains(message), "{message}: {output:?}");
        }
    }
}

#[test]
fn a_wrong_flag_or_file_exits_with_2() {
    let claim = "examples/wordcount/claim.yaml";
    let empty = File::new("");
    let misplaced = File::new("apiVersion: a/v1\nkind: EnvironmentConfig\nguardrails: {}");
    for (flags, message) in [
        (["--settings", "absent.yaml"], "cannot read `absent.yaml`: No such file"),
        (["--settings", empty.path()], "holds no object"),
        (["--observed", empty.path()], "holds no object"),
        (["--settings", claim], "expected the kind `EnvironmentConfig`, found `EMRContainer`"),
        (
            ["--settings", misplaced.path()],
            ":3:1: unknown field `guardrails`; settings go under `data`",
        ),
        (["--composition", claim], "expected the kind `Composition`"),
        (["--observed", "-"], "standard input can be read only once"),
        (["--function", "nowhere"], "`nowhere` is not an address"),
        (["--output", "xml"], "invalid value 'xml'"),
    ] {
        let output = run(&[&["plan", "-"], &flags[..]].concat(), CLAIM);
        assert_eq!((output.status, &*output.stdout), (2, ""), "{message}");
        assert!(output.stderr.contains(message), "{message}: {output:?}");
    }
}

#[test]
fn every_wrong_field_is_named_at_once_and_only_once() {
    let claim = CLAIM
        .replace("sparkEntryPoint:", "sparkEntrypoint:")
        .replace("namespace", "namepace")
        + "    run: \"2\"\n    sparkEntryPointArgs: [a, no]\n  suspend: true\n  awsAccountID: 012345678901\n";
    let (status, plan) = plan_of(&claim, &["--namespace", "analytics"]);
    let expected = json!([
        [5, "metadata.namepace", "unknown field `namepace`; did you mean `namespace`?"],
        [
            12,
            "spec.jobParams.sparkEntrypoint",
            "unknown field `sparkEntrypoint`; did you mean `sparkEntryPoint`?"
        ],
        [14, "spec.jobParams.run", "expected a whole number, found text; remove the quotes"],
        [
            15,
            "spec.jobParams.sparkEntryPointArgs[1]",
            "expected text, found a boolean; put it in quotes"
        ],
        [16, "spec.suspend", "unknown field `suspend`; did you mean `spec.jobParams.suspend`?"],
        [17, "spec.awsAccountID", "expected text, found a number; put it in quotes"],
    ]);
    assert_eq!((status, findings(&plan), &plan["waves"]), (1, expected, &json!([])));
}

#[test]
fn the_function_judges_what_the_schema_lets_through() {
    let claim = format!("{CLAIM}  permissionsBoundaryArn: none\n  acess: {{}}\n");
    let (status, plan) = plan_of(&claim, &[]);
    let checks: Vec<_> =
        plan["findings"].as_array().unwrap().iter().map(|it| &it["check"]).collect();
    assert_eq!((status, json!(checks)), (1, json!(["boundary", "unknown-field"])));
}

#[test]
fn a_finding_in_the_settings_has_its_place_in_their_file() {
    let settings = File::new(
        "apiVersion: apiextensions.crossplane.io/v1beta1\nkind: EnvironmentConfig\n\
         metadata: {name: function-emr}\ndata:\n  guardrails:\n    permissionsBoundaryArn: none\n",
    );
    let (status, plan) = plan_of(CLAIM, &["--settings", settings.path()]);
    let place = json!({"file": settings.path(), "line": 6, "column": 5});
    assert_eq!((status, &plan["findings"][0]["place"]), (1, &place), "{plan:#}");
}

#[test]
fn a_claim_without_a_namespace_needs_the_flag() {
    let claim = CLAIM.replace("  namespace: analytics\n", "");
    let output = run(&["plan", "-"], &claim);
    assert_eq!((output.status, output.stdout.contains("--namespace")), (1, true), "{output:?}");
    assert_eq!(run(&["plan", "-", "-n", "analytics"], &claim), run(&["plan", "-"], CLAIM));
}

#[test]
fn text_output_holds_neither_a_password_nor_a_claims_escape_codes() {
    let claim = format!("{CLAIM}    sparkSubmitParameters: --conf spark.db.password=hunter2\n");
    let output = run(&["plan", "-"], claim);
    assert!(
        output.stdout.contains("plain-password") && !output.stdout.contains("hunter2"),
        "{output:?}"
    );

    let output = run(&["plan", "-"], format!("{CLAIM}  \"\\e[2J\": 1\n"));
    assert!(output.stdout.contains(r"unknown field `\u{1b}[2J`"), "{output:?}");
}

#[test]
fn a_name_that_the_cluster_would_refuse_blocks() {
    for name in ["Wordcount", "word_count", "caf\u{e9}", "word-", &"w".repeat(64)] {
        let (status, plan) = plan_of(&CLAIM.replace("wordcount", name), &[]);
        assert_eq!((status, &plan["findings"][0]["field"]), (1, &json!("metadata.name")), "{name}");
    }
}
