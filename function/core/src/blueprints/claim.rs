//! The fields that claims of every kind have, checked against the platform's rules.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use super::Scene;
use crate::api::{DeletionPolicy, ResourceConfig};
use crate::aws::{Account, Arn, Invalid, Issuer, Namespace, PolicyArn, Region, Tags};
use crate::checks::{Check, Findings};
use crate::plan::{Kind, Node, Object, Resource};
use crate::settings::{Allowed, List, ObjectName, Settings, read_tags};
use crate::text::present;

/// A claim's surroundings, and its `resourceConfig`. What is absent here has a blocking finding.
pub struct Claim<'a> {
    pub scene: &'a Scene<'a>,
    pub settings: &'a Settings,
    pub allowed: Allowed<'a>,
    namespace: Option<Namespace>,
    pub region: Option<Region>,
    /// The one that the claim names. A run is submitted under it.
    pub provider_config: String,
    /// The one that its other resources were made under, which new ones join: in another account
    /// they would not find the role.
    home_config: String,
    deletion: DeletionPolicy,
    pub tags: Tags,
}

impl<'a> Claim<'a> {
    pub fn read(
        scene: &'a Scene<'a>,
        settings: &'a Settings,
        config: &ResourceConfig,
        findings: &mut Findings,
    ) -> Self {
        let namespace = findings.optional("metadata.namespace", &scene.composite.namespace);
        let allowed = match scene.composite.is_nested_in_job {
            true => Allowed::unlimited(),
            false => settings.allowed(namespace.as_ref()),
        };
        let fix = "name one, such as `eu-west-1`";
        let mut claim = Self {
            scene,
            settings,
            allowed,
            namespace,
            region: findings.required("spec.resourceConfig.region", &config.region, fix),
            provider_config: String::new(),
            home_config: String::new(),
            deletion: config.deletion_policy.unwrap_or_default(),
            tags: read_tags("spec.resourceConfig.tags", &config.tags, &settings.tags, findings),
        };
        claim.read_provider_config(&config.provider_config_name, findings);
        claim
    }

    /// The namespace, for a blueprint that cannot do without one.
    pub fn namespace(&self, findings: &mut Findings) -> Option<&Namespace> {
        if self.scene.composite.namespace.is_none() {
            findings.invalid("metadata.namespace", "is required; put the claim in a namespace");
        }
        self.namespace.as_ref()
    }

    fn read_provider_config(&mut self, own: &Option<String>, findings: &mut Findings) {
        let (field, list) = ("spec.resourceConfig.providerConfigName", List::PROVIDER_CONFIGS);
        // Crossplane's `default` stands in for the platform's, until the platform names others.
        let fallback = "default".parse().ok().filter(|_| !self.settings.lists_any(list));
        let default = self.settings.defaults.provider_config.clone().or(fallback);
        let own = present(own).or(default.is_none().then_some("default"));
        let name = self.own_or_default::<ObjectName>(field, own, default.as_ref(), list, findings);
        let name = name.map(|name| name.to_string()).unwrap_or_default();

        let placed = self.scene.observed.values().filter(|seen| seen.may_exist());
        let mut configs = placed
            .filter(|seen| !matches!(seen.node.kind(), Kind::JobRun | Kind::Object))
            .map(|seen| &seen.node.provider_config);
        let old = configs.find(|old| !name.is_empty() && **old != name);
        if let Some(old) = old {
            let message = format_args!(
                "what exists in AWS stays with `{old}`, and only a job's new run uses `{name}`; to move it all, make a new claim"
            );
            findings.add(Check::IGNORED_FIELD, field, message);
            self.own_or_default(field, Some(old), default.as_ref(), list, findings);
        }
        self.home_config = old.unwrap_or(&name).clone();
        self.provider_config = name;
    }

    /// The claim's own value, which must be the platform's default or in `list`, or that default.
    fn own_or_default<T: FromStr<Err = Invalid> + Clone + PartialEq + Display>(
        &self,
        field: &str,
        own: Option<&str>,
        default: Option<&T>,
        list: List,
        findings: &mut Findings,
    ) -> Option<T> {
        let Some(own) = own else {
            return default.cloned();
        };
        let value: T = findings.parse(field, own)?;
        if Some(&value) != default {
            self.allowed.require(list, field, &value.to_string(), findings);
        }
        Some(value)
    }

    /// The account that the claim or the platform names, or else the one that its resources are in.
    pub fn account(&self, own: &Option<String>, findings: &mut Findings) -> Option<Account> {
        let (field, default) = ("spec.awsAccountID", self.settings.defaults.account.as_ref());
        let stated = self.own_or_default(field, present(own), default, List::ACCOUNTS, findings);
        let mut arns = self.scene.observed.values().filter(|seen| {
            matches!(
                seen.node.kind(),
                Kind::Role | Kind::Policy | Kind::NestedRole | Kind::NestedPolicy
            )
        });
        let real = arns.find_map(|seen| Arn::account_of(seen.arn.as_deref()?));
        match (&stated, &real) {
            (Some(stated), _) if stated.as_str().len() < 12 => {
                let message =
                    format_args!("`{stated}` has fewer than 12 digits; put in the real value");
                findings.add(Check::PLACEHOLDER, field, message);
            }
            (Some(stated), Some(real)) if stated != real => {
                let config = &self.home_config;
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

    /// What a role that needs the account waits for: nothing if it is told, or else the `policy`
    /// whose ARN will tell.
    pub fn account_waits_for(&self, own: &Option<String>, policy: String) -> Vec<String> {
        let told = present(own).is_some() || self.settings.defaults.account.is_some();
        if told { Vec::new() } else { vec![policy] }
    }

    pub fn issuer(&self, own: &Option<String>, findings: &mut Findings) -> Option<Issuer> {
        let (field, default) = ("spec.eksOIDC", self.settings.defaults.issuer.as_ref());
        if present(own).is_none() && default.is_none() {
            let message = "is required, since the platform has no default; `aws eks describe-cluster` \
                           shows it as `identity.oidc.issuer`";
            findings.invalid(field, message);
        }
        self.own_or_default(field, present(own), default, List::ISSUERS, findings)
    }

    /// The claim's own boundary. The guardrails put the platform's on every role in any case.
    pub fn boundary(&self, own: &Option<String>, findings: &mut Findings) -> Option<PolicyArn> {
        let field = "spec.permissionsBoundaryArn";
        let own: PolicyArn = findings.parse_as(Check::BOUNDARY, field, present(own)?)?;
        if let Some(message) = self.settings.boundary_conflict(own.as_str()) {
            findings.add(Check::BOUNDARY, field, message);
        }
        Some(own)
    }

    /// A resource with the claim's provider config, deletion policy and tags.
    pub fn node(&self, name: impl Into<String>, resource: Resource) -> Node {
        Node {
            name: name.into(),
            external_name: None,
            provider_config: if resource.kind() == Kind::JobRun {
                &self.provider_config
            } else {
                &self.home_config
            }
            .clone(),
            deletion: self.deletion,
            tags: if resource.kind().is_tagged() { self.tags.clone() } else { Tags::default() },
            annotations: BTreeMap::new(),
            resource,
        }
    }

    /// A Kubernetes object, under provider-kubernetes's config.
    pub fn object(&self, name: String, object: Object) -> Node {
        let config = self.settings.defaults.kubernetes_provider_config.as_ref();
        let provider_config = config.map_or("default", ObjectName::as_str).to_owned();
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
