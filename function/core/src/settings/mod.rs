//! The platform's settings. A [`Rulebook`] has all of them, checked, and [`Settings`] are those that
//! apply to one composite, by its namespace and its provider config.

mod allow;
mod boundary;
mod clash;
mod entries;
mod job_defaults;
pub mod kinds;
mod lists;
mod patterns;
mod permits;
mod refusal;
mod rulebook;
mod stamps;
mod tag;
mod tags;
mod target;
pub mod variables;

use std::rc::Rc;

pub use allow::{Allowed, Owned};
pub use boundary::{Boundary, foreign_boundary};
use job_defaults::JobDefaults;
pub use job_defaults::Timeout;
pub use lists::{List, s3_parts};
use permits::{Permit, Permits};
pub use rulebook::Rulebook;
pub use tags::{TagRules, read_tag_map, read_tags};
pub use target::{Defaults, Target};

use crate::api;
use crate::aws::{Namespace, checked_text, valid_if};
use crate::checks::Findings;
use crate::text::{made_of, present};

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

/// The settings of one composite.
#[derive(Debug)]
pub struct Settings {
    pub rules: Rc<Rulebook>,
    /// The provider config whose target gives the defaults.
    pub provider_config: String,
    pub defaults: Defaults,
    pub job_defaults: JobDefaults,
    /// What Crossplane's environment has where `defaults` has nothing. A claim can choose its
    /// environment, so these are checked like its own values.
    pub environment: Defaults,
    pub tags: TagRules,
    namespace: Option<Namespace>,
    permits: Permits,
}

impl Settings {
    /// Those for a composite of `namespace` that uses `provider_config`, with an empty environment.
    pub fn new(rules: &Rc<Rulebook>, namespace: Option<Namespace>, provider_config: &str) -> Self {
        let (target, name) =
            (rules.target(provider_config), namespace.as_ref().map(Namespace::as_str));
        Self {
            rules: Rc::clone(rules),
            provider_config: provider_config.to_owned(),
            defaults: target.defaults.clone(),
            job_defaults: target.jobs.clone().in_account(target.account().unwrap_or_default()),
            environment: Defaults::default(),
            tags: rules.tags.for_namespace(name),
            permits: Permits::of(rules, target, name),
            namespace,
        }
    }

    /// Those for a composite of `namespace` whose spec names the provider config `stated`, or none. A
    /// mistake in its `environment` holds the claim, and leaves the settings in force.
    pub fn for_composite(
        rules: &Rc<Rulebook>,
        namespace: Option<Namespace>,
        stated: Option<&str>,
        environment: &api::Defaults,
        findings: &mut Findings,
    ) -> Self {
        let default = rules.default_provider_config();
        let chosen = stated.or(default).or(present(&environment.provider_config_name));
        let settings = Self::new(rules, namespace, chosen.unwrap_or("default"));
        // A target that the environment picks does not make its provider config the platform's word.
        let mut platforms = settings.defaults.clone();
        platforms.provider_config.take_if(|_| default.is_none());
        Self {
            environment: platforms.gaps_filled_by("environment", environment, findings),
            ..settings
        }
    }

    /// The same composite's under another provider config, if they differ.
    pub fn under(&self, provider_config: &str) -> Option<Self> {
        (!self.rules.share_a_target(&self.provider_config, provider_config)).then(|| Self {
            environment: self.environment.clone(),
            ..Self::new(&self.rules, self.namespace.clone(), provider_config)
        })
    }

    /// The patterns that are withheld from its namespace, and that no other entry gives it as they are.
    pub fn withheld(&self) -> impl Iterator<Item = (&Permit, &str)> {
        List::ALL.into_iter().map(|list| self.permits.within(list)).flat_map(|permits| {
            let is_given = |own: &Permit| {
                let mut given = permits.iter().filter(|it| it.why_withheld().is_none());
                given.any(|it| it.pattern == own.pattern && it.is_writable >= own.is_writable)
            };
            permits
                .iter()
                .filter_map(move |it| Some((it, it.why_withheld().filter(|_| !is_given(it))?)))
        })
    }

    /// What the claims of its namespace may use.
    pub fn allowed(&self) -> Allowed<'_> {
        Allowed::new(self)
    }
}
