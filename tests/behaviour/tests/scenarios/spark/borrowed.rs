//! A job that runs as a SparkRole, or as an existing role.

use function_emr_preview::crossplane::Major;

use super::*;

/// A SparkRole as a job finds it once it is Ready.
fn ready_role() -> Value {
    let mut role = Rig::spark_role(json!({"logs": {"s3": "s3://sales-logs/"}}));
    role.settle().world.composite().clone()
}

#[test]
fn a_job_runs_as_the_spark_role_and_makes_nothing_else() {
    for major in [Major::One, Major::Two] {
        let mut job = Rig::spark_job(as_shared());
        job.world.set_major(major);
        assert_says(
            job.configure(default_logs()).settle().message("Provisioned"),
            "no SparkRole `shared`",
        );
        assert_eq!(
            (job.condition("Provisioned"), job.is_ready(), job.keys()),
            ("False", false, vec![])
        );

        job.beside(&shared_role(json!({})));
        job.start();
        assert_eq!((job.keys(), job.findings()), (vec!["run-1"], vec![]));
        assert_eq!(
            (sent(&job).text(&["executionRoleArn"]), job.status_text("roleArn")),
            (SHARED_ROLE, SHARED_ROLE)
        );
    }
}

#[test]
fn it_waits_until_the_role_is_ready_with_its_present_spec() {
    for (change, starts) in [
        (json!({}), 1),
        (json!({"status": {"appliedGeneration": null}}), 1),
        (json!({"metadata": {"generation": 99}}), 0),
        (json!({"status": {"roleArn": null}}), 0),
        (json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}}), 0),
        (json!({"metadata": {"deletionTimestamp": time(0)}}), 0),
    ] {
        let (mut job, mut role) = (Rig::spark_job(as_shared()), ready_role());
        patch(&mut role, &change);
        job.world.set_others([virtual_cluster(), role]);
        assert_eq!((job.settle().starts(), job.findings()), (starts, vec![]), "{change}");
    }
}

#[test]
fn each_need_that_the_role_does_not_cover_is_a_warning() {
    let spec =
        json!({"run": 0, "entryPoint": "s3://sales-new/a.py", "logs": {"s3": "s3://sales-logs/"}});
    let mut job = Rig::spark_job(and(as_shared(), spec));
    let role = job.beside(&shared_role(json!({})));
    assert_eq!(
        job.findings(),
        ["Warn uncovered-need spec.entryPoint", "Warn uncovered-need spec.logs.s3"]
    );

    let own = job.world.selected().clone();
    job.world.select(&role);
    job.patch(json!({"access": {"read": ["s3://sales-new/"], "write": ["s3://sales-logs/"]}}));
    job.world.select(&own);
    assert_eq!(job.settle_all().findings(), NOTHING);
}

#[test]
fn a_job_runs_as_an_existing_role_whose_files_need_no_entry() {
    let mut job = Rig::spark_job(and(as_existing(), json!({"entryPoint": "s3://legacy/a.py"})));
    job.pipeline.explain = true;
    job.start();
    assert_eq!((job.keys(), job.findings()), (vec!["run-1"], vec![]));
    assert_eq!(sent(&job)["executionRoleArn"], EXISTING_ROLE);

    let role = job.pipeline.explanation.borrowed_role.clone().unwrap();
    assert_eq!((role.arn.as_deref(), role.spark_role), (Some(EXISTING_ROLE), None));
    assert_says(&role.trust.unwrap(), "system:serviceaccount:sales:emr-containers-sa-");
    let needs = permissions(&role.policies[0]);
    assert!(
        needs
            .iter()
            .any(|it| (&*it.action, &*it.resource) == ("s3:GetObject", "arn:aws:s3:::legacy/a.py"))
    );
}

#[test]
fn an_existing_role_needs_an_entry_even_under_unrestricted() {
    let mut job = Rig::spark_job(as_existing());
    job.configure(json!({"guardrails": {"allow": null, "unrestricted": true}}));
    assert_eq!(refusals(&mut job), ["not-allowed spec.roleArn"]);
    assert_says(job.message("Valid"), &format!("executionRoleArns: [\"{EXISTING_ROLE}\"]"));
}

#[test]
fn access_and_a_second_role_are_refused() {
    let access = json!({"access": {"read": ["s3://sales-orders/"]}});
    for (spec, field) in [
        (and(as_shared(), access.clone()), "access"),
        (and(as_existing(), access), "access"),
        (and(as_shared(), as_existing()), "roleArn"),
        (json!({"roleRef": {}}), "roleRef.name"),
        (json!({"roleArn": "sales-etl"}), "roleArn"),
    ] {
        assert_eq!(refusals(&mut Rig::spark_job(spec)), [format!("invalid-field spec.{field}")]);
    }
}

#[test]
fn an_own_role_goes_once_no_run_uses_it_and_the_bucket_stays() {
    let mut job = Rig::spark_running(json!({}));
    let before = job.granted();
    assert_eq!(job.edit(and(as_existing(), json!({"run": 2}))).granted(), before);
    assert_eq!(job.end(Completed).start().keys(), ["run-1", "run-2", "s3-bucket"]);
    let aws = &job.world.aws;
    assert_eq!((aws.roles.len(), aws.policies.len(), aws.buckets.len()), (0, 0, 1));

    job.edit(json!({"roleArn": null, "run": 3})).end(Completed).start();
    assert!(sent(&job).text(&["executionRoleArn"]).ends_with(BASE));
}

#[test]
fn a_job_cannot_borrow_the_role_that_it_would_thereby_give_up() {
    let mut job = Rig::spark_ended(json!({}), Completed);
    let own = job.status_text("roleArn").to_owned();
    job.configure(allowing(json!({"executionRoleArns": [own]})))
        .edit(and(as_existing(), json!({"roleArn": own})));
    assert_eq!(job.findings(), ["Block invalid-field spec.roleArn"]);
    assert_eq!(job.world.aws.roles.len(), 1);
}

#[test]
fn an_edit_of_the_role_holds_up_only_a_job_with_a_run_to_start() {
    let mut job = Rig::spark_job(and(as_shared(), json!({"entryPoint": "s3://sales-new/a.py"})));
    job.world.set_others([virtual_cluster(), ready_role()]);
    let findings = job.start().end(Completed).findings();
    job.world.set_others([
        virtual_cluster(),
        and(ready_role(), json!({"metadata": {"generation": 99}})),
    ]);
    assert_eq!((job.settle().is_ready(), job.findings()), (true, findings));
    job.edit(json!({"run": 2}));
    assert_eq!((job.condition("Provisioned"), job.starts()), ("False", 1));
    assert_eq!(job.findings(), ["Warn uncovered-need spec.entryPoint"]);
}
