//! The number that a claim asks to have spent.

use crate::checks::Findings;
use crate::plan::Composite;
use crate::wire;

/// Which run or launch the claim asks for. It is read apart from the rest of the spec, so that a
/// mistake elsewhere cannot stop a user from suspending.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub number: u32,
    /// Whether the claim has the number, and does not leave it to the default.
    pub is_stated: bool,
    pub suspend: bool,
}

impl Order {
    /// Reads the number at `field`, and the `suspend` beside it.
    pub fn read(
        composite: &Composite<'_>,
        field: &str,
        findings: &mut Findings,
    ) -> Result<Self, wire::Error> {
        let mut path: Vec<_> = field.split('.').collect();
        let stated = findings.at_least(1, field, composite.get(&path)?);
        path.pop();
        path.push("suspend");
        let suspend = composite.get(&path)?.unwrap_or(false);
        Ok(Self { number: stated.unwrap_or(1), is_stated: stated.is_some(), suspend })
    }
}
