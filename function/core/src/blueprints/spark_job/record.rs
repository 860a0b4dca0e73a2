//! The ledger's second copy: what a JobRun records of the runs up to its own. It is written when the
//! JobRun is made, and never changes. `docs/stored-state.md` has the format.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::api::SpentCauses;
use crate::plan::Node;

pub const ANNOTATION: &str = "ledger";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// The run's place among the job's runs.
    pub sequence: u32,
    /// All that is spent, with this run's own causes.
    #[serde(flatten)]
    pub spent: SpentCauses,
    /// The names of the JobRuns that there were. Their jobs had ended, so a restore need not wait
    /// for them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_success_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    record: T,
}

impl Record {
    /// A JobRun's record, unless it is missing, damaged or of a later version.
    pub fn of(job_run: &Node) -> Option<Self> {
        let Versioned { version, record } =
            serde_json::from_str::<Versioned<Self>>(job_run.annotation(ANNOTATION)?).ok()?;
        Some(record).filter(|record| version == VERSION && record.sequence > 0)
    }

    pub fn write(&self, job_run: &mut Node) {
        let text = serde_json::to_string(&Versioned { version: VERSION, record: self });
        job_run.annotations.extend(text.map(|text| (ANNOTATION.into(), text)));
    }
}
