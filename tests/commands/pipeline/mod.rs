//! A Composition of one's own, whose steps have names and stand beside other functions' steps.

mod context;
mod plan;
mod until;
mod xrd;

use std::fs;

use function_emr_preview::Object;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::spark::SETTINGS;
use crate::{Output, run};

const NOW: &str = "2026-12-23T12:00:00Z";

/// A Composition for the kind `Flow`, a claim of it, and any other files.
struct Flow {
    folder: TempDir,
}

impl Flow {
    /// Each of `steps` is the input of a step of ours, or null for a step of another function.
    fn new(steps: &[Value], spec: &Value) -> Self {
        let flow = Self { folder: TempDir::new().unwrap() };
        flow.write("settings.yaml", SETTINGS);
        flow.compose(steps);
        let claim = json!({
            "apiVersion": "acme.io/v1",
            "kind": "Flow",
            "metadata": {"name": "orders", "namespace": "sales"},
            "spec": spec,
        });
        flow.write("claim.yaml", &format!("{claim:#}"));
        flow
    }

    /// Another function's bucket, a role, `extract` with `more` in its spec, and `load` after it.
    fn of_two_jobs(more: &Value) -> Self {
        let mut spec = json!({
            "role": {"access": {"read": ["s3://sales-jobs/"]}},
            "extract": job("extract"),
            "load": job("load"),
        });
        more.entries(&[]).for_each(|(field, it)| spec.set(&["extract", field], it.clone()));
        Self::new(&two_jobs("load"), &spec)
    }

    fn compose(&self, steps: &[Value]) {
        self.write("composition.yaml", &format!("{:#}", composition(steps)));
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, text: &str) -> String {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn run(&self, command: &str, flags: &[&str]) -> Output {
        let [claim, composition, settings] =
            ["claim.yaml", "composition.yaml", "settings.yaml"].map(|name| self.path(name));
        let own = [command, &claim, "--composition", &composition, "--settings", &settings];
        run(&[&own[..], &["--now", NOW], flags].concat(), "")
    }

    /// The exit status and the plan's data.
    fn plan(&self, flags: &[&str]) -> (i32, Value) {
        let output = self.run("plan", &[&["-o", "json"], flags].concat());
        let data = serde_json::from_str::<Value>(&output.stdout);
        (output.status, data.unwrap_or_else(|_| panic!("{output:?}"))["plans"][0].clone())
    }

    /// The composite and its resources at a point, as one file for `--observed`.
    fn export(&self, point: &str) -> String {
        let output = self.run("render", &["--until", point, "--write-observed", &self.path("at")]);
        assert_eq!(output.status, 0, "{output:?}");
        let read = |name| fs::read_to_string(self.path(name)).unwrap();
        self.write(
            "export.yaml",
            &[read("at/composite.yaml"), read("at/observed.yaml")].join("---\n"),
        )
    }
}

fn composition(steps: &[Value]) -> Value {
    let step = |(index, input): (usize, &Value)| {
        let mut input = input.clone();
        if input.is_null() {
            return json!({"step": format!("other-{index}"), "functionRef": {"name": "function-kcl"}});
        }
        input.set(&["apiVersion"], "emr.fn.crossplane.io/v1beta1");
        input.set(&["kind"], "Input");
        input.set(&["settingsFrom"], "function-emr");
        let name = input["name"].as_str().unwrap_or("ours");
        json!({"step": name, "functionRef": {"name": "function-emr"}, "input": input})
    };
    json!({
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": {"name": "flow"},
        "spec": {
            "compositeTypeRef": {"apiVersion": "acme.io/v1", "kind": "XFlow"},
            "mode": "Pipeline",
            "pipeline": Vec::from_iter(steps.iter().enumerate().map(step)),
        },
    })
}

/// The input of a step whose spec is under its name in the composite's.
fn named(compose: &str, name: &str) -> Value {
    json!({"compose": compose, "name": name, "specFrom": {"fieldPath": format!("spec.{name}")}})
}

/// The steps of [`Flow::of_two_jobs`]. The last has the name `last`.
fn two_jobs(last: &str) -> Vec<Value> {
    let (mut extract, mut load) = (named("SparkJob", "extract"), named("SparkJob", "load"));
    extract["waitFor"] = json!(["landing"]);
    (load["name"], load["after"]) = (json!(last), json!(["extract"]));
    vec![Value::Null, named("SparkRole", "role"), extract, load]
}

fn job(script: &str) -> Value {
    json!({
        "entryPoint": format!("s3://sales-jobs/{script}.py"),
        "args": ["$(date)"],
        "roleRef": {"name": "role"},
    })
}

fn nightly() -> Value {
    json!({"schedule": {"cron": "0 2 * * *"}})
}

/// Each change of a plan, as `ACTION KEY`.
fn changes(plan: &Value) -> Vec<String> {
    let all = plan.list(&["waves"]).iter().flat_map(|wave| wave.list(&["changes"]));
    all.map(|it| format!("{} {}", it.text(&["action"]), it.text(&["key"]))).collect()
}

fn has_note(plan: &Value, part: &str) -> bool {
    plan.list(&["notes"]).iter().any(|note| note.text(&[]).contains(part))
}

/// A resource of another function's step, as YAML.
fn foreign(key: &str, ready: &str) -> String {
    format!(
        "{{apiVersion: s3.aws.crossplane.io/v1beta1, kind: Bucket, metadata: {{name: orders-{}, \
         annotations: {{crossplane.io/composition-resource-name: {key}}}}}, \
         status: {{conditions: [{{type: Ready, status: '{ready}'}}]}}}}\n",
        key.replace('/', "-")
    )
}
