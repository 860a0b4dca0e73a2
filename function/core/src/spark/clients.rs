//! Which of Spark's clients reaches AWS, and as which role.

use std::collections::BTreeMap;

use super::Service;
use crate::aws::{Release, S3Uri};

/// How one application's clients are set up. A step starts from its cluster's, and what it sets
/// itself applies to it alone.
#[derive(Debug, Default)]
pub struct Clients<'a> {
    switches: BTreeMap<Switch, bool>,
    inherited: Option<&'a Clients<'a>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Switch {
    /// `s3://` is served by S3A, and not by EMRFS.
    S3aServesAll,
    /// S3A makes its calls as another role: for that bucket, or else for any other.
    S3aAssumesRole(Option<String>),
    EmrfsAssumesRole,
    /// The Iceberg catalog of that name makes its calls as another role.
    CatalogAssumesRole(String),
    /// The catalog of that name, or else Hive's, is told which account's Glue to open.
    CatalogHasAccount(Option<String>),
}

impl<'a> Clients<'a> {
    /// The clients as a release comes with them.
    pub fn of(release: Option<&Release>) -> Self {
        let serves_all = release.is_some_and(Release::serves_s3_with_s3a);
        Self { switches: [(Switch::S3aServesAll, serves_all)].into(), inherited: None }
    }

    /// The clients of an application that takes its settings from `inherited`, if from anywhere.
    pub fn starting_from(inherited: Option<&'a Self>) -> Self {
        Self { switches: BTreeMap::new(), inherited }
    }

    /// Takes in a property or option. A later value replaces an earlier one.
    pub fn set(&mut self, name: &str, value: &str) {
        let assumes = || value.contains("AssumeRole") || value.contains("AssumedRole");
        let has_account = |service: &Service| matches!(service, Service::Glue(Some(_)));
        let catalog = catalog_of(name).map(String::from);
        let bucket = bucket_of_provider(name).map(String::from);
        let (switch, is_on) = match catalog {
            _ if name.ends_with("fs.s3.impl") => {
                (Switch::S3aServesAll, value.contains("S3AFileSystem"))
            }
            _ if name.ends_with("fs.s3a.aws.credentials.provider") => {
                (Switch::S3aAssumesRole(None), assumes())
            }
            _ if bucket.is_some() => (Switch::S3aAssumesRole(bucket), assumes()),
            _ if name.ends_with("fs.s3.customAWSCredentialsProvider") => {
                (Switch::EmrfsAssumesRole, assumes())
            }
            Some(catalog) if name.ends_with(".client.factory") => {
                (Switch::CatalogAssumesRole(catalog), assumes())
            }
            _ if Service::named_by(name, value).iter().any(has_account) => {
                (Switch::CatalogHasAccount(catalog), true)
            }
            _ => return,
        };
        self.switches.insert(switch, is_on);
    }

    /// Whether `uri` is reached through S3A.
    pub fn uses_s3a(&self, uri: &str) -> bool {
        S3Uri::is_s3a(uri) || self.is_on(&Switch::S3aServesAll)
    }

    /// Whether the application's own role is the one that uses `uri`, which stands under `name`.
    pub fn own_role_uses(&self, name: &str, uri: &str) -> bool {
        let assumes_role = if self.uses_s3a(uri) {
            let bucket = S3Uri::strip_scheme(uri).and_then(|rest| rest.split('/').next());
            self.get(&Switch::S3aAssumesRole(bucket.map(String::from)))
                .unwrap_or_else(|| self.is_on(&Switch::S3aAssumesRole(None)))
        } else {
            self.is_on(&Switch::EmrfsAssumesRole)
        };
        !assumes_role && !self.catalog_assumes_role(name)
    }

    /// Whether the application's own role is the one that calls `service`, which `name` names.
    pub fn own_role_calls(&self, name: &str, service: &Service) -> bool {
        let has_account = || Switch::CatalogHasAccount(catalog_of(name).map(String::from));
        match service {
            Service::Role(_) => true,
            // A catalog that is given an account does not open the role's own.
            Service::Glue(None) if self.is_on(&has_account()) => false,
            _ => !self.catalog_assumes_role(name),
        }
    }

    fn catalog_assumes_role(&self, name: &str) -> bool {
        catalog_of(name).is_some_and(|it| self.is_on(&Switch::CatalogAssumesRole(it.into())))
    }

    fn is_on(&self, switch: &Switch) -> bool {
        self.get(switch).unwrap_or_default()
    }

    fn get(&self, switch: &Switch) -> Option<bool> {
        self.switches.get(switch).copied().or_else(|| self.inherited?.get(switch))
    }
}

/// The bucket that a property sets S3A's credentials for, as `lake` in
/// `fs.s3a.bucket.lake.aws.credentials.provider`.
fn bucket_of_provider(name: &str) -> Option<&str> {
    name.split_once("fs.s3a.bucket.")?.1.strip_suffix(".aws.credentials.provider")
}

/// The name of the Spark catalog that a property configures, as `lake` in
/// `spark.sql.catalog.lake.warehouse`.
fn catalog_of(name: &str) -> Option<&str> {
    name.strip_prefix("spark.sql.catalog.")?.split('.').next()
}
