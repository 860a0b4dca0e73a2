//! The time, which the function can learn only from its request.

use function_emr_preview::Timestamp;

/// Reads the value of `--now`.
pub fn parse(text: &str) -> Result<Timestamp, &'static str> {
    text.parse().map_err(|_| "write a date, a time and an offset, as in 2026-12-24T02:00:00Z")
}
