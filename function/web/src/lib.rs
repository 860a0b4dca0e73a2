//! The playground: a [`Draft`] in, a [`View`] out. The script in `page/` only draws the view.
//!
//! Nothing is remembered between two drafts. The steps that the user has taken are part of the
//! draft, and are taken again each time, so going back is just a shorter list.

mod answer;
#[cfg(feature = "browser")]
mod browser;
mod conversion;
mod draft;
mod examples;
mod graph;
mod relay;
mod view;
mod walk;

pub use answer::{Outcome, answer};
pub use conversion::Conversion;
pub use draft::{Draft, Fault};
pub use examples::{Example, examples};
pub use relay::relayed;
pub use view::View;
pub use walk::UserStep;
