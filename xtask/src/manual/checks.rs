//! The reference of checks, from the doc comments of their catalog.

use function_emr_core::checks::Check;

use crate::prose::unwrapped;

/// A section for each check, in the order of their names.
pub(super) fn sections() -> String {
    let mut checks = Check::DESCRIPTIONS.to_vec();
    checks.sort();
    let section = |(Check { name, level, fixed }, description): (Check, &str)| {
        let fixed = if fixed { ", fixed" } else { "" };
        format!("\n## {name}\n\nLevel: `{level:?}`{fixed}.\n\n{}\n", unwrapped(description))
    };
    checks.into_iter().map(section).collect()
}
