//! The limit on a file's entries. A value takes a hundred times the memory of its text, so a limit
//! on bytes alone would let one long list take gigabytes.

use super::Error;

/// The most entries in a file, in millions. Kubernetes objects reach the limit on bytes first.
pub(super) const MAX_MILLIONS: usize = 2;

/// The same for an export of a cluster.
pub(super) const MAX_EXPORT_MILLIONS: usize = 16;

/// Refuses a text with too many entries, without parsing it. Each comma ends one, and so does each
/// line break that follows no comma.
pub(super) fn check_entries(name: &str, text: &str, millions: usize) -> Result<(), Error> {
    let mut previous = 0;
    let mut ends = text.bytes().enumerate().filter(|(_, byte)| {
        let is_after_comma = std::mem::replace(&mut previous, *byte) == b',';
        *byte == b',' || (*byte == b'\n' && !is_after_comma)
    });
    let Some(before) = ends.nth(millions * 1_000_000).and_then(|(end, _)| text.get(..end)) else {
        return Ok(());
    };
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    let message = format!(
        "too large: the limit is {millions} million entries, where each line and each comma counts \
         as one; split the file"
    );
    Err(Error::new(name, (before.matches('\n').count() + 1, column), message))
}
