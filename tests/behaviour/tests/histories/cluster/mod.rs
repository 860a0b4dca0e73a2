//! Random edits and events, in random orders, under [`Judge`].
//!
//! Only what no function could prevent is left out or excused:
//!
//! - An edit lands while Crossplane's cache still shows a Stack untried, or not at all. Then the
//!   stack policy must refuse it, and the function take it back.
//! - A step's stack is deleted in AWS before it is sealed, or its Stack by hand before it is seen.
//! - Both copies of the ledger are lost or stale at once, or an old backup is restored.

mod judge;

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::{Just, Strategy, any};
use proptest::sample::{Index, select};
use proptest::test_runner::{TestCaseError, TestError};

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;
use function_emr_preview::Files;
use judge::{EVERY_LAUNCH, Judge, PASSWORD, Verdict, settings};

use crate::plane::Plane;
use crate::spark::sabotage::call_altering;

/// The full number needs `--profile histories`, as in `make test`.
const HISTORIES: u32 = if cfg!(debug_assertions) { 8 } else { 200 };
const EVENTS: usize = 60;
/// The planes of one scope share their starts, and each history is played on one of them.
const CLAIMS: &[Plane] = &[Plane::ClaimsOn1, Plane::ClaimsOn2];
const NAMESPACED: &[Plane] = &[Plane::Namespaced];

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
    /// EMR ends the cluster of this Stack, or the steps on it.
    EndCluster(String),
    EndSteps(String),
    RestartProvider,
    Restore {
        with_status: bool,
    },
    ClearFaults,
}

/// The random numbers behind one event. Which resources there are to pick from depends on the
/// events before it, so a draw becomes an [`Event`] only when its turn comes.
#[derive(Clone, Debug)]
struct Draw {
    event: u8,
    edit: u8,
    /// From 1 to 3, for whatever needs a number.
    n: usize,
    /// The names of steps, in a random order.
    names: [&'static str; 3],
    picks: [Index; 4],
    targets_composite: bool,
}

fn draw() -> impl Strategy<Value = Draw> {
    let names = Just(["a", "b", "c"]).prop_shuffle();
    let parts = (0..74_u8, 0..32_u8, 1..4_usize, names, any::<[Index; 4]>(), weighted(0.2));
    parts.prop_map(|(event, edit, n, names, picks, targets_composite)| Draw {
        event,
        edit,
        n,
        names,
        picks,
        targets_composite,
    })
}

#[rustfmt::skip]
fn edit(draw: &Draw, launch: i64) -> Value {
    let n = draw.n;
    let or_none = |value: Value| if n == 1 { Value::Null } else { value };
    let names = draw.names[..n].to_vec();
    let group = |name| json!({"name": name, "instanceType": "c5.xlarge", "count": n});
    match draw.edit {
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

fn event(draw: &Draw, claim: &Rig) -> Event {
    let [of_stacks, of_all, of_keys, of_values] = &draw.picks;
    let launch = claim.world.composite()["spec"]["launch"].as_i64().unwrap_or(1);
    let step = format!("step-{launch}-{}", draw.names[0]);
    let coming = [format!("cluster-{launch}"), format!("cluster-{}", launch + 1), step];
    let stacks: Vec<_> =
        claim.stacks().into_iter().chain(coming.iter().map(String::as_str)).collect();
    let stack = of_stacks.get(&stacks).to_string();
    let other = of_all.get(&claim.keys()).to_string();
    let key = of_keys.get(&[stack.as_str(), &stack, &other, LEDGER_KEY]).to_string();
    let target =
        if draw.targets_composite { Target::Composite } else { Target::Resource(key.clone()) };
    match draw.event {
        0..10 => Event::Reconcile,
        10..16 => Event::Provide(key),
        16..27 => Event::Turns(draw.n),
        27..45 => Event::Edit(edit(draw, launch)),
        45 => Event::Settings(
            (*of_values.get(&[false, true]))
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
        58 | 59 => Event::Restore { with_status: *of_values.get(&[false, true]) },
        60 => Event::Pause(key),
        61..65 => Event::Blank(
            stack,
            of_values.get::<&str>(&["outputs", "outputs", "id", "templateBody"]),
        ),
        71 => Event::EndCluster(stack),
        72 | 73 => Event::EndSteps(stack),
        _ => Event::ClearFaults,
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
        Event::EndCluster(key) => judge.end_cluster(key),
        Event::EndSteps(key) => judge.end_steps(key),
        Event::RestartProvider => world.restart_provider(),
        Event::Restore { with_status } => {
            // A backup that lacks a resource, or that was taken during a role's create call, cannot
            // be restored without a person's help. Such backups are not tried.
            world.provide_all();
            let mut backup =
                if *with_status { world.back_up_with_status() } else { world.back_up() };
            let saved: Vec<_> =
                backup.keys().iter().map(|key| world.resource(key).unwrap().name()).collect();
            let references = world.composite().references();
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
        Event::ClearFaults => {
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
/// first whose fault has `words` in it, after up to `shrinks` tries to simplify it.
fn search(
    function: Function,
    planes: &'static [Plane],
    (count, shrinks): (u32, u32),
    words: &str,
) -> Result<BTreeMap<String, u32>, String> {
    let spec = and(
        steps(&["a"]),
        json!({"bootstrapActions": [{"name": "a", "path": "s3://sales-jobs/0.sh"}]}),
    );
    let new = Rig::of(&planes[0].composite(composite()), Files::default());
    let mut new = new.patched(spec).under(&settings());
    new.world.aws.account = ACCOUNT.into();
    new.world.set_major(planes[0].major());
    new.reconcile();
    let protected = new.clone().patched(json!({"terminationProtection": null}));
    let three = json!({"primary": {"count": 3}, "managedScaling": {"min": 1, "max": 4}});
    let launched = new.clone().launch();
    let starts = [
        new.clone(),
        new.clone().until_emitted("cluster-1").clone(),
        launched.clone(),
        // Step `a` has run and its Stack is gone, so only the ledger remembers it.
        launched.patched(steps(&["b"])).launch(),
        protected.clone(),
        protected.patched(three).launch(),
    ];
    // proptest shrinks a history by leaving out its draws.
    let draws = vec(option::weighted(0.99, draw()), EVENTS);
    let histories = (0..starts.len(), select(planes), draws);
    let seen = RefCell::new(BTreeMap::new());
    let play_all = |(start, plane, draws): (usize, Plane, Vec<Option<Draw>>)| {
        let mut claim = starts[start].clone();
        claim.world.set_major(plane.major());
        let (mut judge, mut events) = (Judge::new(claim, function), Vec::new());
        let played = draws.iter().flatten().map(Some).chain([None]).try_for_each(|draw| {
            events.push(draw.map_or(Event::ClearFaults, |draw| event(draw, &judge.claim)));
            play(&mut judge, events.last().unwrap())
        });
        let verdict = played.and_then(|()| judge.conclude());
        if let Some(fault) = verdict.err().filter(|fault| fault.contains(words)) {
            let events: String = events.iter().map(|event| format!("\n  {event:?}")).collect();
            return Err(format!("from start {start} on {plane:?}: {fault}{events}"));
        }
        let mut seen = seen.borrow_mut();
        judge.sorts_of_call().into_iter().for_each(|sort| *seen.entry(sort).or_default() += 1);
        Ok(())
    };
    let test = |input| play_all(input).map_err(TestCaseError::fail);
    match runner(planes[0] as u8, count, shrinks).run(&histories, test) {
        Ok(()) => Ok(seen.into_inner()),
        // proptest takes a panic for a failure too. Here it panics again, and is not mistaken for
        // a broken promise.
        Err(TestError::Fail(_, simplest)) => {
            Err(play_all(simplest).expect_err("a failing history fails again"))
        }
        Err(aborted) => panic!("{aborted}"),
    }
}

fn the_promises_hold(planes: &'static [Plane], count: u32) {
    let seen =
        search(call, planes, (count, SHRINKS), "").unwrap_or_else(|failure| panic!("{failure}"));
    println!("{count} histories: {seen:#?}");
    // Doing nothing would keep every promise.
    for sort in ["Create cluster", "Update cluster", "Delete cluster", "Create step", "Delete step"]
    {
        assert!(seen.get(sort).is_some_and(|times| *times >= count / 4), "{sort}: {seen:?}");
    }
}

#[test]
fn the_promises_hold_whatever_happens() {
    the_promises_hold(CLAIMS, histories(HISTORIES));
}

#[test]
fn the_promises_hold_when_namespaced() {
    the_promises_hold(NAMESPACED, histories(HISTORIES) / 2);
}

fn is_caught_on(planes: &'static [Plane], function: Function, words: &str) {
    assert!(
        search(function, planes, (200, 0), words).is_err(),
        "no history on {planes:?} shows it"
    );
}

fn is_caught(function: Function, words: &str) {
    is_caught_on(CLAIMS, function, words);
    is_caught_on(NAMESPACED, function, words);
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
    is_caught(|request| call_seeing(request, untried), "create-only");
}

#[test]
fn without_the_ledger_a_step_is_submitted_twice() {
    fn unspent(object: &mut Value) {
        forget(object, "emr.fn.crossplane.io/steps");
        object.unset(&["status", "steps"]);
    }
    is_caught(|request| call_seeing(request, unspent), "twice");
}

#[test]
fn a_function_that_forgets_the_old_policy_takes_a_grant_from_under_the_cluster() {
    fn empty(object: &mut Value) {
        if object.kind() == "Policy" {
            object["spec"]["forProvider"]["policy"] = "{}".into();
        }
    }
    is_caught(|request| call_seeing(request, empty), "from under");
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
    is_caught(|request| call_seeing(request, another_stack), "ended unasked");
}

#[test]
fn a_function_that_cannot_read_its_watch_shows_an_ended_cluster_as_launched() {
    fn waiting(object: &mut Value) {
        if object.kind() == "ClusterWatch" {
            object.unset(&["status", "atProvider"]);
        }
    }
    is_caught(|request| call_seeing(request, waiting), "has ended unseen");
}

#[test]
fn a_function_that_goes_by_the_claims_primaries_lifts_the_protection() {
    fn derived(object: &mut Value) {
        if object.kind().ends_with("EMRCluster")
            && object["spec"].get("terminationProtection").is_none()
        {
            object["spec"]["terminationProtection"] =
                (object["spec"]["primary"]["count"] == 3).into();
        }
    }
    is_caught(|request| call_seeing(request, derived), "loses its protection");
}

#[test]
fn a_function_that_takes_every_step_for_every_launch_repeats_one() {
    fn every_launch(object: &mut Value) {
        let steps = object.pointer_mut("/spec/steps").and_then(Value::as_array_mut);
        steps.into_iter().flatten().for_each(|step| step["everyLaunch"] = true.into());
    }
    is_caught(|request| call_seeing(request, every_launch), "runs again");
}

#[test]
fn a_protected_cluster_that_may_be_deleted_would_go_with_its_composite() {
    fn deletable(manifest: &mut Value) {
        let is_stack = manifest.kind() == "Stack";
        let policies =
            manifest.pointer_mut("/spec/managementPolicies").and_then(Value::as_array_mut);
        if let Some(policies) = policies.filter(|it| is_stack && it.contains(&"Create".into())) {
            policies.push("Delete".into());
        }
    }
    is_caught_on(
        NAMESPACED,
        |request| call_altering(request, deletable),
        "from under the protected",
    );
}
