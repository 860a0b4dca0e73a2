//! The places and services that a claim's properties and arguments name, and the grants that
//! follow from them.

use super::{EVENT_LOG, Grants, MAX_GRANTS};
use crate::aws::{Grant, KeyArn, Mode, S3Uri};
use crate::checks::placeholder;
use crate::schedule::first_variable;
use crate::spark::{Clients, Place, Property, Service, Use};
use crate::text::{MAX_SHOWN, one_line, shown};

/// How many places that are only read are checked, and as many that are written.
pub(super) const MAX_PLACES: usize = MAX_GRANTS;

/// What a claim's text names for its own role to use, gathered as it is read.
#[derive(Default)]
pub struct Mentions {
    /// Written and read places have separate limits, so that a long list of inputs cannot crowd out
    /// a checkpoint folder.
    written: Vec<Mention<NamedPlace>>,
    read: Vec<Mention<NamedPlace>>,
    /// The first field with a place that there was no room for.
    pub(super) unchecked_from: Option<String>,
    pub(super) services: Vec<Mention<Service>>,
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
    pub uses_s3a: bool,
}

impl NamedPlace {
    pub fn read(usage: Use, text: &str, clients: &Clients<'_>) -> Option<Self> {
        Some(Self { usage, uri: text.parse().ok()?, uses_s3a: clients.uses_s3a(text) })
    }
}

impl Mentions {
    /// Notes a place, unless `clients` reach it as another role.
    pub fn place(&mut self, field: &str, place: Place<'_>, clients: &Clients<'_>) {
        if !clients.own_role_uses(place.name, place.uri()) {
            return;
        }
        let places = if place.usage.is_writing() { &mut self.written } else { &mut self.read };
        if places.len() < MAX_PLACES {
            let named = NamedPlace::read(place.usage, place.uri(), clients);
            places.extend(named.map(|named| Mention::new(field, place.name, named)));
        } else {
            self.unchecked_from.get_or_insert_with(|| field.into());
        }
    }

    /// Notes the services that the property or option `name` names with `value`, unless `clients`
    /// call them as another role.
    pub fn services(&mut self, field: &str, name: &str, value: &str, clients: &Clients<'_>) {
        let room = MAX_GRANTS.saturating_sub(self.services.len());
        let services = Service::named_by(name, value).into_iter();
        let own = services.filter(|service| clients.own_role_calls(name, service)).take(room);
        self.services.extend(own.map(|service| Mention::new(field, name, service)));
    }

    /// Notes all that a property names.
    pub fn property(&mut self, field: &str, property: &Property, clients: &Clients<'_>) {
        self.services(field, &property.name, &property.value, clients);
        property.places().into_iter().for_each(|place| self.place(field, place, clients));
    }

    pub(super) fn places(&self) -> impl Iterator<Item = &Mention<NamedPlace>> {
        self.written.iter().chain(&self.read)
    }
}

impl Grants<'_> {
    /// Grants the places that Spark always writes, and lets the declared keys encrypt what is
    /// written with them. It comes after `spec.access`, which may have all of that already.
    pub fn infer_writes(&mut self, mentions: &Mentions) {
        for Mention { field, name, what: NamedPlace { usage, uri, .. } } in &mentions.written {
            let reason = match usage {
                Use::EventLog => EVENT_LOG.to_owned(),
                Use::Written(what) => format!("{what}, in `{name}`"),
                _ => continue,
            };
            // `${env:DAY}` and `$(date)` are filled in later, so a grant on them would be of no use.
            let has_variable = placeholder(uri.key()).or(first_variable(uri.key())).is_some();
            let is_plain = !has_variable && !uri.key().contains(['*', '?']);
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
            let reason = match mentions.services.iter().find(|it| encrypts_with(&it.what, &key)) {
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
