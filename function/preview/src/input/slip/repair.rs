//! The small edits that undo a slip of layout, and the words for them.

use super::excerpt::Excerpt;
use super::line::Line;

/// How far a line is moved, in spaces.
const SHIFTS: [isize; 8] = [-2, 2, -1, 1, -4, 4, -3, 3];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edit {
    AddColon,
    ReplaceEquals,
    SpaceAfterColon,
    SpaceAfterDash,
    /// Takes away a `{}` or a `[]`.
    RemoveEmpty(&'static str),
    AddDash {
        indent: usize,
        /// Whether a line nearby has its dash in that column.
        joins_list: bool,
    },
    Shift(isize),
}

impl Edit {
    /// Whether it corrects a line that is wrong whatever the others are.
    pub(super) fn is_punctuation(self) -> bool {
        !matches!(self, Self::RemoveEmpty(_) | Self::AddDash { .. } | Self::Shift(_))
    }

    pub(super) fn problem(self) -> &'static str {
        match self {
            Self::AddColon | Self::ReplaceEquals => "this key has no colon",
            Self::SpaceAfterColon => "this colon runs into its value",
            Self::SpaceAfterDash => "this dash runs into its entry",
            Self::RemoveEmpty(_) => "this value is written as empty, but has lines under it",
            Self::AddDash { .. } => "this entry of a list has no dash",
            Self::Shift(_) => "this line is indented wrongly",
        }
    }
}

/// An edit, and what it makes of a line.
pub(super) struct Repair<'a> {
    pub(super) edit: Edit,
    pub(super) line: Line<'a>,
    /// Where in the line it is made.
    pub(super) offset: usize,
    /// The new line, and any after it that move with it.
    pub(super) texts: Vec<String>,
    /// The number of the last of those.
    last: usize,
}

impl<'a> Repair<'a> {
    /// Those that are worth a trial on a line.
    pub(super) fn all_of(line: Line<'a>, excerpt: &Excerpt<'a>) -> Vec<Self> {
        let mut all = Vec::from_iter(Self::punctuation(line).or_else(|| Self::emptiness(line)));
        if !line.is_item() && !line.body().starts_with('-') {
            // The dash may have been left out, or have left its spaces behind.
            let indents = [Some(line.indent), line.indent.checked_sub(2)].into_iter().flatten();
            all.extend(indents.map(|indent| Self::dash(line, indent, excerpt)));
        }
        all.extend(SHIFTS.iter().filter_map(|by| Self::shift(&[line], *by)));
        if line.number == excerpt.stopped_at {
            // Lines that were pasted or uncommented together are all out by the same amount.
            let below = excerpt.after(line).take_while(|it| it.indent >= line.indent);
            let block = Vec::from_iter([line].into_iter().chain(below));
            if block.len() > 1 {
                all.extend(SHIFTS.iter().filter_map(|by| Self::shift(&block, *by)));
            }
        }
        all
    }

    /// Puts `new` in place of the end `old` of a line.
    fn new(edit: Edit, line: Line<'a>, old: &str, new: &str) -> Self {
        let texts = vec![line.ending_in(old, new)];
        Self { edit, line, offset: line.offset_of(old), texts, last: line.number }
    }

    fn punctuation(line: Line<'a>) -> Option<Self> {
        let body = line.body();
        if let Some(entry) = body.strip_prefix('-').filter(|_| !line.is_item()) {
            return Some(Self::new(Edit::SpaceAfterDash, line, body, &format!("- {entry}")));
        }
        let is_name = body.starts_with(char::is_alphabetic) && !body.starts_with("arn:");
        let rest = body.trim_start_matches(|c: char| c.is_alphanumeric() || "._-/@".contains(c));
        if line.key().is_some() || !is_name || rest.starts_with("://") {
            return None;
        }
        let (edit, value) = match (rest.strip_prefix(':'), rest.trim_start().strip_prefix('=')) {
            (Some(value), _) => (Edit::SpaceAfterColon, value),
            (_, Some(value)) => (Edit::ReplaceEquals, value),
            _ if rest.is_empty() || rest.starts_with(' ') => (Edit::AddColon, rest),
            _ => return None,
        };
        Some(Self::new(edit, line, rest, &format!(": {value}")))
    }

    fn emptiness(line: Line<'a>) -> Option<Self> {
        let empty = ["{}", "[]"].into_iter().find(|empty| line.value().starts_with(empty))?;
        Some(Self::new(Edit::RemoveEmpty(empty), line, line.value(), ""))
    }

    fn dash(line: Line<'a>, indent: usize, excerpt: &Excerpt<'_>) -> Self {
        let is_outer = |it: &Line<'_>| it.indent <= indent;
        let neighbours = [excerpt.before(line).find(is_outer), excerpt.after(line).find(is_outer)];
        let joins_list = neighbours.iter().flatten().any(|it| it.is_item() && it.indent == indent);
        let text = format!("{}- {}", " ".repeat(indent), line.body());
        let edit = Edit::AddDash { indent, joins_list };
        Self { offset: line.indent, ..Self::new(edit, line, line.text, &text) }
    }

    fn shift(lines: &[Line<'a>], by: isize) -> Option<Self> {
        let moved = |line: &Line<'_>| {
            Some(" ".repeat(line.indent.checked_add_signed(by)?) + line.text.get(line.indent..)?)
        };
        let texts = lines.iter().map(moved).collect::<Option<_>>()?;
        let (line, last) = (*lines.first()?, lines.last()?.number);
        Some(Self { edit: Edit::Shift(by), line, offset: line.indent, texts, last })
    }

    /// Whether it has changed how these two lines stand to each other.
    pub(super) fn has_made(&self, [above, below]: &[Line<'_>; 2]) -> bool {
        let is_edited = |line: &Line<'_>| (self.line.number..=self.last).contains(&line.number);
        is_edited(above) != is_edited(below)
    }

    /// Orders repairs by how seldom each is the one that was meant.
    pub(super) fn rarity(&self) -> u8 {
        match self.edit {
            Edit::AddDash { joins_list: false, .. } => 4,
            Edit::Shift(_) if self.texts.len() > 1 => 3,
            Edit::Shift(_) => 2,
            Edit::AddDash { .. } => 1,
            _ => 0,
        }
    }

    /// What to do, in a message that is placed at the line `here`.
    pub(super) fn fix(&self, here: Line<'_>, excerpt: &Excerpt<'_>) -> String {
        let lines = match (self.line.number, self.last) {
            (first, last) if first < last => format!("lines {first} to {last}"),
            (only, _) if only == here.number => "this line".to_owned(),
            (only, _) => format!("line {only}"),
        };
        match self.edit {
            Edit::AddColon => "put `:` after the key".to_owned(),
            Edit::ReplaceEquals => "write `: ` in place of the `=`".to_owned(),
            Edit::SpaceAfterColon => "put a space after the colon".to_owned(),
            Edit::SpaceAfterDash => "put a space after the dash".to_owned(),
            Edit::RemoveEmpty(empty) => format!("remove the `{empty}` from {lines}"),
            Edit::AddDash { indent, joins_list } => {
                let before = if indent > 0 { spaces(indent) + " and " } else { String::new() };
                let proviso = if joins_list { "" } else { " if it begins a list" };
                format!("start {lines} with {before}`- `{proviso}")
            }
            Edit::Shift(by) => {
                let way = if by > 0 { "more" } else { "less" };
                let indent = self.line.indent.saturating_add_signed(by);
                let above = excerpt.before(self.line).find(|it| it.indent <= indent);
                let peer = above.filter(|it| it.indent == indent);
                let aim =
                    peer.map(|it| format!(" to match line {}", it.number)).unwrap_or_default();
                format!("indent {lines} by {} {way}{aim}", spaces(by.unsigned_abs()))
            }
        }
    }
}

fn spaces(count: usize) -> String {
    format!("{count} space{}", if count == 1 { "" } else { "s" })
}
