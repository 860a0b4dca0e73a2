//! `compose: IRSA` and `compose: IRSARoleOnly`.

use function_emr_behaviour::claims::blueprint::Blueprint::{Irsa, RoleOnly};
use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

#[test]
fn the_service_account_comes_last_and_names_the_role() {
    for family in FAMILIES {
        let mut rig = Rig::blueprint(Irsa, family);
        let waves = rig.waves();
        assert!(
            matches!(&waves[..], [role, attachment, account] if role == "iam-role"
            && attachment.contains("attachment")
            && account == "service-account"),
            "{waves:?}"
        );

        let name = rig.settle_running().world.resource("iam-role").unwrap().name().to_owned();
        let arn = format!("arn:aws:iam::{ACCOUNT}:role/{name}");
        assert_eq!((rig.status_text("roleName"), rig.status_text("roleArn")), (&*name, &*arn));
        let account = &rig.for_provider("service-account")["manifest"];
        assert_eq!((account.kind(), account.name()), ("ServiceAccount", "etl"));
        assert_eq!(account["metadata"]["namespace"], "sales");
        assert_eq!(account.annotation("eks.amazonaws.com/role-arn"), arn);
        assert!(rig.world.composite().is("Ready"));
    }
}

#[test]
fn the_role_trusts_one_service_account_however_the_issuer_is_written() {
    let provider = format!("arn:aws:iam::{ACCOUNT}:oidc-provider/{ISSUER}");
    let expected = json!([{
        "Effect": "Allow",
        "Action": "sts:AssumeRoleWithWebIdentity",
        "Principal": {"Federated": provider},
        "Condition": {"StringEquals": {
            format!("{ISSUER}:aud"): "sts.amazonaws.com",
            format!("{ISSUER}:sub"): "system:serviceaccount:sales:etl",
        }},
    }]);
    for family in FAMILIES {
        for issuer in [ISSUER, &format!("https://{ISSUER}"), &provider] {
            let mut rig = Rig::blueprint(Irsa, family);
            assert_eq!(
                rig.patch(json!({"eksOIDC": issuer})).settle_running().statements("iam-role"),
                expected
            );
        }
    }
}

#[test]
fn the_trust_names_the_regions_partition() {
    let mut rig = Rig::blueprint(RoleOnly, "Contrib");
    rig.patch(json!({"resourceConfig": {"region": "us-gov-west-1"}})).reconcile();
    assert!(rig.document("iam-role").contains("\"arn:aws-us-gov:iam::"));
}

#[test]
fn text_that_would_widen_the_trust_is_refused() {
    for (blueprint, field, text) in [
        (Irsa, "serviceAccountName", "etl*"),
        (RoleOnly, "serviceAccountName", "e*l"),
        (RoleOnly, "serviceAccountName", "et?"),
        (RoleOnly, "serviceAccountName", "${aws:userid}"),
        (Irsa, "serviceAccountName", " "),
        (Irsa, "eksOIDC", r#"oidc.eks/id/1","AWS":"*"#),
        (Irsa, "awsAccountID", "*"),
    ] {
        let mut rig = Rig::blueprint(blueprint, "Contrib");
        rig.patch(json!({field: text})).assert_refused("invalid-field", &format!("spec.{field}"));
    }
}

#[test]
fn a_role_alone_takes_a_trailing_star_and_attaches_nothing() {
    for family in FAMILIES {
        let mut rig = Rig::blueprint(RoleOnly, family);
        rig.patch(json!({"serviceAccountName": "spark-*", "policyArns": [policy("a")]}));
        assert_eq!(rig.waves(), ["iam-role"]);
        let like = &rig.statements("iam-role")[0]["Condition"]["StringLike"];
        assert_eq!(*like, json!({format!("{ISSUER}:sub"): "system:serviceaccount:sales:spark-*"}));
        assert_eq!(rig.problems(), ["ignored-field spec.policyArns"]);
    }
}

#[test]
fn any_number_of_policies_is_attached_and_none_leaves_an_empty_attachment() {
    for family in FAMILIES {
        for names in [&[][..], &["a"], &["a", "b", "c"]] {
            let arns: Vec<_> = names.iter().map(|name| policy(name)).collect();
            let mut rig = Rig::blueprint(Irsa, family);
            rig.patch(json!({"policyArns": arns})).settle_running();
            assert_eq!(
                (rig.attached(), rig.world.resources().count()),
                (names.into(), names.len() + 2)
            );
        }
    }
}

#[test]
fn a_policy_that_is_taken_out_is_detached_even_under_orphan() {
    for family in FAMILIES {
        let mut rig = Rig::blueprint(Irsa, family);
        rig.patch(json!({"resourceConfig": {"deletionPolicy": "Orphan"}})).settle_running();
        rig.patch(json!({"policyArns": [policy("b")]})).settle_running();
        assert_eq!(rig.attached(), ["b"]);
    }
}

#[test]
fn upstreams_attachments_keep_their_keys_while_their_policies_are_wanted() {
    let attachment = |key, arn| {
        upstream("RolePolicyAttachment", key, key, json!({"roleName": "old", "policyArn": arn}))
    };
    for family in FAMILIES {
        let objects = [
            Irsa.composite(),
            upstream("Role", "iam-role", "old", json!({"assumeRolePolicyDocument": "{}"})),
            attachment("policy-attachment-1", policy("a")),
            attachment("policy-attachment-2", policy("b")),
        ];
        let mut rig = Rig::on_family(&objects, family);
        rig.patch(json!({"policyArns": [policy("b"), policy("a")]})).settle_running();
        assert_eq!(rig.for_provider("policy-attachment-1")["policyArn"], policy("a"));
        assert_eq!((rig.disruptive_calls(), rig.status_text("roleName")), (vec![], "old"));

        rig.patch(json!({"policyArns": [policy("c"), policy("b")]})).settle_running();
        assert_eq!(rig.attached(), ["b", "c"]);
        assert_eq!(rig.for_provider("policy-attachment-2")["policyArn"], policy("b"));
    }
}

#[test]
fn upstreams_empty_second_attachment_does_not_keep_the_claim_unready() {
    let mut empty = upstream(
        "RolePolicyAttachment",
        "policy-attachment-2",
        "empty",
        json!({"roleName": "old"}),
    );
    empty.unset(&["status"]);
    let role = upstream("Role", "iam-role", "old", json!({"assumeRolePolicyDocument": "{}"}));
    let mut rig = Rig::on_family(&[Irsa.composite(), role, empty], "Contrib");
    assert!(rig.settle_running().world.resource("policy-attachment-2").is_none());
    assert!(rig.world.composite().is("Ready"));
}

#[test]
fn another_service_account_replaces_the_first_in_the_trust_and_the_cluster() {
    for family in FAMILIES {
        let mut rig = Rig::settled(Irsa, family);
        rig.patch(json!({"serviceAccountName": "loader"})).settle_running();
        assert!(rig.document("iam-role").contains("sales:loader\""));
        assert!(!rig.document("iam-role").contains("sales:etl"));
        assert_eq!(rig.for_provider("service-account")["manifest"].name(), "loader");
        assert_eq!(rig.world.resources().count(), 3);
    }
}

#[test]
fn a_policy_that_upstream_attached_twice_stays_attached() {
    let attachment = |key| {
        upstream(
            "RolePolicyAttachment",
            key,
            key,
            json!({"roleName": "old", "policyArn": policy("a")}),
        )
    };
    let role = upstream("Role", "iam-role", "old", json!({"assumeRolePolicyDocument": "{}"}));
    let twice = ["policy-attachment-1", "policy-attachment-2"].map(attachment);
    let mut rig = Rig::on_family(&[[Irsa.composite(), role], twice].concat(), "Contrib");
    rig.patch(json!({"policyArns": [policy("a"), policy("a")]})).settle_running();
    assert_eq!((rig.attached(), rig.disruptive_calls()), (vec!["a"], vec![]));
}

#[test]
fn under_the_role_only_composition_a_policy_that_is_no_longer_listed_is_detached() {
    let mut exact = Rig::settled(Irsa, "Contrib");
    exact.patch(json!({"policyArns": [policy("a"), policy("b")]})).settle_running();
    let mut composite = exact.world.composite().clone();
    composite["spec"]["compositionRef"] = RoleOnly.composite()["spec"]["compositionRef"].take();
    let objects: Vec<_> = [composite].into_iter().chain(exact.world.resources().cloned()).collect();

    let mut rig = Rig::on_family(&objects, "Contrib");
    assert_eq!(rig.settle_running().attached(), ["a", "b"]);
    assert_eq!(rig.problems(), ["ignored-field spec.policyArns"]);
    assert_eq!(
        rig.patch(json!({"policyArns": [policy("b"), policy("c")]})).settle_running().attached(),
        ["b"]
    );
    assert_eq!(rig.patch(json!({"policyArns": []})).settle_running().attached(), [""; 0]);
    assert!(rig.problems().is_empty() && rig.world.resource("service-account").is_some());
}

#[test]
fn a_long_list_of_policies_is_refused_before_it_is_read() {
    let arns = Vec::from_iter((0..3000).map(|number| policy(&number.to_string())));
    let mut rig = Rig::blueprint(Irsa, "Contrib");
    rig.patch(json!({"policyArns": arns})).assert_refused("has 3000 entries", "spec.policyArns");
}

#[test]
fn a_restore_that_keeps_the_status_waits_for_the_role() {
    let mut rig = Rig::settled(Irsa, "Contrib");
    let (before, mut backup) = (rig.identities(), rig.world.back_up_with_status());
    rig.world.restore_composite(&backup);
    rig.assert_refused("restore-incomplete", "spec.resourceRefs");
    backup.keys().iter().for_each(|key| rig.world.restore_resource(&mut backup, key));
    assert_eq!(rig.settle_running().identities(), before);
}
