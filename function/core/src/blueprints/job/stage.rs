//! The stages of a run. `runs` has the state machine that moves a run between them.

/// Where a JobRun that exists is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The provider has not tried to submit it. It may be about to.
    Untried,
    /// AWS refused every try. Only now is it safe to edit.
    Refused,
    /// A try is under way, or got no answer, so a job may exist.
    Starting,
    /// It has a job that has not ended.
    Submitted,
    /// Its number is spent, and its job is being cancelled.
    Withdrawing,
    /// It was stopped before it had a job, and its number is not spent.
    Shelved,
    /// Its job has ended.
    Ended,
}
