//! A claim that upstream could not complete waits for its owner, and then runs once.

use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

/// What upstream leaves of a claim that it could not complete.
pub fn stuck(kept: &[&str]) -> Vec<Value> {
    let mut objects = old_layout();
    objects.retain(|it| {
        it.kind() == "XEMRContainer" || kept.iter().any(|end| it.name().contains(end))
    });
    for field in ["roleArn", "roleName", "accountId"] {
        objects[0].unset(&["status", field]);
    }
    objects[0].set_condition(json!({"type": "Ready", "status": "False"}));
    objects
}

fn starts(rig: &Rig) -> usize {
    rig.world.aws.accepted("StartJobRun").count()
}

/// Asserts that the claim waits whatever it forgets, and then asks for its run.
#[track_caller]
fn wait_and_start(rig: &mut Rig) {
    for _ in 0..2 {
        rig.settle_running();
        assert_eq!((rig.status_text("phase"), starts(rig)), ("Suspended", 0));
        assert_eq!(rig.problems(), ["stuck-claim spec.jobParams.run"]);
        rig.world.drop_status(&Target::Composite);
    }
    rig.patch(json!({"jobParams": {"run": 1}})).settle_running();
    assert_eq!((rig.status_text("phase"), rig.problems()), ("Running", vec![]));
}

#[test]
fn one_with_only_a_bucket_goes_flat_around_it() {
    for family in FAMILIES {
        let mut rig = Rig::on_family(&stuck(&["-bucket"]), family);
        wait_and_start(&mut rig);
        assert_eq!(rig.world.aws.buckets.keys().collect::<Vec<_>>(), ["orders-x7k2p-bucket"]);
        assert!(rig.world.resource("role").is_some() && rig.world.nested_keys().is_empty());
        rig.world.aws.end_jobs(JobState::Completed);
        rig.settle_running().world.aws.forget_jobs();
        assert_eq!(starts(rig.settle_running()), 1);
    }
}

#[test]
fn one_with_a_nested_composite_completes_the_old_layout() {
    for family in FAMILIES {
        let mut objects = stuck(&["-bucket", "-read"]);
        objects.retain(|it| it.kind() != "RolePolicyAttachment");
        objects.iter_mut().for_each(|it| it.unset(&["spec", "roleName"]));
        let mut rig = Rig::on_family(&objects, family);
        wait_and_start(&mut rig);
        assert_eq!((rig.world.nested_keys().len(), rig.attached().len()), (4, 3));
        assert_eq!((starts(&rig), rig.disruptive_calls().pop()), (1, Some("StartJobRun")));
    }
}

#[test]
fn one_whose_job_run_aws_has_been_refusing_is_not_mended_into_starting() {
    let mut objects = old_layout();
    let run = objects.iter_mut().find(|it| it.kind() == "JobRun").unwrap();
    run.unset(&["metadata", "annotations", "crossplane.io/external-name"]);
    run.annotate("crossplane.io/external-create-pending", "2025-01-01T00:00:00Z");
    run.annotate("crossplane.io/external-create-failed", "2025-01-01T00:00:01Z");
    run["status"] = json!({"conditions": [
        {"type": "Synced", "status": "False", "reason": "ReconcileError", "message": "create failed: ValidationException"},
    ]});
    let mut rig = Rig::on_family(&objects, "Contrib");
    rig.world.aws.refusals.insert("job-run".into(), Refusal::Writes("ValidationException".into()));
    let before = rig.for_provider("job-run").clone();
    rig.patch(json!({"jobParams": {"release": "emr-7.14.0-latest"}})).settle_running();
    assert_eq!((rig.status_text("phase"), rig.for_provider("job-run")), ("Suspended", &before));

    rig.patch(json!({"jobParams": {"run": 1}})).settle_running();
    assert_eq!(rig.for_provider("job-run")["releaseLabel"], "emr-7.14.0-latest");
}
