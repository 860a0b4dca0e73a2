//! The promises, as checks on the objects and on the log of AWS calls. None
//! reads the ledger or the function's explanation.

use function_emr_preview::crossplane::Reconciled;
use function_emr_preview::{Object, World};
use serde_json::Value;

use super::event::Settings;
use super::history::History;
use crate::promises::*;
use function_emr_behaviour::claims::setup::Setup;

pub fn run_of(key: &str) -> Option<u64> {
    match key.strip_prefix("job-run")? {
        "" => Some(1),
        suffix => suffix.strip_prefix('-')?.parse().ok(),
    }
}

pub fn named_run(composite: &Value) -> u64 {
    composite.at(&["spec", "jobParams", "run"]).as_u64().unwrap_or(1)
}

pub fn is_emr(object: &Value) -> bool {
    object.group() == "containers.emr.crossplane.io"
}

/// AWS forgets only jobs that have ended.
fn has_ended(history: &History, job: &Value) -> bool {
    let in_aws = history.world.aws.jobs.get(job.annotation(EXTERNAL_NAME));
    is_submitted(job) && in_aws.is_none_or(|job| job.state.has_ended())
}

/// Judges one call in AWS's log.
pub fn call(history: &History, index: usize) -> Verdict {
    let aws = &history.world.aws;
    let (earlier, call) = (&aws.calls[..index], &aws.calls[index]);
    let key = call.object.key();
    let by_hand = history.deleted_by_hand.contains(key);
    let accepted =
        |action| earlier.iter().filter(move |it| it.action == action && it.error.is_none());
    match (call.action, run_of(key)) {
        ("StartJobRun", Some(run)) if call.error.is_none() => {
            let is_first = accepted("StartJobRun").all(|it| it.object.key() != key)
                && (history.setup, run) != (Setup::OldLayout, 1);
            let own = accepted("StartJobRun").chain([call]).filter(|it| it.object.key() == key);
            let is_excused = history.excused.contains(&run)
                && ((history.setup, run) == (Setup::OldLayout, 1)
                    || own.into_iter().any(|it| !is_emr(&it.object)));
            require!(AtMostOnce, is_first || is_excused, "run {run} is started twice");
            require!(AtMostOnce, history.named.contains(&run), "nobody asked for run {run}");
            let field = if is_emr(&call.object) { "executionRoleArn" } else { "executionRoleARN" };
            let role = parameters(&call.object).text(&[field]).rsplit('/').next();
            let joins =
                |it: &Value| ["roleName", "role"].iter().any(|name| it[name].as_str() == role);
            let attached = history.setup == Setup::OldLayout
                || accepted("AttachRolePolicy").any(|it| joins(parameters(&it.object)));
            require!(
                NothingEarly,
                attached,
                "run {run} starts before its role is Ready with a policy"
            );
        }
        ("CancelJobRun", Some(run)) => {
            let asked = by_hand || history.withdrawn.contains(&run);
            require!(
                NothingLost,
                asked || history.excused.contains(&run),
                "run {run} is cancelled unasked"
            );
        }
        ("DeleteRole" | "DeleteBucket", _) => {
            require!(NothingLost, by_hand, "`{key}` is deleted in AWS");
        }
        _ => {}
    }
    Ok(())
}

/// Judges one reconcile by what the function was shown.
pub fn reconcile(history: &History, reconciled: &Reconciled) -> Verdict {
    let outcome = &reconciled.outcome;
    for (key, manifest) in &outcome.resources {
        nothing_empty(key, manifest)?;
        match reconciled.observed.get(key) {
            Some(observed) => frozen(key, observed, manifest)?,
            None => not_early(history.setup, reconciled, key, manifest)?,
        }
    }
    for (key, observed) in &reconciled.observed {
        let stays = outcome.resources.contains_key(key);
        require!(
            NothingLost,
            stays || may_go(history, reconciled, key, observed),
            "`{key}` is dropped"
        );
    }
    status(history, reconciled)
}

/// Judges a reconcile of one of the old layout's nested composites.
pub fn nested(Reconciled { observed, outcome, composite, .. }: &Reconciled) -> Verdict {
    outcome.resources.iter().try_for_each(|(key, manifest)| nothing_empty(key, manifest))?;
    for (key, object) in observed.iter().filter(|_| outcome.fatal.is_none()) {
        // A role or policy that was deleted by hand comes back under another name.
        let (spec, pair) = (&composite["spec"], parameters(object));
        let is_outdated = key == "policy-attachment"
            && (pair["roleName"] != spec["roleName"]
                || observed
                    .values()
                    .all(|it| it["status"]["atProvider"]["arn"] != pair["policyArn"]));
        require!(
            NothingLost,
            is_outdated || outcome.resources.contains_key(key),
            "nested `{key}` is dropped"
        );
    }
    Ok(())
}

/// The objects that are being deleted, and that Crossplane no longer shows the function.
pub fn dropped<'a>(
    world: &'a World,
    reconciled: &'a Reconciled,
) -> impl Iterator<Item = &'a Value> {
    let own =
        world.paths().into_iter().zip(world.resources()).filter(|(key, _)| !key.contains('/'));
    own.map(|(_, object)| object).filter(|object| {
        !object["metadata"]["deletionTimestamp"].is_null()
            && !reconciled.observed.contains_key(object.key())
    })
}

/// Judges a reconcile by what was really there `before` it: nothing is taken for gone while it is not.
pub fn endings(history: &History, before: &World, reconciled: &Reconciled) -> Verdict {
    let Reconciled { observed, outcome, .. } = reconciled;
    let is_new_run = |key: &&String| run_of(key).is_some() && !observed.contains_key(*key);
    let new_run = outcome.resources.keys().find(is_new_run);
    let is_known = |it: &&Value| !history.forgotten.contains(it.text(&["metadata", "uid"]));
    for object in dropped(before, reconciled).filter(is_known) {
        let key = object.key();
        if object.kind() == "RolePolicyAttachment" && !history.deleted_by_hand.contains(key) {
            require!(NothingEarly, new_run.is_none(), "a run comes before `{key}` is detached");
        }
        let is_excused = run_of(key).is_none_or(|run| history.excused.contains(&run));
        let cancels = object["spec"]["deletionPolicy"] == "Delete";
        if !is_excused && cancels && is_submitted(object) && !has_ended(history, object) {
            require!(AtMostOnce, new_run.is_none(), "a run starts beside `{key}`");
            let is_latest = run_of(key) == outcome.status["job"]["run"].as_u64();
            let is_cancelled = is_latest && outcome.status["phase"] == "Cancelled";
            require!(NothingEarly, !is_cancelled, "`{key}` is shown cancelled while it runs");
        }
    }
    let references = reconciled.composite.list(&["spec", "resourceRefs"]);
    let is_missing = |kinds: &[&str]| {
        let mut names =
            references.iter().filter(|it| kinds.contains(&it.kind())).map(|it| it.text(&["name"]));
        names.any(|name| {
            observed.values().all(|it| it.name() != name || !kinds.contains(&it.kind()))
        })
    };
    for key in history.unrestored() {
        let is_abandoned = match run_of(&key) {
            Some(_) => is_missing(&["JobRun"]),
            None => key == history.setup.role() && is_missing(&["Role", "XIRSA"]),
        };
        let is_back = before.resource(&key).is_some() || history.deleted_by_hand.contains(&key);
        require!(
            NothingLost,
            is_back || !is_abandoned,
            "`{key}` is abandoned before it is restored"
        );
    }
    Ok(())
}

/// Judges a claim at rest: under an allow-list with none of its data, its role reaches none.
pub fn revoked(history: &History, reconciled: &Reconciled) -> Verdict {
    let (world, aws) = (&history.world, &history.world.aws);
    let has_faults = !aws.refusals.is_empty()
        || !aws.slow.is_empty()
        || reconciled.outcome.fatal.is_some()
        || world.resources().any(|it| !it.annotation("crossplane.io/paused").is_empty());
    // Upstream's grants may never have been allowed. What was orphaned by hand, or restored after
    // Crossplane had given up its reference, is out of a held claim's sight.
    let is_exempt = history.setup == Setup::OldLayout
        || !history.deleted_by_hand.is_empty()
        || history.backup.is_some();
    if history.settings != Settings::Tightened || has_faults || is_exempt {
        return Ok(());
    }
    for (_, arn) in &aws.attachments {
        let policy = aws.policies.get(arn).map(|it| it.to_string());
        let reaches =
            |text: String| [":::jobs", ":::other", ":::lake"].iter().any(|it| text.contains(it));
        require!(Guardrails, policy.is_some_and(|it| !reaches(it)), "`{arn}` is not revoked");
    }
    Ok(())
}

fn not_early(setup: Setup, reconciled: &Reconciled, key: &str, manifest: &Value) -> Verdict {
    let Reconciled { observed, outcome, composite, .. } = reconciled;
    require!(
        NothingEarly,
        !outcome.conditions.iter().any(is_held),
        "`{key}` is new to a held claim"
    );
    let mut needs = Vec::new();
    if let Some(policy) = key.strip_prefix("attachment-") {
        needs.push("role");
        needs.extend(policy.starts_with("policy").then_some(policy));
    }
    if manifest.kind() == "JobRun" {
        let spec = composite.at(&["spec"]);
        require!(
            AtMostOnce,
            spec.at(&["jobParams", "suspend"]) != true,
            "`{key}` is new while suspended"
        );
        require!(
            AtMostOnce,
            run_of(key) == Some(named_run(composite)),
            "`{key}` is not the named run"
        );
        needs.extend(setup.prerequisites());
        needs.extend(spec.text(&["outputUri"]).is_empty().then_some("s3-bucket"));
        for arn in spec.list(&["access", "policyArns"]) {
            let attaches = |it: &Value| parameters(it).at(&["policyArn"]) == arn && it.is("Ready");
            let attached = observed.values().any(|it| attaches(it));
            require!(
                NothingEarly,
                attached,
                "`{key}` comes before the attachment of {arn} is Ready"
            );
        }
        for (other, policy) in outcome.resources.iter().filter(|(_, it)| it.kind() == "Policy") {
            let is_current = observed.get(other).is_some_and(|it| {
                let synced = it.condition("Synced").at(&["observedGeneration"]);
                ["document", "policy"]
                    .iter()
                    .all(|name| parameters(it)[name] == parameters(policy)[name])
                    && it.is("Synced")
                    && synced == it.at(&["metadata", "generation"])
            });
            let attached =
                observed.get(&format!("attachment-{other}")).is_some_and(|it| it.is("Ready"));
            require!(
                NothingEarly,
                is_current && attached,
                "`{key}` comes before `{other}` is Ready in AWS"
            );
        }
    }
    for need in needs {
        let is_ready = observed.get(need).is_some_and(|it| it.is("Ready"));
        require!(NothingEarly, is_ready, "`{key}` comes before `{need}` is Ready");
    }
    Ok(())
}

fn may_go(history: &History, reconciled: &Reconciled, key: &str, observed: &Value) -> bool {
    if !observed.at(&["metadata", "deletionTimestamp"]).is_null() {
        return true;
    }
    if let Some(run) = run_of(key) {
        return history.withdrawn.contains(&run)
            || history.excused.contains(&run)
            || has_ended(history, observed) && history.retires();
    }
    let is_listed_policy = key.starts_with("attachment-") && !key.starts_with("attachment-policy");
    if is_listed_policy && history.settings == Settings::Tightened {
        return observed.text(&["spec", "deletionPolicy"]) == "Delete";
    }
    let spec = reconciled.composite.at(&["spec"]);
    let is_unwanted = match key.trim_start_matches("attachment-") {
        "role" | "policy" => false,
        _ if history.setup == Setup::OldLayout => false,
        "s3-bucket" => !spec.text(&["outputUri"]).is_empty(),
        further if further.starts_with("policy-") => spec.list(&["access", "read"]).len() <= 1,
        _ => {
            !spec.list(&["access", "policyArns"]).contains(parameters(observed).at(&["policyArn"]))
        }
    };
    let detaches = observed.kind() != "RolePolicyAttachment"
        || observed.text(&["spec", "deletionPolicy"]) == "Delete";
    is_unwanted && detaches && !reconciled.outcome.conditions.iter().any(is_held)
}

fn status(history: &History, reconciled: &Reconciled) -> Verdict {
    let Reconciled { observed, outcome, composite, .. } = reconciled;
    let (old, new) = (composite.at(&["status"]), &outcome.status);
    nothing_empty("status", new)?;
    for (field, _) in old.entries(&[]) {
        // `job` follows the run that the claim names, and the others the present.
        let may_go = ["conditions", "deleting", "findings", "job"].contains(&field.as_str());
        require!(NothingLost, may_go || new.get(field).is_some(), "status.{field} is dropped");
    }
    for (field, source) in [
        ("roleArn", history.setup.role()),
        ("roleName", history.setup.role()),
        ("bucketArn", "s3-bucket"),
        ("bucketName", "s3-bucket"),
    ] {
        let appears = old.get(field).is_none() && new.get(field).is_some();
        let is_ready = observed.get(source).is_some_and(|it| it.is("Ready"));
        require!(
            NothingEarly,
            !appears || is_ready,
            "status.{field} comes before `{source}` is Ready"
        );
    }
    let has_run = history.setup == Setup::OldLayout
        || history.world.aws.accepted("StartJobRun").next().is_some();
    let ready = history.world.composite().is("Ready");
    require!(NothingEarly, has_run || !ready, "the composite is Ready before any job runs");
    Ok(())
}
