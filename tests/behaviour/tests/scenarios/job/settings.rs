//! Where the platform's settings come from, and what happens without them.

use function_emr_behaviour::claims::job::contrib;
use function_emr_behaviour::*;

const BOUNDARY: &str = "arn:aws:iam::111122223333:policy/boundary";

fn guardrails() -> Value {
    json!({"permissionsBoundaryArn": BOUNDARY, "tags": {"Owner": "platform"}})
}

fn governed() -> Rig {
    governed_on(Rig::job)
}

fn governed_on(provider: fn(Value) -> Rig) -> Rig {
    let mut job = provider(json!({}));
    job.settings(json!({"guardrails": guardrails()})).start();
    job
}

fn values(n: u8) -> Value {
    json!({
        "awsAccountID": format!("00000000000{n}"),
        "eksOIDC": format!("oidc.example.org/id/{n}"),
        "providerConfigName": format!("config-{n}"),
        "release": format!("emr-7.{n}.0-latest"),
    })
}

/// A claim that has settled under `settings`, with Crossplane's `environment`.
fn in_environment(spec: Value, settings: Value, environment: Value) -> Rig {
    let mut job = Rig::job(spec);
    job.world.set_settings(Some(&settings));
    let context = encode(&json!({"apiextensions.crossplane.io/environment": environment}));
    let mut function = |request| {
        let request: RunFunctionRequest = prost::Message::decode(request)?;
        let response = respond(&RunFunctionRequest { context: Some(context.clone()), ..request });
        Ok(prost::Message::encode_to_vec(&response).into())
    };
    job.history.push(job.world.settle(&mut function).unwrap());
    job
}

#[test]
fn a_value_from_the_environment_needs_an_entry_and_a_default_does_not() {
    let spec = json!({"awsAccountID": null, "eksOIDC": null, "jobParams": {"suspend": true}});
    let entry = json!({"namespaces": ["sales"], "mode": "ReadOnly", "s3": ["*"], "virtualClusterIds": ["*"]});
    let settings = |defaults| json!({"defaults": defaults, "guardrails": {"allow": [entry]}});
    let refused = in_environment(spec.clone(), settings(json!({})), values(3));
    for field in ["awsAccountID", "eksOIDC", "providerConfigName"] {
        assert_says(refused.fatal().unwrap(), &format!("environment.{field}: "));
    }
    assert_eq!(refused.keys(), NOTHING);
    assert!(in_environment(spec, settings(values(3)), values(4)).keys().contains(&"role"));
}

#[test]
fn the_claim_wins_over_the_defaults_and_those_over_the_environment() {
    let claim = |own: Value| {
        json!({
            "awsAccountID": own["awsAccountID"],
            "eksOIDC": own["eksOIDC"],
            "resourceConfig": {"providerConfigName": own["providerConfigName"]},
            "jobParams": {"release": own["release"]},
        })
    };
    let blanks: Value = values(0).entries(&[]).map(|(key, _)| (key, " ")).collect();
    for (own, defaults, n) in [
        (values(1), values(2), 1),
        (json!({}), values(2), 2),
        (blanks.clone(), values(2), 2),
        (json!({}), json!({}), 3),
        (json!({}), blanks, 3),
    ] {
        let mut environment = values(3);
        environment["others"] = json!({"keys": [1]});
        let job = in_environment(
            claim(own),
            unrestricted_by_default(json!({"defaults": defaults})),
            environment,
        );

        let provider = format!("::00000000000{n}:oidc-provider/oidc.example.org/id/{n}");
        assert_says(job.for_provider("role").text(&["assumeRolePolicyDocument"]), &provider);
        assert_eq!(job.for_provider("job-run")["releaseLabel"], values(n)["release"]);
        for spec in job.specs().values() {
            assert_eq!(spec["providerConfigRef"]["name"], values(n)["providerConfigName"]);
        }
    }
}

#[test]
fn without_any_default_the_release_and_provider_config_are_upstreams() {
    let job = Rig::running(json!({"jobParams": {"release": null}}));
    assert_eq!(job.for_provider("job-run")["releaseLabel"], "emr-6.4.0-latest");
    assert_eq!(job.resource("job-run")["spec"]["providerConfigRef"]["name"], "default");
}

#[test]
fn settings_in_the_input_compose_the_same_and_require_nothing() {
    let settings = unrestricted_by_default(
        json!({"guardrails": {"permissionsBoundaryArn": BOUNDARY}, "providers": {"aws": "Contrib", "jobs": "EMR"}}),
    );
    let mut job = Rig::job(json!({}));
    job.world.set_settings(Some(&settings));
    let mut request = job.request();
    let fetched = respond(&request);

    let mut input = decode(&request.input.unwrap());
    input.unset(&["settingsFrom"]);
    patch(&mut input, &settings);
    (request.input, request.extra_resources) = (Some(encode(&input)), Default::default());
    assert_eq!(desired(&fetched)["role"]["spec"]["forProvider"]["permissionsBoundary"], BOUNDARY);
    assert_eq!(respond(&request), RunFunctionResponse { requirements: None, ..fetched });
}

#[test]
fn settings_that_are_not_fetched_yet_keep_everything_and_send_no_result() {
    let mut restored = governed();
    restored.world.restore_composite(&restored.world.back_up());
    for job in [Rig::job(json!({})), Rig::job(json!({"eksOIDC": "?"})), governed(), restored] {
        // Without a choice of provider, the settings lead to one more requirement.
        let job = job.under(&json!({"providers": {"jobs": "EMR"}, "guardrails": guardrails()}));
        let mut request = job.request();
        let answered = respond(&request);
        request.extra_resources.clear();
        let pending = respond(&request);

        assert_eq!(pending.results, []);
        assert_eq!(desired(&pending).into_keys().collect::<Vec<_>>(), job.keys());
        for (key, manifest) in desired(&pending) {
            assert_eq!(manifest, desired(&answered)[key]);
        }
        assert_eq!(pending.requirements, answered.requirements, "or Crossplane calls again");
        let selector = &pending.requirements.unwrap().extra_resources["settings"];
        assert_eq!(selector.kind, "EnvironmentConfig");
        let name = proto::resource_selector::Match::MatchName("function-emr".into());
        assert_eq!(selector.r#match, Some(name));
    }
}

fn unusable() -> [(Option<Value>, &'static str); 6] {
    [
        (None, "input.settingsFrom"),
        (Some(json!({"guardrail": {}})), "settings.guardrail"),
        (Some(json!({"finishedRuns": "keep"})), "settings.finishedRuns"),
        (
            Some(json!({"defaults": {"awsAccountID": 111_122_223_333_u64}})),
            "settings.defaults.awsAccountID",
        ),
        (Some(json!({"defaults": {"release": "emr 7"}})), "settings.defaults.release"),
        (
            Some(json!({"guardrails": {"checks": {"placeholders": "Block"}}})),
            "settings.guardrails.checks.placeholders",
        ),
    ]
}

#[test]
fn missing_or_invalid_settings_hold_a_new_claim_and_say_so() {
    for (data, field) in unusable() {
        let mut job = Rig::job(json!({}));
        job.world.set_settings(data.as_ref());
        job.settle();
        assert_eq!((job.fatal(), job.keys().len(), job.is_ready()), (None, 0, false));
        assert_eq!(job.condition("Valid"), "False");
        assert_eq!(job.status()["findings"][0]["field"], field);
        job.settings(json!({})).start();
    }
}

#[test]
fn without_usable_settings_the_guardrails_stay_and_a_run_is_retired_if_they_can_be_read() {
    let before = governed_on(contrib::job);
    for (data, field) in unusable() {
        let mut job = before.clone();
        job.world.set_settings(data.as_ref());
        job.settle().end(JobState::Completed);
        let mut expected = before.specs();
        if ["settings.defaults.release", "settings.guardrails.checks.placeholders"].contains(&field)
        {
            expected.remove("job-run");
        }
        assert_eq!(job.specs(), expected, "{field}");
        assert_eq!(
            (job.phase(), &job.ledger()["runs"][0]["state"]),
            ("Succeeded", &json!("COMPLETED"))
        );
        assert_eq!(job.params(json!({"run": 2})).started(), ["job-run"]);
    }
}

#[test]
fn missing_settings_are_fatal_only_if_an_earlier_step_wants_something_new() {
    let mut job = governed();
    job.world.set_settings(None);
    let mut request = job.request();
    let queue = resource(&json!({"apiVersion": "sqs.aws.crossplane.io/v1beta1", "kind": "Queue"}));
    request.desired.get_or_insert_default().resources.insert("queue".into(), queue.clone());
    assert_says(fatal(&respond(&request)).unwrap(), "resources[queue]");

    request.observed.as_mut().unwrap().resources.insert("queue".into(), queue);
    let response = respond(&request);
    assert_eq!((fatal(&response), desired(&response).len()), (None, 6));
}

#[test]
fn all_unknown_and_mistyped_settings_are_reported_at_once_and_sorted() {
    let mut job = Rig::running(json!({}));
    let allow = json!([7, {"namespaces": ["sales", 1, "hr", true], "s4": []}]);
    job.settings(json!({"zone": 1, "defaults": {"release": 7}, "guardrails": {"allow": allow}}));
    let fields = [
        "defaults.release",
        "guardrails.allow[0]",
        "guardrails.allow[1].namespaces[1]",
        "guardrails.allow[1].namespaces[3]",
        "guardrails.allow[1].s4",
        "zone",
    ];
    assert_eq!(job.findings(), fields.map(|field| format!("Block settings settings.{field}")));
}
