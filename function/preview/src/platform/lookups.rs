//! What a claim's steps look up in the cluster, and the values by which they find it.

use function_emr_core::api::AllowedKind;
use function_emr_core::checks::Check;
use function_emr_core::step::misplaced_role;
use function_emr_core::yaml;
use serde::Deserialize;
use serde_json::Value;

use super::ResolvedClaim;
use crate::context::ENVIRONMENT;
use crate::finding::Finding;
use crate::object::{Object, present};
use crate::provider;
use crate::settings;
use crate::step::Step;

impl ResolvedClaim {
    /// The namespaces of its steps.
    pub(crate) fn namespaces(&self) -> Vec<&str> {
        distinct(self.steps().filter_map(Step::namespace))
    }

    /// The namespace and name of each SparkRole claim that its steps run as.
    pub(crate) fn role_refs(&self) -> Vec<(&str, &str)> {
        let is_step = |name| self.steps().any(|step| step.is_role_named(name));
        distinct(self.steps().filter(|step| step.blueprint() == "SparkJob").filter_map(|step| {
            let name = step.spec.text(&["roleRef", "name"]).trim();
            Some((step.namespace()?, name)).filter(|_| !name.is_empty() && !is_step(name))
        }))
    }

    /// A finding on each job that names a role step after it, with the job's index in the pipeline.
    /// The function cannot see such a step until it has made its role.
    pub(super) fn misplaced_roles(&self) -> Vec<(usize, Finding)> {
        let indexes = self.composition().composing().map(|step| step.index);
        let steps: Vec<_> = indexes.zip(self.steps()).collect();
        let jobs = steps.iter().filter(|(_, step)| step.blueprint() == "SparkJob");
        let finding = |&(index, job): &(usize, Step<'_>)| {
            let name = job.spec.text(&["roleRef", "name"]).trim();
            let (at, _) = steps.iter().find(|(_, step)| step.is_role_named(name))?;
            let message = misplaced_role(name);
            let field = format!("{}.roleRef.name", job.spec_field());
            (*at > index)
                .then(|| (index, Finding::blocking(Check::INVALID_FIELD.name, &field, message)))
        };
        jobs.filter_map(finding).collect()
    }

    /// The steps that look for another claim's virtual cluster, since they name none.
    pub(crate) fn seekers_of_virtual_cluster(&self) -> impl Iterator<Item = Step<'_>> {
        self.steps().filter(|step| {
            let paths: [&[&str]; 2] = [&["virtualClusterId"], &["jobParams", "virtualClusterId"]];
            (step.is_job() || step.blueprint() == "SparkRole")
                && paths.iter().all(|path| step.spec.text(path).trim().is_empty())
                && !self.composes("VirtualCluster")
        })
    }

    /// The kind and name of each object that its steps bring.
    pub(super) fn brought_names(&self) -> Vec<(String, String)> {
        let entries = self.steps().flat_map(|step| step.spec.list(&["resources"]));
        let named = entries.map(|entry| {
            let inlined = yaml::embedded(entry.text(&["inlined"])).unwrap_or_default();
            let manifest = inlined.first().unwrap_or(entry.at(&["manifest"]));
            let name = present(manifest.name()).unwrap_or(entry.text(&["name"]).trim());
            (manifest.kind().to_owned(), name.to_owned())
        });
        named.collect()
    }

    /// Stand-ins for the CRDs of the kinds that the settings allow, if the claim composes objects directly.
    pub(super) fn allowed_definitions(&self) -> Vec<Value> {
        let inputs = self.composition().steps().map(|step| step.input);
        let settings = inputs.chain(self.environment_configs.iter().map(|it| it.at(&["data"])));
        let entries = settings.flat_map(|it| it.list(&["guardrails", "allow"]));
        let kinds =
            entries.filter(|_| self.composite.is_namespaced()).flat_map(|it| it.list(&["kinds"]));
        kinds
            .filter_map(|kind| provider::definition(&AllowedKind::deserialize(kind).ok()?))
            .collect()
    }

    /// The AWS provider config that a step or its settings name.
    pub(crate) fn provider_config_of<'a>(&'a self, step: Step<'a>) -> Option<&'a str> {
        let field = "providerConfigName";
        let default = present(self.settings_of(step).text(&["defaults", field]));
        own(step, field).or(default).or_else(|| self.environment(field))
    }

    /// The region that a step or its settings name.
    pub(crate) fn region_of<'a>(&'a self, step: Step<'a>) -> Option<&'a str> {
        let field = "region";
        own(step, field).or_else(|| self.default(step, field)).or_else(|| self.environment(field))
    }

    /// A field of a step's target, or else of the `defaults` in its settings.
    pub(crate) fn default<'a>(&'a self, step: Step<'a>, field: &str) -> Option<&'a str> {
        let settings = self.settings_of(step);
        let is_for = |values: &Value, config| {
            present(values.text(&["providerConfigName"])).unwrap_or("default") == config
        };
        let config = self.provider_config_of(step).unwrap_or("default");
        let target = settings.list(&["targets"]).iter().find(|target| is_for(target, config));
        let is_inherited =
            |it: &&Value| field != "awsAccountID" || target.is_none() || is_for(it, config);
        let defaults = settings.get("defaults").filter(is_inherited);
        target.into_iter().chain(defaults).find_map(|values| present(values.text(&[field])))
    }

    /// The settings that a step has or reads.
    pub(super) fn settings_of<'a>(&'a self, step: Step<'a>) -> &'a Value {
        let mut configs = self.environment_configs.iter();
        let config = configs.find(|config| config.name() == step.input.text(&["settingsFrom"]));
        config.map_or(step.input, |config| config.at(&["data"]))
    }

    /// What to say in place of a step's `finding` that its settings do not exist, if some were given
    /// that nothing reads. The function cannot see those.
    pub(super) fn misnamed_settings(&self, step: usize, finding: &Finding) -> Option<Finding> {
        if finding.check != Check::SETTINGS.name || finding.field != "input.settingsFrom" {
            return None;
        }
        let name = present(self.composition().steps().nth(step)?.input.text(&["settingsFrom"]))?;
        settings::misnamed(&self.settings, name, &self.library)
    }

    /// A field of the environment in the context.
    pub(crate) fn environment(&self, field: &str) -> Option<&str> {
        present(self.context.values.text(&[ENVIRONMENT, field]))
    }
}

/// A field that some kinds have in their spec, and others in its `resourceConfig`.
fn own<'a>(step: Step<'a>, field: &str) -> Option<&'a str> {
    present(step.spec.text(&[field])).or(present(step.spec.text(&["resourceConfig", field])))
}

/// The items in their order, each once.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
}
