//! The composed resources of a request, before they are sorted by step.

use std::collections::BTreeMap;

use crate::wire::proto::Resource;
use crate::wire::{Reader, Struct};

/// Composed resources by key, whoever made them.
#[derive(Clone, Copy)]
pub struct Composed<'a> {
    pub resources: &'a BTreeMap<String, Resource>,
    pub reader: &'a Reader,
}

impl<'a> Composed<'a> {
    pub fn get(self, key: &str) -> Option<Struct<'a>> {
        self.resources.get(key).map(|it| self.reader.object(&it.resource))
    }

    pub fn iter(self) -> impl Iterator<Item = (&'a String, Struct<'a>)> {
        self.resources.iter().map(|(key, it)| (key, self.reader.object(&it.resource)))
    }
}
