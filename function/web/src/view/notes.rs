//! A plan's notes, in words for a reader who has no command line and may be new to Crossplane.

use function_emr_preview::Plan;
use function_emr_preview::plan::{Backfill, Stream, Ticks, Upcoming};

use crate::UserStep;
use crate::walk::Walk;

/// The notes that nearly every plan has, and what the page says in their place.
const ROUTINE: [(&str, &str); 2] = [
    (
        Plan::PRESUMED_CLUSTER,
        "the job needs an EMR virtual cluster in its namespace, and the playground pretends that \
         there is one",
    ),
    (
        Plan::NO_UID,
        "the hash in each resource's name is an example, and will differ in your cluster",
    ),
];

/// Those about this claim come before the routine ones.
pub fn of(plan: &Plan, walk: &Walk) -> Vec<String> {
    let own = plan.notes.iter().filter(|note| ROUTINE.iter().all(|(routine, _)| routine != note));
    let mut notes: Vec<_> = own.map(|note| without_flags(note).to_owned()).collect();
    // These are about the time at which the claim is applied.
    let has_ended = walk.world.aws.jobs.values().any(|job| job.state.has_ended());
    if !has_ended && !walk.taken.iter().any(UserStep::moves_the_clock) {
        notes.extend(plan.unnamed.upcoming.iter().map(Upcoming::summary));
        notes.extend(plan.unnamed.stream.iter().map(Stream::summary));
    }
    notes.extend(plan.unnamed.schedule.iter().map(Ticks::summary));
    notes.extend(plan.unnamed.backfill.iter().map(Backfill::summary));
    let routine = ROUTINE.iter().filter(|(routine, _)| plan.notes.iter().any(|it| it == routine));
    notes.extend(routine.map(|(_, plainer)| (*plainer).to_owned()));
    notes
}

/// Cuts off advice that is for the command line.
fn without_flags(note: &str) -> &str {
    match note.split_once("; ") {
        Some((fact, advice)) if advice.contains(" --") => fact,
        _ => note,
    }
}
