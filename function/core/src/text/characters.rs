//! Characters that are not what they seem. Text that is pasted from a wiki or a chat brings them.

use std::borrow::Cow;
use std::fmt;

/// Those that show as nothing or as a plain space, or that turn the text after them around.
const INVISIBLE: &[(char, char, &str)] = &[
    ('\u{80}', '\u{9f}', "a control character"),
    ('\u{a0}', '\u{a0}', "a no-break space"),
    ('\u{ad}', '\u{ad}', "a soft hyphen"),
    ('\u{34f}', '\u{34f}', "a grapheme joiner"),
    ('\u{61c}', '\u{61c}', "a direction mark"),
    ('\u{115f}', '\u{1160}', "a filler"),
    ('\u{1680}', '\u{1680}', "a typographic space"),
    ('\u{180e}', '\u{180e}', "a vowel separator"),
    ('\u{2000}', '\u{200a}', "a typographic space"),
    ('\u{200b}', '\u{200b}', "a zero-width space"),
    ('\u{200c}', '\u{200c}', "a zero-width non-joiner"),
    ('\u{200d}', '\u{200d}', "a zero-width joiner"),
    ('\u{200e}', '\u{200f}', "a direction mark"),
    ('\u{2028}', '\u{2029}', "a line or paragraph separator"),
    ('\u{202a}', '\u{202e}', "a direction override"),
    ('\u{202f}', '\u{202f}', "a narrow no-break space"),
    ('\u{205f}', '\u{205f}', "a typographic space"),
    ('\u{2060}', '\u{2060}', "a word joiner"),
    ('\u{2061}', '\u{2065}', "an invisible operator"),
    ('\u{2066}', '\u{206f}', "a direction or shaping control"),
    ('\u{2800}', '\u{2800}', "a blank Braille pattern"),
    ('\u{3000}', '\u{3000}', "an ideographic space"),
    ('\u{3164}', '\u{3164}', "a filler"),
    ('\u{fe00}', '\u{fe0f}', "a variation selector"),
    ('\u{feff}', '\u{feff}', "a byte order mark"),
    ('\u{ffa0}', '\u{ffa0}', "a filler"),
    ('\u{fff9}', '\u{fffb}', "an annotation mark"),
    ('\u{e0000}', '\u{e0fff}', "an invisible tag"),
];

fn invisible(c: char) -> Option<&'static str> {
    let range = INVISIBLE.get(INVISIBLE.partition_point(|(_, last, _)| *last < c));
    range.filter(|(first, ..)| *first <= c).map(|(.., name)| *name)
}

pub(crate) fn is_invisible(c: char) -> bool {
    invisible(c).is_some()
}

/// `text` with each invisible character spelt as an escape, such as `\u200b`. JSON reads that back.
pub fn visible(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let spell = |c: char| match invisible(c) {
        Some(_) => c.encode_utf16(&mut [0; 2]).iter().map(|it| format!("\\u{it:04x}")).collect(),
        None => c.to_string(),
    };
    text.chars().map(spell).collect()
}

/// A character that a reader would miss, or take for another. It shows as a message, with the fix.
pub(crate) struct HiddenCharacter {
    character: char,
    name: &'static str,
    /// What was most likely meant, unless that is nothing.
    meant: Option<&'static str>,
    /// Counted in characters, from 1.
    position: usize,
}

impl HiddenCharacter {
    /// The first in `text`. Ordinary spelling does not count, such as the apostrophe of
    /// `l’été`, a dash between words, or a quote or joiner that follows a letter of another script.
    pub fn find(text: &str) -> Option<Self> {
        if text.is_ascii() {
            return None;
        }
        let (before, after) = (" ".chars().chain(text.chars()), text.chars().skip(1).chain([' ']));
        let mut characters = (1..).zip(text.chars()).zip(before.zip(after));
        characters.find_map(|((position, character), (before, after))| {
            let begins_word = matches!(before, ' ' | '=') && after != ' ';
            let (name, meant) = match character {
                '\u{2019}' if before.is_alphabetic() && after.is_alphabetic() => return None,
                '\u{2018}'..='\u{201f}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}'
                    if !before.is_ascii() =>
                {
                    return None;
                }
                '\u{2018}'..='\u{201b}' => ("a curly quote", Some("`'`")),
                '\u{201c}'..='\u{201f}' => ("a curly quote", Some("`\"`")),
                '\u{2010}'..='\u{2015}' | '\u{2212}' if begins_word => {
                    ("a dash", Some("`-` or `--`"))
                }
                '\u{2010}' | '\u{2011}' => ("a typographic hyphen", Some("`-`")),
                other => (invisible(other)?, other.is_whitespace().then_some("a plain space")),
            };
            Some(Self { character, name, meant, position })
        })
    }
}

impl fmt::Display for HiddenCharacter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { character, name, meant, position } = self;
        write!(f, "has {name} (U+{:04X}) at character {position}; ", u32::from(*character))?;
        match meant {
            Some(meant) => write!(f, "write {meant} in its place"),
            None => f.write_str("remove it"),
        }
    }
}
