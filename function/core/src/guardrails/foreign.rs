//! Governing what earlier steps of the pipeline desire. Only the governed fields are decoded.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::kinds::KindInfo;
use super::tag_fields::TagField;
use crate::checks::{Check, Findings};
use crate::settings::Settings;
use crate::wire::{Mismatch, Reader, Struct, proto::Resource};

const BOUNDARY: &str = "permissionsBoundary";

/// Puts the boundary and tags on each of `desired`. Without `settings`, each keeps the boundary and
/// tags that it was observed with, so that losing the settings removes neither.
pub fn govern_foreign(
    desired: &mut BTreeMap<String, Resource>,
    observed: &BTreeMap<String, Resource>,
    settings: Option<&Settings>,
    reader: &Reader,
    findings: &mut Findings,
) {
    if settings.is_some_and(|settings| settings.boundary.is_none() && settings.tags.is_empty()) {
        return;
    }
    let mut known = BTreeMap::new();
    for (key, resource) in desired {
        let desired = reader.object(&resource.resource);
        let observed = observed.get(key).map(|observed| reader.object(&observed.resource));
        match (Foreign { key, desired, observed, settings, findings }).changes(&mut known) {
            Ok(changes) if changes.is_empty() => {}
            Ok(changes) => resource.resource = desired.merged(&["spec", "forProvider"], &changes),
            Err(mismatch) => {
                let Mismatch { field, problem } = mismatch.within(&format!("resources[{key}]"));
                findings.add_fatal(Check::INVALID_FIELD, field, problem);
            }
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Head<'a> {
    api_version: &'a str,
    kind: &'a str,
}

/// A resource that an earlier step desires.
struct Foreign<'a> {
    key: &'a str,
    desired: Struct<'a>,
    observed: Option<Struct<'a>>,
    settings: Option<&'a Settings>,
    findings: &'a mut Findings,
}

impl Foreign<'_> {
    /// The fields of `spec.forProvider` to replace.
    fn changes(
        &mut self,
        known: &mut BTreeMap<(String, String), KindInfo>,
    ) -> Result<Map<String, Value>, Mismatch> {
        let Head { api_version, kind } = self.desired.decode(&[])?;
        let info = known
            .entry((api_version.to_owned(), kind.to_owned()))
            .or_insert_with(|| KindInfo::of(api_version, kind));
        if let (Some(why), Some(_)) = (info.blind_spot, self.settings) {
            self.name_as_ungoverned(format_args!("`{kind}` of `{api_version}` {why}"));
        }
        let mut changes = Map::new();
        if info.tags.is_empty() || self.is_only_observed()? {
            return Ok(changes);
        }
        if info.has_boundary {
            changes.extend(self.boundary()?.map(|arn| (BOUNDARY.into(), arn.into())));
        }
        for shape in &info.tags {
            changes.extend(self.tags(*shape)?.map(|tags| (shape.field.into(), tags)));
        }
        Ok(changes)
    }

    /// Whether the provider is told never to create or change it.
    fn is_only_observed(&self) -> Result<bool, Mismatch> {
        let policies: Vec<&str> = self.desired.decode(&["spec", "managementPolicies"])?;
        Ok(policies == ["Observe"])
    }

    fn boundary(&mut self) -> Result<Option<String>, Mismatch> {
        let (own, observed) = self.parameter(BOUNDARY)?;
        let Some(settings) = self.settings else {
            return Ok(observed.as_str().map(str::to_owned));
        };
        let own = own.as_str().map(str::trim).filter(|own| !own.is_empty());
        if let Some(message) = own.and_then(|own| settings.boundary_conflict(own)) {
            self.violation(Check::BOUNDARY, BOUNDARY, message, self.observed.is_none());
        }
        Ok(settings.boundary.as_ref().map(ToString::to_string))
    }

    fn tags(&mut self, shape: TagField) -> Result<Option<Value>, Mismatch> {
        let (value, observed) = self.parameter(shape.field)?;
        let (Some(own), observed) = (shape.read(&value), shape.read(&observed).unwrap_or_default())
        else {
            let message = "does not have the shape that this kind's CRD gives its tags; mend the step that sets it";
            self.violation(Check::INVALID_FIELD, shape.field, message.into(), true);
            return Ok(None);
        };
        let mut tags = own.clone();
        // The API server refuses any change to a frozen request, and a `cancel` along with it.
        let is_frozen = self.observed.and_then(|it| it.get(&["status", "requestFrozen"]));
        match self.settings.filter(|_| is_frozen != Some(true)).map(|settings| &settings.tags) {
            None => tags.overlay(observed.iter()),
            Some(rules) if rules.is_empty() => {}
            Some(rules) => {
                tags.overlay(rules.platform.iter());
                let standing =
                    self.observed.map(|_| rules.violations(&observed)).unwrap_or_default();
                for violation in rules.violations(&tags) {
                    let is_new = !standing.contains(&violation);
                    self.violation(Check::REQUIRED_TAG, shape.field, violation, is_new);
                }
            }
        }
        if tags != own && shape.is_atomic() {
            tags.overlay(observed.added_by_providers());
        }
        Ok((tags != own).then(|| shape.write(&value, &tags)))
    }

    /// A field of `spec.forProvider`, as desired and as observed.
    fn parameter(&self, name: &str) -> Result<(Value, Value), Mismatch> {
        let read = |object: Struct<'_>| object.decode(&["spec", "forProvider", name]);
        Ok((read(self.desired)?, self.observed.map(read).transpose()?.unwrap_or_default()))
    }

    fn violation(&mut self, check: Check, name: &str, message: String, is_new: bool) {
        self.report(
            check,
            format!("resources[{}].spec.forProvider.{name}", self.key),
            message,
            is_new,
        );
    }

    fn name_as_ungoverned(&mut self, why: impl std::fmt::Display) {
        let (field, message) =
            (format!("resources[{}]", self.key), format!("{why}; govern it where it is made"));
        self.report(Check::UNGOVERNED_RESOURCE, field, message, self.observed.is_none());
    }

    /// Only a fatal result keeps a new violation out of AWS. One that is there already, because the
    /// rules were tightened, only holds the claim: a fatal result would also hide a job's end.
    fn report(&mut self, check: Check, field: String, message: String, is_new: bool) {
        if is_new {
            self.findings.add_fatal(check, field, message);
        } else {
            self.findings.add(check, field, message);
        }
    }
}
