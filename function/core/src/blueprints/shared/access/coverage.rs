//! Warnings for what a claim names and its role cannot use.

use std::collections::BTreeSet;

use super::mentions::{MAX_PLACES, Mention, NamedPlace};
use super::{Grants, Mentions, is_in_a_bucket};
use crate::api::Access;
use crate::aws::{Account, Grant, Mode, Release};
use crate::blueprints::shared::destination::Destination;
use crate::checks::{Check, Findings};
use crate::spark::{Clients, Service, Use};
use crate::text::shown;

/// A role's grants, beside all that its claim says it will use.
pub struct Coverage<'a> {
    pub grants: &'a Grants<'a>,
    pub mentions: &'a Mentions,
    /// The clients that reach the places in `access` and `output`.
    pub clients: &'a Clients<'a>,
    pub access: Option<&'a Access>,
    /// Where a job writes its output.
    pub output: Option<&'a Destination>,
    pub release: Option<&'a Release>,
    /// The fix for every missing grant, in a claim that cannot have `spec.access`.
    pub fix_without_access: Option<&'static str>,
}

impl Coverage<'_> {
    pub fn check(&self, findings: &mut Findings) {
        let declared = self.declared();
        self.grants.check_listings(findings);
        self.mentions.places().for_each(|it| self.check_place(it, &declared, findings));
        if let Some(field) = &self.mentions.unchecked_from {
            let message = format_args!(
                "the claim names more than {MAX_PLACES} places, and those from here on may lack a \
                 grant without a warning; name their folders, or list them in a file"
            );
            findings.preflight(Check::UNGRANTED_ARGUMENT, field, message);
        }
        self.check_services(findings);
        if let Some(release) = self.release.filter(|release| release.predates_hadoop_3_3()) {
            self.grants.check_old_s3a(release, &declared, self.mentions, findings);
        }
    }

    /// The places that `spec.outputUri` and `spec.access` name.
    fn declared(&self) -> Vec<Mention<NamedPlace>> {
        let declared = |field: String, text: &str| {
            let place = NamedPlace::read(Use::Unknown, text.trim(), self.clients)?;
            Some(Mention::new(&field, "", place))
        };
        let lists = self.access.iter().flat_map(|it| [("read", &it.read), ("write", &it.write)]);
        let entries = lists.flat_map(|(name, list)| {
            let texts = list.iter().enumerate().take(super::MAX_ENTRIES);
            texts.filter_map(move |(n, text)| declared(format!("spec.access.{name}[{n}]"), text))
        });
        let output = self.output.and_then(|it| declared(it.field?.into(), &it.uri));
        output.into_iter().chain(entries).collect()
    }

    /// Whether an existing policy is attached. It may grant anything, so there is no telling what
    /// the role can read or call. A place that is written is reported all the same, since a job
    /// finds that out only once its work is done.
    fn is_opaque(&self) -> bool {
        self.grants.policies().next().is_some()
    }

    fn check_place(
        &self,
        mention: &Mention<NamedPlace>,
        declared: &[Mention<NamedPlace>],
        findings: &mut Findings,
    ) {
        let Mention { field, name, what: NamedPlace { usage, uri, .. } } = mention;
        let reaches =
            |it: &Mention<NamedPlace>| it.what.uri.contains(uri) || uri.contains(&it.what.uri);
        let is_covered = match usage {
            // Reading the entry point's bucket may happen to cover the warehouse, and does not count.
            Use::Warehouse => declared.iter().any(reaches) || self.grants.covers(Mode::Write, uri),
            _ if usage.is_writing() => self.grants.covers(Mode::Write, uri),
            _ => self.is_opaque() || self.grants.covers(Mode::Read, uri),
        };
        if is_covered || !is_in_a_bucket(uri, field, findings) {
            return;
        }
        let place = shown(&uri.to_string());
        let under = if name.is_empty() { "the command".into() } else { shown(name) };
        let refusal = self.grants.refusal(&Grant::Folder(Mode::Write, uri.clone()));
        let (problem, fix) = match usage {
            Use::Warehouse => (
                format!("nothing in `spec.access` reaches into the warehouse {place}"),
                "add the folders of the job's tables to `spec.access.read` or `spec.access.write`",
            ),
            Use::Output => (
                format!("{under} seems to write to {place}, and no grant allows that"),
                "add it, or its folder, to `spec.access.write`",
            ),
            Use::EventLog | Use::Written(_) => (
                format!("Spark writes to {place} for {under}, and no grant allows that"),
                refusal.as_deref().unwrap_or("add a folder above it to `spec.access.write`"),
            ),
            Use::Fetched(_) | Use::Unknown => (
                format!("no grant covers {place}"),
                "add it, or its folder, to `spec.access.read` or `spec.access.write`",
            ),
        };
        let fix = self.fix_without_access.unwrap_or(fix);
        findings.preflight(Check::UNGRANTED_ARGUMENT, field, format_args!("{problem}; {fix}"));
    }

    fn check_services(&self, findings: &mut Findings) {
        if self.is_opaque() {
            return;
        }
        let mut reported = BTreeSet::new();
        for Mention { field, name, what } in &self.mentions.services {
            // A key is reported once, whether or not it is written with.
            let subject = match what {
                Service::Key { name, .. } => Service::Key { name: name.clone(), encrypts: false },
                other => other.clone(),
            };
            if self.covers_service(what) || !reported.insert(subject) {
                continue;
            }
            let under = if name.is_empty() { "this".into() } else { shown(name) };
            let (need, fix) = describe(what);
            let refusal = self.grants.refused_inferred.iter().find(|it| self.serves(it, what));
            let fix = refusal.and_then(|grant| self.grants.refusal(grant)).unwrap_or(fix);
            let fix = self.fix_without_access.unwrap_or(&fix);
            let message = format_args!("{under} {need}, and no grant covers that; {fix}");
            findings.preflight(Check::UNGRANTED_SERVICE, field, message);
        }
    }

    fn covers_service(&self, service: &Service) -> bool {
        // The key that AWS manages for a service admits the whole account.
        matches!(service, Service::Key { name, .. } if name.contains("alias/aws/"))
            || self.grants.granted.iter().any(|granted| self.serves(&granted.grant, service))
    }

    fn serves(&self, grant: &Grant, service: &Service) -> bool {
        let own = self.grants.account;
        let opens =
            |catalog: Option<&Account>, named: Option<&Account>| match (catalog, named.or(own)) {
                (Some(catalog), Some(named)) => catalog == named,
                // The job's own account is not known yet, so either may be it.
                _ => true,
            };
        match (service, grant) {
            (Service::Glue(named), Grant::Database(_, database)) => {
                opens(self.grants.catalog_of(database), named.as_ref())
            }
            // Only KMS knows which key an alias stands for, so any that is declared may be it.
            (Service::Key { name, encrypts }, Grant::Key(_, key) | Grant::ClusterKey(key)) => {
                (name.contains("alias/") || key.is_named_by(name))
                    && (!encrypts || grant.mode() == Mode::Write)
            }
            (Service::Role(named), Grant::AssumeRole(role)) => named == role,
            (Service::Secret(named), Grant::Secret(secret)) => secret.is_named_by(named),
            _ => false,
        }
    }
}

/// What a property does with a service, and the field that would allow it.
fn describe(service: &Service) -> (String, String) {
    let databases = "`spec.access.glue.read` or `spec.access.glue.write`";
    match service {
        Service::Glue(None) => (
            "opens the Glue catalog of the job's own account".into(),
            format!("list its databases in {databases}"),
        ),
        Service::Glue(Some(account)) => (
            format!("opens the Glue catalog of account `{account}`"),
            format!("list its databases as `{account}:NAME` in {databases}"),
        ),
        Service::Key { name, encrypts } => (
            format!(
                "{} the KMS key {}",
                if *encrypts { "writes with" } else { "names" },
                shown(name)
            ),
            match name.contains("alias/") {
                true => "put the key's ARN here and in `spec.access.kmsKeyArns`".into(),
                false => "add its ARN to `spec.access.kmsKeyArns`".into(),
            },
        ),
        Service::Role(arn) => (
            format!("assumes the role {}", shown(arn.as_str())),
            "add it to `spec.access.assumeRoleArns`".into(),
        ),
        Service::Secret(arn) => (
            format!("names the secret {}", shown(arn.as_str())),
            "add its whole ARN to `spec.access.secretArns`".into(),
        ),
        Service::Other(what) => {
            (format!("needs {what}"), "attach a policy for it with `spec.access.policyArns`".into())
        }
    }
}
