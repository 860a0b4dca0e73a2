//! What differs between the runs of one kind of claim and another's.
//!
//! The state machine knows a run only by a number that is higher than those before it. For an
//! EMRContainer the user chooses that number. For a SparkJob it counts the runs, whatever their causes.

use super::stage::Stage;
use crate::plan::Node;

/// How the runs of one claim are called and kept.
pub trait Series {
    /// The key of a run's JobRun.
    fn key(&self, number: u32) -> String;

    /// What a message calls a run, such as "run 2".
    fn label(&self, number: u32) -> String;

    /// What to set for a run after `highest`, as it follows the word "set".
    fn way_to_rerun(&self, highest: u32) -> String;

    /// A sentence on the run that follows the end of run `number` unasked, if one does.
    fn sequel(&self, _number: u32) -> Option<String> {
        None
    }

    /// Why a run may no longer be submitted, if its cause has lapsed.
    fn lapse(&self, _number: u32, _: Stage) -> Option<&'static str> {
        None
    }

    /// Whether another run is to come without anyone asking, so that an edit needs no rerun.
    fn runs_again_by_itself(&self) -> bool {
        false
    }

    /// `node` with the name and annotations of a run's JobRun. The name is fixed, so emitting it
    /// twice, as a lagging cache would have us do, still makes one object.
    fn job_run(&self, number: u32, node: Node) -> Node;

    /// How else the platform could let it run while provider-emr is missing, as the end of a message.
    fn other_provider(&self) -> &'static str {
        ""
    }

    /// Where the ledger's second copy is.
    fn keeper(&self) -> Keeper;
}

/// What carries the copy of the ledger that outlasts a restore.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeper {
    /// The job's role. A JobRun may go once the role records its end.
    Role,
    /// The JobRuns themselves. The last few stay, and the latest is made again if it is lost.
    JobRuns,
}

/// Which runs are cancelled when a newer one is asked for. Any other ends first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replaces {
    /// One that AWS refuses.
    OnlyRefused,
    /// One that has not been tried, or that AWS refuses.
    Refused,
    /// Any that has no ID yet.
    Unsubmitted,
    /// Any that has not ended.
    Active,
}
