//! A claim's fields, checked, as the properties of an `AWS::EMR::Cluster`.

use serde_json::{Value, json};

use super::grants::RoleGrants;
use super::limits::MAX_NAME;
use super::roles::Roles;
use super::screen::Documents;
use super::template::{Template, at, set, tidy};
use super::{ClusterClaim, ascii, configurations, instances, programs, security, volumes};
use crate::api::{EmrClusterSpec, NAMESPACE_TAG, ScaleDownBehavior};
use crate::aws::{ImageId, OsRelease, Release};
use crate::blueprints::shared::destination::Destination;
use crate::checks::{Check, Findings};
use crate::text::{made_of, present, shown};

/// `AmazonEMRServicePolicy_v2` only reaches what has this tag.
const MANAGED_POLICY_TAG: &str = "for-use-with-amazon-emr-managed-policies";

/// The template that a new launch would get. A role whose ARN is not known yet is left out.
pub fn template(
    cluster: ClusterClaim<'_>,
    documents: &Documents,
    roles: &Roles<'_>,
    logs: Option<&Destination>,
    role_grants: &mut RoleGrants<'_>,
    findings: &mut Findings,
) -> Template {
    let ClusterClaim { claim, spec, .. } = cluster;
    let name = present(&spec.name).unwrap_or(claim.snapshot.composite.name);
    findings.fits(MAX_NAME, "spec.name", name);
    let image: Option<ImageId> = findings.optional("spec.customAmiId", &spec.custom_ami_id);
    let idle = findings.within(60..=604_800, "spec.idleTimeoutSeconds", spec.idle_timeout_seconds);
    let security = security::configuration(&documents.security, role_grants, findings);
    let release = release(cluster, findings);
    let mut properties = tidy(json!({
        "Name": name,
        "ReleaseLabel": release.as_ref().map(Release::as_str),
        "OSReleaseLabel": os_release(spec, findings),
        "Applications": applications(spec, findings),
        "Instances": instances::instances(cluster, findings),
        "ManagedScalingPolicy": instances::managed_scaling(spec, findings),
        "AutoTerminationPolicy": {"IdleTimeout": idle},
        "CustomAmiId": image.as_ref().map(ImageId::as_str),
        "EbsRootVolumeSize": volumes::root_size(spec, release.as_ref(), findings),
        "ScaleDownBehavior": scale_down(spec, release.as_ref(), findings),
        "StepConcurrencyLevel": findings.within(1..=256, "spec.stepConcurrency", spec.step_concurrency),
        "BootstrapActions": programs::bootstrap_actions(spec, role_grants, findings),
        "KerberosAttributes": security::kerberos(cluster, &documents.security, findings),
        "SecurityConfiguration": security::existing(cluster, security.is_some(), findings),
        "LogUri": logs.map(|logs| logs.place.to_string()),
        "ServiceRole": roles.service_role(),
        "JobFlowRole": roles.instance_profile(),
        "AutoScalingRole": roles.auto_scaling_role(),
        "Tags": tags(cluster, findings),
    }));
    // Blank values are kept here, because a blank property overrides a default.
    let configurations = configurations::read(&documents.configurations, role_grants, findings);
    set(&mut properties, "Configurations", configurations);
    Template::of_cluster(properties, security)
}

fn release(cluster: ClusterClaim<'_>, findings: &mut Findings) -> Option<Release> {
    let ClusterClaim { claim, spec, .. } = cluster;
    let field = "spec.release";
    let release: Release =
        findings.required(field, &spec.release, "name one, such as `emr-7.14.0`")?;
    if !release.is_for_ec2() {
        let message =
            format_args!("`{release}` is not a release of EMR on EC2; write one like `emr-7.14.0`");
        findings.invalid(field, message);
    }
    claim.allowed.require_release(field, &release, findings);
    Some(release)
}

fn os_release(spec: &EmrClusterSpec, findings: &mut Findings) -> Option<String> {
    let field = "spec.osRelease";
    let release: OsRelease = findings.optional(field, &spec.os_release)?;
    if present(&spec.custom_ami_id).is_some() {
        let message = "chooses among EMR's images, and `spec.customAmiId` names another, so the \
                       launch may fail; remove one of the two";
        findings.add(Check::DOUBTFUL_VALUE, field, message);
    }
    Some(release.to_string())
}

fn scale_down(
    spec: &EmrClusterSpec,
    release: Option<&Release>,
    findings: &mut Findings,
) -> Option<ScaleDownBehavior> {
    let is_hourly = spec.scale_down_behavior == Some(ScaleDownBehavior::TerminateAtInstanceHour);
    if is_hourly && release.is_some_and(Release::lacks_hourly_scale_down) {
        let message = "EMR has had no `TERMINATE_AT_INSTANCE_HOUR` since emr-5.10.0, as instances \
                       are billed by the second; remove it";
        findings.preflight(Check::UNSUPPORTED_RELEASE, "spec.scaleDownBehavior", message);
    }
    spec.scale_down_behavior
}

/// Sorted, so that a new order is no edit.
fn applications(spec: &EmrClusterSpec, findings: &mut Findings) -> Value {
    let mut names: Vec<_> = spec.applications.iter().map(|name| name.trim()).collect();
    for (index, name) in names.iter().enumerate().filter(|(_, name)| !made_of(name, 1..=64, "-_."))
    {
        let message =
            format_args!("{} is not an application's name; write one like `Spark`", shown(name));
        findings.invalid(format_args!("spec.applications[{index}]"), message);
    }
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(|name| json!({"Name": name})).collect()
}

/// The property `Tags`. They go in the template, so that the cluster and its instances have them from the start.
fn tags(cluster: ClusterClaim<'_>, findings: &mut Findings) -> Value {
    let ClusterClaim { claim, launches, .. } = cluster;
    let (field, limit) = ("spec.resourceConfig.tags", claim.snapshot.max_tags);
    let mut tags = claim.tags.clone();
    tags.set(MANAGED_POLICY_TAG, "true");
    claim.snapshot.composite.own_namespace().inspect(|own| tags.set(NAMESPACE_TAG, own));
    // CloudFormation passes the provider's tags on from the Stack. More than `limit` have a finding already.
    let (own, all) = (claim.tags.iter().len(), tags.iter().len());
    if own <= limit && all > limit {
        let most = limit.saturating_sub(all - own);
        let message =
            format_args!("a cluster takes {most} tags, counting the platform's; remove some");
        findings.invalid(field, message);
    }
    // Tags are live, so a new one would reach a cluster that is up, as it would a new launch.
    let up = launches.current().filter(|it| it.is_up());
    let lacks = |tag: &Value| {
        up.is_some_and(|it| {
            !at(it.template.cluster(), "/Tags").as_array().is_some_and(|all| all.contains(tag))
        })
    };
    let is_new = launches.is_editable() && !launches.requested.suspend;
    let write = |(key, value): (&str, &str)| {
        let tag = json!({"Key": key, "Value": value});
        if !key.is_ascii() || !value.is_ascii() {
            let message = format_args!("the tag {} {}", shown(key), ascii::PROBLEM);
            match is_new || lacks(&tag) {
                true => findings.add(Check::NON_ASCII_TEXT, field, message),
                false => findings.add_warning(Check::NON_ASCII_TEXT, field, message),
            }
        }
        tag
    };
    tags.iter().map(write).collect()
}
