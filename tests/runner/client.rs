//! The client behind `--function`.

use bytes::Bytes;
use function_emr::client::{Client, Error};
use function_emr::engine::{Engine, EngineKind};
use prost::Message;
use tokio::task::spawn_blocking;
use tonic::Code;

use crate::support::certificates::FIRST;
use crate::support::requests::tagged;
use crate::support::runner::Runner;

async fn call(address: String, request: Bytes) -> Result<Bytes, Error> {
    spawn_blocking(move || Client::connect(&address)?.call(request)).await.unwrap()
}

#[tokio::test]
async fn it_gets_what_the_engine_gives() {
    let runner = Runner::insecure(&[]).await;
    let request = Bytes::from(tagged("client").encode_to_vec());
    let expected = Engine::new(EngineKind::Native).unwrap().call(request.clone()).unwrap();
    let address = runner.address().to_string();
    assert_eq!(call(address.clone(), request).await.unwrap(), expected);

    let error = call(address, "damaged".into()).await.unwrap_err();
    assert!(matches!(error, Error::Call { code: Code::InvalidArgument, .. }), "{error}");
}

#[tokio::test]
async fn it_says_why_there_is_no_answer() {
    for address in ["", "9443", "localhost", "http://localhost:9443", "a b:1"] {
        let error = call(address.into(), Bytes::new()).await.unwrap_err();
        assert!(matches!(error, Error::Address(_)), "{error}");
    }

    // Bound, so that it stays ours, but not listening.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let error = call(closed.local_addr().unwrap().to_string(), Bytes::new()).await.unwrap_err();
    assert!(error.to_string().contains("Connection refused"), "{error}");

    let folder = FIRST.folder();
    let runner = crate::tls::serve(folder.path()).await;
    let error = call(runner.address().to_string(), Bytes::new()).await.unwrap_err();
    assert!(error.to_string().contains("`--insecure`"), "{error}");
}
