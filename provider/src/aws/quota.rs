//! Paces calls as EMR does: with a token bucket for each call, and one for all those of EMR on EKS,
//! in each account and region.

use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Mutex as Queue, OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep, timeout};

/// The share of a burst that is used. Calls reach AWS less evenly than they leave here.
const USED: f64 = 0.8;

/// The share of a quota of EMR on EC2 that is used. CloudFormation needs the same calls to launch a
/// cluster, and so does whatever else waits for a step.
const SHARED: f64 = 0.5;

/// The share of a burst that routine calls leave for urgent ones.
const RESERVED: f64 = 0.25;

/// How many starts, and how many other calls, are under way at once.
const STARTS_AT_ONCE: usize = 16;
const CALLS_AT_ONCE: usize = 32;

/// An operation of EMR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    StartJobRun,
    CancelJobRun,
    DescribeJobRun,
    ListJobRuns,
    DescribeVirtualCluster,
    DescribeCluster,
    ListSteps,
}

impl Call {
    const ALL: [Self; 7] = [
        Self::StartJobRun,
        Self::CancelJobRun,
        Self::DescribeJobRun,
        Self::ListJobRuns,
        Self::DescribeVirtualCluster,
        Self::DescribeCluster,
        Self::ListSteps,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::StartJobRun => "StartJobRun",
            Self::CancelJobRun => "CancelJobRun",
            Self::DescribeJobRun => "DescribeJobRun",
            Self::ListJobRuns => "ListJobRuns",
            Self::DescribeVirtualCluster => "DescribeVirtualCluster",
            Self::DescribeCluster => "DescribeCluster",
            Self::ListSteps => "ListSteps",
        }
    }

    /// Whether it is a call of EMR on EC2, which is another service than EMR on EKS.
    fn is_on_ec2(self) -> bool {
        matches!(self, Self::DescribeCluster | Self::ListSteps)
    }
}

/// The quota of one call, or without a `call` that of all those of EMR on EKS together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    call: Option<Call>,
    burst: f64,
    /// In calls a second.
    rate: f64,
}

impl Limit {
    /// From "Service quotas" in the EMR on EKS Development Guide, and for EMR on EC2 from the AWS
    /// General Reference.
    fn default_of(call: Option<Call>) -> Self {
        let (burst, rate) = match call {
            Some(Call::StartJobRun | Call::CancelJobRun) => (25.0, 1.0),
            Some(Call::DescribeJobRun) => (100.0, 20.0),
            Some(Call::ListJobRuns | Call::DescribeVirtualCluster) => (100.0, 5.0),
            Some(Call::DescribeCluster) => (10.0, 1.0),
            Some(Call::ListSteps) => (10.0, 0.5),
            None => (200.0, 20.0),
        };
        Self { call, burst, rate }
    }
}

impl FromStr for Limit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (name, numbers) = text.split_once('=')?;
            let (burst, rate) = numbers.split_once(':')?;
            let call = Call::ALL.into_iter().find(|call| call.name() == name);
            let (burst, rate): (f64, f64) = (burst.parse().ok()?, rate.parse().ok()?);
            let is_sane = (1.0..=1e9).contains(&burst) && (0.01..=1e9).contains(&rate);
            (is_sane && (call.is_some() || name == "All")).then_some(Self { call, burst, rate })
        };
        read().ok_or_else(|| {
            let calls = Call::ALL.map(Call::name).join(", ");
            format!("write a burst of at least 1 and a rate of at least 0.01 for {calls} or All")
        })
    }
}

/// Which calls go first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    /// For a job's first try, and for stopping one.
    Urgent,
    /// For polling, and for later tries. These calls wait, but always get half of the rate.
    Routine,
}

/// What one account may still call in one region.
pub struct Quota {
    by_call: [Bucket; Call::ALL.len()],
    all: Bucket,
    starts: Arc<Semaphore>,
    calls: Arc<Semaphore>,
}

impl Quota {
    /// AWS's defaults, but for these `limits`.
    pub fn new(limits: &[Limit]) -> Self {
        let bucket = |call| {
            let given = limits.iter().rfind(|limit| limit.call == call);
            Bucket::new(given.copied().unwrap_or(Limit::default_of(call)))
        };
        Self {
            by_call: Call::ALL.map(|call| bucket(Some(call))),
            all: bucket(None),
            starts: Arc::new(Semaphore::new(STARTS_AT_ONCE)),
            calls: Arc::new(Semaphore::new(CALLS_AT_ONCE)),
        }
    }

    /// Waits until `call` may be made.
    pub async fn turn(self: &Arc<Self>, call: Call, priority: Priority) -> Turn {
        let slots = if call == Call::StartJobRun { &self.starts } else { &self.calls };
        self.of(call).take(priority).await;
        if !call.is_on_ec2() {
            self.all.take(priority).await;
        }
        let slot = Arc::clone(slots).acquire_owned().await.ok();
        Turn { quota: Arc::clone(self), call, is_used: false, _slot: slot }
    }

    /// Slows down after AWS has throttled `call`. Others use the same account's quota too.
    pub fn throttled(&self, call: Call) {
        self.of(call).level().tokens = 0.0;
    }

    fn of(&self, call: Call) -> &Bucket {
        self.by_call.get(call as usize).unwrap_or(&self.all)
    }
}

/// The right to make one call. Dropped unused, as when a search finds the job, it is given back.
pub struct Turn {
    quota: Arc<Quota>,
    pub(super) call: Call,
    pub(super) is_used: bool,
    _slot: Option<OwnedSemaphorePermit>,
}

impl Drop for Turn {
    fn drop(&mut self) {
        if !self.is_used {
            self.quota.of(self.call).level().tokens += 1.0;
            self.quota.all.level().tokens += f64::from(!self.call.is_on_ec2());
        }
    }
}

struct Bucket {
    size: f64,
    rate: f64,
    level: Mutex<Level>,
    /// Callers of one priority are served in the order in which they came.
    urgent: Queue<()>,
    routine: Queue<()>,
}

struct Level {
    tokens: f64,
    at: Instant,
}

impl Bucket {
    fn new(Limit { call, burst, rate }: Limit) -> Self {
        let (size, rate) = match call.is_some_and(Call::is_on_ec2) {
            true => (burst * SHARED, rate * SHARED),
            false => (burst * USED, rate),
        };
        let size = size.max(1.0);
        let level = Mutex::new(Level { tokens: size, at: Instant::now() });
        Self { size, rate, level, urgent: Queue::default(), routine: Queue::default() }
    }

    /// The level as it is now.
    fn level(&self) -> MutexGuard<'_, Level> {
        let mut level = self.level.lock().unwrap_or_else(PoisonError::into_inner);
        let at = Instant::now();
        let tokens = level.tokens + (at - level.at).as_secs_f64() * self.rate;
        *level = Level { tokens: tokens.min(self.size), at };
        level
    }

    async fn take(&self, priority: Priority) {
        match priority {
            Priority::Urgent => {
                let _at_the_head = self.urgent.lock().await;
                self.take_above(0.0).await;
            }
            Priority::Routine => {
                let _at_the_head = self.routine.lock().await;
                let reserve = (self.size * RESERVED).min(self.size - 1.0);
                let patience = Duration::from_secs_f64(2.0 / self.rate);
                if timeout(patience, self.take_above(reserve)).await.is_err() {
                    // The debt makes the next urgent call wait.
                    self.level().tokens -= 1.0;
                }
            }
        }
    }

    /// Waits until it can take one token and leave `reserve`.
    async fn take_above(&self, reserve: f64) {
        while let Err(lacking) = self.try_take(reserve + 1.0) {
            sleep(Duration::from_secs_f64(lacking / self.rate).max(Duration::from_millis(1))).await;
        }
    }

    /// Takes one token if there are as many as `needed`, or says how many are lacking.
    fn try_take(&self, needed: f64) -> Result<(), f64> {
        let mut level = self.level();
        if level.tokens < needed {
            return Err(needed - level.tokens);
        }
        level.tokens -= 1.0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The whole seconds that `count` calls wait, on the paused clock.
    async fn wait_for(count: usize, quota: &Arc<Quota>, call: Call, priority: Priority) -> u64 {
        let began = Instant::now();
        for _ in 0..count {
            quota.turn(call, priority).await.is_used = true;
        }
        began.elapsed().as_secs()
    }

    #[tokio::test(start_paused = true)]
    async fn after_a_burst_one_job_starts_a_second() {
        let quota = Arc::new(Quota::new(&[]));
        assert_eq!(wait_for(20, &quota, Call::StartJobRun, Priority::Urgent).await, 0);
        assert_eq!(wait_for(30, &quota, Call::StartJobRun, Priority::Urgent).await, 30);
    }

    #[tokio::test(start_paused = true)]
    async fn a_flag_raises_the_quota_of_its_call_and_all_calls_still_share_one() {
        let quota = Arc::new(Quota::new(&["StartJobRun=1000:100".parse().unwrap()]));
        assert_eq!(wait_for(160, &quota, Call::StartJobRun, Priority::Urgent).await, 0);
        assert_eq!(wait_for(200, &quota, Call::StartJobRun, Priority::Urgent).await, 10);
    }

    #[tokio::test(start_paused = true)]
    async fn polling_leaves_enough_for_the_searches_of_a_burst_of_starts() {
        let quota = Arc::new(Quota::new(&[]));
        assert!(wait_for(500, &quota, Call::ListJobRuns, Priority::Routine).await > 80);
        assert_eq!(wait_for(20, &quota, Call::ListJobRuns, Priority::Urgent).await, 0);
    }

    #[tokio::test(start_paused = true)]
    async fn urgent_calls_without_end_leave_polling_half_of_the_rate() {
        let quota = Arc::new(Quota::new(&[]));
        let urgent = wait_for(180, &quota, Call::ListJobRuns, Priority::Urgent);
        let routine = wait_for(50, &quota, Call::ListJobRuns, Priority::Routine);
        // The burst is 80, and the other 150 calls take 30 s between them.
        assert_eq!(tokio::join!(biased; urgent, routine), (30, 20));
    }

    #[tokio::test(start_paused = true)]
    async fn an_unused_turn_is_given_back_and_throttling_takes_the_burst_away() {
        let quota = Arc::new(Quota::new(&[]));
        for _ in 0..100 {
            drop(quota.turn(Call::StartJobRun, Priority::Urgent).await);
        }
        assert_eq!(wait_for(10, &quota, Call::StartJobRun, Priority::Urgent).await, 0);
        quota.throttled(Call::StartJobRun);
        assert_eq!(wait_for(3, &quota, Call::StartJobRun, Priority::Urgent).await, 3);
    }

    #[tokio::test(start_paused = true)]
    async fn watching_clusters_takes_half_of_its_quotas_and_nothing_from_jobs() {
        let quota = Arc::new(Quota::new(&["All=10:1".parse().unwrap()]));
        assert_eq!(wait_for(5, &quota, Call::DescribeCluster, Priority::Urgent).await, 0);
        assert_eq!(wait_for(5, &quota, Call::ListSteps, Priority::Urgent).await, 0);
        assert_eq!(wait_for(8, &quota, Call::StartJobRun, Priority::Urgent).await, 0);
        assert_eq!(wait_for(10, &quota, Call::ListSteps, Priority::Urgent).await, 40);
        assert_eq!(wait_for(15, &quota, Call::DescribeCluster, Priority::Urgent).await, 20);
    }

    #[test]
    fn a_limit_that_would_stop_all_calls_is_refused() {
        for text in ["All=0:1", "All=1:0", "All=1:NaN", "All=inf:1", "All=5", "Start=5:1", ""] {
            assert!(text.parse::<Limit>().is_err(), "{text}");
        }
    }
}
