//! A role's grants. Each one passes the allow-list on its way in, whichever field it comes from.

use std::collections::BTreeSet;

use super::claim::Claim;
use crate::api::{Access, ExplainedGrant};
use crate::aws::{Grant, Mode, Permission, PolicyArn, S3Uri, Scope};
use crate::checks::{Check, Findings};
use crate::settings::List;
use crate::text::shown;

/// How many entries `access` may have in all.
const MAX_ENTRIES: usize = 200;

/// More than ten policies can hold. It bounds the work that one claim can cause.
pub const MAX_GRANTS: usize = 2000;

/// What a role may use, and why.
pub struct Grants<'a> {
    claim: &'a Claim<'a>,
    own_bucket: Option<S3Uri>,
    granted: Vec<Granted>,
    /// Existing policies to attach, each with its field.
    policies: Vec<(PolicyArn, String)>,
}

struct Granted {
    grant: Grant,
    field: Option<String>,
    reason: String,
}

impl<'a> Grants<'a> {
    pub fn new(claim: &'a Claim<'a>) -> Self {
        Self { claim, own_bucket: None, granted: Vec::new(), policies: Vec::new() }
    }

    /// Grants the bucket that is made for the claim.
    pub fn add_own_bucket(&mut self, bucket: S3Uri, reason: &str) {
        let grant = Grant::Folder(Mode::Write, bucket.clone());
        self.granted.push(Granted { grant, field: None, reason: reason.into() });
        self.own_bucket = Some(bucket);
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
            Grant::Key(_, key) => Some((List::KMS_KEYS, key.to_string())),
            Grant::Database(_, name) => Some((List::DATABASES, name.to_string())),
        };
        if let Some((list, value)) = limited {
            self.claim.allowed.require(list, field, &value, findings);
        }
        if !self.granted.iter().any(|granted| granted.grant == grant) {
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
                self.add(grant(value), &field, "the claim asks for it", findings);
            }
        }
    }

    /// Adds the existing policies that `field` lists.
    pub fn attach(&mut self, field: &str, arns: &[String], findings: &mut Findings) {
        for (index, arn) in arns.iter().enumerate().filter(|(_, arn)| !arn.trim().is_empty()) {
            let field = format!("{field}[{index}]");
            if let Some(arn) = findings.parse::<PolicyArn>(&field, arn) {
                self.claim.allowed.require(List::POLICIES, &field, arn.as_str(), findings);
                if !self.policies().any(|other| *other == arn) {
                    self.policies.push((arn, field));
                }
            }
        }
    }

    pub fn policies(&self) -> impl Iterator<Item = &PolicyArn> {
        self.policies.iter().map(|(arn, _)| arn)
    }

    /// Whether the role can read `uri` through a grant that we can see into.
    pub fn cover(&self, uri: &S3Uri) -> bool {
        self.granted.iter().any(|granted| granted.grant.covers(uri))
    }

    pub fn permissions(&self, scope: Scope<'_>) -> BTreeSet<Permission> {
        self.granted.iter().flat_map(|granted| granted.grant.permissions(scope)).collect()
    }

    pub fn explain(self) -> Vec<ExplainedGrant> {
        let granted = self.granted.into_iter().map(|Granted { grant, field, reason }| {
            let access = match (&grant, grant.mode()) {
                (Grant::Key(..), Mode::Read) => "decrypt",
                (Grant::Key(..), Mode::Write) => "encrypt",
                (_, Mode::Read) => "read",
                (_, Mode::Write) => "write",
            };
            ExplainedGrant { access: access.into(), resource: grant.to_string(), reason, field }
        });
        let attached = self.policies.into_iter().map(|(arn, field)| ExplainedGrant {
            access: "attach".into(),
            resource: arn.to_string(),
            reason: "the claim asks for it".into(),
            field: Some(field),
        });
        granted.chain(attached).collect()
    }
}
