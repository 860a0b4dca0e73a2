//! Calls a running function over plain-text gRPC, as `crossplane render` does.

use std::time::Duration;

use bytes::Bytes;
use function_emr_rpc::{Api, Undecoded};
use http::uri::PathAndQuery;
use tokio::runtime::{self, Runtime};
use tonic::client::Grpc;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// That of `crossplane render`.
const CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// A blocking connection to a server that runs with `--insecure`.
pub struct Client {
    address: String,
    channel: Channel,
    runtime: Runtime,
}

impl Client {
    /// Connects to `HOST:PORT`, or to `:PORT` on this machine.
    pub fn connect(address: &str) -> Result<Self, Error> {
        let failed = |cause: &dyn std::error::Error| Error::Connect {
            address: address.into(),
            cause: root_cause(cause),
        };
        let authority = match address.rsplit_once(':') {
            Some((host, port)) if port.parse::<u16>().is_ok() && !host.contains('/') => {
                format!("{}:{port}", if host.is_empty() { "localhost" } else { host })
            }
            _ => return Err(Error::Address(address.into())),
        };
        let endpoint = Endpoint::from_shared(format!("http://{authority}"))
            .map_err(|_| Error::Address(address.into()))?
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(CALL_TIMEOUT);
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| failed(&cause))?;
        let channel = runtime.block_on(endpoint.connect()).map_err(|cause| failed(&cause))?;
        Ok(Self { address: address.into(), channel, runtime })
    }

    /// Turns an encoded `RunFunctionRequest` into an encoded response. Like Crossplane, it falls
    /// back to v1beta1 if the server lacks v1, and takes no response over 4 MiB.
    pub fn call(&self, request: Bytes) -> Result<Bytes, Error> {
        let response = self.runtime.block_on(async {
            match self.send(Api::V1, request.clone()).await {
                Err(status) if status.code() == Code::Unimplemented => {
                    self.send(Api::V1Beta1, request).await
                }
                response => response,
            }
        });
        response.map_err(|status| {
            let address = self.address.clone();
            // A status has a source only if it was made on this side, from a transport error.
            match std::error::Error::source(&status) {
                Some(cause) => Error::Broken { address, cause: root_cause(cause) },
                None => {
                    Error::Call { address, code: status.code(), message: status.message().into() }
                }
            }
        })
    }

    async fn send(&self, api: Api, request: Bytes) -> Result<Bytes, Status> {
        let mut grpc = Grpc::new(self.channel.clone());
        grpc.ready().await.map_err(|cause| Status::from_error(cause.into()))?;
        let path = PathAndQuery::from_static(api.path());
        Ok(grpc.unary(Request::new(request), path, Undecoded).await?.into_inner())
    }
}

/// tonic's own text is just "transport error".
fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(cause) = error.source() {
        error = cause;
    }
    error.to_string()
}

/// Why a server gave no response.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum Error {
    #[error("`{0}` is not an address: write HOST:PORT, as in `localhost:9443`")]
    Address(String),
    #[error("cannot connect to the function at `{address}`: {cause}")]
    Connect { address: String, cause: String },
    #[error("no answer from `{address}`: {cause}; is it a function that runs with `--insecure`?")]
    Broken { address: String, cause: String },
    #[error("the function at `{address}` answered {code:?}: {message}")]
    Call { address: String, code: Code, message: String },
}
