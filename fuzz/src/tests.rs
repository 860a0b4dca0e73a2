//! Each target's assertions hold on its seeds, and on seeded random edits of them.

use std::fs;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each seed of a target, and `edits` copies of it with a few bytes replaced by others of its own.
fn inputs(target: &str, edits: usize) -> Vec<Vec<u8>> {
    let mut inputs = Vec::new();
    for file in fs::read_dir(format!("seeds/{target}")).unwrap() {
        let seed = fs::read(file.unwrap().path()).unwrap();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..edits {
            let mut edited = seed.clone();
            for _ in 0..random.random_range(1..=3) {
                edited[random.random_range(..seed.len())] = *seed.choose(&mut random).unwrap();
            }
            inputs.push(edited);
        }
        inputs.push(seed);
    }
    assert!(!inputs.is_empty(), "{target} has no seeds");
    inputs
}

#[test]
fn aws() {
    inputs("aws", 200).iter().for_each(|it| crate::aws::check(&String::from_utf8_lossy(it)));
}

#[test]
fn run() {
    inputs("run", 20).iter().for_each(|it| crate::run::check(it));
}

/// A seed that is held, or that waits for a requirement, would leave most of the function unfuzzed.
#[test]
fn the_seeds_of_each_provider_get_as_far_as_a_job_run() {
    for (name, key) in
        [("two-runs", "job-run"), ("logs", "job-run"), ("named-step", "load/job-run")]
    {
        let seed = serde_json::from_slice(&fs::read(format!("seeds/run/{name}.json")).unwrap());
        let observed = crate::run::reconcile(&seed.unwrap()).observed.unwrap().resources;
        assert!(observed.contains_key(key), "{name}: {:?}", observed.keys());
    }
}

#[test]
fn schedule() {
    let inputs = inputs("schedule", 200);
    inputs.iter().for_each(|it| crate::schedule::check(&String::from_utf8_lossy(it)));
}

#[test]
fn spark() {
    inputs("spark", 200).iter().for_each(|it| crate::spark::check(&String::from_utf8_lossy(it)));
}

#[test]
fn wire() {
    inputs("wire", 200).iter().for_each(|it| crate::wire::check(it));
}
