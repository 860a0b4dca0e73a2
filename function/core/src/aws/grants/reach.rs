//! From a permission back to what it reaches. A policy is judged by this when its claim no longer
//! says, or cannot be read, so it must also know the permissions that earlier releases wrote.

use std::fmt;

use super::Mode;
use super::s3::{LIST, LIST_UPLOADS, MARKER, unescaped};
use crate::aws::{Arn, Permission, S3Uri};

/// What a permission, or an attached policy, gives a role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach<'a> {
    /// A file, or a folder and all below it.
    Place(Mode, S3Uri),
    /// The names of all keys that begin with a folder's name.
    Siblings(S3Uri),
    /// The names of a bucket's unfinished uploads.
    Uploads(S3Uri),
    /// A bucket's location and lifecycle rules.
    BucketSettings(S3Uri),
    /// A KMS key, by its ARN.
    Key(Mode, &'a str),
    /// What any database needs of the Glue catalog of an account.
    Catalog(Mode, &'a str),
    /// A Glue database, by its account and name.
    Database(Mode, &'a str, &'a str),
    /// A secret that a job's own code reads.
    Secret(&'a str),
    /// A secret that EMR fetches for a cluster.
    ClusterSecret(&'a str),
    /// A role to act as.
    AssumeRole(&'a str),
    /// A role to hand to a service.
    PassRole(&'a str),
    /// Whatever an existing policy allows.
    Policy(&'a str),
}

impl Permission {
    /// What it reaches, unless it is on nothing that can be granted.
    pub fn reach(&self) -> Option<Reach<'_>> {
        let (actions, (resource, prefix)) = (self.actions(), self.target());
        let arn = Arn::split(resource)?;
        let mode = if actions.split(' ').all(only_reads) { Mode::Read } else { Mode::Write };
        match (arn.service, actions) {
            ("s3", _) => in_s3(actions, mode, arn.resource, prefix),
            ("kms", _) => Some(Reach::Key(mode, resource)),
            ("glue", "glue:GetDatabase") => Some(Reach::Catalog(mode, arn.account)),
            ("glue", _) => Some(match arn.resource.split('/').nth(1) {
                Some(name) => Reach::Database(mode, arn.account, name),
                None => Reach::Catalog(mode, arn.account),
            }),
            ("secretsmanager", "secretsmanager:GetSecretValue") => {
                Some(Reach::ClusterSecret(resource))
            }
            ("secretsmanager", _) => Some(Reach::Secret(resource)),
            ("iam", "iam:PassRole") => Some(Reach::PassRole(resource)),
            ("iam", _) => Some(Reach::AssumeRole(resource)),
            _ => None,
        }
    }
}

fn only_reads(action: &str) -> bool {
    let verb = action.split_once(':').map_or(action, |(_, verb)| verb);
    ["Get", "BatchGet", "Decrypt", "ListBucket"].iter().any(|start| verb.starts_with(start))
}

fn in_s3(actions: &str, mode: Mode, path: &str, prefix: Option<&str>) -> Option<Reach<'static>> {
    let (bucket, pattern) = path.split_once('/').unwrap_or((path, ""));
    let keys = prefix.unwrap_or(pattern);
    let stem = keys.strip_suffix('*').or(keys.strip_suffix(MARKER)).unwrap_or(keys);
    let place: S3Uri = format!("s3://{bucket}/{}", unescaped(stem)).parse().ok()?;
    let is_on_bucket = keys.is_empty() && mode == Mode::Read;
    Some(match prefix {
        Some(prefix) if !prefix.ends_with('*') => Reach::Siblings(place),
        None if is_on_bucket && actions == LIST_UPLOADS => Reach::Uploads(place),
        None if is_on_bucket && !actions.contains(LIST) => Reach::BucketSettings(place),
        _ => Reach::Place(mode, place),
    })
}

/// What a role loses with it, as in "writing to `s3://lake/orders/`".
impl fmt::Display for Reach<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let using = |mode: &Mode| if *mode == Mode::Write { "writing to" } else { "reading" };
        let bare = |it: &S3Uri| format!("s3://{}/{}", it.bucket(), it.stem());
        match self {
            Self::Place(mode, place) => write!(f, "{} `{}`", using(mode), bare(place)),
            Self::Siblings(folder) => write!(f, "listing the names beside `{}`", bare(folder)),
            Self::Uploads(bucket) => write!(f, "listing the uploads of `{bucket}`"),
            Self::BucketSettings(bucket) => write!(f, "reading the settings of `{bucket}`"),
            Self::Key(Mode::Read, arn) => write!(f, "decrypting with `{arn}`"),
            Self::Key(Mode::Write, arn) => write!(f, "encrypting with `{arn}`"),
            Self::Catalog(mode, account) => {
                write!(f, "{} the Glue catalog of `{account}`", using(mode))
            }
            Self::Database(mode, account, name) => {
                write!(f, "{} the Glue database `{account}:{name}`", using(mode))
            }
            Self::Secret(arn) | Self::ClusterSecret(arn) => write!(f, "reading `{arn}`"),
            Self::AssumeRole(arn) => write!(f, "assuming `{arn}`"),
            Self::PassRole(arn) => write!(f, "passing `{arn}`"),
            Self::Policy(arn) => write!(f, "the policy `{arn}`"),
        }
    }
}
