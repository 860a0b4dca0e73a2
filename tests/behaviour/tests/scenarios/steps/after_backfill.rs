//! A backfill over three steps: its next date waits for the steps after it.

use super::*;

const STEPS: [&str; 3] = ["extract", "clean", "load"];
const DATES: [&str; 3] = ["2023-12-01", "2023-12-02", "2023-12-03"];
/// The first tick.
const NIGHT: i64 = 2 * HOUR;

/// A chain of the three steps, with a patch to the composite's spec. `extract` runs its first date.
fn begun(change: Value) -> Rig {
    let dated = job(json!({"args": ["$(date)"]}));
    let backfill = json!({"id": 1, "from": DATES[0], "to": DATES[2]});
    let extract =
        and(dated.clone(), json!({"schedule": {"cron": "0 2 * * *"}, "backfill": backfill}));
    let steps = [
        Step::job("extract"),
        Step::job("clean").after(&["extract"]),
        Step::job("load").after(&["clean"]),
    ];
    let spec = json!({"extract": extract, "clean": dated, "load": dated});
    Rig::with_steps(spec, steps).patched(change).settle_running().clone()
}

/// Each job that AWS has started, as `STEP DAY`.
fn order(rig: &Rig) -> Vec<String> {
    let line = |job: &Value| {
        let date = job.at(FOR_PROVIDER)["jobDriver"]["sparkSubmitJobDriver"]["entryPointArguments"]
            [0]
        .as_str();
        format!(
            "{} {}",
            job.key().split('/').next().unwrap(),
            date.unwrap().rsplit('-').next().unwrap()
        )
    };
    rig.world.aws.accepted("StartJobRun").map(|call| line(&call.object)).collect()
}

/// That of a backfill in which nothing fails.
fn whole() -> Vec<String> {
    ["01", "02", "03"]
        .into_iter()
        .flat_map(|day| STEPS.map(|step| format!("{step} {day}")))
        .collect()
}

/// Ends the one active job well.
#[track_caller]
fn advance(rig: &mut Rig) -> &mut Rig {
    let [key] = rig.active()[..] else {
        panic!("{:?} are active after {:?}", rig.active(), order(rig))
    };
    let step = key.split('/').next().unwrap().to_owned();
    rig.finish(&step, Completed)
}

#[track_caller]
fn to_the_end(rig: &mut Rig) -> &mut Rig {
    while !rig.active().is_empty() {
        advance(rig);
    }
    rig
}

#[test]
fn each_date_goes_through_all_steps_before_the_next_begins() {
    for major in MAJORS {
        let mut rig = begun(json!({}));
        rig.world.set_major(major);
        assert_eq!(order(to_the_end(&mut rig)), whole());
        assert_eq!(
            rig.step("load").causes(),
            DATES.map(|date| format!("Backfill/1/{date}T02:00:00Z COMPLETED"))
        );
        assert_eq!(
            rig.step("load").status()["spent"]["backfill"],
            json!({"id": 1, "tick": "2023-12-03T02:00:00Z"})
        );
        assert!(
            STEPS.iter().all(|step| rig.step(step).status()["after"].get("backfill").is_none())
        );
    }
}

#[test]
fn the_leader_says_whom_it_waits_for_and_stays_provisioned() {
    let mut rig = begun(json!({}));
    advance(advance(&mut rig));
    let extract = rig.step("extract");
    assert_says(extract.message("Succeeded"), "`load`");
    assert_eq!((extract.condition("Provisioned"), rig.is_ready()), ("True", true));
}

#[test]
fn a_date_that_fails_at_any_step_goes_no_further_and_the_next_begins() {
    for (failing, step) in STEPS.into_iter().enumerate() {
        let mut rig = begun(json!({}));
        (0..failing).for_each(|_| _ = advance(&mut rig));
        let mut expected = whole();
        expected.drain(failing + 1..STEPS.len());
        assert_eq!(order(to_the_end(rig.finish(step, Failed))), expected);
    }
}

#[test]
fn the_next_date_waits_for_the_restarts_of_a_later_step() {
    let mut rig = begun(json!({"load": {"restartPolicy": "OnFailure", "backoffLimit": 1}}));
    assert_eq!(advance(advance(&mut rig)).finish("load", Failed).active(), NOTHING);
    to_the_end(rig.at_time(10 * MINUTE).finish("load", Failed));
    let mut expected = whole();
    expected.insert(2, "load 01".into());
    assert_eq!(order(&rig), expected);
}

#[test]
fn the_next_date_waits_for_a_later_step_that_is_suspended_held_or_without_its_spec() {
    for change in [json!({"suspend": true}), json!({"timeout": "soon"}), json!(null)] {
        let mut rig = begun(json!({}));
        let spec = rig.world.composite()["spec"]["load"].clone();
        assert_eq!(
            order(to_the_end(rig.edit(json!({"load": change})))),
            ["extract 01", "clean 01"],
            "{change}"
        );
        rig.world.edit_spec(|own| own["load"] = spec);
        assert_eq!(order(to_the_end(rig.settle_running())), whole(), "{change}");
    }
}

#[test]
fn it_does_not_wait_for_a_step_that_never_had_a_spec_or_is_gone() {
    let without_load = Vec::from_iter(whole().into_iter().filter(|it| !it.starts_with("load")));
    assert_eq!(order(to_the_end(&mut begun(json!({"load": null})))), without_load);

    for replacement in [Step::idle(), Step::job("load")] {
        let mut rig = begun(json!({"load": {"suspend": true}}));
        to_the_end(&mut rig).put_step(2, replacement).settle_running();
        assert_eq!(order(to_the_end(&mut rig)), without_load);
    }
}

#[test]
fn a_tick_does_not_wait() {
    let mut rig = begun(json!({}));
    advance(&mut rig).at_time(NIGHT);
    assert_eq!(rig.step("extract").arguments(), [DATES[0], "2024-01-01"]);
    while !rig.active().is_empty() {
        rig.at_time(NIGHT + MINUTE).complete_jobs();
    }
    for step in STEPS {
        assert_eq!(
            rig.step(step).arguments(),
            [DATES[0], "2024-01-01", DATES[1], DATES[2]],
            "{step}"
        );
    }
}

#[test]
fn under_replace_a_date_cancels_nothing() {
    let mut rig = begun(json!({"extract": {"run": 1}, "clean": {"concurrencyPolicy": "Replace"}}));
    rig.finish("extract", Completed).finish("extract", Completed);
    assert_eq!((rig.active(), rig.cancellations()), (vec!["clean/run-1"], 0));
    assert_eq!(rig.finish("clean", Completed).step("clean").arguments()[1..], [DATES[0]]);
}

#[test]
fn a_higher_id_runs_a_date_again_in_every_step() {
    let mut rig = begun(json!({}));
    to_the_end(&mut rig).edit(json!({"extract": {"backfill": {"id": 2, "to": DATES[0]}}}));
    assert_eq!(order(to_the_end(&mut rig))[9..], whole()[..3]);
}

#[test]
fn a_restore_at_any_point_keeps_the_order_and_repeats_nothing() {
    let mut rig = begun(json!({}));
    for point in 0..9 {
        for back_up in BACKUPS {
            let mut rig = restored(&rig, back_up, HOUR);
            assert_eq!(order(to_the_end(&mut rig)), whole(), "after {point} jobs");
        }
        advance(&mut rig).world.aws.forget_jobs();
    }
}

#[test]
fn a_date_that_aws_refuses_for_a_later_step_holds_the_next_until_it_is_mended() {
    let mut rig = begun(json!({}));
    to_the_end(rig.refuse("load/backfill-1-1701396000", "ValidationException"));
    assert_eq!(order(&rig), ["extract 01", "clean 01"]);
    assert_eq!(order(to_the_end(rig.stop_refusing())), whole());
}
