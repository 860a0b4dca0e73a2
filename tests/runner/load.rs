//! Bursts and damage: every call is answered, and the runner goes on.

use bytes::Bytes;
use function_emr::engine::{Engine, EngineKind, Limits};
use prost::Message;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio::task::JoinSet;
use tonic::Code;

use crate::support::caller::{V1, prefix};
use crate::support::requests::{padded, tagged};
use crate::support::runner::Runner;
use crate::support::unruly;

#[tokio::test]
async fn a_thousand_damaged_requests_are_answered_as_the_native_engine_answers() {
    let runner = Runner::insecure(&[]).await;
    let caller = runner.caller().await;
    let native = Engine::new(EngineKind::Native).unwrap();
    let good = tagged("good").encode_to_vec();
    let mut random = ChaCha8Rng::seed_from_u64(1);

    // Some damage leaves valid protobuf, so go on until a thousand are refused.
    let mut refused = 0;
    while refused < 1000 {
        let mut bytes = good.clone();
        let at = random.random_range(0..bytes.len());
        match random.random_range(0..4) {
            0 => bytes.truncate(at),
            1 => bytes[at] ^= 1 << random.random_range(0..8),
            2 => bytes.insert(at, random.random()),
            _ => bytes[at..].fill_with(|| random.random()),
        }
        let bytes = Bytes::from(bytes);
        let expected = native.call(bytes.clone());
        let expected = expected.map_err(|cause| (Code::InvalidArgument, cause.to_string()));
        let answer = caller.call(bytes.clone()).await;
        let answer = answer.map_err(|status| (status.code(), status.message().to_owned()));
        assert_eq!(answer, expected, "{bytes:?}");
        refused += usize::from(answer.is_err());
    }
    assert_eq!(caller.run(&tagged("next")).await.meta.unwrap().tag, "next");
}

#[tokio::test]
async fn damage_is_refused_with_its_cause() {
    let runner = Runner::insecure(&[]).await;
    let status = runner.caller().await.call(&b"\x12\x05ab"[..]).await.unwrap_err();
    assert_eq!(status.code(), Code::InvalidArgument);
    assert!(status.message().contains("RunFunctionRequest.observed: buffer underflow"), "{status}");
}

#[tokio::test]
async fn broken_grpc_framing_fails_that_call_alone() {
    let (caller, _) = unruly::serve(Limits::default(), &[]).await;
    for (what, body) in [
        ("no message", vec![]),
        ("half a prefix", vec![0, 0]),
        ("half a message", [prefix(9), vec![0; 4]].concat()),
        ("two messages", [prefix(0), prefix(0)].concat()),
        ("a byte after the message", [prefix(1), vec![0; 2]].concat()),
        ("a compressed flag", vec![1, 0, 0, 0, 0]),
    ] {
        let status = caller.open(V1, body).finish("").await.unwrap_err();
        assert_eq!(status.code(), Code::Internal, "{what}");
        assert_eq!(caller.call("echo").await.unwrap(), "echo");
    }
    let status = caller.call_path("/no.such.Service/Method", "").await.unwrap_err();
    assert_eq!(status.code(), Code::Unimplemented);
}

#[tokio::test]
async fn two_hundred_callers_at_once_each_get_their_own_answer() {
    let runner = Runner::insecure(&[]).await;
    for connections in [1, 200] {
        let mut callers = Vec::new();
        for _ in 0..connections {
            callers.push(runner.caller().await);
        }
        let mut calls = JoinSet::new();
        for (number, caller) in callers.into_iter().cycle().take(200).enumerate() {
            calls.spawn(async move {
                let tag = number.to_string();
                assert_eq!(caller.run(&tagged(&tag)).await.meta.unwrap().tag, tag);
            });
        }
        assert_eq!(calls.join_all().await.len(), 200);
    }
}

#[tokio::test]
async fn calls_past_the_bound_wait_for_a_turn() {
    let (caller, metrics) = unruly::serve(Limits::default(), &["--max-concurrent-calls=2"]).await;
    let start = |request: &'static str| {
        let caller = caller.clone();
        async move { caller.call(request).await }
    };
    let loops: JoinSet<_> = ["loop"; 2].map(start).into_iter().collect();
    metrics.wait_for("function_emr_calls_running", 2).await;
    let mut echoes: JoinSet<_> = ["echo"; 3].map(start).into_iter().collect();
    metrics.wait_for("function_emr_calls_waiting", 3).await;

    while let Some(answer) = echoes.join_next().await {
        assert_eq!(answer.unwrap().unwrap(), "echo");
        let stopped = metrics.value("function_emr_guest_traps_total{cause=\"time\"}").await;
        assert!(stopped > Some(0), "a call ran while both turns were taken");
    }
    loops.join_all().await;
    assert_eq!(metrics.value("function_emr_calls_waiting").await, Some(0));
    assert_eq!(metrics.value("function_emr_calls_running").await, Some(0));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_burst_of_200_mib_stays_with_its_callers() {
    let runner = Runner::insecure(&["--max-concurrent-calls=2"]).await;
    let (caller, request) = (runner.caller().await, padded(1 << 20));
    caller.call(request.clone()).await.unwrap();
    let before = runner.peak_memory();

    let mut calls = JoinSet::new();
    for _ in 0..200 {
        let (caller, request) = (caller.clone(), request.clone());
        calls.spawn(async move { caller.call(request).await.unwrap() });
    }
    calls.join_all().await;
    let growth = runner.peak_memory().saturating_sub(before);
    assert!(growth < 50, "grew by {growth} MiB");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_burst_over_200_connections_takes_no_more_than_the_common_room() {
    let runner = Runner::insecure(&["--max-concurrent-calls=2", "--max-recv-message-size=2"]).await;
    let request = padded(1 << 20);
    let mut callers = Vec::new();
    for _ in 0..200 {
        callers.push(runner.caller().await);
    }
    runner.caller().await.call(request.clone()).await.unwrap();
    let before = runner.peak_memory();

    let mut calls = JoinSet::new();
    for caller in callers {
        let request = request.clone();
        calls.spawn(async move { caller.call(request).await.unwrap() });
    }
    calls.join_all().await;
    let growth = runner.peak_memory().saturating_sub(before);
    assert!(growth < 50, "grew by {growth} MiB");
}
