//! The digest that derived names and stored records are made from.
//!
//! It is the SHA-256, in hex, of some parts with a zero byte after each:
//!
//! ```text
//! $ printf '%s\0' orders-x7k2p 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03 | sha256sum | cut -c1-12
//! b77a064776aa
//! ```

use sha2::{Digest, Sha256};

/// The first `digits` hex digits of the SHA-256 of `parts`. Names and the ledger are made from it,
/// so it can never change.
pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a str>, digits: usize) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update(part);
        hash.update([0]);
    }
    let mut hex = String::with_capacity(digits);
    let nibbles = hash.finalize().into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    hex.extend(nibbles.take(digits).filter_map(|nibble| char::from_digit(nibble.into(), 16)));
    hex
}
