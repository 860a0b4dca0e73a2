//! An offline Crossplane, its providers and AWS, around any way of calling the
//! function. It does no I/O and never reads the time, so it also runs in a browser.
//!
//! - [`input`] reads files, and finds a field's place in them.
//! - [`Platform`] matches claims with their Composition, settings and observed objects.
//! - [`Plan`] runs a claim to its end, and [`Render`] reconciles it once.
//! - [`Moment`] stops at a point on the way.
//! - [`diff`] compares two trees of claims, and [`who_can`] audits a cluster's roles.
//! - [`import`] turns StartJobRun requests into claims.
//! - [`World`] is the model under a plan. Tests step it one event at a time.

pub mod crossplane;
pub mod diff;
pub mod import;
pub mod input;
pub mod json_schema;
pub mod package;
pub mod plan;
pub mod prose;
pub mod provider;
pub mod rbac;
pub mod settings;
pub mod status_schema;
pub mod who_can;

mod clock;
mod context;
mod finding;
mod function;
mod moment;
mod object;
mod place;
mod platform;
mod render;
mod step;
mod store;
mod world;

pub use clock::Clock;
pub use context::Context;
pub use finding::Finding;
pub use function::{CallError, Function, native};
pub use jiff::{SignedDuration, Timestamp};
pub use moment::{Moment, Point};
pub use object::Object;
pub use plan::Plan;
pub use platform::{ClaimId, ExportedComposites, Files, Platform, ResolvedClaim};
pub use render::Render;
pub use store::Id;
pub use world::{Awaited, Backup, Target, World};
