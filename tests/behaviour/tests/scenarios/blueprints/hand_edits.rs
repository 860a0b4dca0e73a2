//! What upstream made is kept as it is. What someone has edited since is not.

use function_emr_behaviour::claims::blueprint::Blueprint::{Bucket, Irsa, Job, OldJob, Read};
use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

fn edit(rig: &mut Rig, key: &str, edit: impl Fn(&mut Value)) {
    rig.world
        .edit_by_hand(&Target::Resource(key.into()), |it| edit(&mut it["spec"]["forProvider"]));
    rig.world.provide_all();
    rig.settle_running();
}

#[test]
fn a_document_that_was_widened_is_written_anew() {
    const FOREIGN: &str = "arn:aws:iam::999999999999:root";
    let widenings: [fn(&mut Value); 3] = [
        |all| all.as_array_mut().unwrap().push(json!({"Effect": "Allow", "Action": "*"})),
        |all| all[0]["Action"] = "*".into(),
        |all| all[0]["Principal"]["AWS"] = FOREIGN.into(),
    ];
    for (blueprint, key, field) in [
        (Irsa, "iam-role", "assumeRolePolicyDocument"),
        (Read, "read-policy", "document"),
        (OldJob, "irsa-role-only/iam-role", "assumeRolePolicyDocument"),
        (OldJob, "read-policy/read-policy", "document"),
        (OldJob, "write-policy/write-policy", "document"),
    ] {
        let before = Rig::settled(blueprint, "Contrib");
        for widen in widenings {
            let mut rig = before.clone();
            let mut document: Value = rig.document(key).parse().unwrap();
            widen(&mut document["Statement"]);
            edit(&mut rig, key, |parameters| parameters[field] = document.to_string().into());
            let text = rig.document(key);
            assert!(!text.contains(r#""*""#) && !text.contains(FOREIGN), "{key}: {text}");
        }
    }
}

#[test]
fn an_attachment_that_was_pointed_at_another_policy_is_replaced() {
    for blueprint in [Irsa, Read, Job] {
        let mut rig = Rig::settled(blueprint, "Contrib");
        let before = rig.world.aws.attachments.clone();
        let key =
            rig.world.resources().find(|it| it.kind() == "RolePolicyAttachment").unwrap().key();
        let key = key.to_owned();
        edit(&mut rig, &key, |parameters| parameters["policyArn"] = policy("admin").into());
        assert_eq!(rig.world.aws.attachments, before, "{blueprint:?}");
        assert!(rig.world.composite().is("Ready") && rig.world.resource(&key).is_some());
    }
}

#[test]
fn acls_that_were_turned_on_are_turned_off() {
    for blueprint in [Bucket, Job] {
        let mut rig = Rig::settled(blueprint, FAMILIES[0]);
        edit(&mut rig, "s3-bucket", |parameters| {
            parameters.unset(&["objectOwnership"]);
            parameters["acl"] = "private".into();
        });
        assert_eq!(rig.for_provider("s3-bucket")["objectOwnership"], "BucketOwnerEnforced");
    }
}

#[test]
fn a_nested_role_that_was_moved_to_another_account_is_moved_back() {
    let mut rig = Rig::settled(OldJob, "Contrib");
    let target = Target::Resource("irsa-role-only".into());
    rig.world.edit_by_hand(&target, |it| it["spec"]["awsAccountID"] = "999999999999".into());
    assert!(!rig.settle_running().document("irsa-role-only/iam-role").contains("999999999999"));
}
