//! What was last read of the jobs in one virtual cluster, so that its runs can share one listing.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use provider_emr_core::api::Job;
use tokio::time::Instant;

use super::failure::Failure;

/// A failed listing stands for no longer than this, which is enough for the runs that woke together.
const FAILURE_STANDS: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct States {
    /// The virtual cluster's namespace, which never changes.
    pub namespace: OnceLock<String>,
    /// By the uid of each JobRun that is watched.
    watched: Mutex<HashMap<String, Watched>>,
    listing: tokio::sync::Mutex<Option<Listing>>,
}

struct Watched {
    /// When the state was read that its last pass was given, if that pass could act on it.
    read_at: Option<Instant>,
    /// When it is taken to have ended or gone, if it has not asked again.
    expires: Instant,
}

struct Listing {
    at: Instant,
    pages: usize,
    active: Result<HashMap<String, Job>, Failure>,
}

/// A virtual cluster's active jobs, and the number of calls that it took to list them.
pub type Listed = (Vec<Job>, usize);

impl States {
    /// The age of the reading that the run `uid` was last given, if that is under `max_age`.
    pub fn recent(&self, uid: &str, max_age: Duration) -> Option<Duration> {
        let age = self.watched().get(uid)?.read_at?.elapsed();
        (age < max_age).then_some(age)
    }

    /// Notes that the run `uid` is given a reading from the time `read_at`, or is about to ask for one.
    pub fn watch(&self, uid: &str, read_at: Option<Instant>, max_age: Duration) {
        let expires = Instant::now() + max_age * 2;
        self.watched().insert(uid.into(), Watched { read_at, expires });
    }

    /// Has the run's next pass read its state anew, since the last one could not write it down.
    pub fn forget(&self, uid: &str) {
        self.watched().remove(uid);
    }

    /// The job `id` in a listing that is under `max_age` old, with that listing's time. There is none
    /// if the job is no longer active, or if describing each watched job takes no more calls.
    pub async fn listed<F: Future<Output = Result<Listed, Failure>>>(
        &self,
        id: &str,
        max_age: Duration,
        list: impl FnOnce() -> F,
    ) -> Result<Option<(Job, Instant)>, Failure> {
        let mut listing = self.listing.lock().await;
        let is_current = |listing: &Listing| match listing.active {
            Ok(_) => listing.at.elapsed() < max_age,
            Err(_) => listing.at.elapsed() < max_age.min(FAILURE_STANDS),
        };
        if !listing.as_ref().is_some_and(is_current) {
            let pages = listing.as_ref().map_or(1, |listing| listing.pages);
            if self.count() <= pages {
                return Ok(None);
            }
            let listed = list().await;
            let pages = listed.as_ref().map_or(pages, |(_, pages)| *pages);
            let by_id = |job: Job| Some((job.id.clone()?, job));
            let active = listed.map(|(jobs, _)| jobs.into_iter().filter_map(by_id).collect());
            *listing = Some(Listing { at: Instant::now(), pages, active });
        }
        let Some(Listing { at, active, .. }) = &*listing else { return Ok(None) };
        let job = active.as_ref().map_err(Failure::clone)?.get(id);
        Ok(job.filter(|job| !job.has_ended()).map(|job| (job.clone(), *at)))
    }

    /// How many runs are watched.
    fn count(&self) -> usize {
        let (mut watched, now) = (self.watched(), Instant::now());
        watched.retain(|_, run| run.expires > now);
        watched.len()
    }

    fn watched(&self) -> MutexGuard<'_, HashMap<String, Watched>> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    const POLL: Duration = Duration::from_secs(30);

    /// The calls that ten polls of `watched` jobs take, where a listing has that many `pages`.
    async fn calls(watched: usize, pages: usize) -> usize {
        let (states, calls) = (States::default(), Cell::new(0));
        let ids: Vec<String> = (0..watched).map(|id| id.to_string()).collect();
        for id in ids.iter().cycle().take(watched * 10) {
            let list = || async {
                calls.set(calls.get() + pages);
                let job = |id: &String| Job { id: Some(id.clone()), ..Job::default() };
                Ok((ids.iter().map(job).collect(), pages))
            };
            states.watch(id, None, POLL);
            if states.listed(id, POLL, list).await.unwrap().is_none() {
                calls.set(calls.get() + 1);
            }
            if Some(id) == ids.last() {
                tokio::time::advance(POLL).await;
            }
        }
        calls.get()
    }

    #[tokio::test(start_paused = true)]
    async fn many_runs_share_one_listing_a_poll() {
        // The first run is described, since no other is known yet.
        assert_eq!(calls(40, 1).await, 1 + 10);
    }

    #[tokio::test(start_paused = true)]
    async fn a_few_runs_among_many_of_others_are_described() {
        assert_eq!(calls(1, 20).await, 10);
        // It takes one listing to learn how long a listing is.
        assert_eq!(calls(2, 20).await, 1 + 20 + 9 * 2);
    }
}
