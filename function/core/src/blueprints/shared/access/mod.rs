//! A role's grants. Each one passes the allow-list on its way in, whichever field it comes from.

mod coverage;
mod declared;
mod folders;
mod mentions;
mod needs;

use std::collections::BTreeSet;

use super::destination::Destination;
use crate::api::ExplainedGrant;
use crate::aws::{
    Account, Database, Grant, Mode, Permissions, PolicyArn, S3Uri, Scope, Target, Visibility,
};
use crate::checks::{Check, Findings};
use crate::settings::{Allowed, List};
use crate::text::shown;
pub use coverage::Coverage;
pub use declared::MAX_ENTRIES;
pub use mentions::Mentions;

/// How many grants a role may have. Ten policies could not hold so many, and the limit bounds the
/// work that one claim can cause.
pub const MAX_GRANTS: usize = 2000;

/// The reason for a grant on `spark.eventLog.dir`.
pub const EVENT_LOG: &str = "Spark's event log; the folder must exist, since Spark does not create it and stops at start-up";

/// What a role may use, and why.
pub struct Grants<'a> {
    allowed: &'a Allowed<'a>,
    /// The role's account, once it is known.
    account: Option<&'a Account>,
    /// In the order in which they were asked for.
    granted: Vec<Granted<Grant>>,
    /// The same without repeats. Files are kept apart: they may be many, and cover no other place.
    distinct: BTreeSet<Grant>,
    files: BTreeSet<S3Uri>,
    /// What the claim implies, and the namespace may not have.
    refused_inferred: Vec<Grant>,
    /// Existing policies to attach.
    policies: Vec<Granted<PolicyArn>>,
}

#[derive(Clone)]
struct Granted<T> {
    grant: T,
    /// The field that asks for it, unless it is on something that is made for the claim.
    field: Option<String>,
    reason: String,
    /// Whether it is left out where the policies have no room for it.
    is_optional: bool,
}

impl<T> Granted<T> {
    fn new(grant: T, field: Option<&str>, reason: &str) -> Self {
        Self { grant, field: field.map(Into::into), reason: reason.into(), is_optional: false }
    }
}

impl<'a> Grants<'a> {
    pub fn new(allowed: &'a Allowed<'a>, account: Option<&'a Account>) -> Self {
        Self {
            allowed,
            account,
            granted: Vec::new(),
            distinct: BTreeSet::new(),
            files: BTreeSet::new(),
            refused_inferred: Vec::new(),
            policies: Vec::new(),
        }
    }

    /// Grants what is made for the claim, which needs no entry in the allow-list.
    pub fn add_own(&mut self, grant: Grant, reason: &str) {
        self.push(Granted::new(grant, None, reason));
    }

    /// Gives `grant` on the place that the role writes its output or logs to.
    pub fn add_destination(
        &mut self,
        destination: &Destination,
        grant: fn(S3Uri) -> Grant,
        reason: &str,
        findings: &mut Findings,
    ) {
        let grant = grant(destination.place.clone());
        match destination.field {
            Some(field) => self.add(grant, field, reason, findings),
            None => self.add_own(grant, reason),
        }
    }

    /// Grants what `field` asks for, or reports that the namespace may not have it.
    pub fn add(&mut self, grant: Grant, field: &str, reason: &str, findings: &mut Findings) {
        if self.granted.len() >= MAX_GRANTS {
            let message =
                format_args!("needs more than {MAX_GRANTS} grants; put the files in one archive");
            return findings.invalid(field, message);
        }
        if let Some((list, value)) = self.limit_on(&grant) {
            self.allowed.require(list, field, &value, findings);
        }
        if let Some(uri) = grant.place() {
            if !is_in_a_bucket(uri, field, findings) {
                return;
            } else if uri.key().contains(['*', '?']) {
                let message = format_args!(
                    "{} is granted as it is spelt, with no wildcard; to grant all below a folder, \
                     put the folder in `spec.access`",
                    shown(&uri.to_string())
                );
                findings.add(Check::LITERAL_WILDCARD, field, message);
            }
        }
        self.push(Granted::new(grant, Some(field), reason));
    }

    /// Grants a file that the arguments of a step or bootstrap action have it fetch. Once that has
    /// been submitted, a file that the namespace may not have holds nothing, and is not granted anew.
    pub fn fetch(&mut self, file: &S3Uri, field: &str, reason: &str, findings: &mut Findings) {
        let grant = Grant::fetch(file);
        match self.refusal(&grant) {
            Some(refusal) => findings.preflight(Check::NOT_ALLOWED, field, refusal),
            None => self.add(grant, field, reason, findings),
        }
    }

    /// Grants what `field` implies, if the namespace may have it. That never holds the claim: what
    /// is left without a grant gets a warning from [`Coverage`].
    fn infer(&mut self, grant: Grant, field: &str, reason: &str) {
        if !self.is_allowed(&grant) {
            self.refused_inferred.push(grant);
        } else if self.granted.len() < MAX_GRANTS {
            self.push(Granted { is_optional: true, ..Granted::new(grant, Some(field), reason) });
        }
    }

    fn push(&mut self, granted: Granted<Grant>) {
        let is_new = match &granted.grant {
            Grant::File(file) => self.files.insert(file.clone()),
            other => self.distinct.insert(other.clone()),
        };
        if is_new {
            self.granted.push(granted);
        }
    }

    fn is_allowed(&self, grant: &Grant) -> bool {
        self.limit_on(grant).is_none_or(|(list, value)| self.allowed.permits(list, &value))
    }

    /// What to say of `grant`, if the namespace may not have it.
    fn refusal(&self, grant: &Grant) -> Option<String> {
        let (list, value) = self.limit_on(grant)?;
        self.allowed.refusal(list, &value)
    }

    /// The list that must cover `grant`, and the value to look for. There is none for a place that
    /// every namespace may use.
    fn limit_on(&self, grant: &Grant) -> Option<(List, String)> {
        let mode = grant.mode();
        match grant.target() {
            Target::Place(uri) if self.allowed.is_free(mode, uri) => None,
            // Without its slash, a refusal does not advise `listSiblings`, which logs do not need.
            Target::Place(uri) if matches!(grant, Grant::JobLogs(_)) => {
                Some((List::s3(mode), uri.to_string().trim_end_matches('/').to_owned()))
            }
            Target::Place(uri) => Some((List::s3(mode), uri.to_string())),
            Target::Database(it) => Some((List::databases(mode), self.spell(mode, it))),
            Target::LogStreams(it) => Some((List::LOG_GROUPS, it.group.to_string())),
            Target::Arn(usage, arn) => Some((List::limiting(usage), arn.to_owned())),
        }
    }

    /// The spelling of `database` to look for in the allow-list. One in the role's own account may
    /// be listed as `NAME` or as `ACCOUNT:NAME`, so both are tried. They are also tried while the
    /// role's account is unknown.
    fn spell(&self, mode: Mode, database: &Database) -> String {
        let catalog = self.catalog_of(database);
        if self.account.is_some() && catalog != self.account {
            return database.to_string();
        }
        let (account, name) = (catalog.map_or("", Account::as_str), database.name());
        let mut spellings = [format!("{account}:{name}"), name.to_owned()].into_iter();
        let listed = spellings.find(|it| self.allowed.permits(List::databases(mode), it));
        listed.unwrap_or_else(|| database.to_string())
    }

    /// Whether the namespace may have `database` only if it turns out to be in the role's own
    /// account, which is not known yet.
    fn awaits_account(&self, mode: Mode, database: &Database) -> bool {
        self.account.is_none() && self.spell(mode, database) != database.to_string()
    }

    /// The account whose catalog `database` is in, if that is known.
    fn catalog_of<'d>(&'d self, database: &'d Database) -> Option<&'d Account> {
        database.account().or(self.account)
    }

    /// Whether a grant lets the role use `uri` in that `mode`.
    fn covers(&self, mode: Mode, uri: &S3Uri) -> bool {
        let covers = |grant: &Grant| match grant {
            Grant::Folder(granted, folder) => *granted >= mode && folder.contains(uri),
            // The folder of logs cannot be opened itself, unless it is a whole bucket.
            Grant::Logs(folder) => {
                folder.contains(uri) && (folder.key().is_empty() || folder.stem() != uri.stem())
            }
            _ => false,
        };
        self.distinct.iter().any(covers) || (mode == Mode::Read && self.files.contains(uri))
    }

    /// Attaches a policy that the blueprint itself chooses.
    pub fn attach_own(&mut self, policy: PolicyArn, reason: &str) {
        self.policies.push(Granted::new(policy, None, reason));
    }

    pub fn policies(&self) -> impl Iterator<Item = &PolicyArn> {
        self.policies.iter().map(|granted| &granted.grant)
    }

    /// Encrypting with each key that the claim declares.
    pub fn encryption(&self) -> impl Iterator<Item = Grant> {
        self.granted.iter().filter_map(|granted| match &granted.grant {
            Grant::Key(_, key) => Some(Grant::Key(Mode::Write, key.clone())),
            _ => None,
        })
    }

    /// What the claim implies and is not given. A role that has it already keeps it until it is revoked.
    pub fn refused_inferred(&self) -> impl Iterator<Item = Grant> {
        self.refused_inferred.iter().cloned()
    }

    /// What the role needs for `grant`, which may be one that it had earlier.
    pub fn permissions_for(&self, grant: &Grant, scopes: &[Scope<'_>]) -> Permissions {
        let visibility = match grant {
            Grant::Database(mode, database) if self.awaits_account(*mode, database) => {
                return Permissions::default();
            }
            Grant::Folder(_, folder) => self.allowed.visibility(folder),
            Grant::Logs(folder) if self.allowed.is_free(Mode::Write, folder) => Visibility::Bucket,
            _ => Visibility::Folder,
        };
        let mut permissions = Permissions::default();
        scopes.iter().for_each(|scope| permissions.add(grant.permissions(*scope, visibility)));
        permissions
    }

    /// What the role needs for all of its grants.
    pub fn permissions(&self, scopes: &[Scope<'_>]) -> Permissions {
        let mut all = Permissions::default();
        for Granted { grant, is_optional, .. } in &self.granted {
            let permissions = self.permissions_for(grant, scopes);
            match is_optional {
                true => all.optional.push(permissions.into_all().collect()),
                false => all.add(permissions),
            }
        }
        all
    }

    pub fn explain(self) -> Vec<ExplainedGrant> {
        fn explained<T: ToString>(access: &str, granted: Granted<T>) -> ExplainedGrant {
            let Granted { grant, field, reason, .. } = granted;
            let (access, resource) = (access.into(), grant.to_string());
            ExplainedGrant { role: None, access, resource, is_folder: false, reason, field }
        }
        // A key that was granted to decrypt and later to encrypt is shown once, as encrypting.
        let is_superseded = |grant: &Grant| {
            matches!(grant, Grant::Key(Mode::Read, key)
                if self.distinct.contains(&Grant::Key(Mode::Write, key.clone())))
        };
        let granted = self.granted.into_iter().filter(|it| !is_superseded(&it.grant));
        let attached = self.policies.into_iter().map(|it| explained("attach", it));
        let granted = granted.map(|it| ExplainedGrant {
            is_folder: matches!(it.grant, Grant::Folder(..) | Grant::Logs(_) | Grant::JobLogs(_)),
            ..explained(it.grant.verb(), it)
        });
        granted.chain(attached).collect()
    }
}

/// Whether `uri` is in a plain bucket. Anything else gets a finding.
fn is_in_a_bucket(uri: &S3Uri, field: &str, findings: &mut Findings) -> bool {
    let Some(what) = uri.non_bucket_kind() else { return true };
    let message = format_args!(
        "{} names {what}, which needs other ARNs or actions than a bucket, so it gets no grant, \
         and only a policy in `spec.access.policyArns` can allow it; name a plain bucket here",
        shown(uri.bucket())
    );
    findings.preflight(Check::NOT_A_BUCKET, field, message);
    false
}
