//! Skipping ahead along a chain of a cluster's steps, or of a job's objects.
//!
//! Each link takes a reconcile, and each reconcile carries the whole claim, so following a chain
//! takes time by the square of its length. But a link's manifest does not depend on the others. So
//! the function is asked for the manifests on forks of the world, in which the claim lists only a
//! few links. They are then applied at once, and the last wave is left to the function again.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_core::api::ExplainedResource;
use serde_json::Value;

use super::{Action, Change};
use crate::crossplane::{Error, Outcome};
use crate::function::Function;
use crate::object::Object;
use crate::provider::is_watch;
use crate::world::MAX_ROUNDS;
use crate::world::Target;
use crate::world::World;

/// Following a shorter chain costs less than the forks do.
const MIN_WAVES: usize = 12;

/// How many steps one fork submits. Fewer need more forks, and more make each call larger.
const STEPS_AT_ONCE: usize = 12;

/// A list in the spec whose entries each become one resource.
#[derive(Clone, Copy, PartialEq, Eq)]
enum List {
    Steps,
    Objects,
}

impl List {
    /// The list and the name of the entry that a key is of.
    fn entry_at(key: &str) -> Option<(Self, &str)> {
        match key.split_once('-')? {
            ("step", rest) => Some((Self::Steps, rest.split_once('-')?.1)),
            ("resource", name) => Some((Self::Objects, name)),
            _ => None,
        }
    }

    fn field(self) -> &'static str {
        if self == Self::Steps { "steps" } else { "resources" }
    }
}

fn is_link(key: &str) -> bool {
    List::entry_at(key).is_some()
}

/// A resource that is still to be made, and the entry that asks for it.
struct Link<'a> {
    node: &'a ExplainedResource,
    entry: &'a Value,
}

/// Applies the waves of a chain that follow `latest`, which `outcome` caused, and returns them.
/// There are none unless the chain is long, and nothing else is under way.
pub(super) fn skip_ahead(
    world: &mut World,
    outcome: &Outcome,
    latest: &[Change],
    withheld: &[ExplainedResource],
    function: &mut Function,
) -> Result<Vec<Vec<Change>>, Error> {
    let is_new_link =
        |it: &Change| matches!(it.action, Action::Create | Action::Submit) && is_link(&it.key);
    let newest = latest.iter().find(|it| it.waits_for.iter().any(|key| is_link(key)));
    let newest = newest.filter(|_| latest.iter().all(is_new_link));
    let Some((newest, (list, name))) = newest.and_then(|it| Some((it, List::entry_at(&it.key)?)))
    else {
        return Ok(Vec::new());
    };
    let entries = world.composite().list(&["spec", list.field()]).to_vec();
    let mut waves = waves(links(list, name, &entries, withheld), world);
    // What waits for the whole chain, as a job does, comes when the function says.
    waves.pop();
    if waves.len() < MIN_WAVES || !only_the_chain_moves(world, latest, function)? {
        return Ok(Vec::new());
    }
    let links: Vec<_> = waves.iter().flatten().collect();
    let Some(manifests) = link_manifests(world, list, &links, function)? else {
        return Ok(Vec::new());
    };

    let mut outcome = outcome.clone();
    outcome.resources.extend(manifests);
    let writes = world.write(&outcome);
    let writes: BTreeMap<_, _> = writes.iter().map(|write| (&write.key, write)).collect();
    // When its turn comes, a step also waits for all that the one before it did.
    let mut around = newest.waits_for.split(|key| is_link(key));
    let (before, after) =
        (around.next().unwrap_or_default(), around.next_back().unwrap_or_default());
    let change = |Link { node, .. }: &Link| {
        let manifest = outcome.resources.get(&node.key);
        let change = Change::of(writes.get(&node.key)?, None, manifest, &world.aws)?;
        let waits_for = [before, &node.waits_for, after].concat();
        Some(Change { waits_for, ..change })
    };
    let changes = waves.iter().map(|wave| wave.iter().filter_map(change).collect()).collect();
    world.provide_all();
    Ok(changes)
}

/// The withheld resources of a list, of which the entry `newest` has just been made.
fn links<'a>(
    list: List,
    newest: &str,
    entries: &'a [Value],
    withheld: &'a [ExplainedResource],
) -> Vec<Link<'a>> {
    let named = withheld.iter().filter_map(|node| Some((List::entry_at(&node.key)?.1, node)));
    let nodes: BTreeMap<_, _> = named.collect();
    let name = |entry: &'a Value| entry.text(&["name"]).trim();
    let link = |entry| nodes.get(name(entry)).map(|node| Link { node, entry });
    match list {
        // The chain ends at a step that has already been submitted, since its failure may cancel
        // the steps after it.
        List::Steps => {
            entries.iter().skip_while(|it| name(it) != newest).skip(1).map_while(link).collect()
        }
        List::Objects => entries.iter().filter_map(link).collect(),
    }
}

/// The links that will be made, wave by wave and in the order of their keys.
fn waves<'a>(links: Vec<Link<'a>>, world: &World) -> Vec<Vec<Link<'a>>> {
    let ready: BTreeSet<_> =
        world.resources().filter(|it| it.is_ready()).map(Object::key).collect();
    let (mut waiting, mut awaiting) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    let mut wave = Vec::new();
    for link in links {
        let needs = link.node.waits_for.iter().filter(|key| !ready.contains(key.as_str()));
        let (needs, own): (BTreeSet<_>, _) = (needs.collect(), &link.node.key);
        needs.iter().for_each(|key| awaiting.entry(*key).or_default().push(own));
        match needs.len() {
            0 => wave.push(link),
            count => _ = waiting.insert(own, (count, link)),
        }
    }
    let mut waves = Vec::new();
    while !wave.is_empty() {
        wave.sort_by_key(|link| &link.node.key);
        let next = wave.iter().filter_map(|link| awaiting.get(&link.node.key)).flatten();
        let next = next.filter_map(|key| {
            let (count, _) = waiting.get_mut(key)?;
            *count = count.saturating_sub(1);
            (*count == 0).then(|| waiting.remove(key))?.map(|(_, link)| link)
        });
        let next = next.collect();
        waves.push(std::mem::replace(&mut wave, next));
    }
    waves
}

/// Whether all but the chain would stay as it is, were the chain to stop at its `latest` links.
fn only_the_chain_moves(
    world: &World,
    latest: &[Change],
    function: &mut Function,
) -> Result<bool, Error> {
    let mut fork = world.clone();
    for Change { key, .. } in latest {
        fork.pause(key, true);
        fork.edit_by_hand(&Target::Resource(key.clone()), |link| {
            link.unset(&["status"]);
            link.unset(&["metadata", "annotations", "crossplane.io/external-name"]);
        });
    }
    fork.settle(function)?;
    let others = |world: &World| -> Vec<_> {
        let others = world.resources().filter(|it| !is_link(it.key()) && !is_watch(it));
        others.map(|it| (it.name().to_owned(), it.at(&["spec"]).clone())).collect()
    };
    Ok(others(&fork) == others(world) && fork.resources().count() == world.resources().count())
}

/// The manifest that each link is made with, unless one of them would not get as far as Ready.
fn link_manifests(
    world: &World,
    list: List,
    links: &[&Link],
    function: &mut Function,
) -> Result<Option<BTreeMap<String, Value>>, Error> {
    let mut bare = world.clone();
    bare.crossplane.explain = false;
    bare.edit_spec(|spec| spec.unset(&[list.field()]));
    bare.settle(function)?;

    let mut manifests = BTreeMap::new();
    for few in links.chunks(if list == List::Steps { STEPS_AT_ONCE } else { usize::MAX }) {
        let mut entries: Vec<_> = few.iter().map(|link| link.entry.clone()).collect();
        entries.iter_mut().for_each(|entry| entry.unset(&["dependsOn"]));
        let mut fork = bare.clone();
        fork.edit_spec(|spec| spec.set(&[list.field()], entries));
        let mut due: BTreeSet<_> = few.iter().map(|link| link.node.key.as_str()).collect();
        for _ in 0..MAX_ROUNDS {
            let reconciled = fork.reconcile(function)?;
            let is_quiet = reconciled.is_quiet() & !fork.provide_all();
            let made =
                reconciled.outcome.resources.into_iter().filter(|(key, _)| due.contains(&**key));
            made.for_each(|(key, manifest)| _ = manifests.entry(key).or_insert(manifest));
            fork.resources().filter(|it| it.is_ready()).for_each(|it| _ = due.remove(it.key()));
            if due.is_empty() || is_quiet {
                break;
            }
        }
        if !due.is_empty() {
            return Ok(None);
        }
    }
    Ok(Some(manifests))
}
