//! The platform's settings, checked and ready to apply.

mod allow;
mod entries;
mod job_defaults;
pub mod kinds;
mod lists;
mod refusal;
mod tags;

pub use allow::{Allowed, Owned};
use job_defaults::JobDefaults;
pub use job_defaults::Timeout;
pub use lists::List;
pub use tags::{TagRules, read_tag_map, read_tags};

use crate::api::{self, Allow, AwsProvider, FinishedRuns, JobProvider, Level};
use crate::aws::{
    Account, Issuer, Namespace, PolicyArn, Region, Release, RolePath, checked_text, valid_if,
};
use crate::checks::{Check, Findings, Levels};
use crate::text::{did_you_mean, made_of, present, shown};

checked_text!(
    /// The name of a Kubernetes object, such as a ProviderConfig.
    ObjectName,
    |text| valid_if(
        made_of(text, 1..=253, ".-")
            && !text.contains(char::is_uppercase)
            && text.split('.').all(|label| !label.is_empty() && label.trim_matches('-') == label),
        text,
        "is not an object's name; use lower-case letters and digits, with dots or hyphens between them",
    )
);

/// Settings without a mistake in them.
#[derive(Debug)]
pub struct Settings {
    pub aws_provider: AwsProvider,
    /// Absent if the platform has not said, so that the default provider may not be installed.
    pub job_provider: Option<JobProvider>,
    pub defaults: Defaults,
    pub job_defaults: JobDefaults,
    /// What Crossplane's environment has where `defaults` has nothing. A claim can choose its
    /// environment, so these are checked like its own values.
    pub environment: Defaults,
    pub finished_runs: FinishedRuns,
    pub boundary: Option<PolicyArn>,
    /// Absent for `/`.
    pub role_path: Option<RolePath>,
    pub tags: TagRules,
    is_unrestricted: bool,
    allow: Option<Vec<Allow>>,
}

/// Values for claims that give none.
#[derive(Debug, Default)]
pub struct Defaults {
    pub account: Option<Account>,
    pub issuer: Option<Issuer>,
    pub provider_config: Option<ObjectName>,
    pub kubernetes_provider_config: Option<ObjectName>,
    pub release: Option<Release>,
    pub region: Option<Region>,
}

impl Settings {
    /// Checks the settings that stand under the path `root`, and gives `findings` their levels.
    /// One mistake makes all of them unusable: a guardrail must never be dropped silently.
    pub fn check(
        root: &str,
        settings: api::Settings,
        environment: &api::Defaults,
        findings: &mut Findings,
    ) -> Option<Self> {
        let before = findings.count();
        let guardrails = settings.guardrails.unwrap_or_default();
        let at = |name: &str| format!("{root}.guardrails.{name}");
        let levels = levels(&at("checks"), &guardrails, findings);
        findings.set_levels(levels);

        let boundary = present(&guardrails.permissions_boundary_arn)
            .and_then(|arn| findings.parse_as(Check::BOUNDARY, &at("permissionsBoundaryArn"), arn));
        if guardrails.permissions_boundary_arn.as_ref().is_some_and(|arn| arn.trim().is_empty()) {
            let message = "is blank, as an unset template value leaves it, so no boundary would be enforced; set it or remove it";
            findings.add(Check::BOUNDARY, at("permissionsBoundaryArn"), message);
        }
        let role_path = findings.optional::<RolePath>(&at("rolePath"), &guardrails.role_path);
        let tags = TagRules::check(&format!("{root}.guardrails"), &guardrails, findings);
        for (index, entry) in guardrails.allow.iter().flatten().enumerate() {
            entries::check(&format!("{}[{index}]", at("allow")), entry, findings);
        }
        let own = settings.defaults.unwrap_or_default();
        let field = format!("{root}.defaults");
        let defaults = Defaults::check(&field, &own, None, findings);
        let job_defaults = JobDefaults::check(&field, &own, !guardrails.unrestricted, findings);
        let providers = settings.providers.unwrap_or_default();

        (!findings.blocking_since(before)).then(|| Self {
            aws_provider: providers.aws.unwrap_or_default(),
            job_provider: providers.jobs,
            defaults,
            job_defaults,
            // A mistake in these holds the claim, and leaves the settings in force.
            environment: Defaults::check("environment", environment, Some(&own), findings),
            finished_runs: settings.finished_runs.unwrap_or_default(),
            boundary,
            role_path: role_path.filter(|path| path.as_str() != "/"),
            tags,
            is_unrestricted: guardrails.unrestricted,
            allow: guardrails.allow,
        })
    }

    /// What is wrong with a role that asks for the boundary `own`, if the platform has another.
    pub fn boundary_conflict(&self, own: &str) -> Option<String> {
        let platform = self.boundary.as_ref().filter(|platform| platform.as_str() != own)?;
        Some(format!("{} is not the platform's boundary, `{platform}`; remove it", shown(own)))
    }

    /// Whether the entry for any namespace has something in `list`.
    pub fn lists_any(&self, list: List) -> bool {
        self.entries().any(|entry| list.of(entry).next().is_some())
    }

    /// Whether the platform has written `allow`, if only as an empty list.
    pub fn has_allow_list(&self) -> bool {
        self.allow.is_some()
    }

    fn entries(&self) -> impl Iterator<Item = &Allow> {
        self.allow.iter().flatten()
    }

    /// What the claims of `namespace` may use.
    pub fn allowed<'a>(&'a self, namespace: Option<&Namespace>) -> Allowed<'a> {
        Allowed::new(self, namespace)
    }
}

impl Defaults {
    /// Checks the values under the path `root`, but for those that `winners` has too.
    fn check(
        root: &str,
        values: &api::Defaults,
        winners: Option<&api::Defaults>,
        findings: &mut Findings,
    ) -> Self {
        macro_rules! default {
            ($field:ident, $name:literal) => {
                present(&values.$field)
                    .filter(|_| winners.is_none_or(|it| present(&it.$field).is_none()))
                    .and_then(|text| findings.parse(&format!("{root}.{}", $name), text))
            };
        }
        Self {
            account: default!(aws_account_id, "awsAccountID"),
            issuer: default!(eks_oidc, "eksOIDC"),
            provider_config: default!(provider_config_name, "providerConfigName"),
            kubernetes_provider_config: default!(
                kubernetes_provider_config_name,
                "kubernetesProviderConfigName"
            ),
            release: default!(release, "release"),
            region: default!(region, "region"),
        }
    }
}

fn levels(field: &str, guardrails: &api::Guardrails, findings: &mut Findings) -> Levels {
    let mut levels = Levels::new();
    for (name, level) in &guardrails.checks {
        let field = format!("{field}.{name}");
        match Check::ALL.iter().find(|check| check.name == name) {
            Some(check) if check.fixed && check.level != *level => {
                let fixed = if check.level == Level::Block { "blocks" } else { "warns" };
                findings.invalid(field, format_args!("`{name}` always {fixed}; remove this entry"));
            }
            Some(check) => levels.extend([(*check, *level)]),
            None => {
                let names: Vec<_> = Check::ALL.iter().map(|check| check.name).collect();
                let fix = did_you_mean(name, &names);
                findings.invalid(field, format_args!("unknown check {}; {fix}", shown(name)));
            }
        }
    }
    levels
}
