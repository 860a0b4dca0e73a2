//! The parser's messages in plain words, for a slip that no repair has explained. Where the slip
//! could be in either of two places, both are named.

use super::Slip;
use super::excerpt::Excerpt;

/// The slip that the parser's `words` tell of. It stopped at `column`.
pub(super) fn translate(excerpt: &Excerpt<'_>, column: usize, words: &str) -> Slip {
    let here = (excerpt.stopped_at, column);
    let (line, column) = start_of_context(words).unwrap_or((1, 1));
    let start = (excerpt.lines_before + line, column);
    let says = |part| words.contains(part);
    let ((line, column), message) = if says("unknown escape") || says("hexdecimal") {
        let message = "a backslash in double quotes starts an escape; write it twice, or use \
                       single quotes";
        (here, message.to_owned())
    } else if says("quoted scalar") {
        (start, "this quote is not closed; add the one that ends it".to_owned())
    } else if says("while parsing a flow") {
        (here, in_brackets(start.0, words))
    } else if says("could not find expected ':'") {
        let message = "this line is neither `key: value` nor `- entry`; correct it, or indent it \
                       further if it continues the line above";
        (start, message.to_owned())
    } else if says("not allowed in this context") || says("while parsing a block") {
        (here, misfit(excerpt))
    } else {
        (
            here,
            format!("this is not valid YAML: {}", words.split(" at line ").next().unwrap_or(words)),
        )
    };
    Slip::new(line, column, message)
}

/// Where the thing starts that the parser was reading, unless that is the very start.
fn start_of_context(words: &str) -> Option<(usize, usize)> {
    let (line, column) = words.rsplit_once(" at line ")?.1.split_once(" column ")?;
    Some((line.parse().ok()?, column.parse().ok()?))
}

/// Text that starts with a character which means something to YAML.
pub(super) fn symbol(excerpt: &Excerpt<'_>, column: usize, words: &str) -> Option<Slip> {
    let line = excerpt.stop()?;
    let start = start_of_context(words).filter(|it| excerpt.lines_before + it.0 == line.number);
    let column = start.map_or(column, |(_, column)| column);
    let first = line.text.chars().nth(column.checked_sub(1)?)?;
    let name = if first == '`' { "a backtick".to_owned() } else { format!("`{first}`") };
    let is_reserved = match first {
        '-' | '?' => words.contains("not allowed") && column > line.margin + 1,
        '*' | '&' | '!' | '|' | '>' | '@' | '%' | '`' => words.contains("while scanning"),
        _ => false,
    };
    let message = if is_reserved {
        format!("text cannot start with {name} unless it is in quotes; add them")
    } else if words.contains("unknown anchor") {
        format!("{name} refers to an `&` anchor, and none has this name; put text in quotes")
    } else {
        return None;
    };
    Some(Slip::new(line.number, column, message))
}

fn in_brackets(start: usize, words: &str) -> String {
    let opener = match words {
        _ if words.contains("flow mapping") => "{",
        _ if words.contains("flow sequence") => "[",
        _ => {
            return "a value is missing here; look for a stray comma, or a bracket above that is \
                    not closed"
                .to_owned();
        }
    };
    format!(
        "this does not fit in the `{opener}` of line {start}; close that, or look for a missing \
         comma, colon or quote before this"
    )
}

fn misfit(excerpt: &Excerpt<'_>) -> String {
    let above = excerpt.lines.iter().rfind(|line| line.number < excerpt.stopped_at);
    let check = "check the indentation, colons, dashes and quotes";
    match above {
        Some(above) => format!("this does not follow from line {}; {check} of both", above.number),
        None => format!("this line cannot be read; {check}"),
    }
}
