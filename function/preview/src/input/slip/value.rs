//! Slips within one value: its quotes and brackets.

use super::Slip;
use super::excerpt::Excerpt;
use super::line::Line;

/// A value that looks wrong, and without which the parser gets further.
pub(super) fn slip(excerpt: &Excerpt<'_>) -> Option<Slip> {
    // An open quote swallows every line up to the next quote, however far that is.
    excerpt.suspects().into_iter().chain(excerpt.with_odd_quotes()).find_map(|line| {
        let value = line.value();
        let (rest, message) = flaw(line)?;
        // In JSON the comma after a value must stay.
        let stand_ins = ["x", "x,"].map(|stand_in| line.ending_in(value, stand_in));
        let is_cause = stand_ins.iter().any(|text| excerpt.is_helped_by(line, text));
        (is_cause && !is_continued(excerpt, line))
            .then(|| Slip::new(line.number, line.column(line.offset_of(rest)), message))
    })
}

/// Whether the next line may be more of this one's value, which may then be closed there.
fn is_continued(excerpt: &Excerpt<'_>, line: Line<'_>) -> bool {
    let margin = if line.key().is_some() { line.margin } else { line.indent };
    excerpt.after(line).next().is_some_and(|next| next.indent > margin)
}

/// What is wrong with a line's value, and the rest of the line from there.
fn flaw(line: Line<'_>) -> Option<(&str, String)> {
    let value = line.value();
    match value.chars().next()? {
        '"' | '\'' => match after_quoted(value).map(str::trim_start) {
            None => Some((value, open_quote(value))),
            Some(rest) if rest.is_empty() || rest.starts_with(['#', ',', ':', ']', '}']) => None,
            Some(rest) => {
                let message = "the quotes end before the value does; put the whole value in one \
                               pair, of a kind that it does not hold";
                Some((rest, message.to_owned())).filter(|_| line.key().is_some() || line.is_item())
            }
        },
        '[' | '{' => in_brackets(value),
        _ => line.key().and(in_plain(value)),
    }
}

fn in_plain(value: &str) -> Option<(&str, String)> {
    let text = value.split(" #").next()?.trim_end();
    let colon = text.find(": ").or(text.strip_suffix(':').map(str::len))?;
    let message = if text.ends_with('}') && !text.contains('{') {
        "this line ends in a `}` that nothing opens; add the `{`"
    } else {
        "a colon inside a value is read as the end of a key; put the value in quotes, or start a \
         new line if this is another key"
    };
    Some((value.get(colon..)?, message.to_owned()))
}

fn in_brackets(value: &str) -> Option<(&str, String)> {
    let (mut rest, mut open) = (value, Vec::new());
    let mut starts_entry = true;
    while let Some(c) = rest.chars().next().filter(|_| !rest.starts_with(" #")) {
        let mut next = rest.get(c.len_utf8()..)?;
        match c {
            '"' | '\'' if starts_entry => {
                // A quote that is followed by more text has opened the next entry.
                let is_end = |it: &&str| !it.starts_with(|c: char| !" ,:]}".contains(c));
                match after_quoted(rest).filter(is_end) {
                    Some(after) => next = after,
                    None if rest.matches(c).count() % 2 == 1 => {
                        return Some((rest, open_quote(rest)));
                    }
                    None => return None,
                }
            }
            '[' => open.push((rest, c, ']')),
            '{' => open.push((rest, c, '}')),
            ']' | '}' => match open.last() {
                Some((.., closer)) if *closer == c => _ = open.pop(),
                Some(_) => break,
                None => {
                    return Some((
                        rest,
                        format!("nothing opens this `{c}`; remove it, or open it"),
                    ));
                }
            },
            _ => {}
        }
        starts_entry = "[{,: ".contains(c);
        rest = next;
    }
    let (start, opener, closer) = open.pop()?;
    Some((start, format!("this `{opener}` is not closed; add the `{closer}` that ends it")))
}

fn open_quote(quoted: &str) -> String {
    let quote = quoted.chars().next().unwrap_or('"');
    format!("this quote is not closed; add the `{quote}` that ends it")
}

/// What follows the quoted text that `text` starts with, if the quote is closed.
fn after_quoted(text: &str) -> Option<&str> {
    let mut chars = text.chars();
    let quote = chars.next()?;
    loop {
        match chars.next()? {
            '\\' if quote == '"' => _ = chars.next(),
            '\'' if quote == '\'' && chars.as_str().starts_with('\'') => _ = chars.next(),
            c if c == quote => return Some(chars.as_str()),
            _ => {}
        }
    }
}
