//! The runner as a caller meets it: over gRPC, with the real binary unless a test needs a guest
//! that misbehaves.

#![cfg(test)]

mod client;
mod frozen;
#[cfg(target_os = "linux")]
mod hardened;
mod lifecycle;
mod limits;
mod load;
mod observability;
mod playground;
mod specification;
mod support;
mod time;
mod tls;
