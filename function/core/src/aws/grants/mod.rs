//! What a role may do, and the IAM permissions that Spark and EMR need to do it.

mod glue;
mod reach;
mod s3;

use std::fmt;

use super::policy::KEY_GRANTS;
use super::{Account, KeyArn, Permission, Permissions, Region, RoleArn, S3Uri, SecretArn};
pub use glue::Database;
pub use reach::Reach;
pub use s3::{Visibility, one_way};

/// Reading, or reading and writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// Read and list.
    Read,
    /// Also create, change and delete.
    Write,
}

/// One thing that a role may use.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grant {
    /// Read one object.
    File(S3Uri),
    /// Use a key and all that lies below it.
    Folder(Mode, S3Uri),
    /// Write EMR's own logs below a key. Spark never opens that folder.
    Logs(S3Uri),
    /// Decrypt with a key, or also encrypt.
    Key(Mode, KeyArn),
    /// Use a Glue database's tables.
    Database(Mode, Database),
    /// Read a secret, as a job's own code does.
    Secret(SecretArn),
    /// Act as another role.
    AssumeRole(RoleArn),
    /// Use a key as a cluster does, for its disks too.
    ClusterKey(KeyArn),
    /// Fetch a secret's value, as EMR does for a cluster's configuration.
    ClusterSecret(SecretArn),
    /// Hand a role to a service that it trusts.
    PassRole(RoleArn),
}

/// Where the resources of a grant are.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// The job's region.
    pub region: &'a Region,
    /// The job's account. Until it is known, a grant on one of its Glue databases gives nothing.
    pub account: Option<&'a Account>,
}

const CLUSTER_KEY: &str = "kms:Decrypt kms:DescribeKey kms:Encrypt kms:GenerateDataKey \
    kms:GenerateDataKeyWithoutPlaintext kms:ReEncryptFrom kms:ReEncryptTo";
/// AWS's caching clients describe a secret before they fetch it.
const SECRET: &str = "secretsmanager:DescribeSecret secretsmanager:GetSecretValue";

impl Grant {
    /// What it takes to run or load a file. AWS's samples read their input from their own bucket.
    pub fn fetch(file: &S3Uri) -> Self {
        match file.sample_region() {
            Some(_) => Self::Folder(Mode::Read, file.root()),
            None => Self::File(file.clone()),
        }
    }

    /// Whether the grant lets a job write.
    pub fn mode(&self) -> Mode {
        match self {
            Self::Folder(mode, _) | Self::Key(mode, _) | Self::Database(mode, _) => *mode,
            Self::Logs(_) | Self::ClusterKey(_) => Mode::Write,
            Self::File(_) | Self::Secret(_) | Self::ClusterSecret(_) => Mode::Read,
            Self::AssumeRole(_) | Self::PassRole(_) => Mode::Read,
        }
    }

    /// What the role may do, in a word.
    pub fn verb(&self) -> &'static str {
        match (self, self.mode()) {
            (Self::Key(..), Mode::Read) => "decrypt",
            (Self::Key(..) | Self::ClusterKey(_), Mode::Write) => "encrypt",
            (Self::AssumeRole(_), _) => "assume",
            (Self::PassRole(_), _) => "pass",
            (_, Mode::Read) => "read",
            (_, Mode::Write) => "write",
        }
    }

    /// The place in S3 that the grant is on, if it is on one.
    pub fn place(&self) -> Option<&S3Uri> {
        match self {
            Self::File(uri) | Self::Folder(_, uri) | Self::Logs(uri) => Some(uri),
            _ => None,
        }
    }

    /// The permissions that make up the grant. `visibility` matters only to a folder.
    pub fn permissions(&self, scope: Scope<'_>, visibility: Visibility) -> Permissions {
        let partition = scope.region.partition();
        let on = |actions: &[&'static str], arn: &dyn fmt::Display| {
            actions.iter().map(|actions| Permission::new(actions, arn.to_string())).collect()
        };
        match self {
            Self::File(uri) => s3::file(uri, partition),
            Self::Folder(mode, uri) => s3::folder(*mode, uri, partition, visibility),
            Self::Logs(uri) => s3::logs(uri, partition, visibility),
            Self::Key(Mode::Read, key) => on(&["kms:Decrypt"], key),
            Self::Key(Mode::Write, key) => on(&["kms:Decrypt", "kms:GenerateDataKey"], key),
            Self::Database(mode, database) => glue::database(*mode, database, scope),
            Self::Secret(arn) => on(&[SECRET], arn),
            Self::AssumeRole(arn) => on(&["sts:AssumeRole"], arn),
            Self::ClusterKey(key) => on(&[CLUSTER_KEY, KEY_GRANTS], key),
            Self::ClusterSecret(arn) => on(&["secretsmanager:GetSecretValue"], arn),
            Self::PassRole(arn) => on(&["iam:PassRole"], arn),
        }
    }
}

/// The thing that is granted, as a user would write it.
impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(uri) | Self::Folder(_, uri) | Self::Logs(uri) => uri.fmt(f),
            Self::Key(_, key) | Self::ClusterKey(key) => key.fmt(f),
            Self::Secret(arn) | Self::ClusterSecret(arn) => arn.fmt(f),
            Self::AssumeRole(arn) | Self::PassRole(arn) => arn.fmt(f),
            Self::Database(_, database) => write!(f, "Glue database {database}"),
        }
    }
}
