//! What a named step tells the steps after it, beyond its status. It travels in the pipeline's context,
//! so it is never stored, and its format can change.

use std::collections::BTreeMap;
use std::str::FromStr;

use jiff::Timestamp;
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::Cause;
use crate::api::{BackfillDate, PREFIX, SparkRoleSpec};
use crate::plan::Composite;
use crate::schedule::RunTime;
use crate::wire::Struct;

/// What the context key of a handover has before the step's name.
const KEY: &str = "internal.emr.fn.crossplane.io/";

/// It is empty for a step that is neither a job nor a SparkRole.
#[derive(Debug, Default, Serialize)]
pub struct Handover {
    pub job: Option<Progress>,
    pub role: Option<StepRole<Value>>,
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
    pub cause: Cause,
    /// Its `$(time)`. An EMRContainer's run has none.
    pub time: Option<RunTime>,
    /// Absent until it has ended.
    pub succeeded: Option<bool>,
    pub finished_at: Option<Timestamp>,
}

/// What a job needs to know of a SparkRole that its status does not say.
#[derive(Debug, Serialize, Deserialize)]
pub struct StepRole<Spec> {
    pub namespace: Option<String>,
    /// Absent while the step has none that can be read.
    pub spec: Option<Spec>,
    /// Whether AWS has applied all that its spec asks for now.
    pub ready: bool,
}

impl Handover {
    pub fn context_key(step: &str) -> String {
        [KEY, step].concat()
    }
}

/// The named steps that have run so far, as the request's context shows them.
pub struct EarlierSteps<'a> {
    context: Struct<'a>,
    handovers: BTreeMap<&'a str, Struct<'a>>,
}

impl<'a> EarlierSteps<'a> {
    pub fn of(context: Struct<'a>) -> Self {
        let handovers =
            context.objects().filter_map(|(key, it)| Some((key.strip_prefix(KEY)?, it)));
        Self { context, handovers: handovers.collect() }
    }

    pub fn has(&self, step: &str) -> bool {
        self.handovers.contains_key(step)
    }

    pub fn job(&self, step: &str) -> Option<Progress> {
        self.handovers.get(step)?.get(&["job"])
    }

    pub fn role(&self, step: &str) -> Option<StepRole<SparkRoleSpec>> {
        self.handovers.get(step)?.get(&["role"])
    }

    /// The step's status, as it will be published.
    pub fn status(&self, step: &str) -> Struct<'a> {
        self.context.at_or_empty(&[&[PREFIX, step].concat()])
    }

    /// Whether the published status shows a step of this name that makes a role and runs nothing, and
    /// which has not run yet in this pipeline.
    pub fn misses_role(&self, step: &str, composite: &Composite<'_>) -> bool {
        let has = |field| composite.object.get::<IgnoredAny>(&["status", step, field]).is_some();
        !self.has(step) && has("roleName") && !has("phase")
    }
}

/// Has each type travel as the text that status has for it.
macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Self::from_str(<&str>::deserialize(from)?).or(Err(Error::custom("is not known")))
            }
        }
    )*};
}

as_text!(Cause, RunTime);
