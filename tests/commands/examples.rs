//! Runs every example, and fails if a file that is made from one is stale.
//! `UPDATE=1 cargo test` writes them anew.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use function_emr_core::yaml;
use function_emr_preview::provider::JobState;
use function_emr_preview::{Files, Object, Platform, ResolvedClaim, World, input, native};
use serde_json::{Value, json};

use crate::run;

const HEADER: &str = "# Generated from claim.yaml and settings.yaml by `UPDATE=1 cargo test`.\n";

fn examples() -> Vec<String> {
    let entries = fs::read_dir("examples").unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> =
        entries.filter(|it| it.is_dir()).map(|it| it.display().to_string()).collect();
    assert!(!folders.is_empty());
    folders
}

fn case(folder: &str) -> ResolvedClaim {
    let read = |name| input::read(name, &fs::read(format!("{folder}/{name}")).unwrap()).unwrap();
    let platform =
        Platform::new(Files { settings: read("settings.yaml"), ..Files::default() }).unwrap();
    platform.resolve(&read("claim.yaml")[0]).unwrap().unwrap()
}

fn stream<'a>(objects: impl IntoIterator<Item = &'a Value>) -> String {
    // Crossplane's CLI takes a comment above the first `---` for a document.
    let documents: Vec<_> = objects.into_iter().map(yaml::to_string).collect();
    HEADER.to_owned()
        + &documents.join(
            "---
",
        )
}

/// Without uids or owners, which newer Crossplane CLIs would hold against their own.
fn observed(world: &World) -> String {
    let mut resources: Vec<_> = world.resources().cloned().collect();
    resources.sort_by(|a, b| a.key().cmp(b.key()));
    for resource in &mut resources {
        for field in ["uid", "ownerReferences", "generateName"] {
            resource.unset(&["metadata", field]);
        }
    }
    stream(&resources)
}

/// What Crossplane observes as each wave becomes due, and as the job goes on,
/// with the keys that are then new.
fn stages(case: &ResolvedClaim) -> Vec<(String, String, Vec<String>)> {
    let mut world = case.world();
    world.aws.account = "111122223333".to_owned();
    let mut stages = Vec::new();
    loop {
        let before = observed(&world);
        let writes = world.reconcile(&mut native).unwrap().writes.into_iter();
        let new: Vec<_> = writes.filter(|it| it.before.is_none()).map(|it| it.key).collect();
        if new.is_empty() {
            break;
        }
        stages.push((format!("wave-{}", stages.len() + 1), before, new));
        world.provide_all();
    }
    while world.aws.advance_jobs() {}
    world.settle(&mut native).unwrap();
    let settled = if world.aws.jobs.is_empty() { "ready" } else { "running" };
    stages.push((settled.to_owned(), observed(&world), Vec::new()));
    if world.aws.end_jobs(JobState::Completed) {
        world.provide_all();
        stages.push(("completed".to_owned(), observed(&world), Vec::new()));
    }
    // The first wave needs nothing.
    stages.split_off(1)
}

fn generated(folder: &str) -> BTreeMap<String, String> {
    let case = case(folder);
    let composition = case.composition().object();
    let function = json!({
        "apiVersion": "pkg.crossplane.io/v1beta1",
        "kind": "Function",
        "metadata": {
            "name": composition["spec"]["pipeline"][0]["functionRef"]["name"],
            "annotations": {"render.crossplane.io/runtime": "Development"},
        },
        "spec": {"package": "function-emr"},
    });
    let mut files = BTreeMap::from([
        ("composite.yaml".to_owned(), stream([case.composite()])),
        ("composition.yaml".to_owned(), stream([composition])),
        ("functions.yaml".to_owned(), stream([&function])),
    ]);
    files.extend(
        stages(&case).into_iter().map(|(name, text, _)| (format!("observed/{name}.yaml"), text)),
    );
    for (claim, plan, status) in [
        ("claim.yaml", "plan.txt", 0),
        ("job.yaml", "job.txt", 0),
        ("refused.yaml", "refused.txt", 1),
    ] {
        let (claim, settings) = (format!("{folder}/{claim}"), format!("{folder}/settings.yaml"));
        if Path::new(&claim).exists() {
            let output = run(&["plan", &claim, "--settings", &settings], "");
            assert_eq!((output.status, &*output.stderr), (status, ""), "{}", output.stdout);
            assert!(!output.stdout.contains("warning["), "{}", output.stdout);
            files.insert(plan.to_owned(), output.stdout);
        }
    }
    files
}

#[test]
fn every_example_is_current_and_renders_wave_by_wave() {
    for folder in examples() {
        let files = generated(&folder);
        if std::env::var_os("UPDATE").is_some() {
            _ = fs::remove_dir_all(format!("{folder}/observed"));
            fs::create_dir(format!("{folder}/observed")).unwrap();
            files
                .iter()
                .for_each(|(name, text)| fs::write(format!("{folder}/{name}"), text).unwrap());
        }
        for (name, text) in &files {
            let on_disk = fs::read_to_string(format!("{folder}/{name}")).unwrap_or_default();
            assert!(on_disk == *text, "{folder}/{name} is stale: run `UPDATE=1 cargo test`");
        }
        let stages = stages(&case(&folder));
        assert_eq!(fs::read_dir(format!("{folder}/observed")).unwrap().count(), stages.len());
        for (stage, _, new) in stages {
            renders(&folder, &stage, new);
        }
    }
}

fn renders(folder: &str, stage: &str, mut keys: Vec<String>) {
    let [claim, composite, composition, settings, observed] =
        ["claim", "composite", "composition", "settings", &format!("observed/{stage}")]
            .map(|name| format!("{folder}/{name}.yaml"));
    let shared = ["--settings", &settings, "--observed", &observed];
    let output = run(&[&["render", &claim], &shared[..]].concat(), "");
    let own = ["render", &composite, "--composition", &composition];
    assert_eq!(run(&[&own[..], &shared[..]].concat(), ""), output, "{observed}");

    let existing = yaml::documents(&fs::read_to_string(&observed).unwrap()).unwrap();
    keys.extend(existing.iter().map(|it| it.key().to_owned()));
    keys.sort();
    let documents = output.documents();
    assert_eq!(documents[1..].iter().map(Object::key).collect::<Vec<_>>(), keys, "{observed}");
    assert_eq!(documents[0].is("Ready"), !stage.starts_with("wave"), "{observed}");
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    const PAGE: &str = "docs/commands.md";
    const PROMPT: &str = "```console\n$ function-emr ";
    let page = fs::read_to_string(PAGE).unwrap();
    let mut parts: Vec<_> = page.split(PROMPT).map(str::to_owned).collect();
    assert!(parts.len() > 1);
    for part in &mut parts[1..] {
        let (command, rest) = part.split_once('\n').unwrap();
        let output = run(&command.split(' ').collect::<Vec<_>>(), "").stdout;
        *part = format!("{command}\n{output}```{}", rest.split_once("```").unwrap().1);
    }
    if std::env::var_os("UPDATE").is_some() {
        fs::write(PAGE, parts.join(PROMPT)).unwrap();
    } else {
        assert!(page == parts.join(PROMPT), "{PAGE} is stale: run `make generate`");
    }
}
