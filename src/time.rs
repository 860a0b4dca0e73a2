//! The time, which the function can learn only from its request.

use function_emr_core::wire;
use function_emr_preview::Timestamp;
use prost::Message;

/// The most that is appended to a request: a tag of 3 bytes, and a number of 10.
pub(crate) const MAX_ENDING: usize = 13;

/// Reads the value of `--now`.
pub fn parse(text: &str) -> Result<Timestamp, &'static str> {
    text.parse().map_err(|_| "write a date, a time and an offset, as in 2026-12-24T02:00:00Z")
}

/// What to append to a request so that its time is `now`, whatever time it holds already.
///
/// A request that ends within a field gets nothing, and so is refused as damaged. That field could
/// otherwise take in what is appended, and leave the caller's time in force.
pub(crate) fn ending(request: &[u8], now: Timestamp) -> Vec<u8> {
    // The empty message steps over each outermost field, and looks into none.
    <()>::decode(request).map(|()| wire::time_field(now.as_second())).unwrap_or_default()
}
