//! What each fuzz target asserts. A `check` panics on an input that breaks a property.
//!
//! `targets/` hands each one to libFuzzer, and the tests here run it on its seeds.

pub mod aws;
pub mod run;
pub mod schedule;
pub mod spark;
pub mod wire;

#[cfg(test)]
mod tests;
