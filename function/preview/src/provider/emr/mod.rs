//! provider-emr. Its decisions are the real provider's, from `provider-emr-core`. This module carries
//! them out on the model's objects and AWS.

mod calls;
mod cluster_watch;
mod group;
mod job_run;

use jiff::SignedDuration;
use provider_emr_core::api::{NEVER_FROZEN, Scope};
use provider_emr_core::{Facts, Obstacle, Reading, Record, Run, Search, Step, next};
use serde_json::{Value, json};

use super::aws::Aws;
use super::controller::{Context, Controller, Pass};
use crate::object::Object;
pub(crate) use cluster_watch::is_watch;
pub(crate) use group::serial_group;
pub(crate) use job_run::{has_ended, refusal};

/// The provider's default time between two looks at a job.
const POLL: SignedDuration = SignedDuration::from_secs(30);

pub(super) struct ProviderEmr;

const SCOPES: [Scope; 2] = [Scope::Cluster, Scope::Namespaced];

/// The CRDs whose presence tells the function that provider-emr is installed.
pub(crate) fn crds() -> impl Iterator<Item = Value> {
    let of_scope =
        |scope: Scope| ["jobruns", "clusterwatches"].map(|plural| (plural, scope.group()));
    SCOPES.into_iter().flat_map(of_scope).map(|(plural, group)| {
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.{group}")},
        })
    })
}

impl Controller for ProviderEmr {
    fn serves(&self, group: &str) -> bool {
        SCOPES.iter().any(|scope| scope.group() == group)
    }

    fn models(&self, object: &Value) -> bool {
        object.kind() == "JobRun" || is_watch(object)
    }

    fn reconcile(&self, context: &mut Context<'_>, object: &mut Value) -> Result<Pass, String> {
        if is_watch(object) {
            return cluster_watch::reconcile(context.aws, object).map(|()| Pass::Done);
        }
        let mut facts = Facts::default();
        // The turn that recorded a try has ended there, and this one makes the call.
        let sent = context.memory.pending_call.take();
        facts.before_try = context.memory.before_try.take().map(|record| *record);
        if let (Some(sent), None) = (&sent, &facts.before_try) {
            // The provider has restarted since. The call arrives, and nobody hears the answer.
            _ = calls::start(context.aws, sent, &job_run::read(sent)?, context.clock.now());
        }
        loop {
            let mut run = job_run::read(object)?;
            run.parameters.timeout.take_if(|_| context.aws.jobs_are_punctual);
            let id = run.record.job.as_ref().and_then(|job| job.id.as_deref()).unwrap_or_default();
            let now = context.clock.now();
            match next(&run, &facts, now, POLL) {
                Step::Connect => {
                    if sent.is_none() {
                        context.aws.read(object.key())?;
                    }
                    // The model has one account, whatever an observed object calls it.
                    let intended = run.record.intent.as_ref().map(|intent| &intent.account);
                    facts.account = Some(intended.unwrap_or(&context.aws.account).clone());
                }
                Step::CheckGroup => facts.ahead = Some(group::ahead(object, context.peers)),
                Step::AwaitTurn => facts.has_turn = true,
                Step::Search => {
                    let job = calls::search(context.aws, object, &run);
                    facts.search = Some(Search { began: now, job });
                }
                Step::Try(record) => {
                    _ = job_run::save(object, &run, &record, None);
                    context.memory.before_try = Some(Box::new(run.record));
                    return Ok(Pass::Creating);
                }
                Step::ConfirmGroup => facts.rival = Some(group::rival(context.peers)),
                Step::Start => {
                    let sent = sent.as_ref().ok_or("no try was recorded")?;
                    facts.answer = Some(calls::start(context.aws, sent, &run, now));
                }
                Step::Read(_) => facts.reading = Some(calls::describe(context.aws, id, now)),
                Step::Cancel if context.aws.slow.contains(object.key()) => return Ok(Pass::Done),
                Step::Cancel => {
                    facts.cancellation = Some(calls::cancel(context.aws, object, id));
                    facts.reading = None;
                }
                Step::Save(record) => _ = job_run::save(object, &run, &record, None),
                Step::Rest { record, obstacle, wait } => {
                    let synced = job_run::save(object, &run, &record, obstacle.as_ref());
                    match wait.filter(|_| only_time_helps(&run, &facts, obstacle.as_ref())) {
                        Some(wait) => context.clock.advance(wait.max(POLL)),
                        None if is_free_to_go(object) => return Ok(Pass::Released),
                        None => return synced.map(|()| Pass::Done),
                    }
                    facts = Facts::default();
                }
                Step::Report(problem) => return Err(problem),
                Step::Release => return Ok(Pass::Released),
            }
        }
    }

    fn import(&self, aws: &mut Aws, object: &Value) {
        if is_watch(object) {
            cluster_watch::import(aws, object);
        } else if let Ok(Run { record: Record { job: Some(job), .. }, .. }) = job_run::read(object)
        {
            calls::import(aws, object, &job);
        }
    }

    fn defaults(&self, _: &Value) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    fn admits(&self, old: &Value, new: &Value) -> bool {
        let path = ["spec", "forProvider"];
        let (before, after) = (old.at(&path), new.at(&path));
        let mut fields = old.entries(&path).chain(new.entries(&path)).map(|(name, _)| &**name);
        old.at(&["status", "requestFrozen"]) != true
            || fields.all(|it| NEVER_FROZEN.contains(&it) || before.get(it) == after.get(it))
    }
}

/// Whether the pass rests until a try has settled, or for the pause between two tries. The model
/// waits that out within the turn.
fn only_time_helps(run: &Run, facts: &Facts, obstacle: Option<&Obstacle>) -> bool {
    let has_no_news = run.record.job.is_none() && facts.before_try.is_none();
    obstacle.is_none() && (has_no_news || matches!(facts.reading, Some(Reading::Forgotten(_))))
}

fn is_free_to_go(object: &Value) -> bool {
    object.is_deleted() && object.list(&["metadata", "finalizers"]).is_empty()
}
