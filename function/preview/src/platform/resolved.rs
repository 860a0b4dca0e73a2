//! One claim, with all that it takes to run it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use function_emr_core::api;
use function_emr_core::checks::Check;
use function_emr_core::is_named_by;
use serde_json::Value;

use crate::clock::Clock;
use crate::context::{Context, ENVIRONMENT};
use crate::crossplane::Resources;
use crate::crossplane::claim::CREATED;
use crate::crossplane::{Crossplane, Major, Outcome};
use crate::finding::Finding;
use crate::input::schema::Refusals;
use crate::input::{Document, Place};
use crate::object::Object;
use crate::package::Composition;
use crate::provider::{self, Aws};
use crate::settings;
use crate::step::{Step, claim_namespace, spec_source};
use crate::store::{Id, Store};
use crate::world::World;

/// A claim's composite, its Composition and settings, and what exists of it.
#[derive(Clone, Debug)]
pub struct ResolvedClaim {
    pub(crate) document: Document,
    pub(super) settings: Vec<Document>,
    pub(super) refusals: Refusals,
    pub(super) has_xrd: bool,
    /// The findings on fields that its steps use and its XRD lacks.
    pub(crate) xrd_gaps: Vec<Finding>,
    /// The fields of its status that steps of other functions have written.
    pub(super) foreign_status: Vec<String>,
    pub(crate) context: Context,
    pub(super) is_unobserved: bool,
    /// The time at which it is applied.
    pub(crate) clock: Clock,
    /// Whether any VirtualCluster was given, for whichever namespace.
    pub(crate) knows_virtual_clusters: bool,
    /// Whether any SparkRole's composite was given, of whichever name.
    pub(crate) knows_spark_roles: bool,
    pub(crate) composite: Value,
    pub(crate) observed: Resources,
    /// The resources of each nested composite, by its key.
    pub(crate) nested: BTreeMap<String, Resources>,
    pub(crate) library: Arc<[Composition]>,
    pub(super) composition: Composition,
    /// The settings that were given, or else unrestricted ones.
    pub(super) environment_configs: Vec<Arc<Value>>,
    /// The VirtualClusters of the claim's namespace.
    pub(crate) virtual_clusters: Vec<Arc<Value>>,
    /// The composites of the SparkRole that it names.
    pub(crate) spark_roles: Vec<Arc<Value>>,
    /// The other claims that some of those come from.
    pub(crate) companions: Vec<Document>,
    /// The observed objects that have the names of those that its jobs bring, and the CRDs of their kinds.
    pub(super) brought: Vec<Arc<Value>>,
    /// Notes on what was given beside it.
    pub(crate) remarks: Vec<String>,
    /// Its account, if nothing of its own names one.
    pub(super) presumed_account: Option<String>,
}

impl ResolvedClaim {
    /// The account that stands in where nothing names one.
    pub const UNKNOWN_ACCOUNT: &str = "909090909090";

    /// What to tell the user of a claim that [`Self::presumes_settings`].
    pub const NO_SETTINGS: &str =
        "no settings are given, so this runs as if they had `guardrails.unrestricted: true`";

    /// Whether its Composition reads an EnvironmentConfig, and an unrestricted one stands in.
    pub fn presumes_settings(&self) -> bool {
        let mut steps = self.composition().steps().filter(|step| step.is_ours);
        self.settings.is_empty() && steps.any(|step| !step.input.text(&["settingsFrom"]).is_empty())
    }

    /// The composite, before any reconcile.
    pub fn composite(&self) -> &Value {
        &self.composite
    }

    /// The Composition in use.
    pub fn composition(&self) -> &Composition {
        &self.composition
    }

    /// The same claim, whose composite has a uid. One that has none is given the same each time.
    #[must_use]
    pub fn with_uid(mut self) -> Self {
        if self.composite.text(&["metadata", "uid"]).is_empty() {
            self.composite.set(&["metadata", "uid"], "00000000-0000-4000-8000-000000000000");
        }
        self
    }

    /// The same with a uid that no other claim has, so that its resources' names are its own.
    pub(crate) fn with_own_uid(mut self) -> Self {
        let object = &self.document.object;
        let uid =
            [object.group(), object.kind(), self.namespace().unwrap_or_default(), object.name()]
                .join("/");
        self.composite.set(&["metadata", "uid"], uid);
        self
    }

    /// The same claim, as one that was applied long before its `later` version and in the same account.
    /// Any request to run that either has then comes after its creation.
    pub(crate) fn long_before(mut self, later: &Self) -> Self {
        self.composite.set(&CREATED, "2000-01-01T00:00:00Z");
        self.presumed_account = Some(later.account().to_owned());
        self.with_uid()
    }

    /// The steps that compose, before any reconcile.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        let steps = self.composition.composing();
        steps.map(|step| Step::new(step.input, &self.composite, &self.context.values))
    }

    /// The step of a name. Where there is none, it is one that has the whole composite.
    pub(crate) fn step(&self, name: Option<&str>) -> Step<'_> {
        self.composition.step(name, &self.composite, &self.context.values)
    }

    /// A cluster that holds the composite and what was observed. The function
    /// is called in it as Crossplane calls it, with no request to explain.
    pub fn world(&self) -> World {
        let aws = Aws {
            account: self.account().to_owned(),
            partition: self.partition().to_owned(),
            ..Aws::default()
        };
        let (compositions, context) = (Arc::clone(&self.library), Arc::clone(&self.context.values));
        let crossplane = Crossplane { compositions, context, ..Crossplane::default() };
        let mut world = World::new(crossplane, aws, self.clock);
        if self.composite.is_namespaced() {
            world.set_major(Major::Two);
        }
        self.import(self.composite.clone(), &mut world);
        world
    }

    /// Adds the composite and what was observed to a cluster that may hold others, and selects it.
    /// Settings that the cluster has already stay as they are. A composite without a uid is given
    /// one, since Crossplane tells by the uid which composite controls a resource.
    pub fn add_to(&self, world: &mut World) -> Id {
        let mut composite = self.composite.clone();
        if composite.text(&["metadata", "uid"]).is_empty() {
            composite.set(&["metadata", "uid"], world.store.next_uid());
        }
        self.import(composite, world);
        world.selected().clone()
    }

    fn import(&self, composite: Value, world: &mut World) {
        self.add_surroundings(&mut world.store);
        world.import(
            composite,
            &self.composition,
            &self.observed,
            &self.nested,
            &self.foreign_status,
        );
    }

    /// Adds the objects that the claim's pipeline may require. provider-emr is taken to be installed,
    /// and so are the kinds that a job may bring.
    pub(crate) fn add_surroundings(&self, store: &mut Store) {
        let all = [&self.environment_configs, &self.virtual_clusters, &self.spark_roles];
        for object in all.into_iter().flatten() {
            store.add(Id::at_home(object), Arc::clone(object));
        }
        self.brought.iter().for_each(|object| store.add(Id::of(object), Arc::clone(object)));
        for crd in provider::emr_crds().chain(self.allowed_definitions()) {
            store.add(Id::of(&crd), Arc::new(crd));
        }
    }

    /// Whether a reconcile shows that the claim cannot go ahead. The function decides whether it is
    /// held. The preview adds only what stops it before or outside the function's checks: the API
    /// server refuses the claim, the pipeline fails, or its steps are out of order.
    pub(crate) fn is_blocked_by(&self, outcome: &Outcome) -> bool {
        outcome.is_held()
            || self.is_refused()
            || outcome.fatal.is_some()
            || !self.misplaced_roles().is_empty()
    }

    /// The keys of all that is observed, at every level.
    pub(crate) fn observed_keys(&self) -> impl Iterator<Item = String> {
        let nested = self.nested.iter().flat_map(|(within, resources)| {
            resources.keys().map(move |key| format!("{within}/{key}"))
        });
        self.observed.keys().cloned().chain(nested)
    }

    /// The kinds of resource that a Ready composite has and the observed objects lack. An
    /// unready one may also name what it has failed to create.
    pub(crate) fn missing_kinds(&self) -> Vec<String> {
        let nested =
            self.nested.iter().filter_map(|(key, it)| Some((&**self.observed.get(key)?, it)));
        // An export need not have the kinds that other functions' steps compose.
        let is_ours = |name| {
            !self.composition.has_foreign_steps()
                || self.steps().any(|step| is_named_by(self.composite.name(), step.name, name))
        };
        let mut kinds = Vec::new();
        for (composite, resources) in nested.chain([(&self.composite, &self.observed)]) {
            let references = composite.references().iter();
            let present: BTreeSet<_> =
                resources.values().map(|it| (it.kind(), it.name())).collect();
            let missing = references.filter(|reference| {
                let named = (reference.kind(), reference.text(&["name"]));
                composite.is("Ready") && !present.contains(&named) && is_ours(named.1)
            });
            kinds.extend(missing.map(|reference| reference.kind().to_owned()));
        }
        kinds.sort();
        kinds.dedup();
        kinds
    }

    /// Where this run falls short of what a cluster would do.
    pub fn notes(&self) -> Vec<String> {
        let foreign = self.composition().steps().filter(|step| !step.is_ours);
        let mut notes: Vec<_> = foreign
            .map(|step| {
                format!("the step `{}` calls another function, and was left out", step.name)
            })
            .collect();
        notes.extend(self.steps().filter_map(missing_from_context));
        if !self.has_xrd {
            notes.push(format!(
                "no XRD is given for `{}`, so its defaults are not applied and its status fields \
                 are not checked; give it with --xrd",
                self.composite.kind()
            ));
        }
        let may_be_namespaced = !self.has_xrd && !self.composite.namespace().is_empty();
        if may_be_namespaced && !self.composite.is_namespaced() {
            notes.push(
                "without its XRD or `spec.crossplane`, it is taken for cluster-scoped".into(),
            );
        }
        let guarding =
            self.settings.iter().filter(|it| !it.object.at(&["data", "guardrails"]).is_null());
        let unread = guarding
            .map(|it| it.object.name())
            .filter(|name| !settings::is_read(&self.library, name));
        notes.extend(unread.map(|name| {
            format!(
                "no Composition reads the EnvironmentConfig `{name}`, so its guardrails do nothing"
            )
        }));
        notes.extend(self.companions.iter().map(|other| {
            let (kind, name, place) = (other.object.kind(), other.object.name(), other.place(""));
            format!("the {kind} `{name}` at {place} is taken to have been applied first")
        }));
        notes.extend(self.remarks.iter().cloned());
        if self.is_unobserved {
            notes.push("none of the observed objects was composed for this claim".to_owned());
        }
        let names_its_own = |step: Step<'_>| !step.input.at(&["namespaceFrom"]).is_null();
        if self.namespace().is_none() && !self.steps().any(names_its_own) {
            notes.push(
                "no namespace is given; set `metadata.namespace`, or pass --namespace".into(),
            );
        }
        notes
    }

    /// The namespace of the claim.
    pub(crate) fn namespace(&self) -> Option<&str> {
        claim_namespace(&self.composite)
    }

    /// The same claim, under settings that ignore these checks.
    pub(crate) fn ignoring(&self, checks: &[Check]) -> Self {
        let mut copy = self.clone();
        let ignore = |data: &mut Value| {
            // A value of the wrong type stays, so that it is still reported.
            let paths: [&[&str]; 3] = [&[], &["guardrails"], &["guardrails", "checks"]];
            if paths.iter().all(|path| data.at(path).is_object() || data.at(path).is_null()) {
                checks.iter().for_each(|it| data.set(&["guardrails", "checks", it.name], "Ignore"));
            }
        };
        for config in &mut copy.environment_configs {
            ignore(Arc::make_mut(config).at_mut(&["data"]));
        }
        let composition = Arc::make_mut(&mut copy.composition.0.object);
        for step in composition.at_mut(&["spec", "pipeline"]).as_array_mut().into_iter().flatten() {
            let inline = step.get_mut("input").filter(|it| it.get("settingsFrom").is_none());
            inline.into_iter().for_each(ignore);
        }
        copy
    }

    /// Whether it was given as a claim, and not as a composite.
    pub(crate) fn is_claim(&self) -> bool {
        self.document.object.kind() != self.composite.kind()
    }

    /// Whether a step of its Composition has this value of `compose`.
    pub(crate) fn composes(&self, blueprint: &str) -> bool {
        self.steps().any(|step| step.blueprint() == blueprint)
    }

    /// Whether the API server would refuse the claim as it is written.
    pub(crate) fn is_refused(&self) -> bool {
        !self.refusals.findings.is_empty()
    }

    pub(crate) fn partition(&self) -> &'static str {
        let region = self.steps().find_map(|step| self.region_of(step));
        match region.unwrap_or_default().split('-').collect::<Vec<_>>().as_slice() {
            ["cn", ..] => "aws-cn",
            ["us", "gov", ..] => "aws-us-gov",
            ["eusc", ..] => "aws-eusc",
            _ => "aws",
        }
    }

    pub(crate) fn account(&self) -> &str {
        let all = self.nested.values().chain([&self.observed]).flat_map(Resources::values);
        let arns = all.map(|it| it.text(&["status", "atProvider", "arn"]));
        let settings = self.steps().map(|step| self.settings_of(step).at(&["guardrails"]));
        let boundaries = settings.chain(self.steps().map(|step| step.spec));
        let boundaries =
            boundaries.filter_map(|it| it.text(&["permissionsBoundaryArn"]).split(':').nth(4));
        (arns.filter_map(|arn| arn.split(':').nth(4)))
            .chain(self.steps().map(|step| step.spec.text(&["awsAccountID"]).trim()))
            .chain(self.steps().filter_map(|step| self.default(step, "awsAccountID")))
            .chain(self.environment("awsAccountID"))
            .chain(self.presumed_account.as_deref())
            // A role can take a boundary only from its own account.
            .chain(boundaries.filter(|account| account.bytes().all(|it| it.is_ascii_digit())))
            .find(|account| !account.is_empty())
            .unwrap_or(Self::UNKNOWN_ACCOUNT)
    }

    /// Adds the findings that are new, each with its place, and sorts the
    /// blocking ones first.
    pub(crate) fn gather_findings(&self, outcome: &Outcome, findings: &mut Vec<Finding>) {
        let mut add = |step, finding: Finding| {
            let misnamed = self.misnamed_settings(step, &finding);
            let placed = || Finding { place: self.place(step, &finding.field), ..finding };
            findings.push(misnamed.unwrap_or_else(placed));
        };
        self.refusals.findings.iter().for_each(|finding| add(0, finding.clone()));
        self.misplaced_roles().into_iter().for_each(|(step, finding)| add(step, finding));
        let is_explained = self.is_refused() || outcome.is_held();
        for (step, explanation) in &outcome.explanations {
            // What the allow-list refuses for want of a namespace would only hide that cause.
            let lacks_namespace =
                explanation.findings.iter().any(|it| it.field == "metadata.namespace");
            for finding in explanation.findings.iter().cloned().map(Finding::from) {
                let is_an_effect = lacks_namespace && finding.check == Check::NOT_ALLOWED.name;
                if !is_an_effect && !self.refusals.explain(&finding.field) {
                    add(*step, finding);
                }
            }
        }
        if let Some(message) = outcome.fatal.clone().filter(|_| !is_explained) {
            add(0, Finding::blocking("fatal", "", message));
        }
        findings.extend(self.xrd_gaps.iter().cloned());
        findings.sort();
        findings.dedup();
    }

    /// Adds what holds a nested composite. Its warnings repeat the claim's own.
    pub(crate) fn gather_nested_findings(
        key: &str,
        outcome: &Outcome,
        findings: &mut Vec<Finding>,
    ) {
        let all = outcome.explanations.iter().flat_map(|(_, it)| it.findings.iter().cloned());
        for finding in all.filter(api::Finding::blocks).map(Finding::from) {
            let field = format!("resources[{key}].{}", finding.field);
            findings.push(Finding { field, ..finding });
        }
        findings.sort();
        findings.dedup();
    }

    fn place(&self, step: usize, field: &str) -> Option<Place> {
        let (root, rest) = field.split_at_checked(field.find(['.', '[']).unwrap_or(field.len()))?;
        let composition = self.composition();
        match root {
            "" | "resources" => None,
            "input" => Some(composition.0.place(&format!("spec.pipeline[{step}].input{rest}"))),
            // What no file gives is placed where the step asks for it.
            "context" => self.context.place(rest).or_else(|| self.place(step, "input.specFrom")),
            "environment" => self.context.place(&format!("[{ENVIRONMENT}]{rest}")),
            "settings" => {
                let name = composition.steps().nth(step)?.input.text(&["settingsFrom"]);
                match self.settings.iter().find(|config| config.object.name() == name) {
                    Some(config) => Some(config.place(&format!("data{rest}"))),
                    None => Some(self.settings.first()?.place("metadata.name")),
                }
            }
            _ if self.refusals.is_misshapen(field) => Some(self.document.place_of_value(field)),
            _ => Some(self.document.place(field)),
        }
    }
}

/// The note on a step whose spec should be in the context, and is not.
fn missing_from_context(step: Step<'_>) -> Option<String> {
    let (in_context, path) = spec_source(step.input);
    let key = path.first().filter(|_| in_context && step.spec.is_null())?;
    let whose = step.name.map_or(step.blueprint().to_owned(), |name| format!("step `{name}`"));
    Some(format!(
        "the context has no spec for the {whose}; give what an earlier step would write with \
         --context-files {key}=FILE"
    ))
}
