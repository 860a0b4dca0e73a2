//! One setting of a Spark job, however it was written.

/// A Spark property, or an option that is not `--conf` under its own name, such as `--jars`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    /// The property's or option's name.
    pub name: String,
    /// Empty for a bare option such as `--verbose`.
    pub value: String,
}
