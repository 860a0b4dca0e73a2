//! Spreading a role's permissions over policies that each fit IAM's limit.

use std::collections::{BTreeMap, BTreeSet};

use super::{Document, Permission};

/// How many managed policies IAM attaches to a role, unless the account's quota was raised.
pub const MAX_ATTACHMENTS: usize = 10;

/// How many characters a managed policy may have.
const MAX_LENGTH: usize = 6144;

/// All that a role should be allowed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Permissions {
    /// What the claim asks for. It is refused if these do not fit.
    pub required: BTreeSet<Permission>,
    /// What is added on its behalf, such as Spark's own lookups. These take the room that is left,
    /// so that they never make a claim too large.
    pub optional: BTreeSet<Permission>,
}

/// A role's policies.
#[derive(Debug)]
pub struct Packed {
    /// The documents, by number. There is at least one, and more than there was room for only if
    /// the required permissions need that.
    pub documents: BTreeMap<u32, Document>,
    /// Whether there was room for every optional permission.
    pub is_complete: bool,
}

impl Permissions {
    /// Adds all of `other`.
    pub fn add(&mut self, other: Self) {
        self.required.extend(other.required);
        self.optional.extend(other.optional);
    }

    /// The required permissions, and then the optional ones.
    pub fn into_all(self) -> impl Iterator<Item = Permission> {
        self.required.into_iter().chain(self.optional)
    }

    /// Spreads the permissions over numbered documents, of which there is `room` for so many.
    ///
    /// A permission stays in the `existing` document that holds it. Two policies are never
    /// updated at the same instant, so one that moved would be missing for a while.
    pub fn pack(mut self, existing: BTreeMap<u32, Document>, room: usize) -> Packed {
        if self.required.is_empty() {
            // The first policy tells us the account, and may carry a ledger, so there must be one.
            self.required.insert(Permission::placeholder());
        }
        let Self { required, optional } = self;
        let mut documents = keep(existing, |it| required.contains(it) || optional.contains(it));
        let numbers: BTreeSet<_> = documents.keys().copied().collect();
        fill(&mut documents, &required, usize::MAX);
        if documents.len() > room {
            // The optional permissions make way, and take what is left afterwards.
            documents.retain(|number, _| numbers.contains(number));
            documents = keep(documents, |it| required.contains(it));
            fill(&mut documents, &required, usize::MAX);
        }
        let is_complete = fill(&mut documents, &optional, room);
        Packed { documents, is_complete }
    }
}

/// Permissions that are all required.
impl FromIterator<Permission> for Permissions {
    fn from_iter<I: IntoIterator<Item = Permission>>(permissions: I) -> Self {
        Self { required: permissions.into_iter().collect(), optional: BTreeSet::new() }
    }
}

/// The documents with only the permissions that are `wanted`, each in the first that holds it, and
/// without those that this leaves empty.
fn keep(
    mut documents: BTreeMap<u32, Document>,
    wanted: impl Fn(&Permission) -> bool,
) -> BTreeMap<u32, Document> {
    let mut kept = BTreeMap::new();
    while let Some((number, mut document)) = documents.pop_first() {
        document.retain(|it| wanted(it) && !holds(&kept, it));
        if document.permissions().next().is_some() {
            kept.insert(number, document);
        }
    }
    kept
}

fn holds(documents: &BTreeMap<u32, Document>, permission: &Permission) -> bool {
    documents.values().any(|document| document.contains(permission))
}

/// Puts each permission that no document holds into the first one that it fits, or else into a new
/// one while there are fewer than `room`. Returns whether all of them found a place.
fn fill(
    documents: &mut BTreeMap<u32, Document>,
    permissions: &BTreeSet<Permission>,
    room: usize,
) -> bool {
    let (mut lengths, mut is_complete) = (BTreeMap::new(), true);
    for permission in permissions {
        if holds(documents, permission) {
            continue;
        }
        let home = documents.iter().find_map(|(number, document)| {
            let length = lengths.entry(*number).or_insert_with(|| document.to_json().len());
            *length = Some(*length + document.growth(permission)).filter(|it| *it <= MAX_LENGTH)?;
            Some(*number)
        });
        let unused = || (1..).find(|number| !documents.contains_key(number));
        match home.or_else(|| unused().filter(|_| documents.len() < room)) {
            Some(number) => documents.entry(number).or_default().insert(permission.clone()),
            None => is_complete = false,
        }
    }
    is_complete
}
