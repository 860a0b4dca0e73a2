//! The gate between what a blueprint wants and what is emitted: nothing early, and nothing lost.
//!
//! Crossplane deletes whatever a response leaves out. So the gate starts from what exists, and
//! only ever delays creation.

use std::collections::{BTreeMap, BTreeSet};

use super::deleting::Deletions;
use crate::api::DeletionPolicy;
use crate::aws::Account;
use crate::guardrails::{self, Revocation};
use crate::plan::{
    Creation, ForcedAction, Kind, Node, Observation, Observations, Plan, Resource, Want,
};
use crate::settings::Settings;
use crate::text::{MAX_SHOWN, one_line, quoted};

/// All that is said of IAM resources while they are on time.
const IAM_IS_AWAITED: &str = "The IAM roles, policies and attachments are being made.";

pub struct Gate<'a> {
    pub observed: &'a Observations,
    pub settings: Option<&'a Settings>,
    /// The account of the claim's roles, if it is known.
    pub account: Option<Account>,
    /// Whether the claim is held. Then only the plan's forced actions and the guardrails apply.
    pub held: bool,
    /// Whether something in `waitFor` is not Ready. No one-shot starts then.
    pub is_waiting: bool,
    /// Whether the IAM resources that are not Ready are too new to be worth naming.
    pub is_iam_on_time: bool,
    /// The message that `Provisioned` was published with.
    pub was_awaited: &'a str,
    /// Whether the claim says that its resources are to outlive it.
    pub orphans: bool,
    /// Whether Crossplane applies the claim's Kubernetes objects itself.
    pub composes_directly: bool,
    pub deletions: &'a Deletions<'a>,
    pub revocation: Option<Revocation<'a>>,
}

/// The desired state of our own resources, and why it is not yet all that the plan wants.
#[derive(Debug, Default)]
pub struct Desired {
    pub emitted: BTreeMap<String, Emitted>,
    /// The keys of what is on its way out, whether or not it is still emitted.
    pub deleting: BTreeSet<String>,
    /// What is not provisioned yet, and why, as sentences.
    pub awaited: Vec<String>,
    /// A sentence for each resource whose dependencies are not Ready. They come last in a message,
    /// since a long one is cut short.
    pub queued: Vec<String>,
    /// What the roles lose because the allow-list no longer covers it.
    pub revoked: BTreeSet<String>,
    /// The rights that the roles keep although the allow-list does not cover them. No one-shot starts
    /// while there are any.
    kept_uncovered: BTreeSet<String>,
    /// Whether nothing that is wanted was held back.
    pub is_complete: bool,
    /// Whether some IAM resource is awaited, and goes unnamed.
    awaits_iam: bool,
}

#[derive(Debug)]
pub struct Emitted {
    pub node: Node,
    pub ready: bool,
}

impl Emitted {
    fn new(node: Node, ready: bool) -> Self {
        Self { ready: ready || node.kind().only_observes(), node }
    }
}

impl Gate<'_> {
    pub fn pass(&self, plan: Plan) -> Desired {
        let mut desired = Desired { is_complete: true, ..Desired::default() };
        for (key, seen) in self.observed {
            if seen.is_unreferenced {
                desired.deleting.insert(key.clone());
                continue;
            }
            let mut node = seen.node.clone();
            if self.orphans && !node.kind().is_one_shot() {
                // A held claim can be deleted too, so this edit is never held back.
                node.deletion = DeletionPolicy::Orphan;
            }
            desired.emitted.insert(key.clone(), Emitted::new(node, seen.ready));
        }
        if !self.held {
            // A one-shot waits until the others are as they will be emitted, so it comes last.
            let (one_shots, others): (Vec<_>, Vec<_>) =
                plan.wanted.into_iter().partition(|(_, want)| want.kind.is_one_shot());
            others.into_iter().for_each(|(key, want)| self.provision(&mut desired, key, want));
            plan.unwanted.iter().for_each(|key| self.remove(&mut desired, key));
            self.govern(&mut desired, plan.outlives_claim);
            if self.composes_directly && !desired.revoked.is_empty() {
                self.postpone_objects(&mut desired);
            }
            let revoking: Vec<_> =
                plan.unwanted.iter().filter(|key| self.attachment(key).is_some()).collect();
            one_shots
                .into_iter()
                .for_each(|(key, want)| self.start(&mut desired, key, want, &revoking));
        } else {
            self.govern(&mut desired, plan.outlives_claim);
        }
        plan.forced.into_iter().for_each(|(key, action)| self.perform(&mut desired, &key, action));
        let deleting = self.observed.iter().filter(|(key, _)| desired.deleting.contains(*key));
        let deleting = deleting.map(|(key, seen)| {
            let state = seen.blocker().unwrap_or_else(|| "is being deleted".into());
            format!("{} `{key}` {state}.", seen.type_names().1)
        });
        let iam = desired.awaits_iam.then(|| IAM_IS_AWAITED.into());
        desired.awaited.splice(..0, deleting.chain(iam).collect::<Vec<_>>());
        desired
    }

    /// Updates what exists, and creates what does not once all that it waits for is Ready.
    fn provision(&self, desired: &mut Desired, key: String, want: Want) {
        let unready: Vec<_> = want.waits_for.iter().filter(|key| !self.is_ready(key)).collect();
        let exists = self.observed.contains_key(&key);
        let (kind, goes_unnamed) = (want.kind.name(), want.kind.is_iam() && self.is_iam_on_time);
        match want.node {
            _ if desired.deleting.contains(&key) => return desired.is_complete = false,
            Some(node) if exists || unready.is_empty() => self.emit(desired, &key, node),
            None if exists => {}
            _ if goes_unnamed && !unready.is_empty() => {
                desired.awaits_iam = true;
                return desired.is_complete = false;
            }
            _ => {
                let cause =
                    if unready.is_empty() { want.missing_input.into() } else { quoted(unready) };
                desired.queued.push(format!("{kind} `{key}` waits for {cause}."));
                desired.is_complete = false;
                return;
            }
        }
        if !self.is_ready(&key) && goes_unnamed {
            desired.awaits_iam = true;
        } else if !self.is_ready(&key) && !want.kind.only_observes() {
            let state = self.observed.get(&key).and_then(Observation::blocker);
            let state = state.as_deref().unwrap_or("is not Ready yet");
            desired.awaited.push(format!("{kind} `{key}` {state}."));
        }
    }

    /// Emits a one-shot once AWS has applied all that it relies on. An edit to one that AWS refused
    /// causes another try, so it waits in the same way.
    fn start(&self, desired: &mut Desired, key: String, want: Want, revoking: &[&String]) {
        // Once the one-shot exists in AWS, an edit starts nothing, so it need not wait.
        if self.observed.get(&key).is_some_and(|seen| seen.creation == Creation::Done) {
            return want.node.into_iter().for_each(|node| self.emit_governed(desired, &key, node));
        }
        if let Some(right) = desired.kept_uncovered.first() {
            desired.awaited.push(format!(
                "{} `{key}` waits, since its role still has a right that `guardrails.allow` \
                 does not cover: {}. Ask the platform team for an entry, or take away what needs it.",
                want.kind.name(),
                one_line(right, MAX_SHOWN)
            ));
            return desired.is_complete = false;
        }
        let is_changing = |key: &&String| {
            let both = self.observed.get(*key).zip(desired.emitted.get(*key));
            both.is_some_and(|(seen, emitted)| seen.ready && !seen.has_applied(&emitted.node))
        };
        let changing: Vec<_> =
            want.waits_for.iter().filter(is_changing).chain(revoking.iter().copied()).collect();
        if !changing.is_empty() {
            desired.awaited.push(self.describe_change(&changing));
        }
        let is_clear = changing.is_empty()
            && !self.is_waiting
            && want.waits_for.iter().all(|key| self.is_ready(key));
        match want.node.filter(|_| is_clear) {
            Some(node) => self.emit_governed(desired, &key, node),
            None => desired.is_complete = false,
        }
    }

    /// A change that was asked for before, and that the provider has not even been told of, is being undone.
    fn describe_change(&self, keys: &[&String]) -> String {
        let sentence = format!("AWS has not applied the change to {} yet.", quoted(keys));
        let is_untold = |key: &&String| self.observed.get(*key).is_some_and(|seen| seen.synced);
        match self.was_awaited.contains(&sentence) && keys.iter().all(is_untold) {
            true => sentence + " If this lasts, a later step of the pipeline is overwriting it.",
            false => sentence,
        }
    }

    fn emit_governed(&self, desired: &mut Desired, key: &str, mut node: Node) {
        self.settings
            .inspect(|settings| guardrails::govern(&mut node, settings, self.account.as_ref()));
        self.emit(desired, key, node);
    }

    fn emit(&self, desired: &mut Desired, key: &str, node: Node) {
        match (self.observed.get(key), desired.emitted.get_mut(key)) {
            (Some(seen), Some(emitted)) => emitted.node = seen.changed_to(node),
            _ => desired.emitted.extend([(key.to_owned(), Emitted::new(node, false))]),
        }
    }

    /// Applies the platform's rules to all that stays but the one-shots.
    fn govern(&self, desired: &mut Desired, outlives_claim: bool) {
        let mut detached = Vec::new();
        for (key, Emitted { node, .. }) in &mut desired.emitted {
            if node.kind().is_one_shot() {
                continue;
            }
            if outlives_claim && !desired.deleting.contains(key) {
                node.deletion = DeletionPolicy::Orphan;
            }
            self.settings
                .inspect(|settings| guardrails::govern(node, settings, self.account.as_ref()));
            let uncovered =
                self.revocation.as_ref().map(|it| it.apply(key, node)).unwrap_or_default();
            if node.kind() == Kind::Attachment && !uncovered.revoked.is_empty() {
                detached.push(key.clone());
            }
            desired.revoked.extend(uncovered.revoked);
            if !desired.deleting.contains(key) {
                desired.kept_uncovered.extend(uncovered.kept_uncovered);
            }
        }
        detached.iter().for_each(|key| self.perform(desired, key, ForcedAction::Delete));
    }

    /// Leaves the Kubernetes objects as they are. One that the API server cannot read ends the reconcile
    /// before status is written, and without status no policy is ever detached.
    fn postpone_objects(&self, desired: &mut Desired) {
        desired.is_complete = false;
        desired.emitted.retain(|key, Emitted { node, .. }| {
            let existing = self.observed.get(key).filter(|_| node.kind() == Kind::Object);
            existing.inspect(|seen| node.clone_from(&seen.node));
            node.kind() != Kind::Object || existing.is_some()
        });
    }

    fn is_ready(&self, key: &str) -> bool {
        self.observed.get(key).is_some_and(|seen| seen.ready)
    }

    fn attachment(&self, key: &str) -> Option<&Node> {
        self.observed.get(key).map(|seen| &seen.node).filter(|node| node.kind() == Kind::Attachment)
    }

    /// Removes a resource that the claim no longer asks for. It stays in AWS if the claim's deletion
    /// policy is `Orphan`, unless it is an attachment, which would leave its policy on the role.
    fn remove(&self, desired: &mut Desired, key: &str) {
        let stays = self.orphans && self.attachment(key).is_none();
        self.perform(
            desired,
            key,
            if stays { ForcedAction::OmitOnceListed } else { ForcedAction::Delete },
        );
    }

    fn perform(&self, desired: &mut Desired, key: &str, action: ForcedAction) {
        let Some(emitted) = desired.emitted.get_mut(key) else { return };
        let (seen, node) = (self.observed.get(key), &mut emitted.node);
        match (action, &mut node.resource) {
            (ForcedAction::Annotate(name, value), _) => {
                node.annotations.extend([(name.into(), value)])
            }
            (ForcedAction::SetDeletion(policy), _) => node.deletion = policy,
            (ForcedAction::SetSealed(is_sealed), _) => node.is_sealed = is_sealed,
            (ForcedAction::Cancel, Resource::JobRun(job)) => job.cancel = true,
            (ForcedAction::SetTimeout(timeout), Resource::JobRun(job)) => {
                job.timeout = Some(timeout)
            }
            (ForcedAction::SetTemplate(template), Resource::Stack(stack)) => {
                stack.template = template
            }
            (
                ForcedAction::Cancel | ForcedAction::SetTimeout(_) | ForcedAction::SetTemplate(_),
                _,
            ) => {}
            (ForcedAction::SetReady(ready), _) => emitted.ready = ready,
            (ForcedAction::PrepareDeletion, _) => {
                node.deletion = DeletionPolicy::Delete;
                desired.deleting.insert(key.to_owned());
            }
            (ForcedAction::Delete, _) => {
                self.perform(desired, key, ForcedAction::PrepareDeletion);
                if seen.is_none_or(|seen| seen.node.deletion == DeletionPolicy::Delete) {
                    self.perform(desired, key, ForcedAction::OmitOnceListed);
                }
            }
            (ForcedAction::OmitNow, _) if !seen.is_some_and(|seen| seen.paused) => {
                drop(desired.emitted.remove(key))
            }
            (ForcedAction::OmitOnceListed | ForcedAction::OmitNow, _) => {
                desired.deleting.insert(key.to_owned());
                // A resource that is being deleted is left out, or Crossplane would create it
                // again.
                if seen.is_none_or(|seen| seen.deleting || self.deletions.lists(key, seen)) {
                    desired.emitted.remove(key);
                }
            }
        }
    }
}
