//! The allow-list: what the claims of a namespace may use.

use super::kinds;
use crate::api::{Allow, AllowedKind};
use crate::aws::{Issuer, Namespace, S3Uri, Visibility};
use crate::checks::{Check, Findings};
use crate::text::{glob, quoted, shown};

/// One of the lists in an entry of `guardrails.allow`.
#[derive(Clone, Copy)]
pub struct List {
    name: &'static str,
    patterns: fn(&Allow) -> &Vec<String>,
    matches: fn(&str, &str) -> bool,
    check: Check,
    /// Whether a value needs an entry even where there is no allow-list.
    is_closed: bool,
    /// What a refusal adds, where a pattern matches less than it seems to.
    note: &'static str,
}

impl List {
    pub const S3: Self = Self::new("s3", |allow| &allow.s3).matching(s3_matches);
    pub const KMS_KEYS: Self = Self::new("kmsKeyArns", |allow| &allow.kms_key_arns);
    pub const DATABASES: Self = Self {
        note: " (a name without an account means the claim's own, `spec.awsAccountID`)",
        ..Self::new("glueDatabases", |allow| &allow.glue_databases).matching(database_matches)
    };
    pub const READ_SECRETS: Self = Self::new("readSecretArns", |allow| &allow.read_secret_arns);
    pub const ASSUMED_ROLES: Self = Self {
        // A role that is assumed has its own boundary, or none.
        is_closed: true,
        ..Self::new("assumeRoleArns", |allow| &allow.assume_role_arns)
    };
    pub const POLICIES: Self = Self::new("policyArns", |allow| &allow.policy_arns);
    pub const BUCKET_NAMES: Self = Self::new("bucketNames", |allow| &allow.bucket_names);
    pub const PROVIDER_CONFIGS: Self =
        Self::new("providerConfigNames", |allow| &allow.provider_config_names);
    pub const ACCOUNTS: Self = Self::new("awsAccountIDs", |allow| &allow.aws_account_ids);
    pub const ISSUERS: Self = Self::new("eksOIDCs", |allow| &allow.eks_oidcs)
        .matching(|pattern, issuer| glob(Issuer::bare(pattern), issuer));
    pub const VIRTUAL_CLUSTERS: Self =
        Self::new("virtualClusterIds", |allow| &allow.virtual_cluster_ids);
    pub const SECRETS: Self = Self {
        check: Check::SECRET_NOT_ALLOWED,
        ..Self::new("secretArns", |allow| &allow.secret_arns)
    };
    pub const ROLES: Self =
        Self { check: Check::ROLE_NOT_ALLOWED, ..Self::new("roleArns", |allow| &allow.role_arns) };

    const fn new(name: &'static str, patterns: fn(&Allow) -> &Vec<String>) -> Self {
        Self {
            name,
            patterns,
            matches: glob,
            check: Check::NOT_ALLOWED,
            is_closed: false,
            note: "",
        }
    }

    pub(super) fn is_in(self, entry: &Allow) -> bool {
        !(self.patterns)(entry).is_empty()
    }

    const fn matching(self, matches: fn(&str, &str) -> bool) -> Self {
        Self { matches, ..self }
    }
}

/// The entries for one namespace, united.
pub struct Allowed<'a> {
    /// Absent where the platform sets no limit.
    entries: Option<Vec<&'a Allow>>,
    namespace: String,
}

impl<'a> Allowed<'a> {
    pub(super) fn new(allow: Option<&'a [Allow]>, namespace: Option<&Namespace>) -> Self {
        // A composite without a claim has no namespace, and so only the entries for `*`.
        let namespace = namespace.map(Namespace::to_string).unwrap_or_default();
        let applies = |entry: &&Allow| entry.namespaces.iter().any(|p| glob(p.trim(), &namespace));
        Self { entries: allow.map(|allow| allow.iter().filter(applies).collect()), namespace }
    }

    /// No limit, for a composite whose parent has checked all that it passes down.
    pub fn unlimited() -> Self {
        Self::new(None, None)
    }

    /// The kinds that a job may bring. Without an allow-list there are none.
    pub fn kinds(&self) -> impl Iterator<Item = &'a AllowedKind> {
        self.entries.iter().flatten().flat_map(|entry| &entry.kinds)
    }

    /// Whether there is an allow-list.
    pub fn is_limited(&self) -> bool {
        self.entries.is_some()
    }

    pub fn permits(&self, list: List, value: &str) -> bool {
        !(self.is_limited() || list.is_closed) || self.lists(list, value)
    }

    fn lists(&self, list: List, value: &str) -> bool {
        self.patterns(list).any(|pattern| (list.matches)(pattern, value))
    }

    /// Which key names a role of this namespace may see around `folder`: those that it may also
    /// read, or any if an entry that covers the folder has `listSiblings`.
    pub fn visibility(&self, folder: &S3Uri) -> Visibility {
        let Some(entries) = &self.entries else { return Visibility::Bucket };
        let covers = |pattern: &str, start: &str| s3_covers(pattern.trim(), folder.bucket(), start);
        let (below, mut widest) = (as_folder(folder.stem()), Visibility::Folder);
        for entry in entries {
            let any = |start: &str| entry.s3.iter().any(|pattern| covers(pattern, start));
            if any("") || (entry.list_siblings && any(&below)) {
                return Visibility::Bucket;
            } else if any(folder.stem()) {
                widest = Visibility::Siblings;
            }
        }
        widest
    }

    /// Reports `value` unless it is permitted.
    pub fn require(&self, list: List, field: &str, value: &str, findings: &mut Findings) {
        if self.is_limited() || list.is_closed {
            self.require_entry(list, field, value, findings);
        }
    }

    /// Reports `value` unless it is listed, even where there is no allow-list. That is for what
    /// escapes the permissions boundary.
    pub fn require_entry(&self, list: List, field: &str, value: &str, findings: &mut Findings) {
        if !self.lists(list, value) {
            findings.add(list.check, field, self.refusal(list, value));
        }
    }

    /// What to say of a `value` that `list` lacks.
    pub fn refusal(&self, list: List, value: &str) -> String {
        let choice = match quoted(self.patterns(list)) {
            none if none.is_empty() => none,
            patterns => format!("stay within {patterns}{}, or ", list.note),
        };
        let (value, list) = (shown(value), list.name);
        let place = match self.namespace.as_str() {
            "" => "without a claim, where only the entries for `*` apply".to_owned(),
            namespace => format!("in the namespace `{namespace}`"),
        };
        format!(
            "{value} is not allowed {place}; \
             {choice}ask the platform team to add it to `guardrails.allow[].{list}`"
        )
    }

    fn patterns(&self, list: List) -> impl Iterator<Item = &'a str> {
        let entries = self.entries.iter().flatten();
        entries.flat_map(move |entry| (list.patterns)(entry)).map(|pattern| pattern.trim())
    }
}

/// Whether a pattern covers a URI and all below it.
fn s3_matches(pattern: &str, uri: &str) -> bool {
    s3_parts(uri).is_some_and(|(bucket, key)| s3_covers(pattern, bucket, &as_folder(key)))
}

/// Whether a pattern covers every key of `bucket` that begins with `start`. Bucket and key are
/// matched apart, or `s3://*-data/` would cover `s3://secrets/my-data/`.
fn s3_covers(pattern: &str, bucket: &str, start: &str) -> bool {
    let Some((buckets, keys)) = s3_parts(pattern) else { return false };
    let keys = if keys.ends_with('*') { keys.to_owned() } else { as_folder(keys) + "*" };
    glob(buckets, bucket) && glob(&keys, start)
}

/// How the keys below `stem` begin.
fn as_folder(stem: &str) -> String {
    if stem.is_empty() { String::new() } else { format!("{stem}/") }
}

fn s3_parts(text: &str) -> Option<(&str, &str)> {
    let rest = if text == "*" { text } else { S3Uri::strip_scheme(text)? };
    let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
    Some((bucket, key.strip_suffix('/').unwrap_or(key)))
}

/// A pattern with an account matches only a database that is written with one, so that `*` reaches
/// no other account. A blank account is one that is not known yet.
fn database_matches(pattern: &str, database: &str) -> bool {
    let pattern = pattern.to_ascii_lowercase();
    match (pattern.split_once(':'), database.split_once(':')) {
        (Some((accounts, names)), Some((account, name))) => {
            (account.is_empty() || glob(accounts, account)) && glob(names, name)
        }
        (None, None) => glob(&pattern, database),
        _ => false,
    }
}

/// Reports entries that could never match, which a platform would only notice from its users.
pub(super) fn check(field: &str, allow: &[Allow], findings: &mut Findings) {
    for (index, entry) in allow.iter().enumerate() {
        if entry.namespaces.is_empty() {
            let field = format_args!("{field}[{index}].namespaces");
            findings.invalid(field, "is empty; list the namespaces, or `*` for all");
        }
        if entry.list_siblings && entry.s3.is_empty() {
            let message =
                "applies to its own entry's `s3`, and this has none; move it to that entry";
            findings.add(
                Check::IGNORED_FIELD,
                format_args!("{field}[{index}].listSiblings"),
                message,
            );
        }
        for (place, kind) in entry.kinds.iter().enumerate() {
            kinds::check(&format!("{field}[{index}].kinds[{place}]"), kind, findings);
        }
        for (place, pattern) in entry.s3.iter().enumerate() {
            if s3_parts(pattern.trim()).is_none() {
                let message =
                    format_args!("{} is not an S3 URI; begin it with `s3://`", shown(pattern));
                findings.invalid(format_args!("{field}[{index}].s3[{place}]"), message);
            }
        }
    }
}
