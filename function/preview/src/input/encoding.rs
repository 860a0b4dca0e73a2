//! Bytes to text.

use super::Error;

/// Decodes UTF-8, or UTF-16 that begins with a byte order mark, and ends every line with LF.
pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // UTF-32, and UTF-16 without a mark, decode to text that is full of NULs.
    let is_fault = |c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER);
    if let Some((before, _)) = text.split_once(is_fault) {
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        let at = (before.matches('\n').count() + 1, column);
        return Err(Error::new(name, at, "this is not UTF-8 text; save the file as UTF-8"));
    }
    // Files that were joined with `cat` have a mark at the start of each.
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace("\n\u{feff}", "\n"))
}
