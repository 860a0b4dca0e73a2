//! An XRD of one's own: its defaults, its status fields, and `status-schema`.

use std::collections::BTreeSet;
use std::fs;

use function_emr_core::yaml;
use function_emr_preview::provider::JobState;
use function_emr_preview::{Clock, Files, Object, Platform, input, native, plan};
use serde_json::{Value, json};

use super::{Flow, changes, composition, has_note, named};
use crate::run;
use crate::spark::assert_says;

/// What `status-schema` prints for a Composition with these steps.
fn status_schema(steps: &[Value]) -> Value {
    let output = run(&["status-schema", "-"], composition(steps).to_string());
    assert_eq!((output.status, &*output.stderr), (0, ""));
    output.documents()[0]["status"].clone()
}

fn xrd(spec: &Value, status: &Value) -> String {
    let schema = json!({"type": "object", "properties": {"spec": spec, "status": status}});
    let xrd = json!({
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "CompositeResourceDefinition",
        "metadata": {"name": "xflows.acme.io"},
        "spec": {
            "group": "acme.io",
            "names": {"kind": "XFlow"},
            "claimNames": {"kind": "Flow"},
            "versions": [{"name": "v1", "schema": {"openAPIV3Schema": schema}}],
        },
    });
    yaml::to_string(&xrd)
}

fn open() -> Value {
    json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}

#[test]
fn the_xrds_defaults_are_applied_at_every_depth_and_without_it_a_note_says_so() {
    let steps = [named("SparkJob", "load")];
    let flow = Flow::new(&steps, &json!({"load": null}));
    let text = |default| json!({"type": "string", "default": default});
    let fields = json!({"entryPoint": text("s3://sales-jobs/a.py"), "timeout": text("3h")});
    let spec =
        json!({"properties": {"load": {"type": "object", "default": {}, "properties": fields}}});
    let file = flow.write("xrd.yaml", &xrd(&spec, &status_schema(&steps)));
    for flag in ["--xrd", "--composition"] {
        let (status, plan) = flow.plan(&[flag, &file]);
        assert_eq!((status, has_note(&plan, "no XRD")), (0, false), "{plan:#}");
        assert_eq!(
            plan["waves"][2]["changes"][0]["manifest"]["spec"]["forProvider"]["timeout"],
            "3h"
        );
    }
    let note = "its defaults are not applied and its status fields are not checked";
    assert!(has_note(&flow.plan(&[]).1, note));

    let other = flow.write("other.yaml", &xrd(&spec, &open()).replace("XFlow", "XFlaw"));
    let output = flow.run("plan", &["--xrd", &other]);
    assert_eq!(output.status, 2);
    assert_says(&output.stderr, &["no Composition is given for this XRD"]);
}

#[test]
fn an_xrd_that_would_refuse_a_steps_status_blocks() {
    let steps = [named("SparkJob", "load")];
    let flow = Flow::new(&steps, &json!({"load": {"entryPoint": "s3://sales-jobs/a.py"}}));
    let edited = |path: &str, value: Value| {
        let mut schema = status_schema(&steps);
        let (parent, field) = path.rsplit_once('/').unwrap();
        let parent = schema.pointer_mut(&format!("/properties/load/properties{parent}")).unwrap();
        if value.is_null() {
            parent.unset(&[field])
        } else {
            parent.set(&[field], value)
        }
        schema
    };
    for (status, missing) in [
        (json!({"properties": {"load": open()}}), None),
        (Value::Null, Some("status.load")),
        // Crossplane drops this mark from `status` itself.
        (open(), Some("status.load")),
        (edited("/runs/items/properties/cause", Value::Null), Some("status.load.runs.cause")),
        (edited("/phase/enum", json!(["Running"])), Some("status.load.phase")),
        (edited("/job/required", json!(["id"])), Some("status.load.job.id")),
        (edited("/roleArn/type", json!("integer")), Some("status.load.roleArn")),
    ] {
        let (code, plan) = flow.plan(&["--xrd", &flow.write("xrd.yaml", &xrd(&open(), &status))]);
        let findings = plan.list(&["findings"]);
        assert_eq!(
            Vec::from_iter(findings.iter().map(|it| it.text(&["field"]))),
            missing.as_slice()
        );
        assert_eq!((code, changes(&plan).len()), (i32::from(missing.is_some()), 4));
        for finding in findings {
            assert_eq!(finding["place"]["file"], flow.path("xrd.yaml"));
            assert_says(finding.text(&["message"]), &["`function-emr status-schema "]);
        }
    }
}

#[test]
fn a_spec_that_the_xrd_could_never_hold_blocks_even_an_optional_step() {
    for (path, status) in
        [("spec.load", 0), ("spec.laod", 1), ("sepc.load", 1), ("spec.more.load", 0)]
    {
        let mut step = named("SparkJob", "load");
        (step["optional"], step["specFrom"]["fieldPath"]) = (json!(true), json!(path));
        let steps = [step];
        let flow = Flow::new(&steps, &json!({}));
        let spec =
            json!({"properties": {"load": open(), "more": {"additionalProperties": open()}}});
        let file = flow.write("xrd.yaml", &xrd(&spec, &status_schema(&steps)));
        let output = flow.run("plan", &["--xrd", &file]);
        let is_named = output.stdout.contains(&format!("the XRD has no field `{path}`"));
        assert_eq!((output.status, is_named), (status, status == 1), "{output:?}");
    }
}

#[test]
fn status_schema_refuses_what_would_give_a_wrong_schema() {
    for (steps, message) in [
        (json!(null), "found no Composition that calls function-emr in `<stdin>`"),
        (named("SparkJbo", "load"), "`compose` names no blueprint"),
        (named("SparkJob", "conditions"), "`conditions` is reserved"),
    ] {
        let output = run(&["status-schema", "-"], composition(&[steps]).to_string());
        assert_eq!((output.status, &*output.stdout), (2, ""));
        assert_says(&output.stderr, &[message]);
    }
}

/// Checks a value as the API server does when it is applied, and notes the path of each field.
fn accept(value: &Value, schema: &Value, path: &str, seen: &mut BTreeSet<String>) {
    seen.insert(path.to_owned());
    let kind = match value {
        Value::Object(_) => "object",
        Value::Array(_) => "array",
        Value::String(_) => "string",
        Value::Bool(_) => "boolean",
        number => {
            if number.as_f64().unwrap().fract() == 0.0 {
                "integer"
            } else {
                "number"
            }
        }
    };
    assert_eq!(schema["type"], kind, "{path}");
    assert!(schema.get("enum").is_none() || schema.list(&["enum"]).contains(value), "{path}");
    for field in schema.list(&["required"]) {
        assert!(value.get(field.text(&[])).is_some(), "{path} lacks {field}");
    }
    value.list(&[]).iter().for_each(|item| accept(item, &schema["items"], path, seen));
    for (field, value) in value.entries(&[]) {
        match schema["properties"].get(field).or(schema.get("additionalProperties")) {
            None if schema["x-kubernetes-preserve-unknown-fields"] == true => {}
            own => accept(value, own.unwrap_or(&Value::Null), &format!("{path}.{field}"), seen),
        }
    }
}

/// Runs the steps until their jobs have ended twice over and their specs are gone, and checks the
/// status after every reconcile. Returns the paths that were written.
fn written(steps: &[Value], spec: &Value, settings: &str) -> BTreeSet<String> {
    let schema = status_schema(steps);
    let read = |text: &str| input::read("test", text.as_bytes()).unwrap();
    let files = Files {
        compositions: read(&composition(steps).to_string()),
        xrds: read(&xrd(&open(), &schema)),
        settings: read(settings),
        clock: Clock::at(super::NOW.parse().unwrap()),
        ..Files::default()
    };
    let composite = json!({"apiVersion": "acme.io/v1", "kind": "XFlow", "metadata": {"name": "orders"}, "spec": spec});
    let resolved = Platform::new(files).unwrap().resolve(&read(&composite.to_string())[0]);
    let (mut world, mut seen) = (plan::world(&resolved.unwrap().unwrap()), BTreeSet::new());
    for ending in [Some(JobState::Completed), Some(JobState::Failed), None, None] {
        for round in 0.. {
            assert!(round < 100, "it never settles");
            let reconciled = world.reconcile(&mut native).unwrap();
            assert_eq!(reconciled.outcome.fatal, None);
            if !reconciled.outcome.status.is_null() {
                accept(&reconciled.outcome.status, &schema, "", &mut seen);
            }
            if !world.provide_all() && reconciled.is_quiet() && !world.aws.advance_jobs() {
                break;
            }
        }
        match ending {
            Some(state) => _ = world.aws.end_jobs(state),
            None => world.edit_spec(|spec| spec.unset(&["it"])),
        }
    }
    seen
}

#[test]
fn an_xrd_made_from_status_schema_accepts_all_that_every_blueprint_writes() {
    let policy = json!({"resourceArn": "arn:aws:s3:::sales-orders", "resourceConfig": {"region": "eu-west-1"}});
    let role_only =
        json!({"serviceAccountName": "spark", "resourceConfig": {"region": "eu-west-1"}});
    let backfill = json!({"backfill": {"id": 1, "from": "2026-12-01", "to": "2026-12-02"}});
    let blueprints = [
        ("SparkJob", "nightly", backfill, "backfill.total"),
        ("SparkRole", "airflow", json!({}), "monitoringConfiguration"),
        ("JobRun", "data-access", json!({}), "job.state"),
        ("VirtualCluster", "virtual-cluster", json!({}), "virtualClusterId"),
        ("IRSA", "irsa", json!({}), "roleArn"),
        ("IRSARoleOnly", "irsa", role_only, "roleArn"),
        ("S3ReadPolicy", "", policy.clone(), "policyArn"),
        ("S3WritePolicy", "", policy, "policyArn"),
        ("Bucket", "bucket", json!({}), "bucketArn"),
        ("Cluster", "cluster", json!({}), "steps"),
    ];
    for (compose, example, more, field) in blueprints {
        let read = |file| fs::read_to_string(format!("examples/{example}/{file}.yaml")).ok();
        let claim =
            read("claim").map(|text| yaml::documents(&text).unwrap().remove(0)).unwrap_or_default();
        let mut own = claim.at(&["spec"]).clone();
        ["compositionRef", "compositionSelector", "writeConnectionSecretToRef"]
            .iter()
            .for_each(|it| own.unset(&[it]));
        more.entries(&[]).for_each(|(field, it)| own.set(&[field], it.clone()));
        let team = claim.at(&["metadata", "namespace"]).as_str().unwrap_or("sales");
        let settings = read("settings").unwrap_or(crate::spark::SETTINGS.to_owned());

        let mut step = named(compose, "it");
        step["namespaceFrom"] = json!("spec.team");
        let (mut steps, mut expected) = (vec![step.clone()], vec![]);
        let mut spec = json!({"team": team, "it": own});
        if compose == "SparkJob" {
            let mut next = named(compose, "next");
            (next["after"], next["namespaceFrom"]) = (json!(["it"]), json!("spec.team"));
            steps.push(next);
            spec["next"] = json!({"entryPoint": own["entryPoint"]});
            expected.extend([".next.after.since", ".next.job.failureReason"].map(String::from));
        }
        expected.extend([field, "namespace", "findings.message"].map(|it| format!(".it.{it}")));
        let seen = written(&steps, &spec, &settings);
        assert!(expected.iter().all(|path| seen.contains(path)), "{compose}: {seen:?}");

        // A step without a name writes the same fields, directly under `status`.
        step.unset(&["name"]);
        let seen = written(&[step], &spec, &settings);
        assert!(seen.contains(&format!(".{field}")), "{compose}: {seen:?}");
    }
}
