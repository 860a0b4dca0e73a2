//! A SparkJob with a role of its own.

use super::*;

#[test]
fn a_run_is_shown_with_its_cause_its_timeout_and_the_places_for_its_logs() {
    let output = under_settings("plan", &job("timeout: 2h30m"), &[]);
    assert_eq!((output.status, &*output.stderr), (0, ""), "{output:?}");
    let expected = [
        "> submit  run-1",
        "cause: Number/1\n",
        "timeout: 2h30m\n",
        "logs: s3://acme-logs/sales/",
        "log group: /emr/sales\n",
        "virtual cluster: <the namespace's own, from the cluster>\n",
        "ends in the phase Succeeded",
    ];
    assert_says(&output.stdout, &expected);
}

#[test]
fn under_run_0_nothing_starts_and_the_plan_shows_what_run_1_submits() {
    let (status, idle) = last_plan(&job("run: 0"), &NOW);
    assert_eq!((status, submissions(&idle).len()), (0, 0), "{idle:#}");
    assert_eq!(idle["status"]["phase"], "Suspended");
    let (_, started) = last_plan(&job("run: 1"), &NOW);
    assert_eq!(idle["upcoming"]["change"], *submissions(&started)[0]);
    assert_eq!(started.get("upcoming"), None);

    let text = under_settings("plan", &job("run: 0"), &[]).stdout;
    assert_says(
        &text,
        &["Nothing starts while `spec.run` is 0\n  would run run-1", "entry point:"],
    );
    assert!(!text.contains("to submit"), "{text}");
}

#[test]
fn a_run_that_would_not_start_either_says_why() {
    let (_, plan) = last_plan(&job("run: 0\nsuspend: true"), &[]);
    assert_eq!(plan["upcoming"].get("change"), None);
    assert_says(plan.text(&["upcoming", "obstacle"]), &["suspend"]);
}

#[test]
fn an_edit_starts_nothing_and_a_higher_number_does() {
    let observed = export(&completed(&job("")));
    let flags = ["--observed", observed.path()];
    let (_, edited) = last_plan(&job("args: [--full]"), &flags);
    assert_eq!((submissions(&edited).len(), checks(&edited)), (0, vec!["job-edited"]));
    let (_, rerun) = last_plan(&job("run: 2"), &flags);
    assert_eq!(Vec::from_iter(submissions(&rerun).iter().map(|it| &it["cause"])), ["Number/2"]);
}

#[test]
fn a_held_job_fails_both_commands_and_each_finding_has_its_place() {
    let claim = job("timeout: soon\naccess:\n  read:\n  - s3://hr-payroll/");
    let expected = [
        "error[invalid-field] spec.timeout at <stdin>:8:3\n",
        "error[not-allowed] spec.access.read[0] at <stdin>:11:7\n",
    ];
    let plan = under_settings("plan", &claim, &[]);
    assert_eq!(plan.status, 1, "{plan:?}");
    assert_says(&plan.stdout, &expected);
    assert_says(&plan.stdout, &["Blocked: no changes, 2 errors"]);
    assert!(!plan.stdout.contains("granted"), "{plan:?}");

    let render = under_settings("render", &claim, &[]);
    assert_eq!(render.status, 1, "{render:?}");
    assert_says(&render.stderr, &expected);
    let [composite] = &render.documents()[..] else { panic!("{render:?}") };
    assert_eq!(composite["status"]["phase"], "Blocked");
}

#[test]
fn a_field_of_another_kind_is_refused_with_the_right_name() {
    let output = under_settings("plan", &job("sparkSubmitParameters: --verbose"), &[]);
    assert_eq!(output.status, 1, "{output:?}");
    assert_says(&output.stdout, &["at <stdin>:8:3", "did you mean `submitParameters`?"]);
}

#[test]
fn no_format_shows_a_password_whether_or_not_the_run_starts() {
    let spec = "\
args: [--api-key, hunter2-a]
submitParameters: --conf spark.db.password=hunter2-b
sparkConf: {spark.api.token: hunter2-c}
configurationOverrides:
  applicationConfiguration: [{classification: spark-hive-site, properties: {db.password: hunter2-d}}]";
    for run in ["run: 0", "run: 1"] {
        let claim = job(&format!("{run}\n{spec}"));
        for format in ["text", "json", "yaml"] {
            let output = under_settings("plan", &claim, &["-o", format]);
            assert!(output.status == 0 && !format!("{output:?}").contains("hunter2"), "{output:?}");
            let hidden = output.stdout.matches("[hidden]").count();
            assert!(format == "text" || hidden >= 4, "{output:?}");
        }
    }
}

#[test]
fn rbac_covers_the_kinds_that_a_job_may_bring() {
    let settings = format!("{SETTINGS}      kinds: [{{apiVersion: v1, kind: ConfigMap}}]\n");
    let composition = "package/configuration/spark-job.composition.yaml";
    let output = run(&["rbac", composition, "--settings", "-"], settings);
    let role = &output.documents()[0];
    let resources = role.list(&["rules"]).iter().flat_map(|rule| rule.list(&["resources"]));
    assert_eq!(Vec::from_iter(resources), ["configmaps"], "{output:?}");
}
