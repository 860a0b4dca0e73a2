//! The shape of one line, as far as it can be told without the others.

/// A line of YAML. Offsets are in bytes.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Its number in its file.
    pub(super) number: usize,
    pub(super) text: &'a str,
    /// The spaces that it starts with.
    pub(super) indent: usize,
    /// Where its key or its value starts, after the dashes of any lists.
    pub(super) margin: usize,
}

impl<'a> Line<'a> {
    pub(super) fn new(number: usize, text: &'a str) -> Self {
        let mut rest = text.trim_start_matches(' ');
        let indent = text.len() - rest.len();
        while let Some(entry) = rest.strip_prefix("- ").or((rest == "-").then_some("")) {
            rest = entry.trim_start_matches(' ');
        }
        Self { number, text, indent, margin: text.len() - rest.len() }
    }

    /// Whether it is more than spaces and a comment.
    pub(super) fn has_content(&self) -> bool {
        !matches!(self.text.trim_start_matches(' ').chars().next(), None | Some('#'))
    }

    /// Whether it starts an entry of a list.
    pub(super) fn is_item(&self) -> bool {
        self.margin > self.indent
    }

    /// What follows the margin.
    pub(super) fn body(&self) -> &'a str {
        self.text.get(self.margin..).unwrap_or_default()
    }

    /// Its key, if that is one word and has its colon.
    pub(super) fn key(&self) -> Option<&'a str> {
        let word = self.body().split([' ', '\t']).next()?;
        word.strip_suffix(':').filter(|key| !key.contains(['[', '{']))
    }

    /// What follows the key, or else the margin. It may end in a comment.
    pub(super) fn value(&self) -> &'a str {
        let key = self.key().map_or(0, |key| key.len() + 1);
        self.body().get(key..).unwrap_or_default().trim_start()
    }

    /// Whether its value is on the lines below.
    pub(super) fn is_open(&self) -> bool {
        matches!(self.value().chars().next(), None | Some('#' | '|' | '>' | '&'))
    }

    /// How many of its words may be aliases, as `*name` is.
    pub(super) fn aliases(&self) -> usize {
        let names =
            self.text.split([' ', '\t', '[', '{', ',']).filter_map(|it| it.strip_prefix('*'));
        names
            .filter(|name| name.starts_with(|c: char| c.is_alphanumeric() || "_-".contains(c)))
            .count()
    }

    /// The offset of an end of the line, such as [`Self::value`].
    pub(super) fn offset_of(&self, end: &str) -> usize {
        self.text.len().saturating_sub(end.len())
    }

    /// The column of an offset.
    pub(super) fn column(&self, offset: usize) -> usize {
        self.text.get(..offset).unwrap_or_default().chars().count() + 1
    }

    /// The line with `new` in place of an end of it.
    pub(super) fn ending_in(&self, end: &str, new: &str) -> String {
        [self.text.strip_suffix(end).unwrap_or_default(), new].concat()
    }
}
