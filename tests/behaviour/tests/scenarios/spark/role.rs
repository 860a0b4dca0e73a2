//! `compose: SparkRole`.

use function_emr_behaviour::claims::blueprint::FAMILIES;

use super::*;

#[test]
fn it_is_a_role_and_its_policy_under_a_name_that_is_known_beforehand() {
    for family in FAMILIES {
        let mut role = Rig::spark_role(json!({}));
        role.configure(json!({"providers": {"aws": family}}));
        assert_eq!(role.waves(), ["policy role", "attachment-policy"]);
        assert_eq!(Vec::from_iter(role.settle().world.aws.roles.keys()), ["prod_sales_shared"]);
        let status = ["roleArn", "roleName", "virtualClusterId"].map(|it| role.status_text(it));
        assert_eq!(status, [SHARED_ROLE, "prod_sales_shared", "vc1"]);
        assert_eq!((role.is_ready(), role.findings()), (true, vec![]));
        assert_eq!(role.status().get("monitoringConfiguration"), None);
    }
}

#[test]
fn it_trusts_what_a_jobs_own_role_would_under_that_name() {
    let mut role = Rig::spark_role(json!({}));
    // The name in base 36, as EMR's service accounts have it.
    let account = format!(
        "system:serviceaccount:sales:emr-containers-sa-*-*-{ACCOUNT}-1bc85plspcdq128ya41itsx663o\""
    );
    assert_says(role.settle().document("role"), &account);
}

#[test]
fn it_needs_no_virtual_cluster_and_no_access() {
    let mut role = Rig::spark_role(json!({"access": null}));
    role.world.set_others([]);
    assert_eq!((role.settle().is_ready(), role.status().get("virtualClusterId")), (true, None));
    assert_eq!(role.granted_arns("s3:GetObject"), NOTHING);
}

#[test]
fn its_log_settings_are_its_own_or_the_platforms_and_are_granted() {
    for (logs, uri) in [
        (json!(null), "s3://acme-logs/sales/"),
        (json!({"s3": "s3://sales-logs/"}), "s3://sales-logs/"),
    ] {
        let mut role = Rig::spark_role(json!({"logs": logs}));
        let shown = &role.configure(default_logs()).settle().status()["monitoringConfiguration"];
        assert_eq!(*shown, json!({"s3MonitoringConfiguration": {"logUri": uri}}));
        assert_eq!(
            role.granted_arns("s3:PutObject"),
            [uri.replace("s3://", "arn:aws:s3:::") + "*"]
        );
    }
}

#[test]
fn its_applied_generation_follows_an_edit_only_once_aws_has_it() {
    let is_applied = |role: &Rig| {
        role.status()["appliedGeneration"] == role.world.composite()["metadata"]["generation"]
    };
    let mut role = Rig::spark_role(json!({}));
    assert!(is_applied(role.settle()));
    role.refuse("policy", "AccessDenied").edit(json!({"access": {"read": ["s3://sales-new/"]}}));
    assert!(!is_applied(&role));
    assert!(is_applied(role.stop_refusing()));
}

#[test]
fn an_existing_role_keeps_its_name() {
    for prefix in [json!("next"), json!(null)] {
        let mut role = Rig::spark_role(json!({}));
        let before = role.settle().specs();
        role.configure(json!({"defaults": {"rolePrefix": prefix}})).settle();
        assert_eq!((role.status_text("roleArn"), role.specs()), (SHARED_ROLE, before));
        assert_eq!(
            role.resource("role").annotation("crossplane.io/external-name"),
            "prod_sales_shared"
        );
    }
}

#[test]
fn it_is_held_to_the_allow_list_and_loses_what_that_takes_back() {
    let mut role = Rig::spark_role(json!({"access": {"read": ["s3://hr-jobs/"]}}));
    assert_eq!(refusals(&mut role), ["not-allowed spec.access.read[0]"]);
    role.edit(json!({"access": {"read": ["s3://sales-jobs/", "s3://sales-orders/"]}}));
    role.configure(allowing(json!({"s3": ["s3://sales-jobs"]}))).settle();
    assert_eq!(role.granted_arns("s3:GetObject"), ["arn:aws:s3:::sales-jobs/*"]);
}
