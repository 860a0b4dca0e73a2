//! The platform's boundary and tags, over every desired resource: nothing goes ungoverned.

mod kinds;
mod others;
mod shapes;

pub use others::govern_others;

use crate::plan::{Kind, Node, Resource};
use crate::settings::Settings;

/// Puts the boundary and tags on one of our own resources, whatever its blueprint made of it.
pub fn govern(node: &mut Node, settings: &Settings) {
    if node.kind() != Kind::Attachment {
        node.tags.overlay(settings.tags.platform.iter());
    }
    if let (Resource::Role(role), Some(boundary)) = (&mut node.resource, &settings.boundary) {
        role.boundary = Some(boundary.to_string());
    }
}
