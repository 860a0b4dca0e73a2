//! Warnings for granted folders that Spark still cannot use.

use std::collections::BTreeSet;

use super::mentions::{Mention, NamedPlace};
use super::{Grants, Mentions};
use crate::aws::{Grant, Mode, Release, Visibility};
use crate::checks::{Check, Findings};
use crate::text::shown;

impl Grants<'_> {
    /// Warns of each folder that Spark cannot open, because the role may not see the names of its
    /// siblings.
    pub fn check_listings(&self, findings: &mut Findings) {
        for granted in &self.granted {
            let (Grant::Folder(mode, uri), Some(field)) = (&granted.grant, &granted.field) else {
                continue;
            };
            // An object that exists is found without a listing. `.db` ends a database's folder.
            let is_object = *mode == Mode::Read && uri.extension().is_some_and(|it| it != "db");
            if !is_object
                && self.allowed.visibility(uri) == Visibility::Folder
                && self.is_allowed(&granted.grant)
            {
                let message = format_args!(
                    "Spark cannot open {} itself, only what is below it: that takes a listing of \
                     every key that begins with {}, and the namespace may not read them all; use a \
                     folder below it, or ask the platform team to set \
                     `guardrails.allow[].listSiblings: true` on the entry that covers it",
                    shown(&uri.to_string()),
                    shown(uri.stem())
                );
                findings.preflight(Check::UNUSABLE_FOLDER, field, message);
            }
        }
    }

    /// Warns of each folder that S3A is to write to under a `release` whose Hadoop is before 3.3.
    /// It looks at each parent up to the bucket's root, and fails at the first that it may not see.
    pub(super) fn check_old_s3a(
        &self,
        release: &Release,
        declared: &[Mention<NamedPlace>],
        mentions: &Mentions,
        findings: &mut Findings,
    ) {
        let mut reported = BTreeSet::new();
        for Mention { field, what: place, .. } in declared.iter().chain(mentions.places()) {
            if place.uses_s3a
                && self.covers(Mode::Write, &place.uri)
                && !self.covers(Mode::Read, &place.uri.root())
                && reported.insert(&place.uri)
            {
                let message = format_args!(
                    "under `{release}`, S3A cannot write to the folder {}: before Hadoop 3.3 it \
                     also reads every folder above; use emr-6.9.0 or later, or add the whole \
                     bucket to `spec.access.read`",
                    shown(&place.uri.to_string())
                );
                findings.preflight(Check::UNUSABLE_FOLDER, field, message);
            }
        }
    }
}
