//! The model must do the harm that the real Crossplane and provider-aws do, or
//! no test on it means anything. So these tests give it a function that has no safeguards.

#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use bytes::Bytes;
use function_emr_core::wire::proto::resource_selector::Match;
use function_emr_core::wire::{self, proto};
use function_emr_preview::provider::{JobState, Refusal};
use function_emr_preview::{
    CallError, Files, Object, Plan, Platform, ResolvedClaim, Target, World, input,
};
use jiff::SignedDuration;
use prost::Message;
use serde_json::{Value, json};

/// Desires whatever the composite's spec lists. Requires the Roles that `spec.requires` selects, and
/// puts how many it got in `status.found`.
fn obedient(request: Bytes) -> Result<Bytes, CallError> {
    let request = proto::RunFunctionRequest::decode(request)?;
    let observed = request.observed.unwrap();
    let composite: Value = wire::decode(&observed.composite.unwrap().resource)?;
    let resource = |object: &Value| proto::Resource {
        resource: wire::encode(object.as_object().unwrap()),
        ..Default::default()
    };
    let resources = composite.entries(&["spec", "resources"]);
    let mut status = json!({"status": {"sees": observed.resources.keys().collect::<Vec<_>>()}});
    for (name, answer) in &request.extra_resources {
        status.set(&["status", "found", name], answer.items.len());
    }
    let mut response = proto::RunFunctionResponse {
        desired: Some(proto::State {
            composite: Some(resource(&status)),
            resources: resources.map(|(key, object)| (key.clone(), resource(object))).collect(),
        }),
        ..Default::default()
    };
    for (name, wanted) in composite.entries(&["spec", "requires"]) {
        let selector = proto::ResourceSelector {
            api_version: wanted.text(&["apiVersion"]).into(),
            kind: "Role".into(),
            r#match: wanted["name"].as_str().map(|name| Match::MatchName(name.into())),
            namespace: wanted["namespace"].as_str().map(str::to_owned),
        };
        response
            .requirements
            .get_or_insert_default()
            .extra_resources
            .insert(name.clone(), selector);
    }
    if composite.at(&["spec", "fatal"]) == true {
        let severity = proto::Severity::Fatal.into();
        response.results.push(proto::Result { severity, ..Default::default() });
    }
    Ok(response.encode_to_vec().into())
}

/// A claim of this name whose spec is the YAML `spec`.
fn claim(name: &str, spec: &str) -> ResolvedClaim {
    let read = |text: &str| input::read("test", text.as_bytes()).unwrap();
    let compositions = read(
        "{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {
            compositeTypeRef: {apiVersion: example.org/v1, kind: XToy},
            pipeline: [{step: toy, functionRef: {name: function-emr}}]}}",
    );
    let claim = read(&format!(
        "{{apiVersion: example.org/v1, kind: Toy, metadata: {{name: {name}}}, spec: {spec}}}"
    ));
    let platform = Platform::new(Files { compositions, ..Files::default() }).unwrap();
    platform.resolve(&claim[0]).unwrap().unwrap()
}

fn settled() -> World {
    let spec = "{resources: {
        role: {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Role,
            metadata: {name: role, labels: {a: b}},
            spec: {forProvider: {permissionsBoundary: boundary}}},
        job: {apiVersion: emrcontainers.aws.crossplane.io/v1alpha1, kind: JobRun,
            metadata: {name: job}, spec: {forProvider: {virtualClusterId: one}}}}}";
    let mut world = claim("toy", spec).world();
    settle(&mut world);
    world
}

fn settle(world: &mut World) {
    world.settle(&mut obedient).unwrap();
}

fn starts(world: &World) -> usize {
    world.aws.accepted("StartJobRun").count()
}

#[test]
fn a_job_is_ready_while_it_runs_and_once_it_has_completed() {
    let mut world = settled();
    let mut states = Vec::new();
    for step in 0..4 {
        world.provide("job");
        let job = world.resource("job").unwrap();
        states.push(json!([job.at(&["status", "atProvider", "state"]), job.is("Ready")]));
        _ = if step < 2 {
            world.aws.advance_jobs()
        } else {
            world.aws.end_jobs(JobState::Completed)
        };
    }
    let expected =
        json!([["PENDING", false], ["SUBMITTED", false], ["RUNNING", true], ["COMPLETED", true]]);
    assert_eq!(json!(states), expected);
    assert_eq!(starts(&world), 1);
}

/// Two JobRuns of provider-emr in one serial group, `a` and `b`.
fn serial() -> World {
    let run = |name| {
        format!(
            "{name}: {{apiVersion: containers.emr.crossplane.io/v1alpha1, kind: JobRun,
                metadata: {{name: {name}}},
                spec: {{forProvider: {{region: eu-west-1, virtualClusterId: one, serialGroup: g}}}}}}"
        )
    };
    let mut world = claim("toy", &format!("{{resources: {{{}, {}}}}}", run("a"), run("b"))).world();
    settle(&mut world);
    world
}

#[test]
fn the_runs_of_a_serial_group_take_turns() {
    let mut world = serial();
    assert_eq!(world.resource("b").unwrap().condition("Ready")["reason"], "Queued");
    assert_eq!(starts(&world), 1);
    world.aws.end_jobs(JobState::Failed);
    settle(&mut world);
    let order: Vec<_> = world.aws.accepted("StartJobRun").map(|it| it.object.name()).collect();
    assert_eq!(order, ["a", "b"]);
}

#[test]
fn a_frozen_request_takes_only_a_cancel() {
    let mut world = serial();
    let set = |world: &mut World, key, field, value: Value| {
        world.edit_spec(|spec| {
            spec.set(&["resources", key, "spec", "forProvider", field], value.clone())
        });
        settle(world);
        *world.resource(key).unwrap().at(&["spec", "forProvider", field]) == value
    };
    assert!(set(&mut world, "b", "releaseLabel", json!("edited")), "it has not been tried");
    assert!(set(&mut world.clone(), "a", "cancel", json!(true)));
    assert!(!set(&mut world, "a", "releaseLabel", json!("edited")));
    assert_eq!(world.composite().condition("Synced")["message"], "Unsynced resources: a");
}

#[test]
fn each_known_quirk_starts_the_job_again() {
    type Quirk = fn(&mut World);
    let quirks: [(&str, Quirk); 5] = [
        ("AWS forgets it", |world| {
            world.aws.end_jobs(JobState::Completed);
            world.aws.forget_jobs();
        }),
        ("the virtual cluster changes", |world| {
            let path = ["resources", "job", "spec", "forProvider", "virtualClusterId"];
            world.edit_spec(|spec| spec.set(&path, "two"));
        }),
        ("a stale external name is applied once", |world| {
            let path = ["resources", "job", "metadata", "annotations"];
            world.edit_spec(|spec| spec.set(&path, json!({"crossplane.io/external-name": "job"})));
            world.reconcile(&mut obedient).unwrap();
            world.provide_all();
            world.edit_spec(|spec| spec.unset(&path));
        }),
        ("it is deleted by hand", |world| {
            world.aws.end_jobs(JobState::Failed);
            world.delete_by_hand("job");
        }),
        ("the composite is restored before it", |world| world.restore_composite(&world.back_up())),
    ];
    for (quirk, happen) in quirks {
        let mut world = settled();
        happen(&mut world);
        settle(&mut world);
        assert_eq!(starts(&world), 2, "{quirk}");
    }
}

#[test]
fn a_whole_restore_adopts_everything() {
    let mut world = settled();
    let (mut backup, calls) = (world.back_up(), world.aws.calls.len());
    world.restore_composite(&backup);
    assert_eq!(world.composite().at(&["status"]), &Value::Null);
    backup.keys().iter().for_each(|key| world.restore_resource(&mut backup, key));
    settle(&mut world);
    let owner = world.resource("job").unwrap().controller().unwrap();
    assert_eq!(owner.at(&["uid"]), world.composite().at(&["metadata", "uid"]));
    assert_eq!(world.aws.calls.len(), calls);
}

#[test]
fn what_is_omitted_is_deleted_unless_the_result_is_fatal() {
    let mut world = settled();
    world.edit_spec(|spec| *spec = json!({"fatal": true, "resourceRefs": spec["resourceRefs"]}));
    settle(&mut world);
    assert_eq!(world.resources().count(), 2);
    assert!(!world.composite().is("Synced"));

    world.edit_spec(|spec| spec.unset(&["fatal"]));
    settle(&mut world);
    assert_eq!(world.composite().at(&["status", "sees"]), &json!([]), "references go at once");
    assert!(world.composite().is("Ready"), "nothing desired counts as all ready");
    assert!(world.aws.roles.is_empty());
    assert!(world.aws.jobs.values().all(|job| job.state == JobState::CancelPending));
    world.aws.advance_jobs();
    world.provide("job");
    assert_eq!(world.resources().count(), 0);
}

#[test]
fn an_omitted_field_goes_and_a_late_initialised_one_comes_back() {
    let mut world = settled();
    world.edit_spec(|spec| {
        spec.unset(&["resources", "role", "metadata", "labels"]);
        spec.unset(&["resources", "role", "spec", "forProvider", "permissionsBoundary"]);
    });
    world.reconcile(&mut obedient).unwrap();
    let role = world.resource("role").unwrap();
    assert_eq!(role["metadata"]["labels"].get("a"), None);
    assert_eq!(role["spec"]["forProvider"], json!({"maxSessionDuration": 3600, "path": "/"}));
    assert_eq!(role["metadata"]["generation"], 3);
    assert_eq!(role.condition("Synced")["observedGeneration"], 2);

    world.provide("role");
    let role = world.resource("role").unwrap();
    assert_eq!(role["spec"]["forProvider"]["permissionsBoundary"], "boundary");
}

#[test]
fn a_refused_create_ties_with_its_pending_mark_and_is_tried_again() {
    let mut world = settled();
    world.aws.end_jobs(JobState::Failed);
    world.delete_by_hand("job");
    world.aws.refusals.insert("job".into(), Refusal::Writes("no such release".into()));
    settle(&mut world);
    let job = world.resource("job").unwrap();
    let time = |mark| job.annotation(&format!("crossplane.io/external-create-{mark}"));
    assert_eq!((time("failed"), time("succeeded")), (time("pending"), ""));
    assert_eq!(job.annotation("crossplane.io/external-name"), "job");
    assert_eq!(job.condition("Synced")["message"], "create failed: no such release");

    world.aws.refusals.clear();
    settle(&mut world);
    assert_eq!(starts(&world), 2);
}

#[test]
fn a_stale_read_shows_the_past_until_the_cache_catches_up() {
    let mut world = settled();
    world.lag(&Target::Resource("role".into()));
    world.drop_status(&Target::Resource("role".into()));
    assert!(world.reconcile(&mut obedient).unwrap().observed["role"].is("Ready"));
    world.catch_up();
    assert!(!world.reconcile(&mut obedient).unwrap().observed["role"].is("Ready"));
}

#[test]
fn a_retry_waits_a_second_and_the_clock_stamps_it() {
    let mut world = settled();
    world.clock.advance(SignedDuration::from_secs(86_399));
    world.aws.refusals.insert("role".into(), Refusal::Writes("denied".into()));
    world.aws.roles.clear();
    let attempts = [(); 2].map(|()| {
        (0..2).for_each(|_| _ = world.provide("role"));
        world
            .resource("role")
            .unwrap()
            .annotation("crossplane.io/external-create-failed")
            .to_owned()
    });
    assert_eq!(attempts, ["2024-01-01T23:59:59Z", "2024-01-02T00:00:00Z"]);
    assert_eq!(world.clock.now().to_string(), attempts[1]);

    world.clock.advance(SignedDuration::from_hours(1));
    world.delete_by_hand("job");
    let job = world.resource("job").unwrap();
    assert_eq!(job["metadata"]["deletionTimestamp"], "2024-01-02T01:00:00Z");
}

#[test]
fn two_composites_share_one_cluster_and_one_account() {
    let mut world = settled();
    let first = world.selected().clone();
    let spec = "{requires: {theirs: {apiVersion: iam.aws.crossplane.io/v1beta1, name: role}},
        resources: {role: {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Role,
            metadata: {name: second}, spec: {forProvider: {}}}}}";
    let second = claim("second", spec).add_to(&mut world);
    settle(&mut world);
    assert_eq!(world.paths(), ["role"]);
    assert_eq!(world.resource("role").unwrap().name(), "second");
    assert_eq!(world.composite()["status"]["found"]["theirs"], 1);
    assert_eq!(Vec::from_iter(world.aws.roles.keys()), ["role", "second"]);

    // Settling reconciles the first composite too, though the second is selected.
    world.select(&first).edit_spec(|spec| spec.unset(&["resources", "role"]));
    settle(world.select(&second));
    assert_eq!(world.composite()["status"]["found"]["theirs"], 0);
    assert_eq!(Vec::from_iter(world.aws.roles.keys()), ["second"]);
    assert_eq!(world.select(&first).paths(), ["job"]);
}

#[test]
fn a_composite_cannot_take_over_anothers_resource() {
    let mut world = settled();
    let (first, before) = (world.selected().clone(), world.resource("role").cloned());
    let spec = "{resources: {mine: {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Role,
        metadata: {name: role}, spec: {forProvider: {}}}}}";
    claim("second", spec).add_to(&mut world);
    settle(&mut world);
    assert_eq!(world.composite().condition("Synced")["message"], "Unsynced resources: mine");
    assert_eq!(world.resources().count(), 0);
    assert_eq!(world.select(&first).resource("role"), before.as_ref());
}

#[test]
fn objects_of_one_kind_and_name_are_told_apart_by_group_and_namespace() {
    let spec = "{resources: {
        contrib: {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Role, metadata: {name: same}},
        a: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: same, namespace: a}},
        b: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: same, namespace: b}}},
      requires: {
        everywhere: {apiVersion: rbac.authorization.k8s.io/v1},
        inOne: {apiVersion: rbac.authorization.k8s.io/v1, namespace: a},
        named: {apiVersion: rbac.authorization.k8s.io/v1, namespace: b, name: same},
        clusterScoped: {apiVersion: rbac.authorization.k8s.io/v1, name: same},
        otherGroup: {apiVersion: iam.aws.upbound.io/v1beta1, name: same}}}";
    let mut world = claim("toy", spec).world();
    (0..2).for_each(|_| _ = world.reconcile(&mut obedient).unwrap());
    let status = &world.composite()["status"];
    assert_eq!(status["sees"], json!(["a", "b", "contrib"]));
    let found =
        json!({"everywhere": 2, "inOne": 1, "named": 1, "clusterScoped": 0, "otherGroup": 0});
    assert_eq!(status["found"], found);
}

#[test]
fn a_kind_with_no_model_never_turns_ready_and_a_plan_says_so() {
    let spec = "{resources: {
        known: {apiVersion: iam.aws.upbound.io/v1beta1, kind: Role, spec: {forProvider: {}}},
        group: {apiVersion: containers.example.org/v1, kind: JobRun, spec: {forProvider: {}}},
        kind: {apiVersion: iam.aws.upbound.io/v1beta1, kind: User, spec: {forProvider: {}}}}}";
    let mut world = claim("toy", spec).world();
    settle(&mut world);
    assert!(world.resource("known").unwrap().is("Ready"));
    for key in ["group", "kind"] {
        assert_eq!(world.resource(key).unwrap()["status"], Value::Null, "{key}");
    }

    let mut notes = Plan::of(&claim("toy", spec), &mut obedient).unwrap().notes;
    notes.retain(|note| note.contains("no model"));
    assert_eq!(notes.len(), 2, "{notes:?}");
    assert!(notes[0].contains("`JobRun` in `containers.example.org/v1`, so `group`"), "{notes:?}");
    assert!(notes[1].contains("`User`"), "{notes:?}");
}

#[test]
fn provider_emr_gives_a_job_its_times_and_cancels_it_at_its_timeout() {
    let spec = "{resources: {job: {apiVersion: containers.emr.crossplane.io/v1alpha1, kind: JobRun,
        metadata: {name: job}, spec: {forProvider: {region: eu-west-1, virtualClusterId: one,
        executionRoleArn: role, releaseLabel: emr-7.14.0-latest, timeout: 1h,
        jobDriver: {sparkSubmitJobDriver: {entryPoint: a.py}}}}}}}";
    let mut world = claim("toy", spec).world();
    let mut after = |seconds| {
        world.clock.advance(SignedDuration::from_secs(seconds));
        settle(&mut world);
        while world.aws.advance_jobs() {}
        settle(&mut world);
        let job = world.resource("job").unwrap().at(&["status", "atProvider"]);
        json!([job["state"], job["createdAt"], job["finishedAt"], job["timedOut"]])
    };
    let running = json!(["RUNNING", "2024-01-01T00:01:00Z", null, null]);
    assert_eq!([after(60), after(3599)], [running.clone(), running]);
    let ended = json!(["CANCELLED", "2024-01-01T00:01:00Z", "2024-01-01T01:01:00Z", true]);
    assert_eq!([after(1), after(1)], [ended.clone(), ended]);
}

#[test]
fn a_request_has_the_clocks_time_and_a_restored_composite_is_new() {
    let mut world = settled();
    let created = |world: &World| world.composite()["metadata"]["creationTimestamp"].clone();
    world.clock.advance(SignedDuration::from_secs(60));
    let mut times = Vec::new();
    let mut function = |request: Bytes| {
        times.push(proto::RunFunctionRequest::decode(request.clone())?.now);
        obedient(request)
    };
    world.reconcile(&mut function).unwrap();
    assert_eq!(
        (times, created(&world)),
        (vec![Some(1_704_067_260)], json!("2024-01-01T00:00:00Z"))
    );
    world.restore_composite(&world.back_up());
    assert_eq!(created(&world), "2024-01-01T00:01:00Z");
}
