//! What the page is given to draw, without a browser.

#![cfg(test)]

mod clock;
mod conversion;
mod drafts;
mod relay;
mod steps;

use function_emr_preview::{Files, Object, Plan, Platform, input, native};
use function_emr_web::{Draft, UserStep, View, answer, examples};
use futures_util::FutureExt;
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

/// What the script is sent.
fn outcome(draft: &Draft) -> Value {
    answer(draft, async || View::of(draft, &mut native)).now_or_never().unwrap()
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

/// The smallest example, with more fields in its spec.
fn spark_job(more: &str) -> Draft {
    edited("smallest", &[UserStep::End], "\nspec:\n", &format!("\nspec:\n  {more}\n"))
}

/// The view of an example that was applied at noon on 23 December 2026.
fn from_noon(draft: Draft) -> Value {
    view(&Draft { now: Some("2026-12-23T12:00:00Z".into()), ..draft })
}
