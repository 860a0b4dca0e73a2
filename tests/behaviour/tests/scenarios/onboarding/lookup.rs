//! How a job that names no virtual cluster finds its namespace's own.

use function_emr_preview::plan::OWN_CLUSTER_ID;
use function_emr_preview::{Files, Plan, Platform};

use super::*;

fn cluster(id: &str) -> Value {
    json!({
        "apiVersion": "emrcontainers.aws.crossplane.io/v1alpha1",
        "kind": "VirtualCluster",
        "metadata": {"name": format!("of-{id}"), "annotations": {"crossplane.io/external-name": id}},
        "spec": {
            "providerConfigRef": {"name": "default"},
            "forProvider": {
                "region": "eu-west-1",
                "containerProvider": {"id": "eks", "info": {"eksInfo": {"namespace": "sales"}}},
            },
        },
        "status": {"conditions": [{"type": "Ready", "status": "True"}]},
    })
}

fn unready(id: &str) -> Value {
    with(cluster(id), json!({"status": null}))
}

/// Each is something that a job in `sales` must not run in.
fn foreign_clusters() -> Vec<Value> {
    let elsewhere = json!({"containerProvider": {"info": {"eksInfo": {"namespace": "hr"}}}});
    let labels = json!({"labels": {"crossplane.io/claim-namespace": "sales"}});
    vec![
        with(cluster("hr"), json!({"metadata": labels, "spec": {"forProvider": elsewhere}})),
        with(cluster("us"), json!({"spec": {"forProvider": {"region": "us-east-1"}}})),
        with(cluster("prod"), json!({"spec": {"providerConfigRef": {"name": "prod"}}})),
        with(cluster("going"), json!({"metadata": {"deletionTimestamp": "2024-01-01T00:00:00Z"}})),
        with(unready("refused"), json!({"metadata": {"name": "refused"}})),
        with(cluster("malformed"), json!({"spec": {"forProvider": 7}})),
    ]
}

fn searching(clusters: Vec<Value>) -> Rig {
    let mut job = Rig::job(json!({"jobParams": {"virtualClusterId": null}}));
    job.world.set_others(clusters);
    job.settle();
    job
}

#[test]
fn the_one_whose_own_spec_matches_is_used() {
    let mut job = searching([foreign_clusters(), vec![cluster("own")]].concat());
    assert_eq!(job.start().for_provider("job-run")["virtualClusterId"], "own");
    assert_eq!(job.findings(), NOTHING);
}

#[test]
fn without_a_ready_one_the_job_waits_and_says_why() {
    for (clusters, words) in [
        (vec![], "`sales` has no virtual cluster in eu-west-1"),
        (foreign_clusters(), "apply a virtual cluster claim"),
        (vec![unready("own")], "`of-own` is not Ready yet"),
    ] {
        let mut job = searching(clusters);
        assert_says(job.message("Provisioned"), words);
        assert_eq!((job.keys(), job.findings()), (PREPARED.to_vec(), vec![]));
        assert_eq!((job.is_ready(), job.events(Severity::Warning)), (false, vec![]));

        job.world.set_others([cluster("own")]);
        assert_eq!(job.start().started(), ["job-run"]);
    }
}

#[test]
fn several_are_a_finding_that_names_them() {
    let job = searching(vec![cluster("two"), cluster("one")]);
    assert_says(job.fatal().unwrap(), "spec.jobParams.virtualClusterId");
    assert_says(job.fatal().unwrap(), "name one of `one`, `two`");
}

#[test]
fn a_started_run_does_not_follow_the_cluster_and_the_next_one_does() {
    let mut job = searching(vec![cluster("old")]);
    let before = job.start().specs();
    for clusters in [vec![], vec![cluster("old"), cluster("new")], vec![cluster("new")]] {
        job.world.set_others(clusters);
        assert_eq!(job.settle().specs(), before);
        assert_eq!((job.findings(), job.is_ready()), (vec![], true));
        assert_eq!(job.condition("Provisioned"), "True");
    }
    job.end(JobState::Completed).params(json!({"run": 2})).start();
    assert_eq!(job.for_provider("job-run-2")["virtualClusterId"], "new");
}

#[test]
fn an_edit_to_a_run_that_found_its_cluster_is_still_noticed() {
    let mut job = searching(vec![cluster("own")]);
    job.start().params(json!({"release": "emr-7.6.0-latest"}));
    assert_eq!(job.findings(), ["Warn job-edited spec.jobParams.release"]);
}

#[test]
fn a_run_that_aws_refused_can_be_mended() {
    let mut job = Rig::job(json!({"jobParams": {"virtualClusterId": null}}));
    job.world.set_others([cluster("own")]);
    job.refuse("job-run", "ValidationException: no such release")
        .params(json!({"release": "emr-7.6.0-latest"}));
    assert_eq!(
        job.stop_refusing().start().for_provider("job-run")["releaseLabel"],
        "emr-7.6.0-latest"
    );
}

#[test]
fn clusters_are_listed_only_while_one_is_needed() {
    let lists = |job: &Rig| job.request().extra_resources.contains_key("VirtualCluster");
    assert!(!lists(&Rig::job(json!({}))));
    assert!(lists(&searching(vec![])));
    assert!(!lists(searching(vec![cluster("own")]).start()));
}

#[test]
fn an_allow_list_admits_the_namespaces_own_cluster_and_no_other() {
    let under_list = |id: Value| {
        let mut job = Rig::job(json!({"jobParams": {"virtualClusterId": id}}));
        job.world.set_others([foreign_clusters(), vec![cluster("own")]].concat());
        job.settings(allowing(json!([])));
        job
    };
    for id in [json!(null), json!("own")] {
        let mut job = under_list(id);
        assert_eq!(job.start().for_provider("job-run")["virtualClusterId"], "own");
        assert_eq!(job.findings(), NOTHING);
    }
    for id in ["hr", "us", "prod", "going", "refused", "unknown"] {
        let job = under_list(json!(id));
        assert_says(job.fatal().unwrap(), "spec.jobParams.virtualClusterId");
        assert_eq!(job.keys(), NOTHING);
    }
}

#[test]
fn a_plan_presumes_a_cluster_only_when_it_is_given_none() {
    let planned = |observed: &[Value], config: Value| {
        let spec = json!({
            "jobParams": {"virtualClusterId": null},
            "resourceConfig": {"providerConfigName": config},
        });
        let platform =
            Platform::new(Files { observed: documents(observed), ..Files::default() }).unwrap();
        let case = platform.resolve(&documents(&[with(composite(), json!({"spec": spec}))])[0]);
        let plan = Plan::of(&case.unwrap().unwrap(), &mut call).unwrap();
        let run = plan.changes().find(|change| change.key == "job-run");
        let id = run.map(|run| run.manifest["spec"]["forProvider"]["virtualClusterId"].clone());
        (id, plan.notes.iter().any(|note| note.contains("taken to have one virtual cluster")))
    };
    assert_eq!(planned(&[], json!(null)), (Some(json!(OWN_CLUSTER_ID)), true));
    assert_eq!(planned(&[], json!("prod")), (Some(json!(OWN_CLUSTER_ID)), true));
    assert_eq!(planned(&[cluster("own")], json!(null)), (Some(json!("own")), false));
    assert_eq!(planned(&[cluster("own")], json!("prod")), (None, false));
}
