//! The events of a cluster's claim. Each tells how its status differs from the published one.

use std::collections::BTreeMap;

use crate::api::{ClusterPhase, EmrClusterStatus, StepState, StepStatus};
use crate::blueprints::Event;
use crate::text::shown;

/// A step that has not completed is spent all the same, and no later launch repeats it.
const AGAIN: &str = "Rename it to run it again.";

/// The events on the way from `old` to `new`. The `message` describes the new phase.
pub fn between(old: &EmrClusterStatus, new: &EmrClusterStatus, message: &str) -> Vec<Event> {
    let number = |status: &EmrClusterStatus| status.launches.last().map(|it| it.launch);
    let is_same_launch = number(old) == number(new);
    let own = match new.phase.filter(|_| old.phase != new.phase || !is_same_launch) {
        Some(ClusterPhase::Launched) => Some((false, "Launched")),
        Some(ClusterPhase::Failed) => Some((true, "Failed")),
        Some(ClusterPhase::Terminated) => Some((true, "Terminated")),
        Some(ClusterPhase::Suspended) if !new.launches.is_empty() => Some((false, "Suspended")),
        _ => None,
    };
    let own = own.map(|(is_warning, reason)| Event { is_warning, reason, message: message.into() });

    let latest = number(new).unwrap_or_default();
    let home = |step: &StepStatus, latest| step.from_launch.unwrap_or(latest);
    let known = old.steps.iter().map(|it| ((&it.name, home(it, number(old).unwrap_or(0))), it));
    let known: BTreeMap<_, _> = known.collect();
    let moved =
        new.steps.iter().filter(|step| match known.get(&(&step.name, home(step, latest))) {
            Some(before) => step.state > before.state || (step.is_lost() && !before.is_lost()),
            // A step of an earlier launch is no news, as after a restore.
            None => step.from_launch.is_none(),
        });
    relaunches(old, new).chain(own).chain(moved.filter_map(of_step)).collect()
}

/// An event for each launch that has another cluster than it had.
fn relaunches(old: &EmrClusterStatus, new: &EmrClusterStatus) -> impl Iterator<Item = Event> {
    new.launches.iter().filter_map(|launch| {
        let before = old.launches.iter().find(|it| it.launch == launch.launch)?.id.as_ref()?;
        let id = launch.id.as_ref().filter(|id| *id != before)?;
        let message = format!(
            "The stack of launch {} was deleted in AWS, and the provider has made it anew. Cluster \
             {id} takes the place of {before}, without its HDFS and without the steps that it ran.",
            launch.launch
        );
        Some(Event { is_warning: true, reason: "Relaunched", message })
    })
}

fn of_step(step: &StepStatus) -> Option<Event> {
    let (is_warning, reason) = match step.state {
        StepState::Waiting | StepState::Running => return None,
        StepState::Unknown => (true, "StepUnknown"),
        StepState::Submitted if step.is_lost() => (true, "StepLost"),
        StepState::Submitted => (false, "StepSubmitted"),
        StepState::Cancelled => (true, "StepCancelled"),
        StepState::Failed => (true, "StepFailed"),
        StepState::Completed => (false, "StepCompleted"),
    };
    Some(Event { is_warning, reason, message: describe_step(step) })
}

/// How far a step has got, in whole sentences.
pub fn describe_step(step: &StepStatus) -> String {
    let (name, id) = (shown(&step.name), step.id.as_deref().unwrap_or_default());
    let because = |why: &str| format!(": {}", why.trim_end_matches('.'));
    let why = step.reason.as_deref().map(because).unwrap_or_default();
    match step.state {
        StepState::Waiting => format!("Step {name} has not been submitted yet."),
        StepState::Unknown => {
            let why = because(step.error.as_deref().unwrap_or("its Stack is gone"));
            format!(
                "Step {name} may have run, and holds back later steps until it is removed{why}."
            )
        }
        StepState::Submitted if step.is_lost() => {
            format!("Step {name} ({id}) may have run{why}. {AGAIN}")
        }
        StepState::Submitted | StepState::Running => format!("Step {name} was submitted as {id}."),
        StepState::Cancelled => format!("Step {name} ({id}) was cancelled{why}. {AGAIN}"),
        StepState::Failed => {
            let log = step.log_file.as_ref().map(|file| format!(" Its log is `{file}`."));
            let log = log.unwrap_or_default();
            format!("Step {name} ({id}) failed{why}.{log} {AGAIN}")
        }
        StepState::Completed => format!("Step {name} ({id}) has completed."),
    }
}
