//! From what a role's policies allow back to grants, in the words of a claim.
//!
//! `s3:PutObject` on `lake/out/*` shows that the role may write to that folder. Every grant is
//! recognised in this way by one action, its marker. An allowance that belongs to none of the
//! recognised grants is listed as the policy spells it, so nothing that is allowed goes unlisted.

use std::collections::BTreeSet;

use function_emr_core::api::ExplainedGrant;
use function_emr_core::aws::{
    Arn, Document, Grant, LogStreams, Mode, Permissions, Region, S3Uri, Scope, Visibility,
    standalone_policy,
};

use super::statements::{Allowance, allowances};

/// What stands in a policy that has nothing to grant. IAM lets anyone do it.
const PLACEHOLDER: &str = "sts:GetCallerIdentity";

const GLUE: &str = "Glue database ";

/// An access and what it is on. A folder ends in a slash, and a database of the role's own account
/// is named without that account.
pub(super) type Line = (String, String);

/// What one role has.
#[derive(Debug, Default)]
pub(super) struct Role {
    account: String,
    /// Every grant that the policies show, such as reading a folder that it may also write.
    all: BTreeSet<Line>,
    /// What a plan prints: the grants that no wider grant includes, and then each allowance that
    /// belongs to no grant.
    pub(super) lines: Vec<Line>,
}

impl Role {
    /// The role that has `documents` in `account`, and the `existing` policies.
    pub(super) fn of(account: &str, documents: &[&str], existing: &[&str]) -> Self {
        let mut role = Self { account: account.to_owned(), ..Self::default() };
        let allowed: BTreeSet<_> = documents.iter().flat_map(|text| allowances(text)).collect();
        let mut found: Vec<_> =
            allowed.iter().filter_map(|it| Some((marked_grant(it)?, it))).collect();
        // A grant comes before those that may be a part of it.
        found.sort_by_key(|(grant, _)| {
            (matches!(grant, Grant::File(_)), grant.mode() == Mode::Read)
        });

        let mut accounted = BTreeSet::new();
        let mut lines = Vec::new();
        for (grant, marker) in found {
            let line = role.line(grant.verb(), &grant.to_string(), false);
            let is_part = accounted.contains(marker);
            if role.all.insert(line.clone()) && !is_part {
                lines.push(line);
            }
            accounted.extend(widest_allowances(&grant, marker).into_iter().flatten());
        }
        lines.extend(existing.iter().map(|arn| ("attach".to_owned(), (*arn).to_owned())));
        role.all.extend(lines.iter().cloned());

        let mut rest = allowed.difference(&accounted).cloned().collect::<Vec<_>>();
        rest.retain(|it| it.action != PLACEHOLDER && !is_void(it, &allowed));
        lines.extend(rest.into_iter().map(|it| (it.action, it.resource)));
        Self { lines, ..role }
    }

    /// The line that a grant has if the role was given it.
    pub(super) fn line_of(&self, grant: &ExplainedGrant) -> Line {
        self.line(&grant.access, &grant.resource, grant.is_folder)
    }

    /// Whether the role has the line, or the same access to a folder around it.
    pub(super) fn has(&self, (access, resource): &Line) -> bool {
        let ends = resource.match_indices('/').filter(|_| resource.starts_with("s3://"));
        let mut around = ends.filter_map(|(end, _)| resource.get(..=end)).chain([&**resource]);
        around.any(|it| self.all.contains(&(access.clone(), it.to_owned())))
    }

    fn line(&self, access: &str, resource: &str, is_folder: bool) -> Line {
        let own = resource.strip_prefix(GLUE).and_then(|it| it.split_once(':'));
        let resource = match own {
            Some((account, name)) if account == self.account => format!("{GLUE}{name}"),
            _ if is_folder && !resource.ends_with('/') => format!("{resource}/"),
            _ => resource.to_owned(),
        };
        (access.to_owned(), resource)
    }
}

/// The grant of which an allowance is the marker.
fn marked_grant(Allowance { action, resource }: &Allowance) -> Option<Grant> {
    let arn = Arn::split(resource)?;
    let table = || {
        let name = arn.resource.strip_prefix("table/")?.strip_suffix("/*")?;
        format!("{}:{name}", arn.account).parse().ok()
    };
    let folder = || place(&format!("{}/", arn.resource.strip_suffix("/*")?));
    let grant = match action.as_str() {
        "s3:PutObject" => Grant::Folder(Mode::Write, folder()?),
        "s3:GetObject" => match folder() {
            Some(folder) => Grant::Folder(Mode::Read, folder),
            None => Grant::File(place(arn.resource).filter(|it| !it.key().is_empty())?),
        },
        "kms:Decrypt" => Grant::Key(Mode::Read, resource.parse().ok()?),
        "kms:GenerateDataKey" => Grant::Key(Mode::Write, resource.parse().ok()?),
        "kms:Encrypt" => Grant::ClusterKey(resource.parse().ok()?),
        "glue:GetTable" => Grant::Database(Mode::Read, table()?),
        "glue:UpdateTable" => Grant::Database(Mode::Write, table()?),
        "secretsmanager:GetSecretValue" => Grant::Secret(resource.parse().ok()?),
        "logs:PutLogEvents" => Grant::LogStreams(streams(arn.resource)?),
        "sts:AssumeRole" => Grant::AssumeRole(resource.parse().ok()?),
        "iam:PassRole" => Grant::PassRole(resource.parse().ok()?),
        _ => return None,
    };
    Some(grant)
}

/// The streams that the end of an ARN names: all of a group's, or those under a prefix.
fn streams(pattern: &str) -> Option<LogStreams> {
    let (group, start) = pattern.strip_prefix("log-group:")?.split_once(":log-stream:")?;
    let prefix = match start {
        "*" => None,
        _ => Some(literal(start.strip_suffix("/*")?)?.parse().ok()?),
    };
    Some(LogStreams { group: group.parse().ok()?, prefix })
}

/// The place that the end of an ARN names.
fn place(pattern: &str) -> Option<S3Uri> {
    format!("s3://{}", literal(pattern)?).parse().ok()
}

/// The text that a pattern stands for, unless it has a wildcard or a variable.
fn literal(pattern: &str) -> Option<String> {
    const LITERALS: [(&str, &str); 3] = [("${*}", "*"), ("${?}", "?"), ("${$}", "$")];
    let spelt = |with: fn(&str) -> &str| {
        LITERALS.iter().fold(pattern.to_owned(), |text, (from, to)| text.replace(from, with(to)))
    };
    let rest = spelt(|_| "");
    let is_plain = !rest.contains(['*', '?']) && !rest.contains("${");
    is_plain.then(|| spelt(|literal| literal))
}

/// All that the function may allow for the sake of one grant.
fn widest_allowances(grant: &Grant, marker: &Allowance) -> Option<Vec<Allowance>> {
    // An ARN in S3 or IAM has no region. Any serves, once its partition is replaced.
    let arn = Arn::split(&marker.resource)?;
    let region: &Region = &arn.region.parse().or_else(|_| "us-east-1".parse()).ok()?;
    let account = arn.account.parse().ok();
    let scope = Scope { region, account: account.as_ref() };
    let mut most = Permissions::default();
    match grant {
        // A folder that is written without its slash is also the object of that name.
        Grant::Folder(mode, uri) => {
            let bare =
                uri.to_string().trim_end_matches('/').parse().unwrap_or_else(|_| uri.clone());
            most.add(standalone_policy(*mode, &bare, region.partition(), Visibility::Bucket));
            most.add(Grant::Folder(*mode, bare).permissions(scope, Visibility::Bucket));
        }
        other => most.add(other.permissions(scope, Visibility::Bucket)),
    }
    let document = Document::from_iter(most.into_all()).to_json();
    Some(allowances(&document.replace("\"arn:aws:", &format!("\"arn:{}:", arn.partition))))
}

/// Whether an allowance only comes of one statement naming both a bucket and all its objects, as
/// upstream's do. An action is on one or the other.
fn is_void(Allowance { action, resource }: &Allowance, all: &BTreeSet<Allowance>) -> bool {
    let is_on_bucket = action.contains("Bucket") || action.contains("Lifecycle");
    let other = match resource.strip_suffix("/*") {
        Some(bucket) if is_on_bucket && !bucket.contains('/') => bucket.to_owned(),
        None if action.contains("Object") && !resource.contains('/') => format!("{resource}/*"),
        _ => return false,
    };
    !action.contains('*') && all.contains(&Allowance { action: action.clone(), resource: other })
}
