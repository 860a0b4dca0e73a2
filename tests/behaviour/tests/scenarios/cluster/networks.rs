//! Subnets and security groups are the platform's to give.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

/// Settings with only defaults and the network lists.
fn networks() -> Value {
    let entry = json!({"namespaces": ["sales"], "subnetIds": ["subnet-0a1b2c3d"], "securityGroupIds": [GROUP]});
    json!({"defaults": {"awsAccountID": ACCOUNT}, "guardrails": {"allow": [entry]}})
}

#[test]
fn a_new_launch_names_its_groups_and_keeps_to_the_lists() {
    assert_eq!(Rig::cluster(json!({})).under(&networks()).launch().findings(), NOTHING);
    let group = |name: &str| json!({"securityGroups": {name: "sg-0000000f"}});
    for (spec, field) in [
        (json!({"subnetIds": ["subnet-0000000f"]}), "spec.subnetIds[0]"),
        (group("primary"), "spec.securityGroups.primary"),
        (group("core"), "spec.securityGroups.core"),
        (group("serviceAccess"), "spec.securityGroups.serviceAccess"),
        (json!({"securityGroups": null}), "spec.securityGroups"),
    ] {
        let mut claim = Rig::prepared().under(&networks());
        assert_eq!(claim.edit(spec).findings(), [format!("Block not-allowed {field}")]);
        assert_eq!(claim.stacks(), NOTHING);
    }
}

#[test]
fn a_cluster_in_emrs_default_groups_goes_on_and_is_not_launched_again() {
    let mut claim = Rig::launched(json!({"securityGroups": null}));
    assert!(claim.settings(networks()).is_ready());
    claim.edit(json!({"launch": 2}));
    assert_eq!(claim.findings(), ["Block not-allowed spec.securityGroups"]);
    assert_eq!(claim.calls(), ["Create cluster-1"]);
}

#[test]
fn no_edit_gets_a_step_onto_a_cluster_that_has_what_is_not_allowed() {
    for (spec, undone, value) in [
        (json!({"roles": {"instanceProfileArn": PROFILE}}), json!({"roles": null}), PROFILE),
        (
            json!({"subnetIds": ["subnet-0000000f"]}),
            json!({"subnetIds": ["subnet-0a1b2c3d"]}),
            "subnet-0000000f",
        ),
        (
            json!({"securityGroups": {"core": "sg-0000000f"}}),
            json!({"securityGroups": {"core": GROUP}}),
            "sg-0000000f",
        ),
    ] {
        let mut claim = Rig::launched_with_allow_list(spec);
        claim.settings(networks()).edit(and(undone, json!({"steps": [{"name": "a"}]})));
        assert_eq!(claim.findings()[0], "Block not-allowed spec.steps[0]", "{value}");
        assert_says(claim.message("Valid"), value);
        assert_eq!(claim.stacks(), ["cluster-1"]);
        assert_eq!(claim.edit(json!({"launch": 2})).stacks(), ["cluster-2", "step-2-a"], "{value}");
    }
}
