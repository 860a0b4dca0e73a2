//! Small helpers for users' text, and for messages about it.

mod characters;
mod digest;
mod instead;
mod messages;
mod patterns;
mod secrets;
mod values;

pub use characters::visible;
pub(crate) use characters::{HiddenCharacter, is_invisible};
pub(crate) use digest::digest;
pub use instead::instead;
pub use messages::nearest;
pub(crate) use messages::{MAX_SHOWN, did_you_mean, one_line, quoted, shown};
pub(crate) use patterns::{counting_number, folded, made_of};
pub use patterns::{glob, globs_overlap};
pub use secrets::{HIDDEN, key_only};
pub(crate) use secrets::{SHORT_SECRET, embedded_secrets, redact, without_secrets};
pub(crate) use values::present;
pub use values::{api_group, scalar};
