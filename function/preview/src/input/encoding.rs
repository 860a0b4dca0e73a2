//! Bytes to text.

use super::Error;

/// Decodes UTF-8, UTF-16 or UTF-32, and ends every line with LF.
///
/// Without a byte order mark, the zero bytes of the first character tell the
/// encoding, as in section 5.2 of the YAML specification.
pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    let decoded = match bytes {
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, _, ..] => utf32(bytes, u32::from_be_bytes),
        [0xff, 0xfe, 0, 0, ..] | [_, 0, 0, 0, ..] => utf32(bytes, u32::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(bytes, u16::from_be_bytes),
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(bytes, u16::from_le_bytes),
        _ => utf8(bytes),
    };
    let text = decoded.map_err(|before| {
        let before = before.trim_start_matches('\u{feff}');
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        let at = (before.matches('\n').count() + 1, column);
        Error::new(name, at, "this is not Unicode text; save the file as UTF-8")
    })?;
    // Files that were joined with `cat` have a mark at the start of each.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n"))
}

/// The text, or as much of it as comes before the first fault.
type Decoded = Result<String, String>;

fn utf8(bytes: &[u8]) -> Decoded {
    match bytes.utf8_chunks().next() {
        Some(chunk) if chunk.invalid().is_empty() => Ok(chunk.valid().to_owned()),
        Some(chunk) => Err(chunk.valid().to_owned()),
        None => Ok(String::new()),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    let chars = char::decode_utf16(units.iter().copied().map(unit));
    gather(chars.map(Result::ok), rest)
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    gather(units.iter().copied().map(unit).map(char::from_u32), rest)
}

fn gather(chars: impl Iterator<Item = Option<char>>, rest: &[u8]) -> Decoded {
    let mut text = String::new();
    for c in chars {
        match c {
            Some(c) => text.push(c),
            None => return Err(text),
        }
    }
    if rest.is_empty() { Ok(text) } else { Err(text) }
}
