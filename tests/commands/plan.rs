//! What a plan says.

use function_emr_core::yaml;
use function_emr_preview::{Object, ResolvedClaim};
use serde_json::{Value, json};

use crate::examples::observed;
use crate::{CLAIM, File, command, output, plan_of, run};

const EXAMPLE: &str = include_str!("../../examples/wordcount/claim.yaml");

/// Each wave as `action key` strings.
fn waves(plan: &Value) -> Value {
    let change = |it: &Value| format!("{} {}", it.text(&["action"]), it.text(&["key"]));
    let wave = |it: &Value| it.list(&["changes"]).iter().map(change).collect::<Value>();
    plan.list(&["waves"]).iter().map(wave).collect()
}

#[test]
fn a_new_claim_runs_wave_by_wave_to_its_end() {
    let (status, plan) = plan_of(&format!("{CLAIM}  awsAccountID: '111122223333'\n"), &[]);
    let expected = json!([
        ["create policy", "create role", "create s3-bucket"],
        ["create attachment-policy"],
        ["submit job-run"],
    ]);
    assert_eq!((status, waves(&plan)), (0, expected));
    assert_eq!(plan["status"]["phase"], "Succeeded");
    assert!(plan["status"].text(&["roleArn"]).starts_with("arn:aws:iam::111122223333:role/"));
}

#[test]
fn under_provider_aws_the_job_run_is_retired_in_the_end() {
    let settings = include_str!("../../examples/wordcount/settings.yaml");
    let settings = File::new(&settings.replace("jobs: EMR", "jobs: Contrib"));
    let (_, plan) = plan_of(EXAMPLE, &["--settings", settings.path()]);
    assert!(
        waves(&plan).list(&[]).ends_with(&[json!(["submit job-run"]), json!(["retire job-run"])])
    );
    let text = run(&["plan", "-", "--settings", settings.path()], EXAMPLE).stdout;
    assert!(text.contains("role: arn:aws:iam::"), "{text}");
}

#[test]
fn an_ended_run_is_not_submitted_again_when_its_export_lacks_the_status() {
    let stage = std::fs::read_to_string(observed("wordcount", "completed").path()).unwrap();
    let mut export = yaml::documents(&stage).unwrap();
    export.iter_mut().filter(|it| it.kind() == "JobRun").for_each(|it| it.unset(&["status"]));
    let export = File::new(&json!({"kind": "List", "items": export}).to_string());
    let (_, plan) = plan_of(EXAMPLE, &["--observed", export.path()]);
    assert_eq!((waves(&plan), plan["status"].text(&["phase"])), (json!([]), "Succeeded"));

    let (_, next) = plan_of(&format!("{EXAMPLE}    run: 2\n"), &["--observed", export.path()]);
    assert_eq!(waves(&next), json!([["submit job-run-2"], ["retire job-run"]]));
}

#[test]
fn values_that_only_aws_can_give_are_marked() {
    let (_, plan) = plan_of(CLAIM, &[]);
    assert!(plan["status"].text(&["roleArn"]).starts_with("arn:aws:iam::<account from AWS>:role/"));
    assert_eq!(plan["status"]["job"]["id"], "<job ID from AWS>");
    assert!(!plan.to_string().contains(ResolvedClaim::UNKNOWN_ACCOUNT), "{plan:#}");
}

#[test]
fn yaml_and_json_hold_the_same_data() {
    let json: Value =
        serde_json::from_str(&run(&["plan", "-", "-o", "json"], CLAIM).stdout).unwrap();
    assert_eq!(run(&["plan", "-", "-o", "yaml"], CLAIM).documents(), [json]);
}

#[test]
fn colour_is_for_terminals() {
    let plain = run(&["plan", "-"], CLAIM).stdout;
    let coloured = output(command(&["plan", "-"]).env("CLICOLOR_FORCE", "1"), CLAIM).stdout;
    assert!(coloured.contains('\u{1b}'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn against_a_running_job_only_what_the_edit_causes_is_shown() {
    for (edit, expected) in [
        ("", json!([])),
        ("    suspend: true\n", json!([["cancel job-run"]])),
        ("  access: {read: ['s3://more/']}\n", json!([["change policy"]])),
    ] {
        let (status, plan) = plan_of(
            &format!("{EXAMPLE}{edit}"),
            &["--observed", observed("wordcount", "running").path()],
        );
        assert_eq!((status, waves(&plan)), (0, expected), "{edit}");
    }
}

#[test]
fn a_higher_run_is_submitted_after_the_active_one_ends() {
    let (_, plan) = plan_of(
        &format!("{EXAMPLE}    run: 2\n"),
        &["--observed", observed("wordcount", "running").path()],
    );
    let first = &plan["waves"][0];
    assert_eq!(first["afterJobEnds"], true, "{plan:#}");
    assert_eq!(waves(&plan).to_string().matches("submit").count(), 1);
    assert!(waves(&plan).to_string().contains("submit job-run-2"));
}

#[test]
fn a_claim_is_matched_with_its_own_part_of_a_clusters_export() {
    let mut export =
        yaml::documents(&std::fs::read_to_string(observed("wordcount", "running").path()).unwrap())
            .unwrap();
    let owner =
        json!({"kind": "XEMRContainer", "name": "wordcount-7xk2p", "uid": "1", "controller": true});
    for resource in &mut export {
        resource.set(&["metadata", "ownerReferences"], json!([owner]));
        resource.set(&["metadata", "labels", "crossplane.io/composite"], "wordcount-7xk2p");
    }
    let export =
        File::new(&json!({"apiVersion": "v1", "kind": "List", "items": export}).to_string());

    let (_, ours) = plan_of(EXAMPLE, &["--observed", export.path()]);
    assert_eq!(waves(&ours), json!([]));
    assert!(ours.list(&["unchanged"]).contains(&json!("job-run")), "{ours:#}");
    let (_, namesake) =
        plan_of(&EXAMPLE.replace("analytics", "sales"), &["--observed", export.path()]);
    assert_eq!(waves(&namesake), waves(&plan_of(EXAMPLE, &[]).1));
    assert_eq!(namesake["notes"][0], "none of the observed objects was composed for this claim");
}

#[test]
fn a_suspended_claim_prepares_everything_and_submits_nothing() {
    let (status, plan) = plan_of(&format!("{CLAIM}    suspend: yes\n"), &[]);
    assert_eq!((status, plan["status"].text(&["phase"])), (0, "Suspended"));
    assert_eq!(waves(&plan).as_array().unwrap().last(), Some(&json!(["create attachment-policy"])));
}

#[test]
fn a_resource_that_we_do_not_compose_stays_only_if_another_function_could_want_it() {
    let ours = include_str!("../../examples/wordcount/composition.yaml");
    let mixed = format!("{ours}  - {{step: queue, functionRef: {{name: function-kcl}}}}\n");
    let running = std::fs::read_to_string(observed("wordcount", "running").path()).unwrap();
    let existing = File::new(&format!(
        "{running}---\n{}",
        "{apiVersion: s3.aws.crossplane.io/v1beta1, kind: Bucket, metadata: {name: archive,
            annotations: {crossplane.io/composition-resource-name: archive}}}"
    ));
    let plan = |composition: &str| {
        let composition = File::new(composition);
        plan_of(EXAMPLE, &["--observed", existing.path(), "--composition", composition.path()]).1
    };
    assert_eq!(waves(&plan(ours)), json!([["delete archive"]]));
    let plan = plan(&mixed);
    assert_eq!(waves(&plan), json!([]));
    assert!(plan.list(&["unchanged"]).contains(&json!("archive")), "{plan:#}");
}

#[test]
fn a_composition_of_ones_own_is_used_and_its_foreign_steps_are_named() {
    let composition = File::new(
        "apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: mine}
spec:
  compositeTypeRef: {apiVersion: awsblueprints.io/v1alpha1, kind: XEMRContainer}
  mode: Pipeline
  pipeline:
  - {step: ready, functionRef: {name: function-auto-ready}}
  - step: job
    functionRef: {name: acme-function-emr}
    input:
      apiVersion: emr.fn.crossplane.io/v1beta1
      kind: Input
      compose: JobRun
      defaults: {release: emr-7.1.0-latest}
      guardrails: {unrestricted: true}
",
    );
    let claim = CLAIM.replace("    release: emr-7.14.0-latest\n", "");
    let output = run(&["plan", "-", "--composition", composition.path()], &claim);
    assert_eq!(output.status, 0, "{output:?}");
    assert!(output.stdout.contains("release: emr-7.1.0-latest"), "{output:?}");
    assert!(output.stdout.contains("note: the step `ready` calls another function"), "{output:?}");
}

#[test]
fn a_job_finds_a_virtual_cluster_that_is_given_beside_it() {
    let folder = "examples/virtual-cluster";
    let [job, settings] = ["job", "settings"].map(|name| format!("{folder}/{name}.yaml"));
    let ready = observed("virtual-cluster", "ready");
    let cluster = ready.path().to_owned();
    for given in [&[&*cluster][..], &["--observed", &cluster]] {
        let output = crate::run(&[&["plan", "--settings", &settings, &job], given].concat(), "");
        assert!(output.stdout.contains("virtual cluster: standin0virtualcluster001"), "{output:?}");
    }
}

#[test]
fn each_step_is_judged_by_its_own_settings() {
    let step = |name: &str, more: &str| {
        format!(
            "{{step: {name}, functionRef: {{name: function-emr}}, input: {{apiVersion: \
             emr.fn.crossplane.io/v1beta1, kind: Input, settingsFrom: {name}{more}}}}}"
        )
    };
    let composition = File::new(&format!(
        "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: {{name: two}}\n\
         spec:\n  compositeTypeRef: {{apiVersion: awsblueprints.io/v1alpha1, kind: XEMRContainer}}\n  \
         mode: Pipeline\n  pipeline: [{}, {}]\n",
        step("strict", ""),
        step("lenient", ", compose: JobRun"),
    ));
    let config = |name: &str, data: &str| {
        format!(
            "{{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, \
             metadata: {{name: {name}}}, data: {data}}}\n"
        )
    };
    let strict = config("strict", "{guardrails: {allow: []}}");
    let lenient = config("lenient", "{guardrails: {unrestricted: true}}");
    let settings = File::new(&format!("{strict}---\n{lenient}"));
    let flags = ["--composition", composition.path(), "--settings", settings.path()];
    let (status, plan) = plan_of(CLAIM, &flags);
    assert_eq!((status, &plan["findings"]), (0, &json!([])));
}

#[test]
#[cfg(target_os = "linux")]
fn without_the_address_space_for_a_sandbox_the_plan_is_the_same() {
    use std::process::Command;
    let limited = |arguments: &[&str]| {
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -v 4000000 && exec \"$@\"", "sh"]);
        let output =
            shell.arg(env!("CARGO_BIN_EXE_function-emr")).args(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (output.status.code(), stdout, stderr)
    };
    for command in ["plan", "render"] {
        let arguments = [command, "examples/wordcount/claim.yaml"];
        let (status, stdout, stderr) = limited(&arguments);
        assert_eq!((status, stdout), (Some(0), run(&arguments, "").stdout), "{stderr}");
        assert!(stderr.contains("ulimit -v"), "{stderr}");
    }
}
