//! The ledger of spent runs. It is stored in users' clusters: `docs/stored-state.md` has the format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use crate::api::Run;

/// The annotation, on the role, that holds the copy which outlasts a restore.
pub const ANNOTATION: &str = "runs";

const VERSION: u32 = 1;
const LENGTH: usize = 5;

pub const RUNNING: &str = "RUNNING";
pub const COMPLETED: &str = "COMPLETED";
pub const FAILED: &str = "FAILED";
pub const CANCEL_PENDING: &str = "CANCEL_PENDING";
pub const CANCELLED: &str = "CANCELLED";

/// The last runs that were submitted or cancelled.
#[derive(Clone, Debug, Default)]
pub struct Ledger(BTreeMap<u32, Entry>);

/// One spent run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub run: Run,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    runs: Vec<T>,
}

impl Ledger {
    /// Reads the annotation, unless it is damaged or a later release's.
    pub fn read(text: &str) -> Option<Self> {
        let stored: Stored<Entry> = serde_json::from_str(text).ok()?;
        let is_sound =
            stored.version == VERSION && stored.runs.iter().all(|entry| entry.run.run > 0);
        let mut ledger = Self::default();
        ledger.extend(stored.runs);
        is_sound.then_some(ledger)
    }

    pub fn to_annotation(&self) -> Option<String> {
        let stored = Stored { version: VERSION, runs: self.entries().collect() };
        serde_json::to_string(&stored).ok().filter(|_| !self.0.is_empty())
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.values()
    }

    pub fn get(&self, number: u32) -> Option<&Entry> {
        self.0.get(&number)
    }

    pub fn latest(&self) -> Option<&Run> {
        self.0.values().next_back().map(|entry| &entry.run)
    }

    /// Whether this copy has all that needs to be remembered of `run`.
    pub fn holds(&self, run: &Run) -> bool {
        match self.get(run.run) {
            Some(entry) => entry.run.state == run.state,
            None => self.0.len() == LENGTH && self.0.keys().all(|number| *number > run.run),
        }
    }
}

/// Copies may be stale, in any combination, so a run only ever moves forward.
impl Extend<Entry> for Ledger {
    fn extend<I: IntoIterator<Item = Entry>>(&mut self, entries: I) {
        for new in entries {
            let merged = match self.0.remove(&new.run.run) {
                Some(old) if progress(&old.run) > progress(&new.run) => old.filled_from(new),
                Some(old) => new.filled_from(old),
                None => new,
            };
            self.0.insert(merged.run.run, merged);
        }
        while self.0.len() > LENGTH {
            self.0.pop_first();
        }
    }
}

impl Entry {
    fn filled_from(mut self, other: Self) -> Self {
        self.run.id = self.run.id.or(other.run.id);
        self.fingerprint = self.fingerprint.or(other.fingerprint);
        self
    }
}

pub fn has_ended(state: Option<&str>) -> bool {
    matches!(state, Some(COMPLETED | FAILED | CANCELLED))
}

/// `CANCELLED` is written when cancelling is asked for, and the job may still finish first.
fn progress(run: &Run) -> u8 {
    match run.state.as_deref() {
        None => 0,
        Some("PENDING") => 1,
        Some(RUNNING) => 3,
        Some(CANCEL_PENDING) => 4,
        Some(CANCELLED) => 5,
        Some(COMPLETED | FAILED) => 6,
        Some(_) => 2,
    }
}
