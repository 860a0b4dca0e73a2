//! A function that answers later.

use std::cell::Cell;
use std::collections::BTreeSet;

use bytes::Bytes;
use function_emr_core::wire::proto::RunFunctionResponse;
use function_emr_preview::{CallError, native};
use function_emr_web::{Draft, Fault, UserStep, View, relayed};
use futures_util::FutureExt;
use prost::Message;
use serde_json::{Value, json};

use crate::{draft, view};

fn relay(draft: &Draft, send: impl Fn(Bytes) -> Result<Bytes, CallError>) -> Result<Value, Fault> {
    let view = relayed(draft, async |request| send(request)).now_or_never().unwrap();
    view.map(|view| json!(view))
}

#[test]
fn a_relayed_view_is_the_same_and_repeats_no_call() {
    let draft = draft("wordcount", &[UserStep::End]);
    let mut requests = BTreeSet::new();
    let direct = View::of(&draft, &mut |request| {
        requests.insert(request.clone());
        native(request)
    });
    let calls = Cell::new(0);
    let relayed = relay(&draft, |request| {
        calls.set(calls.get() + 1);
        native(request)
    });
    assert_eq!(relayed.unwrap(), json!(direct.unwrap()));
    assert_eq!(calls.get(), requests.len());
}

#[test]
fn a_relayed_view_holds_no_guess() {
    let draft = draft("wordcount", &[UserStep::Next]);
    let mut without_bucket = |request| {
        let mut response = RunFunctionResponse::decode(native(request)?)?;
        response.desired.iter_mut().for_each(|desired| _ = desired.resources.remove("s3-bucket"));
        Ok(response.encode_to_vec().into())
    };
    let relayed = relay(&draft, without_bucket).unwrap();
    assert_ne!(relayed, view(&draft));
    assert_eq!(relayed, json!(View::of(&draft, &mut without_bucket).unwrap()));

    let fault = relay(&draft, |_| Err("it is down".into())).unwrap_err();
    assert_eq!(fault.message, "cannot call the function: it is down");
}
