//! Resources, described by just the fields that we write.
//!
//! # Adding a kind of resource
//!
//! 1. Add a line to `resources!`, and see whether the methods of `Kind` are right for it.
//! 2. Add a row to `providers/table.rs`, and write and read the kind in its provider's `Codec`.
//! 3. Give it a key in a blueprint's `kind_at`. Users' clusters store keys, so it can never change.
//! 4. Put what cannot change on it in `plan/immutable.rs`, and what a run must wait for in
//!    `plan/applied.rs`.
//! 5. Model it in the preview's controller for that provider. Until then it never turns Ready in a
//!    test.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::api::DeletionPolicy;
use crate::aws::{Mode, Tags};
use crate::text::{api_group, digest};

/// A composed resource. A provider turns it into a manifest, and an observed object back into it.
/// Nothing else is copied from an observed object, so keeping one cannot replay stale state.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// `metadata.name`.
    pub name: String,
    /// It is written only if the kind is namespaced.
    pub namespace: Option<String>,
    /// The name in AWS of a role or bucket, where it is not `name`. Never an ID that AWS assigns:
    /// applying a stale one would erase the real one.
    pub external_name: Option<String>,
    pub provider_config: String,
    pub deletion: DeletionPolicy,
    /// Whether the provider may only observe and delete it, and so can never create it again.
    pub is_sealed: bool,
    pub tags: Tags,
    /// Only those under [`crate::api::PREFIX`], by the rest of their key.
    pub annotations: BTreeMap<String, String>,
    pub resource: Resource,
}

impl Node {
    /// A cluster-scoped resource with no provider config, tags or annotations yet.
    pub fn new(name: String, resource: Resource) -> Self {
        Self {
            name,
            namespace: None,
            external_name: None,
            provider_config: String::new(),
            deletion: DeletionPolicy::default(),
            is_sealed: false,
            tags: Tags::default(),
            annotations: BTreeMap::new(),
            resource,
        }
    }

    pub fn kind(&self) -> Kind {
        self.resource.kind()
    }

    /// What AWS calls it.
    pub fn aws_name(&self) -> &str {
        self.external_name.as_deref().unwrap_or(&self.name)
    }

    pub fn annotation(&self, name: &str) -> Option<&str> {
        self.annotations.get(name).map(String::as_str)
    }
}

macro_rules! resources {
    ($($kind:ident($type:ty) $name:literal $(as $accessor:ident)?,)*) => {
        /// What is particular to a node's kind.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Resource { $($kind($type)),* }

        /// The kinds of node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($kind),* }

        impl Resource {
            pub fn kind(&self) -> Kind {
                match self { $(Self::$kind(_) => Kind::$kind),* }
            }
        }

        impl Kind {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The Kubernetes kind, which is the same under every provider.
            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }
        }

        impl Node {
            $($(pub fn $accessor(&self) -> Option<&$type> {
                match &self.resource {
                    Resource::$kind(resource) => Some(resource),
                    _ => None,
                }
            })?)*
        }
    };
}

resources! {
    Role(Role) "Role" as role,
    Policy(Policy) "Policy" as policy,
    Attachment(Attachment) "RolePolicyAttachment" as attachment,
    InstanceProfile(InstanceProfile) "InstanceProfile",
    Bucket(Bucket) "Bucket" as bucket,
    PublicAccess(BucketSetting) "BucketPublicAccessBlock",
    Ownership(BucketSetting) "BucketOwnershipControls",
    Encryption(Encryption) "BucketServerSideEncryptionConfiguration",
    JobRun(JobRun) "JobRun" as job_run,
    VirtualCluster(VirtualCluster) "VirtualCluster" as virtual_cluster,
    Stack(Stack) "Stack" as stack,
    ClusterWatch(ClusterWatch) "ClusterWatch",
    Object(Object) "Object" as object,
    NestedRole(NestedRole) "XIRSA" as nested_role,
    NestedPolicy(NestedPolicy) "XIAMPolicy" as nested_policy,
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

impl Attachment {
    /// Whether it names both a role and a policy. Upstream makes some that never do.
    pub fn is_complete(&self) -> bool {
        !self.role.is_empty() && !self.policy_arn.is_empty()
    }
}

/// What gives a role to EC2 instances.
#[derive(Clone, Debug, PartialEq)]
pub struct InstanceProfile {
    pub role: String,
    /// Absent for `/`.
    pub path: Option<String>,
}

/// An S3 bucket. It is always private and encrypted.
#[derive(Clone, Debug, PartialEq)]
pub struct Bucket {
    pub region: String,
    /// Only on a bucket that upstream made with ACLs on. Turning them off would fail a job that
    /// sends one, and shut out whoever one lets in.
    pub has_acls: bool,
}

impl Bucket {
    pub fn new(region: impl ToString) -> Self {
        Self { region: region.to_string(), has_acls: false }
    }
}

/// One run of a Spark job on EMR on EKS.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobRun {
    pub region: String,
    pub virtual_cluster: String,
    pub role_arn: String,
    pub release: String,
    /// Whether it goes to EMR's SQL driver, which takes no `arguments`.
    pub is_sql: bool,
    pub entry_point: String,
    pub arguments: Vec<String>,
    pub parameters: String,
    pub max_attempts: Option<i64>,
    /// `configurationOverrides`. Null unless the provider sends them.
    pub overrides: Value,
    /// What it shares with the claim's other runs. Empty unless the provider runs those serially.
    pub serial_group: String,
    /// How long the job may take, such as `2h30m`. The provider cancels it after that.
    pub timeout: Option<String>,
    /// Whether the job is to be cancelled. False unless the provider cancels in place.
    pub cancel: bool,
}

/// Part of what makes a bucket private, where a provider has a resource for that part.
#[derive(Clone, Debug, PartialEq)]
pub struct BucketSetting {
    pub bucket: String,
    pub region: String,
}

/// A bucket's default encryption.
#[derive(Clone, Debug, PartialEq)]
pub struct Encryption {
    pub of: BucketSetting,
    /// The types of encryption that S3 refuses. Empty while that is not known of a bucket that exists.
    pub blocked_types: Vec<String>,
}

/// An EMR virtual cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct VirtualCluster {
    pub region: String,
    pub eks_cluster: String,
    pub namespace: String,
}

/// A CloudFormation stack that may be updated, but never so that anything in it is replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct Stack {
    /// What AWS calls it.
    pub name: String,
    pub region: String,
    /// As JSON.
    pub template: String,
}

/// What reports on a cluster on EC2, and on some of its steps.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterWatch {
    pub region: String,
    pub cluster_id: String,
    pub step_ids: Vec<String>,
}

/// A Kubernetes object in the claim's namespace. A namespaced composite composes it directly, and any
/// other through provider-kubernetes.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub manifest: Value,
    /// The type of the condition that makes it Ready. Without one, existing does.
    pub ready_when: Option<String>,
    /// Where `manifest` was read back from a live object, the digest of the one that was applied.
    pub applied: Option<String>,
}

impl Object {
    pub fn new(manifest: Value, ready_when: Option<String>) -> Self {
        Self { manifest, ready_when, applied: None }
    }

    /// What tells one manifest from another.
    pub fn digest(&self) -> String {
        self.applied.clone().unwrap_or_else(|| digest([&*self.manifest.to_string()], 16))
    }

    pub fn api_version(&self) -> &str {
        self.text("/apiVersion")
    }

    /// The group, kind and name. A manifest that differs in these is another object.
    pub fn identity(&self) -> [&str; 3] {
        [api_group(self.api_version()), self.text("/kind"), self.text("/metadata/name")]
    }

    fn text(&self, pointer: &str) -> &str {
        self.manifest.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }
}

/// The composite that holds a job's role in the old layout.
#[derive(Clone, Debug, PartialEq)]
pub struct NestedRole {
    pub region: String,
    pub account: String,
    pub issuer: String,
    pub service_account: String,
    pub boundary: Option<String>,
}

/// A composite that holds one of a job's policies, and its attachment, in the old layout.
#[derive(Clone, Debug, PartialEq)]
pub struct NestedPolicy {
    pub region: String,
    pub mode: Mode,
    pub bucket_arn: String,
    pub role: Option<String>,
}

impl Kind {
    /// Whether creating one starts work that cannot be taken back: a job, a cluster or a step. Such
    /// a one-shot is created only after every other resource has reached its desired state, and the
    /// guardrails do not edit it afterwards.
    pub fn is_one_shot(self) -> bool {
        matches!(self, Self::JobRun | Self::Stack)
    }

    /// Whether one only reports on something else. Nothing waits for it, and losing it loses nothing.
    pub fn only_observes(self) -> bool {
        self == Self::ClusterWatch
    }

    /// Whether one is a role, a policy or a link between such.
    pub fn is_iam(self) -> bool {
        use Kind::*;
        matches!(self, Role | Policy | Attachment | InstanceProfile | NestedRole | NestedPolicy)
    }

    /// Whether a blueprint may seal one. On any other kind, management policies are not ours.
    pub fn can_be_sealed(self) -> bool {
        self == Self::Stack
    }

    pub fn is_tagged(self) -> bool {
        use Kind::*;
        !matches!(self, Attachment | PublicAccess | Ownership | Encryption | ClusterWatch | Object)
    }
}
