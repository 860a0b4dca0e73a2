//! The allow-list: what the claims of a namespace may use.

use super::Settings;
use super::clash::Clash;
use super::lists::{List, as_folder, derived_hash, paths_overlap, s3_covers, s3_parts};
use super::permits::Permit;
use crate::api::AllowedKind;
use crate::aws::{Account, Arn, ArnType, Mode, Namespace, Reach, S3Uri, Visibility};
use crate::text::glob;

/// The entries for one namespace, united, with the places that the platform's defaults name for it.
#[derive(Clone)]
pub struct Allowed<'a> {
    pub(super) settings: &'a Settings,
    /// Which of the namespace's permits count.
    counts: fn(&Permit) -> bool,
    /// Empty for a composite without a claim, which has only the entries for `*`.
    pub(super) namespace: &'a str,
    is_limited: bool,
    own: Owned,
}

/// What a claim has without an entry.
#[derive(Clone, Default)]
pub struct Owned {
    /// The bucket that is made for it.
    pub bucket: String,
    /// The account that it or the platform names.
    pub stated_account: Option<Account>,
    /// The account that its resources are in, once that is known.
    pub real_account: Option<Account>,
}

impl<'a> Allowed<'a> {
    pub(super) fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            counts: |permit| permit.why_withheld().is_none(),
            namespace: settings.namespace.as_ref().map_or("", Namespace::as_str),
            is_limited: !settings.rules.is_unrestricted,
            own: Owned::default(),
        }
    }

    /// The same for one claim. An account that it may not name is not its own.
    pub fn owning(self, mut own: Owned) -> Self {
        own.stated_account.take_if(|account| {
            self.settings.defaults.account.as_ref() != Some(account)
                && !self.permits(List::ACCOUNTS, account.as_str())
        });
        Self { own, ..self }
    }

    /// The same under `unrestricted`: for a composite whose parent checks all that it passes down,
    /// and for a job whose role is someone else's to fill.
    pub fn unlimited(self) -> Self {
        Self { is_limited: false, ..self }
    }

    /// The same with only the entries of `allow`.
    pub fn without_defaults(self) -> Self {
        Self { counts: |permit| permit.is_listed && permit.why_withheld().is_none(), ..self }
    }

    /// The same with only the patterns that are withheld from the namespace because of its name.
    pub fn withheld(self) -> Self {
        Self { counts: |permit| permit.why_withheld().is_some(), ..self }
    }

    /// The same with only those patterns, and those that would be withheld if their entry did not name it.
    pub fn clashing(self) -> Self {
        Self { counts: |permit| permit.clash != Clash::None, ..self }
    }

    /// The claim's account, unless it names one that it may not.
    pub fn account(&self) -> Option<&Account> {
        self.own.real_account.as_ref().or(self.own.stated_account.as_ref())
    }

    /// Whether it is limited, and some pattern counts.
    pub fn has_permits(&self) -> bool {
        self.is_limited && List::ALL.into_iter().any(|list| self.usable(list).next().is_some())
    }

    pub fn is_limited(&self) -> bool {
        self.is_limited
    }

    /// The kinds that a job may bring. Each needs an entry, even under `unrestricted`.
    pub fn kinds(&self) -> impl Iterator<Item = &'a AllowedKind> {
        self.settings.rules.entries_for(self.namespace).flat_map(|(_, entry)| &entry.kinds)
    }

    pub fn permits(&self, list: List, value: &str) -> bool {
        let (hash, owner) = ((list.derived_hash)(value), self.other_owner(value));
        let covers = |pattern: &str| {
            (list.matches)(pattern, value)
                && self.may_match(pattern, hash)
                && owner.is_none_or(|owner| pattern.contains(&format!("_{owner}_")))
        };
        !(self.is_limited || list.is_closed) || self.patterns(list).any(covers)
    }

    /// Whether a place needs no entry, because it is the claim's own or among AWS's samples.
    pub fn is_free(&self, mode: Mode, place: &S3Uri) -> bool {
        place.bucket() == self.own.bucket || (mode == Mode::Read && place.sample_region().is_some())
    }

    /// Which key names a role of this namespace may see around `folder`: those that it may also
    /// read, or any if an entry that covers the folder has `listSiblings`.
    pub fn visibility(&self, folder: &S3Uri) -> Visibility {
        if !self.is_limited || self.is_free(Mode::Read, folder) {
            return Visibility::Bucket;
        }
        let covers = |pattern: &str, start: &str| s3_covers(pattern, folder.bucket(), start);
        let below = as_folder(folder.stem());
        let shown_by = |Permit { pattern, lists_siblings, .. }: &'a Permit| match lists_siblings {
            _ if covers(pattern, "") => Visibility::Bucket,
            true if covers(pattern, &below) => Visibility::Bucket,
            _ if covers(pattern, folder.stem()) => Visibility::Siblings,
            _ => Visibility::Folder,
        };
        self.permits_in(folder.bucket()).map(shown_by).max().unwrap_or(Visibility::Folder)
    }

    /// Whether the namespace may have a permission that gives `reach`.
    pub fn covers(&self, reach: &Reach<'_>) -> bool {
        match *reach {
            Reach::Arn(usage, arn) if usage.of == ArnType::PassedRole => {
                let profile = arn.replacen(":role/", ":instance-profile/", 1);
                self.permits(List::ROLES, arn) || self.permits(List::ROLES, &profile)
            }
            Reach::Arn(usage, arn) => self.permits(List::limiting(usage), arn),
            _ if !self.is_limited => true,
            Reach::Place(mode, ref place) => {
                self.is_free(mode, place) || self.permits(List::s3(mode), &place.to_string())
            }
            Reach::LogGroup(name) => self.permits(List::LOG_GROUPS, name),
            Reach::LogGroupNames => self.patterns(List::LOG_GROUPS).next().is_some(),
            Reach::Siblings(ref folder) => self.visibility(folder) >= Visibility::Siblings,
            Reach::Uploads(ref bucket) => {
                self.visibility(bucket) == Visibility::Bucket
                    || self.permits_in(bucket.bucket()).any(|permit| permit.lists_siblings)
            }
            Reach::BucketSettings(ref bucket) => {
                self.is_free(Mode::Read, bucket)
                    || self.permits_in(bucket.bucket()).next().is_some()
            }
            Reach::Catalog(mode, account) => self.patterns(List::databases(mode)).any(|pattern| {
                let accounts = pattern.split_once(':').map(|(accounts, _)| accounts);
                accounts.map_or_else(|| self.may_own(account), |accounts| glob(accounts, account))
            }),
            Reach::Database(mode, account, name) => {
                let list = List::databases(mode);
                self.permits(list, &format!("{account}:{name}"))
                    || (self.may_own(account) && self.permits(list, name))
            }
        }
    }

    /// Whether the namespace may use `place` or anything below it.
    pub fn covers_some_of(&self, mode: Mode, place: &S3Uri) -> bool {
        let path = format!("{}/{}", place.bucket(), place.key());
        let mut permits =
            self.permits_in(place.bucket()).filter(|it| mode == Mode::Read || it.is_writable);
        self.covers(&Reach::Place(mode, place.clone()))
            || permits
                .any(|it| paths_overlap(S3Uri::strip_scheme(&it.pattern).unwrap_or("*"), &path))
    }

    /// The patterns in `list` whose mode allows its use.
    pub fn patterns(&self, list: List) -> impl Iterator<Item = &'a str> {
        self.usable(list).map(|permit| permit.pattern.as_str())
    }

    /// Their permits.
    pub(super) fn usable(&self, list: List) -> impl Iterator<Item = &'a Permit> + use<'a> {
        let (writes, counts) = (list.mode == Some(Mode::Write), self.counts);
        let permits = self.settings.permits.within(list).iter();
        permits.filter(move |permit| counts(permit) && (permit.is_writable || !writes))
    }

    /// The namespace whose SparkRole `arn` would be, if that is another than this one. A pattern has
    /// to spell that namespace out.
    fn other_owner<'v>(&self, arn: &'v str) -> Option<&'v str> {
        let prefix = self.settings.job_defaults.role_prefix.as_ref()?;
        let mut parts = arn.split_once(":role/")?.1.rsplit('/').next()?.split('_');
        let (start, namespace, _name) = (parts.next()?, parts.next()?, parts.next()?);
        Some(namespace)
            .filter(|it| start.eq_ignore_ascii_case(prefix.as_str()) && *it != self.namespace)
    }

    /// The permits that cover some of `bucket`.
    fn permits_in(&self, bucket: &str) -> impl Iterator<Item = &'a Permit> {
        let hash = derived_hash(bucket);
        self.usable(List::s3(Mode::Read)).filter(move |Permit { pattern, .. }| {
            s3_parts(pattern).is_some_and(|(buckets, _)| glob(buckets, bucket))
                && self.may_match(pattern, hash)
        })
    }

    /// Whether `pattern` may match a name with this `hash`. Names are derived from claims' names, so
    /// `sales-*` would match those of any namespace's claim `sales-commissions`. Many other names end
    /// in an account ID, which has the same form.
    fn may_match(&self, pattern: &str, hash: Option<&str>) -> bool {
        hash.is_none_or(|hash| pattern.contains(hash) || self.names_account(hash))
    }

    /// Whether the settings or the claim name the account `id`.
    fn names_account(&self, id: &str) -> bool {
        let Owned { stated_account: stated, real_account: real, .. } = &self.own;
        let stated = stated.as_ref().filter(|it| real.as_ref().is_none_or(|real| real == *it));
        let rules = &self.settings.rules;
        let targets = rules.targets().filter_map(|target| target.account());
        let named = rules.patterns().filter_map(|it| match it.list.name == List::ACCOUNTS.name {
            true => Some(it.text),
            false => Some(Arn::split(it.text)?.account),
        });
        stated.map(Account::as_str).into_iter().chain(targets).chain(named).any(|it| it == id)
    }

    /// Whether `account` is the claim's own. That is true of any account while the real one is
    /// unknown.
    fn may_own(&self, account: &str) -> bool {
        let Owned { stated_account: stated, real_account: real, .. } = &self.own;
        real.is_none() || stated.iter().chain(real).any(|own| own.as_str() == account)
    }
}
