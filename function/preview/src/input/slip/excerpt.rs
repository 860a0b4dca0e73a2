//! The document in which the parser stopped, and trials of repairs to it.

use function_emr_core::yaml;

use super::line::Line;

/// Each trial parses the document again, and there may be about two hundred. None is made on a
/// document of more bytes than this, so together they cost about what the largest file does.
const MAX_TRIED_BYTES: usize = yaml::MAX_BYTES / 256;

/// Aliases of aliases multiply what is parsed. Two of them can double it, so the limit on bytes is
/// halved for each two.
const ALIASES_THAT_DOUBLE: usize = 2;

/// The most lines that are suspected.
const MAX_SUSPECTS: usize = 12;

/// One document of a text.
pub(super) struct Excerpt<'a> {
    /// Those that have content.
    pub(super) lines: Vec<Line<'a>>,
    /// The lines of the file before the text, which the parser does not count.
    pub(super) lines_before: usize,
    /// The number of the line at which the parser stopped. It may be past the last.
    pub(super) stopped_at: usize,
    is_small: bool,
}

impl<'a> Excerpt<'a> {
    /// The document of `text` that has the line `stop`, or ends just before it.
    pub(super) fn around(stop: usize, text: &'a str, lines_before: usize) -> Self {
        let stopped_at = lines_before + stop;
        let mut lines = Vec::new();
        for (number, text) in (lines_before + 1..).zip(text.lines()) {
            match text.split(' ').next() {
                Some("---") if number >= stopped_at => break,
                Some("---") => lines.clear(),
                _ => lines.extend(Some(Line::new(number, text)).filter(Line::has_content)),
            }
        }
        let bytes: usize = lines.iter().map(|it| it.text.len() + 1).sum();
        let doublings = lines.iter().map(Line::aliases).sum::<usize>() / ALIASES_THAT_DOUBLE;
        let is_small = bytes <= (0..doublings).fold(MAX_TRIED_BYTES, |limit, _| limit / 2);
        Self { lines, lines_before, stopped_at, is_small }
    }

    /// The line at which the parser stopped, if that has content.
    pub(super) fn stop(&self) -> Option<Line<'a>> {
        self.from(self.stopped_at).next().filter(|line| line.number == self.stopped_at)
    }

    /// The lines above one, nearest first.
    pub(super) fn before(&self, line: Line<'_>) -> impl Iterator<Item = Line<'a>> {
        self.split(line.number).0.iter().rev().copied()
    }

    /// The lines below one.
    pub(super) fn after(&self, line: Line<'_>) -> impl Iterator<Item = Line<'a>> {
        self.from(line.number + 1)
    }

    fn from(&self, number: usize) -> impl Iterator<Item = Line<'a>> {
        self.split(number).1.iter().copied()
    }

    fn split(&self, number: usize) -> (&[Line<'a>], &[Line<'a>]) {
        self.lines.split_at(self.lines.partition_point(|line| line.number < number))
    }

    /// Whether the line above one is in a `|` or `>` block, or opens one.
    pub(super) fn follows_block_text(&self, line: Line<'_>) -> bool {
        let mut depth = usize::MAX;
        self.before(line).any(|above| {
            let is_outer = above.indent < depth;
            depth = depth.min(above.indent);
            is_outer && above.value().starts_with(['|', '>'])
        })
    }

    /// The lines that may have misled the parser, nearest first: the one at which it stopped, the
    /// one before, those that this is nested in, and the first line under each of those.
    pub(super) fn suspects(&self) -> Vec<Line<'a>> {
        let mut suspects = Vec::from_iter(self.stop());
        let (mut depth, mut below) = (usize::MAX, None);
        for &line in self.split(self.stopped_at).0.iter().rev() {
            // A list may be indented no more than its key is.
            let level = 2 * line.indent + usize::from(line.is_item());
            if level < depth {
                suspects.extend(below.into_iter().chain([line]));
                depth = level;
            }
            below = Some(line);
        }
        suspects.extend(below);
        suspects.dedup_by_key(|line| line.number);
        suspects.truncate(MAX_SUSPECTS);
        suspects
    }

    /// The lines that open a quote and do not close it, up to where the parser stopped, nearest first.
    pub(super) fn with_odd_quotes(&self) -> impl Iterator<Item = Line<'a>> {
        let is_odd = |line: &Line<'_>| {
            ['"', '\''].iter().any(|quote| line.text.matches(*quote).count() % 2 == 1)
        };
        self.split(self.stopped_at).0.iter().rev().copied().filter(is_odd).take(MAX_SUSPECTS)
    }

    /// The lines, with `new` ones in place of those from `first` on.
    pub(super) fn with<'b>(&self, first: Line<'_>, new: &'b [String]) -> Vec<Line<'b>>
    where
        'a: 'b,
    {
        let (before, rest) = self.split(first.number);
        let replaced = rest.iter().zip(new).map(|(old, text)| Line::new(old.number, text));
        before.iter().copied().chain(replaced).chain(rest.iter().skip(new.len()).copied()).collect()
    }

    /// Whether repairs are tried on it.
    pub(super) fn is_small(&self) -> bool {
        self.is_small
    }

    /// Whether the parser gets further with `text` in place of a line. There may be a second slip.
    pub(super) fn is_helped_by(&self, line: Line<'_>, text: &str) -> bool {
        self.is_small
            && stop_in(&self.with(line, &[text.to_owned()]))
                .is_none_or(|number| number > self.stopped_at)
    }
}

/// The number of the line at which the parser stops, if it does.
pub(super) fn stop_in(lines: &[Line<'_>]) -> Option<usize> {
    let text = lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n");
    let error = yaml::documents(&text).err()?;
    Some(lines.get(error.line.saturating_sub(1)).or(lines.last())?.number)
}
