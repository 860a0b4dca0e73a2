//! Where each field of a YAML text starts.

use saphyr_parser::{Event, Parser, ScalarStyle};

/// A value's line and column, and those of the values in it. A value in a map
/// starts at its key.
#[derive(Debug)]
pub(super) struct Outline {
    start: (usize, usize),
    /// Where it starts without its key.
    value: (usize, usize),
    /// Its key in its map, or its index in its list.
    name: String,
    /// Sorted, since there may be very many, and a finding for each.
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
            let start = (span.start.line(), span.start.col() + 1);
            let leaf = |name| Self { start, value: start, name, children: Vec::new() };
            let finished = match event {
                Event::MappingStart(..) | Event::SequenceStart(..) => {
                    open.push(Open {
                        outline: leaf(String::new()),
                        is_map: matches!(event, Event::MappingStart(..)),
                        key: None,
                    });
                    None
                }
                Event::MappingEnd | Event::SequenceEnd => open.pop().map(Open::close),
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
    pub(super) fn find(&self, path: &str) -> &Self {
        let path = path.trim_start_matches(['.', '[', ']', '"']);
        let ends = path.match_indices(['.', '[', ']', '"']).map(|(end, _)| end);
        let step = ends.chain([path.len()]).rev().find_map(|end| {
            let (name, rest) = path.split_at_checked(end)?;
            Some((self.child(name)?, rest))
        });
        step.map_or(self, |(child, rest)| child.find(rest))
    }

    pub(super) fn start(&self) -> (usize, usize) {
        self.start
    }

    /// The same, unless its value starts on a line below its key.
    pub(super) fn start_of_value(&self) -> (usize, usize) {
        if self.value.0 > self.start.0 { self.value } else { self.start }
    }

    fn child(&self, name: &str) -> Option<&Self> {
        let first = self.children.partition_point(|child| order(&child.name) < order(name));
        self.children.get(first).filter(|child| child.name == name)
    }
}

/// The order of children, in which a list's indices are already.
fn order(name: &str) -> (usize, &str) {
    (name.len(), name)
}

impl Open {
    fn close(mut self) -> Outline {
        self.outline.children.sort_by(|a, b| order(&a.name).cmp(&order(&b.name)));
        self.outline
    }

    fn add(&mut self, child: Outline) {
        let siblings = &mut self.outline.children;
        if !self.is_map {
            let name = siblings.len().to_string();
            siblings.push(Outline { name, ..child });
        } else if let Some(key) = self.key.take() {
            siblings.push(Outline { start: key.start, name: key.name, ..child });
        } else {
            self.key = Some(child);
        }
    }
}
