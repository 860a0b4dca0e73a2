//! Stepping through the waves.

use std::collections::BTreeSet;

use function_emr_core::yaml;
use function_emr_preview::Object;
use function_emr_preview::plan::Change;
use function_emr_web::{UserStep, examples};
use serde_json::{Value, json};

use crate::{draft, edited, from_noon, keys_in, make, plan, resource, view};

#[test]
fn stepping_through_an_example_meets_the_waves_and_the_end_of_its_plan() {
    for example in examples() {
        let mut draft = draft(&example.name, &[]);
        let plan = plan(&draft);
        let mut now = view(&draft);
        assert_eq!(now["createsNothing"], plan.blocked, "{}", example.name);
        // A schedule's first run is a column too, and waits for the clock.
        for column in now.clone().list(&["columns"]).iter().take(plan.waves.len()) {
            let slots = column.list(&["slots"]).iter().filter(|slot| slot["isLane"] == false);
            let mut keys: Vec<_> = slots.map(|slot| slot.text(&["key"])).collect();
            keys.sort_unstable();
            let wave = &plan.waves[column["wave"].as_u64().unwrap() as usize - 1];
            let change_of = |key| wave.changes.iter().find(|change| change.key == key).unwrap();
            let (applied, made): (Vec<&str>, Vec<&str>) =
                keys.iter().partition(|key| change_of(**key).manifest.is_direct());
            assert_eq!(keys_in(&now, "Creating"), made, "{}", example.name);
            assert!(applied.iter().all(|key| resource(&now, key)["state"] == "Ready"));
            for key in keys {
                let change = change_of(key);
                let manifest = yaml::documents(resource(&now, key).text(&["manifest"])).unwrap();
                assert_eq!(manifest[0], change.manifest, "{}", example.name);
            }
            draft.steps.push(UserStep::Next);
            now = view(&draft);
        }

        draft.steps.push(UserStep::End);
        let end = view(&draft);
        let mut expected = plan.status;
        expected.unset(&["conditions"]);
        let status = yaml::documents(end.text(&["claim", "status"])).unwrap().pop();
        assert_eq!(
            status.unwrap_or(json!({})),
            json!(expected.as_object().cloned().unwrap_or_default())
        );
        assert_eq!(end["next"], Value::Null);
    }
}

#[test]
fn a_resource_comes_only_once_all_that_it_waits_for_is_made() {
    let mut steps = vec![make("policy"), make("role"), make("attachment-policy")];
    let waiting = view(&draft("wordcount", &steps));
    assert_eq!(keys_in(&waiting, "Creating"), ["s3-bucket"]);
    assert_eq!(keys_in(&waiting, "Waiting"), ["job-run"]);
    assert!(waiting.text(&["claim", "headline"]).contains("s3-bucket"));

    steps.push(make("s3-bucket"));
    assert_eq!(keys_in(&view(&draft("wordcount", &steps)), "Creating"), ["job-run"]);
}

#[test]
fn a_clusters_step_is_shown_to_wait_for_the_one_before() {
    let view = view(&draft("cluster-hive", &[]));
    let steps =
        view.list(&["resources"]).iter().filter(|it| it.text(&["key"]).starts_with("step-"));
    let [first, second] = Vec::from_iter(steps)[..] else { panic!("{view}") };
    assert!(second.list(&["waitsFor"]).contains(&first["key"]));
}

#[test]
fn a_failed_job_fails_the_claim() {
    let mut steps = vec![UserStep::Next; 4];
    assert_eq!(view(&draft("wordcount", &steps))["claim"]["phase"], "Running");
    steps.push(UserStep::Fail);
    let failed = view(&draft("wordcount", &steps));
    assert_eq!(failed["claim"]["phase"], "Failed");
    assert_eq!(keys_in(&failed, "Failed"), ["job-run"]);
    assert!(failed.text(&["claim", "headline"]).contains("Set `spec.jobParams.run` to 2"));
}

#[test]
fn a_refusal_of_any_kind_of_resource_reaches_the_claim_and_can_be_lifted() {
    let mut kinds = BTreeSet::new();
    for example in examples() {
        for (before, wave) in plan(&draft(&example.name, &[])).waves.iter().enumerate() {
            for Change { key, kind, manifest, .. } in &wave.changes {
                // No provider makes an object that is composed directly, and none makes a watch in AWS.
                let is_made =
                    !manifest.is_null() && !manifest.is_direct() && kind != "ClusterWatch";
                if !kinds.insert((manifest.group().to_owned(), kind.clone())) || !is_made {
                    continue;
                }
                let mut draft = draft(&example.name, &vec![UserStep::Next; before]);
                draft.steps.push(UserStep::Refuse(key.clone()));
                let refused = view(&draft);
                assert_eq!(keys_in(&refused, "Refused"), [key], "{}", example.name);
                let headline = refused.text(&["claim", "headline"]);
                assert!(headline.contains("AccessDenied"), "{} {key}: {headline}", example.name);
                draft.steps.push(make(key));
                let lifted = view(&draft);
                assert!(["Ready", "Running"].contains(&resource(&lifted, key).text(&["state"])));
            }
        }
    }
    assert!(kinds.len() > 10);
}

#[test]
fn a_step_that_cannot_be_taken_is_left_out() {
    let steps = [make("role"), UserStep::Fail, make("nothing"), make("policy"), make("policy")];
    assert_eq!(view(&draft("wordcount", &steps))["taken"], json!([make("policy")]));
}

#[test]
fn a_refusal_stays_until_it_is_accepted_and_is_a_setback_until_then() {
    let mut steps = vec![UserStep::Refuse("policy".into()), UserStep::End, UserStep::Next];
    let refused = view(&draft("wordcount", &steps));
    assert_eq!(keys_in(&refused, "Refused"), ["policy"]);
    assert_eq!(keys_in(&refused, "Ready"), ["s3-bucket"]);
    assert_eq!(refused["next"], Value::Null);
    let [setback] = refused.list(&["setbacks"]) else { panic!("{refused:#}") };
    assert_eq!(setback["remedy"]["step"], json!(make("policy")));
    assert!(setback.text(&["message"]).contains("AccessDenied"), "{setback}");

    steps.extend([make("policy"), UserStep::End]);
    let accepted = view(&draft("wordcount", &steps));
    assert_eq!(accepted["claim"]["phase"], "Succeeded");
    assert_eq!(accepted["setbacks"], json!([]));
}

#[test]
fn a_failure_is_a_setback_until_there_is_a_newer_run() {
    let mut steps = vec![UserStep::End, UserStep::Fail];
    let failed = from_noon(draft("streaming", &steps));
    let message = "The latest run has failed.";
    let setback = json!({"key": "run-1", "state": "Failed", "message": message, "remedy": null});
    assert_eq!(failed["setbacks"], json!([setback]));
    steps.push(UserStep::Wait);
    assert_eq!(from_noon(draft("streaming", &steps))["setbacks"], json!([]));
}

#[test]
fn going_back_takes_back_one_step_or_one_wave() {
    use UserStep::{End, Next, Wait};
    for (name, steps, back) in [
        ("wordcount", vec![], None),
        ("wordcount", vec![make("policy"), Next], Some(vec![make("policy")])),
        ("wordcount", vec![End], Some(vec![Next; 4])),
        ("nightly", vec![End, Wait], Some(vec![End])),
        ("nightly", vec![End, Wait, End], Some(vec![End, Wait, Next])),
    ] {
        assert_eq!(from_noon(draft(name, &steps))["back"], json!(back), "{name} {steps:?}");
    }
}

#[test]
fn a_clusters_step_may_have_a_slash_in_its_name() {
    let end = view(&edited("cluster-hive", &[UserStep::End], "create-tables", "etl/load"));
    assert_eq!(keys_in(&end, "Ready").len(), end.list(&["resources"]).len(), "{end:#}");
    assert_eq!(resource(&end, "step-1-etl/load")["state"], "Ready");
}
