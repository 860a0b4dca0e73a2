//! Running a property test the same way every time.

use proptest::sample::Index;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// How often a failing input may be tried again in a simpler form.
pub const SHRINKS: u32 = 2000;

/// A runner of `cases` inputs that follow from `seed`. It writes no file.
pub fn runner(seed: u8, cases: u32, max_shrink_iters: u32) -> TestRunner {
    let config = Config { cases, max_shrink_iters, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
}

/// The number in the variable `HISTORIES`, or else `default`.
pub fn histories(default: u32) -> u32 {
    std::env::var("HISTORIES")
        .map_or(default, |count| count.parse().expect("HISTORIES is a number"))
}

/// The item that `index` picks, unless there are none.
pub fn choose<'a, T>(items: &'a [T], index: &Index) -> Option<&'a T> {
    (!items.is_empty()).then(|| index.get(items))
}

/// One value of a strategy, for a test that needs no shrinking.
pub fn sample<S: Strategy>(runner: &mut TestRunner, strategy: S) -> S::Value {
    strategy.new_tree(runner).unwrap().current()
}
