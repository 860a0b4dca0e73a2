//! What upstream made is kept as it is. What someone has edited since is not.

use function_emr_preview::{Object, Target};
use serde_json::{Value, json};

use crate::rig::Blueprint::{Bucket, Irsa, Job, OldJob, Read};
use crate::rig::{FAMILIES, Rig, policy};

fn edit(rig: &mut Rig, key: &str, edit: impl Fn(&mut Value)) {
    rig.edit_by_hand(&Target::Resource(key.into()), |it| edit(&mut it["spec"]["forProvider"]));
    rig.provide_all();
    rig.rest();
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
        let before = rig.aws.attachments.clone();
        let key = rig.resources().find(|it| it.kind() == "RolePolicyAttachment").unwrap().key();
        let key = key.to_owned();
        edit(&mut rig, &key, |parameters| parameters["policyArn"] = policy("admin").into());
        assert_eq!(rig.aws.attachments, before, "{blueprint:?}");
        assert!(rig.composite().is("Ready") && rig.resource(&key).is_some());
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
        assert_eq!(rig.parameters("s3-bucket")["objectOwnership"], "BucketOwnerEnforced");
    }
}

#[test]
fn a_nested_role_that_was_moved_to_another_account_is_moved_back() {
    let mut rig = Rig::settled(OldJob, "Contrib");
    let target = Target::Resource("irsa-role-only".into());
    rig.edit_by_hand(&target, |it| it["spec"]["awsAccountID"] = "999999999999".into());
    assert!(!rig.rest().document("irsa-role-only/iam-role").contains("999999999999"));
}
