//! Reading what users tell Spark. It is read to find files, slips and secrets; what is submitted
//! is the user's own text.

mod configuration;
mod parameters;
mod properties;
mod secrets;

pub(crate) use configuration::{Classification, Overrides};
pub use parameters::{Parameters, Property, conf_option};
pub use properties::{Use, near_miss, slip};
pub use secrets::{SECRET_PREFIX, is_secret, redact, secrets, secrets_in_object};
