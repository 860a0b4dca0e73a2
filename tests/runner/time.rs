//! The time that the runner tells the function.

use std::fs;

use function_emr_core::wire::proto::RunFunctionResponse;
use function_emr_core::wire::time_field;
use prost::Message;
use tempfile::NamedTempFile;
use tonic::Code;

use crate::support::requests::{REQUESTED, object, requested_job};
use crate::support::runner::{Runner, command};

const ENGINES: [&str; 2] = ["--engine=wasm", "--engine=native"];

/// Ten seconds before the job is asked to run.
const EARLY: &str = "--now=2024-12-31T23:59:50Z";

fn starts(response: &RunFunctionResponse) -> bool {
    response.desired.as_ref().unwrap().resources.contains_key(&format!("request-{REQUESTED}"))
}

#[tokio::test]
async fn it_is_the_systems_whatever_the_caller_says() {
    for engine in ENGINES {
        let runner = Runner::insecure(&[engine]).await;
        for sent in [None, Some(REQUESTED - 1), Some(i64::MIN)] {
            let response = runner.caller().await.run(&requested_job(sent)).await;
            assert!(starts(&response), "{engine} {sent:?}: {:?}", response.results);
        }
    }
}

#[tokio::test]
async fn the_flag_fixes_it_for_requests_of_any_size() {
    for engine in ENGINES {
        let runner = Runner::insecure(&[engine, EARLY]).await;
        assert_eq!(runner.logged("serving")[0]["fixed_time"], "2024-12-31T23:59:50Z");
        // A large request takes another way, on a thread of its own.
        for tag in [0, 300_000] {
            let mut request = requested_job(Some(REQUESTED));
            request.meta.get_or_insert_default().tag = "t".repeat(tag);
            let response = runner.caller().await.run(&request).await;
            assert!(!starts(&response));
            let composite = object(&response.desired.unwrap().composite.unwrap());
            assert_eq!(composite["status"]["nextRunAt"], "2025-01-01T00:00:00Z");
            assert_eq!(response.meta.unwrap().ttl.unwrap().seconds, 9);
        }
    }
}

#[tokio::test]
async fn a_plan_through_the_runner_still_says_when_a_future_request_starts() {
    let runner = Runner::insecure(&[EARLY]).await;
    let claim = fs::read_to_string("examples/smallest/claim.yaml").unwrap();
    let request = "annotations: {emr.crossplane.io/run-requested-at: '2025-01-01T00:00:00Z'}";
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, claim.replace("metadata:\n", &format!("metadata:\n  {request}\n"))).unwrap();
    let mut plan = command();
    plan.args(["plan", EARLY, "--settings=examples/smallest/settings.yaml"]).arg(file.path());
    let output = plan.arg(format!("--function={}", runner.address())).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("The requested run starts at 2025-01-01T00:00:00Z\n\n"), "{output:?}");
}

#[tokio::test]
async fn a_request_whose_last_field_is_cut_short_by_just_as_much_is_refused() {
    let mut request = requested_job(Some(REQUESTED)).encode_to_vec();
    request.extend([15 << 3 | 2, time_field(REQUESTED - 10).len().try_into().unwrap()]);
    for engine in ENGINES {
        let runner = Runner::insecure(&[engine, EARLY]).await;
        let status = runner.caller().await.call(request.clone()).await.unwrap_err();
        assert_eq!(status.code(), Code::InvalidArgument);
    }
}
