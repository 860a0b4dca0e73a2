//! A composed resource: its state, what can be done to it, and its manifest.

use std::collections::BTreeMap;

use function_emr_core::api::ExplainedResource;
use function_emr_core::{Cause, Origin, yaml};
use function_emr_preview::plan::{self, Action, Change};
use function_emr_preview::{Object, Plan, Timestamp};
use serde::Serialize;
use serde_json::Value;

use super::{Offer, clock};
use crate::UserStep;
use crate::walk::{State, Walk};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Resource {
    pub key: String,
    kind: String,
    /// For the run of a tick or of a backfill, that tick's date and time in the job's zone.
    tick: Option<String>,
    pub waits_for: Vec<String>,
    #[serde(skip)]
    pub wave: Option<usize>,
    state: State,
    /// Where its manifest comes from.
    caption: &'static str,
    offers: Vec<Offer>,
    /// YAML. Empty if it is never emitted.
    manifest: String,
    /// The policies and templates that the manifest holds as one line of JSON.
    documents: Vec<Document>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Document {
    field: String,
    text: String,
}

impl Resource {
    /// Those that the plan makes or holds back, those that the steps have brought, and the run of the
    /// first tick while that is to come, if no run comes before it.
    pub fn all(plan: &Plan, walk: &Walk, creates_nothing: bool) -> Vec<Self> {
        let mut planned = BTreeMap::new();
        for (number, wave) in (1..).zip(&plan.waves) {
            let is_new = |it: &&Change| matches!(it.action, Action::Create | Action::Submit);
            for change in wave.changes.iter().filter(is_new) {
                planned.entry(&change.key).or_insert((number, change));
            }
        }
        let starts_none = plan.changes().all(|it| it.action != Action::Submit);
        let first =
            plan.unnamed.schedule.iter().filter(|_| starts_none).flat_map(|it| &it.prospect.change);
        for change in first.filter(|it| tick_of(&it.key) > Some(walk.world.clock.now())) {
            planned.entry(&change.key).or_insert((plan.waves.len() + 1, change));
        }
        let mut nodes = walk.explained.clone();
        nodes.extend(plan.withheld.iter().map(|node| (node.key.clone(), node.clone())));
        for (_, Change { key, kind, waits_for, .. }) in planned.values() {
            // By the time that it is made, what it waited for at first may no longer be named.
            let at_first = nodes.remove(key).into_iter().flat_map(|node| node.waits_for);
            let at_first = at_first.filter(|key| !waits_for.contains(key));
            let (kind, waits_for) =
                (kind.clone(), waits_for.iter().cloned().chain(at_first).collect());
            nodes.insert(key.clone(), ExplainedResource { key: key.clone(), kind, waits_for });
        }

        // A run that the clock has brought is in no plan.
        let is_later = |key: &String| {
            plan.kind.ends_with("SparkJob") && plan.withheld.iter().all(|it| it.key != *key)
        };
        let resource = |ExplainedResource { key, kind, waits_for }| {
            let planned = planned.get(&key);
            let state = match walk.state(&key) {
                _ if creates_nothing => State::Held,
                State::Waiting if planned.is_none() && !is_later(&key) => State::Held,
                state => state,
            };
            let (caption, manifest) = match (walk.manifests.get(&key), planned) {
                (Some(manifest), _) if !creates_nothing => {
                    let caption = match walk.world.resource(&key) {
                        Some(_) => "As the function desires it now.",
                        None => "No longer desired. This is how it last was.",
                    };
                    (caption, plan::marked(manifest, &walk.world.aws))
                }
                (_, Some((_, change))) => {
                    ("Not emitted yet. This is how it will be.", change.manifest.clone())
                }
                _ if state == State::Waiting => ("Not emitted yet.", Value::Null),
                _ => ("Never emitted while the claim stays as it is.", Value::Null),
            };
            Self {
                offers: offers(walk, &key, &kind, state),
                wave: planned.map(|(number, _)| *number),
                tick: tick_of(&key)
                    .map(|tick| clock::local(walk, tick))
                    .and_then(|time| Some(time.get(.."2026-12-24T02:00".len())?.replace('T', " "))),
                documents: documents("", &manifest),
                manifest: if manifest.is_null() {
                    String::new()
                } else {
                    yaml::to_string(&manifest)
                },
                key,
                kind,
                waits_for,
                state,
                caption,
            }
        };
        nodes.into_values().map(resource).collect()
    }

    /// Whether it is a run that has been dropped, or a tick that was passed over.
    pub fn is_past(&self, walk: &Walk) -> bool {
        let is_known = walk.world.resource(&self.key).is_some() || walk.named.contains(&self.key);
        self.kind == "JobRun" && walk.explained.contains_key(&self.key) && !is_known
    }
}

/// The tick that the run under `key` is for.
fn tick_of(key: &str) -> Option<Timestamp> {
    match Cause::of_key(key)?.origin {
        Origin::Tick(tick) | Origin::Backfill(_, tick) => Some(tick),
        Origin::Number(_) | Origin::Request(_) => None,
    }
}

fn offers(walk: &Walk, key: &str, kind: &str, state: State) -> Vec<Offer> {
    let make = if kind == "JobRun" { "Start" } else { "Make Ready" };
    let steps = match state {
        State::Creating => {
            vec![(make, UserStep::Make(key.into())), ("Refuse", UserStep::Refuse(key.into()))]
        }
        State::Refused => vec![("Accept", UserStep::Make(key.into()))],
        State::Running => vec![("Succeed", UserStep::Succeed), ("Fail", UserStep::Fail)],
        _ => Vec::new(),
    };
    let allowed = steps.into_iter().filter(|(_, step)| walk.allows(step));
    allowed.map(|(label, step)| Offer { label, step }).collect()
}

fn documents(field: &str, value: &Value) -> Vec<Document> {
    match value.as_str().map(serde_json::from_str) {
        Some(Ok(document @ Value::Object(_))) => {
            vec![Document { field: field.to_owned(), text: format!("{document:#}") }]
        }
        _ => value.entries(&[]).flat_map(|(key, value)| documents(key, value)).collect(),
    }
}
