//! What a role may do, and the IAM permissions that Spark and EMR need to do it.

use std::fmt;

use super::policy::KEY_GRANTS;
use super::{
    Account, Document, KeyArn, Partition, Permission, Region, RoleArn, S3Uri, SecretArn,
    checked_text, valid_if,
};
use crate::text::made_of;

checked_text!(
    /// The name of a Glue database. Glue folds names to lower case.
    Database,
    |text| valid_if(
        made_of(text, 1..=255, "_-"),
        &text.to_ascii_lowercase(),
        "is not a Glue database's name; use letters, digits, `_` and `-`, and name each database",
    )
);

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
    /// Decrypt with a key, or also encrypt.
    Key(Mode, KeyArn),
    /// Use a Glue database's tables.
    Database(Mode, Database),
    /// Use a key as a cluster does, for its disks too.
    ClusterKey(KeyArn),
    /// Read a secret.
    Secret(SecretArn),
    /// Hand a role to a service that it trusts.
    PassRole(RoleArn),
}

/// Where the resources of a grant are.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// The job's region.
    pub region: &'a Region,
    /// The job's account. Until it is known, a Glue grant gives nothing.
    pub account: Option<&'a Account>,
}

const GET: &str = "s3:GetObject";
const PUT: &str =
    "s3:AbortMultipartUpload s3:DeleteObject s3:ListMultipartUploadParts s3:PutObject";
const LIST: &str = "s3:ListBucket";
const LIST_UPLOADS: &str = "s3:ListBucketMultipartUploads";
const GLUE_READ: &str = "glue:BatchGetPartition glue:GetDatabase glue:GetDatabases \
    glue:GetPartition glue:GetPartitions glue:GetTable glue:GetTables glue:GetUserDefinedFunction \
    glue:GetUserDefinedFunctions";
const GLUE_WRITE: &str = "glue:BatchCreatePartition glue:BatchDeletePartition \
    glue:BatchUpdatePartition glue:CreatePartition glue:CreateTable glue:DeletePartition \
    glue:DeleteTable glue:UpdatePartition glue:UpdateTable";
const CLUSTER_KEY: &str = "kms:Decrypt kms:DescribeKey kms:Encrypt kms:GenerateDataKey \
    kms:GenerateDataKeyWithoutPlaintext kms:ReEncryptFrom kms:ReEncryptTo";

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
            Self::File(_) | Self::Secret(_) | Self::PassRole(_) => Mode::Read,
            Self::ClusterKey(_) => Mode::Write,
            Self::Folder(mode, _) | Self::Key(mode, _) | Self::Database(mode, _) => *mode,
        }
    }

    /// Whether a job with this grant can read `uri`.
    pub fn covers(&self, uri: &S3Uri) -> bool {
        match self {
            Self::File(file) => file == uri,
            Self::Folder(_, folder) => folder.contains(uri),
            _ => false,
        }
    }

    /// The permissions that make up the grant.
    pub fn permissions(&self, scope: Scope<'_>) -> Vec<Permission> {
        let partition = scope.region.partition().as_str();
        let bucket = |uri: &S3Uri| uri.root().arn(scope.region.partition());
        match self {
            Self::File(uri) => {
                vec![Permission::new(GET, [&bucket(uri), "/", &literal(uri.key())].concat())]
            }
            Self::Folder(mode, uri) => folder(*mode, uri, bucket(uri)),
            Self::Key(Mode::Read, key) => vec![Permission::new("kms:Decrypt", key.to_string())],
            Self::Key(Mode::Write, key) => ["kms:Decrypt", "kms:GenerateDataKey"]
                .map(|action| Permission::new(action, key.to_string()))
                .into(),
            Self::Database(mode, name) => scope.account.map_or_else(Vec::new, |account| {
                database(*mode, name, &format!("arn:{partition}:glue:{}:{account}", scope.region))
            }),
            Self::ClusterKey(key) => [CLUSTER_KEY, KEY_GRANTS]
                .map(|actions| Permission::new(actions, key.to_string()))
                .into(),
            Self::Secret(arn) => {
                vec![Permission::new("secretsmanager:GetSecretValue", arn.to_string())]
            }
            Self::PassRole(arn) => vec![Permission::new("iam:PassRole", arn.to_string())],
        }
    }
}

fn folder(mode: Mode, uri: &S3Uri, bucket: String) -> Vec<Permission> {
    let stem = literal(uri.stem());
    let object = |actions, end| Permission::new(actions, [&bucket, "/", &stem, end].concat());
    let list = Permission::new(LIST, bucket.clone());
    // Before it lists a folder, Hadoop asks for an object of that name and for EMRFS's marker.
    // A listing by the bare name would show `orders-private/` beside `orders/`, so that is denied.
    let (list, reads, writes): (_, &[&str], &[&str]) = match uri.key() {
        "" => (list, &["*"], &["*"]),
        key => (
            list.under(format!("{stem}/*")),
            &["", "/*", "_$folder$"],
            if key.ends_with('/') { &["/*", "_$folder$"] } else { &["", "/*", "_$folder$"] },
        ),
    };
    let mut permissions = vec![list];
    permissions.extend(reads.iter().map(|end| object(GET, end)));
    if mode == Mode::Write {
        permissions.extend(writes.iter().map(|end| object(PUT, end)));
        permissions.push(Permission::new(LIST_UPLOADS, bucket.clone()));
    }
    permissions
}

/// What a policy of its own needs to read a folder, or to write to it and not read it.
///
/// Such policies serve any application, not just Spark, so reading also covers old versions and
/// the bucket's location and lifecycle, as it does in awslabs/crossplane-on-eks.
pub fn one_way(mode: Mode, uri: &S3Uri, partition: Partition) -> Document {
    let bucket = uri.root().arn(partition);
    let reads = folder(Mode::Read, uri, bucket.clone());
    if mode == Mode::Write {
        return folder(mode, uri, bucket).into_iter().filter(|p| !reads.contains(p)).collect();
    }
    let slash = if uri.key().is_empty() { "" } else { "/" };
    let versions = format!("{bucket}/{}{slash}*", literal(uri.stem()));
    let more = [
        Permission::new("s3:GetObjectVersion", versions),
        Permission::new("s3:GetBucketLocation s3:GetLifecycleConfiguration", bucket),
    ];
    reads.into_iter().chain(more).collect()
}

fn database(mode: Mode, name: &Database, glue: &str) -> Vec<Permission> {
    let on = |actions, resource: &str| Permission::new(actions, format!("{glue}:{resource}"));
    let tables = ["catalog".to_owned(), format!("database/{name}"), format!("table/{name}/*")];
    // Spark looks for `default` when it opens the catalog, whichever database the job uses.
    let mut permissions = vec![
        on("glue:GetDatabase", "database/default"),
        on(GLUE_READ, &format!("userDefinedFunction/{name}/*")),
    ];
    permissions.extend(tables.iter().map(|resource| on(GLUE_READ, resource)));
    if mode == Mode::Write {
        permissions.extend(tables.iter().map(|resource| on(GLUE_WRITE, resource)));
    }
    permissions
}

/// A key in IAM's spelling of plain text, so that none of it is a wildcard or a variable.
fn literal(key: &str) -> String {
    let mut text = String::with_capacity(key.len());
    for c in key.chars() {
        match c {
            '*' | '?' | '$' => text.extend(['$', '{', c, '}']),
            _ => text.push(c),
        }
    }
    text
}

/// The thing that is granted, as a user would write it.
impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(uri) | Self::Folder(_, uri) => uri.fmt(f),
            Self::Key(_, key) | Self::ClusterKey(key) => key.fmt(f),
            Self::Secret(arn) => arn.fmt(f),
            Self::PassRole(arn) => arn.fmt(f),
            Self::Database(_, name) => write!(f, "Glue database {name}"),
        }
    }
}
