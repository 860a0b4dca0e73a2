//! `render --until` and `--write-observed`.

use std::fs;

use function_emr_core::yaml;
use function_emr_preview::Object;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Flow, NOW, foreign, nightly};
use crate::spark::assert_says;
use crate::{Output, run};

const TICK: &str = "2026-12-24T02:00:00Z";

fn until(example: &str, point: &str, flags: &[&str]) -> Output {
    let [claim, settings] = ["claim", "settings"].map(|it| format!("examples/{example}/{it}.yaml"));
    let own = ["render", &claim, "--settings", &settings, "--now", NOW, "--until", point];
    run(&[&own[..], flags].concat(), "")
}

fn keys(documents: &[Value]) -> Vec<&str> {
    documents.iter().map(Object::key).filter(|key| !key.is_empty()).collect()
}

#[test]
fn the_files_of_each_point_render_the_same_again_at_the_time_that_is_named() {
    let flow = Flow::of_two_jobs(&nightly());
    for (point, time, phases) in [
        ("wave-2", NOW, ["Scheduled", "Scheduled"]),
        ("extract:submitted", TICK, ["Submitted", "Scheduled"]),
        ("extract:failed", TICK, ["Failed", "Scheduled"]),
        ("extract:succeeded", TICK, ["Succeeded", "Provisioning"]),
        ("load:running", TICK, ["Succeeded", "Running"]),
        ("failed", TICK, ["Succeeded", "Failed"]),
    ] {
        let first = flow.run("render", &["--until", point, "--write-observed", &flow.path("at")]);
        assert_says(&first.stderr, &[&format!("`function-emr --now {time}`")]);
        let documents = first.documents();
        let phase = |step| documents[0].text(&["status", step, "phase"]);
        assert_eq!(["extract", "load"].map(phase), phases, "{point}");
        let has_load = keys(&documents).contains(&"load/tick-1798077600");
        assert_eq!(has_load, phases[0] == "Succeeded", "{point}");

        let [composite, observed, required, composition] =
            ["at/composite.yaml", "at/observed.yaml", "at/required.yaml", "composition.yaml"]
                .map(|name| flow.path(name));
        let files =
            ["--composition", &composition, "--observed", &observed, "--observed", &required];
        let again = run(&[&["render", &composite, "--now", time], &files[..]].concat(), "");
        assert_eq!((again.status, again.stdout), (0, first.stdout), "{point}");
    }
}

#[test]
fn a_wave_adds_what_the_plan_has_under_its_number() {
    let flow = Flow::of_two_jobs(&json!({}));
    let (_, plan) = flow.plan(&[]);
    assert_eq!(plan.list(&["waves"]).len(), 4);
    for (number, wave) in (1..).zip(plan.list(&["waves"])) {
        let flags = ["--until", &format!("wave-{number}"), "--write-observed", &flow.path("at")];
        let rendered = flow.run("render", &flags).documents();
        let observed =
            yaml::documents(&fs::read_to_string(flow.path("at/observed.yaml")).unwrap()).unwrap();
        assert_eq!(keys(&observed).contains(&"landing"), number > 1);
        let mut new = keys(&rendered);
        new.retain(|key| !keys(&observed).contains(key));
        assert_eq!(new, Vec::from_iter(wave.list(&["changes"]).iter().map(|it| it.text(&["key"]))));
    }
}

#[test]
fn other_steps_resources_and_status_fields_are_kept() {
    let flow = Flow::of_two_jobs(&json!({}));
    let composite =
        "{apiVersion: acme.io/v1, kind: XFlow, metadata: {name: orders}, status: {phase: Mine}}";
    let observed =
        flow.write("o.yaml", &format!("{composite}\n---\n{}", foreign("landing", "True")));
    let flags =
        ["--observed", &observed, "--until", "succeeded", "--write-observed", &flow.path("at")];
    assert_eq!(flow.run("render", &flags).status, 0);
    let read = |name| yaml::documents(&fs::read_to_string(flow.path(name)).unwrap()).unwrap();
    let composite = &read("at/composite.yaml")[0];
    assert_eq!(composite["status"]["phase"], "Mine");
    assert!(
        composite.list(&["spec", "resourceRefs"]).iter().any(|it| it["name"] == "orders-landing")
    );
    assert!(read("at/observed.yaml").iter().any(|it| it.name() == "orders-landing"));
}

#[test]
fn the_packaged_compositions_get_to_each_point_too() {
    for (example, point, phase) in [
        ("wordcount", "submitted", "Submitted"),
        ("wordcount", "failed", "Failed"),
        ("nightly", "end", "Scheduled"),
        ("nightly", "succeeded", "Succeeded"),
        ("streaming", "running", "Running"),
        ("cluster", "running", "Launched"),
        ("cluster", "failed", "Failed"),
    ] {
        let output = until(example, point, &[]);
        assert!(!output.stderr.contains("error"), "{example} {point}: {output:?}");
        assert_eq!(output.documents()[0]["status"]["phase"], phase, "{example} {point}");
    }
}

#[test]
fn a_point_that_is_never_reached_gets_a_reason_and_no_output() {
    let flow = Flow::of_two_jobs(&json!({}));
    let unready = flow.write("o.yaml", &foreign("landing", "False"));
    let folder = flow.path("at");
    let stuck = ["--until", "extract:running", "--observed", &unready, "--write-observed", &folder];
    for (output, reason) in [
        (flow.run("render", &stuck), "no job would start: "),
        (flow.run("render", &["--until", "laod:failed"]), "those that do are `extract`, `load`"),
        (until("bucket", "wave-2", &[]), "the plan's last wave is wave-1"),
        (until("bucket", "running", &[]), "it runs no job"),
        (until("bucket", "wave-0", &[]), "write wave-N from wave-1"),
        (until("bucket", "end", &["examples/irsa/claim.yaml"]), "--until takes one claim"),
    ] {
        assert_eq!((output.status, &*output.stdout), (2, ""), "{output:?}");
        assert_says(&output.stderr, &[reason]);
    }
    assert!(!fs::exists(folder).unwrap());

    let held =
        Flow::of_two_jobs(&json!({"timeout": "soon"})).run("render", &["--until", "running"]);
    assert_eq!((held.status, &*held.stdout), (1, ""));
    assert_says(&held.stderr, &["spec.extract.timeout", "does not get as far"]);
}

#[test]
fn only_files_that_it_wrote_are_replaced() {
    let folder = TempDir::new().unwrap();
    let (name, path) = (folder.path().to_str().unwrap(), |file| folder.path().join(file));
    for file in ["composite.yaml", "observed.yaml", "required.yaml"] {
        fs::write(path(file), "mine").unwrap();
        let refused = until("bucket", "end", &["--write-observed", name]);
        assert_eq!((refused.status, fs::read_dir(name).unwrap().count()), (2, 1));
        assert_says(&refused.stderr, &[file, "which it did not write"]);
        assert_eq!(fs::read_to_string(path(file)).unwrap(), "mine");
        fs::remove_file(path(file)).unwrap();
    }

    // What it wrote itself may be the input of the next step.
    assert_eq!(until("bucket", "wave-1", &["--write-observed", name]).status, 0);
    assert_eq!(fs::read_to_string(path("observed.yaml")).unwrap(), "");
    let composite = path("composite.yaml").display().to_string();
    let again = run(&["render", &composite, "--until", "end", "--write-observed", name], "");
    assert_eq!(again.status, 0, "{again:?}");
    assert_says(&fs::read_to_string(path("observed.yaml")).unwrap(), &["kind: Bucket"]);
}
