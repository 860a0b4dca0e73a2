//! What the provider remembers of a run. It is kept in annotations, which a restore brings back
//! where it drops status.
//!
//! - `crossplane.io/external-name` is the job's ID. An ID in status wins over it.
//! - `containers.emr.crossplane.io/intent` is an [`Intent`].
//! - `containers.emr.crossplane.io/attempt` is an [`Attempt`].
//! - `containers.emr.crossplane.io/end` is a copy of `status.atProvider`, once the run has ended.
//!
//! The last three are each one line of JSON, with the names of the fields in camel case. A
//! [`Setback`] is an object with one key, as in `{"refused": "MESSAGE"}`. `tests/stored.rs` pins
//! these formats.
//!
//! A JobRun has Crossplane's finalizer from when its request is frozen until it has ended. So an
//! ended JobRun can be deleted while the provider is down.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::api::Job;

const EXTERNAL_NAME: &str = "crossplane.io/external-name";
const INTENT: &str = "containers.emr.crossplane.io/intent";
const ATTEMPT: &str = "containers.emr.crossplane.io/attempt";
const END: &str = "containers.emr.crossplane.io/end";

/// The annotations that hold a [`Record`].
pub const ANNOTATIONS: [&str; 4] = [EXTERNAL_NAME, INTENT, ATTEMPT, END];

/// All that is remembered of a run between passes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Where the job is, or may be. While there is an intent, the request is frozen.
    pub intent: Option<Intent>,
    /// The latest try to start the job.
    pub attempt: Option<Attempt>,
    /// The job, once it is known. From then nothing is started.
    pub job: Option<Job>,
}

/// The one place where a run's job is started and looked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Intent {
    /// The AWS account.
    pub account: String,
    /// The AWS region.
    pub region: String,
    /// The virtual cluster.
    pub virtual_cluster_id: String,
}

/// One call of StartJobRun. It is recorded before the call is made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    /// When it was recorded.
    pub at: Timestamp,
    /// How many tries there have been with this `generation` of the spec.
    pub number: u32,
    /// The `metadata.generation` of the spec that was sent.
    pub generation: i64,
    /// Whether it may have started a job that has not been found yet.
    pub open: bool,
    /// Whether an earlier try ended with no answer. The request then stays frozen for good.
    pub after_unanswered: bool,
    /// Why it started no job. While a try is under way, why the one before it did not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setback: Option<Setback>,
}

/// Why a try gave no job, in words that are fit to show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Setback {
    /// AWS refused the request, and started nothing.
    Refused(String),
    /// Nothing was started, and only for now: AWS throttled the call, say, or had a full queue.
    Deferred(String),
    /// No answer says whether a job was started.
    Unanswered(String),
}

/// What came of StartJobRun.
pub type Answer = Result<Job, Setback>;

impl Record {
    /// Reads an object's annotations, and the job in its status.
    pub fn read(
        annotations: &BTreeMap<String, String>,
        in_status: Option<&Job>,
    ) -> Result<Self, String> {
        let external_name = annotations.get(EXTERNAL_NAME).filter(|id| !id.is_empty());
        let named = external_name.map(|id| Job { id: Some(id.clone()), ..Job::default() });
        let in_status = in_status.filter(|job| job.id.is_some() || job.has_ended()).cloned();
        let intent: Option<Intent> = parse(annotations, INTENT)?;
        // The CRD cannot check an annotation, and the region becomes part of a host's name.
        let is_plain = |text: &str| text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        if intent
            .as_ref()
            .is_some_and(|it| !is_plain(&it.region) || !is_plain(&it.virtual_cluster_id))
        {
            return Err(damaged(INTENT));
        }
        Ok(Self {
            intent,
            attempt: parse(annotations, ATTEMPT)?,
            job: parse(annotations, END)?.or(in_status).or(named),
        })
    }

    /// The value of each of [`ANNOTATIONS`], if it has one.
    pub fn annotations(&self) -> [Option<String>; 4] {
        fn json(value: Option<&impl Serialize>) -> Option<String> {
            serde_json::to_string(value?).ok()
        }
        [
            self.job.as_ref().and_then(|job| job.id.clone()),
            json(self.intent.as_ref()),
            json(self.attempt.as_ref()),
            json(self.job.as_ref().filter(|job| job.has_ended())),
        ]
    }

    /// Whether nothing more will ever happen to the run.
    pub fn has_ended(&self) -> bool {
        self.job.as_ref().is_some_and(Job::has_ended)
    }

    /// Whether a job of this run is active, or may be.
    pub fn may_be_active(&self) -> bool {
        match &self.job {
            Some(job) => !job.has_ended(),
            None => self.attempt.as_ref().is_some_and(|attempt| attempt.open),
        }
    }

    /// Whether the request can no longer be changed.
    pub fn is_frozen(&self) -> bool {
        self.intent.is_some() || self.job.is_some()
    }

    /// Whether deleting the object must wait for the provider, given whether it must so far.
    ///
    /// An empty record leaves that as it is: the object may have been restored without one.
    pub fn needs_finalizer(&self, has_finalizer: bool) -> bool {
        match *self == Self::default() {
            true => has_finalizer,
            false => self.is_frozen() && !self.has_ended(),
        }
    }
}

fn parse<T: DeserializeOwned>(
    annotations: &BTreeMap<String, String>,
    name: &str,
) -> Result<Option<T>, String> {
    let parsed = annotations.get(name).map(|text| serde_json::from_str(text));
    parsed.transpose().map_err(|_| damaged(name))
}

fn damaged(name: &str) -> String {
    format!("the annotation `{name}` cannot be read; put back what it held, or remove it")
}
