//! Where each field of a YAML text starts.

use saphyr_parser::{Event, Parser, ScalarStyle};

/// A value's line and column, and those of the values in it. A value in a map
/// starts at its key.
#[derive(Debug)]
pub(super) struct Outline {
    start: (usize, usize),
    /// Its key in its map, or its index in its list.
    name: String,
    children: Vec<Outline>,
}

/// A map or a list whose end has not come yet.
struct Open {
    outline: Outline,
    is_map: bool,
    key: Option<Outline>,
}

impl Outline {
    /// The outlines of the documents that `yaml::documents` yields. Should this
    /// parser stop where that one did not, the later places are just not known.
    pub(super) fn of(text: &str) -> Vec<Self> {
        let mut documents = Vec::new();
        let mut open: Vec<Open> = Vec::new();
        for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
            let leaf = |name| Self {
                start: (span.start.line(), span.start.col() + 1),
                name,
                children: Vec::new(),
            };
            let finished = match event {
                Event::MappingStart(..) | Event::SequenceStart(..) => {
                    open.push(Open {
                        outline: leaf(String::new()),
                        is_map: matches!(event, Event::MappingStart(..)),
                        key: None,
                    });
                    None
                }
                Event::MappingEnd | Event::SequenceEnd => open.pop().map(|open| open.outline),
                Event::Scalar(text, ScalarStyle::Plain, ..)
                    if open.is_empty() && ["", "~", "null", "Null", "NULL"].contains(&&*text) =>
                {
                    None
                }
                Event::Scalar(text, ..) => Some(leaf(text.into_owned())),
                Event::Alias(_) => Some(leaf(String::new())),
                _ => None,
            };
            match (finished, open.last_mut()) {
                (Some(child), Some(parent)) => parent.add(child),
                (document, _) => documents.extend(document),
            }
        }
        documents
    }

    /// Follows a path such as `a.b[2].c` as far as it leads. A key may hold
    /// dots, so the longest one that fits is taken.
    pub(super) fn find(&self, path: &str) -> (usize, usize) {
        let path = path.trim_start_matches(['.', '[', ']', '"']);
        // An export's list is too long to search.
        if let Some((index, rest)) = path.split_once(']')
            && let Some(item) = index.parse().ok().and_then(|at: usize| self.children.get(at))
            && item.name == index
        {
            return item.find(rest);
        }
        let steps = self.children.iter().filter_map(|child| {
            let rest = path.strip_prefix(&child.name)?;
            (rest.is_empty() || rest.starts_with(['.', '[', ']', '"'])).then_some((child, rest))
        });
        match steps.min_by_key(|(_, rest)| rest.len()) {
            Some((child, rest)) => child.find(rest),
            None => self.start,
        }
    }
}

impl Open {
    fn add(&mut self, child: Outline) {
        let siblings = &mut self.outline.children;
        if !self.is_map {
            let name = siblings.len().to_string();
            siblings.push(Outline { name, ..child });
        } else if let Some(key) = self.key.take() {
            let children = child.children;
            siblings.push(Outline { children, ..key });
        } else {
            self.key = Some(child);
        }
    }
}
