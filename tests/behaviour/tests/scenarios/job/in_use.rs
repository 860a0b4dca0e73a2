//! What a run keeps of the role while the claim changes under it, and what it does not.

use function_emr_behaviour::*;

const WHOLE_BUCKET: &str = r#""arn:aws:s3:::acme-code/*""#;
const FILE: &str = r#""arn:aws:s3:::acme-code/orders.py""#;

#[test]
fn a_bucket_that_is_taken_out_of_access_is_not_kept_for_the_entry_point() {
    let mut job = Rig::running(json!({"access": {"read": ["s3://acme-code/"]}}));
    let granted = job.edit(json!({"access": {"read": []}})).granted();
    assert_eq!((granted.contains(WHOLE_BUCKET), granted.contains(FILE)), (false, true));
}

#[test]
fn nor_is_it_for_a_run_that_an_earlier_release_submitted() {
    let mut job = Rig::running(json!({"access": {"read": ["s3://acme-code/"]}}));
    let unmarked = json!({"emr.fn.crossplane.io/reads-bucket": null});
    job.edit_by_hand("job-run", json!({"metadata": {"annotations": unmarked}})).settle();
    assert!(!job.edit(json!({"access": {"read": []}})).granted().contains(WHOLE_BUCKET));
}

#[test]
fn a_run_that_was_given_its_entry_points_bucket_keeps_it_to_its_end() {
    let mut job = Rig::running(json!({}));
    assert_says(&job.edit(json!({"access": {"read": []}})).granted(), WHOLE_BUCKET);
    assert!(!job.end(JobState::Completed).granted().contains(WHOLE_BUCKET));
}

#[test]
fn a_refused_run_keeps_no_bucket() {
    let mut job = Rig::refused(json!({}), "ValidationException: no");
    assert!(!job.edit(json!({"access": {"read": []}})).granted().contains(WHOLE_BUCKET));
}

#[test]
fn a_hand_edit_to_the_trust_is_undone_under_a_running_job() {
    let mut job = Rig::running(json!({}));
    let trust = job.for_provider("role").text(&["assumeRolePolicyDocument"]).to_owned();
    let wider = trust.replace(r#""Principal":{"#, r#""Principal":{"AWS":"*","#);
    assert_ne!(wider, trust);
    job.edit_by_hand("role", json!({"spec": {"forProvider": {"assumeRolePolicyDocument": wider}}}));
    assert_eq!(job.settle().for_provider("role")["assumeRolePolicyDocument"], trust);
}

#[test]
fn the_status_names_the_output_of_the_latest_run_that_was_submitted() {
    let mut job = Rig::running(json!({"outputUri": "s3a://marts/first"}));
    job.end(JobState::Completed).edit(json!({"outputUri": "s3://marts/second/"}));
    assert_eq!(job.status()["outputUri"], "s3a://marts/first");
    job.world.drop_status(&Target::Composite);
    assert_eq!(job.settle().status()["outputUri"], "s3a://marts/first");
    assert_eq!(job.params(json!({"run": 2})).status()["outputUri"], "s3://marts/second/");
}
