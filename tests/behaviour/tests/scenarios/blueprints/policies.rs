//! `compose: S3ReadPolicy` and `compose: S3WritePolicy`.

use std::collections::BTreeSet;

use function_emr_behaviour::claims::blueprint::Blueprint::{Read, Write};
use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

const BOTH: [(Blueprint, &str); 2] = [(Read, "read-policy"), (Write, "write-policy")];

fn all(rig: &Rig, key: &str, field: &str) -> BTreeSet<String> {
    let statements = rig.statements(key);
    let texts = statements.list(&[]).iter().flat_map(|statement| statement.list(&[field]));
    texts.map(|text| text.text(&[]).to_owned()).collect()
}

#[test]
fn the_policy_comes_before_its_attachment_and_its_arn_is_published() {
    for family in FAMILIES {
        for (blueprint, key) in BOTH {
            let mut rig = Rig::blueprint(blueprint, family);
            assert_eq!(rig.waves(), [key, "policy-attachment"]);
            let pair = (ROLE.to_owned(), rig.settle_running().status_text("policyArn").to_owned());
            assert!(
                rig.world.aws.policies.contains_key(&pair.1) && rig.world.composite().is("Ready")
            );
            assert_eq!(rig.world.aws.attachments, [pair].into());
        }
    }
}

#[test]
fn writing_can_abort_an_upload_but_not_open_or_expire_objects() {
    for family in FAMILIES {
        let actions = all(&Rig::settled(Write, family), "write-policy", "Action");
        let expected = [
            "s3:AbortMultipartUpload",
            "s3:DeleteObject",
            "s3:ListBucketMultipartUploads",
            "s3:ListMultipartUploadParts",
            "s3:PutObject",
        ];
        assert_eq!(actions, expected.map(str::to_owned).into());
    }
}

#[test]
fn reading_changes_nothing() {
    for family in FAMILIES {
        let actions = all(&Rig::settled(Read, family), "read-policy", "Action");
        assert!(actions.contains("s3:GetObject") && actions.contains("s3:ListBucket"));
        assert!(actions.iter().all(|it| it.starts_with("s3:Get") || it.starts_with("s3:List")));
    }
}

#[test]
fn a_folder_does_not_reach_its_neighbours_and_the_partition_is_the_regions() {
    for (blueprint, key) in BOTH {
        let mut rig = Rig::blueprint(blueprint, "Contrib");
        let config = json!({"region": "cn-north-1"});
        rig.patch(json!({"resourceArn": "arn:aws-cn:s3:::lake/orders", "resourceConfig": config}));
        rig.reconcile();
        let resources = all(&rig, key, "Resource");
        assert!(resources.contains("arn:aws-cn:s3:::lake/orders/*"), "{resources:?}");
        for resource in &resources {
            let rest = resource.strip_prefix("arn:aws-cn:s3:::lake").unwrap();
            assert!(
                ["", "/orders", "/orders/*", "/orders_$folder$", "/orders_${$}folder${$}"]
                    .contains(&rest),
                "{resource}"
            );
        }
    }
}

#[test]
fn a_blank_or_wild_resource_is_refused() {
    for arn in ["", "*", "arn:aws:s3:::", "arn:aws:s3:::*", "arn:aws:s3:::sales-*", "s3://sales"] {
        let mut rig = Rig::blueprint(Read, "Contrib");
        rig.patch(json!({"resourceArn": arn})).assert_refused("invalid-field", "spec.resourceArn");
    }
}

#[test]
fn another_role_or_none_detaches_the_first() {
    for family in FAMILIES {
        let mut rig = Rig::blueprint(Read, family);
        rig.patch(json!({"resourceConfig": {"deletionPolicy": "Orphan"}})).settle_running();
        rig.world.aws.roles.insert("audit".into(), json!({}).into());
        rig.patch(json!({"roleName": "audit"})).settle_running();
        assert_eq!(rig.world.aws.attachments.iter().map(|it| &it.0).collect::<Vec<_>>(), ["audit"]);

        rig.patch(json!({"roleName": null})).settle_running();
        assert!(rig.world.aws.attachments.is_empty() && rig.world.composite().is("Ready"));
    }
}

#[test]
fn another_resource_replaces_the_first_in_the_same_policy() {
    for family in FAMILIES {
        for (blueprint, key) in BOTH {
            let mut rig = Rig::settled(blueprint, family);
            let before = rig.identities();
            rig.patch(json!({"resourceArn": "arn:aws:s3:::sales-archive"})).reconcile();
            assert!(!rig.world.composite().is("Ready"), "AWS does not have the change yet");
            assert!(
                all(rig.settle_running(), key, "Resource")
                    .iter()
                    .all(|it| it.contains("sales-archive"))
            );
            assert_eq!((rig.identities(), rig.world.composite().is("Ready")), (before, true));
        }
    }
}

#[test]
fn a_policy_for_a_folder_is_narrowed_and_widened_with_its_resource() {
    let mut rig = Rig::settled(Read, "Contrib");
    for arn in ["arn:aws:s3:::sales-data/eu", "arn:aws:s3:::sales-data"] {
        let mut new = Rig::blueprint(Read, "Contrib");
        let edit = json!({"resourceArn": arn});
        let expected = new.patch(edit.clone()).settle_running().document("read-policy");
        assert_eq!(rig.patch(edit).settle_running().document("read-policy"), expected);
    }
}

#[test]
fn switching_between_the_two_compositions_stops_before_it_deletes() {
    let reading = Rig::settled(Read, "Contrib");
    let objects: Vec<_> =
        [Write.composite()].into_iter().chain(reading.world.resources().cloned()).collect();
    let reconciled = Rig::on_family(&objects, "Contrib").reconcile();
    assert!(
        reconciled.outcome.fatal.unwrap().contains("key-clash") && reconciled.writes.is_empty()
    );
}

/// The prefixes by which the policy under `key` may list.
fn prefixes(rig: &Rig, key: &str) -> Vec<String> {
    let statements = rig.statements(key);
    let lists =
        statements.list(&[]).iter().map(|it| it.list(&["Condition", "StringLike", "s3:prefix"]));
    lists.flatten().map(|prefix| prefix.text(&[]).to_owned()).collect()
}

#[test]
fn a_policy_of_ours_for_a_folder_follows_the_rule_for_listings_in_place() {
    let exactly = |list_siblings| {
        let any = ["*"];
        json!({"allow": [{"namespaces": any, "mode": "ReadWrite", "s3": ["s3://lake/orders/"], "listSiblings": list_siblings}]})
    };
    let lists_uploads =
        |rig: &Rig| rig.document("write-policy").contains("ListBucketMultipartUploads");
    let [mut read, mut write] = [Read, Write].map(|blueprint| Rig::blueprint(blueprint, "Contrib"));
    for rig in [&mut read, &mut write] {
        rig.set_guardrails(exactly(false))
            .patch(json!({"resourceArn": "arn:aws:s3:::lake/orders"}))
            .settle_running();
    }
    assert_eq!(prefixes(&read, "read-policy"), ["orders/*"]);
    assert_says_only(&read, "unusable-folder");
    assert_eq!((lists_uploads(&write), write.problems().len()), (false, 0));

    for rig in [&mut read, &mut write] {
        assert_eq!(rig.set_guardrails(exactly(true)).settle_running().problems(), [""; 0]);
    }
    assert_eq!(prefixes(&read, "read-policy"), ["orders", "orders/*", "orders_$folder$"]);
    assert!(lists_uploads(&write));
}

#[test]
fn a_folder_with_a_very_long_name_never_overfills_its_policy() {
    let mut rig = Rig::blueprint(Read, "Contrib");
    rig.patch(json!({"resourceArn": format!("arn:aws:s3:::lake/{}", "x".repeat(1000))}))
        .settle_running();
    assert!(rig.document("read-policy").len() <= 6144);
    assert_says_only(&rig, "policies-full");
}

#[track_caller]
fn assert_says_only(rig: &Rig, check: &str) {
    assert_eq!(rig.problems(), [format!("{check} spec.resourceArn")]);
}
