//! The lists in an entry of `guardrails.allow`, and what their patterns match.

use crate::api::Allow;
use crate::aws::{ArnType, ArnUse, Issuer, Mode, S3Uri};
use crate::checks::Check;
use crate::text::{glob, globs_overlap, made_of};

/// One of the lists, and for those that have a mode, the use that is asked for.
#[derive(Clone, Copy)]
pub struct List {
    pub name: &'static str,
    pub(super) subject: Subject,
    pub(super) patterns: fn(&Allow) -> &Vec<String>,
    pub(super) mode: Option<Mode>,
    pub(super) matches: fn(&str, &str) -> bool,
    /// The hash in a value's name, if that has the form of a name that is derived for a claim.
    pub(super) derived_hash: fn(&str) -> Option<&str>,
    pub(super) check: Check,
    /// Whether a value needs an entry even under `unrestricted`.
    pub is_closed: bool,
    /// What a refusal adds, where a pattern matches less than it seems to.
    pub(super) note: &'static str,
}

/// What the patterns of a list name. Lists with the same subject can name the same thing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    /// Buckets and folders.
    Place,
    Database,
    Secret,
    /// Roles, instance profiles and policies.
    Iam,
    /// What only the list of this name has.
    Other(&'static str),
}

impl Subject {
    /// The test of whether two [extents](super::patterns::Pattern::extent) have something in common.
    pub(super) fn overlap(self) -> fn(&str, &str) -> bool {
        if self == Self::Place { paths_overlap } else { globs_overlap }
    }
}

impl List {
    pub const LOG_GROUPS: Self = Self::new("logGroups", |allow| &allow.log_groups);
    pub const READ_SECRETS: Self = Self {
        subject: Subject::Secret,
        ..Self::new("readSecretArns", |allow| &allow.read_secret_arns)
    };
    pub const ASSUMED_ROLES: Self = Self {
        // A role that is assumed has its own boundary, or none.
        is_closed: true,
        ..Self::in_iam("assumeRoleArns", |allow| &allow.assume_role_arns)
    };
    /// An existing role has rights that no list here limits.
    pub const EXECUTION_ROLES: Self = Self {
        is_closed: true,
        ..Self::in_iam("executionRoleArns", |allow| &allow.execution_role_arns)
    };
    pub const POLICIES: Self = Self::in_iam("policyArns", |allow| &allow.policy_arns);
    pub const BUCKET_NAMES: Self = Self {
        derived_hash,
        subject: Subject::Place,
        ..Self::new("bucketNames", |allow| &allow.bucket_names)
    };
    pub const PROVIDER_CONFIGS: Self =
        Self::new("providerConfigNames", |allow| &allow.provider_config_names);
    pub const ACCOUNTS: Self = Self::new("awsAccountIDs", |allow| &allow.aws_account_ids);
    pub const ISSUERS: Self = Self {
        matches: |pattern, issuer| glob(Issuer::bare(pattern), issuer),
        ..Self::new("eksOIDCs", |allow| &allow.eks_oidcs)
    };
    pub const VIRTUAL_CLUSTERS: Self =
        Self::new("virtualClusterIds", |allow| &allow.virtual_cluster_ids);
    pub const EKS_CLUSTERS: Self = Self::new("eksClusterNames", |allow| &allow.eks_cluster_names);
    pub const SUBNETS: Self = Self::new("subnetIds", |allow| &allow.subnet_ids);
    pub const SECURITY_GROUPS: Self =
        Self::new("securityGroupIds", |allow| &allow.security_group_ids);
    pub const SECURITY_CONFIGURATIONS: Self =
        Self::new("securityConfigurations", |allow| &allow.security_configurations);
    pub const SECRETS: Self = Self {
        check: Check::SECRET_NOT_ALLOWED,
        subject: Subject::Secret,
        ..Self::new("secretArns", |allow| &allow.secret_arns)
    };
    /// CloudFormation reads these as the provider, outside the permissions boundary.
    pub const KERBEROS_SECRETS: Self = Self { is_closed: true, ..Self::SECRETS };
    pub const ROLES: Self = Self {
        check: Check::ROLE_NOT_ALLOWED,
        is_closed: true,
        ..Self::in_iam("roleArns", |allow| &allow.role_arns)
    };

    /// These two limit only the namespaces that have them, so they do so under `unrestricted` too.
    pub(super) const RELEASES: Self =
        Self { is_closed: true, ..Self::new("releases", |allow| &allow.releases) };
    pub const INSTANCE_TYPES: Self =
        Self { is_closed: true, ..Self::new("instanceTypes", |allow| &allow.instance_types) };

    /// Every list of patterns, once.
    pub(super) const ALL: [Self; 21] = [
        Self::s3(Mode::Read),
        Self::keys(Mode::Read),
        Self::databases(Mode::Read),
        Self::LOG_GROUPS,
        Self::READ_SECRETS,
        Self::ASSUMED_ROLES,
        Self::EXECUTION_ROLES,
        Self::POLICIES,
        Self::BUCKET_NAMES,
        Self::PROVIDER_CONFIGS,
        Self::ACCOUNTS,
        Self::ISSUERS,
        Self::VIRTUAL_CLUSTERS,
        Self::EKS_CLUSTERS,
        Self::SUBNETS,
        Self::SECURITY_GROUPS,
        Self::SECURITY_CONFIGURATIONS,
        Self::SECRETS,
        Self::ROLES,
        Self::RELEASES,
        Self::INSTANCE_TYPES,
    ];

    /// The list that must cover an ARN for a role to have this use of it.
    pub const fn limiting(usage: &ArnUse) -> Self {
        match usage.of {
            ArnType::Key => Self::keys(usage.mode),
            ArnType::Secret => Self::READ_SECRETS,
            ArnType::ClusterSecret => Self::SECRETS,
            ArnType::AssumedRole => Self::ASSUMED_ROLES,
            ArnType::PassedRole => Self::ROLES,
            ArnType::Policy => Self::POLICIES,
        }
    }

    pub const fn s3(mode: Mode) -> Self {
        Self {
            mode: Some(mode),
            subject: Subject::Place,
            matches: s3_matches,
            derived_hash: |uri| derived_hash(s3_parts(uri)?.0),
            ..Self::new("s3", |allow| &allow.s3)
        }
    }

    pub const fn keys(mode: Mode) -> Self {
        Self { mode: Some(mode), ..Self::new("kmsKeyArns", |allow| &allow.kms_key_arns) }
    }

    pub const fn databases(mode: Mode) -> Self {
        Self {
            mode: Some(mode),
            subject: Subject::Database,
            matches: database_matches,
            note: " (a name without an account means the claim's own, `spec.awsAccountID`)",
            ..Self::new("glueDatabases", |allow| &allow.glue_databases)
        }
    }

    const fn in_iam(name: &'static str, patterns: fn(&Allow) -> &Vec<String>) -> Self {
        Self {
            derived_hash: derived_hash_in_iam,
            subject: Subject::Iam,
            ..Self::new(name, patterns)
        }
    }

    const fn new(name: &'static str, patterns: fn(&Allow) -> &Vec<String>) -> Self {
        Self {
            name,
            subject: Subject::Other(name),
            patterns,
            mode: None,
            matches: glob,
            derived_hash: |_| None,
            check: Check::NOT_ALLOWED,
            is_closed: false,
            note: "",
        }
    }

    /// The patterns that `entry` has in this list, whatever its mode.
    pub(super) fn of(self, entry: &Allow) -> impl Iterator<Item = &str> {
        (self.patterns)(entry).iter().map(|pattern| pattern.trim())
    }
}

/// The `HASH` of a name of the form `STEM-HASH`, which `plan/names.rs` defines.
pub(super) fn derived_hash(name: &str) -> Option<&str> {
    hash_in_any_case(name).filter(|_| !name.contains(char::is_uppercase))
}

fn hash_in_any_case(name: &str) -> Option<&str> {
    let (stem, hash) = name.rsplit_once('-')?;
    let is_hash = hash.len() == 12 && hash.bytes().all(|b| b.is_ascii_hexdigit());
    (is_hash && made_of(stem, 1..=36, "-")).then_some(hash)
}

/// The same for the ARN of a role, instance profile or policy, whose name may go on as `-instance-2`.
/// IAM ignores the case of a name.
fn derived_hash_in_iam(arn: &str) -> Option<&str> {
    let name = arn.rsplit('/').next()?;
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('-');
    let hash = |name| {
        let is_label =
            |it: &str| ["instance", "service"].iter().any(|label| it.eq_ignore_ascii_case(label));
        let labelled = str::rsplit_once(name, '-').filter(|(_, last)| is_label(last));
        hash_in_any_case(labelled.map_or(name, |(rest, _)| rest))
    };
    hash(name).or_else(|| hash(unnumbered?))
}

/// Whether a pattern covers a URI and all below it.
fn s3_matches(pattern: &str, uri: &str) -> bool {
    s3_parts(uri).is_some_and(|(bucket, key)| s3_covers(pattern, bucket, &as_folder(key)))
}

/// Whether a pattern covers every key of `bucket` that begins with `start`. Bucket and key are
/// matched apart, or `s3://*-data/` would cover `s3://secrets/my-data/`.
pub(super) fn s3_covers(pattern: &str, bucket: &str, start: &str) -> bool {
    let Some((buckets, keys)) = s3_parts(pattern) else { return false };
    glob(buckets, bucket) && glob(&keys_below(keys), start)
}

/// Whether two patterns of the form `BUCKET/KEY` cover some key in common.
pub(super) fn paths_overlap(one: &str, other: &str) -> bool {
    let ((buckets, keys), (other_buckets, other_keys)) = (path_parts(one), path_parts(other));
    globs_overlap(buckets, other_buckets)
        && globs_overlap(&keys_below(keys), &keys_below(other_keys))
}

/// The pattern of all keys that the key of a pattern covers.
fn keys_below(key: &str) -> String {
    if key.ends_with('*') { key.to_owned() } else { as_folder(key) + "*" }
}

/// How the keys below `stem` begin.
pub(super) fn as_folder(stem: &str) -> String {
    if stem.is_empty() { String::new() } else { format!("{stem}/") }
}

/// The bucket and the key of a pattern or a URI.
pub fn s3_parts(text: &str) -> Option<(&str, &str)> {
    Some(path_parts(if text == "*" { text } else { S3Uri::strip_scheme(text)? }))
}

fn path_parts(path: &str) -> (&str, &str) {
    let (bucket, key) = path.split_once('/').unwrap_or((path, ""));
    (bucket, key.strip_suffix('/').unwrap_or(key))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::aws::{Grant, Reach, Scope, Target, Visibility};

    /// A grant whose permissions are not read back could never be revoked.
    #[test]
    fn each_grant_on_an_arn_is_read_back_from_its_permissions_under_the_same_list() {
        let key = || "arn:aws:kms:eu-west-1:111122223333:key/a".parse().unwrap();
        let secret =
            || "arn:aws:secretsmanager:eu-west-1:111122223333:secret:a-AbCdEf".parse().unwrap();
        let role = || "arn:aws:iam::111122223333:role/a".parse().unwrap();
        // Each arm names the next grant, so a new variant does not compile until it has an arm.
        let next = |grant: &Grant| match grant {
            Grant::Key(Mode::Read, _) => Some(Grant::Key(Mode::Write, key())),
            Grant::Key(Mode::Write, _) => Some(Grant::ClusterKey(key())),
            Grant::ClusterKey(_) => Some(Grant::Secret(secret())),
            Grant::Secret(_) => Some(Grant::ClusterSecret(secret())),
            Grant::ClusterSecret(_) => Some(Grant::AssumeRole(role())),
            Grant::AssumeRole(_) => Some(Grant::PassRole(role())),
            Grant::PassRole(_) => None,
            Grant::File(_) | Grant::Folder(..) | Grant::Logs(_) | Grant::JobLogs(_) => None,
            Grant::Database(..) | Grant::LogStreams(_) => None,
        };
        let scope = Scope { region: &"eu-west-1".parse().unwrap(), account: None };
        for grant in std::iter::successors(Some(Grant::Key(Mode::Read, key())), next) {
            let Target::Arn(granted, _) = grant.target() else { panic!("{grant:?}") };
            let name = List::limiting(granted).name;
            assert!(List::ALL.iter().any(|list| list.name == name), "{name}");
            let modes = grant.permissions(scope, Visibility::Folder).into_all().map(|permission| {
                let Some(Reach::Arn(read, _)) = permission.reach() else {
                    panic!("{permission:?}")
                };
                assert_eq!(List::limiting(read).name, name, "{permission:?}");
                read.mode
            });
            assert_eq!(modes.max(), Some(granted.mode), "{grant:?}");
        }
    }
}
