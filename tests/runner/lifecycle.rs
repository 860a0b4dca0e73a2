//! Starting and stopping.

use std::net::TcpListener;

use crate::support::caller::{Caller, V1, prefix};
use crate::support::runner::{Runner, command};

#[test]
fn a_bad_setting_is_reported_before_any_port_is_bound() {
    // Binding first would fail on this port, with another message.
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("--address={}", taken.local_addr().unwrap());
    for (flags, expected) in [
        ("--debug", "no certificates: pass `--tls-certs-dir DIR`"),
        ("--tls-certs-dir=/nonexistent", "cannot read `/nonexistent/tls.crt`"),
        ("--insecure --metrics-address=8080", "--metrics-address: `8080` is not a [HOST]:PORT"),
        ("--insecure --metrics-address=:65536", "--metrics-address: `:65536` is not a [HOST]:PORT"),
        ("--insecure --max-recv-message-size=0", "--max-recv-message-size"),
        ("--insecure --max-concurrent-calls=65", "65 is not in 1..=64"),
        ("--insecure --engine=jit", "possible values: wasm, native"),
        ("--insecure", "--address: cannot listen on"),
    ] {
        let output = command().arg(&address).args(flags.split(' ')).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{flags}");
        assert!(error.contains(expected), "{flags}: {error}");
    }
}

#[tokio::test]
async fn the_first_log_line_says_what_runs_and_where() {
    let flags = ["--insecure", "--address=127.0.0.1:0", "--metrics-address=", "--engine=native"];
    let runner = Runner::start(command().args(flags)).await;
    let mut line = runner.logged("serving").remove(0);
    line.as_object_mut().unwrap().remove("timestamp").unwrap();
    let expected = serde_json::json!({
        "level": "INFO",
        "message": "serving",
        "version": env!("CARGO_PKG_VERSION"),
        "engine": "native",
        "address": runner.address().to_string(),
        "tls": false,
    });
    assert_eq!(line, expected);
    runner.caller().await.call("").await.unwrap();
}

#[tokio::test]
async fn a_signal_finishes_the_calls_that_have_begun_and_exits_with_0() {
    for signal in ["TERM", "INT"] {
        let mut runner = Runner::insecure(&["--max-concurrent-calls=1"]).await;
        let caller = runner.caller().await;
        let calls = [caller.open(V1, prefix(0)), caller.open(V1, prefix(0))];
        runner.metrics().wait_for("function_emr_calls_waiting", 2).await;

        runner.signal(signal);
        runner.wait_for_log("draining").await;
        assert!(Caller::plain(runner.address()).await.is_err());
        let [first, second] = calls.map(|call| call.finish(""));
        tokio::try_join!(first, second).unwrap();
        assert_eq!(runner.exit().await.code(), Some(0));
        assert!(!runner.log().contains("outlasted"), "{}", runner.log());
    }
}

#[tokio::test]
async fn a_caller_that_never_finishes_cannot_hold_up_the_exit() {
    let mut runner = Runner::insecure(&["--max-concurrent-calls=1"]).await;
    let caller = runner.caller().await;
    // Large requests are read one after the other, so these outlast any drain.
    let _stalled: Vec<_> = (0..50).map(|_| caller.open(V1, prefix(100_000))).collect();
    runner.metrics().wait_for("function_emr_calls_waiting", 50).await;

    runner.signal("TERM");
    assert_eq!(runner.exit().await.code(), Some(0));
    assert_eq!(runner.logged("closing the connections that outlasted the drain").len(), 1);
}
