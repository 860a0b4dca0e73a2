//! `function-emr iam`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::ValueEnum;
use function_emr_core::audit::{Policies, Policy};
use function_emr_preview::{Files, Platform};

use super::files::read_some;
use super::{Error, FailOn, Verdict, emit_json, findings, report, settings};

/// Print the IAM policy that each provider's role needs under your settings
///
/// It can create roles only with the boundary and under the path, and start jobs only as roles that
/// the settings cover. Print and apply it again when the settings change.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP, after_long_help = [AFTER_HELP, DETAILS].join("\n\n"))]
pub struct Command {
    /// The provider [default: all, in one object by their names]
    #[arg(value_enum)]
    provider: Option<Provider>,

    /// The platform's EnvironmentConfig; `-` is standard input
    #[arg(long, value_name = "FILE")]
    settings: PathBuf,

    /// Print the least that the permissions boundary must allow, in place of a provider's policy
    #[arg(long, conflicts_with = "provider")]
    boundary: bool,

    /// The target whose account it is for [default: that of `defaults`]
    #[arg(long, value_name = "NAME")]
    provider_config: Option<String>,

    /// Also cover the roles, policies and buckets of claims from crossplane-on-eks
    #[arg(long)]
    migrated: bool,

    #[command(flatten)]
    fail_on: FailOn,
}

/// What `--help` adds to `-h`. clap does not wrap it.
const DETAILS: &str = include_str!("help/iam.txt");

const AFTER_HELP: &str = "\
Examples:
  function-emr iam provider-emr --settings examples/platform/settings.yaml
  function-emr iam provider-aws --settings examples/platform/settings.yaml --provider-config prod-us
  function-emr iam --boundary --settings examples/platform/settings.yaml

Exit status: 0 fine, 1 invalid settings, 2 unreadable input or usage.";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Provider {
    #[value(name = "provider-aws")]
    Aws,
    #[value(name = "provider-upjet-aws")]
    Upjet,
    #[value(name = "provider-emr")]
    Emr,
}

impl Provider {
    fn policy(self, policies: Policies<'_>) -> (String, Policy) {
        let name = self.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default();
        match self {
            Self::Aws => (name, policies.provider_aws()),
            Self::Upjet => (name, policies.provider_upjet_aws()),
            Self::Emr => (name, policies.provider_emr()),
        }
    }
}

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        let platform =
            Platform::new(Files { settings: read_some(&self.settings)?, ..Files::default() })?;
        let Some(rules) = settings::rules(&platform)? else { return Ok(Verdict::Blocked) };
        let policies =
            rules.policies(self.provider_config.as_deref(), self.migrated).map_err(Error::Usage)?;
        let (all, gaps): (BTreeMap<_, _>, _) = match self.provider {
            _ if self.boundary => (
                [("the boundary".into(), policies.boundary())].into(),
                Vec::from_iter(policies.gap_in_boundary()),
            ),
            Some(provider) => ([provider.policy(policies)].into(), policies.gaps()),
            None => (
                Provider::value_variants().iter().map(|it| it.policy(policies)).collect(),
                policies.gaps(),
            ),
        };
        match all.first_key_value() {
            Some((_, only)) if all.len() == 1 => emit_json(only)?,
            _ => emit_json(&all)?,
        }
        let too_long = all.iter().filter(|(_, policy)| policy.size() > Policy::MAX_SIZE).map(|(name, policy)| {
            format!(
                "the policy for {name} has {} characters, and a managed policy takes {}; shorten the \
                 lists in `allow` with `*` or `$(namespace)`",
                policy.size(),
                Policy::MAX_SIZE
            )
        });
        let widened = all.iter().filter(|(_, policy)| policy.is_widened).map(|(name, _)| {
            format!("to be short enough, the policy for {name} has `*` in place of the namespaces that the entries list")
        });
        let warnings: Vec<_> =
            gaps.into_iter().map(str::to_owned).chain(widened).chain(too_long).collect();
        warnings.iter().for_each(|warning| report(&findings::warning(warning)));
        Ok(self.fail_on.verdict(false, !warnings.is_empty()))
    }
}
