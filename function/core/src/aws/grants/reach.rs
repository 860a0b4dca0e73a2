//! From a permission in a policy back to what it reaches. Revocation judges a policy in this way, and
//! not by its claim, so this must also know the permissions that earlier releases wrote.

use std::fmt;

use super::{ArnUse, Mode, glue, iam, kms, logs, s3, secrets};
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
    /// What any database needs of the Glue catalog of an account.
    Catalog(Mode, &'a str),
    /// A Glue database, by its account and name.
    Database(Mode, &'a str, &'a str),
    /// A log group, by its name.
    LogGroup(&'a str),
    /// The names of all log groups, which writing to any of them needs.
    LogGroupNames,
    /// The resource that an ARN names, and how it may be used.
    Arn(&'static ArnUse, &'a str),
}

impl<'a> Reach<'a> {
    /// Whatever the existing policy `arn` allows.
    pub fn policy(arn: &'a str) -> Self {
        Self::Arn(&iam::ATTACH, arn)
    }
}

impl Permission {
    /// What it reaches, unless it is on nothing that can be granted.
    pub fn reach(&self) -> Option<Reach<'_>> {
        let (actions, (resource, prefix)) = (self.actions(), self.target());
        if actions == logs::LIST_GROUPS {
            return Some(Reach::LogGroupNames);
        }
        let arn = Arn::split(resource)?;
        let mode = if actions.split(' ').all(only_reads) { Mode::Read } else { Mode::Write };
        Some(match arn.service {
            "s3" => match s3::reach(actions, mode, arn.resource, prefix)? {
                (s3::Extent::Contents, place) => Reach::Place(mode, place),
                (s3::Extent::Siblings, place) => Reach::Siblings(place),
                (s3::Extent::Uploads, place) => Reach::Uploads(place),
                (s3::Extent::BucketSettings, place) => Reach::BucketSettings(place),
            },
            "glue" => match glue::database_in(actions, arn.resource) {
                Some(name) => Reach::Database(mode, arn.account, name),
                None => Reach::Catalog(mode, arn.account),
            },
            "logs" => Reach::LogGroup(logs::group_in(arn.resource)?),
            "kms" => Reach::Arn(kms::usage(mode), resource),
            "secretsmanager" => Reach::Arn(secrets::usage(actions), resource),
            "iam" => Reach::Arn(iam::usage(actions), resource),
            _ => return None,
        })
    }
}

fn only_reads(action: &str) -> bool {
    let verb = action.split_once(':').map_or(action, |(_, verb)| verb);
    ["Get", "BatchGet", "Decrypt", "ListBucket"].iter().any(|start| verb.starts_with(start))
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
            Self::Catalog(mode, account) => {
                write!(f, "{} the Glue catalog of `{account}`", using(mode))
            }
            Self::Database(mode, account, name) => {
                write!(f, "{} the Glue database `{account}:{name}`", using(mode))
            }
            Self::LogGroup(name) => write!(f, "writing to the log group `{name}`"),
            Self::LogGroupNames => f.write_str("listing the log groups"),
            Self::Arn(usage, arn) => write!(f, "{} `{arn}`", usage.phrase),
        }
    }
}
