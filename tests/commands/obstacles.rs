//! What a plan says when the observed objects are not at rest.

use function_emr_core::yaml;
use function_emr_preview::Object;
use serde_json::{Value, json};

use crate::{File, plan_of, run};

const JOB: &str = include_str!("../../examples/data-access/claim.yaml");
const RUNNING: &str = include_str!("../../examples/data-access/observed/running.yaml");
const SETTINGS: &str = "examples/data-access/settings.yaml";
const PAUSED: &str = "crossplane.io/paused";

/// The plan for `claim`, once `edit` has seen each object of the running job.
fn plan_seeing(claim: &str, edit: impl Fn(&mut Value)) -> Value {
    let mut objects = yaml::documents(RUNNING).unwrap();
    let name = objects[0].text(&["metadata", "labels", "crossplane.io/composite"]);
    let composite = json!({"apiVersion": "awsblueprints.io/v1alpha1", "kind": "XEMRContainer", "metadata": {"name": name}});
    objects.push(composite);
    objects.iter_mut().for_each(edit);
    let observed =
        File::new(&json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string());
    plan_of(claim, &["--settings", SETTINGS, "--observed", observed.path()]).1
}

#[test]
fn what_the_plan_wishes_away_gets_a_note() {
    type Edit = fn(&mut Value);
    let deleted: Edit = |it| it["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    let cases: [(&str, Edit, &str); 5] = [
        ("XEMRContainer", |it| it.annotate(PAUSED, "true"), "the composite is paused"),
        ("XEMRContainer", deleted, "the composite is being deleted"),
        ("JobRun", deleted, "`job-run` is being deleted"),
        ("Role", |it| it.set_condition(json!({"type": "Synced", "status": "True"})), "upgraded"),
        (
            "Role",
            |it| it.set_condition(json!({"type": "Synced", "status": "False", "message": "no"})),
            "errors",
        ),
    ];
    assert_eq!(plan_seeing(JOB, |_| {})["notes"], json!([]));
    for (kind, edit, words) in cases {
        let plan = plan_seeing(JOB, |it| {
            Some(it).filter(|it| it.kind() == kind).into_iter().for_each(edit)
        });
        assert!(plan["notes"].to_string().contains(words), "{words}: {}", plan["notes"]);
    }
}

#[test]
fn a_paused_policy_still_grants_what_it_did() {
    let claim = JOB.replace("s3://sales-refunds/", "s3://sales-orders/2026/");
    let has_refunds = |is_paused: bool| {
        let plan = plan_seeing(&claim, |it| {
            if it.kind() == "Policy" {
                it.annotate(PAUSED, &is_paused.to_string());
            }
        });
        plan["grants"].to_string().contains("s3://sales-refunds/")
    };
    assert_eq!((has_refunds(true), has_refunds(false)), (true, false));
}

#[test]
fn a_refused_run_is_mended_before_it_is_submitted() {
    fn by_provider_emr(run: &mut Value) {
        for name in ["intent", "attempt"] {
            run.unset(&[
                "metadata",
                "annotations",
                &format!("containers.emr.crossplane.io/{name}"),
            ]);
        }
        run["status"] = json!({"conditions": [
            {"type": "Ready", "status": "False", "reason": "Refused"},
            {"type": "Synced", "status": "False", "message": "No such file.", "observedGeneration": 1},
        ]});
    }
    fn by_provider_aws(run: &mut Value) {
        by_provider_emr(run);
        run["apiVersion"] = "emrcontainers.aws.crossplane.io/v1alpha1".into();
        let parameters = run["spec"]["forProvider"].as_object_mut().unwrap();
        let role = parameters.remove("executionRoleArn").unwrap();
        parameters.insert("executionRoleARN".into(), role);
        parameters.remove("serialGroup");
        for mark in ["pending", "failed"] {
            run.annotate(&format!("crossplane.io/external-create-{mark}"), "2024-01-01T00:00:00Z");
        }
        let message = "create failed: ValidationException: no such file";
        run["status"] = json!({"conditions": [{"type": "Synced", "status": "False", "message": message, "observedGeneration": 1}]});
    }
    let claim = JOB.replace(".py", "-v2.py");
    for (refuse, expected) in [
        (by_provider_emr as fn(&mut Value), &["change", "submit"][..]),
        (by_provider_aws, &["change", "submit", "retire"]),
    ] {
        let plan = plan_seeing(&claim, |it| {
            it.unset(&["metadata", "annotations", "emr.fn.crossplane.io/runs"]);
            if it.kind() == "JobRun" {
                it.unset(&["metadata", "annotations", "crossplane.io/external-name"]);
                refuse(it);
            }
        });
        let changes = plan.list(&["waves"]).iter().flat_map(|wave| wave.list(&["changes"]));
        let actions: Vec<_> =
            changes.filter(|it| it["key"] == "job-run").map(|it| it.text(&["action"])).collect();
        assert_eq!(actions, expected);
        assert!(!plan["findings"].to_string().contains("job-edited"), "{}", plan["findings"]);
    }
}

#[test]
fn two_files_that_run_together_are_told_what_they_lack() {
    let output = run(&["plan", "-"], std::fs::read_to_string(SETTINGS).unwrap() + JOB);
    assert!(output.stderr.contains("put `---` between two objects"), "{output:?}");
}

#[test]
fn guardrails_that_no_composition_reads_get_a_note() {
    let settings = std::fs::read_to_string("examples/guardrails/settings.yaml").unwrap();
    let misnamed = File::new(&settings.replace("name: function-emr", "name: function-erm"));
    let notes =
        plan_of(JOB, &["--settings", SETTINGS, "--settings", misnamed.path()]).1["notes"].take();
    assert!(
        notes.to_string().contains("no Composition reads the EnvironmentConfig `function-erm`"),
        "{notes}"
    );
}
