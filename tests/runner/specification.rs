//! Each MUST and SHOULD of Crossplane's function specification
//! (`contributing/specifications/functions.md`). The two about the package are in
//! tests/conformance/live/test_package.py. The one about using an SDK does not apply to Rust.

use std::collections::BTreeSet;

use clap::Parser;
use function_emr::engine::{Engine, EngineKind};
use function_emr_core::wire::proto::{
    Ready, Resource, RunFunctionRequest, RunFunctionResponse, Severity, State,
};
use prost::Message;
use serde_json::{Value, json};

use crate::support::caller::{Caller, V1, V1BETA1};
use crate::support::certificates::FIRST;
use crate::support::requests::{composite, encode, object, request_for, resource, tagged};
use crate::support::runner::{Runner, command, on_loopback};
use crate::support::unruly::Flags;
use crate::tls::is_served;

async fn run(request: &RunFunctionRequest) -> RunFunctionResponse {
    Runner::insecure(&[]).await.caller().await.run(request).await
}

fn severities(response: &RunFunctionResponse) -> Vec<Severity> {
    response.results.iter().map(|result| result.severity()).collect()
}

/// The request that follows once Crossplane has applied `response`.
fn after(response: &RunFunctionResponse, mut composite: Value) -> RunFunctionRequest {
    let desired = response.desired.clone().unwrap();
    composite["status"] = object(&desired.composite.unwrap())["status"].take();
    let observed = State { composite: Some(resource(&composite)), resources: desired.resources };
    RunFunctionRequest { observed: Some(observed), ..request_for(&composite) }
}

fn with_earlier_step(key: &str) -> RunFunctionRequest {
    let theirs = Resource {
        connection_details: [("password".into(), "hunter2".into())].into(),
        ready: Ready::True.into(),
        ..resource(&json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "b"}}))
    };
    let desired = State {
        composite: Some(resource(&json!({"status": {"theirs": 1}}))),
        resources: [(key.into(), theirs)].into(),
    };
    let context = encode(&json!({"example.org/theirs": [1, null]}));
    RunFunctionRequest { desired: Some(desired), context: Some(context), ..tagged("") }
}

#[tokio::test]
async fn must_serve_the_function_runner_service_and_should_serve_its_newest_version() {
    let runner = Runner::insecure(&[]).await;
    let (caller, request) = (runner.caller().await, tagged("tag").encode_to_vec());
    let v1 = caller.call_path(V1, request.clone()).await.unwrap();
    assert_eq!(caller.call_path(V1BETA1, request).await.unwrap(), v1);
    assert!(
        RunFunctionResponse::decode(v1).unwrap().desired.unwrap().resources.contains_key("role")
    );
}

#[tokio::test]
async fn must_echo_the_tag_and_not_depend_on_it() {
    let untagged = run(&request_for(&composite())).await;
    for tag in ["", "9f86d081", "żółć\n"] {
        let mut response = run(&tagged(tag)).await;
        assert_eq!(std::mem::take(&mut response.meta.as_mut().unwrap().tag), tag);
        assert_eq!(response, untagged);
    }
}

#[tokio::test]
async fn must_pass_on_desired_state_that_it_has_no_opinion_on() {
    let request = with_earlier_step("theirs");
    let response = run(&request).await;
    let desired = response.desired.unwrap();
    assert_eq!(desired.resources["theirs"], request.desired.unwrap().resources["theirs"]);
    assert_eq!(object(&desired.composite.unwrap())["status"]["theirs"], 1);
    assert_eq!(response.context, request.context);
}

#[tokio::test]
async fn must_set_only_the_status_of_the_composite() {
    let composite = object(&run(&tagged("")).await.desired.unwrap().composite.unwrap());
    assert_eq!(composite.as_object().unwrap().keys().collect::<Vec<_>>(), ["status"]);
}

#[tokio::test]
async fn must_not_set_the_status_of_a_composed_resource() {
    let mut request = after(&run(&tagged("")).await, composite());
    for observed in request.observed.as_mut().unwrap().resources.values_mut() {
        let mut manifest = object(observed);
        manifest["status"] = json!({"conditions": [{"type": "Ready", "status": "True"}]});
        *observed = resource(&manifest);
    }
    let resources = run(&request).await.desired.unwrap().resources;
    assert!(resources.len() >= 3);
    for (key, desired) in resources {
        assert_eq!(object(&desired).get("status"), None, "{key}");
    }
}

/// A response may be cached for its ttl, so neither time nor earlier calls may change it.
#[tokio::test]
async fn should_set_a_ttl_and_must_make_it_a_true_cache_lifetime() {
    let runner = Runner::insecure(&[]).await;
    let caller = runner.caller().await;
    let first = caller.run(&tagged("")).await;
    assert_eq!(first.meta.as_ref().unwrap().ttl.unwrap().seconds, 60);
    caller.run(&after(&first, composite())).await;
    assert_eq!(caller.run(&tagged("")).await, first);
    assert_eq!(run(&tagged("")).await, first);
}

#[tokio::test]
async fn must_be_fatal_only_to_stop_the_pipeline() {
    let mut invalid = composite();
    invalid["spec"]["jobParams"]["sparkEntryPoint"] = json!(7);
    assert_eq!(severities(&run(&request_for(&invalid)).await), [Severity::Fatal]);

    // With resources to keep and a status to write, the pipeline must go on.
    let held = run(&after(&run(&tagged("")).await, invalid)).await;
    assert_eq!(severities(&held), [Severity::Warning]);
}

#[tokio::test]
async fn must_not_return_a_result_on_every_call_and_should_report_only_transitions() {
    let first = run(&tagged("")).await;
    assert!(severities(&first).contains(&Severity::Warning));
    assert_eq!(run(&after(&first, composite())).await.results, []);
}

#[tokio::test]
async fn must_accept_debug_which_is_off_by_default() {
    for (flags, lines) in [(&[][..], 0), (&["--debug"], 1), (&["-d"], 1)] {
        let runner = Runner::insecure(flags).await;
        runner.caller().await.call("").await.unwrap();
        assert_eq!(runner.logged("call answered").len(), lines);
    }
}

#[tokio::test]
async fn must_use_tls_from_the_flag_or_the_environment_unless_insecure() {
    let folder = FIRST.folder();
    let (mut by_flag, mut by_variable) = (on_loopback(), on_loopback());
    by_flag.env("TLS_SERVER_CERTS_DIR", "/nonexistent").arg("--tls-certs-dir").arg(folder.path());
    by_variable.env("TLS_SERVER_CERTS_DIR", folder.path());
    for mut command in [by_flag, by_variable] {
        let runner = Runner::start(&mut command).await;
        assert!(is_served(&runner, FIRST.crossplane()).await);
        runner.caller().await.call("").await.unwrap_err();
    }
}

#[tokio::test]
async fn must_let_insecure_win_over_a_certificate_folder() {
    let folder = FIRST.folder();
    for folder in [folder.path().to_str().unwrap(), "/nonexistent"] {
        let runner = Runner::insecure(&["--tls-certs-dir", folder]).await;
        runner.caller().await.call("").await.unwrap();
    }
}

/// The port itself may be taken on this machine. The package's test, which has a network of its
/// own, binds it.
#[tokio::test]
async fn must_listen_on_tcp_9443_either_way() {
    for flags in [&["function-emr"][..], &["function-emr", "--insecure"]] {
        assert_eq!(Flags::parse_from(flags).options.address, ":9443");
    }
    let flags = ["--insecure", "--address=:0", "--metrics-address="];
    let runner = Runner::start(command().args(flags)).await;
    assert!(runner.address().ip().is_unspecified());
    let over_ipv4 = Caller::plain(([127, 0, 0, 1], runner.address().port()).into()).await;
    over_ipv4.unwrap().call("").await.unwrap();
}

#[tokio::test]
async fn must_not_assume_a_deployment_style() {
    let empty = tempfile::tempdir().unwrap();
    let runner =
        Runner::start(on_loopback().arg("--insecure").env_clear().current_dir(&empty)).await;
    assert_eq!(runner.caller().await.run(&tagged("")).await, run(&tagged("")).await);
    assert_eq!(empty.path().read_dir().unwrap().count(), 0);
}

/// The host offers no imports, so a guest that loads has no network, files, clock or randomness.
#[test]
fn must_not_assume_a_network_and_should_fail_gracefully_without_one() {
    assert_eq!(Engine::new(EngineKind::Wasm).err(), None);
}

/// The one SHOULD that is not followed. With a generated name, a lagging cache can make Crossplane
/// create a second JobRun. The rule is there against clashes, which the composite's uid rules out.
#[tokio::test]
async fn should_omit_names_but_derives_ones_that_cannot_clash() {
    let mut twin = composite();
    twin["metadata"]["uid"] = json!("0b7e4c52-1d9a-4f36-8e05-c2a6d3f81b94");
    let mut names = Vec::new();
    for composite in [composite(), twin] {
        let resources = run(&request_for(&composite)).await.desired.unwrap().resources;
        let name = |each| object(each)["metadata"]["name"].as_str().unwrap().to_owned();
        names.push(resources.values().map(name).collect::<BTreeSet<_>>());
    }
    assert!(!names[0].is_empty() && names[0].is_disjoint(&names[1]), "{names:?}");
}

#[tokio::test]
async fn should_avoid_key_clashes_with_other_steps() {
    let request = with_earlier_step("role");
    let response = run(&request).await;
    assert_eq!(severities(&response), [Severity::Fatal]);
    assert!(response.results[0].message.contains("resources[role]"));
    assert_eq!(response.desired, request.desired);
}
