//! The exports to JavaScript, which take and give JSON, and the way to the runner.

use bytes::Bytes;
use function_emr_preview::{CallError, native};
use function_emr_rpc::{Api, Undecoded};
use http::uri::PathAndQuery;
use tonic::client::Grpc;
use tonic::{Code, Request};
use tonic_web_wasm_client::Client;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::{Draft, View, answer, relayed};

/// The list of [`crate::Example`]s.
#[wasm_bindgen]
pub fn examples() -> Result<String, JsError> {
    Ok(serde_json::to_string(&crate::examples())?)
}

/// The [`crate::Outcome`] of a [`Draft`]. With the origin of a `runner`, the function is called there
/// over gRPC-Web.
#[wasm_bindgen]
pub async fn evaluate(draft: String, runner: Option<String>) -> Result<String, JsError> {
    let draft: Draft = serde_json::from_str(&draft)?;
    let view = async || match runner {
        Some(origin) => relayed(&draft, async |request| send(&origin, request).await).await,
        None => View::of(&draft, &mut native),
    };
    Ok(answer(&draft, view).await.to_string())
}

async fn send(origin: &str, request: Bytes) -> Result<Bytes, CallError> {
    let mut grpc = Grpc::new(Client::new(origin.to_owned()));
    grpc.ready().await?;
    let path = PathAndQuery::from_static(Api::V1.path());
    match grpc.unary(Request::new(request), path, Undecoded).await {
        Ok(response) => Ok(response.into_inner()),
        // The runner never sends this code. tonic gives it to a failed fetch.
        Err(status) if status.code() == Code::Unknown => {
            Err("the runner does not answer; is `function-emr playground` still running?".into())
        }
        Err(status) => {
            Err(format!("the runner answered {:?}: {}", status.code(), status.message()).into())
        }
    }
}
