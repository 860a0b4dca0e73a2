//! `namespaceFrom`: the namespace of a composite that has none.
//!
//! A namespace decides what a step may use, and which pods its role trusts. Were it to follow the field,
//! one edit would hand a team's role to another. So the first value is kept: in status, and on every
//! resource, since a restore drops status.

use super::composed::Composed;
use super::options::Options;
use crate::api::PREFIX;
use crate::aws::Namespace;
use crate::blueprints::Outcome;
use crate::checks::{Check, Findings};
use crate::plan::{Composite, ForcedAction, Observations};
use crate::step::split_key;
use crate::text::{present, shown};

/// The name of the status field, and of the annotation.
const NAME: &str = "namespace";

const FIELD: &str = "input.namespaceFrom";

/// A namespace that is not the composite's own.
pub struct GivenNamespace {
    name: String,
    /// Whether it is on record already.
    is_kept: bool,
}

impl GivenNamespace {
    /// Finds the step's namespace, if it has one of this sort, and gives it to `composite`.
    pub fn apply(
        composite: &mut Composite<'_>,
        options: &Options,
        existing: Composed<'_>,
        findings: &mut Findings,
    ) -> Option<Self> {
        let has_its_own = composite.namespace.is_some() || composite.is_claimed;
        if has_its_own && options.namespace_from.is_none() {
            return None;
        }
        let annotation = [PREFIX, NAME].concat();
        let mut own = existing.iter().filter(|(key, _)| split_key(key).0 == options.name());
        let kept: Option<&str> =
            own.find_map(|(_, it)| it.get(&["metadata", "annotations", &annotation]));
        // Without `namespaceFrom`, a status field of this name may be the Composition's own.
        let kept =
            kept.or(options.namespace_from.as_ref().and_then(|_| composite.status.get(&[NAME])));

        let stated = match &options.namespace_from {
            Some(_) if has_its_own => {
                let message = "is for a composite that has no namespace and belongs to no claim; \
                               remove it, and the step uses the composite's";
                findings.invalid(FIELD, message);
                None
            }
            Some(path) => {
                findings.suppress(Check::INVALID_FIELD, "metadata.namespace");
                let text =
                    findings.decoded(composite.object.decode(&path.segments()).map_err(Some));
                text.and_then(|text| read(&path.to_string(), text, kept, findings))
            }
            None => {
                let message =
                    format_args!("is required, since the step is in {}; put it back", shown(kept?));
                findings.invalid(FIELD, message);
                None
            }
        };
        let name = kept.map(str::to_owned).or(stated.map(|it| it.to_string()))?;
        composite.namespace = Some(name.clone());
        Some(Self { name, is_kept: kept.is_some() })
    }

    /// Puts it on record. A `held` step records no new one, so a mistyped name can still be mended.
    pub fn keep(&self, outcome: &mut Outcome, observed: &Observations, held: bool) {
        if self.is_kept || !held {
            outcome.status.insert(NAME.into(), self.name.as_str().into());
            for key in outcome.plan.keys().iter().chain(observed.keys()) {
                outcome.plan.force(key, ForcedAction::Annotate(NAME, self.name.clone()));
            }
        }
    }
}

/// The namespace in the composite's `field`, which must be the one that is `kept`, if any is.
fn read(
    field: &str,
    text: Option<String>,
    kept: Option<&str>,
    findings: &mut Findings,
) -> Option<Namespace> {
    let Some(kept) = kept else { return findings.required(field, &text, "name the namespace") };
    if present(&text) != Some(kept) {
        let message = format_args!(
            "must stay {}, which is what the step's resources are for; set it back, and make a new \
             composite for another namespace",
            shown(kept)
        );
        findings.invalid(field, message);
    }
    None
}
