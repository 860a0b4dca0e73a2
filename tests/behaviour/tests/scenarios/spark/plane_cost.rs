//! What a job asks of the control plane: the objects that it has listed, the changes to its composite,
//! and the time until its next reconcile. `make bench-live` measures what these cost.

use function_emr_preview::Target;

use super::*;

const IAM_IS_AWAITED: &str = "The IAM roles, policies and attachments are being made.";

/// The Ready virtual cluster `id` for a namespace, which no claim made.
fn cluster_by_hand(namespace: &str, id: &str) -> Value {
    let change = json!({
        "metadata": {"name": format!("of-{id}"), "annotations": {"crossplane.io/external-name": id}},
        "spec": {"forProvider": {"containerProvider": {"info": {"eksInfo": {"namespace": namespace}}}}},
    });
    and(virtual_cluster(), change)
}

fn claimed_cluster(namespace: &str, id: &str) -> Value {
    let labels = json!({"crossplane.io/claim-namespace": namespace});
    and(cluster_by_hand(namespace, id), json!({"metadata": {"labels": labels}}))
}

/// The names of the objects of a `kind` that any call of the next reconcile is sent.
fn sent_objects(job: &Rig, kind: &str) -> Vec<String> {
    let answers = job.requests().into_iter().flat_map(|request| {
        request.extra_resources.into_values().chain(request.required_resources.into_values())
    });
    let objects = answers.flat_map(|it| it.items).map(|it| decode(&it.resource));
    let mut names: Vec<_> =
        objects.filter(|it| it["kind"] == kind).map(|it| it.name().to_owned()).collect();
    names.sort();
    names.dedup();
    names
}

#[test]
fn a_waiting_job_is_sent_only_its_own_virtual_cluster_and_role() {
    for (major, calls) in [(Major::One, 2), (Major::Two, 1)] {
        let mut job = hourly(as_shared());
        job.world.set_major(major);
        job.world.set_others([claimed_cluster("sales", "own"), claimed_cluster("hr", "theirs")]);
        for (namespace, name) in [("sales", "shared"), ("sales", "other"), ("hr", "shared")] {
            job.beside(&role_composite(namespace, name));
        }
        assert_eq!(sent_objects(&job, "VirtualCluster"), ["of-own"]);
        assert_eq!(sent_objects(&job, "XSparkRole"), ["shared-sales"]);
        assert_eq!(job.requests().len(), calls);
        assert_eq!(sent(job.at_time(HOUR))["virtualClusterId"], "own");
    }
}

#[test]
fn a_cluster_that_no_claim_made_is_found_where_no_claim_has_made_one_that_fits() {
    let elsewhere = json!({"spec": {"forProvider": {"region": "us-east-1"}}});
    let cases = [
        (and(claimed_cluster("sales", "claimed"), elsewhere), json!({}), "manual"),
        (claimed_cluster("sales", "claimed"), json!({"virtualClusterId": "manual"}), "manual"),
    ];
    for major in [Major::One, Major::Two] {
        for (claimed, spec, expected) in cases.clone() {
            let mut job = Rig::spark_job(spec);
            job.world.set_major(major);
            job.world.set_others([claimed, cluster_by_hand("sales", "manual")]);
            assert_eq!(sent(job.start())["virtualClusterId"], expected);
            assert_eq!(job.problems(), NOTHING);
        }
    }
}

#[test]
fn a_rival_that_no_claim_made_holds_a_run_before_it_starts() {
    for (major, role) in [(Major::One, json!({})), (Major::Two, as_existing())] {
        let mut job = hourly(role);
        job.world.set_major(major);
        job.world.set_others([claimed_cluster("sales", "new"), cluster_by_hand("sales", "old")]);
        assert_eq!((job.at_time(HOUR).starts(), job.condition("Valid")), (0, "False"));
        assert_says(job.message("Valid"), "name one of `new`, `old`");

        job.world.set_others([claimed_cluster("sales", "new")]);
        assert_eq!(sent(job.settle())["virtualClusterId"], "new");
    }
}

#[test]
fn a_role_whose_name_no_label_can_hold_is_not_asked_for() {
    let mut job = Rig::spark_job(json!({"roleRef": {"name": "a".repeat(64)}}));
    assert_says(job.settle().message("Provisioned"), "has no SparkRole");
    assert!(job.request().extra_resources.keys().all(|key| !key.contains("XSparkRole")));
}

/// A reconcile, after which each new object has the time that the API server would give it.
fn reconcile_stamping(job: &mut Rig) {
    let now = job.world.clock.now().to_string();
    for write in job.reconcile().writes.iter().filter(|write| write.before.is_none()) {
        let stamp = |object: &mut Value| object.set(&["metadata", "creationTimestamp"], &*now);
        job.world.edit_by_hand(&Target::Resource(write.key.clone()), stamp);
    }
}

/// Has the provider make the resource under `key` Ready, and Crossplane see that.
fn make_ready(job: &mut Rig, key: &str) {
    for _ in 0..5 {
        job.world.provide(key);
    }
    reconcile_stamping(job);
}

#[test]
fn the_composite_says_nothing_new_until_its_role_has_its_policies() {
    let mut job = Rig::spark_job(json!({"logs": {"s3": "s3://sales-logs/"}}));
    reconcile_stamping(&mut job);
    let first = job.status().clone();
    for key in ["role", "policy"] {
        make_ready(&mut job, key);
        assert_eq!(job.status(), &first, "after `{key}`");
    }
    assert_eq!(job.message("Provisioned"), IAM_IS_AWAITED);

    make_ready(&mut job, "attachment-policy");
    assert_eq!((job.condition("Provisioned"), job.job_runs()), ("True", vec!["run-1"]));
    assert_says(job.status_text("roleArn"), ":role/orders-x7k2p-");
}

#[test]
fn a_slow_resource_is_named_by_the_next_ttl_and_a_refused_one_at_once() {
    let mut job = Rig::spark_job(json!({"logs": {"s3": "s3://sales-logs/"}}));
    reconcile_stamping(&mut job);
    make_ready(&mut job, "role");
    assert_eq!(job.message("Provisioned"), IAM_IS_AWAITED);

    let (mut slow, soonest) = (job.clone(), ttl(&job) * 9 / 10);
    set_clock(&mut slow, soonest).reconcile();
    assert_says(slow.message("Provisioned"), "Policy `policy` is not Ready yet");
    assert_says(slow.status_text("roleArn"), ":role/orders-x7k2p-");
    assert_says(job.refuse("policy", "AccessDenied").message("Provisioned"), "`policy` failed");
}

#[test]
fn a_resource_that_the_api_server_refuses_is_named() {
    let mut job = Rig::spark_job(json!({"logs": {"s3": "s3://sales-logs/"}}));
    reconcile_stamping(&mut job);
    let mut request = job.request();
    request.observed.as_mut().unwrap().resources.remove("policy");
    let conditions = respond(&request).conditions;
    let provisioned = conditions.iter().find(|it| it.r#type == "Provisioned").unwrap();
    assert_says(provisioned.message(), "Policy `policy` is not Ready yet");
}

#[test]
fn a_run_is_announced_once_until_it_runs() {
    let mut job = Rig::spark_job(json!({}));
    job.settle();
    let events = ["PENDING", "SUBMITTED", "RUNNING"].map(|state| {
        let status = json!({"status": {"atProvider": {"state": state}}});
        let published = json!({"state": "PENDING"});
        job.world.edit_by_hand(&Target::Composite, |composite| {
            patch(composite.at_mut(&["status", "job"]), &published);
        });
        let results = job.respond_seeing("run-1", status).results;
        results.iter().map(|it| it.reason().to_owned()).collect::<Vec<_>>()
    });
    assert_eq!(events, [vec![], vec![], vec!["Running"]]);
}

#[test]
fn on_crossplane_1_only_a_job_with_nothing_to_revoke_rests_for_long() {
    for (mut job, expected) in [
        (Rig::spark_ended(as_existing(), Completed), 600),
        (Rig::spark_ended(as_existing(), Failed), 600),
        (scheduled("0 12 * * *", as_existing()), 600),
        (Rig::spark_running(as_existing()), 60),
        (Rig::spark_ended(json!({}), Completed), 60),
        (scheduled("0 12 * * *", json!({})), 60),
        (Rig::spark_job(as_shared()), 60),
        (Rig::spark_ended(as_existing(), Completed).patched(json!({"timeout": "?"})), 60),
    ] {
        assert_eq!(ttl(job.settle()), expected, "{}", job.world.composite()["spec"]);
    }
}

#[test]
fn a_job_that_rests_for_long_reads_the_settings_before_its_next_run() {
    let mut job = Rig::spark_ended(as_existing(), Completed);
    job.configure(allowing(json!({})));
    assert_eq!((job.edit(json!({"run": 2})).starts(), job.condition("Valid")), (1, "False"));
}

#[test]
fn a_bucket_is_annotated_once_when_only_its_providers_next_poll_is_missing() {
    let mut job = Rig::spark_job(json!({}));
    job.settle();
    let arn = job.resource("s3-bucket").at(&["status", "atProvider", "arn"]).clone();
    let status = |arn: &Value, ready: &str, synced: &str| {
        let is_ready = if ready == "Available" { "True" } else { "False" };
        let conditions = json!([
            {"type": "Ready", "status": is_ready, "reason": ready},
            {"type": "Synced", "status": synced, "observedGeneration": 1},
        ]);
        json!({"status": {"atProvider": {"arn": arn}, "conditions": conditions}})
    };
    let marked = json!({"metadata": {"annotations": {"emr.fn.crossplane.io/set-up": "true"}}});
    for (change, is_marked) in [
        (status(&json!(""), "Creating", "True"), false),
        (status(&arn, "Creating", "False"), false),
        (status(&arn, "Creating", "True"), true),
        (status(&arn, "Unavailable", "True"), false),
        (status(&arn, "Available", "True"), false),
        (and(status(&arn, "Available", "True"), marked), true),
    ] {
        let response = job.respond_seeing("s3-bucket", change.clone());
        let annotations = desired(&response)["s3-bucket"]["metadata"]["annotations"].clone();
        assert_eq!(annotations.get("emr.fn.crossplane.io/set-up").is_some(), is_marked, "{change}");
    }
}
