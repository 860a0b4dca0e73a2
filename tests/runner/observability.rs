//! Metrics, logs, health and reflection.

use prost::Message;
use prost_types::FileDescriptorProto;
use serde_json::json;
use tonic::codegen::tokio_stream;
use tonic::transport::{Channel, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;
use tonic_reflection::pb::v1::{ServerReflectionRequest, ServerReflectionResponse};

use crate::support::caller::V1BETA1;
use crate::support::requests::{composite, request_for};
use crate::support::runner::Runner;

const SERVICES: [&str; 2] = [
    "apiextensions.fn.proto.v1.FunctionRunnerService",
    "apiextensions.fn.proto.v1beta1.FunctionRunnerService",
];

async fn channel(runner: &Runner) -> Channel {
    Endpoint::from_shared(format!("http://{}", runner.address())).unwrap().connect().await.unwrap()
}

#[tokio::test]
async fn calls_are_counted_under_the_go_sdks_names() {
    let runner = Runner::insecure(&[]).await;
    let caller = runner.caller().await;
    caller.call("").await.unwrap();
    caller.call("").await.unwrap();
    caller.call("damaged").await.unwrap_err();
    caller.call_path(V1BETA1, "").await.unwrap();

    let [v1, v1beta1] = SERVICES.map(|service| {
        format!("grpc_method=\"RunFunction\",grpc_service=\"{service}\",grpc_type=\"unary\"")
    });
    let version = env!("CARGO_PKG_VERSION");
    let metrics = runner.metrics();
    for (series, value) in [
        (format!("grpc_server_started_total{{{v1}}}"), 3),
        (format!("grpc_server_started_total{{{v1beta1}}}"), 1),
        (format!("grpc_server_msg_received_total{{{v1}}}"), 3),
        (format!("grpc_server_msg_sent_total{{{v1}}}"), 2),
        (format!("grpc_server_handled_total{{grpc_code=\"OK\",{v1}}}"), 2),
        (format!("grpc_server_handled_total{{grpc_code=\"InvalidArgument\",{v1}}}"), 1),
        (format!("grpc_server_handling_seconds_count{{{v1}}}"), 3),
        (format!("function_emr_build_info{{version=\"{version}\",engine=\"wasm\"}}"), 1),
        ("function_emr_guest_seconds_count".into(), 4),
        ("function_emr_guest_traps_total{cause=\"crash\"}".into(), 0),
    ] {
        assert_eq!(metrics.value(&series).await, Some(value), "{series}");
    }
    assert!(metrics.get("/").await.starts_with("HTTP/1.0 404"));
}

#[tokio::test]
async fn logs_are_json_and_hold_nothing_of_a_request() {
    let mut secret = composite();
    secret["metadata"]["name"] = json!("hunter2");
    secret["spec"]["jobParams"]["sparkEntryPoint"] = json!(["hunter2"]);
    let whole = request_for(&secret).encode_to_vec();
    let damaged = [&whole[..], b"\x12\x7fhunter2"].concat();

    for engine in ["--engine=wasm", "--engine=native"] {
        let runner = Runner::insecure(&["--debug", engine]).await;
        let caller = runner.caller().await;
        caller.call(whole.clone()).await.unwrap();
        caller.call(damaged.clone()).await.unwrap_err();

        assert_eq!(runner.logged("call answered")[0]["request_bytes"], whole.len());
        assert_eq!(runner.logged("call failed")[0]["code"], "InvalidArgument");
        assert_eq!(runner.log().lines().count(), 3);
        assert!(!runner.log().contains("hunter2"), "{}", runner.log());
    }
}

#[tokio::test]
async fn health_is_serving_until_the_drain() {
    let mut runner = Runner::insecure(&[]).await;
    let mut health = HealthClient::new(channel(&runner).await);
    let of = |service: &str| HealthCheckRequest { service: service.into() };
    for service in SERVICES.into_iter().chain([""]) {
        let status = health.check(of(service)).await.unwrap().into_inner().status();
        assert_eq!(status, ServingStatus::Serving, "{service}");
    }
    assert_eq!(health.check(of("other")).await.unwrap_err().code(), tonic::Code::NotFound);

    let mut watch = health.watch(of("")).await.unwrap().into_inner();
    let mut next = async || watch.message().await.unwrap().map(|answer| answer.status());
    assert_eq!(next().await, Some(ServingStatus::Serving));
    runner.signal("TERM");
    assert_eq!([next().await, next().await], [Some(ServingStatus::NotServing), None]);
    assert!(runner.exit().await.success());
}

#[tokio::test]
async fn reflection_describes_both_versions() {
    let runner = Runner::insecure(&[]).await;
    let mut reflection = ServerReflectionClient::new(channel(&runner).await);
    let request =
        |question| ServerReflectionRequest { host: String::new(), message_request: Some(question) };
    let mut ask = async |question| {
        let answers =
            reflection.server_reflection_info(tokio_stream::once(request(question))).await;
        answers.unwrap().into_inner().message().await.unwrap().unwrap().message_response.unwrap()
    };

    let list = MessageRequest::ListServices(String::new());
    let MessageResponse::ListServicesResponse(listed) = ask(list.clone()).await else { panic!() };
    for service in SERVICES {
        assert!(listed.service.iter().any(|each| each.name == service), "{listed:?}");
        let answer = ask(MessageRequest::FileContainingSymbol(service.into())).await;
        let MessageResponse::FileDescriptorResponse(files) = answer else { panic!("{answer:?}") };
        let file = FileDescriptorProto::decode(&files.file_descriptor_proto[0][..]).unwrap();
        let package = service.strip_suffix("FunctionRunnerService").unwrap();
        assert_eq!(file.service[0].method[0].input_type(), format!(".{package}RunFunctionRequest"));
        assert_eq!(file.message_type[0].field[0].type_name(), format!(".{package}RequestMeta"));
    }

    // The older protocol, which many tools still speak, has the same messages.
    let path = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
    let answer = runner.caller().await.call_path(path, request(list).encode_to_vec()).await;
    let answer = ServerReflectionResponse::decode(answer.unwrap()).unwrap().message_response;
    assert!(matches!(answer, Some(MessageResponse::ListServicesResponse(_))));
}
