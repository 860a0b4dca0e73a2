//! The run or launch that a claim asks for.

use crate::checks::Findings;
use crate::plan::Composite;

/// Which run or launch the claim asks for. It is read apart from the rest of the spec, so that a
/// mistake elsewhere cannot stop a user from suspending.
#[derive(Clone, Copy, Debug)]
pub struct RequestedRun {
    /// The field that holds the number, such as `spec.jobParams.run`.
    pub field: &'static str,
    pub number: u32,
    /// Whether the claim sets the number, and does not leave it to the default.
    pub is_stated: bool,
    pub suspend: bool,
    /// False while the step has no spec. Nothing is then ended or deleted for not being asked for.
    pub has_spec: bool,
}

impl RequestedRun {
    /// Reads the number at `field`, and the `suspend` beside it.
    pub fn read(composite: &Composite<'_>, field: &'static str, findings: &mut Findings) -> Self {
        let mut path: Vec<_> = field.split('.').skip(1).collect();
        let stated = findings.at_least(1, field, composite.stated(&path));
        path.pop();
        path.push("suspend");
        let suspend = composite.stated(&path).unwrap_or(false);
        Self {
            field,
            number: stated.unwrap_or(1),
            is_stated: stated.is_some(),
            suspend,
            has_spec: composite.spec.is_some(),
        }
    }

    /// The same, but a step without a spec is taken to ask for the `highest` number that it has used.
    pub fn or_highest(self, highest: u32) -> Self {
        if self.has_spec { self } else { Self { number: highest.max(1), ..self } }
    }
}
