//! Reading what users tell Spark. It is read to find places, services, misspellings and secrets.
//! What is submitted is still the user's own text.

mod arguments;
mod clients;
mod configuration;
mod engine;
mod log_places;
mod monitoring;
mod options;
mod parameters;
mod places;
mod property;
mod secrets;
mod services;
mod spelling;
mod syntax;
mod variables;

pub use arguments::Argument;
pub use clients::Clients;
pub(crate) use configuration::{Classification, Overrides};
pub use engine::Engine;
pub(crate) use log_places::LogPlaces;
pub(crate) use monitoring::Monitoring;
pub use options::overriding_option;
pub use parameters::{conf_option, on_one_line, properties_in, words};
pub use places::{Place, Use, places, suggests_writing};
pub use property::Property;
pub use secrets::{
    Secrets, is_secret, names_a_secret, redact, redact_values, secrets, secrets_in_object,
};
pub use services::{SECRET_PREFIX, Service};
pub use spelling::{is_broken_secret_reference, near_miss, option_mistake};
pub use syntax::{sql_syntax_error, syntax_error};
pub use variables::{ESCAPED_VARIABLE, shell_script, unescape, unfilled_variable};
