//! All that the page shows. `make generate` writes `page/view.d.ts` from these types.

mod borrowed;
mod claim;
mod clock;
mod notes;
mod resource;
mod setback;

use function_emr_preview::plan::Grant;
use function_emr_preview::{Finding, Function, Plan};
use serde::Serialize;

use self::borrowed::BorrowedRole;
use self::claim::Claim;
use self::clock::Clock;
use self::resource::Resource;
use self::setback::Setback;
use crate::graph::{self, Column, Node};
use crate::walk::Walk;
use crate::{Draft, Fault, UserStep};

/// A claim's plan, and how far the steps have brought it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct View {
    claim: Claim,
    /// Only a SparkJob goes by the time.
    clock: Option<Clock>,
    /// Whether the plan is blocked before its first wave, so that there is nothing to step through.
    creates_nothing: bool,
    findings: Vec<Finding>,
    setbacks: Vec<Setback>,
    notes: Vec<String>,
    grants: Vec<Grant>,
    not_granted: Vec<Grant>,
    /// The role of a job that makes none.
    borrowed_role: Option<BorrowedRole>,
    /// In the order of the graph.
    resources: Vec<Resource>,
    columns: Vec<Column>,
    /// The draft's steps, but for those that could not be taken.
    taken: Vec<UserStep>,
    /// The steps that lead to the moment before this one.
    back: Option<Vec<UserStep>>,
    /// What happens next if all goes well.
    next: Option<Offer>,
}

/// A step that can be taken now.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Offer {
    label: &'static str,
    step: UserStep,
}

impl View {
    /// Plans the draft's claim, applies it, and takes the draft's steps.
    pub fn of(draft: &Draft, function: &mut Function) -> Result<Self, Fault> {
        let (resolved, mut notes) = draft.resolve(function)?;
        let plan = Plan::of(&resolved, function)?;
        if !plan.steps.is_empty() {
            let message = "the playground shows one step, and this Composition has steps with \
                           names; use `function-emr plan`";
            return Err(Fault { place: None, message: message.to_owned() });
        }
        let creates_nothing = plan.blocked && plan.waves.is_empty();
        let mut walk = Walk::start(&resolved, function)?;
        for step in draft.steps.iter().filter(|_| !creates_nothing) {
            walk.take(step, function)?;
        }

        let has_clock = plan.kind.ends_with("SparkJob") && !creates_nothing;
        let mut resources = Resource::all(&plan, &walk, creates_nothing);
        // A SparkJob's runs would pile up, as they do not in a cluster.
        resources.retain(|it| !has_clock || !it.is_past(&walk));
        let nodes = resources.iter().map(|resource| Node {
            key: &resource.key,
            waits_for: &resource.waits_for,
            wave: resource.wave,
        });
        let mut columns = graph::columns(&Vec::from_iter(nodes));
        // The newest run comes first, where it is in sight.
        let age = |key: &String| walk.runs.iter().rev().position(|it| it == key);
        columns.iter_mut().for_each(|column| column.slots.sort_by_key(|slot| age(&slot.key)));
        let slots = || columns.iter().flat_map(|column| &column.slots);
        resources.sort_by_cached_key(|resource| slots().position(|it| it.key == resource.key));

        let label = if walk.due().is_empty() { "Finish the job" } else { "Next wave" };
        let next = Offer { label, step: UserStep::Next };
        notes.extend(notes::of(&plan, &walk));
        Ok(Self {
            borrowed_role: BorrowedRole::of(&plan),
            claim: Claim::of(&plan, &walk.world, creates_nothing),
            clock: has_clock.then(|| Clock::of(&walk, &draft.steps)),
            creates_nothing,
            findings: plan.findings,
            setbacks: Setback::all(&walk),
            notes,
            grants: plan.unnamed.grants,
            not_granted: plan.unnamed.not_granted,
            resources,
            columns,
            next: (!creates_nothing && walk.allows(&next.step)).then_some(next),
            back: walk.back(),
            taken: walk.taken,
        })
    }
}
