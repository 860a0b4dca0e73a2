//! Each limit, exceeded, with the next call succeeding.

use std::time::Duration;

use function_emr::engine::Limits;
use function_emr_core::wire::proto::{Severity, State};
use serde_json::json;
use tonic::{Code, Status};

use crate::support::caller::{V1, prefix};
use crate::support::metrics::of_v1;
use crate::support::requests::{composite, padded, request_for, resource, tagged};
use crate::support::runner::Runner;
use crate::support::unruly;

fn parts(status: &Status) -> (Code, &str) {
    (status.code(), status.message())
}

fn traps(cause: &str) -> String {
    format!("function_emr_guest_traps_total{{cause=\"{cause}\"}}")
}

#[tokio::test]
async fn a_guest_gets_256_mib_and_not_a_page_more() {
    let (caller, metrics) = unruly::serve(Limits::default(), &[]).await;
    let grow_to = |pages: u32| [&b"g"[..], &pages.to_le_bytes()].concat();

    let status = caller.call(grow_to(4097)).await.unwrap_err();
    let message = "the function needed more than its 256 MiB of memory";
    assert_eq!(parts(&status), (Code::ResourceExhausted, message));
    caller.call(grow_to(4096)).await.unwrap();
    assert_eq!(metrics.value(&traps("memory")).await, Some(1));
}

#[tokio::test]
async fn a_request_that_does_not_fit_the_guest_is_a_lack_of_memory() {
    let (caller, _) = unruly::serve(Limits { memory: 1 << 20, ..Limits::default() }, &[]).await;
    for size in [1 << 20, 2 << 20] {
        let status = caller.call(vec![0; size]).await.unwrap_err();
        let message = "the function needed more than its 1 MiB of memory";
        assert_eq!(parts(&status), (Code::ResourceExhausted, message));
    }
    assert_eq!(caller.call("echo").await.unwrap(), "echo");
}

#[tokio::test]
async fn a_guest_that_loops_is_stopped_after_5_s_and_stalls_no_other_call() {
    let (caller, metrics) = unruly::serve(Limits::default(), &[]).await;
    let other = async {
        metrics.wait_for("function_emr_calls_running", 1).await;
        assert_eq!(caller.call("echo").await.unwrap(), "echo");
        assert_eq!(metrics.value(&traps("time")).await, Some(0));
    };
    let (slow, ()) = tokio::join!(caller.call("loop"), other);

    let message = "the function ran for more than its 5s";
    assert_eq!(parts(&slow.unwrap_err()), (Code::DeadlineExceeded, message));
    assert_eq!(metrics.value(&traps("time")).await, Some(1));
    assert_eq!(caller.call("echo").await.unwrap(), "echo");
}

#[tokio::test]
async fn a_guest_whose_caller_left_keeps_its_turn_until_it_is_stopped() {
    let limits = Limits { time: Duration::from_secs(2), ..Limits::default() };
    let (caller, metrics) = unruly::serve(limits, &["--max-concurrent-calls=1"]).await;
    let mut call = caller.open(V1, [prefix(1), b"l".to_vec()].concat());
    call.end();
    metrics.wait_for(&of_v1("grpc_server_msg_received_total"), 1).await;
    call.abandon();

    assert_eq!(caller.call("echo").await.unwrap(), "echo");
    assert_eq!(metrics.value(&traps("time")).await, Some(1));
}

#[tokio::test]
async fn a_crash_fails_its_own_call_and_names_the_cause() {
    let (caller, metrics) = unruly::serve(Limits::default(), &[]).await;
    for (request, cause) in [
        ("panic", "panic at unruly.rs:1:1"),
        ("trap", "wasm trap: wasm `unreachable` instruction executed"),
        ("stack", "wasm trap: call stack exhausted"),
        ("wild", "its reply is outside its memory"),
    ] {
        let status = caller.call(request).await.unwrap_err();
        assert_eq!(parts(&status), (Code::Internal, &*format!("the function crashed: {cause}")));
        assert_eq!(caller.call("echo").await.unwrap(), "echo");
    }
    assert_eq!(metrics.value(&traps("crash")).await, Some(4));
}

#[tokio::test]
async fn a_panic_whose_place_is_not_read_in_time_is_not_reported_without_it() {
    let limits = Limits { time: Duration::from_millis(200), ..Limits::default() };
    let (caller, _) = unruly::serve(limits, &[]).await;
    assert_eq!(caller.call("hang").await.unwrap_err().code(), Code::DeadlineExceeded);
}

#[tokio::test]
async fn no_call_sees_the_memory_of_an_earlier_one() {
    let (caller, _) = unruly::serve(Limits::default(), &[]).await;
    for _ in 0..100 {
        assert_eq!(caller.call("count").await.unwrap(), [1][..]);
    }
}

#[tokio::test]
async fn a_request_may_be_32_mb_or_what_the_flag_says() {
    for (flags, mb) in [(&[][..], 32), (&["--max-recv-message-size=1"], 1)] {
        let runner = Runner::insecure(flags).await;
        let caller = runner.caller().await;
        let message = format!("the request is larger than {mb} MB: raise --max-recv-message-size");

        let sent = caller.call(padded((mb << 20) + 1)).await.unwrap_err();
        let announced = caller.open(V1, prefix(u32::MAX as usize)).stall().await.unwrap_err();
        assert_eq!(parts(&sent), (Code::ResourceExhausted, &*message));
        assert_eq!(parts(&announced), (Code::ResourceExhausted, &*message));
        caller.call(padded(mb << 20)).await.unwrap();
    }
}

#[tokio::test]
async fn a_response_over_4_mib_becomes_a_fatal_result() {
    let runner = Runner::insecure(&[]).await;
    let caller = runner.caller().await;
    for (size, fatal) in [(4 << 20, true), (4_000_000, false)] {
        let data =
            json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "a".repeat(size)}});
        let mut request = tagged("large");
        let resources = [("earlier".into(), resource(&data))].into();
        request.desired = Some(State { resources, ..State::default() });

        let response = caller.run(&request).await;
        let refusal = response.results.iter().find(|result| result.severity() == Severity::Fatal);
        assert_eq!(refusal.map(|result| result.message.contains("4 MiB")), fatal.then_some(true));
        assert!(prost::Message::encoded_len(&response) <= 4 << 20);
        assert_eq!(response.meta.unwrap().tag, "large");
    }
}

#[tokio::test]
async fn deep_nesting_and_long_lists_are_findings_and_no_trap() {
    let nested = (0..200).fold(json!("leaf"), |inner, _| json!({"a": inner}));
    let uris: Vec<_> = (0..201).map(|n| format!("s3://sales-data/{n}/")).collect();
    let (mut deep, mut long) = (composite(), composite());
    deep["spec"]["jobParams"]["configurationOverrides"] = nested;
    long["spec"]["access"] = json!({"read": uris});

    let runner = Runner::insecure(&[]).await;
    let caller = runner.caller().await;
    for (composite, limit) in [(deep, "30"), (long, "200")] {
        let results = caller.run(&request_for(&composite)).await.results;
        assert!(results.iter().any(|result| result.message.contains(limit)), "{results:?}");
    }
    assert!(!caller.run(&tagged("next")).await.desired.unwrap().resources.is_empty());
}

#[tokio::test]
async fn a_request_that_never_arrives_is_given_up_and_frees_its_room() {
    let (caller, _) = unruly::serve(Limits::default(), &["--max-concurrent-calls=1"]).await;
    for call in [vec![0], prefix(100), prefix(32 << 20)].map(|first| caller.open(V1, first)) {
        let status = call.stall().await.unwrap_err();
        assert_eq!(parts(&status), (Code::DeadlineExceeded, "the request took over 10s to arrive"));
    }
    assert_eq!(caller.call(vec![0; 100_000]).await.unwrap().len(), 100_000);
}
