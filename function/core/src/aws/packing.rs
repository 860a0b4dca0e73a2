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
    /// so that they never make a claim too large. Each group is of use only whole, and earlier groups
    /// come first.
    pub optional: Vec<Vec<Permission>>,
}

/// A role's policies.
#[derive(Debug)]
pub struct Packed {
    /// The documents, by number. There is at least one, unless there was no room for any.
    pub documents: BTreeMap<u32, Document>,
    /// Whether some required permission found no room.
    pub is_overfull: bool,
    /// The resources of the optional groups that found no room.
    pub left_out: BTreeSet<String>,
}

impl Permissions {
    /// Adds all of `other`.
    pub fn add(&mut self, other: Self) {
        self.required.extend(other.required);
        self.optional.extend(other.optional);
    }

    /// The required permissions, and then the optional ones.
    pub fn into_all(self) -> impl Iterator<Item = Permission> {
        self.required.into_iter().chain(self.optional.into_iter().flatten())
    }

    /// Spreads the permissions over at most `room` numbered documents.
    ///
    /// A permission stays in the `existing` document that holds it. Two policies are never updated
    /// at the same instant, so one that moved would be missing for a while. Only when there is no
    /// room are the optional ones placed afresh, and the last documents merged into the first.
    pub fn pack(mut self, existing: BTreeMap<u32, Document>, room: usize) -> Packed {
        if self.required.is_empty() {
            // The first policy tells us the account, and may carry a ledger, so there must be one.
            self.required.insert(Permission::placeholder());
        }
        let Self { required, optional } = self;
        let mut packer =
            Packer::keeping(existing, required.iter().chain(optional.iter().flatten()));
        let mut fits = packer.documents.len() <= room && packer.add_all(&required, room);
        if !fits {
            let mut documents = Packer::keeping(packer.documents, required.iter()).documents;
            while documents.len() > room {
                documents.pop_last();
            }
            packer = Packer::keeping(documents, required.iter().chain(optional.iter().flatten()));
            fits = required.iter().all(|permission| packer.add_all([permission], room));
        }
        let left_out = optional.iter().filter(|group| fits && !packer.add_all(*group, room));
        let left_out = left_out.filter_map(|group| Some(group.first()?.subject())).collect();
        Packed { documents: packer.documents, is_overfull: !fits, left_out }
    }
}

/// Permissions that are all required.
impl FromIterator<Permission> for Permissions {
    fn from_iter<I: IntoIterator<Item = Permission>>(permissions: I) -> Self {
        Self { required: permissions.into_iter().collect(), optional: Vec::new() }
    }
}

/// The documents that are being filled.
struct Packer<'a> {
    documents: BTreeMap<u32, Document>,
    /// The length of each one's text, once it has been needed.
    lengths: BTreeMap<u32, usize>,
    /// What is wanted, and in no document.
    missing: BTreeSet<&'a Permission>,
}

impl<'a> Packer<'a> {
    /// The `documents` with only the permissions that are `wanted`, each in the first that holds
    /// it. A document that this leaves empty goes.
    fn keeping(
        mut documents: BTreeMap<u32, Document>,
        wanted: impl Iterator<Item = &'a Permission>,
    ) -> Self {
        let mut missing: BTreeSet<_> = wanted.collect();
        documents.retain(|_, document| {
            document.retain(|permission| missing.remove(permission));
            !document.is_empty()
        });
        Self { documents, lengths: BTreeMap::new(), missing }
    }

    /// Adds all of `group` that is missing, or none of it if that takes more than `room` documents.
    fn add_all(&mut self, group: impl IntoIterator<Item = &'a Permission>, room: usize) -> bool {
        let mut added = Vec::new();
        for permission in group {
            if !self.missing.contains(permission) {
                continue;
            }
            let Some(number) = self.add(permission, room) else {
                added.into_iter().for_each(|(number, permission)| self.remove(number, permission));
                return false;
            };
            added.push((number, permission));
        }
        true
    }

    /// Puts `permission` into the first document that it fits, or else into a new one while there
    /// are fewer than `room`. Returns the document's number.
    fn add(&mut self, permission: &Permission, room: usize) -> Option<u32> {
        let Self { documents, lengths, missing } = self;
        let home = documents.iter().find_map(|(number, document)| {
            let length = lengths.entry(*number).or_insert_with(|| document.to_json().len());
            // Most documents are full, and that is quicker to see than the exact growth.
            if *length + permission.least_growth() > MAX_LENGTH {
                return None;
            }
            *length = Some(*length + document.growth(permission)).filter(|it| *it <= MAX_LENGTH)?;
            Some(*number)
        });
        let unused = || (1..).find(|number| !documents.contains_key(number));
        let number = home.or_else(|| unused().filter(|_| documents.len() < room))?;
        documents.entry(number).or_default().insert(permission.clone());
        missing.remove(permission);
        Some(number)
    }

    fn remove(&mut self, number: u32, permission: &'a Permission) {
        let document = self.documents.entry(number).or_default();
        document.remove(permission);
        if document.is_empty() {
            self.documents.remove(&number);
            self.lengths.remove(&number);
        } else if let Some(length) = self.lengths.get_mut(&number) {
            *length = length.saturating_sub(document.growth(permission));
        }
        self.missing.insert(permission);
    }
}
