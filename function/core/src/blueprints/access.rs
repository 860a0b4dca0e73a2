//! A role's grants. Each one passes the allow-list on its way in, whichever field it comes from.

use std::collections::BTreeSet;

use super::claim::Claim;
use super::destination::Destination;
use crate::api::{Access, ExplainedGrant};
use crate::aws::{Grant, Mode, Permission, PolicyArn, S3Uri, Scope};
use crate::checks::{Check, Findings};
use crate::settings::List;
use crate::text::shown;

/// How many entries `access` may have in all.
const MAX_ENTRIES: usize = 200;

/// More than ten policies can hold. It bounds the work that one claim can cause.
pub const MAX_GRANTS: usize = 2000;

const ASKED: &str = "the claim asks for it";

/// The usual fix for a place that no grant covers.
pub const DECLARE_IT: &str = "add it, or its folder, to `spec.access.read` or `spec.access.write`";

/// What a role may use, and why.
pub struct Grants<'a> {
    claim: &'a Claim<'a>,
    own_bucket: Option<S3Uri>,
    /// In the order in which they were asked for.
    granted: Vec<Granted<Grant>>,
    distinct: BTreeSet<Grant>,
    /// Existing policies to attach.
    policies: Vec<Granted<PolicyArn>>,
}

struct Granted<T> {
    grant: T,
    field: Option<String>,
    reason: String,
}

impl<'a> Grants<'a> {
    pub fn new(claim: &'a Claim<'a>) -> Self {
        Self {
            claim,
            own_bucket: None,
            granted: Vec::new(),
            distinct: BTreeSet::new(),
            policies: Vec::new(),
        }
    }

    /// Grants what is made for the claim, which needs no entry in the allow-list.
    pub fn add_own(&mut self, grant: Grant, reason: &str) {
        self.distinct.insert(grant.clone());
        self.granted.push(Granted { grant, field: None, reason: reason.into() });
    }

    /// Grants the place that the role writes its output or logs to.
    pub fn add_destination(
        &mut self,
        destination: &Destination,
        reason: &str,
        findings: &mut Findings,
    ) {
        let grant = Grant::Folder(Mode::Write, destination.place.clone());
        match destination.field {
            Some(field) => self.add(grant, field, reason, findings),
            None => {
                self.add_own(grant, reason);
                self.own_bucket = Some(destination.place.root());
            }
        }
    }

    /// Grants what `field` asks for, or reports that the namespace may not have it.
    pub fn add(&mut self, grant: Grant, field: &str, reason: &str, findings: &mut Findings) {
        if self.granted.len() >= MAX_GRANTS {
            let message =
                format_args!("needs more than {MAX_GRANTS} grants; put the files in one archive");
            return findings.invalid(field, message);
        }
        let limited = match &grant {
            Grant::File(uri) | Grant::Folder(_, uri) => {
                if uri.key().contains(['*', '?']) {
                    let message = format_args!(
                        "{} is granted as it is spelt, with no wildcard; to grant all below a \
                         folder, put the folder in `spec.access`",
                        shown(&uri.to_string())
                    );
                    findings.add(Check::LITERAL_WILDCARD, field, message);
                }
                let own = self.own_bucket.as_ref().is_some_and(|own| own.contains(uri));
                let public = grant.mode() == Mode::Read && uri.sample_region().is_some();
                (!own && !public).then(|| (List::S3, uri.to_string()))
            }
            Grant::Key(_, key) | Grant::ClusterKey(key) => Some((List::KMS_KEYS, key.to_string())),
            Grant::Database(_, name) => Some((List::DATABASES, name.to_string())),
            Grant::Secret(arn) => Some((List::SECRETS, arn.to_string())),
            Grant::PassRole(arn) => Some((List::ROLES, arn.to_string())),
        };
        if let Some((list, value)) = limited {
            self.claim.allowed.require(list, field, &value, findings);
        }
        if self.distinct.insert(grant.clone()) {
            self.granted.push(Granted { grant, field: Some(field.into()), reason: reason.into() });
        }
    }

    /// Adds what `spec.access` declares. It comes last, because whether a key may encrypt depends
    /// on whether anything else is written.
    pub fn declare(&mut self, access: &Access, findings: &mut Findings) {
        let Access { read, write, kms_key_arns, glue, policy_arns } = access;
        let lists = [read, write, kms_key_arns, &glue.read, &glue.write, policy_arns];
        let count: usize = lists.iter().map(|list| list.len()).sum();
        if count > MAX_ENTRIES {
            let message = format_args!(
                "has {count} entries, and the limit is {MAX_ENTRIES}; grant a common folder"
            );
            return findings.invalid("spec.access", message);
        }
        self.declare_each("read", read, |uri| Grant::Folder(Mode::Read, uri), findings);
        self.declare_each("write", write, |uri| Grant::Folder(Mode::Write, uri), findings);
        // The claim's own bucket is encrypted by S3, so writing there needs no key.
        let mut asked = self.granted.iter().filter(|granted| granted.field.is_some());
        let writes = asked.any(|granted| granted.grant.mode() == Mode::Write);
        let mode = if writes { Mode::Write } else { Mode::Read };
        self.declare_each("kmsKeyArns", kms_key_arns, |key| Grant::Key(mode, key), findings);
        self.declare_each("glue.read", &glue.read, |db| Grant::Database(Mode::Read, db), findings);
        self.declare_each(
            "glue.write",
            &glue.write,
            |db| Grant::Database(Mode::Write, db),
            findings,
        );
        self.attach("spec.access.policyArns", policy_arns, findings);
    }

    fn declare_each<T: std::str::FromStr<Err = crate::aws::Invalid>>(
        &mut self,
        name: &str,
        entries: &[String],
        grant: impl Fn(T) -> Grant,
        findings: &mut Findings,
    ) {
        for (index, entry) in entries.iter().enumerate() {
            let field = format!("spec.access.{name}[{index}]");
            if let Some(value) = findings.parse(&field, entry) {
                self.add(grant(value), &field, ASKED, findings);
            }
        }
    }

    /// Attaches a policy that the blueprint itself chooses.
    pub fn attach_own(&mut self, policy: PolicyArn, reason: &str) {
        self.policies.push(Granted { grant: policy, field: None, reason: reason.into() });
    }

    /// Adds the existing policies that `field` lists.
    pub fn attach(&mut self, field: &str, arns: &[String], findings: &mut Findings) {
        for (index, arn) in arns.iter().enumerate().filter(|(_, arn)| !arn.trim().is_empty()) {
            let field = format!("{field}[{index}]");
            if let Some(arn) = findings.parse::<PolicyArn>(&field, arn) {
                self.claim.allowed.require(List::POLICIES, &field, arn.as_str(), findings);
                if !self.policies().any(|other| *other == arn) {
                    self.policies.push(Granted {
                        grant: arn,
                        field: Some(field),
                        reason: ASKED.into(),
                    });
                }
            }
        }
    }

    pub fn policies(&self) -> impl Iterator<Item = &PolicyArn> {
        self.policies.iter().map(|granted| &granted.grant)
    }

    /// Warns of each place that the claim mentions and the role cannot read.
    pub fn check_cover(&self, mentioned: &[(String, S3Uri)], fix: &str, findings: &mut Findings) {
        // An existing policy may grant anything, so with one there is no telling.
        if !self.policies.is_empty() {
            return;
        }
        for (field, uri) in mentioned.iter().take(MAX_GRANTS) {
            if !self.granted.iter().any(|granted| granted.grant.covers(uri)) {
                let message = format_args!("no grant covers {}; {fix}", shown(&uri.to_string()));
                findings.add(Check::UNGRANTED_ARGUMENT, field, message);
            }
        }
    }

    pub fn permissions(&self, scopes: &[Scope<'_>]) -> BTreeSet<Permission> {
        let within = |scope| self.granted.iter().flat_map(move |it| it.grant.permissions(scope));
        scopes.iter().copied().flat_map(within).collect()
    }

    pub fn explain(self) -> Vec<ExplainedGrant> {
        let granted = self.granted.into_iter().map(|Granted { grant, field, reason }| {
            let access = match (&grant, grant.mode()) {
                (Grant::Key(..), Mode::Read) => "decrypt",
                (Grant::Key(..) | Grant::ClusterKey(_), Mode::Write) => "encrypt",
                (Grant::PassRole(_), _) => "pass",
                (_, Mode::Read) => "read",
                (_, Mode::Write) => "write",
            };
            ExplainedGrant {
                role: None,
                access: access.into(),
                resource: grant.to_string(),
                reason,
                field,
            }
        });
        let attached =
            self.policies.into_iter().map(|Granted { grant, field, reason }| ExplainedGrant {
                role: None,
                access: "attach".into(),
                resource: grant.to_string(),
                reason,
                field,
            });
        granted.chain(attached).collect()
    }
}
