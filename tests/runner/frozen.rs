//! A client that stops in the middle of its requests delays only itself.

use bytes::Bytes;
use tokio::task::JoinSet;

use crate::support::caller::{Call, Caller, V1, prefix};
use crate::support::metrics::{Metrics, of_v1};
use crate::support::requests::padded;
use crate::support::runner::Runner;

const CALLS: usize = 32;

/// Calls that have sent all of `request` but its last byte.
fn freeze(caller: &Caller, request: &Bytes) -> Vec<Call> {
    let (_, most) = request.split_last().unwrap();
    let sent = Bytes::from([&prefix(request.len()), most].concat());
    (0..CALLS).map(|_| caller.open(V1, sent.clone())).collect()
}

async fn wait_until_started(metrics: &Metrics, calls: usize) {
    metrics.wait_for(&of_v1("grpc_server_started_total"), calls as u64).await;
}

#[tokio::test]
async fn other_connections_are_answered_before_any_frozen_call_is_given_up() {
    for (flag, clients, size) in [
        ("--max-concurrent-calls=8", 1, 100_000),
        ("--max-concurrent-calls=1", 1, 100_000),
        ("--max-concurrent-calls=8", 9, 100_000),
        ("--max-concurrent-calls=8", 9, 2_000),
        ("--max-recv-message-size=1", 1, 1 << 20),
    ] {
        let case = format!("{flag}, {clients} frozen at {size} bytes");
        let runner = Runner::insecure(&[flag, "--engine=native"]).await;
        let (request, mut frozen) = (padded(size), Vec::new());
        for _ in 0..clients {
            frozen.extend(freeze(&runner.caller().await, &request));
        }
        wait_until_started(&runner.metrics(), frozen.len()).await;

        let other = runner.caller().await;
        for size in [2_000, 100_000, 1 << 20] {
            other.call(padded(size)).await.unwrap();
            assert_eq!(runner.logged("call failed").len(), 0, "{case}");
        }

        let last = request.slice(size - 1..);
        let thawed: JoinSet<_> = frozen.into_iter().map(|call| call.finish(last.clone())).collect();
        for answer in thawed.join_all().await {
            assert_eq!(answer.err().map(|status| status.code()), None, "{case}");
        }
    }
}

#[tokio::test]
async fn a_small_request_is_answered_while_frozen_clients_fill_all_room_for_large_ones() {
    let runner = Runner::insecure(&["--max-recv-message-size=1"]).await;
    let (request, mut frozen) = (padded(1 << 20), Vec::new());
    for _ in 0..3 {
        frozen.extend(freeze(&runner.caller().await, &request));
    }
    wait_until_started(&runner.metrics(), frozen.len()).await;

    runner.caller().await.call(padded(60_000)).await.unwrap();
    assert_eq!(runner.logged("call failed").len(), 0);

    // The room comes back when they leave.
    frozen.into_iter().for_each(Call::abandon);
    runner.caller().await.call(request).await.unwrap();
}
