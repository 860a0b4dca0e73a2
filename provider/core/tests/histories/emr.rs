//! EMR, as unhelpful as its documents allow: a call can arrive late, a listing can lag, and a client
//! token can be forgotten at once.

use jiff::{SignedDuration, Timestamp};
use provider_emr_core::api::{Job, State};

/// How long a job can be unknown to every call but StartJobRun.
pub const LAG: SignedDuration = SignedDuration::from_secs(5);

pub struct Started {
    /// The index of its run, which stands for its name and token.
    pub run: usize,
    pub state: State,
    pub created: Timestamp,
    pub is_forgotten: bool,
}

#[derive(Default)]
pub struct Emr {
    /// A job's ID is its index.
    pub jobs: Vec<Started>,
    /// The calls that got no answer and are still on their way, with the times at which they arrive.
    pub on_the_way: Vec<(usize, Timestamp)>,
    pub token_memory: SignedDuration,
}

impl Emr {
    pub fn start(&mut self, run: usize, now: Timestamp) -> Job {
        let is_remembered = |job: &Started| now.duration_since(job.created) < self.token_memory;
        let known = self.jobs.iter().position(|job| job.run == run && is_remembered(job));
        let id = known.unwrap_or_else(|| {
            self.jobs.push(Started {
                run,
                state: State::Pending,
                created: now,
                is_forgotten: false,
            });
            self.jobs.len() - 1
        });
        // The provider adds the state that it reads at once, if that read succeeds.
        let state = Some(self.jobs[id].state).filter(|_| now.as_second() % 2 == 0);
        Job { id: Some(id.to_string()), state, ..Job::default() }
    }

    pub fn deliver(&mut self, now: Timestamp) {
        let arrived: Vec<_> = self.on_the_way.extract_if(.., |(_, at)| *at <= now).collect();
        arrived.into_iter().for_each(|(run, at)| drop(self.start(run, at)));
    }

    pub fn describe(&self, id: usize, now: Timestamp) -> Option<Job> {
        let job = &self.jobs[id];
        (!job.is_forgotten && now.duration_since(job.created) >= LAG).then(|| Job {
            id: Some(id.to_string()),
            state: Some(job.state),
            created_at: Some(job.created),
            ..Job::default()
        })
    }

    pub fn search(&self, run: usize, now: Timestamp) -> Option<Job> {
        self.ids_of(run).find_map(|id| self.describe(id, now))
    }

    pub fn cancel(&mut self, id: usize) -> Result<(), String> {
        let job = &mut self.jobs[id];
        if job.state >= State::Completed {
            return Err("the job has ended".into());
        }
        job.state = State::CancelPending;
        Ok(())
    }

    /// Moves a job on by one state.
    pub fn advance(&mut self, id: usize) {
        let job = &mut self.jobs[id];
        job.state = match job.state {
            State::Pending => State::Submitted,
            State::Submitted => State::Running,
            State::Running if id.is_multiple_of(2) => State::Completed,
            State::Running => State::Failed,
            State::CancelPending => State::Cancelled,
            ended => ended,
        };
    }

    pub fn ids_of(&self, run: usize) -> impl Iterator<Item = usize> {
        (0..self.jobs.len()).filter(move |id| self.jobs[*id].run == run)
    }
}
