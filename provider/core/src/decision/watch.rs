//! A run whose job is active. Nothing here starts anything.

use jiff::SignedDuration;

use super::{Obstacle, Pass, Reading, SHORTLY, Step, rest, unsettled};
use crate::api::{Job, State};

/// The longest time between two looks at a job that is being cancelled.
const WHILE_STOPPING: SignedDuration = SignedDuration::from_secs(5);

impl Pass<'_> {
    pub(super) fn watch(self, job: &Job) -> Step {
        let Self { run, facts, poll, .. } = self;
        let until_timeout = self.until_timeout(job);
        let is_overdue = until_timeout.is_some_and(|left| !left.is_positive());
        let is_asked_to_stop = run.is_deleting || (run.parameters.cancel && run.permissions.cancel);
        let must_stop = is_asked_to_stop || is_overdue || (job.timed_out && run.permissions.cancel);
        let must_cancel = must_stop && job.state != Some(State::CancelPending);
        let interval = if must_stop { poll.min(WHILE_STOPPING) } else { poll };

        let age = match &facts.reading {
            None if must_cancel || job.state.is_none() => return Step::Read(SignedDuration::ZERO),
            None => return Step::Read(interval),
            // AWS may not know yet of a job that it has only just accepted.
            Some(Reading::Forgotten(asked)) if unsettled(&run.record, *asked).is_some() => {
                return rest(run, None, Some(SHORTLY));
            }
            // The ID is a user's, and AWS has never confirmed it. Nothing is recorded, so that the ID
            // and the place can still be corrected.
            Some(Reading::Forgotten(_)) if run.record.intent.is_none() && job.state.is_none() => {
                let problem = "AWS knows no job with the ID in the annotation \
                               `crossplane.io/external-name`; correct that, the region, the virtual \
                               cluster or the provider config";
                return if run.is_deleting { Step::Release } else { Step::Report(problem.into()) };
            }
            Some(Reading::Forgotten(_)) => {
                let lost = Job { state: Some(State::Lost), state_details: None, ..job.clone() };
                return Step::Save(self.with_job(lost));
            }
            Some(Reading::Found(read, age)) => {
                let record = self.with_job(updated(job, read));
                if record != run.record {
                    return Step::Save(record);
                }
                *age
            }
            Some(Reading::Recent(age)) => *age,
        };

        match &facts.cancellation {
            None if must_cancel && !is_asked_to_stop && !job.timed_out => {
                Step::Save(self.with_job(Job { timed_out: true, ..job.clone() }))
            }
            None if must_cancel => Step::Cancel,
            Some(Err(error)) if must_cancel => {
                rest(run, Some(Obstacle::Problem(error.clone())), Some(interval))
            }
            _ => {
                let until_timeout = until_timeout.filter(SignedDuration::is_positive);
                rest(run, None, Some((interval - age).min(until_timeout.unwrap_or(interval))))
            }
        }
    }

    /// The time that the job has left. It is negative once the job has run for too long.
    fn until_timeout(self, job: &Job) -> Option<SignedDuration> {
        let timeout = self.run.parameters.timeout.filter(|_| self.run.permissions.cancel)?;
        Some(timeout.saturating_sub(self.now.duration_since(job.created_at?)))
    }
}

/// What is known of `job` after EMR has said `read`.
fn updated(job: &Job, read: &Job) -> Job {
    // A listing can be older than what another call, or another replica, has already found.
    if read.state < job.state {
        return job.clone();
    }
    Job {
        id: job.id.clone(),
        arn: read.arn.clone().or_else(|| job.arn.clone()),
        created_at: read.created_at.or(job.created_at),
        attempts: read.attempts.max(job.attempts),
        // A job that ended by itself just in time has not timed out.
        timed_out: job.timed_out && !matches!(read.state, Some(State::Completed | State::Failed)),
        ..read.clone()
    }
}
