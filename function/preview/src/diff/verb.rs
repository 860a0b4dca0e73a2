//! One effect of a merge, and the verb that says how grave it is.

use serde::Serialize;

use crate::plan::StepPlan;

/// The sorts of effect, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    /// A finding keeps the claim from making or starting anything.
    Holds,
    /// A job or cluster that may be running is ended.
    Cancels,
    /// Something is deleted in AWS.
    Deletes,
    /// Later runs no longer start.
    Stops,
    /// Something stays in AWS without its claim.
    Leaves,
    /// A job, step or cluster starts at once.
    Starts,
    /// Runs start later.
    Schedules,
    /// A grant comes to cover more.
    Widens,
    /// A role gets a grant.
    Gains,
    /// A grant comes to cover less.
    Narrows,
    /// A role loses a grant.
    Loses,
    /// A claim that was held goes ahead.
    Releases,
    /// Something is made.
    Creates,
    /// Something else differs.
    Changes,
}

/// One thing that the merge does. The verb and its object make a sentence.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Effect {
    /// What is done.
    pub verb: Verb,
    /// What it is done to.
    pub what: String,
    /// The step, if it has a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
}

impl Effect {
    pub(super) fn of(step: &StepPlan, verb: Verb, what: impl Into<String>) -> Self {
        Self { verb, what: what.into(), step: step.name.clone() }
    }
}
