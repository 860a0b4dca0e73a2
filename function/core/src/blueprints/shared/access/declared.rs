//! The grants that `spec.access` asks for.

use std::str::FromStr;

use super::{Granted, Grants};
use crate::api::Access;
use crate::aws::{Grant, Invalid, KeyArn, Mode, PolicyArn, SecretArn};
use crate::blueprints::shared::verbatim;
use crate::checks::{Check, Findings};
use crate::settings::List;
use crate::text::shown;

/// How many entries `access` may have in all.
pub const MAX_ENTRIES: usize = 200;

const ASKED: &str = "the claim asks for it";

impl Grants<'_> {
    /// Adds what `spec.access` declares. It comes after the claim's output, because whether a key
    /// may encrypt depends on whether anything is written.
    pub fn declare(&mut self, access: &Access, findings: &mut Findings) {
        let Access { read, write, kms_key_arns, glue, secret_arns, assume_role_arns, policy_arns } =
            access;
        let lists = [read, write, kms_key_arns, secret_arns, assume_role_arns, policy_arns];
        let count: usize = lists.into_iter().chain([&glue.read, &glue.write]).map(Vec::len).sum();
        if !is_within_limit("spec.access", count, "grant a common folder", findings) {
            return;
        }
        for (name, mode, list) in [("read", Mode::Read, read), ("write", Mode::Write, write)] {
            let read = |(index, uri): (usize, &String)| {
                verbatim::read(&format!("spec.access.{name}[{index}]"), uri.trim(), findings)
            };
            let list: Vec<_> = list.iter().enumerate().map(read).collect();
            self.declare_each(name, &list, |uri| Grant::Folder(mode, uri), findings);
        }
        let (writes, allowed) = (self.writes_elsewhere(), self.allowed);
        let key = |key: KeyArn| {
            // A role may read what one key encrypts, and write under another. A key with no entry
            // at all is asked for as the job would use it, so that its refusal shows the right mode.
            let permits = |mode| allowed.permits(List::keys(mode), key.as_str());
            let encrypts = writes && (permits(Mode::Write) || !permits(Mode::Read));
            Grant::Key(if encrypts { Mode::Write } else { Mode::Read }, key)
        };
        self.declare_each("kmsKeyArns", kms_key_arns, key, findings);
        for (name, mode, list) in
            [("glue.read", Mode::Read, &glue.read), ("glue.write", Mode::Write, &glue.write)]
        {
            self.declare_each(name, list, |database| Grant::Database(mode, database), findings);
        }
        self.declare_each("secretArns", secret_arns, Grant::Secret, findings);
        self.declare_each("assumeRoleArns", assume_role_arns, Grant::AssumeRole, findings);
        self.attach("spec.access.policyArns", policy_arns, findings);
    }

    /// Whether the role writes outside the claim's own bucket. S3 encrypts that one, with no key.
    pub(super) fn writes_elsewhere(&self) -> bool {
        let writes = |grant: &Grant| {
            matches!(
                grant,
                Grant::Folder(Mode::Write, _)
                    | Grant::Logs(_)
                    | Grant::JobLogs(_)
                    | Grant::ClusterKey(_)
            )
        };
        self.granted.iter().any(|granted| granted.field.is_some() && writes(&granted.grant))
    }

    fn declare_each<T: FromStr<Err = Invalid>>(
        &mut self,
        name: &str,
        entries: &[String],
        grant: impl Fn(T) -> Grant,
        findings: &mut Findings,
    ) {
        for (index, entry) in entries.iter().enumerate() {
            let field = format!("spec.access.{name}[{index}]");
            let Some(grant) = findings.parse(&field, entry).map(&grant) else { continue };
            if let Grant::Secret(arn) = &grant {
                check_whole(arn, &field, findings);
            }
            self.add(grant, &field, ASKED, findings);
        }
    }

    /// Adds the existing policies that `field` lists.
    pub fn attach(&mut self, field: &str, arns: &[String], findings: &mut Findings) {
        if !is_within_limit(field, arns.len(), "list each policy once", findings) {
            return;
        }
        for (index, arn) in arns.iter().enumerate().filter(|(_, arn)| !arn.trim().is_empty()) {
            let field = format!("{field}[{index}]");
            if let Some(arn) = findings.parse::<PolicyArn>(&field, arn) {
                self.allowed.require(List::POLICIES, &field, arn.as_str(), findings);
                if !self.policies().any(|other| *other == arn) {
                    self.policies.push(Granted::new(arn, Some(&field), ASKED));
                }
            }
        }
    }
}

fn is_within_limit(field: &str, count: usize, fix: &str, findings: &mut Findings) -> bool {
    if count > MAX_ENTRIES {
        let message = format_args!("has {count} entries, and the limit is {MAX_ENTRIES}; {fix}");
        findings.invalid(field, message);
    }
    count <= MAX_ENTRIES
}

fn check_whole(arn: &SecretArn, field: &str, findings: &mut Findings) {
    if !arn.is_whole() {
        let message = format_args!(
            "{} lacks the hyphen and six characters that end a secret's ARN, so IAM matches it to \
             no secret; `aws secretsmanager describe-secret` shows it whole",
            shown(arn.as_str())
        );
        findings.preflight(Check::UNGRANTED_SERVICE, field, message);
    }
}
