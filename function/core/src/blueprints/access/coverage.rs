//! Warnings for what a claim names and its role cannot use.

use std::collections::BTreeSet;

use super::mentions::{Mention, NamedPlace};
use super::{Grants, Mentions, is_in_a_bucket};
use crate::api::Access;
use crate::aws::{Account, Grant, Mode, Release, S3Uri, Visibility};
use crate::blueprints::destination::Destination;
use crate::checks::{Check, Findings};
use crate::spark::{self, Service, Use};
use crate::text::shown;

/// A role's grants, beside all that its claim says it will use.
pub struct Coverage<'a> {
    pub grants: &'a Grants<'a>,
    pub mentions: &'a Mentions,
    pub access: Option<&'a Access>,
    /// Where a job writes its output.
    pub output: Option<&'a Destination>,
    pub release: Option<&'a Release>,
    /// The fix for every missing grant, in a claim that cannot have `spec.access`.
    pub only_fix: Option<&'static str>,
}

/// A place that `spec.access` or `spec.outputUri` names.
struct Declared {
    field: String,
    place: NamedPlace,
}

impl Coverage<'_> {
    pub fn check(&self, findings: &mut Findings) {
        let declared = self.declared();
        self.grants.check_folders(findings);
        self.mentions.own_places().for_each(|it| self.check_place(it, &declared, findings));
        self.check_services(findings);
        if let Some(release) = self.release.filter(|release| release.predates_hadoop_3_3()) {
            self.check_old_s3a(release, &declared, findings);
        }
    }

    fn declared(&self) -> Vec<Declared> {
        let declared = |field, usage, text: &str| {
            let (uri, is_s3a) = (text.trim().parse().ok()?, S3Uri::is_s3a(text.trim()));
            Some(Declared { field, place: NamedPlace { usage, uri, is_s3a } })
        };
        let lists = self.access.into_iter().flat_map(|access| {
            [("read", Use::Unknown, &access.read), ("write", Use::Output, &access.write)]
        });
        let entries = lists.flat_map(|(name, usage, list)| {
            let texts = list.iter().enumerate().take(super::MAX_ENTRIES);
            texts.filter_map(move |(n, it)| declared(format!("spec.access.{name}[{n}]"), usage, it))
        });
        let output = self.output.and_then(|it| declared(it.field?.into(), Use::Output, &it.uri));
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
        declared: &[Declared],
        findings: &mut Findings,
    ) {
        let Mention { field, name, what: NamedPlace { usage, uri, .. } } = mention;
        let reaches = |it: &Declared| it.place.uri.contains(uri) || uri.contains(&it.place.uri);
        let is_covered = match usage {
            // The bucket of the entry point is no sign that anyone has thought of the tables.
            Use::Warehouse => declared.iter().any(reaches) || self.grants.covers(Mode::Write, uri),
            _ if usage.is_writing() => self.grants.covers(Mode::Write, uri),
            _ => self.is_opaque() || self.grants.covers(Mode::Read, uri),
        };
        if is_covered || !is_in_a_bucket(uri, field, findings) {
            return;
        }
        let place = shown(&uri.to_string());
        let under = if name.is_empty() { "the command".into() } else { shown(name) };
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
                match self.grants.is_allowed(&Grant::Folder(Mode::Write, uri.clone())) {
                    true => "add a folder above it to `spec.access.write`",
                    false => {
                        "move it, or ask the platform team to add it to `guardrails.allow[].s3`"
                    }
                },
            ),
            Use::Fetched(_) | Use::Unknown => (
                format!("no grant covers {place}"),
                "add it, or its folder, to `spec.access.read` or `spec.access.write`",
            ),
        };
        let fix = self.only_fix.unwrap_or(fix);
        findings.preflight(Check::UNGRANTED_ARGUMENT, field, format_args!("{problem}; {fix}"));
    }

    fn check_services(&self, findings: &mut Findings) {
        if self.is_opaque() {
            return;
        }
        // A catalog that is given an account does not open the job's own.
        let services = || self.mentions.own_services();
        let elsewhere = services().filter(|it| matches!(it.what, Service::Glue(Some(_))));
        let elsewhere: BTreeSet<_> = elsewhere.map(|it| spark::catalog_of(&it.name)).collect();
        let mut reported = BTreeSet::new();
        for Mention { field, name, what } in services() {
            let is_moved =
                *what == Service::Glue(None) && elsewhere.contains(&spark::catalog_of(name));
            if is_moved || !reported.insert(what) || self.covers_service(what) {
                continue;
            }
            let subject = if name.is_empty() { "this".into() } else { shown(name) };
            let (need, fix) = describe(what);
            let fix = self.only_fix.unwrap_or(&fix);
            let message = format_args!("{subject} {need}, and no grant covers that; {fix}");
            findings.preflight(Check::UNGRANTED_SERVICE, field, message);
        }
    }

    fn covers_service(&self, service: &Service) -> bool {
        let own = self.grants.account;
        let opens =
            |catalog: Option<&Account>, named: Option<&Account>| match (catalog, named.or(own)) {
                (Some(catalog), Some(named)) => catalog == named,
                // The job's own account is not known yet, so either may be it.
                _ => true,
            };
        let covers = |grant: &Grant| match (service, grant) {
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
        };
        // The key that AWS manages for a service admits the whole account.
        matches!(service, Service::Key { name, .. } if name.contains("alias/aws/"))
            || self.grants.granted.iter().any(|granted| covers(&granted.grant))
    }

    /// Before Hadoop 3.3, S3A looks at each parent of a folder that it makes, up to the bucket's
    /// root, and fails at the first that it may not see.
    fn check_old_s3a(&self, release: &Release, declared: &[Declared], findings: &mut Findings) {
        let declared = declared.iter().map(|it| (&it.field, &it.place));
        let mentioned = self.mentions.own_places().map(|it| (&it.field, &it.what));
        let mut reported = BTreeSet::new();
        for (field, NamedPlace { uri, is_s3a, .. }) in
            declared.chain(mentioned).filter(|(_, it)| it.usage != Use::Unknown || it.is_s3a)
        {
            if self.mentions.uses_s3a(*is_s3a)
                && self.grants.covers(Mode::Write, uri)
                && !self.grants.covers(Mode::Read, &uri.root())
                && reported.insert(uri)
            {
                let message = format_args!(
                    "under `{release}`, S3A cannot write to the folder {}: before Hadoop 3.3 it also \
                     needs every folder above; use emr-6.9.0 or later, or a whole bucket",
                    shown(&uri.to_string())
                );
                findings.add(Check::UNUSABLE_FOLDER, field, message);
            }
        }
    }
}

impl Grants<'_> {
    /// Warns of each granted folder that Spark cannot open, because the role may not see the names
    /// of its siblings.
    pub fn check_folders(&self, findings: &mut Findings) {
        for granted in &self.granted {
            let (Grant::Folder(mode, uri), Some(field)) = (&granted.grant, &granted.field) else {
                continue;
            };
            // An object that exists is found without a listing. `.db` ends a database's folder.
            let is_object = *mode == Mode::Read && uri.extension().is_some_and(|it| it != "db");
            if !is_object
                && self.visibility(uri) == Visibility::Folder
                && self.is_allowed(&granted.grant)
            {
                let message = format_args!(
                    "Spark cannot open {} itself, only what is below it: that takes a listing of every \
                     key that begins with {}, and the namespace may not read them all; use a folder \
                     below it, or ask the platform team to set `guardrails.allow[].listSiblings: true` \
                     on the entry that covers it",
                    shown(&uri.to_string()),
                    shown(uri.stem())
                );
                findings.add(Check::UNUSABLE_FOLDER, field, message);
            }
        }
    }
}

/// What a property does with a service, and the field that would allow it.
fn describe(service: &Service) -> (String, String) {
    let databases = "`spec.access.glue.read` or `spec.access.glue.write`";
    match service {
        Service::Glue(None) => {
            ("opens the Glue catalog".into(), format!("list the job's databases in {databases}"))
        }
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
        Service::DynamoDb => (
            "needs a table in DynamoDB".into(),
            "attach a policy for the table with `spec.access.policyArns`".into(),
        ),
    }
}
