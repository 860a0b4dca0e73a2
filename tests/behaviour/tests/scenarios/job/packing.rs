//! Policies that a smaller claim has left nearly empty.

use function_emr_behaviour::*;

fn folder(number: usize) -> String {
    format!("s3://lake/{number:03}-{}/", "x".repeat(60))
}

#[test]
fn they_are_merged_to_make_room_and_a_running_job_loses_nothing_meanwhile() {
    let mut job = Rig::running(json!({"access": {"read": Vec::from_iter((0..150).map(folder))}}));
    let kept: Vec<_> = (0..150).step_by(10).map(folder).collect();
    job.edit(json!({"access": {"read": kept}}));
    let before = job.world.aws.attachments.len();
    assert!(before > 7, "{before} policies leave room for three more");

    let arns = ["a", "b", "c"].map(|name| format!("arn:aws:iam::{ACCOUNT}:policy/{name}"));
    job.world.edit_spec(|spec| spec["access"]["policyArns"] = json!(arns));
    for _ in 0..12 {
        job.reconcile();
        job.reconcile();
        // The provider takes away before it gives.
        let keys: Vec<_> = job.keys().into_iter().map(str::to_owned).collect();
        let (attachments, others) = keys.into_iter().partition(|it| it.starts_with("attachment"));
        let in_order: [Vec<String>; 2] = [others, attachments];
        for key in in_order.concat().iter().rev() {
            job.world.provide(key);
            let granted = job.granted();
            for folder in &kept {
                assert_says(&granted, &format!("{}*", folder.replace("s3://", "arn:aws:s3:::")));
            }
            assert!(job.world.aws.attachments.len() <= 10);
        }
    }
    job.settle();
    assert_eq!((job.condition("Valid"), job.condition("Provisioned")), ("True", "True"));
    let attached: Vec<_> = job.world.aws.attachments.iter().map(|(_, arn)| arn).collect();
    assert!(arns.iter().all(|arn| attached.contains(&arn)));
}
