//! The allow-list: what the claims of a namespace may use.

use super::Settings;
use super::lists::{List, as_folder, derived_hash, s3_covers, s3_parts};
use crate::api::{Allow, AllowMode, AllowedKind};
use crate::aws::{Account, Arn, ArnType, Mode, Namespace, Reach, S3Uri, Visibility};
use crate::text::glob;

/// The entries for one namespace, united.
#[derive(Clone)]
pub struct Allowed<'a> {
    pub(super) settings: &'a Settings,
    entries: Vec<&'a Allow>,
    /// The places that the platform's defaults name for the namespace, which need no entry.
    implied: Vec<Allow>,
    /// Empty for a composite without a claim, which has only the entries for `*`.
    pub(super) namespace: String,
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
    pub(super) fn new(settings: &'a Settings, namespace: Option<&Namespace>) -> Self {
        let implied = namespace.map(|namespace| {
            let is_for_others = |entry: &&Allow| {
                entry.mode == Some(AllowMode::ReadOnly)
                    && entry.namespaces.iter().all(|name| name.trim() != namespace.as_str())
            };
            let others = settings.entries().filter(is_for_others);
            let read_only = others.flat_map(|entry| List::s3(Mode::Read).of(entry));
            settings.job_defaults.entries(namespace.as_str(), read_only)
        });
        let implied = implied.unwrap_or_default();
        let namespace = namespace.map(Namespace::to_string).unwrap_or_default();
        let applies = |entry: &&Allow| entry.namespaces.iter().any(|p| glob(p.trim(), &namespace));
        let entries = settings.entries().filter(applies).collect();
        let is_limited = !settings.is_unrestricted;
        Self { settings, entries, implied, namespace, is_limited, own: Owned::default() }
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
        Self { implied: Vec::new(), ..self }
    }

    pub fn is_limited(&self) -> bool {
        self.is_limited
    }

    /// The kinds that a job may bring. Each needs an entry, even under `unrestricted`.
    pub fn kinds(&self) -> impl Iterator<Item = &'a AllowedKind> {
        self.entries.iter().flat_map(|entry| &entry.kinds)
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
        let covers = |pattern, start: &str| s3_covers(pattern, folder.bucket(), start);
        let below = as_folder(folder.stem());
        let shown_by = |(entry, pattern): (&Allow, _)| match entry.list_siblings {
            _ if covers(pattern, "") => Visibility::Bucket,
            true if covers(pattern, &below) => Visibility::Bucket,
            _ if covers(pattern, folder.stem()) => Visibility::Siblings,
            _ => Visibility::Folder,
        };
        self.patterns_in(folder.bucket()).map(shown_by).max().unwrap_or(Visibility::Folder)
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
                    || self.patterns_in(bucket.bucket()).any(|(entry, _)| entry.list_siblings)
            }
            Reach::BucketSettings(ref bucket) => {
                self.is_free(Mode::Read, bucket)
                    || self.patterns_in(bucket.bucket()).next().is_some()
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

    /// The patterns in `list`, of the entries whose mode allows its use.
    pub(super) fn patterns(&self, list: List) -> impl Iterator<Item = &str> {
        let writes = list.mode == Some(Mode::Write);
        let entries = self.all_entries();
        let entries = entries.filter(move |it| !writes || it.mode == Some(AllowMode::ReadWrite));
        entries.flat_map(move |entry| list.of(entry))
    }

    fn all_entries(&self) -> impl Iterator<Item = &Allow> {
        self.entries.iter().copied().chain(&self.implied)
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

    /// The patterns that cover some of `bucket`, each with its entry.
    fn patterns_in(&self, bucket: &str) -> impl Iterator<Item = (&Allow, &str)> {
        let (list, hash) = (List::s3(Mode::Read), derived_hash(bucket));
        let all =
            self.all_entries().flat_map(move |it| list.of(it).map(move |pattern| (it, pattern)));
        all.filter(move |(_, pattern)| {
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
        let accounts = stated.into_iter().chain(&self.settings.defaults.account);
        let entries = || self.settings.entries();
        let listed = entries().flat_map(|entry| List::ACCOUNTS.of(entry));
        let arns = entries().flat_map(|it| List::ALL.into_iter().flat_map(|list| list.of(it)));
        let arns = arns.chain(self.settings.boundary.iter().map(|arn| arn.as_str()));
        let in_arns = arns.filter_map(|arn| Some(Arn::split(arn)?.account));
        accounts.map(Account::as_str).chain(listed).chain(in_arns).any(|named| named == id)
    }

    /// Whether `account` is the claim's own. That is true of any account while the real one is
    /// unknown.
    fn may_own(&self, account: &str) -> bool {
        let Owned { stated_account: stated, real_account: real, .. } = &self.own;
        real.is_none() || stated.iter().chain(real).any(|own| own.as_str() == account)
    }
}
