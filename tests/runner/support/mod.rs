pub mod caller;
pub mod certificates;
pub mod metrics;
pub mod requests;
pub mod runner;
pub mod unruly;

use std::time::{Duration, Instant};

/// Polls until `probe` gives a value. Only a failing test waits the full time.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(value) = probe().await {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}
