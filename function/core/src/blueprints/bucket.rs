//! `compose: Bucket`: a private, encrypted bucket, which alone of all resources may be named.

use super::outcome::fields;
use super::shared::claim::Claim;
use super::shared::restore;
use super::snapshot::BUCKET;
use super::{Blueprint, Outcome, Snapshot};
use crate::api::{ObjectStorageSpec, ObjectStorageStatus, ResourceConfig};
use crate::aws::BucketName;
use crate::checks::{Check, Findings};
use crate::plan::{Bucket, Kind, Node, Plan, Resource};
use crate::settings::List;
use crate::text::present;

pub struct BucketBlueprint;

impl Blueprint for BucketBlueprint {
    fn kind_at(&self, key: &str) -> Option<Kind> {
        (key == BUCKET).then_some(Kind::Bucket)
    }

    fn inherits(&self, _: &str) -> bool {
        true
    }

    fn plan(&self, snapshot: &Snapshot<'_>, findings: &mut Findings) -> Outcome {
        restore::wait_for_all(snapshot, findings);
        let mut outcome = Outcome::default();
        if let Some((settings, spec)) = snapshot.spec::<ObjectStorageSpec>(findings) {
            let claim = Claim::read(snapshot, settings, &spec.resource_config, findings);
            plan(&mut outcome.plan, &claim, &spec.resource_config, findings);
        }
        let ready = snapshot.ready(BUCKET);
        let name = ready.map(|seen| seen.node.aws_name().to_owned());
        if let Some((name, bucket)) = name.as_ref().zip(ready.and_then(|seen| seen.node.bucket())) {
            // Upstream's two provider families spell the first key differently.
            let details = [("bucket-name", name), ("bucketName", name), ("region", &bucket.region)];
            outcome.connection_details = details.map(|(key, value)| (key, value.clone())).into();
        }
        let bucket_arn = ready.and_then(|seen| seen.arn.clone());
        outcome.status = fields(&ObjectStorageStatus { bucket_name: name, bucket_arn });
        outcome
    }
}

fn plan(plan: &mut Plan, claim: &Claim<'_>, config: &ResourceConfig, findings: &mut Findings) {
    let snapshot = claim.snapshot;
    let existing =
        snapshot.observed.get(BUCKET).filter(|seen| seen.may_exist()).map(|seen| &seen.node);
    let asked = match (present(&config.name), &snapshot.composite.external_name) {
        (Some(name), _) => Some(("spec.resourceConfig.name", name)),
        (None, name) => {
            present(name).map(|name| ("metadata.annotations[crossplane.io/external-name]", name))
        }
    };
    let mut external_name = None;
    if let Some((field, name)) = asked {
        // The provider takes over an existing bucket of this name, and later deletes it.
        claim.allowed.require(List::BUCKET_NAMES, field, name, findings);
        match existing.map(Node::aws_name) {
            None => {
                // `NAME-ACCOUNT-REGION-an` may exist in a regional namespace, and is then taken over.
                let has_account =
                    name.split('-').any(|it| it.len() == 12 && it.parse::<u64>().is_ok());
                if name.ends_with("-an") && !has_account {
                    let message = "ends in `-an`, which S3 keeps for the buckets of an account's \
                                   regional namespace; choose another ending";
                    findings.invalid(field, message);
                }
                external_name =
                    findings.parse::<BucketName>(field, name).map(|name| name.to_string())
            }
            Some(old) if old == name => {}
            Some(old) => {
                let message =
                    format_args!("the bucket stays `{old}`; for another, make a new claim");
                findings.add(Check::IGNORED_FIELD, field, message);
            }
        }
    }
    let Some(region) = &claim.region else { return };
    if let Some(old) = existing.and_then(Node::bucket).filter(|old| old.region != region.as_str()) {
        let message =
            format_args!("the bucket stays in {}; for another, make a new claim", old.region);
        findings.add(Check::IGNORED_FIELD, "spec.resourceConfig.region", message);
    }
    let node = claim.node(snapshot.names.base(), Resource::Bucket(Bucket::new(region)));
    plan.want(BUCKET, Kind::Bucket, &[], Some(Node { external_name, ..node }));
}
