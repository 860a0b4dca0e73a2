//! A view from a function that answers later.
//!
//! The preview calls the function and waits, which a page cannot do. So the view is made with the
//! linked-in function guessing each answer that has not come yet, the guessed requests are sent,
//! and it is made again, until it took no guess. Where both agree, that is the second time.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use function_emr_preview::{CallError, crossplane, native};
use futures_util::future::try_join_all;

use crate::{Draft, Fault, View};

/// The view of a draft, made only of what `send` answered.
pub async fn relayed(
    draft: &Draft,
    send: impl AsyncFn(Bytes) -> Result<Bytes, CallError>,
) -> Result<View, Fault> {
    let mut answers: BTreeMap<Bytes, Bytes> = BTreeMap::new();
    loop {
        let mut guessed = BTreeSet::new();
        let view = View::of(draft, &mut |request| match answers.get(&request) {
            Some(answer) => Ok(answer.clone()),
            None => {
                guessed.insert(request.clone());
                native(request)
            }
        });
        if guessed.is_empty() {
            return view;
        }
        let responses = try_join_all(guessed.iter().map(|request| send(request.clone()))).await;
        answers.extend(guessed.into_iter().zip(responses.map_err(crossplane::Error::Call)?));
    }
}
