//! Random histories of the decision: a storm of faults, and then calm.
//!
//! Two replicas work on two runs of one serial group. Calls are lost or arrive late, listings and
//! caches lag, replicas die between two writes, and records are lost. In two thirds of the
//! histories, EMR remembers no client token.

#![cfg(test)]

mod emr;
mod world;

use jiff::SignedDuration;
use provider_emr_core::api::{Job, State};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use world::{Object, REPLICAS, RUNS, Sabotage, World};

const HISTORIES: u64 = 1000;

/// A broken promise.
#[derive(Debug, PartialEq)]
enum Fault {
    RanTwice,
    Overlapped,
    /// A run says that it never started, and it has a job.
    StartedAfterCancel,
    /// A run's end is not its job's.
    WrongEnd,
    /// The request could be edited while a job existed.
    Thawed,
    Stuck,
}

/// What can happen in a history besides the faults of calls and replicas.
#[derive(Clone, Copy, PartialEq)]
enum Weather {
    /// EMR forgets a client token at once, so only the decision's own rules prevent a second job.
    NoTokens,
    /// An object can lose its whole record at any moment. EMR remembers a token for a minute.
    LostRecords,
}

fn history(seed: u64, sabotage: Option<Sabotage>) -> Result<World, Fault> {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let weather = if seed.is_multiple_of(3) { Weather::LostRecords } else { Weather::NoTokens };
    let mut world = World::default();
    (world.is_stormy, world.sabotage) = (true, sabotage);
    if weather == Weather::LostRecords {
        world.emr.token_memory = SignedDuration::from_mins(1);
    }
    for run in 0..RUNS {
        world.edit(run, |object| object.is_faulty = random.random_bool(0.2));
    }
    for _ in 0..random.random_range(20..300) {
        disturb(&mut world, weather, random);
        check(&world, weather)?;
    }

    world.is_stormy = false;
    (0..RUNS).for_each(|run| mend(&mut world, run));
    for _ in 0..2000 {
        if world.objects.iter().all(|object| object.record().has_ended()) {
            world.wait(300);
            return check(&world, weather).map(|()| world);
        }
        world.step(0, random.random_range(0..RUNS), random);
        if random.random_bool(0.1) {
            world.wait(3);
            (0..world.emr.jobs.len()).for_each(|id| world.emr.advance(id));
        }
        check(&world, weather)?;
    }
    Err(Fault::Stuck)
}

fn disturb(world: &mut World, weather: Weather, random: &mut impl Rng) {
    let (run, replica) = (random.random_range(0..RUNS), random.random_range(0..REPLICAS));
    let job = world.emr.ids_of(run).next();
    let record = world.objects[run].record();
    match (random.random_range(0..200), job) {
        (0..8, _) => world.wait(random.random_range(0..4)),
        (8..13, _) => world.wait(random.random_range(0..45)),
        (13..16, _) => world.kill(replica),
        (16..18, _) if !record.is_frozen() => world.edit(run, |object| {
            (object.generation, object.is_faulty) = (object.generation + 1, false);
        }),
        (18, _) if weather == Weather::NoTokens => world.edit(run, |object| object.cancel = true),
        (19, _) => world.edit(run, |object| object.timeout = Some(SignedDuration::from_secs(20))),
        // A restore without status.
        (20..22, _) => world.edit(run, |object| object.status = None),
        // A restore without annotations either, or the object deleted with `Orphan` and made again.
        (22..26, _) if weather == Weather::LostRecords => world.edit(run, |object| {
            *object = Object { status: None, annotations: Default::default(), ..object.clone() };
        }),
        (26..32, Some(id)) => world.emr.advance(id),
        (32..34, Some(id)) if weather == Weather::NoTokens => {
            let is_named =
                world.objects[run].annotations.contains_key("crossplane.io/external-name");
            world.emr.jobs[id].is_forgotten |= is_named;
        }
        _ => world.step(replica, run, random),
    }
}

/// What a user does about a refused request: edits it, or cancels it if it is frozen.
fn mend(world: &mut World, run: usize) {
    let is_frozen = world.objects[run].record().is_frozen();
    world.edit(run, |object| match (object.is_faulty, is_frozen) {
        (true, true) => object.cancel = true,
        (true, false) => (object.generation, object.is_faulty) = (object.generation + 1, false),
        (false, _) => {}
    });
}

fn check(world: &World, weather: Weather) -> Result<(), Fault> {
    let active = world.emr.jobs.iter().filter(|it| it.state < State::Completed && !it.is_forgotten);
    for (run, object) in world.objects.iter().enumerate() {
        let (ids, record) = (Vec::from_iter(world.emr.ids_of(run)), object.record());
        let ended = record.job.as_ref().filter(|job| job.has_ended());
        match (ids.as_slice(), ended) {
            ([_, _, ..], _) => return Err(Fault::RanTwice),
            ([_], Some(Job { id: None, .. })) => return Err(Fault::StartedAfterCancel),
            ([_], _) if !record.is_frozen() && weather == Weather::NoTokens => {
                return Err(Fault::Thawed);
            }
            ([id], Some(Job { state, .. })) => {
                let job = &world.emr.jobs[*id];
                let is_lost = job.is_forgotten && *state == Some(State::Lost);
                if *state != Some(job.state) && !is_lost {
                    return Err(Fault::WrongEnd);
                }
            }
            ([], Some(_)) if !object.cancel => return Err(Fault::WrongEnd),
            _ => {}
        }
    }
    // A group is kept by its members' records, so losing one of those can let the other start.
    match weather == Weather::NoTokens && active.count() > 1 {
        true => Err(Fault::Overlapped),
        false => Ok(()),
    }
}

#[test]
fn each_run_has_at_most_one_job_and_ends_as_that_job_did() {
    let mut ends = Vec::new();
    for seed in 0..HISTORIES {
        let world = history(seed, None).unwrap_or_else(|fault| panic!("seed {seed}: {fault:?}"));
        let end = |object: &Object| {
            object.record().job.map(|it| (it.state, it.id.is_some(), it.timed_out))
        };
        ends.extend(world.objects.iter().filter_map(end));
    }
    for (state, has_id, timed_out) in [
        (State::Completed, true, false),
        (State::Failed, true, false),
        (State::Cancelled, true, false),
        (State::Cancelled, true, true),
        (State::Cancelled, false, false),
        (State::Lost, true, false),
    ] {
        let count = ends.iter().filter(|end| **end == (Some(state), has_id, timed_out)).count();
        assert!(count >= 20, "only {count} runs end as {state}, {has_id}, {timed_out}");
    }
}

#[test]
fn the_histories_notice_each_rule_that_is_taken_away() {
    for (sabotage, expected) in [
        (Sabotage::SearchFindsNothing, Fault::RanTwice),
        (Sabotage::WritesIgnoreTheVersion, Fault::RanTwice),
        (Sabotage::CallsArriveAfterAnyTime, Fault::RanTwice),
        (Sabotage::CallsArriveAfterAnyTime, Fault::StartedAfterCancel),
        (Sabotage::GroupIsNotConfirmed, Fault::Overlapped),
    ] {
        let mut faults = (0..HISTORIES).filter_map(|seed| history(seed, Some(sabotage)).err());
        assert!(faults.any(|fault| fault == expected), "{sabotage:?} never gives {expected:?}");
    }
}
