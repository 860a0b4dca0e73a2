//! The resources in columns, a wave to each, with wires that never pass behind a resource.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

/// A resource, before it has a place.
pub struct Node<'a> {
    pub key: &'a str,
    pub waits_for: &'a [String],
    /// The wave that makes it, from 1, if the plan gets that far.
    pub wave: Option<usize>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Column {
    pub wave: usize,
    pub slots: Vec<Slot>,
}

/// A resource, or the lane in which its wire crosses a later column.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Slot {
    pub key: String,
    pub is_lane: bool,
    /// The keys of the slots in the column before that have a wire to this one.
    pub from: Vec<String>,
}

struct Placed<'a> {
    wave: usize,
    /// What it waits for, but for what it awaits through another anyway.
    parents: Vec<&'a str>,
    ancestors: BTreeSet<&'a str>,
}

pub fn columns(nodes: &[Node]) -> Vec<Column> {
    let placed = place(nodes);
    let waves: BTreeSet<_> = placed.values().map(|node| node.wave).collect();
    let mut columns: Vec<_> =
        waves.into_iter().map(|wave| Column { wave, slots: slots(&placed, wave) }).collect();
    untangle(&mut columns);
    columns
}

/// Places each node after all that it waits for. A circle is cut where it is met.
fn place<'a>(nodes: &'a [Node]) -> BTreeMap<&'a str, Placed<'a>> {
    let mut placed: BTreeMap<&str, Placed> = BTreeMap::new();
    let mut left: BTreeMap<_, _> = nodes.iter().map(|node| (node.key, node)).collect();
    loop {
        let is_free = |node: &&&Node| node.waits_for.iter().all(|key| !left.contains_key(&**key));
        let Some(&node) = left.values().find(is_free).or(left.values().next()) else {
            return placed;
        };
        left.remove(node.key);
        let awaited = || node.waits_for.iter().filter_map(|key| placed.get_key_value(&**key));
        let earliest = awaited().map(|(_, it)| it.wave + 1).max().unwrap_or(1);
        let mut ancestors: BTreeSet<_> =
            awaited().flat_map(|(_, it)| it.ancestors.iter().copied()).collect();
        let parents = awaited().map(|(key, _)| *key).filter(|key| ancestors.insert(key)).collect();
        let wave = earliest.max(node.wave.unwrap_or(1));
        placed.insert(node.key, Placed { wave, parents, ancestors });
    }
}

fn slots(placed: &BTreeMap<&str, Placed>, wave: usize) -> Vec<Slot> {
    let later = placed.values().filter(|node| node.wave > wave);
    let awaited_later: BTreeSet<_> = later.flat_map(|node| &node.parents).collect();
    let slots = placed.iter().filter_map(|(key, node)| {
        let is_lane = node.wave < wave && awaited_later.contains(key);
        let from = if is_lane { std::slice::from_ref(key) } else { &node.parents };
        let from = from.iter().map(|key| (*key).to_owned()).collect();
        (is_lane || node.wave == wave).then(|| Slot { key: (*key).to_owned(), is_lane, from })
    });
    slots.collect()
}

/// Moves each slot towards those that it is wired to: rightwards, back, and rightwards again.
fn untangle(columns: &mut [Column]) {
    let gaps = 1..columns.len();
    let rightwards = gaps.clone().map(|gap| (gap, true));
    let sweeps = rightwards.clone().chain(gaps.rev().map(|gap| (gap, false))).chain(rightwards);
    for (gap, is_rightwards) in sweeps {
        let Ok([left, right]) = columns.get_disjoint_mut([gap - 1, gap]) else { continue };
        if is_rightwards {
            follow(&mut right.slots, &left.slots, |slot, other| slot.from.contains(&other.key));
        } else {
            follow(&mut left.slots, &right.slots, |slot, other| other.from.contains(&slot.key));
        }
    }
}

/// Sorts slots by the mean row of their neighbours. Those that have none go last.
fn follow(slots: &mut [Slot], others: &[Slot], is_wired: impl Fn(&Slot, &Slot) -> bool) {
    slots.sort_by_cached_key(|slot| {
        let wired = others.iter().enumerate().filter(|(_, other)| is_wired(slot, other));
        let (count, sum) = wired.fold((0, 0), |(count, sum), (row, _)| (count + 1, sum + row));
        (100 * sum).checked_div(count).unwrap_or(usize::MAX)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `key:awaited,awaited` to a line for each column, in which a lane is `~key`.
    fn drawn(nodes: &str) -> Vec<String> {
        let nodes = nodes.split(' ').map(|node| node.split_once(':').unwrap_or((node, "")));
        let nodes: Vec<(_, Vec<_>)> =
            nodes.map(|(key, list)| (key, list.split(',').map(Into::into).collect())).collect();
        let nodes: Vec<_> =
            nodes.iter().map(|(key, waits_for)| Node { key, waits_for, wave: None }).collect();
        let slot = |slot: &Slot| match slot.from.join(",") {
            from if slot.is_lane => format!("~{from}"),
            from if from.is_empty() => slot.key.clone(),
            from => format!("{}:{from}", slot.key),
        };
        let line = |column: &Column| Vec::from_iter(column.slots.iter().map(slot)).join(" ");
        columns(&nodes).iter().map(line).collect()
    }

    #[test]
    fn a_wait_that_another_implies_gets_no_wire() {
        assert_eq!(drawn("a b:a c:a,b"), ["a", "b:a", "c:b"]);
    }

    #[test]
    fn a_long_wire_gets_a_lane_in_each_column_that_it_crosses() {
        assert_eq!(drawn("a z b:a c:b d:c,z"), ["a z", "b:a ~z", "c:b ~z", "d:c,z"]);
    }

    #[test]
    fn wires_that_need_not_cross_do_not() {
        assert_eq!(drawn("a b c:b d:a"), ["a b", "d:a c:b"]);
    }

    #[test]
    fn a_circle_or_an_unknown_key_loses_no_node() {
        assert_eq!(drawn("a:b b:a c:nothing"), ["a c", "b:a"]);
    }
}
