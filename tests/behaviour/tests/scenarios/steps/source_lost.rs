//! A spec that goes missing holds its step, and nothing is lost.

use function_emr_behaviour::claims::cluster;

use super::*;

const MISSING: &str = "Block missing-spec context[acme.io/load]";

/// The step `load`, whose spec another function copies to the context.
fn sourced(compose: &str, change: Value) -> Rig {
    let steps =
        [Step::copying("load", SOURCE), Step::named("load", compose).reading_context(SOURCE)];
    Rig::with_steps(json!({"load": and(spec_of(compose), change)}), steps)
}

fn lose(rig: &mut Rig) -> &mut Rig {
    rig.put_step(0, Step::idle()).settle()
}

fn find(rig: &mut Rig) -> &mut Rig {
    rig.put_step(0, Step::copying("load", SOURCE)).settle()
}

/// The rig after each turn that Crossplane, a provider or AWS takes, until none has any left.
fn stages(mut rig: Rig) -> Vec<Rig> {
    let mut stages = Vec::new();
    loop {
        let has_written = !rig.reconcile().is_quiet();
        stages.push(rig.clone());
        if rig.world.provide_all() {
            stages.push(rig.clone());
        } else if !has_written
            && !rig.world.aws.advance_jobs()
            && !rig.world.aws.end_jobs(Completed)
        {
            return stages;
        }
    }
}

/// Loses the spec at each stage of a step's life, and asserts that it ends as it would have.
fn assert_nothing_is_lost(rig: Rig) {
    let stages = stages(rig);
    let end = stages.last().unwrap().clone();
    assert!(stages.len() > 2 && end.is_ready(), "{:#}", end.status());
    for (number, mut rig) in stages.into_iter().enumerate() {
        let (keys, deletions) = (rig.keys().join(" "), deleted(&rig).len());
        let policies = |rig: &Rig| {
            Vec::from_iter(rig.world.resources().map(|it| it["spec"]["deletionPolicy"].clone()))
        };
        let before = policies(&rig);
        let at = format!("stage {number}, with {keys}");
        assert_eq!(lose(&mut rig).step("load").findings(), [MISSING], "{at}");
        assert_eq!(
            (rig.keys().join(" "), deleted(&rig).len(), policies(&rig)),
            (keys, deletions, before),
            "{at}"
        );
        assert!(!rig.is_ready(), "{at}");

        find(&mut rig).settle_running().complete_jobs();
        assert_eq!(
            (rig.specs(), rig.started(), rig.calls()),
            (end.specs(), end.started(), end.calls()),
            "{at}"
        );
        assert_eq!((rig.is_ready(), rig.cancellations()), (true, 0), "{at}");
    }
}

#[test]
fn at_no_stage_of_any_blueprints_life_is_anything_lost() {
    BLUEPRINTS.into_iter().for_each(|compose| assert_nothing_is_lost(sourced(compose, json!({}))));
}

#[test]
fn nor_at_any_stage_of_a_protected_clusters() {
    let spec = and(cluster::steps(&["first", "second"]), json!({"terminationProtection": null}));
    let rig = sourced("Cluster", spec);
    assert_nothing_is_lost(rig.clone());
    for mut rig in stages(rig) {
        let has_cluster = !lose(&mut rig).stacks().is_empty();
        assert_eq!(rig.step("load").status()["terminationProtection"], has_cluster);
        // A step's Stack and a watch hold nothing that the cluster needs.
        let is_kept = |(key, spec): (&String, &Value)| {
            key.starts_with("load/step-")
                || key == "load/watch-1"
                || spec["deletionPolicy"] == "Orphan"
        };
        assert!(rig.specs().iter().all(is_kept));
        assert!(
            rig.world
                .aws
                .stacks
                .values()
                .all(|it| it.is_protected || it.object.key() != "load/cluster-1")
        );
    }
}

#[test]
fn a_running_job_is_followed_to_its_end_with_its_grants() {
    for compose in ["SparkJob", "JobRun"] {
        for (outcome, succeeded) in [(Completed, "True"), (Failed, "False")] {
            let mut rig = sourced(compose, json!({}));
            let granted = rig.settle_running().granted();
            assert_eq!(lose(&mut rig).step("load").phase(), "Running", "{compose}");
            assert_eq!(rig.finish("load", outcome).step("load").condition("Succeeded"), succeeded);
            rig.world.aws.forget_jobs();
            assert_eq!((find(&mut rig).starts(), rig.granted()), (1, granted), "{compose}");
        }
    }
}

#[test]
fn an_ended_job_run_of_provider_aws_is_still_retired() {
    let mut rig = sourced("JobRun", json!({}));
    rig.settings(and(settings(), json!({"providers": {"jobs": "Contrib"}}))).settle_running();
    assert_eq!(lose(&mut rig).finish("load", Completed).job_runs(), NOTHING);
    rig.world.aws.forget_jobs();
    assert_eq!((find(rig.settle()).starts(), rig.step("load").phase()), (1, "Succeeded"));
}

#[test]
fn the_announced_tick_waits_for_the_spec() {
    let mut rig = sourced("SparkJob", hourly(json!({})));
    assert_eq!(lose(rig.settle()).at_time(HOUR + MINUTE).starts(), 0);
    assert_eq!(find(&mut rig).step("load").started(), ticks([1]));
}

#[test]
fn a_backfill_goes_on_where_it_was() {
    let backfill = json!({"id": 1, "from": "2023-12-01", "to": "2023-12-03"});
    let spec = json!({"schedule": {"cron": "@daily"}, "args": ["$(date)"], "backfill": backfill});
    let mut rig = sourced("SparkJob", spec);
    assert_eq!(lose(rig.settle_running()).finish("load", Completed).starts(), 1);
    find(&mut rig).finish("load", Completed).finish("load", Completed);
    assert_eq!(rig.step("load").arguments(), ["2023-12-01", "2023-12-02", "2023-12-03"]);
    assert_eq!(rig.step("load").status()["backfill"]["succeeded"], 3);
}

#[test]
fn a_restart_waits_for_the_spec() {
    for policy in ["OnFailure", "Always"] {
        let mut rig = sourced("SparkJob", json!({"restartPolicy": policy}));
        assert_eq!(lose(rig.settle_running()).finish("load", Failed).at_time(HOUR).starts(), 1);
        assert_eq!(find(&mut rig).step("load").started(), ["run-1", "restart-1-run-1"], "{policy}");
    }
}

#[test]
fn a_request_waits_for_the_spec() {
    let mut rig = sourced("SparkJob", json!({"run": 0}));
    assert_eq!(lose(rig.settle()).request_run(Some(&time(0))).starts(), 0);
    assert_eq!(find(&mut rig).step("load").started(), [request_key(0)]);
}

#[test]
fn a_suspended_job_does_not_start_because_its_spec_is_gone() {
    for (compose, spec) in [
        ("SparkJob", json!({"suspend": true})),
        ("JobRun", json!({"jobParams": {"suspend": true}})),
        ("Cluster", json!({"suspend": true})),
    ] {
        let mut rig = sourced(compose, spec);
        let calls = rig.settle().world.aws.calls.len();
        assert_eq!(find(lose(&mut rig)).world.aws.calls.len(), calls, "{compose}");
    }
}

#[test]
fn tightening_the_allow_list_still_revokes() {
    let access = json!({"access": {"read": ["s3://sales-orders/"]}});
    for compose in ["SparkJob", "SparkRole", "JobRun", "Cluster"] {
        let mut rig = sourced(compose, access.clone());
        assert_says(&lose(rig.settle_running()).granted(), "sales-orders");
        let mut tight = settings();
        tight["guardrails"]["allow"][0]["s3"] = json!(["s3://sales-jobs"]);
        assert!(!rig.settings(tight).granted().contains("sales-orders"), "{compose}");
        assert_says(&rig.events(Severity::Warning).concat(), "revoked");
    }
}

#[test]
fn a_restore_while_it_is_missing_loses_nothing() {
    for compose in ["SparkJob", "JobRun", "Cluster"] {
        for back_up in BACKUPS {
            let mut before = sourced(compose, json!({}));
            lose(before.settle_running().complete_jobs()).world.aws.forget_jobs();
            let mut rig = restored(&before, back_up, HOUR);
            assert_eq!(rig.identities(), before.identities(), "{compose}");
            find(&mut rig);
            assert_eq!(
                (rig.disruptive_calls(), rig.is_ready()),
                (before.disruptive_calls(), true),
                "{compose}"
            );
        }
    }
}
