//! Generates histories, and shortens one that fails.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use function_emr_preview::provider::JobState;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::Function;
use crate::event::{self, Event, Settings};
use crate::history::History;
use crate::judge::Violation;
use crate::setup::Setup;

/// How many histories saw each milestone.
pub type Seen = BTreeMap<&'static str, u64>;

#[derive(Debug)]
pub struct Failure {
    seed: u64,
    setup: Setup,
    events: Vec<Event>,
    pub violation: Violation,
    calls: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Violation { promise, message } = &self.violation;
        writeln!(f, "promise {} is broken: {message}", *promise as u8)?;
        writeln!(f, "seed {}, from {:?}, shortened to:", self.seed, self.setup)?;
        for event in &self.events {
            match event {
                Event::Edit(field, value) => {
                    writeln!(f, "  Edit({field}: {:.80})", value.to_string())?
                }
                other => writeln!(f, "  {other:?}")?,
            }
        }
        writeln!(f, "AWS saw:\n  {}", self.calls.join("\n  "))
    }
}

/// A history's first events, played once and shared by many. They are every
/// stage of an untroubled life, so that the random part is spent on trouble.
type Opening = (Vec<Event>, History);

fn openings(mut function: Function) -> Vec<Opening> {
    use Event::{Configure, Edit, EndJobs, Provide, Reconcile, RefuseWrites, Round, Settle};
    let job = || "job-run".to_owned();
    let mut openings = Vec::new();
    let extra = || Edit("access.policyArns", json!(["arn:aws:iam::111122223333:policy/a"]));
    for (setup, setting) in [
        (Setup::Contrib, vec![]),
        (
            Setup::Contrib,
            vec![Edit("awsAccountID", json!(null)), Configure(Settings::Governed), Round],
        ),
        (Setup::Contrib, vec![Edit("resourceConfig.deletionPolicy", json!("Orphan")), extra()]),
        (Setup::Upjet, vec![extra()]),
        (Setup::OldLayout, vec![Round]),
    ] {
        let ready = [&setting[..], &[Round, Round]].concat();
        for stage in [
            vec![Reconcile],
            vec![Reconcile, Provide(job())],
            vec![Reconcile, Provide(job()), Provide(job())],
            vec![RefuseWrites(job()), Settle],
            vec![Settle],
            vec![Settle, EndJobs(JobState::Completed), Provide(job())],
            vec![Settle, EndJobs(JobState::Failed), Settle],
            vec![Settle, Edit("jobParams.run", json!(2)), EndJobs(JobState::Completed), Round],
            vec![Settle, Edit("jobParams.suspend", json!(true)), Round, Round],
            vec![
                Settle,
                Edit("jobParams.suspend", json!(true)),
                Round,
                Edit("jobParams.suspend", json!(false)),
                Edit("jobParams.run", json!(2)),
            ],
            vec![
                Settle,
                EndJobs(JobState::Completed),
                Settle,
                Edit("access.policyArns", json!([])),
                Edit("jobParams.run", json!(2)),
                Reconcile,
                Reconcile,
            ],
        ] {
            openings.push((setup, [&ready[..], &stage].concat()));
        }
        openings.extend([[&setting[..], &[Round]].concat(), setting, ready].map(|it| (setup, it)));
    }
    let played = openings.into_iter().map(|(setup, mut events)| {
        let mut history = History::new(setup);
        // An opening that fails is left for the search to come upon.
        if events.iter().any(|event| history.play(event, &mut function).is_err()) {
            (events, history) = (Vec::new(), History::new(setup));
        }
        (events, history)
    });
    played.collect()
}

/// Plays the histories of the seeds below `count`. Fails with the lowest seed
/// that breaks a wanted promise, however the threads are scheduled.
pub fn search(
    function: Function,
    count: u64,
    is_wanted: &(dyn Fn(&Violation) -> bool + Sync),
) -> Result<Seen, Box<Failure>> {
    let openings = openings(function);
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(count));
    let work = || {
        let mut milestones = Vec::new();
        loop {
            let seed = next.fetch_add(1, Ordering::Relaxed);
            if seed >= end.load(Ordering::Relaxed) {
                return milestones;
            }
            match generate(seed, &openings, function) {
                (.., Ok(history)) => milestones.extend(history.milestones),
                (.., Err(it)) if is_wanted(&it) => _ = end.fetch_min(seed, Ordering::Relaxed),
                _ => {}
            }
        }
    };
    let mut seen = Seen::new();
    std::thread::scope(|scope| {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        for milestone in workers.into_iter().flat_map(|worker| worker.join().unwrap()) {
            *seen.entry(milestone).or_default() += 1;
        }
    });
    match end.into_inner() {
        seed if seed < count => {
            let (events, setup, _) = generate(seed, &openings, function);
            Err(shorten(seed, setup, events, function))
        }
        _ => Ok(seen),
    }
}

fn generate(
    seed: u64,
    openings: &[Opening],
    function: Function,
) -> (Vec<Event>, Setup, Result<History, Violation>) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut events, mut history) = openings.choose(&mut random).unwrap().clone();
    // Calling twice doubles the cost, so only some histories do it.
    let mut function = checked(function, seed.is_multiple_of(16));
    for left in (0..=random.random_range(5..=30)).rev() {
        let event = match left {
            0 => Event::Settle,
            _ => event::next(&mut random, &history.world, &history.unrestored()),
        };
        let verdict = history.play(&event, &mut function);
        events.push(event);
        if let Err(violation) = verdict {
            return (events, history.setup, Err(violation));
        }
    }
    (events, history.setup, Ok(history))
}

/// The function, made to fail if it answers one request in two ways.
fn checked(
    function: Function,
    twice: bool,
) -> impl FnMut(Bytes) -> Result<Bytes, function_emr_preview::CallError> {
    move |request| {
        let response = function(request.clone())?;
        if twice && function(request)? != response {
            return Err("the same request gives other bytes".into());
        }
        Ok(response)
    }
}

fn replay(seed: u64, setup: Setup, events: &[Event], function: Function) -> Option<Box<Failure>> {
    let (mut history, mut function) = (History::new(setup), checked(function, true));
    let (last, violation) = (events.iter().enumerate())
        .find_map(|(index, event)| Some((index, history.play(event, &mut function).err()?)))?;
    let calls = history.world.aws.calls.iter().map(|call| {
        let refused = if call.error.is_some() { ", refused" } else { "" };
        format!("{} for {}{refused}", call.action, function_emr_preview::Object::key(&*call.object))
    });
    Some(Box::new(Failure {
        seed,
        setup,
        events: events[..=last].to_vec(),
        violation,
        calls: calls.collect(),
    }))
}

/// Takes events out, one at a time, while the violation stays the same.
fn shorten(seed: u64, setup: Setup, events: Vec<Event>, function: Function) -> Box<Failure> {
    let mut failure =
        replay(seed, setup, &events, function).expect("a failing history fails again");
    loop {
        let shorter = (0..failure.events.len()).rev().find_map(|index| {
            let mut events = failure.events.clone();
            events.remove(index);
            replay(seed, setup, &events, function).filter(|it| it.violation == failure.violation)
        });
        match shorter {
            Some(shorter) => failure = shorter,
            None => return failure,
        }
    }
}
