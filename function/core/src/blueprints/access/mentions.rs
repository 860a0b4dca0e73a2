//! The places and services that a claim's properties and arguments name, and the grants that
//! follow from them.

use std::collections::BTreeSet;

use super::{EVENT_LOG, Grants, MAX_GRANTS};
use crate::aws::{Grant, KeyArn, Mode, S3Uri};
use crate::checks::placeholder;
use crate::spark::{self, Place, Service, Use};
use crate::text::shown;

/// What a claim's text names, gathered as it is read.
#[derive(Default)]
pub struct Mentions {
    places: Vec<Mention<NamedPlace>>,
    services: Vec<Mention<Service>>,
    /// The Iceberg catalogs that make their calls as another role.
    delegating: BTreeSet<String>,
    /// Whether `s3://` is served by S3A, and not by EMRFS.
    s3a_serves_all: bool,
}

pub(super) struct Mention<T> {
    pub field: String,
    /// The property or option that it stands under, if any.
    pub name: String,
    pub what: T,
}

pub(super) struct NamedPlace {
    pub usage: Use,
    pub uri: S3Uri,
    pub is_s3a: bool,
}

impl Mentions {
    /// Notes a place that gets no grant just for being named.
    pub fn place(&mut self, field: &str, place: Place<'_>) {
        if let (true, Ok(uri)) = (self.places.len() < MAX_GRANTS, place.uri().parse()) {
            let what = NamedPlace { usage: place.usage, uri, is_s3a: S3Uri::is_s3a(place.uri()) };
            self.places.push(Mention { field: field.into(), name: place.name.into(), what });
        }
    }

    /// Notes the services that the property or option `name` names with `value`.
    pub fn services(&mut self, field: &str, name: &str, value: &str) {
        self.s3a_serves_all |= name.ends_with("fs.s3.impl") && value.contains("S3AFileSystem");
        let delegating = spark::catalog_of(name).filter(|_| spark::delegates(name, value));
        self.delegating.extend(delegating.map(String::from));
        let room = MAX_GRANTS.saturating_sub(self.services.len());
        let mention = |what| Mention { field: field.into(), name: name.into(), what };
        self.services.extend(Service::named_by(name, value).into_iter().take(room).map(mention));
    }

    /// The places that the role itself is to use.
    pub(super) fn own_places(&self) -> impl Iterator<Item = &Mention<NamedPlace>> {
        self.places.iter().filter(|it| !self.is_delegated(&it.name))
    }

    /// The services that the role itself is to call.
    pub(super) fn own_services(&self) -> impl Iterator<Item = &Mention<Service>> {
        let is_role = |it: &Mention<Service>| matches!(it.what, Service::Role(_));
        self.services.iter().filter(move |it| is_role(it) || !self.is_delegated(&it.name))
    }

    /// Whether Spark reaches a place through S3A, given whether it is spelt `s3a://`.
    pub(super) fn uses_s3a(&self, is_s3a: bool) -> bool {
        is_s3a || self.s3a_serves_all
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
            if is_plain && uri.unlike_a_bucket().is_none() && !self.covers(Mode::Write, uri) {
                self.infer(Grant::Folder(Mode::Write, uri.clone()), field, &reason);
            }
        }
        self.infer_encryption(mentions);
    }

    /// Lets a declared key encrypt if the role writes outside its own bucket, or if a property in
    /// `mentions` writes with that key.
    pub fn infer_encryption(&mut self, mentions: &Mentions) {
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
