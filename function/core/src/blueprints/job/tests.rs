//! What the job model does differently for a provider that can do more than provider-aws.

use serde_json::{Value, json};

use crate::api::{Compose, FinishedRuns};
use crate::blueprints::{Snapshot, blueprint};
use crate::checks::Findings;
use crate::plan::{Capabilities, Composite, ForcedAction, Kind, Names, Observation, Plan};
use crate::providers;
use crate::settings::Settings;
use crate::wire::{self, Reader};

const LIMITED: Capabilities = Capabilities {
    label: "limited",
    sends_overrides: false,
    runs_sql: false,
    cancels_in_place: false,
    forgets_safely: false,
};

/// The plan for a job with these `jobParams`, and the fields that are reported as unsupported. Its
/// role exists, and so does its JobRun if `state` is given.
fn plan(params: Value, state: Option<&str>, capabilities: Capabilities) -> (Plan, Vec<String>) {
    let encode = |object: Value| wire::encode(object.as_object().unwrap());
    let reader = Reader::default();
    let observe = |kind, object| {
        let seen = providers::observe(kind, reader.object(&encode(object))).unwrap().unwrap();
        Observation { capabilities, ..seen }
    };
    let ledger = json!({"version": 1, "runs": Vec::from_iter(state.map(|it| json!({"run": 1, "state": it})))});
    let role = json!({
        "apiVersion": "iam.aws.crossplane.io/v1beta1", "kind": "Role",
        "metadata": {"name": "a", "annotations": {"emr.fn.crossplane.io/runs": ledger.to_string()}},
        "status": {"atProvider": {"arn": "arn:aws:iam::111122223333:role/a"}},
    });
    let run = json!({
        "apiVersion": "emrcontainers.aws.crossplane.io/v1alpha1", "kind": "JobRun",
        "metadata": {"name": "a"}, "status": {"atProvider": {"id": "j1", "state": state}},
    });
    let run = state.map(|_| ("job-run".to_owned(), observe(Kind::JobRun, run)));
    let observed = run.into_iter().chain([("role".into(), observe(Kind::Role, role))]).collect();

    let composite = encode(json!({"metadata": {"name": "a", "namespace": "sales"}, "spec": {
        "resourceConfig": {"region": "eu-west-1"}, "eksOIDC": "a.b", "virtualClusterId": "c",
        "jobParams": params,
    }}));
    let composite = Composite::read(reader.object(&composite)).unwrap();
    let mut findings = Findings::default();
    let settings = serde_json::from_value(json!({"guardrails": {"unrestricted": true}})).unwrap();
    let settings = Settings::check("input", settings, &Default::default(), &mut findings);
    let snapshot = Snapshot {
        composite: &composite,
        observed: &observed,
        foreign_resources: Vec::new(),
        looked_up: None,
        names: Names::of(&composite),
        settings: settings.as_ref(),
        finished_runs: Some(FinishedRuns::Retire),
        job_capabilities: capabilities,
    };
    let plan = blueprint(Compose::JobRun).plan(&snapshot, &mut findings).plan;
    let unsupported =
        findings.into_sorted().into_iter().filter(|it| it.check == "unsupported-field");
    (plan, unsupported.map(|finding| finding.field).collect())
}

/// What is done to the JobRun, beyond setting its readiness.
fn actions(plan: Plan) -> Vec<ForcedAction> {
    let on_run = plan.forced.into_iter().filter(|(key, _)| key == "job-run").map(|(_, it)| it);
    on_run.filter(|action| !matches!(action, ForcedAction::SetReady(_))).collect()
}

#[test]
fn overrides_go_whole_to_a_provider_that_sends_them() {
    let overrides = json!({
        "applicationConfiguration": [
            {"classification": "spark-defaults", "properties": {"spark.app.name": "a"}},
            {"classification": "core-site", "properties": {"b": "c"}},
        ],
        "monitoringConfiguration": {"persistentAppUI": "ENABLED"},
    });
    let params = json!({"sparkEntryPoint": "s3://jobs/a.py", "configurationOverrides": overrides});
    let submitted = |capabilities| {
        let (mut plan, unsupported) = plan(params.clone(), None, capabilities);
        let node = plan.wanted.remove("job-run").unwrap().node.unwrap();
        let run = node.job_run().unwrap().clone();
        (run.parameters, run.overrides, unsupported.len())
    };
    assert_eq!(submitted(LIMITED), ("--conf spark.app.name=a".into(), Value::Null, 2));
    let able = Capabilities { sends_overrides: true, ..LIMITED };
    assert_eq!(submitted(able), ("--conf spark.app.name=a".into(), overrides, 0));
}

#[test]
fn sql_is_unsupported_only_where_the_provider_cannot_run_it() {
    let unsupported = |it| plan(json!({"sparkEntryPoint": "s3://jobs/a.sql"}), None, it).1;
    assert_eq!(unsupported(LIMITED), ["spec.jobParams.sparkEntryPoint"]);
    assert_eq!(unsupported(Capabilities { runs_sql: true, ..LIMITED }), [""; 0]);
}

#[test]
fn suspend_keeps_the_job_run_of_a_provider_that_cancels_in_place() {
    let params = json!({"sparkEntryPoint": "s3://jobs/a.py", "suspend": true});
    let suspended = |it| actions(plan(params.clone(), Some("RUNNING"), it).0);
    assert_eq!(suspended(LIMITED), [ForcedAction::PrepareDeletion]);
    let able = Capabilities { cancels_in_place: true, ..LIMITED };
    assert_eq!(suspended(able), [ForcedAction::Cancel]);
}

#[test]
fn the_latest_ended_job_run_stays_with_a_provider_that_would_not_start_it_again() {
    let params = json!({"sparkEntryPoint": "s3://jobs/a.py"});
    let ended = |it| actions(plan(params.clone(), Some("COMPLETED"), it).0);
    assert_eq!(ended(LIMITED), [ForcedAction::OmitNow]);
    assert_eq!(ended(Capabilities { forgets_safely: true, ..LIMITED }), []);
}
