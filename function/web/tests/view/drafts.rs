//! What is made of the two texts.

use std::fs;

use function_emr_core::yaml;
use function_emr_preview::{Object, native};
use function_emr_web::{Draft, Fault, UserStep, View, examples};
use serde_json::{Value, json};

use crate::{draft, edited, from_noon, outcome, resource, spark_job, view};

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
        let sent = outcome(&edited(name, &[], from, to)).to_string();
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
fn the_routine_notes_are_in_plain_words_and_come_last() {
    let expected = [
        "The schedule `0 2 * * *` in Europe/Berlin starts a run at each tick",
        "the job needs an EMR virtual cluster in its namespace, and the playground pretends that \
         there is one",
        "the hash in each resource's name is an example, and will differ in your cluster",
    ];
    assert_eq!(from_noon(draft("nightly", &[]))["notes"], json!(expected));
}
