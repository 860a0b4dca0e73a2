//! A launch's life, as one state machine.
//!
//! ```text
//!  (asked for) ──▶ Open ──▶ Starting ──▶ Up ──────────────▶ (ended) ──▶ (gone)
//!                            │           ▲ │                  ▲
//!                            │    a late │ └─▶ Terminated ────┤ suspend, or a higher launch
//!                            │    output │                    │
//!                            └───────▶ Failed ────────────────┘
//! ```
//!
//! A launch is *ended* when its claim gives it up, and *terminated* when EMR says that its cluster is over.
//!
//! A launch's number is spent once its Stack is observed. A Stack is deleted only after the ledger
//! safely records its end, and after it is observed with the deletion policy `Delete`.

use std::collections::BTreeMap;

use super::roles::LEDGER_KEY;
use super::template::{self, Template, at};
use super::{spent, watched};
use crate::api::{DeletionPolicy, EmrClusterStatus, Ending, Launch};
use crate::aws::Region;
use crate::blueprints::shared::claim::Claim;
use crate::blueprints::shared::ledger::{Ledger, RequestedRun};
use crate::checks::{Check, Findings};
use crate::plan::{
    Creation, ForcedAction, Kind, Node, Observation, Observations, Plan, Resource, SeenCluster,
};
use crate::text::{counting_number, shown};

pub const LAUNCH: &str = "spec.launch";

pub fn key(number: u32) -> String {
    format!("cluster-{number}")
}

/// The launch that a key is of.
pub fn number(key: &str) -> Option<u32> {
    counting_number(key.strip_prefix("cluster-")?)
}

/// A launch whose Stack exists.
pub struct Existing<'a> {
    pub seen: &'a Observation,
    pub template: Template,
    /// All that is known of it, even once it is too old for the ledger.
    pub record: Launch,
    /// What its watch says, if that can tell.
    pub reading: Option<&'a SeenCluster>,
    /// Whether its stack is overdue, and the claim both ends it and waives its protection. That cannot
    /// be lifted first, since CloudFormation updates no stack that is not up.
    is_abandoned: bool,
}

impl Existing<'_> {
    pub fn is_up(&self) -> bool {
        self.record.id.is_some() && self.record.ended.is_none() && !self.is_terminated()
    }

    fn is_terminated(&self) -> bool {
        self.record.terminated.is_some()
    }

    /// Whether the provider has not tried to create it yet, so that any edit is safe. Lacking an ID is
    /// not enough, because an edit would be applied once the stack exists. An error is not enough
    /// either: the provider keeps reporting it during its next try, and it may quote a password that
    /// can be hidden only while this template still has it.
    fn is_editable(&self) -> bool {
        self.record.id.is_none() && self.seen.creation == Creation::Untried
    }

    /// Whether deleting its Stack might fail halfway, and leave the cluster running out of sight.
    fn is_protected(&self) -> bool {
        // A template that says nothing may be from before an update that turns it on.
        let says_off = |deployed: Template| deployed.protection() == Some(false);
        // Until it has its cluster it gets no update, so AWS has the template that its Stack has.
        let is_as_written = self.record.id.is_none() || self.seen.synced;
        let is_lifted = || Template::deployed(self.seen).map_or(is_as_written, says_off);
        let is_unmade = matches!(self.seen.creation, Creation::Untried | Creation::Refused);
        let is_stuck = is_unmade && self.record.id.is_none() && self.seen.error.is_some();
        self.record.error.is_none()
            && !is_stuck
            && !self.is_abandoned
            && !self.is_terminated()
            && self.template.protection().is_some_and(|on| on || !is_lifted())
    }

    /// Whether an update that protects it may be under way. The provider goes on reporting the old
    /// template meanwhile, so lifting must wait, or it would seem done before that update has ended.
    fn is_gaining_protection(&self) -> bool {
        self.template.is_protected()
            && self.seen.rejection().is_none()
            && Template::deployed(self.seen).is_some_and(|it| it.protection() == Some(false))
    }

    /// Whether its cluster must outlive the claim. If the provider has lost track of the stack, the
    /// cluster may still be running.
    fn is_kept(&self) -> bool {
        let is_lost = spent::is_lost(&self.record) && self.template.is_protected();
        self.record.ended.is_none() && (self.is_protected() || is_lost)
    }

    /// Whether AWS has the live parts of its Stack's spec.
    pub fn is_applied(&self) -> bool {
        let is_current = |deployed: Template| deployed.edited(&self.template) == deployed;
        self.seen.synced && Template::deployed(self.seen).is_none_or(is_current)
    }

    /// Its Stack, with another template. Text that says the same is left as it is.
    fn with(&self, template: &Template, findings: &mut Findings) -> Node {
        let mut node = self.seen.node.clone();
        let differs = *template != Template::of(self.seen);
        if let (Resource::Stack(stack), true) = (&mut node.resource, differs) {
            stack.template = template.to_json("spec", findings);
        }
        node
    }
}

/// All that is known of a claim's launches.
pub struct Launches<'a> {
    pub requested: RequestedRun,
    /// What the claim's `terminationProtection` says. It is read apart from the rest of the spec.
    protection: Option<bool>,
    pub ledger: Ledger<Launch>,
    pub existing: BTreeMap<u32, Existing<'a>>,
}

impl<'a> Launches<'a> {
    pub fn observe(
        observed: &'a Observations,
        requested: RequestedRun,
        protection: Option<bool>,
        published: &EmrClusterStatus,
        findings: &mut Findings,
    ) -> Self {
        let mut ledger =
            Ledger::read(observed, LEDGER_KEY, published.launches.iter().cloned(), findings);
        let mut existing = BTreeMap::new();
        for (number, seen) in observed.iter().filter_map(|(key, seen)| Some((number(key)?, seen))) {
            let mut template = Template::of(seen);
            if let Some(deployed) = seen.rejection().and_then(|_| Template::deployed(seen)) {
                // An edit to a frozen field can reach the Stack just as the provider creates it. The
                // stack policy then refuses every update, until that edit is taken back here.
                template = deployed.edited(&template);
            }
            template.drop_foreign(seen);
            if let Some(name) = template.foreign().next() {
                let message = format_args!(
                    "was edited by hand to make {}, which its stack policy keeps from being deleted; \
                     raise `{LAUNCH}` to replace the cluster with one that lacks it",
                    shown(name)
                );
                findings.add(
                    Check::CLUSTER_EDITED,
                    format_args!("resources[{}]", key(number)),
                    message,
                );
            }
            let mut record = spent::enter_launch(&mut ledger, number, seen);
            let reading = watched::reading(observed, &record, seen);
            spent::note_end(&mut record, seen, reading);
            let is_doomed = requested.suspend || number < requested.number;
            let is_abandoned = record.overdue.is_some() && is_doomed && protection == Some(false);
            existing.insert(number, Existing { seen, template, record, reading, is_abandoned });
        }
        let launches = Self { requested, protection, ledger, existing };
        Self { requested: requested.or_highest(launches.highest()), ..launches }
    }

    /// Takes note that EMR has refused a step because the cluster `id` has ended.
    pub fn note_terminated(&mut self, id: &str) {
        let launches = self.existing.values_mut().map(|launch| &mut launch.record);
        launches
            .filter(|it| it.id.as_deref() == Some(id))
            .for_each(|it| it.terminated = Some(true));
    }

    /// The highest number that has been used, or 0.
    pub fn highest(&self) -> u32 {
        self.ledger.entries().next_back().map_or(0, |entry| entry.launch)
    }

    /// The launch that the claim describes, if it has a Stack that is to stay.
    pub fn current(&self) -> Option<&Existing<'a>> {
        let RequestedRun { number, suspend, .. } = self.requested;
        let own = self.existing.get(&number).filter(|_| number == self.highest() && !suspend);
        own.filter(|it| it.record.ended.is_none() && !it.seen.deleting)
    }

    /// The latest launch whose cluster is up.
    pub fn up(&self) -> Option<&Existing<'a>> {
        self.existing.values().rfind(|it| it.is_up())
    }

    /// The latest launch that is ended and whose Stack is not gone, so that its cluster may still be up.
    pub fn terminating(&self) -> Option<u32> {
        self.existing
            .values()
            .map(|it| &it.record)
            .rfind(|it| it.ended.is_some())
            .map(|it| it.launch)
    }

    /// Whether the claim asks for a launch that has not had a Stack yet.
    pub fn is_new(&self) -> bool {
        self.requested.number > self.highest() && !self.requested.suspend
    }

    /// Whether the launch that the claim names would still be made as the claim has it now.
    pub fn is_editable(&self) -> bool {
        self.requested.number > self.highest() || self.current().is_some_and(Existing::is_editable)
    }

    /// The launches that the claim would end or replace, and that termination protection holds.
    pub fn protected(&self) -> impl Iterator<Item = (u32, &Existing<'a>)> {
        let RequestedRun { number, suspend, .. } = self.requested;
        let doomed = self.existing.iter().filter(move |(own, _)| suspend || **own < number);
        doomed
            .filter(|(_, it)| it.record.ended.is_none() && it.is_protected())
            .map(|(own, it)| (*own, it))
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.existing.values().map(|it| &it.template)
    }

    pub fn regions(&self) -> impl Iterator<Item = Region> {
        self.existing.values().filter_map(|it| it.seen.node.stack()?.region.parse().ok())
    }

    /// Wants the launch that the claim names, and returns the edited fields that cannot be applied to it.
    pub fn request(
        &self,
        plan: &mut Plan,
        claim: &Claim<'_>,
        mut wanted: Template,
        prerequisites: &[String],
        findings: &mut Findings,
    ) -> Vec<String> {
        let (number, protection) = (self.requested.number, self.protection);
        let Some(current) = self.current().filter(|current| !current.is_editable()) else {
            let is_known = !at(wanted.cluster(), "/ServiceRole").is_null();
            if wanted.needs_strategies() {
                wanted.imply_strategies();
            }
            let wanted = wanted.at_launch(protection);
            let text = wanted.to_json("spec", findings);
            let region = claim.region.as_ref().map_or("", Region::as_str);
            let mut node = template::stack(claim, &format!("cluster{number}"), region, text);
            if wanted.is_protected() {
                node.deletion = DeletionPolicy::Orphan;
            }
            if self.is_new() || self.current().is_some() {
                // The roles are orphaned before the Stack exists, so that deleting the claim can never
                // leave the cluster running without them.
                plan.outlives_claim |= self.is_new() && wanted.is_protected();
                let is_its_turn = is_known && self.protected().next().is_none();
                plan.want(&key(number), Kind::Stack, prerequisites, is_its_turn.then_some(node));
            }
            return self.report_edits(claim, Vec::new(), findings);
        };

        // The launch decides, so that an edit to one fleet is no edit to the others, and a cluster that
        // was launched without them has not been edited.
        if current.template.has_implied_strategies() {
            wanted.imply_strategies();
        }
        let is_gaining = current.is_gaining_protection();
        wanted.protect(is_gaining || current.template.wants_protection(protection));
        let edited = current.template.edited(&wanted);
        // CloudFormation updates no stack that it is still creating or has rolled back, and EMR no
        // cluster that has ended.
        let node = match current.is_up() {
            true => {
                let Node { name, resource, .. } = current.with(&edited, findings);
                claim.node(name, resource)
            }
            false => current.seen.node.clone(),
        };
        plan.want(&key(number), Kind::Stack, prerequisites, Some(node));
        self.report_edits(claim, edited.frozen_edits(&wanted), findings)
    }

    fn report_edits(
        &self,
        claim: &Claim<'_>,
        mut fields: Vec<&str>,
        findings: &mut Findings,
    ) -> Vec<String> {
        let old = self.current().and_then(|current| current.seen.node.stack());
        if old.zip(claim.region.as_ref()).is_some_and(|(old, new)| old.region != new.as_str()) {
            fields.push("spec.resourceConfig.region");
        }
        let (number, next) = (self.requested.number, u64::from(self.requested.number) + 1);
        for field in &fields {
            let or = match *field {
                "spec.core" | "spec.task" => {
                    ", or change only the size, which is then applied in place"
                }
                _ => "",
            };
            let message = format_args!(
                "differs from what launch {number} was given, and that cluster stays as it is; \
                 set `{LAUNCH}` to {next} to replace it with one that has this{or}"
            );
            findings.add(Check::CLUSTER_EDITED, field, message);
        }
        fields.into_iter().map(str::to_owned).collect()
    }

    pub fn check_lowered(&self, findings: &mut Findings) {
        let (asked, highest) = (self.requested.number, self.highest());
        if asked < highest {
            let message = format_args!(
                "`{asked}` is below launch {highest}, so no edit or step is applied, and neither \
                 launch is ended; set it back to {highest}, or to {} to launch again",
                u64::from(highest) + 1
            );
            findings.add(Check::LAUNCH_LOWERED, LAUNCH, message);
        }
    }

    /// Turns termination protection off on each cluster that the claim would end, if the claim says
    /// so. No other edit is applied to such a cluster. Like `suspend`, this works on a held claim.
    pub fn lift_protection(&self, plan: &mut Plan, held: bool, findings: &mut Findings) {
        for (number, old) in self.protected() {
            if old.template.wants_protection(self.protection) {
                let field = if self.requested.suspend { "suspend" } else { "launch" };
                let message = format_args!(
                    "launch {number} is protected from ending, which holds `{field}` back, since \
                     all that is in its HDFS would be lost; set this to false, and remove it once \
                     that cluster is gone"
                );
                findings.add(Check::CLUSTER_PROTECTED, "spec.terminationProtection", message);
            } else if old.is_up()
                && !old.is_gaining_protection()
                && (self.requested.suspend || !held)
            {
                // If AWS refuses the Stack's template, start from the deployed one, or this update
                // would be refused too.
                let accepted = old.seen.rejection().and_then(|_| Template::deployed(old.seen));
                let mut lifted = accepted.unwrap_or_else(|| old.template.clone());
                lifted.protect(false);
                if lifted != Template::of(old.seen) {
                    plan.force(
                        &key(number),
                        ForcedAction::SetTemplate(lifted.to_json("spec", findings)),
                    );
                }
            }
        }
    }

    /// Ends what is to end, and writes the ledger. All of this happens on a held claim too.
    pub fn advance(&mut self, plan: &mut Plan, deletion: Option<DeletionPolicy>, held: bool) {
        let (RequestedRun { number: asked, suspend, has_spec, .. }, highest) =
            (self.requested, self.highest());
        let serving = self.existing.iter().rev().find(|(_, it)| it.is_up() && it.seen.ready);
        let serving = serving.map_or(0, |(number, _)| *number);
        for (number, launch) in &mut self.existing {
            let is_dead = launch.record.error.is_some() || launch.is_terminated();
            let is_retried = is_dead && *number < asked && !held;
            launch.record.ended = match launch.record.ended {
                None if launch.seen.deleting => Some(Ending::Deleted),
                None if !has_spec || launch.is_protected() || spent::is_lost(&launch.record) => {
                    None
                }
                None if suspend => Some(Ending::Suspended),
                None if (*number < serving && *number != asked) || is_retried => {
                    Some(Ending::Replaced)
                }
                ended => ended,
            };
            self.ledger.enter(launch.record.clone());

            let key = key(*number);
            // The provider would launch an ended cluster again if its stack were deleted in AWS. If
            // it has been quicker than the seal, the new cluster must be able to take edits.
            if launch.is_terminated() || launch.reading.is_some() {
                plan.force(&key, ForcedAction::SetSealed(launch.is_terminated()));
            }
            if launch.record.ended.is_some() {
                let terminates = launch.seen.node.deletion == DeletionPolicy::Delete;
                // A Stack that is being deleted is left out, or Crossplane would create it again.
                let goes = launch.seen.deleting
                    || (terminates && self.ledger.is_safe(&launch.record, held));
                plan.force(
                    &key,
                    if goes { ForcedAction::OmitOnceListed } else { ForcedAction::PrepareDeletion },
                );
            } else if launch.is_kept() {
                plan.force(&key, ForcedAction::SetDeletion(DeletionPolicy::Orphan));
            } else if let Some(policy) = deletion {
                plan.force(&key, ForcedAction::SetDeletion(policy));
            }
            // Only the latest launch decides whether the composite is Ready.
            if *number < highest || launch.is_terminated() {
                plan.force(&key, ForcedAction::SetReady(*number < highest));
            }
        }
        plan.outlives_claim |= self.existing.values().any(Existing::is_kept);
        self.ledger.write(plan, |launch| self.existing.contains_key(&launch.launch));
    }
}
