//! The spec of the composite `XEMRCluster`, and of its claim `EMRCluster`.

#[cfg(feature = "schema")]
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use super::{Access, ResourceConfig};

/// A long-lived EMR cluster on EC2, with its roles, log bucket and steps.
///
/// Edits to tags, `access`, `steps` and the fields marked live apply in place. Removing a live
/// field applies its default. Other edits wait for a higher `launch`.
///
/// Until the provider first tries to create the cluster, any field but the region can be edited.
/// After that, live edits wait until it is up.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["resourceConfig", "release", "primary"])))]
#[serde(default, rename_all = "camelCase")]
pub struct EmrClusterSpec {
    /// The region, provider config, tags and deletion policy of the claim's AWS resources.
    ///
    /// With the platform's, there may be 46 tags, or 45 for the namespaced kind.
    pub resource_config: ResourceConfig,
    /// The AWS account. If absent, the platform's default, or else the account that the first
    /// policy is made in.
    #[serde(rename = "awsAccountID")]
    pub aws_account_id: Option<String>,
    /// The permissions boundary of both roles. Where the platform sets one, this must be absent or
    /// the same.
    pub permissions_boundary_arn: Option<String>,
    /// The data that the instance role may use. It needs no entry for its logs, or to read these:
    ///
    /// - A step's `jar`, and the script that it gives a runner as its first argument.
    /// - The application of a `spark-submit` step, and the dependencies before it.
    /// - In other steps, files with the extension of code, or under such options as `-f`, `-files`,
    ///   `-libjars` and `-mapper`.
    /// - A bootstrap action's script, its first argument, and any argument with an extension.
    ///
    /// A destination, such as what follows `--dest`, always needs an entry. A cluster keeps the
    /// grants that it was launched with, unless they are revoked.
    ///
    /// What Spark always writes, such as its event log, is granted as on a SparkJob. The lists take
    /// 200 entries in all.
    pub access: Access,
    /// The launch's number. If absent, 1. Raise it to replace the cluster, or to retry one that
    /// failed: nothing else does.
    ///
    /// The old cluster is deleted, with its HDFS, once the new one has its ID. Until then it keeps
    /// serving, and gets no edit or step. Lowering the number again ends neither.
    ///
    /// To avoid the overlap, suspend, wait for the phase `Suspended`, then raise this and lift
    /// `suspend`.
    ///
    /// A launch that AWS refuses for what it says is mended only by a higher number. EMR alone
    /// judges whether a release has a feature, an application or an instance type, so such a
    /// mistake costs a launch.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 2147483647)))]
    pub launch: Option<i64>,
    /// Prepares the roles and bucket, and launches nothing. It ends an existing cluster, whatever
    /// `deletionPolicy` says, and the next then needs a higher `launch`.
    pub suspend: Option<bool>,
    /// The EMR release, such as `emr-7.14.0`.
    pub release: Option<String>,
    /// The applications to install, such as `Spark` and `Hive`. If absent, only what EMR always
    /// installs.
    pub applications: Vec<String>,
    /// The subnet to launch in, which is required. Fleets may choose from several. Each needs the
    /// tag `for-use-with-amazon-emr-managed-policies: "true"`.
    pub subnet_ids: Vec<String>,
    /// The cluster's name in EMR. If absent, the composite's.
    pub name: Option<String>,
    /// The EC2 key pair for SSH.
    pub key_name: Option<String>,
    /// An AMI to use in place of EMR's.
    pub custom_ami_id: Option<String>,
    /// The release of Amazon Linux, such as `"2023.6.20241031.0"`. If absent, the latest that EMR
    /// has validated.
    pub os_release: Option<String>,
    /// The size of each instance's root volume, from 15 to 100.
    #[serde(rename = "rootVolumeGiB")]
    pub root_volume_gib: Option<i64>,
    /// When an instance that is scaled away ends.
    pub scale_down_behavior: Option<ScaleDownBehavior>,
    /// How many steps may run at once, from 1 to 256. Live.
    pub step_concurrency: Option<i64>,
    /// Whether the cluster is protected from ending. If absent, true, but a cluster that was
    /// launched unprotected by an earlier release stays so. Live.
    ///
    /// - Protection holds `launch` and `suspend` back, unless the launch has failed or the cluster
    ///   has ended. You can set false in the same edit.
    /// - Deleting a protected claim leaves the cluster running and billed, with its roles, whatever
    ///   `deletionPolicy` says.
    /// - EMR always launches three primaries protected, so there false is applied afterwards.
    /// - It does not limit resizing. Its effect on `idleTimeoutSeconds` has not been established.
    ///
    /// If a protected launch that you gave up does start after all, its Stack stays in
    /// `status.deleting` until you lift the protection in AWS. No new claim can adopt a cluster
    /// that was left behind.
    pub termination_protection: Option<bool>,
    /// Whether EMR replaces unhealthy core nodes. Live.
    pub unhealthy_node_replacement: Option<bool>,
    /// Existing security groups. They are required unless the platform is `unrestricted`, since
    /// EMR's own are open to every cluster in the VPC.
    pub security_groups: SecurityGroups,
    /// The primary nodes: 1 or 3. Their number is not live. A fleet has On-Demand or Spot capacity,
    /// never both.
    pub primary: Option<Instances>,
    /// The nodes that run tasks and hold HDFS. Removing `count` keeps the present size.
    pub core: Option<Instances>,
    /// The nodes that only run tasks: any number of groups, or one fleet. Here and in `core`, a new
    /// size applies only while the rest of the group or fleet is unchanged.
    pub task: Vec<Instances>,
    /// The limits within which EMR resizes the cluster. They leave out the primary nodes. Live,
    /// unless the claim has switched between groups and fleets.
    pub managed_scaling: Option<ManagedScaling>,
    /// How long the cluster may be idle before EMR ends it, from 60 to 604800. If absent, it stays
    /// up. Live.
    pub idle_timeout_seconds: Option<i64>,
    /// EMR's configuration classifications, as a list or as JSON text, nested at will. Structural
    /// keys match in any case. Quote `"022"`, `"1.10"` and `"off"`, or YAML changes them.
    ///
    /// Give a password as `EMR.secret@PROPERTY: SECRET_ARN`. The service role is granted that
    /// secret. If it is under your own KMS key, the key's policy must admit that role.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::anything"))]
    pub configurations: Value,
    /// Up to 16 scripts that each node runs before its applications start.
    pub bootstrap_actions: Vec<BootstrapAction>,
    /// Up to 256 steps, submitted in order once the cluster has its ID. Add one at any time.
    ///
    /// - Each name is submitted once for the claim, unless it has `everyLaunch`. Editing a
    ///   submitted step changes nothing.
    /// - A step that was queued or running when its cluster ended is not submitted again. One that
    ///   EMR never accepted goes to the next launch.
    /// - Removing a step cancels nothing, but takes away the grants on its files.
    /// - A new launch forgets removed names, so such a step runs again if you put it back. One
    ///   launch takes 512 names, counting those that it remembers.
    pub steps: Vec<ClusterStep>,
    /// EMR's security configuration, as an object or as JSON text. Both roles may use the KMS keys
    /// that it names by ARN.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::anything"))]
    pub security_configuration: Value,
    /// The name of an existing security configuration, in place of `securityConfiguration`. The
    /// platform must list it. No role is granted the keys that it names, so their policies must
    /// admit both roles.
    pub security_configuration_name: Option<String>,
    /// Kerberos attributes. They need a security configuration that turns Kerberos on.
    pub kerberos: Option<Kerberos>,
    /// The S3 URI to log to. If absent, a private bucket is made, which outlives the claim. The
    /// instance role may list only below this URI, unless Spark writes to that very folder too.
    pub log_uri: Option<String>,
    /// Existing roles to use. The platform must list each. Their policies are still made, for their
    /// owner to attach.
    ///
    /// Begin with `suspend: true`, so that nothing launches before they are attached. A role that
    /// the claim has already made stays until the claim goes.
    ///
    /// If absent, the claim makes a service role and an instance role. The service role has
    /// `AmazonEMRServicePolicy_v2`, may pass the cluster's roles, and may read the `EMR.secret@`
    /// secrets. It trusts EMR in every region that the claim has launched in.
    pub roles: ExistingRoles,
}

/// When an instance that is scaled away ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ScaleDownBehavior {
    /// At the end of its hour. Only releases before 5.10 have this.
    TerminateAtInstanceHour,
    /// Once its tasks are done.
    TerminateAtTaskCompletion,
}

/// Existing security groups. Each needs the tag `for-use-with-amazon-emr-managed-policies: "true"`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct SecurityGroups {
    /// For the primary nodes.
    pub primary: Option<String>,
    /// For the core and task nodes.
    pub core: Option<String>,
    /// For EMR's way into a private subnet.
    pub service_access: Option<String>,
    /// Up to four more groups for the primary nodes. EMR adds no rules to these.
    pub additional_primary: Vec<String>,
    /// Up to four more groups for the core and task nodes. EMR adds no rules to these.
    pub additional_core: Vec<String>,
}

/// A group, which has `instanceType`, or a fleet, which has `instanceTypes`. A cluster has only one
/// of the two sorts.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Instances {
    /// Its name in EMR, by which a resize finds it. If absent, `primary`, `core`, or `task-1` and
    /// so on.
    pub name: Option<String>,
    /// A group's EC2 instance type.
    pub instance_type: Option<String>,
    /// A group's size. If absent, 1, so removing it shrinks a task group to 1. Live.
    pub count: Option<i64>,
    /// Whether a group is made of Spot Instances. If absent, one with a `bidPrice` is.
    pub spot: Option<bool>,
    /// The most that a group pays for a Spot Instance, in dollars an hour, such as `"0.30"`. If
    /// absent, the On-Demand price.
    pub bid_price: Option<String>,
    /// Whether a group's instances are EBS-optimised.
    pub ebs_optimized: Option<bool>,
    /// The EBS volumes of each of a group's instances.
    pub volumes: Vec<Volume>,
    /// The instance types that a fleet chooses from, up to 30. If any fleet has over five, each
    /// fleet without a strategy gets `lowest-price` for On-Demand and `price-capacity-optimized`
    /// for Spot.
    pub instance_types: Vec<FleetInstanceType>,
    /// A fleet's units of On-Demand capacity. If absent, 1 where there is no `spotCapacity`. Live.
    pub on_demand_capacity: Option<i64>,
    /// A fleet's units of Spot capacity. Live.
    pub spot_capacity: Option<i64>,
    /// How a fleet gets its On-Demand Instances.
    pub on_demand_options: Option<OnDemandOptions>,
    /// How a fleet gets its Spot Instances.
    pub spot_options: Option<SpotOptions>,
}

/// EBS volumes of one size and type.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["sizeGiB"])))]
#[serde(default)]
pub struct Volume {
    /// The size of each.
    #[serde(rename = "sizeGiB")]
    pub size_gib: Option<i64>,
    /// `gp3` if absent.
    pub r#type: Option<String>,
    /// How many each instance has, 1 if absent.
    pub count: Option<i64>,
    /// The I/O operations a second of each.
    pub iops: Option<i64>,
    /// The MiB a second of each, from 125 to 1000. Only for `gp3`.
    pub throughput: Option<i64>,
}

/// An instance type that a fleet may choose.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["instanceType"])))]
#[serde(default, rename_all = "camelCase")]
pub struct FleetInstanceType {
    /// The EC2 instance type.
    pub instance_type: Option<String>,
    /// The units of capacity that one instance gives, 1 if absent.
    pub weight: Option<i64>,
    /// Its rank under a prioritized allocation strategy. 0 is the first choice.
    pub priority: Option<i64>,
    /// The most to pay for a Spot Instance, in per cent of the On-Demand price. 100 if absent.
    pub bid_percent: Option<Number>,
    /// The EBS volumes of each instance.
    pub volumes: Vec<Volume>,
}

/// How a fleet gets its On-Demand Instances.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct OnDemandOptions {
    /// EMR's strategy: `lowest-price` or `prioritized`.
    pub allocation_strategy: Option<String>,
}

/// How a fleet gets its Spot Instances.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct SpotOptions {
    /// EMR's strategy, such as `price-capacity-optimized`.
    pub allocation_strategy: Option<String>,
    /// How long to wait for them at launch, from 5 to 1440. 10 if absent.
    pub timeout_minutes: Option<i64>,
    /// What happens then. SWITCH_TO_ON_DEMAND if absent.
    pub timeout_action: Option<TimeoutAction>,
}

/// What happens when a fleet's Spot Instances do not come in time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum TimeoutAction {
    /// On-Demand Instances stand in.
    #[default]
    SwitchToOnDemand,
    /// The launch fails.
    TerminateCluster,
}

/// The limits within which EMR resizes a cluster. They leave out the primary nodes.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["min", "max"])))]
#[serde(default, rename_all = "camelCase")]
pub struct ManagedScaling {
    /// What the limits count. If absent, Instances for groups and InstanceFleetUnits for fleets.
    pub unit: Option<ScalingUnit>,
    /// The least capacity.
    pub min: Option<i64>,
    /// The most capacity.
    pub max: Option<i64>,
    /// The most of it in core nodes.
    pub max_core: Option<i64>,
    /// The most of it On-Demand.
    pub max_on_demand: Option<i64>,
}

/// What the limits of managed scaling count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
pub enum ScalingUnit {
    /// The instances of groups.
    Instances,
    /// The virtual CPUs of groups.
    #[serde(rename = "VCPU")]
    Vcpu,
    /// The units of fleets.
    InstanceFleetUnits,
}

/// A script that each node runs before its applications start.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["path"])))]
#[serde(default)]
pub struct BootstrapAction {
    /// Its name in EMR. If absent, `bootstrap-1` and so on.
    pub name: Option<String>,
    /// The script: an S3 URI, or `file:/` for one on the node.
    pub path: Option<String>,
    /// Its arguments, in order.
    pub args: Vec<String>,
}

/// Work for the cluster.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema), schemars(extend("required" = ["name"])))]
#[serde(default, rename_all = "camelCase")]
pub struct ClusterStep {
    /// What it is known by. A name runs once for the claim, so rename it to run it again.
    pub name: Option<String>,
    /// The jar to run, `command-runner.jar` if absent.
    pub jar: Option<String>,
    /// The class to run, unless the jar names one.
    pub main_class: Option<String>,
    /// Its arguments, one word each. No shell reads them, so write `[bash, -c, "COMMAND"]` for one.
    pub args: Vec<String>,
    /// What its failure does to the steps that are queued behind it. CONTINUE if absent.
    pub action_on_failure: Option<ActionOnFailure>,
    /// Whether it is submitted again on each new launch, as one that sets a cluster up must be.
    pub every_launch: bool,
}

/// What a step's failure does to the steps that are queued behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ActionOnFailure {
    /// They run.
    #[default]
    Continue,
    /// They are cancelled. It needs a `stepConcurrency` of 1.
    CancelAndWait,
}

/// A cluster's Kerberos attributes.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["realm", "kdcAdminPassword"])))]
#[serde(default, rename_all = "camelCase")]
pub struct Kerberos {
    /// The realm, such as `EC2.INTERNAL`.
    pub realm: Option<String>,
    /// The password of the cluster's KDC.
    pub kdc_admin_password: Option<SecretVersion>,
    /// The password of a cross-realm trust.
    pub trust_password: Option<SecretVersion>,
    /// The user who joins the nodes to an Active Directory domain.
    pub ad_user: Option<String>,
    /// That user's password.
    pub ad_password: Option<SecretVersion>,
}

/// One version of a plain-text secret in Secrets Manager. The provider reads it, so the platform
/// must list it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["secretArn", "versionId"])))]
#[serde(default, rename_all = "camelCase")]
pub struct SecretVersion {
    /// The secret's ARN.
    pub secret_arn: Option<String>,
    /// The version's ID. It is pinned because each update reads the secret again, and a new value
    /// would replace the cluster.
    pub version_id: Option<String>,
}

/// Existing roles to use in place of the claim's own.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct ExistingRoles {
    /// The role that EMR assumes.
    pub service_role_arn: Option<String>,
    /// The instance profile of the nodes. The service role may pass the role of the same path and
    /// name.
    pub instance_profile_arn: Option<String>,
    /// The role for automatic scaling policies. Managed scaling needs none.
    pub auto_scaling_role_arn: Option<String>,
}
