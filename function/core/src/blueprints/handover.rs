//! What a named step tells the steps after it, beyond its status. It travels in the pipeline's context,
//! so it is never stored, and its format can change.

use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::{BackfillDate, PREFIX};
use crate::plan::Composite;
use crate::wire::Struct;

/// It is empty for a step that is neither a job nor a SparkRole.
#[derive(Debug, Default, Serialize)]
pub struct Handover {
    pub job: Option<Progress>,
    pub role: Option<StepRole>,
}

/// How far a job has got.
#[derive(Debug, Serialize, Deserialize)]
pub struct Progress {
    /// Its last runs, oldest first.
    pub runs: Vec<PastRun>,
    /// The earliest date of a backfill for which it may still succeed.
    pub backfill: Option<BackfillDate>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PastRun {
    /// As status has it.
    pub cause: String,
    /// Its `$(time)`.
    pub time: Option<String>,
    /// Absent until it has ended.
    pub succeeded: Option<bool>,
    pub finished_at: Option<Timestamp>,
}

/// What a job needs to know of a SparkRole that its status does not say.
#[derive(Debug, Serialize)]
pub struct StepRole {
    pub namespace: Option<String>,
    /// Null while the step has none.
    pub spec: Value,
    /// Whether AWS has applied all that its spec asks for now.
    pub ready: bool,
}

impl Handover {
    pub fn context_key(step: &str) -> String {
        format!("internal.{PREFIX}{step}")
    }
}

/// The named steps that have run so far, as the request's context shows them.
#[derive(Clone, Copy)]
pub struct EarlierSteps<'a>(pub Struct<'a>);

impl<'a> EarlierSteps<'a> {
    pub fn has(self, step: &str) -> bool {
        self.0.get::<IgnoredAny>(&[&Handover::context_key(step)]).is_some()
    }

    pub fn job(self, step: &str) -> Option<Progress> {
        self.0.get(&[&Handover::context_key(step), "job"])
    }

    /// The step's status, as it will be published.
    pub fn status(self, step: &str) -> Struct<'a> {
        self.0.at_or_empty(&[&[PREFIX, step].concat()])
    }

    /// A [`StepRole`], still encoded.
    pub fn role(self, step: &str) -> Option<Struct<'a>> {
        self.0.at(&[&Handover::context_key(step), "role"]).ok().flatten()
    }

    /// Whether the published status shows a step of this name that makes a role and runs nothing, and
    /// which has not run yet in this pipeline.
    pub fn misses_role(self, step: &str, composite: &Composite<'_>) -> bool {
        let has = |field| composite.object.get::<IgnoredAny>(&["status", step, field]).is_some();
        has("roleName") && !has("phase") && !self.has(step)
    }
}
