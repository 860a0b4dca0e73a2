//! The role that a job names in `roleRef` or `roleArn`.

use function_emr_preview::Plan;
use function_emr_preview::plan::Grant;
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BorrowedRole {
    /// What a sentence calls it.
    name: String,
    /// What the job needs of it.
    needs: Vec<Grant>,
    /// What its owner is to add to it: a title, and JSON.
    documents: Vec<(&'static str, String)>,
}

impl BorrowedRole {
    pub fn of(plan: &Plan) -> Option<Self> {
        let role = plan.unnamed.borrowed_role.as_ref()?;
        let documents = role.documents().map(|(title, it)| (title, format!("{it:#}"))).collect();
        Some(Self { name: role.name(), needs: plan.unnamed.needs.clone(), documents })
    }
}
