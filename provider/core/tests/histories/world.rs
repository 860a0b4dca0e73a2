//! Two JobRuns of one serial group, and two replicas that take their steps in any order.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use provider_emr_core::api::{Job, Parameters};
use provider_emr_core::*;
use rand::{Rng, RngExt};

use crate::emr::Emr;

pub const RUNS: usize = 2;
pub const REPLICAS: usize = 2;
const POLL: SignedDuration = SignedDuration::from_secs(30);

/// A JobRun as the API server has it.
#[derive(Clone, Default)]
pub struct Object {
    pub version: u32,
    pub generation: i64,
    pub annotations: BTreeMap<String, String>,
    pub status: Option<Job>,
    pub cancel: bool,
    pub timeout: Option<SignedDuration>,
    /// Whether AWS refuses its request.
    pub is_faulty: bool,
}

impl Object {
    pub fn record(&self) -> Record {
        Record::read(&self.annotations, self.status.as_ref()).unwrap()
    }

    fn run(&self) -> Run {
        let parameters = Parameters {
            region: "eu-west-1".into(),
            virtual_cluster_id: "a".into(),
            serial_group: Some("both".into()),
            timeout: self.timeout,
            cancel: self.cancel,
        };
        Run {
            permissions: Permissions { start: true, cancel: true, cancel_on_deletion: true },
            parameters,
            flaw: None,
            generation: self.generation,
            is_deleting: false,
            is_queued: false,
            record: self.record(),
        }
    }
}

/// A rule that is taken away, to show that the histories notice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sabotage {
    SearchFindsNothing,
    WritesIgnoreTheVersion,
    CallsArriveAfterAnyTime,
    GroupIsNotConfirmed,
}

/// A replica's pass over one run.
struct Pass {
    object: Object,
    facts: Facts,
}

#[derive(Default)]
pub struct World {
    pub now: Timestamp,
    pub emr: Emr,
    pub objects: [Object; RUNS],
    /// What a lagging cache has.
    pub cached: [Object; RUNS],
    /// Whether calls fail, and caches lag.
    pub is_stormy: bool,
    pub sabotage: Option<Sabotage>,
    passes: [[Option<Pass>; RUNS]; REPLICAS],
}

impl World {
    pub fn wait(&mut self, seconds: i64) {
        self.now += SignedDuration::from_secs(seconds);
        self.emr.deliver(self.now);
    }

    pub fn edit(&mut self, run: usize, change: impl FnOnce(&mut Object)) {
        change(&mut self.objects[run]);
        self.objects[run].version += 1;
    }

    pub fn kill(&mut self, replica: usize) {
        self.passes[replica] = Default::default();
    }

    /// Has `replica` take one step for `run`.
    pub fn step(&mut self, replica: usize, run: usize, random: &mut impl Rng) {
        let mut pass = self.passes[replica][run].take().unwrap_or_else(|| {
            if !self.is_stormy || random.random_bool(0.7) {
                self.cached[run] = self.objects[run].clone();
            }
            Pass { object: self.cached[run].clone(), facts: Facts::default() }
        });
        if self.take(&mut pass, run, random) {
            self.passes[replica][run] = Some(pass);
        }
    }

    /// Whether the pass goes on.
    fn take(&mut self, pass: &mut Pass, index: usize, random: &mut impl Rng) -> bool {
        let (run, facts, now) = (pass.object.run(), &mut pass.facts, self.now);
        let id = || run.record.job.as_ref().unwrap().id.as_ref().unwrap().parse().unwrap();
        let other = |objects: &[Object; RUNS]| {
            objects[1 - index].record().may_be_active().then(|| "other".to_owned())
        };
        match next(&run, facts, now, POLL) {
            Step::Connect => facts.account = Some("111122223333".into()),
            Step::CheckGroup => facts.ahead = Some(other(&self.cached)),
            Step::AwaitTurn => facts.has_turn = true,
            Step::Search => {
                let job = self.emr.search(index, now);
                let job = job.filter(|_| self.sabotage != Some(Sabotage::SearchFindsNothing));
                facts.search = Some(Search { began: now, job });
            }
            Step::Try(record) => {
                facts.before_try = Some(run.record.clone());
                return self.write(pass, index, &record, random);
            }
            Step::ConfirmGroup => {
                let is_confirmed = self.sabotage != Some(Sabotage::GroupIsNotConfirmed);
                facts.rival = Some(other(&self.objects).filter(|_| is_confirmed));
            }
            Step::Start => facts.answer = Some(self.start(index, pass.object.is_faulty, random)),
            Step::Read(_) => {
                let found = |job| Reading::Found(job, SignedDuration::ZERO);
                facts.reading =
                    Some(self.emr.describe(id(), now).map_or(Reading::Forgotten(now), found));
            }
            Step::Cancel => {
                (facts.cancellation, facts.reading) = (Some(self.emr.cancel(id())), None)
            }
            Step::Save(record) => return self.write(pass, index, &record, random),
            Step::Rest { record, wait, .. } => {
                assert_eq!(wait.is_none(), record.has_ended(), "only an ended run rests for good");
                self.write(pass, index, &record, random);
                return false;
            }
            Step::Release | Step::Report(_) => panic!("nothing is deleted or imported"),
        }
        true
    }

    fn start(&mut self, run: usize, is_faulty: bool, random: &mut impl Rng) -> Answer {
        let longest = match self.sabotage {
            Some(Sabotage::CallsArriveAfterAnyTime) => 120,
            _ => START_TIMEOUT.as_secs(),
        };
        match if self.is_stormy { random.random_range(0..5) } else { 4 } {
            0 => Err(Setback::Deferred("throttled".into())),
            1 => Err(Setback::Unanswered("the call was lost".into())),
            _ if is_faulty => Err(Setback::Refused("no such release".into())),
            2 | 3 => {
                let arrival =
                    self.now + SignedDuration::from_secs(random.random_range(0..=longest));
                self.emr.on_the_way.push((run, arrival));
                Err(Setback::Unanswered("the reply was lost".into()))
            }
            _ => Ok(self.emr.start(run, self.now)),
        }
    }

    /// Writes status and annotations in the provider's order, unless the object has changed or the replica dies between.
    fn write(
        &mut self,
        pass: &mut Pass,
        run: usize,
        record: &Record,
        random: &mut impl Rng,
    ) -> bool {
        let mut new = pass.object.clone();
        let dies = self.is_stormy && random.random_bool(0.05);
        let is_status_first = record.is_frozen() && !record.has_ended();
        if !dies || is_status_first {
            new.status = record.job.clone();
        }
        if !dies || !is_status_first {
            let values = ANNOTATIONS.into_iter().zip(record.annotations());
            new.annotations = values.filter_map(|(name, it)| Some((name.into(), it?))).collect();
        }
        if (&new.status, &new.annotations) == (&pass.object.status, &pass.object.annotations) {
            return !dies;
        }
        let is_current = self.objects[run].version == pass.object.version;
        if !is_current && self.sabotage != Some(Sabotage::WritesIgnoreTheVersion) {
            return false;
        }
        self.edit(run, |old| (old.status, old.annotations) = (new.status, new.annotations));
        pass.object = self.objects[run].clone();
        !dies
    }
}
