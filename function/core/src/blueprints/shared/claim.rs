//! The fields that claims of every kind have, checked against the platform's rules.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use crate::api::{DeletionPolicy, ResourceConfig};
use crate::aws::{Account, Invalid, Issuer, Namespace, PolicyArn, Region, Tags};
use crate::blueprints::Snapshot;
use crate::checks::{Check, Findings};
use crate::plan::{Kind, Node, Object, Resource, provider_configs};
use crate::settings::{
    Allowed, Boundary, Defaults, List, ObjectName, Settings, foreign_boundary, read_tag_map,
    read_tags,
};
use crate::text::present;

/// A claim's region, provider config and tags, with the settings that apply to it. A value that is
/// absent here was invalid, and has a blocking finding.
pub struct Claim<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub settings: &'a Settings,
    pub allowed: Allowed<'a>,
    namespace: Option<Namespace>,
    pub region: Option<Region>,
    /// The field that the region has, or would have.
    pub region_field: &'static str,
    /// The provider config that the claim names. A run is submitted under it.
    pub provider_config: String,
    /// The provider config that its existing resources were made under. New ones use it too, since
    /// under another account they would not find the role.
    existing_config: String,
    deletion: DeletionPolicy,
    pub tags: Tags,
}

impl<'a> Claim<'a> {
    /// Reads a claim that has these fields under `spec.resourceConfig`.
    pub fn read(
        snapshot: &'a Snapshot<'a>,
        settings: &'a Settings,
        config: &ResourceConfig,
        findings: &mut Findings,
    ) -> Self {
        let region_field = "spec.resourceConfig.region";
        let mut claim = Self {
            region: findings.required(
                region_field,
                &config.region,
                "name one, such as `eu-west-1`",
            ),
            deletion: config.deletion_policy.unwrap_or_default(),
            tags: read_tags(
                "spec.resourceConfig.tags",
                &config.tags,
                &settings.tags,
                snapshot.max_tags,
                findings,
            ),
            ..Self::new(snapshot, settings, region_field, findings)
        };
        let field = "spec.resourceConfig.providerConfigName";
        claim.read_provider_config(field, &config.provider_config_name, findings);
        claim
    }

    /// Reads a claim that has them directly under `spec`, and may leave its region to the platform.
    pub fn read_flat(
        snapshot: &'a Snapshot<'a>,
        settings: &'a Settings,
        region: &Option<String>,
        provider_config: &Option<String>,
        tags: &BTreeMap<String, String>,
        findings: &mut Findings,
    ) -> Self {
        let region_field = "spec.region";
        let fix =
            "name one, such as `eu-west-1`, or ask the platform team to set `defaults.region`";
        let default = settings.defaults.region.clone().filter(|_| present(region).is_none());
        let mut claim = Self {
            region: default.or_else(|| findings.required(region_field, region, fix)),
            tags: read_tag_map("spec.tags", tags, &settings.tags, snapshot.max_tags, findings),
            ..Self::new(snapshot, settings, region_field, findings)
        };
        claim.read_provider_config("spec.providerConfigName", provider_config, findings);
        claim
    }

    /// A claim of which nothing is read yet but its namespace.
    fn new(
        snapshot: &'a Snapshot<'a>,
        settings: &'a Settings,
        region_field: &'static str,
        findings: &mut Findings,
    ) -> Self {
        let namespace = findings.optional("metadata.namespace", &snapshot.composite.namespace);
        if snapshot.composite.belongs_to_job && snapshot.composite.is_claimed {
            // Its role would come to trust the claim's namespace, with the job's policies still on it.
            let message = "binds a composite that is part of a job; ask the platform team to remove \
                           it, and then the `resourceRef` in that claim's spec";
            findings.add(Check::NOT_ALLOWED, "spec.claimRef", message);
        }
        Self {
            snapshot,
            settings,
            allowed: snapshot.allowed(settings),
            namespace,
            region: None,
            region_field,
            provider_config: String::new(),
            existing_config: String::new(),
            deletion: DeletionPolicy::default(),
            tags: Tags::default(),
        }
    }

    /// The namespace, for a blueprint that cannot do without one.
    pub fn namespace(&self, findings: &mut Findings) -> Option<&Namespace> {
        if self.snapshot.composite.namespace.is_none() {
            let message = "is required; put the claim in a namespace. A composite that has no claim \
                           takes one from its step's `namespaceFrom`";
            findings.invalid("metadata.namespace", message);
        }
        self.namespace.as_ref()
    }

    fn read_provider_config(&mut self, field: &str, own: &Option<String>, findings: &mut Findings) {
        let list = List::PROVIDER_CONFIGS;
        // Without a platform default, `default` needs no entry, until any entry lists provider configs.
        let Settings { rules, environment, .. } = self.settings;
        let stand_in = (!rules.lists_any(list)).then_some("default");
        let default = rules.default_provider_config().or(stand_in);
        let require = |field: &str, name: &str, findings: &mut Findings| {
            if Some(name) != default {
                self.allowed.require(list, field, name, findings);
            }
        };
        let (source, name) = match (present(own), &environment.provider_config) {
            (None, Some(name)) => ("environment.providerConfigName", name.as_str()),
            (own, _) => (field, own.or(default).unwrap_or("default")),
        };
        let name = findings.parse::<ObjectName>(source, name).map(|name| name.to_string());
        let name = name.inspect(|name| require(source, name, findings)).unwrap_or_default();

        let old =
            provider_configs(self.snapshot.observed).find(|old| !name.is_empty() && *old != name);
        if let Some(old) = old {
            if rules.share_a_target(old, &name) {
                let message = format_args!(
                    "what exists in AWS stays with `{old}`, and only a job's new run uses `{name}`; to move it all, make a new claim"
                );
                findings.add(Check::IGNORED_FIELD, field, message);
            } else {
                let message = format_args!(
                    "what exists in AWS stays with `{old}`, and `{name}` is another target; put `{old}` back, or make a new claim"
                );
                findings.invalid(field, message);
            }
            require(field, old, findings);
        }
        self.existing_config = old.unwrap_or(&name).to_owned();
        self.provider_config = name;
    }

    /// The value of `spec.NAME`, or else the platform's default, or else the environment's. Any but
    /// the platform's must be in `list`.
    fn own_or_default<T: FromStr<Err = Invalid> + Clone + PartialEq + Display>(
        &self,
        name: &str,
        own: &Option<String>,
        default: fn(&Defaults) -> &Option<T>,
        list: List,
        findings: &mut Findings,
    ) -> Option<T> {
        let platforms = default(&self.settings.defaults);
        let (field, value) = match present(own) {
            Some(own) => {
                let field = format!("spec.{name}");
                let value = findings.parse(&field, own)?;
                (field, value)
            }
            None if platforms.is_some() => return platforms.clone(),
            None => (format!("environment.{name}"), default(&self.settings.environment).clone()?),
        };
        if Some(&value) != platforms.as_ref() {
            self.allowed.require(list, &field, &value.to_string(), findings);
        }
        Some(value)
    }

    /// Whether the platform or the environment has a value for claims that give none.
    fn has_default<T>(&self, default: fn(&Defaults) -> &Option<T>) -> bool {
        default(&self.settings.defaults).is_some() || default(&self.settings.environment).is_some()
    }

    /// The account that the claim or the platform names, or else the one that its resources are in.
    pub fn account(&self, own: &Option<String>, findings: &mut Findings) -> Option<Account> {
        let (field, list) = ("spec.awsAccountID", List::ACCOUNTS);
        let stated = self.own_or_default("awsAccountID", own, |it| &it.account, list, findings);
        let real = self.snapshot.real_account();
        match (&stated, &real) {
            (Some(stated), _) if stated.as_str().len() < 12 => {
                let message =
                    format_args!("`{stated}` has fewer than 12 digits; put in the real value");
                findings.add(Check::PLACEHOLDER, field, message);
            }
            (Some(stated), Some(real)) if stated != real => {
                let config = &self.existing_config;
                let message = format_args!(
                    "the role is to trust account `{stated}`, but the provider config `{config}` \
                     works in `{real}`; correct one of them"
                );
                findings.add(Check::ACCOUNT_MISMATCH, field, message);
            }
            _ => {}
        }
        stated.or(real)
    }

    /// The keys that a role waits for to learn its account. There are none if the claim or a default
    /// names the account. Otherwise the ARN of `policy` will show it.
    pub fn account_waits_for(&self, own: &Option<String>, policy: String) -> Vec<String> {
        let told = present(own).is_some() || self.has_default(|it| &it.account);
        if told { Vec::new() } else { vec![policy] }
    }

    pub fn issuer(&self, own: &Option<String>, findings: &mut Findings) -> Option<Issuer> {
        if present(own).is_none() && !self.has_default(|it| &it.issuer) {
            let message = "is required, since the platform has no default; `aws eks describe-cluster` \
                           shows it as `identity.oidc.issuer`";
            findings.invalid("spec.eksOIDC", message);
        }
        self.own_or_default("eksOIDC", own, |it| &it.issuer, List::ISSUERS, findings)
    }

    /// The claim's own boundary. The guardrails put the platform's on every role in any case.
    pub fn boundary(&self, own: &Option<String>, findings: &mut Findings) -> Option<PolicyArn> {
        let (field, platform) = ("spec.permissionsBoundaryArn", &self.settings.rules.boundary);
        let own: Option<PolicyArn> =
            present(own).and_then(|it| findings.parse_as(Check::BOUNDARY, field, it));
        let account = self.snapshot.account();
        let conflict = |(own, platform): (&PolicyArn, &Boundary)| {
            platform.conflict(account.as_ref(), own.as_str())
        };
        if let Some(message) = own.as_ref().zip(platform.as_ref()).and_then(conflict) {
            findings.add(Check::BOUNDARY, field, message);
        }
        let (field, in_force) = match platform {
            Some(platform) => (platform.field.as_str(), platform.arn(account.as_ref(), None)),
            None => (field, own.as_ref().map(ToString::to_string)),
        };
        if let Some(message) =
            in_force.zip(self.allowed.account()).and_then(|(arn, it)| foreign_boundary(&arn, it))
        {
            findings.preflight(Check::BOUNDARY, field, message);
        }
        own
    }

    /// A resource with the claim's provider config, deletion policy and tags.
    pub fn node(&self, name: impl Into<String>, resource: Resource) -> Node {
        let kind = resource.kind();
        let config =
            if kind == Kind::JobRun { &self.provider_config } else { &self.existing_config };
        Node {
            namespace: self.snapshot.composite.namespace.clone(),
            provider_config: config.clone(),
            deletion: self.deletion,
            tags: if kind.is_tagged() { self.tags.clone() } else { Tags::default() },
            ..Node::new(name.into(), resource)
        }
    }

    /// A Kubernetes object. Unless it is composed directly, it is wrapped in a resource of
    /// provider-kubernetes with this `name`.
    pub fn object(&self, name: String, object: Object, findings: &mut Findings) -> Node {
        if self.snapshot.composite.composes_directly() {
            let [.., own] = object.identity().map(str::to_owned);
            return self.node(own, Resource::Object(object));
        }
        let Settings { defaults, environment, .. } = self.settings;
        let chosen = environment.kubernetes_provider_config.as_ref().map(ObjectName::as_str);
        if let Some(chosen) = chosen.filter(|name| *name != "default") {
            let field = "environment.kubernetesProviderConfigName";
            self.allowed.require(List::PROVIDER_CONFIGS, field, chosen, findings);
        }
        let platforms = defaults.kubernetes_provider_config.as_ref().map(ObjectName::as_str);
        let provider_config = platforms.or(chosen).unwrap_or("default").to_owned();
        Node { provider_config, ..self.node(name, Resource::Object(object)) }
    }
}

/// Warns of `resourceConfig.name`, which upstream makes the external name of resources that read
/// it as an ARN or an ID.
pub fn ignore_name(config: &ResourceConfig, findings: &mut Findings) {
    let why = "names are derived here, so that no claim can take over another's resources";
    ignored("spec.resourceConfig.name", &config.name, why, findings);
}

/// Warns of a field that has no effect on this kind of claim.
pub fn ignored(field: &str, text: &Option<String>, why: &str, findings: &mut Findings) {
    if present(text).is_some() {
        findings.add(Check::IGNORED_FIELD, field, format_args!("{why}; remove it"));
    }
}
