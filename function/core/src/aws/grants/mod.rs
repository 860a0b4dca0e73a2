//! What a role may do, and the IAM permissions that Spark and EMR need to do it. Each AWS
//! service has a file.
//!
//! # Adding a grant
//!
//! These steps are for a resource that an ARN names, such as a queue.
//!
//! 1. Give its ARN a checked type in `aws/arn.rs`, and export that from `aws/mod.rs`.
//! 2. Declare its `ArnUse`, with its actions, in a file here for its service. Add its `ArnType` to
//!    `arn_use.rs`, its `Grant` variant to this file, and its service to `reach.rs`.
//! 3. Add its list to `Allow` in `api/input.rs`, and to `settings/lists.rs`. The test there needs
//!    an arm for the new grant. Put it in the chain, and the test checks that the grant can be read
//!    back from a policy, which revocation needs.
//! 4. Add its field to `Access` in `api/common.rs`. Count and read it in
//!    `blueprints/shared/access/declared.rs`.
//! 5. Name one of its actions in `marked_grant`, in `function/preview/src/plan/grants/role.rs`.
//!    Otherwise `plan` lists its actions and not the grant.
//! 6. Add it to `audit/iam/boundary.rs`. Otherwise the boundary that `iam` prints denies it.
//! 7. In `tests/conformance/harness`, add the field to `every_field.yaml`. Add it to `tenants.py`,
//!    `allow_list.py` and `audit.py` too, so that iam-simulate judges it against the allow-list.
//! 8. Run `make generate`, which also writes the reference of fields. Add its permissions to
//!    `docs/reference/access.md`.

mod arn_use;
pub(crate) mod glue;
mod iam;
pub(crate) mod kms;
pub(crate) mod logs;
mod reach;
pub(crate) mod s3;
pub(crate) mod secrets;

use std::fmt;

use super::{Account, KeyArn, Permissions, Region, RoleArn, S3Uri, SecretArn};
pub use arn_use::{ArnType, ArnUse};
pub use glue::Database;
pub use logs::LogStreams;
pub use reach::Reach;
pub use s3::{Visibility, standalone_policy};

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
    /// Write a cluster's own logs below a key. Spark never opens that folder.
    Logs(S3Uri),
    /// Write a job's own logs below a key, and delete none.
    JobLogs(S3Uri),
    /// Write a job's own logs to CloudWatch Logs.
    LogStreams(LogStreams),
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
    /// The job's account. Until it is known, a grant on a Glue database or a log group of its own gives nothing.
    pub account: Option<&'a Account>,
}

/// What a grant is on.
#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    /// A file or a folder in S3.
    Place(&'a S3Uri),
    /// A Glue database.
    Database(&'a Database),
    /// Streams in a log group.
    LogStreams(&'a LogStreams),
    /// The resource that an ARN names, and how it is used.
    Arn(&'static ArnUse, &'a str),
}

impl Grant {
    /// What it takes to run or load a file. AWS's samples read their input from their own bucket.
    pub fn fetch(file: &S3Uri) -> Self {
        match file.sample_region() {
            Some(_) => Self::Folder(Mode::Read, file.root()),
            None => Self::File(file.clone()),
        }
    }

    /// What the grant is on.
    pub fn target(&self) -> Target<'_> {
        match self {
            Self::File(uri) | Self::Folder(_, uri) | Self::Logs(uri) | Self::JobLogs(uri) => {
                Target::Place(uri)
            }
            Self::LogStreams(streams) => Target::LogStreams(streams),
            Self::Database(_, database) => Target::Database(database),
            Self::Key(mode, arn) => Target::Arn(kms::usage(*mode), arn.as_str()),
            Self::ClusterKey(arn) => Target::Arn(&kms::CLUSTER_KEY, arn.as_str()),
            Self::Secret(arn) => Target::Arn(&secrets::READ, arn.as_str()),
            Self::ClusterSecret(arn) => Target::Arn(&secrets::FETCH, arn.as_str()),
            Self::AssumeRole(arn) => Target::Arn(&iam::ASSUME, arn.as_str()),
            Self::PassRole(arn) => Target::Arn(&iam::PASS, arn.as_str()),
        }
    }

    /// Whether the grant lets a job write.
    pub fn mode(&self) -> Mode {
        match (self, self.target()) {
            (_, Target::Arn(usage, _)) => usage.mode,
            (Self::Folder(mode, _) | Self::Database(mode, _), _) => *mode,
            (Self::File(_), _) => Mode::Read,
            _ => Mode::Write,
        }
    }

    /// What the role may do, in a word.
    pub fn verb(&self) -> &'static str {
        match (self.target(), self.mode()) {
            (Target::Arn(usage, _), _) => usage.verb,
            (_, Mode::Read) => "read",
            (_, Mode::Write) => "write",
        }
    }

    /// The place in S3 that the grant is on, if it is on one.
    pub fn place(&self) -> Option<&S3Uri> {
        match self.target() {
            Target::Place(uri) => Some(uri),
            Target::Database(_) | Target::LogStreams(_) | Target::Arn(..) => None,
        }
    }

    /// The permissions that make up the grant. `visibility` matters only to a folder.
    pub fn permissions(&self, scope: Scope<'_>, visibility: Visibility) -> Permissions {
        let partition = scope.region.partition();
        match (self.target(), self) {
            (Target::Place(uri), Self::File(_)) => s3::file(uri, partition),
            (Target::Place(uri), Self::Logs(_)) => s3::logs(uri, partition, visibility),
            (Target::Place(uri), Self::JobLogs(_)) => s3::job_logs(uri, partition),
            (Target::Place(uri), _) => s3::folder(self.mode(), uri, partition, visibility),
            (Target::Database(database), _) => glue::database(self.mode(), database, scope),
            (Target::LogStreams(streams), _) => logs::streams(streams, scope),
            (Target::Arn(usage, arn), _) => usage.permissions(arn),
        }
    }
}

/// The thing that is granted, as a user would write it.
impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.target() {
            Target::Place(uri) => uri.fmt(f),
            Target::Database(database) => write!(f, "Glue database {database}"),
            Target::LogStreams(streams) => streams.fmt(f),
            Target::Arn(_, arn) => f.write_str(arn),
        }
    }
}
