//! Launches and steps as the ledger has them.
//!
//! A cluster's ledger is two lists. One copy is `status.launches` and `status.steps`. The other is
//! the annotations `emr.fn.crossplane.io/launches` and `emr.fn.crossplane.io/steps`, on the
//! resource `instance-policy`. A launch's number or a step's name is spent once its Stack is seen.
//! An entry of either list may have an `error`, which an `id` overrides.

mod launch;
mod step;

use crate::plan::CLUSTER_ENDED;
pub use launch::{enter_launch, has_final_state, is_lost, note_end};
pub use step::{SpentStep, fingerprint};

/// Whether an error is EMR's refusal to touch a cluster that has ended.
fn says_terminated(error: &str) -> bool {
    error.contains(CLUSTER_ENDED)
}

/// Gives a stack that was rolled back an error, if none was seen. The provider forgets its own once it
/// finds that the stack exists.
pub fn explain_rollback(error: &mut Option<String>) {
    error.get_or_insert_with(|| "CloudFormation rolled the stack back; its events say why".into());
}
