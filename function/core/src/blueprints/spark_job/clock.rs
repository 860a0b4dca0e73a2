//! How far the function's own clock can be trusted.

use jiff::SignedDuration;

/// How far two replicas' clocks may differ before one of them counts as having been put back.
pub const SKEW: SignedDuration = SignedDuration::from_mins(1);
