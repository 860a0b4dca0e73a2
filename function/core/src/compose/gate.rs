//! The gate between what a blueprint wants and what is emitted: nothing early, and nothing lost.
//!
//! Crossplane deletes whatever a response leaves out. So the gate starts from what exists, and
//! only ever delays creation.

use std::collections::{BTreeMap, BTreeSet};

use super::deleting::Deletions;
use crate::api::DeletionPolicy;
use crate::guardrails::{self, Review};
use crate::plan::{Creation, Duty, Kind, Node, Observation, Observations, Plan, Resource, Want};
use crate::settings::Settings;
use crate::text::{MAX_SHOWN, one_line, quoted};

pub struct Gate<'a> {
    pub observed: &'a Observations,
    pub settings: Option<&'a Settings>,
    /// Whether a finding blocks, or the settings are unknown. Then only duties are done.
    pub held: bool,
    /// Whether the claim says that its resources are to outlive it.
    pub orphans: bool,
    pub deletions: &'a Deletions,
    pub review: Option<Review<'a>>,
}

/// What passed the gate.
#[derive(Debug, Default)]
pub struct Passage {
    pub emitted: BTreeMap<String, Emitted>,
    /// The keys of what is on its way out, whether or not it is still emitted.
    pub deleting: BTreeSet<String>,
    /// What is not provisioned yet, and why, as sentences.
    pub awaited: Vec<String>,
    /// What only waits for that. It is told last, since a long message is cut short.
    pub queued: Vec<String>,
    /// What the roles lose because the allow-list no longer covers it.
    pub revoked: BTreeSet<String>,
    /// What they keep although it does not. Nothing new is started with that.
    spared: BTreeSet<String>,
    /// Whether nothing that is wanted was held back.
    pub is_complete: bool,
}

#[derive(Debug)]
pub struct Emitted {
    pub node: Node,
    pub ready: bool,
}

impl Gate<'_> {
    pub fn pass(&self, plan: Plan) -> Passage {
        let mut passage = Passage { is_complete: true, ..Passage::default() };
        for (key, seen) in self.observed {
            if seen.dropped {
                passage.deleting.insert(key.clone());
                continue;
            }
            let mut node = seen.node.clone();
            if self.orphans && !node.kind().is_one_shot() {
                // A held claim can be deleted too, so this edit is never held back.
                node.deletion = DeletionPolicy::Orphan;
            }
            passage.emitted.insert(key.clone(), Emitted { node, ready: seen.ready });
        }
        if !self.held {
            // A one-shot is judged against the others' final state, so it comes after them.
            let (one_shots, others): (Vec<_>, Vec<_>) =
                plan.wanted.into_iter().partition(|(_, want)| want.kind.is_one_shot());
            others.into_iter().for_each(|(key, want)| self.provision(&mut passage, key, want));
            plan.unwanted.iter().for_each(|key| self.give_up(&mut passage, key));
            self.govern(&mut passage, plan.outlives_claim);
            let revoking: Vec<_> =
                plan.unwanted.iter().filter(|key| self.attachment(key).is_some()).collect();
            one_shots
                .into_iter()
                .for_each(|(key, want)| self.start(&mut passage, key, want, &revoking));
        } else {
            self.govern(&mut passage, plan.outlives_claim);
        }
        plan.duties.into_iter().for_each(|(key, duty)| self.perform(&mut passage, &key, duty));
        let deleting = self.observed.iter().filter(|(key, _)| passage.deleting.contains(*key));
        let deleting = deleting.map(|(key, seen)| {
            let state = seen.hindrance().unwrap_or_else(|| "is being deleted".into());
            format!("{} `{key}` {state}.", seen.node.kind().name())
        });
        passage.awaited.splice(..0, deleting.collect::<Vec<_>>());
        passage
    }

    /// Updates what exists, and creates what does not once all that it waits for is Ready.
    fn provision(&self, passage: &mut Passage, key: String, want: Want) {
        let unready: Vec<_> = want.waits_for.iter().filter(|key| !self.is_ready(key)).collect();
        let exists = self.observed.contains_key(&key);
        let kind = want.kind.name();
        match want.node {
            _ if passage.deleting.contains(&key) => return passage.is_complete = false,
            Some(node) if exists || unready.is_empty() => self.emit(passage, &key, node),
            None if exists => {}
            _ => {
                let cause = if unready.is_empty() { want.lacks.into() } else { quoted(unready) };
                passage.queued.push(format!("{kind} `{key}` waits for {cause}."));
                passage.is_complete = false;
                return;
            }
        }
        if !self.is_ready(&key) {
            let state = self.observed.get(&key).and_then(Observation::hindrance);
            let state = state.as_deref().unwrap_or("is not Ready yet");
            passage.awaited.push(format!("{kind} `{key}` {state}."));
        }
    }

    /// Emits a one-shot, or an edit that makes a new try of one, once AWS has all that it relies on.
    fn start(&self, passage: &mut Passage, key: String, want: Want, revoking: &[&String]) {
        // Once AWS has it, an edit is no new try, and gates only delay creation.
        if self.observed.get(&key).is_some_and(|seen| seen.creation == Creation::Done) {
            return want.node.into_iter().for_each(|node| self.emit_governed(passage, &key, node));
        }
        if let Some(right) = passage.spared.first() {
            passage.awaited.push(format!(
                "{} `{key}` waits, since its role still has a right that `guardrails.allow` \
                 does not cover: {}. Ask the platform team for an entry, or take away what needs it.",
                want.kind.name(),
                one_line(right, MAX_SHOWN)
            ));
            return passage.is_complete = false;
        }
        let is_changing = |key: &&String| {
            let both = self.observed.get(*key).zip(passage.emitted.get(*key));
            both.is_some_and(|(seen, emitted)| seen.ready && !seen.has_applied(&emitted.node))
        };
        let changing: Vec<_> =
            want.waits_for.iter().filter(is_changing).chain(revoking.iter().copied()).collect();
        if !changing.is_empty() {
            passage
                .awaited
                .push(format!("AWS has not applied the change to {} yet.", quoted(&changing)));
        }
        let is_clear = changing.is_empty() && want.waits_for.iter().all(|key| self.is_ready(key));
        match want.node.filter(|_| is_clear) {
            Some(node) => self.emit_governed(passage, &key, node),
            None => passage.is_complete = false,
        }
    }

    fn emit_governed(&self, passage: &mut Passage, key: &str, mut node: Node) {
        self.settings.inspect(|settings| guardrails::govern(&mut node, settings));
        self.emit(passage, key, node);
    }

    fn emit(&self, passage: &mut Passage, key: &str, node: Node) {
        match (self.observed.get(key), passage.emitted.get_mut(key)) {
            (Some(seen), Some(emitted)) => emitted.node = seen.changed_to(node),
            _ => passage.emitted.extend([(key.to_owned(), Emitted { node, ready: false })]),
        }
    }

    /// Applies the platform's rules to all that stays but the one-shots.
    fn govern(&self, passage: &mut Passage, outlives_claim: bool) {
        let mut detached = Vec::new();
        for (key, Emitted { node, .. }) in &mut passage.emitted {
            if node.kind().is_one_shot() {
                continue;
            }
            if outlives_claim && !passage.deleting.contains(key) {
                node.deletion = DeletionPolicy::Orphan;
            }
            self.settings.inspect(|settings| guardrails::govern(node, settings));
            let excess = self.review.as_ref().map(|it| it.apply(key, node)).unwrap_or_default();
            if node.kind() == Kind::Attachment && !excess.revoked.is_empty() {
                detached.push(key.clone());
            }
            passage.revoked.extend(excess.revoked);
            if !passage.deleting.contains(key) {
                passage.spared.extend(excess.spared);
            }
        }
        detached.iter().for_each(|key| self.perform(passage, key, Duty::Remove));
    }

    fn is_ready(&self, key: &str) -> bool {
        self.observed.get(key).is_some_and(|seen| seen.ready)
    }

    fn attachment(&self, key: &str) -> Option<&Node> {
        self.observed.get(key).map(|seen| &seen.node).filter(|node| node.kind() == Kind::Attachment)
    }

    /// What the claim no longer asks for stays in AWS only if the claim says so. An attachment never
    /// does, since it would leave its policy on the role.
    fn give_up(&self, passage: &mut Passage, key: &str) {
        let stays = self.orphans && self.attachment(key).is_none();
        self.perform(passage, key, if stays { Duty::Release } else { Duty::Remove });
    }

    fn perform(&self, passage: &mut Passage, key: &str, duty: Duty) {
        let Some(emitted) = passage.emitted.get_mut(key) else { return };
        let (seen, node) = (self.observed.get(key), &mut emitted.node);
        match (duty, &mut node.resource) {
            (Duty::Annotate(name, value), _) => node.annotations.extend([(name.into(), value)]),
            (Duty::SetDeletion(policy), _) => node.deletion = policy,
            (Duty::Seal, Resource::Stack(stack)) => stack.is_sealed = true,
            (Duty::SetTemplate(template), Resource::Stack(stack)) => stack.template = template,
            (Duty::Seal | Duty::SetTemplate(_), _) => {}
            (Duty::Ready(ready), _) => emitted.ready = ready,
            (Duty::Withdraw, _) => {
                node.deletion = DeletionPolicy::Delete;
                passage.deleting.insert(key.to_owned());
            }
            (Duty::Remove, _) => {
                self.perform(passage, key, Duty::Withdraw);
                if seen.is_none_or(|seen| seen.node.deletion == DeletionPolicy::Delete) {
                    self.perform(passage, key, Duty::Release);
                }
            }
            (Duty::Retire, _) if !seen.is_some_and(|seen| seen.paused) => {
                drop(passage.emitted.remove(key))
            }
            (Duty::Release | Duty::Retire, _) => {
                passage.deleting.insert(key.to_owned());
                // Desiring one that someone has deleted would have Crossplane make it again.
                if seen.is_none_or(|seen| seen.deleting || self.deletions.lists(key, seen)) {
                    passage.emitted.remove(key);
                }
            }
        }
    }
}
