//! What we know of each kind that another step may desire.
//!
//! # Updating the table
//!
//! `kinds.txt` covers provider-aws 0.58.0 and provider-upjet-aws 2.6.0. A *shape* is a way in which
//! a kind keeps its tags, and `tag_fields.rs` defines each. To add a provider's release, run this
//! on its CRDs, and rebuild:
//!
//! ```sh
//! make xtask
//! dist/xtask tag-table function/core/src/guardrails/kinds.txt PATH/TO/package/crds
//! ```
//!
//! The command adds new kinds. It names what a schema cannot settle, leaves that to you, and exits
//! with 1. One such case is a known kind whose shape has changed, since the supported release would
//! refuse the new shape. Another is EC2's `tagSpecifications`, whose shape is `specifications:`
//! followed by EC2's name for the resource type.

use super::tag_fields::TagField;
use crate::text::api_group;

/// One line for each provider family, service and way of keeping tags, followed by its kinds.
const TABLE: &str = include_str!("kinds.txt");

/// What the guardrails can do for a kind.
#[derive(Clone, Debug, Default)]
pub struct KindInfo {
    /// Where it keeps its tags.
    pub tags: Vec<TagField>,
    /// Where it keeps the tags of what is made with it or from it, such as an instance's volumes.
    pub part_tags: Vec<TagField>,
    /// Whether it takes a permissions boundary.
    pub has_boundary: bool,
    /// Why the guardrails may not reach all that it makes.
    pub blind_spot: Option<&'static str>,
}

impl KindInfo {
    pub fn of(api_version: &str, kind: &str) -> Self {
        let group = api_group(api_version);
        let (service, family) = match group.split_once('.') {
            Some((service, "aws.crossplane.io")) => (service, "contrib"),
            Some((service, "aws.upbound.io" | "aws.m.upbound.io")) => (service, "upjet"),
            // provider-emr's JobRun keeps its tags as provider-aws's does.
            Some(("containers", "emr.crossplane.io" | "emr.m.crossplane.io"))
                if kind == "JobRun" =>
            {
                ("emrcontainers", "contrib")
            }
            Some(("containers", "emr.crossplane.io" | "emr.m.crossplane.io"))
                if kind == "ClusterWatch" =>
            {
                return Self::default();
            }
            _ if is_inert(group, kind) => return Self::default(),
            _ => return Self::blind("may make roles or other resources out of this step's sight"),
        };
        let start = format!("{family} {service} ");
        let shapes = TABLE.lines().find_map(|line| {
            let mut words = line.strip_prefix(&start)?.split(' ');
            words.next().filter(|_| words.any(|known| known == kind))
        });
        let Some(shapes) = shapes else {
            return Self::blind(
                "is not in this release's table of tag fields, so it is left alone",
            );
        };
        Self {
            tags: shapes.split(',').filter_map(TagField::named).collect(),
            part_tags: part_shapes(family, service, kind)
                .split(',')
                .filter_map(TagField::named)
                .collect(),
            has_boundary: service == "iam" && matches!(kind, "Role" | "User"),
            blind_spot: (service == "cloudformation")
                .then_some("holds a template, which may make roles without the boundary"),
        }
    }

    fn blind(why: &'static str) -> Self {
        Self { blind_spot: Some(why), ..Self::default() }
    }
}

/// No CRD says that these fields hold tags, so they are not in the table.
fn part_shapes(family: &str, service: &str, kind: &str) -> &'static str {
    match (family, service, kind) {
        ("contrib", "ec2", "Instance") => "specifications:volume",
        ("contrib", "ec2", "LaunchTemplate" | "LaunchTemplateVersion") => {
            "template-data:instance,template-data:volume"
        }
        ("upjet", "ec2", "Instance" | "SpotInstanceRequest") => "map:volumeTags",
        ("upjet", "ec2", "LaunchTemplate") => {
            "map-specifications:instance,map-specifications:volume"
        }
        _ => "none",
    }
}

/// Kubernetes' and Crossplane's own kinds, which make nothing in AWS.
fn is_inert(group: &str, kind: &str) -> bool {
    !group.contains('.')
        || group.ends_with(".k8s.io")
        || matches!(group, "apiextensions.crossplane.io" | "protection.crossplane.io")
        || kind.ends_with("ProviderConfig")
}
