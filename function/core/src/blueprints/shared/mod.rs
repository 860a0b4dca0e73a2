//! The parts that several blueprints use.

pub mod access;
pub mod claim;
pub mod destination;
pub mod iam;
pub mod kubernetes;
pub mod ledger;
pub mod objects;
pub mod restore;
pub mod upstream;
pub mod verbatim;
