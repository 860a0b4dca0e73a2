//! What has gone wrong in the steps, which no finding of the plan can tell.

use function_emr_preview::Object;
use serde::Serialize;
use serde_json::Value;

use super::Offer;
use crate::UserStep;
use crate::walk::{State, Walk};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Setback {
    key: String,
    /// `Refused` or `Failed`.
    state: State,
    message: String,
    /// The step that ends it.
    remedy: Option<Offer>,
}

impl Setback {
    /// Each resource that is refused, and the newest run if it has failed.
    pub fn all(walk: &Walk) -> Vec<Self> {
        let setback = |object: &Value| {
            let (key, state) = (object.key().to_owned(), walk.state(object.key()));
            let message = match state {
                State::Refused => object.condition("Synced").text(&["message"]),
                State::Failed if walk.runs.last() == Some(&key) => "The latest run has failed.",
                _ => return None,
            };
            let accept = Offer { label: "Accept", step: UserStep::Make(key.clone()) };
            let remedy = walk.allows(&accept.step).then_some(accept);
            Some(Self { key, state, message: message.to_owned(), remedy })
        };
        walk.world.resources().filter_map(setback).collect()
    }
}
