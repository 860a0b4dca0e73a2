//! What holds for each of the five blueprints beside a job, on each provider.

use function_emr_behaviour::claims::blueprint::Blueprint::{
    Bucket, Irsa, Job, Read, RoleOnly, Write,
};
use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

fn each() -> impl Iterator<Item = (Blueprint, &'static str)> {
    STANDALONE.into_iter().flat_map(|blueprint| FAMILIES.map(|family| (blueprint, family)))
}

#[test]
fn the_setting_chooses_the_provider_of_all_but_the_job() {
    for (blueprint, family) in each().chain(FAMILIES.map(|family| (Job, family))) {
        for resource in Rig::settled(blueprint, family).world.resources() {
            let is_upjet = family == "Upjet" && !["JobRun", "Object"].contains(&resource.kind());
            assert_eq!(resource.group().ends_with(".upbound.io"), is_upjet, "{resource}");
        }
    }
}

#[test]
fn the_provider_of_what_exists_wins_over_the_setting() {
    for (blueprint, family) in each().chain(FAMILIES.map(|family| (Job, family))) {
        let mut rig = Rig::settled(blueprint, family);
        rig.base_settings["providers"]["aws"] =
            FAMILIES.into_iter().find(|other| *other != family).unwrap().into();
        assert!(
            rig.set_guardrails(json!({})).reconcile().is_quiet(),
            "{blueprint:?} from {family}"
        );
    }
}

#[test]
fn tags_and_the_boundary_are_there_from_the_first_reconcile() {
    for (blueprint, family) in each() {
        let mut rig = Rig::blueprint(blueprint, family);
        let own = json!([{"key": "team", "value": "sales"}, {"key": "Owner", "value": "me"}]);
        rig.patch(json!({"resourceConfig": {"tags": own}}));
        rig.set_guardrails(json!({
            "permissionsBoundaryArn": BOUNDARY, "rolePath": "/data/", "tags": {"Owner": "platform"},
        }));
        let (_, first) = rig.reconcile().outcome.resources.pop_first().unwrap();
        let parameters = &first["spec"]["forProvider"];
        assert_eq!(tags(parameters), json!({"Owner": "platform", "team": "sales"}), "{first}");
        if first.kind() == "Role" {
            assert_eq!(
                (&parameters["permissionsBoundary"], &parameters["path"]),
                (&json!(BOUNDARY), &json!("/data/"))
            );
        }
    }
}

#[test]
fn a_missing_tag_and_another_boundary_are_refused() {
    for (blueprint, family) in each() {
        let mut rig = Rig::blueprint(blueprint, family);
        rig.set_guardrails(json!({"requiredTags": [{"key": "CostCenter"}]}));
        rig.assert_refused("required-tag", "spec.resourceConfig.tags");
    }
    for blueprint in [Irsa, RoleOnly] {
        let mut rig = Rig::blueprint(blueprint, "Upjet");
        rig.set_guardrails(json!({"permissionsBoundaryArn": BOUNDARY}));
        rig.patch(json!({"permissionsBoundaryArn": policy("wide")}));
        rig.assert_refused("boundary", "spec.permissionsBoundaryArn");
    }
}

#[test]
fn allow_covers_every_way_in() {
    let allow = json!({"allow": [{
        "namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://sales-*"], "policyArns": [policy("a")],
        "bucketNames": ["sales-*"], "awsAccountIDs": [ACCOUNT], "eksOIDCs": [ISSUER],
    }]});
    for (blueprint, family) in each() {
        let mut rig = Rig::blueprint(blueprint, family);
        assert!(
            rig.set_guardrails(allow.clone()).settle_running().world.composite().is("Ready"),
            "{:?}",
            rig.problems()
        );
    }
    let payroll = json!({"resourceArn": "arn:aws:s3:::hr-payroll"});
    for (blueprint, edit, field) in [
        (Irsa, json!({"policyArns": [policy("a"), policy("admin")]}), "spec.policyArns[1]"),
        (RoleOnly, json!({"awsAccountID": "999988887777"}), "spec.awsAccountID"),
        (RoleOnly, json!({"eksOIDC": format!("{ISSUER}0")}), "spec.eksOIDC"),
        (Read, payroll.clone(), "spec.resourceArn"),
        (Write, payroll, "spec.resourceArn"),
        (Bucket, json!({"resourceConfig": {"name": "hr-payroll"}}), "spec.resourceConfig.name"),
        (Bucket, json!({"resourceConfig": {"providerConfigName": "hr"}}), "providerConfigName"),
    ] {
        let mut rig = Rig::blueprint(blueprint, "Contrib");
        rig.set_guardrails(allow.clone()).patch(edit).assert_refused("not-allowed", field);
    }
    let mut annotated = Bucket.composite();
    annotated.annotate("crossplane.io/external-name", "hr-payroll");
    Rig::on_family(&[annotated], "Upjet")
        .set_guardrails(allow)
        .assert_refused("not-allowed", "external-name");
}

/// A policy's composite that a composite of this group and kind owns.
fn owned(group: &str, kind: &str, controller: bool) -> Value {
    let mut composite = Read.composite();
    composite["metadata"]["ownerReferences"] = json!([{
        "apiVersion": format!("{group}/v1alpha1"), "kind": kind, "name": "job", "controller": controller,
    }]);
    composite
}

#[test]
fn only_a_composite_that_our_job_controls_skips_allow() {
    for (composite, skips) in [
        (owned("awsblueprints.io", "XEMRContainer", true), true),
        (owned("awsblueprints.io", "XEMRContainer", false), false),
        (owned("awsblueprints.io", "XApp", true), false),
        (owned("example.org", "XEMRContainer", true), false),
    ] {
        let mut rig = Rig::on_family(std::slice::from_ref(&composite), "Contrib");
        rig.set_guardrails(json!({"allow": [{"namespaces": ["sales"]}]}));
        assert_eq!(rig.reconcile().outcome.fatal.is_none(), skips, "{composite}");
    }
}

#[test]
fn a_jobs_composite_that_a_claim_has_bound_is_held_even_if_all_is_allowed() {
    let mut composite = owned("awsblueprints.io", "XEMRContainer", true);
    composite["spec"]["claimRef"] = json!({"name": "mine", "namespace": "hr"});
    Rig::on_family(&[composite], "Contrib").assert_refused("not-allowed", "spec.claimRef");
}

#[test]
fn no_blueprint_but_the_bucket_takes_a_name() {
    for (blueprint, family) in each().filter(|(blueprint, _)| *blueprint != Bucket) {
        let mut composite = blueprint.composite();
        composite.annotate("crossplane.io/external-name", "admin");
        let mut rig = Rig::on_family(&[composite], family);
        rig.patch(json!({"resourceConfig": {"name": "admin"}})).settle_running();
        assert!(rig.world.resources().all(|it| !it.to_string().contains("admin")));
        assert!(rig.problems().contains(&"ignored-field spec.resourceConfig.name".into()));
    }
}

#[test]
fn a_restored_composite_waits_for_its_resources_and_makes_no_others() {
    for (blueprint, family) in each() {
        for backwards in [false, true] {
            let mut rig = Rig::settled(blueprint, family);
            let before = (rig.identities(), rig.world.composite()["status"].clone());
            let mut backup = rig.world.back_up();
            rig.world.restore_composite(&backup);
            rig.world.aws.calls.clear();
            assert!(rig.reconcile().outcome.fatal.unwrap().contains("restore-incomplete"));

            let mut keys = backup.keys();
            if backwards {
                keys.reverse();
            }
            for key in keys {
                rig.world.restore_resource(&mut backup, &key);
                rig.settle_running();
            }
            let context = format!("{blueprint:?} on {family}, backwards: {backwards}");
            assert_eq!((rig.identities(), rig.disruptive_calls()), (before.0, vec![]), "{context}");
            for field in ["roleArn", "policyArn", "bucketName"] {
                assert_eq!(rig.status_text(field), before.1.text(&[field]), "{context}");
            }
            assert!(rig.world.composite().is("Ready"), "{context}");
        }
    }
}

#[test]
fn a_composite_without_a_claim_is_not_offered_an_entry_for_every_team() {
    let mut composite = Write.composite();
    composite.unset(&["metadata", "labels"]);
    let mut rig = Rig::on_family(&[composite], "Contrib");
    let fatal = rig.set_guardrails(json!({"allow": []})).reconcile().outcome.fatal.unwrap();
    assert!(fatal.contains("`crossplane.io/claim-namespace: TEAM`") && !fatal.contains(r#"["*"]"#));
}
