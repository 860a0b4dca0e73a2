//! The function as one step of a pipeline: its input, and other steps' work.

use function_emr_behaviour::*;

/// The request, as it is after another step.
fn after_another_step(job: &Rig) -> RunFunctionRequest {
    let mut request = job.request();
    let topic = proto::Resource {
        connection_details: [("url".into(), "kafka:9092".into())].into(),
        ready: proto::Ready::True.into(),
        ..resource(&json!({"apiVersion": "example.org/v1", "kind": "Topic",
            "spec": {"blank": "", "none": null, "empty": [], "half": 0.5}}))
    };
    let composite = proto::Resource {
        connection_details: [("user".into(), "orders".into())].into(),
        ..resource(&json!({"metadata": {"labels": {"a": "b"}}, "status": {"topic": {"name": ""}}}))
    };
    request.meta = Some(proto::RequestMeta { tag: "tag".into(), ..Default::default() });
    request.context = Some(encode(&json!({"example.org/notes": [1, null, {}]})));
    request.desired = Some(proto::State {
        composite: Some(composite),
        resources: [("topic".into(), topic)].into(),
    });
    request
}

#[test]
fn other_steps_resources_status_and_context_pass_through_whatever_happens() {
    let mut held = Rig::running(json!({}));
    held.edit(json!({"eksOIDC": "?"}));
    let jobs =
        [Rig::job(json!({})), Rig::running(json!({})), held, Rig::job(json!({"eksOIDC": "?"}))];
    let changes: [fn(&mut RunFunctionRequest); 3] =
        [|_| {}, |request| request.extra_resources.clear(), |request| request.input = None];
    for (job, change) in jobs.iter().flat_map(|job| changes.map(|change| (job, change))) {
        let mut request = after_another_step(job);
        change(&mut request);
        let response = respond(&request);
        assert_eq!(response.meta.unwrap().tag, "tag");
        assert_eq!(response.context, request.context);

        let (before, after) = (request.desired.unwrap(), response.desired.unwrap());
        assert_eq!(after.resources["topic"], before.resources["topic"]);
        let (before, after) = (before.composite.unwrap(), after.composite.unwrap());
        assert_eq!(after.connection_details, before.connection_details);
        for path in [&["metadata"][..], &["status", "topic"]] {
            assert_eq!(decode(&after.resource).at(path), decode(&before.resource).at(path));
        }
    }
}

#[test]
fn a_running_job_does_not_vouch_for_another_steps_resources() {
    let response = respond(&after_another_step(&Rig::running(json!({}))));
    assert_eq!(response.desired.unwrap().composite.unwrap().ready(), proto::Ready::Unspecified);
}

#[test]
fn a_later_steps_resource_is_left_to_that_step() {
    let mut request = Rig::running(json!({})).request();
    let alone = respond(&request);
    let topic = resource(&json!({"kind": "Topic", "metadata": {"name": "t"}, "status": 7}));
    for key in ["topic", "job-run-notes", "policy-extra", "attachment-of-mine"] {
        request.observed.as_mut().unwrap().resources.insert(key.into(), topic.clone());
    }
    assert_eq!(respond(&request), alone);
}

#[test]
fn an_earlier_step_that_uses_one_of_our_keys_is_refused() {
    let mut request = after_another_step(&Rig::job(json!({})));
    let resources = &mut request.desired.as_mut().unwrap().resources;
    resources.insert("role".into(), resources["topic"].clone());
    assert_says(fatal(&respond(&request)).unwrap(), "resources[role]");
}

#[test]
fn an_observed_resource_that_cannot_be_read_is_not_dropped() {
    let job = Rig::running(json!({}));
    for change in [json!({"kind": "XIRSA"}), json!({"spec": {"forProvider": {"tags": "a"}}})] {
        assert_says(fatal(&job.respond_seeing("role", change)).unwrap(), "resources[role]");
    }
}

#[test]
fn unreadable_input_is_fatal_and_names_the_field() {
    let request = Rig::running(json!({})).request();
    for (change, field, fix) in [
        (json!({"compose": "Jobrun"}), "input.compose", "`JobRun`"),
        (json!({"compose": null, "composes": "JobRun"}), "input.composes", "`compose`"),
        (json!({"apiVersion": "emr.fn.crossplane.io/v2"}), "input.apiVersion", "v1beta1"),
        (json!({"kind": "Resources"}), "input.kind", "`Input`"),
        (json!({"kind": null}), "input", "`kind`"),
        (json!({"settingsFrom": ["a"]}), "input.settingsFrom", "a string"),
        (json!({"finishedRuns": "Keep"}), "input.settingsFrom", "EnvironmentConfig"),
        (
            json!({"defaults": {"awsAccountId": "1"}}),
            "input.defaults.awsAccountId",
            "`awsAccountID`",
        ),
        (json!({"guardrails": {"tags": {"a": 1}}}), "input.guardrails.tags.a", "in quotes"),
    ] {
        let mut input = decode(request.input.as_ref().unwrap());
        patch(&mut input, &change);
        let response =
            respond(&RunFunctionRequest { input: Some(encode(&input)), ..request.clone() });
        assert_says(fatal(&response).unwrap(), field);
        assert_says(fatal(&response).unwrap(), fix);
    }
}

#[test]
fn an_empty_request_is_told_all_that_it_lacks() {
    let response = respond(&RunFunctionRequest::default());
    assert_says(fatal(&response).unwrap(), "observed.composite");
    assert_says(fatal(&response).unwrap(), "input");
}

#[test]
fn a_response_past_crossplanes_limit_is_a_fatal_result_that_says_so() {
    let mut request = Rig::job(json!({})).request();
    for (room, is_fatal) in [(20_000, false), (0, true)] {
        request.context = Some(encode(&json!({"a": "x".repeat((4 << 20) - room)})));
        let response = respond(&request);
        assert_eq!(fatal(&response).is_some_and(|message| message.contains("4 MiB")), is_fatal);
        assert!(prost::Message::encoded_len(&response) <= 4 << 20);
    }
}
