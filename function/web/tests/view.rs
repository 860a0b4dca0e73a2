//! What the page is given to draw, without a browser.

#![cfg(test)]

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;

use bytes::Bytes;
use function_emr_core::wire::proto::RunFunctionResponse;
use function_emr_core::yaml;
use function_emr_preview::plan::Change;
use function_emr_preview::{CallError, Files, Object, Plan, Platform, input, native};
use function_emr_web::{Draft, Fault, UserStep, View, answer, examples, relayed};
use futures_util::FutureExt;
use prost::Message;
use serde_json::{Value, json};

fn draft(name: &str, steps: &[UserStep]) -> Draft {
    let example = examples().into_iter().find(|example| example.name == name).unwrap();
    let (claim, settings) = (example.claim.into(), example.settings.into());
    Draft { claim, settings, steps: steps.to_vec(), now: None }
}

fn edited(name: &str, steps: &[UserStep], from: &str, to: &str) -> Draft {
    let draft = draft(name, steps);
    assert!(draft.claim.contains(from));
    Draft { claim: draft.claim.replacen(from, to, 1), ..draft }
}

fn view(draft: &Draft) -> Value {
    json!(View::of(draft, &mut native).unwrap())
}

fn plan(draft: &Draft) -> Plan {
    let settings = input::read("settings", draft.settings.as_bytes()).unwrap();
    let platform = Platform::new(Files { settings, ..Files::default() }).unwrap();
    let claim = input::read("claim", draft.claim.as_bytes()).unwrap();
    Plan::of(&platform.resolve(&claim[0]).unwrap().unwrap(), &mut native).unwrap()
}

fn resource<'a>(view: &'a Value, key: &str) -> &'a Value {
    view.list(&["resources"]).iter().find(|it| it["key"] == key).unwrap()
}

fn keys_in<'a>(view: &'a Value, state: &str) -> Vec<&'a str> {
    let resources = view.list(&["resources"]).iter().filter(|it| it["state"] == state);
    let mut keys: Vec<_> = resources.map(|it| it.text(&["key"])).collect();
    keys.sort_unstable();
    keys
}

fn make(key: &str) -> UserStep {
    UserStep::Make(key.into())
}

#[test]
fn every_example_of_a_packaged_kind_is_offered() {
    let names: Vec<_> = examples().into_iter().map(|example| example.name).collect();
    assert_eq!(names[0], "smallest");
    assert!(names.contains(&"guardrails/refused".to_owned()));
    for folder in fs::read_dir("../../examples").unwrap().map(Result::unwrap) {
        let name = folder.file_name().into_string().unwrap();
        let has = |file| folder.path().join(file).exists();
        let is_packaged = has("claim.yaml") && !has("xrd.yaml");
        assert_eq!(is_packaged, names.contains(&name), "{name}");
    }
}

#[test]
fn a_composition_with_named_steps_is_left_to_the_command() {
    let read = |name| fs::read_to_string(format!("../../examples/data-pipeline/{name}.yaml"));
    let claim = ["claim", "composition", "xrd"].map(|name| read(name).unwrap()).join("---\n");
    let draft = Draft { claim, settings: read("settings").unwrap(), ..Draft::default() };
    let fault = View::of(&draft, &mut native).unwrap_err();
    assert!(fault.message.ends_with("use `function-emr plan`"), "{fault:?}");
}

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
fn a_blocked_claim_has_its_findings_at_their_lines_and_no_steps() {
    let refused = view(&draft("guardrails/refused", &[UserStep::End]));
    let lines = refused.list(&["findings"]).iter().map(|it| it["place"]["line"].clone());
    assert_eq!(Vec::from_iter(lines), [8, 11, 18]);

    let misspelt = view(&edited("wordcount", &[UserStep::End], "release:", "relase:"));
    assert_eq!(misspelt["findings"][0]["check"], "unknown-field");
    for view in [refused, misspelt] {
        assert_eq!(view["claim"]["phase"], "Blocked");
        assert_eq!((&view["taken"], &view["next"]), (&json!([]), &Value::Null));
        for resource in view.list(&["resources"]) {
            assert_eq!((resource.text(&["state"]), resource.text(&["manifest"])), ("Held", ""));
        }
    }
}

#[test]
fn text_that_cannot_be_used_is_a_fault_with_its_place() {
    let good = draft("wordcount", &[]);
    let claim = |text: &str| Draft { claim: text.into(), ..good.clone() };
    let settings = |text: &str| Draft { settings: text.into(), ..good.clone() };
    for (draft, place, message) in [
        (claim(""), "claim:1:1", "there is no claim here"),
        (claim(&good.settings), "claim:1:1", "there is no claim here"),
        (claim("kind: a\nkind: b\n"), "claim:2:1", "is repeated"),
        (settings(&good.claim), "settings:3:1", "expected the kind `EnvironmentConfig`"),
        (settings(&"#".repeat((256 << 10) + 1)), "settings:1:1", "over the playground's 256 KB"),
    ] {
        let Fault { place: found, message: said } = View::of(&draft, &mut native).unwrap_err();
        assert_eq!(found.unwrap().to_string(), place);
        assert!(said.contains(message), "{said}");
    }
}

#[test]
fn objects_beside_the_first_claim_are_named() {
    let good = draft("wordcount", &[]);
    let claim =
        ["{apiVersion: v1, kind: Secret}\n", &good.claim, &draft("irsa", &[]).claim].join("---\n");
    let view = view(&Draft { claim, ..good });
    assert_eq!(view["claim"]["name"], "analytics/wordcount");
    let notes = view.list(&["notes"]);
    assert_eq!(notes[0], "the `Secret` on line 1 is left out: it is not a claim");
    assert!(notes[1].text(&[]).starts_with("the `IRSA` on line"));
}

#[test]
fn settings_beside_the_claim_are_used() {
    let apart = draft("guardrails", &[]);
    let claim = format!("{}---\n{}", apart.claim, apart.settings);
    assert_eq!(view(&Draft { claim, ..Draft::default() }), view(&apart));
}

#[test]
fn only_a_draft_without_settings_is_said_to_be_unrestricted() {
    let said = |draft: &Draft| {
        let notes = view(draft)["notes"].to_string();
        notes.matches("unrestricted: true`; paste your EnvironmentConfig under Settings").count()
    };
    let given = draft("data-access", &[]);
    let without = Draft { settings: String::new(), ..draft("wordcount", &[]) };
    assert_eq!((said(&given), said(&without)), (0, 1));
}

#[test]
fn no_invisible_character_reaches_the_page() {
    for (name, from, to, spelt) in [
        ("kafka", "topic: clicks", "topic: cli\u{202e}cks", r"cli\\u202Ecks"),
        ("wordcount", "name: wordcount", "name: word\u{202e}count", r"word\\u202ecount"),
        ("wordcount", "kind: EMRContainer", "kind: EMRC\u{202e}ontainer", r"EMRC\\u202eontainer"),
    ] {
        let sent = answer(View::of(&edited(name, &[], from, to), &mut native)).to_string();
        assert!(sent.contains(spelt) && !sent.contains('\u{202e}'), "{sent}");
    }
}

#[test]
fn a_policy_is_laid_out() {
    let view = view(&draft("data-access", &[]));
    let document = &resource(&view, "policy")["documents"][0];
    assert_eq!(document["field"], "document");
    assert!(document.text(&["text"]).contains("\n  \"Statement\": [\n"));
}

fn relay(draft: &Draft, send: impl Fn(Bytes) -> Result<Bytes, CallError>) -> Result<Value, Fault> {
    let view = relayed(draft, async |request| send(request)).now_or_never().unwrap();
    view.map(|view| json!(view))
}

#[test]
fn a_relayed_view_is_the_same_and_repeats_no_call() {
    let draft = draft("wordcount", &[UserStep::End]);
    let mut requests = BTreeSet::new();
    let direct = View::of(&draft, &mut |request| {
        requests.insert(request.clone());
        native(request)
    });
    let calls = Cell::new(0);
    let relayed = relay(&draft, |request| {
        calls.set(calls.get() + 1);
        native(request)
    });
    assert_eq!(relayed.unwrap(), json!(direct.unwrap()));
    assert_eq!(calls.get(), requests.len());
}

#[test]
fn a_relayed_view_holds_no_guess() {
    let draft = draft("wordcount", &[UserStep::Next]);
    let mut without_bucket = |request| {
        let mut response = RunFunctionResponse::decode(native(request)?)?;
        response.desired.iter_mut().for_each(|desired| _ = desired.resources.remove("s3-bucket"));
        Ok(response.encode_to_vec().into())
    };
    let relayed = relay(&draft, without_bucket).unwrap();
    assert_ne!(relayed, view(&draft));
    assert_eq!(relayed, json!(View::of(&draft, &mut without_bucket).unwrap()));

    let fault = relay(&draft, |_| Err("it is down".into())).unwrap_err();
    assert_eq!(fault.message, "cannot call the function: it is down");
}

/// The smallest example, with more fields in its spec.
fn spark_job(more: &str) -> Draft {
    edited("smallest", &[UserStep::End], "\nspec:\n", &format!("\nspec:\n  {more}\n"))
}

#[test]
fn a_job_is_shown_with_the_role_that_is_pasted_before_it() {
    let job = spark_job("roleRef: {name: shared}");
    let mut role = yaml::documents(&job.claim).unwrap().remove(0);
    role["kind"] = json!("SparkRole");
    role["metadata"]["name"] = json!("shared");
    role["spec"] = json!({});
    let settings = job.settings.replace("  defaults:\n", "  defaults:\n    rolePrefix: prod\n");
    let view = view(&Draft { claim: format!("{role}\n---\n{}", job.claim), settings, ..job });
    assert_eq!([&view["claim"]["kind"], &view["claim"]["phase"]], ["SparkJob", "Succeeded"]);
    assert_eq!(view["borrowedRole"]["name"], "the SparkRole `shared`");
    let notes = view["notes"].to_string();
    assert!(notes.contains("applied first") && !notes.contains("left out"), "{notes}");
}

#[test]
fn a_request_is_judged_by_the_pages_time() {
    let mut draft = spark_job("run: 0");
    let annotations = "annotations: {emr.crossplane.io/run-requested-at: '2030-01-01T00:00:00Z'}";
    draft.claim = draft.claim.replace("metadata:\n", &format!("metadata:\n  {annotations}\n"));
    let at = |now: &str| view(&Draft { now: Some(now.into()), ..draft.clone() });
    let early = at("2029-12-31T23:59:59.999Z");
    assert_eq!(early["claim"]["phase"], "Scheduled");
    assert!(early["notes"].to_string().contains("starts at 2030-01-01T00:00:00Z"), "{early:#}");
    assert_eq!(at("2030-01-01T00:00:00.001Z")["claim"]["phase"], "Succeeded");
}

/// The view of an example that was applied at noon on 23 December 2026.
fn from_noon(draft: Draft) -> Value {
    view(&Draft { now: Some("2026-12-23T12:00:00Z".into()), ..draft })
}

/// Each run's tick or else its key, and its state, from the top of the graph.
fn runs(view: &Value) -> Vec<String> {
    let runs = view.list(&["resources"]).iter().filter(|it| it["kind"] == "JobRun");
    let name = |run: &Value| run["tick"].as_str().unwrap_or(run.text(&["key"])).to_owned();
    runs.map(|run| format!("{} {}", name(run), run.text(&["state"]))).collect()
}

#[test]
fn a_nightly_job_runs_tick_after_tick_and_only_its_last_five_runs_stay() {
    let ready = from_noon(draft("nightly", &[UserStep::End]));
    assert_eq!(runs(&ready), ["2026-12-24 02:00 Waiting"]);
    assert_eq!(ready["clock"]["now"], "2026-12-23T13:00:00+01:00");
    assert_eq!(ready["clock"]["next"][1], "2026-12-24T02:00:00+01:00");

    let mut steps = vec![UserStep::End];
    (0..7).for_each(|_| steps.extend([UserStep::Wait, UserStep::End]));
    let week = from_noon(draft("nightly", &steps));
    let expected = [30, 29, 28, 27, 26].map(|day| format!("2026-12-{day} 02:00 Succeeded"));
    assert_eq!(runs(&week), expected);
    assert_eq!(week.list(&["columns"]).len(), 3);
    let newest = week.list(&["resources"]).iter().find(|it| it["kind"] == "JobRun").unwrap();
    assert!(newest.text(&["manifest"]).contains("s3://sales-marts/orders/2026-12-30/"));
}

#[test]
fn a_stream_is_not_finished_by_the_steps_and_comes_back_after_a_longer_wait_each_time() {
    let mut steps = vec![UserStep::End];
    let running = from_noon(draft("streaming", &steps));
    assert_eq!((runs(&running), &running["next"]), (vec!["run-1 Running".into()], &Value::Null));
    for time in ["12:01", "12:03"] {
        steps.push(UserStep::Fail);
        let next = &from_noon(draft("streaming", &steps))["clock"]["next"];
        assert_eq!(next[0]["label"], "Next restart");
        assert_eq!(next[1], format!("2026-12-23T{time}:00Z"));
        steps.extend([UserStep::Wait, UserStep::End]);
    }
    let expected = ["restart-2-run-1 Running", "restart-1-run-1 Failed", "run-1 Failed"];
    assert_eq!(runs(&from_noon(draft("streaming", &steps))), expected);
}

#[test]
fn the_clock_brings_timeouts_and_passes_over_runs_that_have_not_started() {
    let first = [UserStep::End, UserStep::Wait];
    let after = |more: &[UserStep]| from_noon(draft("nightly", &[&first, more].concat()));
    let late = after(&[UserStep::Next, UserStep::Advance(121)]);
    assert_eq!(runs(&late), ["2026-12-24 02:00 Failed"]);
    assert_eq!(late["clock"]["next"][0]["label"], "Next restart");

    let skipped = after(&[UserStep::SetTime("2026-12-28T03:00:00+01:00".into())]);
    assert_eq!(runs(&skipped), ["2026-12-28 02:00 Creating", "2026-12-24 02:00 Cancelled"]);

    let unready = from_noon(draft("nightly", &[UserStep::Wait, UserStep::Wait]));
    assert_eq!(runs(&unready), ["2026-12-25 02:00 Waiting"]);
}

#[test]
fn a_time_that_cannot_be_read_is_left_out_and_any_other_is_taken() {
    let at = |text: &str| from_noon(draft("nightly", &[UserStep::SetTime(text.into())]));
    let unread = at("2026-12-24 02:00");
    assert_eq!(unread["taken"], json!([]));
    assert!(unread.text(&["clock", "problem"]).contains("offset"), "{unread:#}");
    for extreme in ["0001-01-01T00:00:00Z", "9999-12-30T00:00:00Z"] {
        assert_eq!(at(extreme).list(&["taken"]).len(), 1);
    }
    assert_eq!(view(&draft("wordcount", &[]))["clock"], Value::Null);
}

#[test]
fn going_to_the_end_of_a_long_backfill_takes_one_date_at_a_time() {
    let mut draft = edited("nightly", &[UserStep::End, UserStep::End], "# backfill:", "backfill:");
    draft.claim = draft.claim.replace("2023-12-07", "2025-12-07");
    assert_eq!(runs(&from_noon(draft)), ["2023-12-02 02:00 Running", "2023-12-01 02:00 Succeeded"]);
}
