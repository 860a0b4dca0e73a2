//! Which line of a text that is not YAML has the slip, and how to put it right.
//!
//! The parser stops where it can go no further, which is often a line or more after the slip. So
//! small repairs are tried on the lines around that place, and only one that makes the document
//! readable is suggested. If several do, all are. If none does, the parser's words are translated.
//!
//! Any word of the file may be a secret, so the messages speak of lines and columns.

mod excerpt;
mod jargon;
mod layout;
mod line;
mod repair;
mod value;

use function_emr_core::text::key_only;
use function_emr_core::yaml::{self, Problem};

use excerpt::Excerpt;
use line::Line;

/// Where a slip is, and what to do about it.
pub(super) struct Slip {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) message: String,
}

impl Slip {
    fn new(line: usize, column: usize, message: impl ToString) -> Self {
        Self { line, column, message: message.to_string() }
    }

    /// Explains why a `text`, which has `lines_before` it in its file, was refused with `error`.
    pub(super) fn behind(error: &yaml::Error, text: &str, lines_before: usize) -> Self {
        let excerpt = || Excerpt::around(error.line, text, lines_before);
        let at_error = |message| Self::new(lines_before + error.line, error.column, message);
        match &error.problem {
            Problem::Syntax(words) => {
                let excerpt = excerpt();
                pasted(&excerpt, words)
                    .or_else(|| value::slip(&excerpt))
                    .or_else(|| jargon::symbol(&excerpt, error.column, words))
                    .or_else(|| layout::slip(&excerpt))
                    .unwrap_or_else(|| jargon::translate(&excerpt, error.column, words))
            }
            Problem::RepeatedKey(key) => at_error(repeated(&excerpt(), key)),
            problem => at_error(problem.to_string()),
        }
    }
}

/// The slips that come of pasting, which are hard to see in an editor.
fn pasted(excerpt: &Excerpt<'_>, words: &str) -> Option<Slip> {
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
    // JSON and a block of text may hold tabs, so one is blamed only if the parser has balked at it.
    let minds_tab_in = |line: Line<'_>| {
        words.contains("tab character")
            || (words.contains("cannot start any token") && line.number == excerpt.stopped_at)
    };
    excerpt.suspects().into_iter().find_map(|line| {
        let at = |offset, message| Some(Slip::new(line.number, line.column(offset), message));
        if line.text.starts_with("```") {
            return at(0, "this line is not YAML; remove the Markdown fences");
        }
        if minds_tab_in(line) && line.text.get(line.indent..)?.starts_with('\t') {
            return at(
                line.indent,
                "this line is indented with a tab; indent with spaces, not tabs",
            );
        }
        let offset = line.text.find(is_odd_space)?;
        excerpt.is_helped_by(line, &line.text.replace(is_odd_space, " ")).then_some(())?;
        at(offset, "this line has a no-break space; retype its spaces")
    })
}

/// The message for a key that its map has already.
fn repeated(excerpt: &Excerpt<'_>, key: &str) -> String {
    let problem = Problem::RepeatedKey(key_only(key).to_owned());
    let twins = excerpt.stop().filter(|line| line.key() == Some(key)).and_then(|again| {
        let map = excerpt.before(again).take_while(|line| line.margin >= again.margin);
        let first = map.filter(|it| it.margin == again.margin).find(|it| it.key() == Some(key))?;
        Some((first, again))
    });
    let (first, again) = match twins {
        // The problem has a fix of its own for this key.
        _ if key == "apiVersion" => return problem.to_string(),
        None => return format!("{problem}; remove one"),
        Some(twins) => twins,
    };
    let empty = excerpt.before(again).next().filter(|it| it.is_open() && it.margin == again.margin);
    let otherwise = match empty {
        Some(empty) => format!("correct the indentation of this line or of line {}", empty.number),
        None if first.is_item() => "put `- ` before this one if it starts a new entry".to_owned(),
        None => "correct the indentation if they belong to different fields".to_owned(),
    };
    format!("{problem} from line {}; remove one, or {otherwise}", first.number)
}
