//! Resources, described by just the fields that we write.

use std::collections::BTreeMap;

use crate::api::DeletionPolicy;
use crate::aws::Tags;

/// A composed resource. A provider turns it into a manifest, and an observed object back into it.
/// Nothing else is copied from an observed object, so keeping one cannot replay stale state.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// `metadata.name`.
    pub name: String,
    /// The name in AWS of a role or bucket, where it is not `name`. Never an ID that AWS assigns:
    /// applying a stale one would erase the real one.
    pub external_name: Option<String>,
    pub provider_config: String,
    pub deletion: DeletionPolicy,
    pub tags: Tags,
    /// Only those under [`crate::api::PREFIX`], by the rest of their key.
    pub annotations: BTreeMap<String, String>,
    pub resource: Resource,
}

impl Node {
    /// What AWS calls it.
    pub fn aws_name(&self) -> &str {
        self.external_name.as_deref().unwrap_or(&self.name)
    }

    pub fn annotation(&self, name: &str) -> Option<&str> {
        self.annotations.get(name).map(String::as_str)
    }
}

macro_rules! resources {
    ($($kind:ident $accessor:ident),* $(,)?) => {
        /// What is particular to a node's kind.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Resource { $($kind($kind)),* }

        /// The kinds of node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($kind),* }

        impl Node {
            pub fn kind(&self) -> Kind {
                match self.resource { $(Resource::$kind(_) => Kind::$kind),* }
            }

            $(pub fn $accessor(&self) -> Option<&$kind> {
                match &self.resource {
                    Resource::$kind(resource) => Some(resource),
                    _ => None,
                }
            })*
        }
    };
}

resources! {
    Role role,
    Policy policy,
    Attachment attachment,
    Bucket bucket,
    JobRun job_run,
}

/// An IAM role.
#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    pub trust: String,
    pub boundary: Option<String>,
    /// Absent for `/`.
    pub path: Option<String>,
}

/// A managed IAM policy.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    pub name: String,
    pub document: String,
}

/// A policy's attachment to a role.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    pub role: String,
    pub policy_arn: String,
}

/// An S3 bucket. It is always private and encrypted.
#[derive(Clone, Debug, PartialEq)]
pub struct Bucket {
    pub region: String,
}

/// One run of a Spark job on EMR on EKS.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobRun {
    pub region: String,
    pub virtual_cluster: String,
    pub role_arn: String,
    pub release: String,
    pub entry_point: String,
    pub arguments: Vec<String>,
    pub parameters: String,
    pub max_attempts: Option<i64>,
}

impl Kind {
    /// The Kubernetes kind, which is the same in every provider family.
    pub fn name(self) -> &'static str {
        match self {
            Self::Role => "Role",
            Self::Policy => "Policy",
            Self::Attachment => "RolePolicyAttachment",
            Self::Bucket => "Bucket",
            Self::JobRun => "JobRun",
        }
    }

    /// Whether creating one sets something going that cannot be taken back. It must find
    /// everything else in its final state, and once it exists no guardrail changes it.
    pub fn is_launch(self) -> bool {
        self == Self::JobRun
    }
}
