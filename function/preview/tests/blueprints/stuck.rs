//! A claim that upstream could not complete waits for its owner, and then runs once.

use function_emr_preview::provider::{JobState, Refusal};
use function_emr_preview::{Object, Target};
use serde_json::{Value, json};

use crate::rig::{FAMILIES, Rig, old_layout};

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
    rig.aws.accepted("StartJobRun").count()
}

/// Asserts that the claim waits whatever it forgets, and then asks for its run.
#[track_caller]
fn wait_and_start(rig: &mut Rig) {
    for _ in 0..2 {
        rig.rest();
        assert_eq!((rig.status("phase"), starts(rig)), ("Suspended", 0));
        assert_eq!(rig.findings(), ["stuck-claim spec.jobParams.run"]);
        rig.drop_status(&Target::Composite);
    }
    rig.edit(json!({"jobParams": {"run": 1}})).rest();
    assert_eq!((rig.status("phase"), rig.findings()), ("Running", vec![]));
}

#[test]
fn one_with_only_a_bucket_goes_flat_around_it() {
    for family in FAMILIES {
        let mut rig = Rig::of(&stuck(&["-bucket"]), family);
        wait_and_start(&mut rig);
        assert_eq!(rig.aws.buckets.keys().collect::<Vec<_>>(), ["orders-x7k2p-bucket"]);
        assert!(rig.resource("role").is_some() && rig.nested_keys().is_empty());
        rig.aws.end_jobs(JobState::Completed);
        rig.rest().aws.forget_jobs();
        assert_eq!(starts(rig.rest()), 1);
    }
}

#[test]
fn one_with_a_nested_composite_completes_the_old_layout() {
    for family in FAMILIES {
        let mut objects = stuck(&["-bucket", "-read"]);
        objects.retain(|it| it.kind() != "RolePolicyAttachment");
        objects.iter_mut().for_each(|it| it.unset(&["spec", "roleName"]));
        let mut rig = Rig::of(&objects, family);
        wait_and_start(&mut rig);
        assert_eq!((rig.nested_keys().len(), rig.attached().len()), (4, 3));
        assert_eq!((starts(&rig), rig.upheavals().pop()), (1, Some("StartJobRun")));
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
    let mut rig = Rig::of(&objects, "Contrib");
    rig.aws.refusals.insert("job-run".into(), Refusal::Writes("ValidationException".into()));
    let before = rig.parameters("job-run").clone();
    rig.edit(json!({"jobParams": {"release": "emr-7.14.0-latest"}})).rest();
    assert_eq!((rig.status("phase"), rig.parameters("job-run")), ("Suspended", &before));

    rig.edit(json!({"jobParams": {"run": 1}})).rest();
    assert_eq!(rig.parameters("job-run")["releaseLabel"], "emr-7.14.0-latest");
}
