//! What must be so before a namespaced composite first composes an object.
//!
//! Crossplane records its reference before it applies the object, and a reference to a kind that is not
//! installed fails every later reconcile. It also takes over any object that has the name, and deletes that
//! with the composite.

use serde::Deserialize;

use crate::blueprints::ObjectId;
use crate::blueprints::shared::claim::Claim;
use crate::checks::{Check, Findings};
use crate::plan::{Composite, Object, controller};
use crate::settings::kinds;
use crate::step::whole_key;
use crate::wire::Struct;

/// The categories by which Crossplane marks the kinds that make more resources.
const OF_CROSSPLANE: [&str; 3] = ["composite", "claim", "managed"];

/// Holds the claim unless the `object` that `field` asks for exists under `key`, or can be made.
pub fn check(claim: &Claim<'_>, key: &str, field: &str, object: &Object, findings: &mut Findings) {
    let snapshot = claim.snapshot;
    // Under another version its reference is a new one.
    let exists =
        snapshot.observed.get(key).is_some_and(|it| it.type_names().0 == object.api_version());
    if exists || !snapshot.composite.composes_directly() {
        return;
    }
    let [group, kind, name] = object.identity();
    if !kinds::is_built_in(group) && !check_definition(claim, field, object, findings) {
        return;
    }
    let (api_version, namespace) = (object.api_version(), snapshot.composite.namespace.as_deref());
    let Some(found) = snapshot.surroundings.object(ObjectId { api_version, kind, namespace, name })
    else {
        return findings.hold();
    };
    if !found.iter().all(|existing| is_own(*existing, snapshot.composite, key)) {
        let message = format_args!(
            "the namespace has a {kind} `{name}` already, which this would overwrite and later \
             delete; give this one another name, or delete that one"
        );
        findings.add(Check::OBJECT_EXISTS, field, message);
    }
}

/// Whether an object whose reference was lost is the one that `composite` has under `key`. A restore
/// drops its controller too, and then its label tells.
fn is_own(existing: Struct<'_>, composite: &Composite<'_>, key: &str) -> bool {
    let label = ["metadata", "labels", "crossplane.io/composite"];
    let annotation = ["metadata", "annotations", "crossplane.io/composition-resource-name"];
    let belongs = match controller(existing) {
        Some((_, uid)) => uid == composite.uid,
        None => existing.get(&label) == composite.object.get(&label).or(Some(composite.name)),
    };
    belongs && existing.get(&annotation) == Some(whole_key(composite.step(), key))
}

/// Whether the CRD of the object's kind is installed, and is of a kind that a job may bring.
fn check_definition(
    claim: &Claim<'_>,
    field: &str,
    object: &Object,
    findings: &mut Findings,
) -> bool {
    let ([group, kind, _], api_version) = (object.identity(), object.api_version());
    let mut listed = claim.allowed.kinds();
    let listed = listed.find(|it| it.api_version == api_version && it.kind == kind);
    let name = listed.map(|listed| format!("{}.{group}", listed.resource()));
    let look_up = |name| claim.snapshot.surroundings.object(ObjectId::definition(name));
    let Some((name, found)) = name.as_deref().and_then(|name| Some((name, look_up(name)?))) else {
        findings.hold();
        return false;
    };
    let definition = found.and_then(|crd| crd.get::<Definition<'_>>(&["spec"]));
    let (check, problem) = match definition.filter(|it| it.serves(api_version, kind)) {
        None => (
            Check::MISSING_CRD,
            format!(
                "no CRD `{name}` serves `{kind}` of `{api_version}`; ask the platform team to \
                 install it, or to give the kind's `plural`"
            ),
        ),
        Some(it) if it.scope != "Namespaced" => (
            Check::NOT_ALLOWED,
            format!("`{kind}` is cluster-scoped, and a job's objects go in its own namespace"),
        ),
        Some(it) if it.names.categories.iter().any(|it| OF_CROSSPLANE.contains(it)) => (
            Check::NOT_ALLOWED,
            format!("`{kind}` makes resources outside the guardrails; apply it beside the job"),
        ),
        Some(_) => return true,
    };
    findings.add(check, field, problem);
    false
}

/// The `spec` of a CRD.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Definition<'a> {
    scope: &'a str,
    names: Names<'a>,
    versions: Vec<Version<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Names<'a> {
    kind: &'a str,
    categories: Vec<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Version<'a> {
    name: &'a str,
    served: bool,
}

impl Definition<'_> {
    fn serves(&self, api_version: &str, kind: &str) -> bool {
        let version = api_version.rsplit('/').next();
        self.names.kind == kind
            && self.versions.iter().any(|it| it.served && Some(it.name) == version)
    }
}
