//! What an edit may do to a cluster that is launched. This is where none replaces it.
//!
//! A launched template is never rebuilt from the claim. Only its live parts are copied over it, so
//! a field that is not named here, or that a later release writes differently, stays as it was.

use serde_json::Value;

use super::template::{Template, at, set};

const PROTECTED: &str = "TerminationProtected";

/// The properties that CloudFormation changes in place, at each level.
const LIVE: [&str; 3] = ["Tags", "StepConcurrencyLevel", "AutoTerminationPolicy"];
const SCALING: &str = "ManagedScalingPolicy";
const LIVE_SIZES: [&str; 3] = ["InstanceCount", "TargetOnDemandCapacity", "TargetSpotCapacity"];

/// The others, each under the field that it comes from.
const FROZEN: [(&str, &[&str]); 20] = [
    ("spec.name", &["/Name"]),
    ("spec.release", &["/ReleaseLabel"]),
    ("spec.applications", &["/Applications"]),
    ("spec.customAmiId", &["/CustomAmiId"]),
    ("spec.osRelease", &["/OSReleaseLabel"]),
    ("spec.rootVolumeGiB", &["/EbsRootVolumeSize"]),
    ("spec.scaleDownBehavior", &["/ScaleDownBehavior"]),
    ("spec.configurations", &["/Configurations"]),
    ("spec.bootstrapActions", &["/BootstrapActions"]),
    ("spec.kerberos", &["/KerberosAttributes"]),
    ("spec.logUri", &["/LogUri"]),
    ("spec.roles.serviceRoleArn", &["/ServiceRole"]),
    ("spec.roles.instanceProfileArn", &["/JobFlowRole"]),
    ("spec.roles.autoScalingRoleArn", &["/AutoScalingRole"]),
    ("spec.subnetIds", &["/Instances/Ec2SubnetId", "/Instances/Ec2SubnetIds"]),
    ("spec.keyName", &["/Instances/Ec2KeyName"]),
    ("spec.primary", &["/Instances/MasterInstanceGroup", "/Instances/MasterInstanceFleet"]),
    ("spec.core", &["/Instances/CoreInstanceGroup", "/Instances/CoreInstanceFleet"]),
    ("spec.task", &["/Instances/TaskInstanceGroups", "/Instances/TaskInstanceFleets"]),
    (
        "spec.securityGroups",
        &[
            "/Instances/EmrManagedMasterSecurityGroup",
            "/Instances/EmrManagedSlaveSecurityGroup",
            "/Instances/ServiceAccessSecurityGroup",
            "/Instances/AdditionalMasterSecurityGroups",
            "/Instances/AdditionalSlaveSecurityGroups",
        ],
    ),
];

impl Template {
    /// This template, with the live parts of `wanted`.
    pub fn edited(&self, wanted: &Self) -> Self {
        let (mut edited, new) = (self.clone(), wanted.cluster());
        edited.protect(wanted.is_protected());
        let Some(old) = edited.cluster_mut() else { return edited };
        copy(old, new, &LIVE);
        // Limits that are counted in a fleet's units mean nothing to groups, nor the reverse.
        if has_fleets(old) == has_fleets(new) || new.get(SCALING).is_none() {
            copy(old, new, &[SCALING]);
        }
        if let Some(old) = old.get_mut("Instances") {
            let new = at(new, "/Instances");
            copy(old, new, &["UnhealthyNodeReplacement"]);
            for name in ["CoreInstanceGroup", "CoreInstanceFleet"] {
                old.get_mut(name).zip(new.get(name)).into_iter().for_each(resize);
            }
            for name in ["TaskInstanceGroups", "TaskInstanceFleets"] {
                let others = new.get(name).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
                for task in old.get_mut(name).and_then(Value::as_array_mut).into_iter().flatten() {
                    let namesake =
                        others.iter().find(|other| other.get("Name") == task.get("Name"));
                    Some(task).zip(namesake).into_iter().for_each(resize);
                }
            }
        }
        edited
    }

    /// Takes the size of the `running` cluster's core group, whose nodes hold HDFS.
    pub fn keep_core_size(&mut self, running: &Self) {
        const GROUP: &str = "/Instances/CoreInstanceGroup";
        let own = self.cluster_mut().and_then(|cluster| cluster.pointer_mut(GROUP));
        if let Some((own, running)) = own.zip(running.cluster().pointer(GROUP)) {
            copy(own, running, &LIVE_SIZES);
        }
    }

    /// The fields in which `wanted` differs from this template, which has its live parts already.
    pub fn frozen_edits(&self, wanted: &Self) -> Vec<&'static str> {
        let differs = |pointer: &&str| match at(wanted.cluster(), pointer) {
            // The role's ARN is unknown while its status is lost, and that is not an edit.
            Value::Null if *pointer == "/ServiceRole" => false,
            new => new != at(self.cluster(), pointer),
        };
        let changed = FROZEN.iter().filter(|(_, pointers)| pointers.iter().any(differs));
        let security =
            (self.security() != wanted.security()).then_some("spec.securityConfiguration");
        let name = (self.security_name() != wanted.security_name())
            .then_some("spec.securityConfigurationName");
        changed.map(|(field, _)| *field).chain(security).chain(name).collect()
    }

    /// Whether it says that the cluster is protected from ending, if it says anything.
    pub fn protection(&self) -> Option<bool> {
        at(self.cluster(), "/Instances").get(PROTECTED)?.as_bool()
    }

    pub fn is_protected(&self) -> bool {
        self.protection() == Some(true)
    }

    /// Turns protection on or off. Off is written as `false`, since removing the property may leave
    /// protection on.
    pub fn protect(&mut self, on: bool) {
        if on || self.protection().is_some() {
            self.say_protected(on);
        }
    }

    fn say_protected(&mut self, on: bool) {
        if let Some(instances) = self.cluster_mut().and_then(|it| it.get_mut("Instances")) {
            set(instances, PROTECTED, on.into());
        }
    }

    /// Whether this cluster is to be protected, given what the claim `says`. If its template lacks
    /// the property, it was launched before protection was the default, and an upgrade leaves it so.
    pub fn wants_protection(&self, says: Option<bool>) -> bool {
        says.unwrap_or_else(|| self.protection().is_some())
    }

    /// This template with its protection set for a new launch. EMR protects a cluster with three primaries whatever it is told, so the
    /// template says the same, and lifting that is then an update.
    pub fn at_launch(mut self, says: Option<bool>) -> Self {
        self.say_protected(says != Some(false) || self.has_three_primaries());
        self
    }

    fn has_three_primaries(&self) -> bool {
        let primaries = ["/Instances/MasterInstanceGroup", "/Instances/MasterInstanceFleet"];
        let sizes = primaries
            .iter()
            .flat_map(|nodes| LIVE_SIZES.map(|size| at(self.cluster(), nodes).get(size)));
        sizes.flatten().filter_map(Value::as_u64).fold(0, u64::saturating_add) == 3
    }
}

fn has_fleets(cluster: &Value) -> bool {
    !at(cluster, "/Instances/MasterInstanceFleet").is_null()
}

/// Copies the size only if the groups are otherwise the same. An edit from eight small nodes to two
/// large ones must not shrink the running group to two small ones.
fn resize((old, new): (&mut Value, &Value)) {
    let mut resized = old.clone();
    copy(&mut resized, new, &LIVE_SIZES);
    if resized == *new {
        *old = resized;
    }
}

fn copy(old: &mut Value, new: &Value, names: &[&str]) {
    for name in names {
        set(old, name, new.get(name).cloned().unwrap_or_default());
    }
}
