//! Runs every example, and fails if a file that is generated from one is stale.

use std::fs;
use std::path::Path;

use function_emr_core::yaml;
use function_emr_preview::{Clock, Object};
use xtask::stages::{self, Stage};
use xtask::{examples, manual};

use crate::{File, run};

fn binary() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_function-emr"))
}

/// The resources of an example at one stage, such as `wave-2` or `running`.
pub(crate) fn observed(example: &str, stage: &str) -> File {
    File::new(&stages::of(example).unwrap().iter().find(|it| it.name == stage).unwrap().observed)
}

#[test]
fn the_examples_generated_files_are_current() {
    let generated = examples::generate(binary()).unwrap();
    assert_eq!(generated.stale(), [""; 0], "run `make generate`");
    for example in examples::names().unwrap() {
        for file in fs::read_dir(format!("examples/{example}/observed")).into_iter().flatten() {
            let path = file.unwrap().path().display().to_string();
            assert!(generated.0.contains_key(&path), "{path} is not generated: delete it");
        }
    }
}

#[test]
fn the_manuals_generated_pages_are_current() {
    assert_eq!(manual::generate(binary()).unwrap().stale(), [""; 0], "run `make generate`");
}

#[test]
fn every_example_renders_stage_by_stage() {
    let names = examples::names().unwrap();
    assert!(!names.is_empty());
    for example in names {
        stages::of(&example).unwrap().into_iter().for_each(|stage| renders(&example, stage));
    }
}

fn renders(example: &str, Stage { name, observed, new_keys: mut keys }: Stage) {
    let [claim, composite, composition, settings] =
        ["claim", "composite", "composition", "settings"]
            .map(|name| format!("examples/{example}/{name}.yaml"));
    let file = File::new(&observed);
    let now = Clock::default().stamp();
    let mut shared = vec!["--now", &now, "--settings", &settings, "--observed", file.path()];
    let required = format!("examples/{example}/required.yaml");
    if Path::new(&required).exists() {
        shared.extend(["--observed", &required]);
    }
    let output = run(&[&["render", &claim], &shared[..]].concat(), "");
    let own = ["render", &composite, "--composition", &composition];
    assert_eq!(run(&[&own[..], &shared[..]].concat(), ""), output, "{example} at {name}");

    // Nothing waits for a cluster's watch.
    let is_ready = !name.starts_with("wave") || keys == ["watch-1"];
    keys.extend(yaml::documents(&observed).unwrap().iter().map(|it| it.key().to_owned()));
    keys.sort();
    let documents = output.documents();
    let rendered: Vec<_> = documents[1..].iter().map(Object::key).collect();
    assert_eq!(rendered, keys, "{example} at {name}");
    assert_eq!(documents[0].is("Ready"), is_ready, "{example} at {name}");
}
