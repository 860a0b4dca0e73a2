//! What has been done to a claim that no function could make up for. The judge lets a promise go only
//! for a reason that is noted here.

use std::collections::BTreeSet;

use super::event::Claim;

#[derive(Clone, Default)]
pub struct Excuses {
    /// The resources that somebody has deleted.
    pub deleted: BTreeSet<(Claim, String)>,
    /// The resources that a stale composite hid, and that Crossplane then overwrote or lost.
    pub hidden: BTreeSet<(Claim, String)>,
    /// The JobRuns that were deleted or hidden before the function had seen them submitted. One may start a
    /// second job if the provider cannot find its first: if AWS has forgotten that, or it has another
    /// place or, after a restore that had no reference to it, another name.
    pub unseen: BTreeSet<String>,
    /// The runs whose rights the platform has revoked, or that were made on a stale reading of them.
    pub unprotected: BTreeSet<String>,
    /// Whether the SparkRole has had its rights revoked. A job knows that role only by its status,
    /// which may be older.
    pub was_revoked: bool,
}

impl Excuses {
    pub fn is_deleted(&self, claim: Claim, key: &str) -> bool {
        self.deleted.contains(&(claim, key.to_owned()))
    }

    pub fn is_hidden(&self, key: &str) -> bool {
        self.hidden.contains(&(Claim::Job, key.to_owned()))
    }

    /// The keys of a claim's resources that have been deleted or hidden.
    pub fn harmed(&self, claim: Claim) -> impl Iterator<Item = &str> {
        let all = self.deleted.iter().chain(&self.hidden);
        all.filter(move |(owner, _)| *owner == claim).map(|(_, key)| key.as_str())
    }

    /// Whether any of those is a role, a policy or an attachment.
    pub fn is_iam_harmed(&self, claim: Claim) -> bool {
        self.harmed(claim)
            .any(|key| ["role", "policy", "attachment"].iter().any(|it| key.starts_with(it)))
    }
}
