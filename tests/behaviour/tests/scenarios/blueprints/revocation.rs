//! Tightening the allow-list, for each blueprint and for the old layout's nested policies.

use function_emr_behaviour::claims::blueprint::Blueprint::*;
use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

/// The text of all that AWS has attached to any role.
fn granted(rig: &Rig) -> String {
    let text = |arn: &String| match rig.world.aws.policies.get(arn) {
        Some(policy) => [policy.text(&["document"]), policy.text(&["policy"])].concat(),
        None => arn.clone(),
    };
    rig.world.aws.attachments.iter().map(|(_, arn)| text(arn)).collect()
}

fn only_hr() -> Value {
    json!({"allow": [{"namespaces": ["hr"]}]})
}

#[test]
fn each_role_loses_what_is_not_its_own_and_gets_it_back() {
    let table = [
        (Irsa, "policy/a"),
        (Read, ":::sales-data"),
        (Write, ":::sales-data"),
        (Job, ":::sales-jobs"),
        (OldJob, ":::sales-jobs"),
    ];
    for ((blueprint, grant), family) in table.into_iter().flat_map(|it| FAMILIES.map(|f| (it, f))) {
        let mut rig = Rig::settled(blueprint, family);
        let (before, roles) = (granted(&rig), rig.world.aws.roles.len());
        assert!(before.contains(grant), "{blueprint:?} on {family}");

        rig.set_guardrails(only_hr()).settle_running();
        assert!(!granted(&rig).contains(grant), "{blueprint:?} on {family}: {}", granted(&rig));
        assert_eq!(rig.world.aws.roles.len(), roles);

        rig.set_guardrails(json!({})).settle_running();
        assert_eq!((granted(&rig), rig.problems()), (before, vec![]), "{blueprint:?} on {family}");
        assert!(!rig.disruptive_calls().contains(&"CancelJobRun"));
    }
}

#[test]
fn the_old_layout_keeps_its_own_bucket() {
    let mut rig = Rig::settled(OldJob, "Contrib");
    assert!(
        granted(rig.set_guardrails(only_hr()).settle_running())
            .contains(":::orders-x7k2p-bucket/*")
    );
}

#[test]
fn a_bucket_and_a_role_alone_are_only_held() {
    for blueprint in [RoleOnly, Bucket] {
        let mut rig = Rig::settled(blueprint, "Contrib");
        assert!(rig.set_guardrails(only_hr()).reconcile().writes.is_empty(), "{blueprint:?}");
    }
}

#[test]
fn a_job_that_upstream_composed_loses_nothing_to_another_teams_entry() {
    let mut rig = Rig::blueprint(OldJob, "Contrib");
    let before = granted(&rig);
    rig.set_guardrails(only_hr()).settle_running();
    assert_eq!((granted(&rig), rig.disruptive_calls()), (before, vec![]));
    assert!(rig.problems().contains(&"not-allowed spec.jobParams.sparkEntryPoint".into()));
}

#[test]
fn the_old_layout_starts_no_run_with_a_bucket_that_was_never_allowed() {
    let mut rig = Rig::blueprint(OldJob, "Contrib");
    let mut entry = json!({"namespaces": ["sales"], "eksOIDCs": ["*"], "virtualClusterIds": ["*"]});
    rig.set_guardrails(json!({"allow": [entry]}))
        .settle_running()
        .world
        .aws
        .end_jobs(JobState::Completed);
    rig.patch(json!({"jobParams": {"run": 2, "sparkEntryPoint": "local:///job.py"}}))
        .settle_running();
    assert_eq!(rig.disruptive_calls(), [""; 0]);

    (entry["mode"], entry["s3"]) = (json!("ReadOnly"), json!(["s3://sales-jobs"]));
    assert_eq!(
        rig.set_guardrails(json!({"allow": [entry]})).settle_running().disruptive_calls(),
        ["StartJobRun"]
    );
}
