//! Random edits and events, in random orders, under [`Judge`]. `HISTORIES=N` tries more of them.
//!
//! Only what no function could prevent is left out or excused:
//!
//! - An edit lands while Crossplane's cache still shows a Stack untried, or not at all. Then the
//!   stack policy must refuse it, and the function take it back.
//! - A step's stack is deleted in AWS before it is sealed, or its Stack by hand before it is seen.
//! - Both copies of the ledger are lost or stale at once, or an old backup is restored.

use std::collections::BTreeMap;

use bytes::Bytes;
use function_emr_preview::{CallError, native};
use prost::Message;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::*;
use crate::job::{RunFunctionRequest, decode, encode};
use crate::judge::{EVERY_LAUNCH, Function, Judge, PASSWORD, Verdict, settings};

/// `make test` runs this once more with `--profile histories`, for the full number.
const HISTORIES: u64 = if cfg!(debug_assertions) { 8 } else { 200 };
const EVENTS: usize = 60;

#[derive(Debug)]
enum Event {
    Reconcile,
    Provide(String),
    /// Crossplane and the provider take this many turns each.
    Turns(usize),
    Edit(Value),
    Settings(Option<Value>),
    Refuse(String),
    Throttle(String),
    RollBack(String),
    Slow(String),
    Lag(Target),
    Pause(String),
    DropStatus(Target),
    /// A reading that lacks this field of `status.atProvider`.
    Blank(String, &'static str),
    DeleteInAws(String),
    DeleteByHand(String),
    RestartProvider,
    Restore {
        with_status: bool,
    },
    Mend,
}

#[rustfmt::skip]
fn edit(random: &mut ChaCha8Rng, launch: i64) -> Value {
    let n = random.random_range(1..4);
    let or_none = |value: Value| if n == 1 { Value::Null } else { value };
    let names: Vec<_> = ["a", "b", "c"].sample(random, n).copied().collect();
    let group = |name| json!({"name": name, "instanceType": "c5.xlarge", "count": n});
    match random.random_range(0..32) {
        0 => json!({"release": format!("emr-7.{n}.0")}),
        1 => json!({"applications": names, "name": or_none(json!(n.to_string()))}),
        2 => json!({"keyName": or_none(json!(n.to_string())), "rootVolumeGiB": or_none(json!(n * 10))}),
        3 => json!({"customAmiId": or_none(json!(format!("ami-0000000{n}"))), "scaleDownBehavior": or_none(json!("TERMINATE_AT_TASK_COMPLETION"))}),
        4 => json!({"subnetIds": [format!("subnet-0000000{n}")], "securityGroups": {"serviceAccess": or_none(json!("sg-0000000a"))}}),
        5 => json!({"bootstrapActions": or_none(json!([{"name": "a", "path": format!("s3://sales-jobs/{n}.sh")}]))}),
        6 => json!({"logUri": or_none(json!(format!("s3://sales-logs/{n}/")))}),
        7 => hive_site(if n == 1 { json!({"password": PASSWORD}) } else { json!({"EMR.secret@a": SECRET, "n": n}) }),
        8 => if n == 1 { json!({"kerberos": null, "securityConfiguration": null}) } else { kerberos() },
        9 => json!({"roles": {["serviceRoleArn", "autoScalingRoleArn"][n % 2]: or_none(json!(ROLE)), "instanceProfileArn": (n == 2).then_some(PROFILE)}}),
        10 => json!({"resourceConfig": {"region": format!("eu-west-{n}"), "deletionPolicy": or_none(json!("Orphan"))}}),
        11 | 12 => json!({"task": Value::from_iter(names.into_iter().map(group)), "primary": {"instanceTypes": null, "instanceType": "m5.xlarge", "count": 1 + n / 3 * 2},
            "core": {"instanceTypes": null, "onDemandCapacity": null, "instanceType": "r6i.xlarge", "count": n}}),
        13 => json!({"task": null, "primary": {"instanceType": null, "count": null, "instanceTypes": [{"instanceType": "m5.xlarge"}]},
            "core": {"instanceType": null, "count": null, "instanceTypes": [{"instanceType": "m5.xlarge"}], "onDemandCapacity": n}}),
        14 => json!({"managedScaling": or_none(json!({"min": 1, "max": n})), "idleTimeoutSeconds": or_none(json!(n * 60))}),
        15 => json!({"stepConcurrency": n, "unhealthyNodeReplacement": or_none(json!(n == 2))}),
        16 => json!({"terminationProtection": or_none(json!(n == 2))}),
        17 => json!({"resourceConfig": {"tags": [{"key": "n", "value": n.to_string()}]}, "access": or_none(json!({"read": ["s3://sales-lake/"]}))}),
        18..22 => steps(&names),
        22 => json!({"steps": [{"name": "a"}, {"name": EVERY_LAUNCH, "everyLaunch": true}]}),
        23 => json!({"steps": or_none(json!([{"name": "a", "args": [n.to_string()]}]))}),
        24..28 => json!({"launch": launch + 1, "suspend": null}),
        28 => json!({"launch": (launch - 1).max(1)}),
        29 => json!({"suspend": n != 1}),
        30 => json!({"awsAccountID": null}),
        _ => json!({"awsAccountID": if n == 1 { json!([]) } else { json!("mine") }}),
    }
}

fn event(random: &mut ChaCha8Rng, claim: &Claim) -> Event {
    let launch = claim.world.composite()["spec"]["launch"].as_i64().unwrap_or(1);
    let step = format!("step-{launch}-{}", ["a", "b", "c"].choose(random).unwrap());
    let coming = [format!("cluster-{launch}"), format!("cluster-{}", launch + 1), step];
    let stacks: Vec<_> =
        claim.stacks().into_iter().chain(coming.iter().map(String::as_str)).collect();
    let stack = stacks.choose(random).unwrap().to_string();
    let other = claim.keys().choose(random).unwrap().to_string();
    let key = [stack.as_str(), &stack, &other, KEEPER].choose(random).unwrap().to_string();
    let target =
        if random.random_ratio(1, 5) { Target::Composite } else { Target::Resource(key.clone()) };
    match random.random_range(0..71) {
        0..10 => Event::Reconcile,
        10..16 => Event::Provide(key),
        16..27 => Event::Turns(random.random_range(1..4)),
        27..45 => Event::Edit(edit(random, launch)),
        45 => Event::Settings(
            random
                .random_bool(0.5)
                .then(|| and(settings(), json!({"guardrails": {"tags": {"New": "tag"}}}))),
        ),
        46 => Event::Refuse(key),
        47 => Event::Throttle(key),
        48 => Event::RollBack(stack),
        49 | 50 => Event::Slow(stack),
        51 | 52 => Event::Lag(target),
        53 | 54 => Event::DropStatus(target),
        55 => Event::DeleteInAws(stack),
        56 => Event::DeleteByHand(stack),
        57 => Event::RestartProvider,
        58 | 59 => Event::Restore { with_status: random.random_bool(0.5) },
        60 => Event::Pause(key),
        61..65 => Event::Blank(
            stack,
            ["outputs", "outputs", "id", "templateBody"].choose(random).unwrap(),
        ),
        _ => Event::Mend,
    }
}

fn play(judge: &mut Judge, event: &Event) -> Verdict {
    let world = &mut judge.claim.world;
    match event {
        Event::Reconcile => _ = judge.reconcile()?,
        Event::Provide(key) => _ = world.provide(key),
        Event::Turns(count) => (0..*count).try_for_each(|_| judge.turn().map(drop))?,
        Event::Edit(spec) => world.edit_spec(|old| patch(old, spec)),
        Event::Settings(data) => world.set_settings(data.as_ref()),
        Event::Refuse(key) => {
            _ = world.aws.refusals.insert(key.clone(), Refusal::Writes("AccessDenied".into()))
        }
        Event::Throttle(key) => {
            _ = world.aws.refusals.insert(key.clone(), Refusal::Everything("Throttling".into()))
        }
        Event::RollBack(key) => _ = world.aws.rollbacks.insert(key.clone(), "no capacity".into()),
        Event::Slow(key) => _ = world.aws.slow.insert(key.clone()),
        Event::Lag(target) => world.lag(target),
        Event::Pause(key) => world.pause(key, true),
        Event::DropStatus(Target::Composite) => judge.drop_status(),
        Event::DropStatus(target) => world.drop_status(target),
        Event::Blank(key, field) => {
            let blank = |stack: &mut Value| stack.unset(&["status", "atProvider", field]);
            world.edit_by_hand(&Target::Resource(key.clone()), blank);
            (0..2).try_for_each(|_| judge.reconcile().map(drop))?;
        }
        Event::DeleteInAws(key) => judge.delete_in_aws(key),
        Event::DeleteByHand(key) => judge.delete_by_hand(key)?,
        Event::RestartProvider => world.restart_provider(),
        Event::Restore { with_status } => {
            // One that lacks a resource, or is taken amid a role's create call, waits for a person.
            world.provide_all();
            let mut backup =
                if *with_status { world.back_up_with_status() } else { world.back_up() };
            let saved: Vec<_> =
                backup.keys().iter().map(|key| world.resource(key).unwrap().name()).collect();
            let references = world.composite().list(&["spec", "resourceRefs"]);
            if references.iter().all(|it| saved.contains(&it.text(&["name"]))) {
                world.restore_composite(&backup);
                let is_waiting = judge.reconcile()?.outcome.fatal.is_some();
                if !is_waiting {
                    return Err("3: a restored composite abandons what is not back".into());
                }
                let world = &mut judge.claim.world;
                backup.keys().iter().for_each(|key| world.restore_resource(&mut backup, key));
            }
        }
        Event::Mend => {
            world.catch_up();
            world.aws.refusals.clear();
            world.aws.rollbacks.clear();
            world.aws.slow.clear();
            world.paths().iter().for_each(|key| world.pause(key, false));
            world.set_settings(Some(&settings()));
            world.edit_spec(|spec| spec["awsAccountID"] = ACCOUNT.into());
        }
    }
    judge.look_at_aws()
}

/// Plays `count` histories, and returns in how many each sort of call was made. Fails with the
/// first whose fault has `words` in it.
fn search(function: Function, count: u64, words: &str) -> Result<BTreeMap<String, u64>, String> {
    let spec = and(
        steps(&["a"]),
        json!({"bootstrapActions": [{"name": "a", "path": "s3://sales-jobs/0.sh"}]}),
    );
    let mut new = Claim::cluster(spec).under(&settings());
    new.reconcile();
    let protected = new.clone().patched(json!({"terminationProtection": null}));
    let three = json!({"primary": {"count": 3}, "managedScaling": {"min": 1, "max": 4}});
    let starts = [
        new.clone(),
        new.clone().until_emitted("cluster-1").clone(),
        new.launch(),
        protected.clone(),
        protected.patched(three).launch(),
    ];
    let mut seen = BTreeMap::new();
    for seed in 0..count {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut judge = Judge::new(starts.choose(&mut random).unwrap().clone(), function);
        let mut events = Vec::new();
        let mut history = || {
            for left in (0..EVENTS).rev() {
                events.push(if left == 0 { Event::Mend } else { event(&mut random, &judge.claim) });
                play(&mut judge, events.last().unwrap())?;
            }
            judge.conclude()
        };
        if let Some(fault) = history().err().filter(|fault| fault.contains(words)) {
            let events: String = events.iter().map(|event| format!("\n  {event:?}")).collect();
            return Err(format!("seed {seed}: {fault}{events}"));
        }
        judge.sorts_of_call().into_iter().for_each(|sort| *seen.entry(sort).or_default() += 1);
    }
    Ok(seen)
}

#[test]
fn the_promises_hold_whatever_happens() {
    let count = std::env::var("HISTORIES").map_or(HISTORIES, |count| count.parse().unwrap());
    let seen = search(native, count, "").unwrap_or_else(|failure| panic!("{failure}"));
    println!("{count} histories: {seen:#?}");
    // Doing nothing would keep every promise.
    for sort in ["Create cluster", "Update cluster", "Delete cluster", "Create step", "Delete step"]
    {
        assert!(seen.get(sort).is_some_and(|times| *times >= count / 4), "{sort}: {seen:?}");
    }
}

/// The real function, shown each object only after `alter`.
fn blinded(request: Bytes, alter: fn(&mut Value)) -> Result<Bytes, CallError> {
    let mut request = RunFunctionRequest::decode(request)?;
    let observed = request.observed.get_or_insert_default();
    for resource in observed.composite.iter_mut().chain(observed.resources.values_mut()) {
        let mut object = decode(&resource.resource);
        alter(&mut object);
        resource.resource = encode(&object);
    }
    native(request.encode_to_vec().into())
}

fn is_caught(function: Function, words: &str) {
    assert!(search(function, 200, words).is_err(), "no history shows it");
}

fn forget(object: &mut Value, annotations: &str) {
    let all = object.at_mut(&["metadata", "annotations"]).as_object_mut();
    all.into_iter().for_each(|all| all.retain(|name, _| !name.starts_with(annotations)));
}

#[test]
fn a_function_that_takes_every_stack_for_untried_changes_a_create_only_property() {
    fn untried(object: &mut Value) {
        forget(object, "emr.fn.crossplane.io/launches");
        object.unset(&["status", "launches"]);
        if object.key().starts_with("cluster-") {
            forget(object, "crossplane.io/external-");
            object.unset(&["status"]);
        }
    }
    is_caught(|request| blinded(request, untried), "create-only");
}

#[test]
fn without_the_ledger_a_step_is_submitted_twice() {
    fn unspent(object: &mut Value) {
        forget(object, "emr.fn.crossplane.io/steps");
        object.unset(&["status", "steps"]);
    }
    is_caught(|request| blinded(request, unspent), "twice");
}

#[test]
fn a_function_that_forgets_the_old_policy_takes_a_grant_from_under_the_cluster() {
    fn empty(object: &mut Value) {
        if object.kind() == "Policy" {
            object["spec"]["forProvider"]["policy"] = "{}".into();
        }
    }
    is_caught(|request| blinded(request, empty), "from under");
}

#[test]
fn a_function_that_takes_a_missing_output_for_a_rollback_ends_the_serving_cluster() {
    fn another_stack(object: &mut Value) {
        if object.kind() == "Stack"
            && object["status"]["atProvider"].get("outputs").is_none()
            && object.is("Ready")
        {
            object.annotate("crossplane.io/external-name", "another");
        }
    }
    is_caught(|request| blinded(request, another_stack), "ended unasked");
}

#[test]
fn a_function_that_goes_by_the_claims_primaries_lifts_the_protection() {
    fn derived(object: &mut Value) {
        if object.kind() == "XEMRCluster" && object["spec"].get("terminationProtection").is_none() {
            object["spec"]["terminationProtection"] =
                (object["spec"]["primary"]["count"] == 3).into();
        }
    }
    is_caught(|request| blinded(request, derived), "loses its protection");
}

#[test]
fn a_function_that_takes_every_step_for_every_launch_repeats_one() {
    fn every_launch(object: &mut Value) {
        let steps = object.pointer_mut("/spec/steps").and_then(Value::as_array_mut);
        steps.into_iter().flatten().for_each(|step| step["everyLaunch"] = true.into());
    }
    is_caught(|request| blinded(request, every_launch), "runs again");
}
