//! The stages of an example: what Crossplane observes as the claim goes on, by the preview's model.

use std::fs;

use anyhow::{Context, Result, ensure};
use function_emr_core::yaml;
use function_emr_preview::plan::{self, Action};
use function_emr_preview::provider::JobState;
use function_emr_preview::{
    Files, Moment, Object, Platform, Point, ResolvedClaim, World, input, native,
};
use serde_json::Value;

use crate::repository;

const HEADER: &str = "# Generated from claim.yaml and settings.yaml by `make generate`.\n";

/// One moment in the life of an example's claim.
#[derive(Debug)]
pub struct Stage {
    /// `wave-N` when wave N is due. After the last wave come `running` and `completed`, or `ready`
    /// for a claim that starts no job. A stream has no `completed`.
    pub name: String,
    /// The composed resources that exist, as YAML.
    pub observed: String,
    /// The keys of the resources that the function then adds.
    pub new_keys: Vec<String>,
}

/// The stages of the example in the folder of this name. Wave 1 observes nothing, and is left out.
pub fn of(example: &str) -> Result<Vec<Stage>> {
    let claim = claim_of(example)?;
    let mut start = plan::world(&claim);
    start.aws.account = "111122223333".to_owned();
    let mut stages = Vec::new();
    for (number, (world, wave)) in (1..).zip(Moment::waves(&claim, &start, &mut native)?) {
        let new = wave
            .changes
            .into_iter()
            .filter(|it| matches!(it.action, Action::Create | Action::Submit));
        let new_keys: Vec<_> = new.map(|change| change.key).collect();
        if number > 1 && !new_keys.is_empty() {
            stages.push(Stage {
                name: format!("wave-{number}"),
                observed: observed(&world),
                new_keys,
            });
        }
    }
    let end = Moment::at(&Point::End, &claim, &start, &mut native)?.world;
    let settled = |name: &str, world: &World| Stage {
        name: name.to_owned(),
        observed: observed(world),
        new_keys: Vec::new(),
    };
    if end.aws.jobs.is_empty() {
        stages.push(settled("ready", &end));
        return Ok(stages);
    }
    let ending = (!end.is_stream()).then_some(("completed", JobState::Completed));
    for (name, state) in [("running", JobState::Running)].into_iter().chain(ending) {
        let Moment { world, shortfall } =
            Moment::at(&Point::Job(None, state), &claim, &start, &mut native)?;
        ensure!(shortfall.is_none(), "{example} is never {name}: {shortfall:?}");
        stages.push(settled(name, &world));
    }
    Ok(stages)
}

/// An example's `claim.yaml`, under its `settings.yaml`.
pub(crate) fn claim_of(example: &str) -> Result<ResolvedClaim> {
    let read = |name: &str| -> Result<_> {
        let path = format!("examples/{example}/{name}");
        let bytes = fs::read(repository().join(&path));
        Ok(input::read(&path, &bytes.with_context(|| format!("cannot read {path}"))?)?)
    };
    let platform = Platform::new(Files { settings: read("settings.yaml")?, ..Files::default() })?;
    let claim = read("claim.yaml")?.first().map(|claim| platform.resolve(claim)).transpose()?;
    claim.flatten().with_context(|| format!("examples/{example}/claim.yaml holds no claim"))
}

/// Objects as the text of one generated file.
pub(crate) fn yaml_file<'a>(objects: impl IntoIterator<Item = &'a Value>) -> String {
    // No `---` comes first, since Crossplane's CLI would take the comment above it for a document.
    let documents: Vec<_> = objects.into_iter().map(yaml::to_string).collect();
    HEADER.to_owned() + &documents.join("---\n")
}

/// The resources without uids or owners, which newer Crossplane CLIs compare with their own.
fn observed(world: &World) -> String {
    let mut resources: Vec<_> = world.resources().cloned().collect();
    resources.sort_by(|a, b| a.key().cmp(b.key()));
    for resource in &mut resources {
        for field in ["uid", "ownerReferences", "generateName"] {
            resource.unset(&["metadata", field]);
        }
    }
    yaml_file(&resources)
}
