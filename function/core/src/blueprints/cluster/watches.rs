//! The ClusterWatch of each launch. A Stack sees neither its cluster end nor how a step goes, so
//! provider-emr reads those. A claim works without it, and then only says that it cannot tell.
//!
//! A watch only observes, so nothing waits for it. The ledger takes in only what is final, and the
//! watch is then dropped.

use jiff::SignedDuration;

use super::launches::{Existing, Launches};
use super::spent::has_final_state;
use super::steps::Steps;
use super::watched::{self, cluster_id, key};
use crate::blueprints::{Outcome, Snapshot};
use crate::checks::{Check, Findings};
use crate::plan::{ClusterWatch, ForcedAction, Kind, Node, Resource};

/// How long a new watch may go unanswered before the provider is taken not to be running.
const PATIENCE: SignedDuration = SignedDuration::from_mins(2);

const NOT_INSTALLED: &str =
    "is not installed; ask the platform team to install it, as `install.yaml` does";
const SILENT: &str = "has not answered; ask the platform team to check that it is running";

/// Wants a watch for each cluster of which there is more to learn, and drops the others.
pub fn plan(
    outcome: &mut Outcome,
    snapshot: &Snapshot<'_>,
    launches: &Launches<'_>,
    steps: &Steps<'_>,
    findings: &mut Findings,
) {
    let is_recorded = |Existing { record, .. }: &Existing<'_>| {
        has_final_state(record)
            && launches.ledger.is_in_annotation(record)
            && steps.are_all_recorded(record.launch)
    };
    for (key, launch) in
        snapshot.observed.keys().filter_map(|key| Some((key, watched::number(key)?)))
    {
        if launches.existing.get(&launch).is_none_or(is_recorded) {
            outcome.plan.force(key, ForcedAction::OmitNow);
        }
    }
    for (number, launch) in launches.existing.iter().filter(|(_, it)| !is_recorded(it)) {
        let problem = want(outcome, snapshot, launch, steps);
        if let Some(problem) = problem.filter(|_| launch.is_up()) {
            let message = format_args!(
                "nothing tells whether the cluster of launch {number} is still up, or how its \
                 steps go, since provider-emr {problem}"
            );
            let field = format_args!("resources[{}]", key(*number));
            findings.add(Check::UNWATCHED_CLUSTER, field, message);
        }
    }
}

/// Wants the watch of `launch`, if it can have one. Returns what is amiss with provider-emr, if anything.
fn want(
    outcome: &mut Outcome,
    snapshot: &Snapshot<'_>,
    launch: &Existing<'_>,
    steps: &Steps<'_>,
) -> Option<&'static str> {
    let (record, node) = (&launch.record, node(snapshot, launch, steps)?);
    let key = key(record.launch);
    let seen = snapshot.observed.get(&key);
    if seen.is_none() && (has_final_state(record) || record.ended.is_some()) {
        return None;
    }
    if seen.is_none() && !snapshot.surroundings.is_installed(Kind::ClusterWatch)? {
        return Some(NOT_INSTALLED);
    }
    outcome.plan.want(&key, Kind::ClusterWatch, &[], Some(node));

    let due =
        seen.filter(|it| it.is_unanswered && !it.paused)?.created_at?.checked_add(PATIENCE).ok()?;
    if due > snapshot.now {
        outcome.wake_at = Some(outcome.wake_at.map_or(due, |other| other.min(due)));
    }
    (due <= snapshot.now).then_some(SILENT)
}

/// A watch looks where its Stack is, whatever the claim says by now.
fn node(snapshot: &Snapshot<'_>, launch: &Existing<'_>, steps: &Steps<'_>) -> Option<Node> {
    let (stack, number) = (&launch.seen.node, launch.record.launch);
    let watch = ClusterWatch {
        region: stack.stack()?.region.clone(),
        cluster_id: cluster_id(&launch.record, launch.seen)?.to_owned(),
        step_ids: steps.ids(number),
    };
    let name = snapshot.names.with(format_args!("watch{number}"));
    Some(Node {
        namespace: stack.namespace.clone(),
        provider_config: stack.provider_config.clone(),
        ..Node::new(name, Resource::ClusterWatch(watch))
    })
}
