//! `waitFor`, which keeps a run back, and `readyWhen`, which keeps the composite unready.

use function_emr_behaviour::claims::cluster;
use function_emr_behaviour::proto::Ready;

use super::*;

/// Another function's `topic`, and the step `load` that waits for it.
fn waiting(compose: &str, change: Value) -> Rig {
    let steps =
        [Step::composing("topic", topic()), Step::named("load", compose).waiting_for(&["topic"])];
    Rig::with_steps(json!({"load": and(spec_of(compose), change)}), steps).settle().clone()
}

/// How many jobs and stacks AWS has been asked for.
fn begun(rig: &Rig) -> usize {
    rig.starts() + rig.calls().len()
}

#[test]
fn roles_are_made_meanwhile_and_nothing_starts_until_the_resource_is_ready() {
    for (compose, last) in [("SparkJob", "run-1"), ("JobRun", "job-run"), ("Cluster", "cluster-1")]
    {
        let (mut rig, mut free) = (waiting(compose, json!({})), only(compose, json!({})));
        let mut prepared = free.settle().step("load").keys();
        prepared.retain(|key| *key != last && *key != "watch-1");
        let load = rig.step("load");
        assert_eq!(
            (load.keys(), load.condition("Provisioned"), load.findings()),
            (prepared, "False", vec![])
        );
        assert_says(load.message("Provisioned"), "`topic`");

        assert_eq!(begun(set_ready(&mut rig, "topic", "False").settle()), 0, "{compose}");
        assert_eq!(begun(set_ready(&mut rig, "topic", "True").settle()), 1, "{compose}");
        assert_eq!(rig.step("load").condition("Provisioned"), "True", "{compose}");
    }
}

#[test]
fn an_earlier_steps_mark_wins_over_the_condition() {
    for (mark, condition, starts) in [
        (Ready::True, "False", 1),
        (Ready::False, "True", 0),
        (Ready::Unspecified, "True", 1),
        (Ready::Unspecified, "Unknown", 0),
    ] {
        let mut rig = waiting("SparkJob", json!({}));
        rig.pipeline.steps.insert(1, Step::marking("topic", mark));
        assert_eq!(
            set_ready(&mut rig, "topic", condition).settle().starts(),
            starts,
            "{mark:?} {condition}"
        );
    }
}

#[test]
fn a_resource_that_is_only_desired_or_is_being_deleted_is_not_ready() {
    let marked = [Step::composing("topic", topic()), Step::marking("topic", Ready::True)];
    let spec = json!({"roleArn": EXISTING_ROLE, "logs": {"enabled": false}});
    let steps = [&marked[..], &[Step::job("load").waiting_for(&["topic"])]].concat();
    let mut rig = Rig::with_steps(json!({"load": job(spec)}), steps);
    rig.reconcile();
    assert_eq!(rig.keys(), ["topic"]);

    let mut deleting = rig.clone();
    deleting.edit_by_hand("topic", json!({"metadata": {"finalizers": ["example.org/wait"]}}));
    deleting.world.delete_by_hand("topic");
    for (mut rig, keys) in [(rig, vec!["load/run-1", "topic"]), (deleting, vec!["topic"])] {
        rig.reconcile();
        assert_eq!(rig.keys(), keys);
    }
}

#[test]
fn it_waits_for_each_key_of_any_step_and_names_those_that_are_left() {
    let spec = json!({"raw": spec_of("Bucket"), "load": job(json!({}))});
    let load = Step::job("load").waiting_for(&["raw/s3-bucket", "later", "topic"]);
    let mut rig = Rig::with_steps(
        spec,
        [Step::named("raw", "Bucket"), load, Step::composing("later", bucket())],
    );
    rig.refuse("raw/s3-bucket", "AccessDenied");
    let named = |rig: &Rig| {
        ["`raw/s3-bucket`", "`later`", "`topic`"]
            .map(|key| rig.step("load").message("Provisioned").contains(key))
    };
    assert_eq!(named(&rig), [true, false, true]);
    assert_eq!((named(rig.stop_refusing()), rig.starts()), ([false, false, true], 0));
    rig.put_step(3, Step::composing("topic", topic())).settle();
    assert_eq!(set_ready(&mut rig, "topic", "True").settle().starts(), 1);
}

#[test]
fn a_resource_that_turns_unready_takes_nothing_away_and_holds_the_next_run() {
    let table = [
        ("SparkJob", json!({"run": 2})),
        ("SparkJob", json!({"run": 2, "concurrencyPolicy": "Replace"})),
        ("JobRun", json!({"jobParams": {"run": 2}})),
        ("Cluster", json!({"launch": 2})),
        ("Cluster", cluster::steps(&["first"])),
    ];
    for (compose, next) in table {
        let mut rig = waiting(compose, json!({}));
        let before = set_ready(&mut rig, "topic", "True").settle_running().clone();
        set_ready(&mut rig, "topic", "False").edit(json!({"load": next}));
        assert_eq!(
            (rig.keys(), rig.disruptive_calls()),
            (before.keys(), before.disruptive_calls()),
            "{next}"
        );
        assert_eq!(begun(rig.complete_jobs()), 1, "{next}");
        assert!(begun(set_ready(&mut rig, "topic", "True").settle()) > 1, "{next}");
    }
}

#[test]
fn ticks_and_restarts_wait_too() {
    let mut rig = waiting("SparkJob", hourly(json!({"restartPolicy": "OnFailure"})));
    assert_eq!(rig.at_time(2 * HOUR).starts(), 0);
    set_ready(&mut rig, "topic", "True").settle_running();
    set_ready(&mut rig, "topic", "False").finish("load", Failed).at_time(2 * HOUR + 30 * MINUTE);
    assert_eq!(rig.step("load").started(), ticks([2]));
    set_ready(&mut rig, "topic", "True").settle();
    assert_eq!(rig.step("load").started(), [tick(2), format!("restart-1-{}", tick(2))]);
}

#[test]
fn suspend_does_not_wait() {
    let mut rig = waiting("SparkJob", json!({}));
    set_ready(&mut rig, "topic", "True").settle_running();
    assert_eq!(
        set_ready(&mut rig, "topic", "False")
            .edit(json!({"load": {"suspend": true}}))
            .cancellations(),
        1
    );
}

fn until_succeeded(compose: &str, change: Value) -> Rig {
    let mut rig = only(compose, change);
    rig.put_step(0, Step::named("load", compose).with(json!({"readyWhen": "Succeeded"})));
    rig.put_step(1, Step::auto_ready()).settle_running().clone()
}

#[test]
fn ready_when_keeps_the_composite_unready_until_the_latest_run_has_succeeded() {
    for (compose, run) in [
        ("SparkJob", (|n| json!({"run": n})) as fn(u32) -> Value),
        ("JobRun", |n| json!({"jobParams": {"run": n}})),
    ] {
        assert!(only(compose, json!({})).settle_running().is_ready(), "{compose}");
        let mut rig = until_succeeded(compose, json!({}));
        assert!(
            rig.history
                .iter()
                .all(|it| it.outcome.ready == Some(false) && !it.outcome.unready.is_empty())
        );
        assert!(rig.finish("load", Completed).is_ready(), "{compose}");
        rig.patch(json!({"load": run(2)})).reconcile();
        assert!(!rig.is_ready() && !rig.settle_running().is_ready(), "{compose}");
        assert!(!rig.finish("load", Failed).is_ready(), "{compose}");
        assert!(
            rig.edit(json!({"load": run(3)})).finish("load", Completed).is_ready(),
            "{compose}"
        );
    }
}

#[test]
fn a_job_that_has_never_run_has_not_succeeded() {
    for spec in [hourly(json!({})), json!({"run": 0}), json!({"suspend": true})] {
        assert!(!until_succeeded("SparkJob", spec.clone()).is_ready(), "{spec}");
    }
}

#[test]
fn a_later_step_of_ours_does_not_make_the_composite_ready() {
    let mut rig = until_succeeded("SparkJob", json!({}));
    rig.put_step(1, Step::named("raw", "Bucket")).edit(json!({"raw": spec_of("Bucket")}));
    assert_eq!((rig.step("raw").condition("Provisioned"), rig.is_ready()), ("True", false));
    assert!(rig.finish("load", Completed).is_ready());
}
