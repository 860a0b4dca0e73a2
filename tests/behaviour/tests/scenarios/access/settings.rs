//! The boundary, path and tags on a job's own resources, and what happens as the settings change.

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

fn guardrails() -> Value {
    json!({"permissionsBoundaryArn": BOUNDARY, "rolePath": "/data/", "tags": {"ManagedBy": "platform"}})
}

#[test]
fn every_create_call_has_the_boundary_the_path_and_the_tags() {
    let own = json!([{"key": "Team", "value": "sales"}, {"key": "managedby", "value": "me"}]);
    let rig = Rig::governed_settled(&json!({"resourceConfig": {"tags": own}}), &guardrails());
    let first = |action| rig.world.aws.accepted(action).next().unwrap().object.at(FOR_PROVIDER);
    for action in ["CreateBucket", "CreatePolicy", "CreateRole", "StartJobRun"] {
        assert_eq!(
            tags(first(action)),
            json!({"ManagedBy": "platform", "Team": "sales"}),
            "{action}"
        );
    }
    let role = first("CreateRole");
    assert_eq!([&role["permissionsBoundary"], &role["path"]], [BOUNDARY, "/data/"]);
    assert!(first("StartJobRun").text(&["executionRoleArn"]).contains(":role/data/report-"));
}

#[test]
fn a_claims_own_boundary_counts_where_the_platform_has_none() {
    for (own, guardrails, expected) in [
        (POLICY, json!({}), json!(POLICY)),
        (" ", json!({}), Value::Null),
        (" ", guardrails(), json!(BOUNDARY)),
        (BOUNDARY, guardrails(), json!(BOUNDARY)),
    ] {
        let rig = Rig::governed_settled(&json!({"permissionsBoundaryArn": own}), &guardrails);
        assert_eq!(rig.for_provider("role")["permissionsBoundary"], expected, "{own:?}");
    }
}

#[test]
fn new_rules_reach_a_held_claim_and_leave_its_run_and_its_roles_path() {
    let mut rig = Rig::governed_running(&json!({}), &json!({}));
    let run = rig.for_provider("job-run").clone();
    let mut stricter = guardrails();
    stricter.set(&["requiredTags"], json!([{"key": "CostCenter"}]));
    rig.set_guardrails(&stricter);
    rig.settle();

    assert_eq!(rig.explained_checks(), ["required-tag spec.resourceConfig.tags"]);
    let role = rig.for_provider("role");
    assert_eq!([&role["permissionsBoundary"], &role["path"]], [BOUNDARY, "/"]);
    for key in ["role", "policy", "s3-bucket"] {
        assert_eq!(tags(rig.for_provider(key)), json!({"ManagedBy": "platform"}), "{key}");
    }
    assert_eq!(rig.for_provider("job-run"), &run);
    rig.complete_jobs();
    assert_eq!(rig.phase(), "Succeeded");
}

#[test]
fn the_tags_that_a_provider_adds_are_not_fought() {
    let mut rig = Rig::governed_running(&json!({}), &guardrails());
    rig.pipeline.alter_observed = Some(|object| {
        if let Some(Value::Array(tags)) = object.pointer_mut("/spec/forProvider/tags") {
            tags.push(json!({"key": "crossplane-kind", "value": "theirs"}));
            tags.push(json!({"key": "ByHand", "value": "yes"}));
        }
    });
    let desired = rig.reconcile().outcome.resources;
    for key in ["role", "policy"] {
        let expected = json!({"ManagedBy": "platform", "crossplane-kind": "theirs"});
        assert_eq!(tags(desired[key].at(FOR_PROVIDER)), expected, "{key}");
    }
}

#[test]
fn without_usable_settings_nothing_is_made_or_lifted() {
    let broken = |guardrails| Some(json!({"guardrails": guardrails}));
    let table = [
        (None, "input.settingsFrom"),
        (Some(json!({"guardrail": {}})), "settings.guardrail"),
        (
            broken(json!({"permissionsBoundaryArn": "x"})),
            "settings.guardrails.permissionsBoundaryArn",
        ),
        (broken(json!({"rolePath": "data"})), "settings.guardrails.rolePath"),
        (broken(json!({"tags": {"a": "b,c"}})), "settings.guardrails.tags[a]"),
        (
            broken(json!({"allow": [{"mode": "ReadWrite", "s3": ["*"]}]})),
            "settings.guardrails.allow[0].namespaces",
        ),
        (
            broken(json!({"checks": {"placeholdr": "Block"}})),
            "settings.guardrails.checks.placeholdr",
        ),
    ];
    for (data, field) in table {
        let mut new = Rig::governed(&json!({}), &guardrails());
        new.world.set_settings(data.as_ref());
        assert_eq!(new.settle().last_reconcile().outcome.fatal, None, "{field}");
        assert!(new.world.aws.calls.is_empty(), "{field}");

        let mut rig = Rig::governed_running(&json!({}), &guardrails());
        let specs = |rig: &Rig| {
            let lasting = rig.world.resources().filter(|it| it.kind() != "JobRun");
            Vec::from_iter(lasting.map(|it| it["spec"].clone()))
        };
        let before = specs(&rig);
        rig.world.set_settings(data.as_ref());
        rig.complete_jobs();
        assert_eq!((specs(&rig), rig.phase()), (before, "Succeeded"), "{field}");
        let findings = rig.world.composite().list(&["status", "findings"]);
        assert!(matches!(findings, [it] if it["field"] == field), "{field}: {findings:?}");

        rig.patch(json!({"jobParams": {"run": 2}}));
        rig.settle();
        assert_eq!(rig.starts(), 1, "{field}");
        rig.set_guardrails(guardrails());
        rig.settle();
        assert_eq!(rig.starts(), 2, "{field}");
    }
}

#[test]
fn suspend_works_without_settings() {
    let mut rig = Rig::governed_running(&json!({}), &guardrails());
    rig.world.set_settings(None);
    rig.patch(json!({"jobParams": {"suspend": true}}));
    rig.settle();
    assert_eq!(rig.phase(), "Cancelling");
    assert!(rig.world.aws.accepted("CancelJobRun").count() > 0);
}
