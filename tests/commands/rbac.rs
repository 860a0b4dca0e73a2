//! `function-emr rbac`.

use crate::run;

const SETTINGS: &str = "examples/kafka/settings.yaml";
const COMPOSITION: &str = "examples/kafka/composition.yaml";

#[test]
fn a_composition_with_its_settings_gives_one_cluster_role() {
    let output = run(&["rbac", COMPOSITION, "--settings", SETTINGS], "");
    assert_eq!((output.status, &*output.stderr), (0, ""));
    let verbs = ["get", "list", "watch", "create", "update", "patch", "delete"];
    let expected = serde_json::json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "ClusterRole",
        "metadata": {"name": "function-emr-provider-kubernetes"},
        "rules": [
            {"apiGroups": [""], "resources": ["configmaps"], "verbs": verbs},
            {"apiGroups": ["kafka.strimzi.io"], "resources": ["kafkatopics"], "verbs": verbs},
        ],
    });
    assert_eq!(output.documents(), [expected]);
}

/// The output is piped to `kubectl apply`, so a failure must print nothing there.
#[test]
fn a_failure_names_its_place_and_prints_no_role() {
    let settings = std::fs::read_to_string(SETTINGS).unwrap();
    let wild = settings.replace("kind: ConfigMap", "kind: '*'");
    for (arguments, stdin, status, words) in [
        (&["rbac", "-"][..], &*wild, 1, "kinds[1].kind at <stdin>:20:"),
        (&["rbac", COMPOSITION], "", 2, "give it with --settings"),
        (&["rbac", "-"], "", 2, "holds no object"),
        (&["rbac", "-", "--settings", "-"], &settings, 2, "given twice"),
    ] {
        let output = run(arguments, stdin);
        assert_eq!((output.status, &*output.stdout), (status, ""), "{output:?}");
        assert!(output.stderr.contains(words), "{output:?}");
    }
}

#[test]
fn unknown_and_mistyped_settings_are_findings() {
    let settings = std::fs::read_to_string(SETTINGS).unwrap();
    let head = settings.split_once("\ndata:").unwrap().0;
    let place = format!("at <stdin>:{}:", head.lines().count() + 1);
    for data in ["{guardrail: {}}", "{guardrails: {allow: 3}}", "{finishedRuns: Never}", "3"] {
        let output = run(&["rbac", "-"], format!("{head}\ndata: {data}\n"));
        assert_eq!((output.status, &*output.stdout), (1, ""), "{output:?}");
        assert!(output.stderr.starts_with("error[settings] settings"), "{output:?}");
        assert_eq!(output.stderr.matches(&place).count(), 1, "{output:?}");
    }
}

#[test]
fn every_mistake_in_the_settings_is_told_at_once() {
    let settings = std::fs::read_to_string(SETTINGS).unwrap();
    let head = settings.split_once("\ndata:").unwrap().0;
    let output =
        run(&["rbac", "-"], format!("{head}\ndata: {{zone: 1, guardrails: {{allow: 3}}}}\n"));
    assert_eq!(
        (output.status, output.stderr.matches("error[settings]").count()),
        (1, 2),
        "{output:?}"
    );
}

#[test]
fn the_findings_of_every_step_are_printed_together() {
    let composition = "\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: own}
spec:
  pipeline:
  - {step: a, functionRef: {name: function-emr}, input: {compose: JobRun, guardrail: {}}}
  - {step: b, functionRef: {name: function-emr}, input: {compose: IRSA, guardrails: {rolePath: a b}}}
";
    let output = run(&["rbac", "-"], composition);
    assert_eq!((output.status, &*output.stdout), (1, ""), "{output:?}");
    for place in ["at <stdin>:6:", "at <stdin>:7:"] {
        assert!(output.stderr.contains(place), "{output:?}");
    }
}
