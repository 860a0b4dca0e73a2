//! The random numbers behind one event in the history of a job.

use std::fmt::Debug;

use proptest::bool::weighted;
use proptest::prelude::{Strategy, any};
use proptest::sample::Index;

/// Which resources there are to pick from depends on the events before it, so a draw becomes an event
/// only when its turn comes.
#[derive(Clone, Debug)]
pub struct Draw<Claim = ()> {
    pub event: u8,
    pub field: u8,
    pub value: Index,
    pub resource: Index,
    /// The claim that it is about, in a history that has several.
    pub claim: Claim,
    pub targets_composite: bool,
    /// Whether a restore that is under way goes on, in place of the event.
    pub restores: bool,
}

impl<Claim: Debug> Draw<Claim> {
    /// Draws among so many events and fields. `composite` is the chance that one targets the composite.
    pub fn among(
        events: u8,
        fields: u8,
        claim: impl Strategy<Value = Claim>,
        composite: f64,
    ) -> impl Strategy<Value = Self> {
        let chances = [weighted(composite), weighted(0.5)];
        (0..events, 0..fields, any::<[Index; 2]>(), claim, chances).prop_map(
            |(event, field, [value, resource], claim, [targets_composite, restores])| Self {
                event,
                field,
                value,
                resource,
                claim,
                targets_composite,
                restores,
            },
        )
    }
}
