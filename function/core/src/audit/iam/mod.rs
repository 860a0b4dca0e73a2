//! The IAM policies that the platform team makes by hand: one for each provider's role, and the boundary.

mod boundary;
mod providers;
mod statement;

use std::collections::BTreeSet;

pub use statement::Policy;

use super::Auditor;
use crate::aws::{Arn, Mode};
use crate::settings::variables::{ACCOUNT, NAMESPACE};
use crate::settings::{List, Rulebook, Target};
use crate::text::{did_you_mean, shown};

/// A name that is derived for a claim, as `plan/names.rs` defines it.
const DERIVED: &str = "*-????????????";

/// A name that crossplane-on-eks gave. It matches many others, so it is allowed only when asked for.
const MIGRATED: &str = "*-?????-?????";

/// The policies for one account.
#[derive(Clone, Copy, Debug)]
pub struct Policies<'a> {
    rules: &'a Rulebook,
    target: &'a Target,
    /// Whether there are claims from crossplane-on-eks.
    has_migrated: bool,
    /// Whether `$(namespace)` becomes `*` even where an entry lists its namespaces. In a role's name it never does.
    is_widened: bool,
}

impl Auditor {
    /// The policies for the account of a target, or else of the defaults.
    ///
    /// # Errors
    ///
    /// A message, if the settings do not know that provider config.
    pub fn policies(
        &self,
        provider_config: Option<&str>,
        has_migrated: bool,
    ) -> Result<Policies<'_>, String> {
        let known: Vec<_> = self.0.targets().map(Target::provider_config).collect();
        let name = provider_config.or(known.first().copied()).unwrap_or_default();
        match known.contains(&name) {
            true => Ok(Policies {
                rules: &self.0,
                target: self.0.target(name),
                has_migrated,
                is_widened: false,
            }),
            false => Err(format!(
                "the settings have no target {}; {}",
                shown(name),
                did_you_mean(name, &known)
            )),
        }
    }
}

impl Policies<'_> {
    /// What the settings lack for the providers' policies to hold a provider in, as sentences.
    pub fn gaps(&self) -> Vec<&'static str> {
        let gaps = [
            self.rules.boundary.is_none().then_some(
                "the settings have no `guardrails.permissionsBoundaryArn`, so a provider with this \
                 policy can make a role that may do anything",
            ),
            self.rules.role_path.is_none().then_some(
                "the settings have no `guardrails.rolePath`, so the function's roles are told from \
                 others only by the form of their names",
            ),
            [List::EXECUTION_ROLES, List::ROLES].into_iter().any(|it| self.covers_every_role(it)).then_some(
                "a pattern in `executionRoleArns` or `roleArns` can be any role's name, so a provider \
                 may pass any role; give it a path or a prefix",
            ),
        ];
        gaps.into_iter().flatten().collect()
    }

    /// The policy that `write` makes, or a wider one if only that fits in a managed policy.
    fn fitting(&self, write: impl Fn(&Self) -> Policy) -> Policy {
        let exact = write(self);
        if exact.size() <= Policy::MAX_SIZE {
            return exact;
        }
        let mut wider = write(&Self { is_widened: true, ..*self });
        wider.is_widened = wider.size() < exact.size();
        wider
    }

    fn account(&self) -> &str {
        self.target.account().unwrap_or("*")
    }

    fn covers_every_role(&self, list: List) -> bool {
        let arns = self.whole_arns("iam", self.patterns(list, Mode::Read));
        arns.iter().any(|arn| arn.ends_with(":*") || arn.ends_with(":role/*"))
    }

    fn partition(&self) -> &str {
        let of_region = self.target.defaults.region.as_ref().map(|it| it.partition().as_str());
        let of_an_arn = self.rules.patterns().find_map(|it| Some(Arn::split(it.text)?.partition));
        of_region.or(of_an_arn.filter(|it| !it.contains('*'))).unwrap_or("aws")
    }

    /// An ARN in the account, and in any region.
    fn arn(&self, service: &str, resource: impl std::fmt::Display) -> String {
        let (region, account) = match service {
            "s3" => ("", ""),
            "iam" => ("", self.account()),
            _ => ("*", self.account()),
        };
        format!("arn:{}:{service}:{region}:{account}:{resource}", self.partition())
    }

    /// What any namespace may have of `list`, in `mode` if the list has one. The defaults count too.
    fn patterns(&self, list: List, mode: Mode) -> BTreeSet<String> {
        let all = self.rules.listed().chain(self.target.jobs.places());
        let usable =
            all.filter(|it| it.list.name == list.name && (it.is_writable || mode == Mode::Read));
        let filled = usable.flat_map(|pattern| {
            let mut namespaces: Vec<_> = pattern.namespaces().collect();
            if namespaces.is_empty()
                || namespaces.contains(&"*")
                || (self.is_widened && !list.is_closed)
            {
                namespaces = vec!["*"];
            }
            let text = pattern.text.replace(ACCOUNT, self.account());
            namespaces.into_iter().map(move |namespace| text.replace(NAMESPACE, namespace))
        });
        filled.collect()
    }

    /// The same, or `*` where the list limits nothing.
    fn limits(&self, list: List, mode: Mode) -> BTreeSet<String> {
        if self.rules.is_unrestricted { ["*".into()].into() } else { self.patterns(list, mode) }
    }

    /// Patterns of ARNs as IAM takes them: in ours, one `*` may stand for several of an ARN's fields.
    fn whole_arns(&self, service: &str, patterns: BTreeSet<String>) -> Vec<String> {
        let whole = |pattern: String| match Arn::split(&pattern) {
            Some(_) => Some(pattern),
            None => {
                let name = pattern.rsplit(':').next().filter(|_| pattern.contains('*'))?;
                let region = if service == "iam" { "" } else { "*" };
                Some(format!(
                    "arn:{}:{service}:{region}:*:*{}",
                    self.partition(),
                    name.trim_start_matches('*')
                ))
            }
        };
        patterns.into_iter().filter_map(whole).collect()
    }

    /// Whether any namespace can launch a cluster.
    fn has_clusters(&self) -> bool {
        !self.limits(List::SUBNETS, Mode::Read).is_empty()
    }

    /// The ARNs of the roles that are made with these names, or else of all under the platform's path.
    fn roles(&self, names: impl IntoIterator<Item = String>) -> Vec<String> {
        match &self.rules.role_path {
            Some(path) => vec![self.arn("iam", format_args!("role{path}*"))],
            None => {
                names.into_iter().map(|name| self.arn("iam", format_args!("role/{name}"))).collect()
            }
        }
    }

    /// The roles that clusters are made with.
    fn cluster_roles(&self) -> Vec<String> {
        self.roles(["service", "instance"].map(|label| format!("{DERIVED}-{label}")))
    }
}
