//! The places and services that a claim's properties and arguments name, and the grants that
//! follow from them.

use std::collections::BTreeSet;

use super::{EVENT_LOG, Grants, MAX_GRANTS};
use crate::aws::{Grant, KeyArn, Mode, S3Uri};
use crate::checks::placeholder;
use crate::spark::{self, Place, Property, Service, Use};
use crate::text::{MAX_SHOWN, one_line, shown};

/// What a claim's text names, gathered as it is read.
#[derive(Default)]
pub struct Mentions {
    places: Vec<Mention<NamedPlace>>,
    services: Vec<Mention<Service>>,
    /// The Iceberg catalogs that make their calls as another role.
    delegating: BTreeSet<String>,
    /// Whether S3A, and whether EMRFS, make their calls as another role.
    s3a_delegates: bool,
    emrfs_delegates: bool,
    /// Whether `s3://` is served by S3A, and not by EMRFS.
    s3a_serves_all: bool,
}

pub(super) struct Mention<T> {
    pub field: String,
    /// The property or option that it stands under, if any, cut to what a message shows.
    pub name: String,
    pub what: T,
}

impl<T> Mention<T> {
    pub fn new(field: &str, name: &str, what: T) -> Self {
        Self { field: field.into(), name: one_line(name, MAX_SHOWN), what }
    }
}

pub(super) struct NamedPlace {
    pub usage: Use,
    pub uri: S3Uri,
    is_s3a: bool,
}

impl NamedPlace {
    pub fn read(usage: Use, text: &str) -> Option<Self> {
        Some(Self { usage, uri: text.parse().ok()?, is_s3a: S3Uri::is_s3a(text) })
    }
}

impl Mentions {
    /// Notes a place that the role is to use.
    pub fn place(&mut self, field: &str, place: Place<'_>) {
        if self.places.len() < MAX_GRANTS {
            let named = NamedPlace::read(place.usage, place.uri());
            self.places.extend(named.map(|named| Mention::new(field, place.name, named)));
        }
    }

    /// Notes the services that the property or option `name` names with `value`, and what it says
    /// of the clients that call them.
    pub fn services(&mut self, field: &str, name: &str, value: &str) {
        self.s3a_serves_all |= name.ends_with("fs.s3.impl") && value.contains("S3AFileSystem");
        if value.contains("AssumeRole") || value.contains("AssumedRole") {
            self.s3a_delegates |= name.ends_with("fs.s3a.aws.credentials.provider");
            self.emrfs_delegates |= name.ends_with("fs.s3.customAWSCredentialsProvider");
            let catalog = spark::catalog_of(name).filter(|_| name.ends_with(".client.factory"));
            self.delegating.extend(catalog.map(String::from));
        }
        let room = MAX_GRANTS.saturating_sub(self.services.len());
        let services = Service::named_by(name, value).into_iter().take(room);
        self.services.extend(services.map(|service| Mention::new(field, name, service)));
    }

    /// Notes all that a property names.
    pub fn property(&mut self, field: &str, property: &Property) {
        self.services(field, &property.name, &property.value);
        property.places().into_iter().for_each(|place| self.place(field, place));
    }

    /// The places that the role itself is to use.
    pub(super) fn own_places(&self) -> impl Iterator<Item = &Mention<NamedPlace>> {
        self.places.iter().filter(|it| {
            let client_delegates =
                if self.uses_s3a(&it.what) { self.s3a_delegates } else { self.emrfs_delegates };
            !client_delegates && !self.is_delegated(&it.name)
        })
    }

    /// The services that the role itself is to call.
    pub(super) fn own_services(&self) -> impl Iterator<Item = &Mention<Service>> {
        let is_role = |it: &Mention<Service>| matches!(it.what, Service::Role(_));
        self.services.iter().filter(move |it| is_role(it) || !self.is_delegated(&it.name))
    }

    /// Whether Spark reaches `place` through S3A.
    pub(super) fn uses_s3a(&self, place: &NamedPlace) -> bool {
        place.is_s3a || self.s3a_serves_all
    }

    fn is_delegated(&self, name: &str) -> bool {
        spark::catalog_of(name).is_some_and(|catalog| self.delegating.contains(catalog))
    }
}

impl Grants<'_> {
    /// Grants the places that Spark always writes, and lets the declared keys encrypt what is
    /// written with them. It comes after `spec.access`, which may have all of that already.
    pub fn infer_writes(&mut self, mentions: &Mentions) {
        for Mention { field, name, what: NamedPlace { usage, uri, .. } } in mentions.own_places() {
            let reason = match usage {
                Use::EventLog => EVENT_LOG.to_owned(),
                Use::Written(what) => format!("{what}, in `{name}`"),
                _ => continue,
            };
            // Spark would fill in `${env:DAY}`, and a grant on it as it is spelt would be of no use.
            let is_plain = placeholder(uri.key()).is_none() && !uri.key().contains(['*', '?']);
            if is_plain && uri.non_bucket_kind().is_none() && !self.covers(Mode::Write, uri) {
                self.infer(Grant::Folder(Mode::Write, uri.clone()), field, &reason);
            }
        }
        self.infer_encryption(mentions);
    }

    /// Lets a declared key encrypt if the role writes outside its own bucket, or if a property in
    /// `mentions` writes with that key.
    fn infer_encryption(&mut self, mentions: &Mentions) {
        let writes = self.writes_elsewhere();
        let decrypting = self.granted.iter().filter_map(|granted| match &granted.grant {
            Grant::Key(Mode::Read, key) => Some((key.clone(), granted.field.clone()?)),
            _ => None,
        });
        for (key, field) in decrypting.collect::<Vec<_>>() {
            let reason = match mentions.own_services().find(|it| encrypts_with(&it.what, &key)) {
                Some(property) => format!("{} writes with it", shown(&property.name)),
                None if writes => "the claim asks for it, and Spark writes".to_owned(),
                None => continue,
            };
            self.infer(Grant::Key(Mode::Write, key), &field, &reason);
        }
    }
}

fn encrypts_with(service: &Service, key: &KeyArn) -> bool {
    matches!(service, Service::Key { name, encrypts: true } if key.is_named_by(name))
}
