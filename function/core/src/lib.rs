//! The logic of function-emr: a request in, a response out, and no I/O.
//!
//! Data flows one way, and a module uses only those listed before it:
//!
//! | Module | Job |
//! |---|---|
//! | [`text`], [`yaml`], [`wire`] | Text, YAML and protobuf, in and out |
//! | [`aws`] | Values that are valid by construction |
//! | [`step`] | A step's name, and field paths |
//! | [`api`] | The input, and the composites' specs and statuses |
//! | [`checks`] | Findings and their levels |
//! | [`spark`] | Submit lines and EMR configurations |
//! | [`schedule`] | Cron lines, time zones and their ticks |
//! | `settings` | The platform's defaults and rules |
//! | [`audit`] | What the settings imply, for the commands |
//! | `plan` | The provider-neutral graph, and what was observed of it |
//! | `blueprints` | Spec and observations to plan and status |
//! | `providers` | Nodes to manifests and back |
//! | `guardrails` | The boundary, the tags and revocation, over all desired resources |
//! | `compose` | The gate, the conditions and the response |

pub mod api;
pub mod audit;
pub mod aws;
mod blueprints;
pub mod checks;
mod compose;
mod guardrails;
mod plan;
mod providers;
mod rbac;
pub mod schedule;
mod settings;
pub mod spark;
pub mod step;
pub mod text;
pub mod wire;
pub mod yaml;

pub use blueprints::{Cause, Origin};
pub use compose::is_own;
pub use plan::is_named_by;
pub use rbac::{ComposingStep, cluster_roles};

use bytes::Bytes;
use prost::Message;

/// Answers an encoded `RunFunctionRequest` with an encoded `RunFunctionResponse`.
///
/// The same request always gets the same bytes. The time is part of it: see [`wire::time_field`].
///
/// # Errors
///
/// Only for damaged protobuf. A mistake in a claim, the settings or the input gets a response that
/// says what is wrong.
pub fn run(request: Bytes) -> Result<Vec<u8>, wire::Error> {
    let decoded = wire::proto::RunFunctionRequest::decode(request.clone())?;
    let reader = wire::Reader::default();
    let response = compose::respond(decoded, &wire::UnknownFields::of(&request), &reader);
    reader.finish()?;
    Ok(response)
}
